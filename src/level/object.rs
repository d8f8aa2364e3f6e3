//! Anything placed in a level, and how it is named.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use anyhow::{Context, Result};
use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::lighting::LightSet;
use super::mapping::Mapping;
use crate::disc::ClassKind;
use crate::format::bytes::Span;
use crate::format::mesh::Bounds;
use crate::format::record::Origin;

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
    strum::Display,
    strum::EnumString,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Kind {
    Tfrag,
    Tie,
    Shrub,
    Moby,
    Path,
    GrindPath,
    Cuboid,
    Sphere,
    Cylinder,
    Pill,
    Area,
    Camera,
    Sound,
    LightSet,
    PointLight,
    EnvironmentPoint,
    Transition,
    Ship,
    DeathPlane,
    TieGroup,
    ShrubGroup,
    MobyGroup,
    /// A face of [`super::LevelCollision`]. There are too many to be objects, but they are named alike.
    Collision,
    /// Likewise, a wall that stops only the player.
    HeroCollision,
}

impl Kind {
    pub const SCENERY: [Kind; 4] = [Kind::Tfrag, Kind::Tie, Kind::Shrub, Kind::Moby];
    /// The kinds that occlusion can hide.
    pub const CULLED: [Kind; 3] = [Kind::Tfrag, Kind::Tie, Kind::Moby];

    pub fn is_scenery(self) -> bool {
        self <= Kind::Moby
    }
}

impl From<ClassKind> for Kind {
    fn from(kind: ClassKind) -> Self {
        match kind {
            ClassKind::Tie => Self::Tie,
            ClassKind::Shrub => Self::Shrub,
            ClassKind::Moby => Self::Moby,
        }
    }
}

/// An object's kind and its index in disc order, written `tie:317`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct ObjectId {
    pub kind: Kind,
    pub index: usize,
}

impl ObjectId {
    pub const fn new(kind: Kind, index: usize) -> Self {
        Self { kind, index }
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.kind, self.index)
    }
}

impl FromStr for ObjectId {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse = || {
            text.split_once(':')
                .and_then(|(kind, index)| Some(Self::new(kind.trim().parse().ok()?, index.trim().parse().ok()?)))
        };
        parse().with_context(|| format!("\"{text}\" is not an object; write its kind and index, such as tie:317"))
    }
}

impl From<ObjectId> for String {
    fn from(id: ObjectId) -> Self {
        id.to_string()
    }
}

impl TryFrom<String> for ObjectId {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

/// How an object looks. Unit shapes run from -1 to 1 and are placed by its matrix.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// Its model's mesh.
    Mesh,
    /// A place with no size: a camera, or an instance of a class with no mesh.
    Marker,
    Cuboid,
    Sphere,
    Cylinder,
    /// In world space.
    Line {
        points: Vec<Vec3>,
        closed: bool,
    },
    /// Level, at the height of its matrix.
    Plane,
    /// Only its members have a place.
    Members,
    /// Its record is unusable, and listed as a problem. It stays so that later indices hold.
    Broken,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Lighting {
    None,
    /// Scenery: its part of the level's colours, which its vertices index.
    Palette(Range<usize>),
    /// Mobys are lit after they are posed.
    PerVertex {
        ambient: [u8; 3],
        lights: LightSet,
    },
}

#[derive(Clone, Debug)]
pub struct Object {
    pub id: ObjectId,
    pub origin: Origin,
    pub class: Option<i32>,
    /// Its class, or its own fragment, in the level's models.
    pub model: Option<usize>,
    pub shape: Shape,
    /// Finite, but it can shear, mirror and collapse.
    pub matrix: Affine3A,
    /// In world space. Empty when it has no place.
    pub bounds: Bounds,
    /// At the highest detail.
    pub triangles: usize,
    /// A fragment's own chunk; for the rest, the side of the chunk planes that it is on.
    pub chunk: u8,
    pub mapping: Mapping,
    pub lighting: Lighting,
    /// The game does not draw it beyond this depth.
    pub draw_distance: f32,
    pub uid: Option<i32>,
    pub mission: Option<i32>,
    /// The index of its group, among the groups of its kind.
    pub group: Option<usize>,
    pub pvar: Option<Span>,
    /// Of a group or an area.
    pub members: Vec<ObjectId>,
}

/// Half the side of a marker, in world units.
const MARKER_SIZE: f32 = 0.4;

impl Object {
    /// An object with no place yet.
    pub fn new(id: ObjectId, origin: Origin) -> Self {
        Self {
            id,
            origin,
            class: None,
            model: None,
            shape: Shape::Broken,
            matrix: Affine3A::IDENTITY,
            bounds: Bounds::EMPTY,
            triangles: 0,
            chunk: 0,
            mapping: Mapping::NoPart,
            lighting: Lighting::None,
            draw_distance: f32::INFINITY,
            uid: None,
            mission: None,
            group: None,
            pvar: None,
            members: Vec::new(),
        }
    }

    /// Gives it a shape other than a mesh.
    pub fn place(&mut self, shape: Shape, matrix: Affine3A) {
        self.bounds = match &shape {
            Shape::Marker => Bounds::around(matrix.translation.into(), Vec3::splat(MARKER_SIZE)),
            Shape::Line { points, .. } => Bounds::of(points.iter().copied()),
            _ => Bounds::around(Vec3::ZERO, Vec3::ONE).transformed(matrix),
        };
        (self.shape, self.matrix) = (shape, matrix);
    }

    /// Where a user would say it is.
    pub fn position(&self) -> Vec3 {
        let in_world_space = self.id.kind == Kind::Tfrag || matches!(self.shape, Shape::Line { .. } | Shape::Members);
        if in_world_space && !self.bounds.is_empty() { self.bounds.centre() } else { self.matrix.translation.into() }
    }

    pub fn is_ratchet(&self) -> bool {
        self.id.kind == Kind::Moby && self.class == Some(super::classes::RATCHET)
    }

    /// Its bit in the occlusion masks.
    pub fn bit(&self) -> u16 {
        self.mapping.bit()
    }
}
