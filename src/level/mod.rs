//! The decoded level: models, textures, placed objects, lighting and visibility.

mod bit;
pub mod bits;
mod cache;
mod checks;
mod classes;
mod collision;
mod distances;
pub mod effects;
pub mod explain;
mod extent;
pub mod flaws;
mod global;
pub mod ground;
mod instances;
pub mod lighting;
mod load;
mod loader;
mod lone;
pub mod mapping;
mod markers;
mod mobys;
mod model;
mod object;
mod unread;
mod vertex_colour;
pub mod viewpoint;

#[warn(missing_docs)]
pub mod public;
pub mod ray;
mod ship;
pub mod sight_line;
mod terrain;
mod textures;
pub mod visibility;

use std::ops::Range;
use std::sync::OnceLock;

use serde::Serialize;

use crate::Game;
pub use crate::base::id::{Kind, ObjectId};
use crate::base::problem::{self, Problem, Severity};
use crate::disc::lumps::Lumps;
use crate::format::gameplay::Settings;
use crate::format::sky::Shell;
pub use cache::LevelCache;
pub use collision::LevelCollision;
pub use loader::Search;
pub use model::{Bangles, DetailRule, Model, Morphs, Rig};
pub use object::{Lighting, Object, RATCHET, Shape, Unseen};
pub use textures::{Texture, TextureTable};
pub use visibility::{Occlusion, OutsideRule, Visible};

/// One level, decoded and lit. Coordinates are the game's: world units, Z up.
pub struct Level {
    pub lumps: Lumps,
    pub settings: Settings,
    pub light_sets: Vec<lighting::LightSet>,
    pub textures: Vec<Texture>,
    /// One for each fragment that decoded, and one for each entry of the class tables, with a mesh or not.
    pub models: Vec<Model>,
    /// Ordered by kind, then by index, with no index left out.
    pub objects: Vec<Object>,
    /// The lit palettes of all scenery, back to back. 128 is 1.0.
    pub colours: Vec<[u8; 4]>,
    pub sky: Vec<Shell>,
    /// What the sky's texture slots name in `textures`.
    pub sky_textures: Vec<Option<usize>>,
    /// The chunks that have terrain or collision. A level without chunks has chunk 0.
    pub chunks: Vec<u8>,
    pub occlusion: Option<Occlusion>,
    pub effects: effects::Effects,
    /// The game draws nothing beyond this depth.
    pub(crate) far_plane: f32,
    /// What was looked for by its structure, and how much of it was found.
    pub(crate) searches: Vec<Search>,
    /// What the terrain block says that the fragments of all chunks come to.
    pub(crate) terrain_total: usize,
    /// Those of `chunks` that have terrain.
    terrain_chunks: Vec<u8>,
    /// The notes come last.
    pub(crate) problems: Vec<Problem>,
    collision: OnceLock<LevelCollision>,
}

/// How much a level holds, over all its chunks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
#[warn(missing_docs)]
pub struct Counts {
    /// Fragments of the terrain.
    pub tfrags: usize,
    /// Placed ties.
    pub ties: usize,
    /// Placed shrubs.
    pub shrubs: usize,
    /// With the parked ship, which comes last.
    pub mobys: usize,
    /// Classes of ties, placed or not.
    pub tie_classes: usize,
    /// Classes of shrubs, placed or not.
    pub shrub_classes: usize,
    /// Classes of mobys, placed or not.
    pub moby_classes: usize,
    /// Layers of the sky.
    pub sky_shells: usize,
    /// Parts of the terrain that the game holds one at a time.
    pub chunks: usize,
    /// Cells of the occlusion grid.
    pub occlusion_cells: usize,
    /// Masks of that grid. Cells can share one.
    pub occlusion_masks: usize,
    /// Of the fragments and of every instance, at the highest detail.
    pub placed_triangles: usize,
}

impl Level {
    pub fn game(&self) -> Game {
        self.lumps.game
    }

    pub fn number(&self) -> u32 {
        self.lumps.number
    }

    pub fn name(&self) -> &str {
        &self.lumps.name
    }

    /// What was skipped or looked wrong while loading. Each prints as one line.
    pub fn problems(&self) -> &[Problem] {
        &self.problems[..self.problems.partition_point(|problem| problem.severity() != Severity::Note)]
    }

    /// How many objects, classes, cells and triangles it has.
    pub fn counts(&self) -> Counts {
        let objects = |kind| self.of_kind(kind).len();
        let classes = |kind| self.models.iter().filter(|model| model.kind == kind).count();
        let grid = self.occlusion.as_ref().map(|occlusion| &occlusion.grid);
        Counts {
            tfrags: objects(Kind::Tfrag),
            ties: objects(Kind::Tie),
            shrubs: objects(Kind::Shrub),
            mobys: objects(Kind::Moby),
            tie_classes: classes(Kind::Tie),
            shrub_classes: classes(Kind::Shrub),
            moby_classes: classes(Kind::Moby),
            sky_shells: self.sky.len(),
            chunks: self.chunks.len(),
            occlusion_cells: grid.map_or(0, |grid| grid.cells.len()),
            occlusion_masks: grid.map_or(0, |grid| grid.masks.len()),
            placed_triangles: self.objects.iter().map(|object| object.triangles).sum(),
        }
    }
}

impl Level {
    /// Its problems as a user is shown them, with many of one kind as one line.
    pub fn warnings(&self) -> Vec<String> {
        problem::warnings(self.problems())
    }

    /// Where the objects of one kind are in `objects`.
    pub fn range_of(&self, kind: Kind) -> Range<usize> {
        self.objects.partition_point(|object| object.id.kind < kind)
            ..self.objects.partition_point(|object| object.id.kind <= kind)
    }

    pub fn of_kind(&self, kind: Kind) -> &[Object] {
        &self.objects[self.range_of(kind)]
    }

    /// The mobys that have a record of their own, which is all but the parked ship.
    pub fn listed_mobys(&self) -> &[Object] {
        let mobys = self.of_kind(Kind::Moby);
        &mobys[..mobys.partition_point(|moby| !moby.is_parked_ship())]
    }

    /// Fragments, ties, shrubs and mobys, which come first in `objects`.
    pub fn scenery(&self) -> &[Object] {
        &self.objects[..self.range_of(Kind::Moby).end]
    }

    /// An object's ordinal: its position in `objects`, which holds all kinds.
    pub fn ordinal_of(&self, id: ObjectId) -> Option<usize> {
        self.range_of(id.kind).nth(id.index)
    }

    pub fn object(&self, id: ObjectId) -> Option<&Object> {
        self.of_kind(id.kind).get(id.index)
    }

    /// An object's parameter block; empty if it has none.
    pub fn pvar_of(&self, object: &Object) -> &[u8] {
        object.pvar.and_then(|span| self.lumps.at(span).ok()).map_or(&[], |block| block.data())
    }

    /// An object's model, if it has a mesh to draw.
    pub fn mesh_model(&self, object: &Object) -> Option<&Model> {
        if object.shape == Shape::Mesh { Some(&self.models[object.model?]) } else { None }
    }

    /// A class's place in `models`. A mission's class replaces the level's.
    pub fn find_class(&self, kind: Kind, class: i32) -> Option<usize> {
        self.models.iter().rposition(|model| model.kind == kind && model.class == Some(class))
    }

    /// The place in `textures` of one entry of one table.
    pub fn find_texture(&self, table: TextureTable, index: usize) -> Option<usize> {
        self.textures.iter().position(|texture| texture.table == table && texture.index == index)
    }

    /// The chunk that the game holds while the camera is here. `None` where the planes do not say; all chunks should
    /// be shown then.
    pub fn chunk_at(&self, camera: glam::Vec3) -> Option<u8> {
        if self.settings.chunk_planes.is_empty() || self.main_chunk() != 0 {
            return None;
        }
        Some(self.settings.chunk_at(camera)).filter(|chunk| self.terrain_chunks.contains(chunk)).or(Some(0))
    }

    /// The chunk in which play starts. The Battledome's arena is chunk 1, and its chunk 0 is unused.
    pub fn main_chunk(&self) -> u8 {
        let is_battledome = self.game() == Game::Rac4 && [41, 61].contains(&self.number());
        u8::from(is_battledome && self.terrain_chunks.contains(&1))
    }
}
