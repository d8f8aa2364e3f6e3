//! Places where a level's collision may let a player through.

mod edges;
mod not_solid;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::viewpoint::{Viewpoint, rounded};
use crate::base::id::ObjectId;
use crate::base::problem::{self, Fault};
use crate::base::table::Table;
use crate::format::mesh::Bounds;
use crate::format::record::ToJson;
use crate::level::Level;
use crate::level::ray::CollisionRays;

/// The lines that mark one flaw.
const MAX_EDGES: usize = 600;

/// What is wrong with the collision.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::EnumMessage,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum FlawKind {
    /// A gap of up to half a unit between two edges
    Crack,
    /// Faces that point the other way than those around them, and so stop nothing
    FlippedFace,
    /// A floor that is drawn, with no collision within a unit of it
    FloorNotSolid,
    /// A wall that is drawn, with no collision within a unit of it
    WallNotSolid,
    /// Where the collision ends and nothing continues it
    OpenEdge,
}

impl FlawKind {
    /// What a flaw's size is measured in.
    pub fn unit(self) -> &'static str {
        if matches!(self, Self::Crack | Self::OpenEdge) { "units" } else { "square units" }
    }
}

/// One connected stretch of a flaw.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flaw {
    pub kind: FlawKind,
    /// The length of a crack or an edge; the area of the rest.
    pub size: f32,
    /// A point on it.
    pub position: Vec3,
    /// The width of a crack, at its widest.
    pub gap: Option<f32>,
    pub chunk: u8,
    /// One of its collision faces, or the object that is not solid.
    pub object: ObjectId,
    pub camera: Viewpoint,
    #[serde(skip)]
    pub edges: Vec<[Vec3; 2]>,
}

impl Flaw {
    /// `facing` is the side from which it is best seen.
    fn new(kind: FlawKind, size: f32, chunk: u8, object: ObjectId, mut edges: Vec<[Vec3; 2]>, facing: Vec3) -> Self {
        let bounds = Bounds::of(edges.iter().flatten().copied());
        let middles = edges.iter().map(|[from, to]| from.midpoint(*to));
        let off_centre = |point: &Vec3| point.distance_squared(bounds.centre());
        let position = rounded(middles.min_by(|a, b| off_centre(a).total_cmp(&off_centre(b))).unwrap_or_default());
        let away =
            (facing + Vec3::new(-0.3, -0.45, 0.3)).normalize_or(Vec3::Z) * (2.0 * bounds.radius()).clamp(4.0, 24.0);
        edges.truncate(MAX_EDGES);
        let camera = Viewpoint::new(rounded(position + away), position);
        Self { kind, size: (size * 100.0).round() / 100.0, position, gap: None, chunk, object, camera, edges }
    }
}

/// The reasons why finding no flaw of these kinds would prove nothing, one line each.
pub fn unchecked(level: &Level, kinds: &[FlawKind]) -> Vec<String> {
    let collision = level.collision();
    let problems = collision.problems.iter();
    let mut reasons = problem::lines(
        problems.filter(|problem| matches!(problem.complaint.what, Fault::Unreadable | Fault::PastLimit)),
    );
    if reasons.is_empty() && collision.faces().next().is_none() {
        reasons.push("the level has no collision".to_owned());
    }
    if kinds.iter().any(|kind| matches!(kind, FlawKind::FloorNotSolid | FlawKind::WallNotSolid)) {
        reasons.extend(level.unread_parts());
    }
    reasons
}

/// The flaws by kind, and within a kind the largest first.
pub fn find(level: &Level, rays: &CollisionRays) -> Vec<Flaw> {
    let (mut flaws, unsupported) = rayon::join(|| edges::find(level, rays), || not_solid::find(level, rays));
    flaws.extend(unsupported);
    flaws.sort_by(|a, b| a.kind.cmp(&b.kind).then(b.size.total_cmp(&a.size)).then(a.object.cmp(&b.object)));
    flaws
}

/// One row for each flaw.
pub fn table<'a>(flaws: impl IntoIterator<Item = &'a Flaw>) -> Table {
    let row = |flaw: &Flaw| {
        let [x, y, z] = flaw.position.to_array().map(f32::to_json);
        let gap = json!(flaw.gap.map(f32::to_json));
        [
            json!(flaw.kind),
            flaw.size.to_json(),
            json!(flaw.kind.unit()),
            gap,
            x,
            y,
            z,
            json!(flaw.chunk),
            json!(flaw.object),
        ]
    };
    Table::new(["flaw", "size", "unit", "gap", "x", "y", "z", "chunk", "object"], flaws.into_iter().map(row))
}
