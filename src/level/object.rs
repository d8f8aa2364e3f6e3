//! Anything placed in a level.

use std::ops::Range;

use glam::{Affine3A, Vec3};

use super::bit::Mapping;
use super::lighting::LightSet;
use crate::base::id::{Kind, ObjectId};
use crate::format::bytes::Span;
use crate::format::mesh::Bounds;
use crate::format::record::Origin;

/// The moby class of the hero.
pub const RATCHET: i32 = 0;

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

/// Why the game does not draw an object when its level starts. Class code can change that later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Unseen {
    #[strum(to_string = "its mode bits, or its class's, say that it is not drawn")]
    Mode,
    #[strum(to_string = "its draw distance is 0")]
    NoDrawDistance,
    #[strum(to_string = "it is made only once its mission is done")]
    AfterMission,
    #[strum(to_string = "its class has only untextured faces, as triggers and controllers do")]
    Untextured,
    #[strum(to_string = "its class draws an effect, and not its own mesh")]
    Controller,
    #[strum(to_string = "it is a crate of a rank that a new game leaves out")]
    CrateRank,
    #[strum(to_string = "another moby keeps the ship hidden until later in the game")]
    ShipWithheld,
}

impl Unseen {
    /// Whether play can bring it into sight.
    pub fn can_end(self) -> bool {
        !matches!(self, Self::Untextured | Self::Controller)
    }
}

/// Where an object's vertices get their colours.
#[derive(Clone, Debug, PartialEq)]
pub enum Lighting {
    None,
    /// The vertices of scenery index this part of the level's colours.
    Palette(Range<usize>),
    /// Mobys are lit after they are posed.
    PerVertex {
        ambient: [u8; 3],
        lights: LightSet,
    },
}

/// A piece of scenery, or a path, volume or other thing that a level places.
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
    /// How many it has at the highest detail.
    pub triangles: usize,
    /// A fragment's own chunk; for the rest, the side of the chunk planes that it is on.
    pub chunk: u8,
    pub mapping: Mapping,
    pub lighting: Lighting,
    /// The game does not draw it beyond this depth.
    pub draw_distance: f32,
    /// Set if it has a mesh that the game does not draw at first.
    pub unseen: Option<Unseen>,
    /// A moby whose colours are added to what is behind it.
    pub is_additive: bool,
    pub uid: Option<i32>,
    pub mission: Option<i32>,
    /// The index of its group, among the groups of its kind.
    pub group: Option<usize>,
    pub pvar: Option<Span>,
    /// What a group or an area holds.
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
            unseen: None,
            is_additive: false,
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
        self.shape = shape;
        self.matrix = matrix;
    }

    /// Where a user would say it is.
    pub fn position(&self) -> Vec3 {
        let in_world_space = self.id.kind == Kind::Tfrag || matches!(self.shape, Shape::Line { .. } | Shape::Members);
        if in_world_space && !self.bounds.is_empty() { self.bounds.centre() } else { self.matrix.translation.into() }
    }

    pub fn is_ratchet(&self) -> bool {
        self.id.kind == Kind::Moby && self.class == Some(RATCHET)
    }

    /// Whether it is the moby that the game makes from the level settings. Its origin is then those settings.
    pub fn is_parked_ship(&self) -> bool {
        self.mapping == Mapping::ParkedShip
    }

    /// The chunk that must be held for the game to draw it, unless any will do.
    pub fn needed_chunk(&self) -> Option<u8> {
        (self.id.kind.is_scenery() && !self.is_ratchet()).then_some(self.chunk)
    }

    /// Whether it can be relied on to hide what is behind it. Mobys move, so they cannot.
    pub fn blocks_sight(&self) -> bool {
        self.id.kind != Kind::Moby && self.unseen.is_none()
    }

    /// Whether it is scenery that has a mesh, and that the game does not keep out of sight.
    pub fn is_seen_as_a_mesh(&self) -> bool {
        self.id.kind.is_scenery() && self.shape == Shape::Mesh && self.unseen.is_none()
    }

    /// Its bit in the occlusion masks.
    pub fn bit(&self) -> u16 {
        self.mapping.bit()
    }
}
