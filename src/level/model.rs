//! What instances share: the meshes, textures and skeleton of a class, or of one fragment.

use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{Affine3A, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::{Kind, Level, TextureTable};
use crate::base::limits;
use crate::base::problem::Subject;
use crate::disc::lumps::Lumps;
use crate::format::animation::{Pose, Sequence, SequenceSlot, Skeleton, TICKS_PER_SECOND};
use crate::format::bytes::LumpId;
use crate::format::material::Paint;
use crate::format::mesh::{Bounds, Mesh, triangle_area};
use crate::format::moby::Bangle;
use crate::format::moby::collision::ClassCollision;
use crate::format::moby::shadow::ShadowShape;
use crate::format::record::Origin;
use crate::format::shrub::Billboard;
use crate::format::tfrag::TerrainMorph;
use crate::format::tie::TieMorph;
use crate::format::tie::sheen::Sheen;

/// How the game picks a level of detail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DetailRule {
    Fixed(usize),
    Terrain { base: f32 },
    Tie { near: f32, middle: f32, far: f32 },
    Moby { switch: f32 },
}

impl DetailRule {
    /// For a bounding sphere at this depth along the view axis.
    pub fn lod(self, depth: f32, radius: f32) -> usize {
        match self {
            Self::Fixed(lod) => lod,
            Self::Terrain { base } if depth - radius >= 6.0 * base => 2,
            Self::Terrain { base } => usize::from(depth - radius >= 4.0 * base || depth + radius >= 6.0 * base),
            Self::Tie { far, .. } if depth > far => 2,
            Self::Tie { middle, .. } => usize::from(depth > middle),
            Self::Moby { switch } => usize::from(depth - radius > switch),
        }
    }
}

/// How a model's vertices slide towards its next level of detail, so that the switch to it does not show.
#[derive(Clone, Debug, Default)]
pub enum Morphs {
    #[default]
    None,
    /// One for each entry of the fragment's palette, or none at all.
    Terrain(Vec<TerrainMorph>),
    /// For each level of detail, one for each vertex, or none at all.
    Tie(Vec<Vec<TieMorph>>),
}

/// Which of a moby's optional parts to show.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::EnumMessage,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Bangles {
    None,
    /// Those that follow a joint; the rest is mostly debris.
    #[default]
    Worn,
    All,
}

/// A moby class's skeleton and sequences.
#[derive(Clone, Debug)]
pub struct Rig {
    pub skeleton: Skeleton,
    /// The lump that holds the sequences.
    pub lump: LumpId,
    pub sequences: Vec<SequenceSlot>,
    /// The sequence that a new instance plays. It is 0 for all but the ship of RAC1.
    pub first_sequence: usize,
    /// How a new instance stands: the start of that sequence, unless that hides the model.
    pub rest: Pose,
}

impl Rig {
    pub fn sequence<'a>(&'a self, lumps: &'a Lumps, number: usize) -> Result<Sequence<'a>> {
        let slot =
            self.sequences.iter().find(|slot| slot.number == number).context("the class has no such sequence")?;
        Sequence::read(lumps.bytes(self.lump), *slot, &self.skeleton)?.context("the sequence has no frames")
    }

    /// The skeleton this long into a sequence, which loops.
    pub fn pose(&self, lumps: &Lumps, number: usize, seconds: f32) -> Result<Pose> {
        self.skeleton.pose(&self.sequence(lumps, number)?.sample(seconds * TICKS_PER_SECOND)?)
    }

    /// RAC4's weapons unfold from nothing, so a first key with under half the area gives way to the bind pose.
    pub(super) fn first_pose(&self, lumps: &Lumps, mesh: &Mesh) -> Result<Pose> {
        if self.sequences.iter().all(|slot| slot.number != self.first_sequence) {
            return Ok(Pose::default());
        }
        let pose = self.pose(lumps, self.first_sequence, 0.0)?;
        let area = |skin: &[Affine3A]| {
            let positions: Vec<Vec3> = mesh.vertices.iter().map(|vertex| vertex.posed(skin)).collect();
            let triangles = mesh.parts.iter().flat_map(|part| &part.triangles);
            triangles.map(|triangle| triangle_area(triangle.map(|corner| positions[corner as usize]))).sum::<f32>()
        };
        Ok(if area(&pose.skin) < area(&[]) / 2.0 { Pose::default() } else { pose })
    }
}

/// What is drawn for a class, or for one fragment.
#[derive(Clone, Debug)]
pub struct Model {
    pub kind: Kind,
    /// Fragments and loose mobys have no number.
    pub class: Option<i32>,
    /// Its class table entry, and its own header.
    pub entry: Option<Origin>,
    pub header: Option<Origin>,
    /// Highest detail first. Any can be empty or absent.
    pub lods: Vec<Mesh>,
    pub detail_rule: DetailRule,
    /// The centre and radius by whose depth the game picks the level of detail.
    pub detail_sphere: Vec4,
    pub morphs: Morphs,
    /// What each texture slot names in the level's textures.
    pub textures: Arc<[Option<usize>]>,
    /// Around the meshes shown by default, bound and at rest.
    pub bounds: Bounds,
    /// The normals that each instance of a tie or a shrub lights to make its palette.
    pub light_normals: Vec<Vec3>,
    pub glow: Option<[u8; 4]>,
    /// The mode bits of a shrub's or a moby's class.
    pub mode: u16,
    /// A shrub's far picture, and its place in the level's textures.
    pub billboard: Option<(Billboard, usize)>,
    /// A reflective layer over parts of a moby's mesh.
    pub metal: Mesh,
    pub bangles: Vec<Bangle>,
    pub rig: Option<Rig>,
    /// The reflections over a tie's highest detail.
    pub sheens: Vec<Sheen>,
    /// A moby's own solid shapes.
    pub collision: ClassCollision,
    /// The shapes that cast a moby's shadow.
    pub shadow: Vec<ShadowShape>,
}

impl Model {
    /// A model with no mesh yet.
    pub fn new(kind: Kind, class: Option<i32>, textures: Arc<[Option<usize>]>) -> Self {
        Self {
            kind,
            class,
            entry: None,
            header: None,
            lods: Vec::new(),
            detail_rule: DetailRule::Fixed(0),
            detail_sphere: Vec4::ZERO,
            morphs: Morphs::None,
            textures,
            bounds: Bounds::EMPTY,
            light_normals: Vec::new(),
            glow: None,
            mode: 0,
            billboard: None,
            metal: Mesh::default(),
            bangles: Vec::new(),
            rig: None,
            sheens: Vec::new(),
            collision: ClassCollision::default(),
            shadow: Vec::new(),
        }
    }

    /// At the highest detail, without bangles.
    pub fn triangle_count(&self) -> usize {
        self.lods.first().map_or(0, Mesh::triangle_count)
    }

    /// The level of detail that stands in for `wanted`: the nearest one that exists and is no coarser.
    pub fn available_lod(&self, wanted: usize) -> usize {
        self.lods.iter().take(wanted + 1).rposition(|mesh| !mesh.parts.is_empty()).unwrap_or(0)
    }

    /// The highest detail, and the chosen bangles.
    pub fn meshes(&self, bangles: Bangles) -> impl Iterator<Item = &Mesh> {
        let shown = self
            .bangles
            .iter()
            .filter(move |bangle| bangles == Bangles::All || (bangles == Bangles::Worn && bangle.is_worn));
        self.lods.iter().take(1).chain(shown.map(|bangle| &bangle.high))
    }

    /// The skinning matrices of the rest pose; none for the bind pose.
    pub fn rest_skin(&self) -> &[Affine3A] {
        self.rig.as_ref().map_or(&[], |rig| &rig.rest.skin)
    }

    /// From a joint's space to the class's in a pose, or with none in the bind pose.
    pub fn joint_matrix(&self, joint: usize, pose: Option<&Pose>) -> Option<Affine3A> {
        let inverse_bind = self.rig.as_ref()?.skeleton.joints.get(joint)?.inverse_bind;
        let posed = pose.and_then(|pose| pose.joints.get(joint).copied());
        Some(posed.unwrap_or_else(|| inverse_bind.inverse()))
    }

    /// Where a joint is in a pose, or with none in the bind pose.
    pub fn joint_position(&self, joint: usize, pose: Option<&Pose>) -> Option<Vec3> {
        Some(self.joint_matrix(joint, pose)?.translation.into()).filter(|&position| limits::is_sane(position))
    }

    /// Tidies the meshes and measures them. A `stored_sphere` counts only if it lies around them.
    pub(super) fn finish(&mut self, stored_sphere: Option<Vec4>) {
        for mesh in &mut self.lods {
            mesh.drop_degenerate();
        }
        self.bounds = Bounds::of(self.outline());
        if !self.bounds.is_empty() {
            let (centre, radius) = (self.bounds.centre(), self.bounds.radius());
            let fits = |sphere: &Vec4| sphere.truncate().distance(centre) < sphere.w && sphere.w < 2.0 * radius;
            self.detail_sphere = stored_sphere.filter(fits).unwrap_or(centre.extend(radius));
        }
    }

    /// The vertices shown by default, bound and at rest. Those that a collapsed joint throws far off are left out.
    pub fn outline(&self) -> Vec<Vec3> {
        const FARTHEST_MOVE: f32 = 256.0;
        let mut points = Vec::new();
        for vertex in self.meshes(Bangles::Worn).flat_map(|mesh| &mesh.vertices) {
            points.push(vertex.position);
            if !self.rest_skin().is_empty() {
                let posed = vertex.posed(self.rest_skin());
                points.extend((posed.distance(vertex.position) < FARTHEST_MOVE).then_some(posed));
            }
        }
        points
    }

    /// Whether it has faces, and none of them names a picture.
    pub fn is_untextured(&self) -> bool {
        let mut parts = self.meshes(Bangles::Worn).chain([&self.metal]).flat_map(|mesh| &mesh.parts);
        self.triangle_count() > 0 && parts.all(|part| part.material.paint == Paint::Plain)
    }

    pub(super) fn subject(&self) -> Subject {
        Subject::Class { kind: self.kind, number: self.class }
    }
}

impl Level {
    /// The texture that a surface of this model wears. An empty slot has none.
    pub fn texture_of(&self, model: &Model, paint: Paint) -> Option<usize> {
        match paint {
            Paint::Slot(slot) => *model.textures.get(usize::from(slot))?,
            Paint::Plain => None,
            Paint::Chrome => self.find_texture(TextureTable::Chrome, 0),
            Paint::Glass => self.find_texture(TextureTable::Glass, 0),
        }
    }
}
