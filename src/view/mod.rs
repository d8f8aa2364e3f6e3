//! One value that says what is on screen. Flags, bookmarks, the clipboard and screenshots all carry it.

mod callout;
mod camera;
mod file;
mod layers;
pub mod link;
pub mod rules;

mod options;
pub mod saved;
mod single;

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::base::limits;
use crate::level::{Bangles, Level, ObjectId};
use crate::{Game, OutsideRule};
pub use camera::{Camera, FOV_RANGE};
pub use file::{MAX_VIEWS, Views};
pub use layers::{Layer, Layers};
pub use options::{Chunk, ClassId, CollisionColours, Culled, Detail, Filter, GridView, Labels, Shading, Switch};

/// Version 1 had no layer for water, and version 2 none for shadows or for the view under water.
pub const VERSION: u32 = 3;
/// The points of one measurement.
pub const MAX_TAPE_POINTS: usize = 256;
/// Past this, a float no longer tells one frame from the next.
pub const MAX_SECONDS: f32 = 100_000.0;

/// All that a picture of a level depends on, but for its size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    pub version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<Game>,
    pub level: Option<u32>,
    /// RAC4: the mission that is loaded with the level.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mission: Option<u8>,
    pub camera: Camera,
    pub layers: Layers,
    pub chunk: Chunk,
    /// Hides the mobys that belong to any other mission.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mission_filter: Option<i32>,
    pub occlusion: OcclusionView,
    pub style: Style,
    #[serde(skip_serializing_if = "CollisionView::is_plain")]
    pub collision: CollisionView,
    /// Where the camera last was in a fog zone. The fog of that place stays until the next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fog_from: Option<Vec3>,
    /// The points of a measurement, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tape: Vec<Vec3>,
    /// Seconds since the level started, for the sky, the water and every moby's first sequence.
    pub time: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solo: Option<Solo>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub selection: BTreeSet<ObjectId>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub hidden: BTreeSet<ObjectId>,
    /// Unless this is empty, nothing else is shown.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub isolated: BTreeSet<ObjectId>,
    /// A class to show alone, in place of the level.
    #[serde(rename = "specimen", skip_serializing_if = "Option::is_none")]
    pub previewed_class: Option<ClassId>,
}

/// How the collision is shown, while its layer is on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CollisionView {
    pub colours: CollisionColours,
    /// Only the faces whose surface, the low five bits of their type, is this.
    pub only_surface: Option<u8>,
}

impl CollisionView {
    fn is_plain(&self) -> bool {
        *self == Self::default()
    }
}

/// How occlusion is applied and shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OcclusionView {
    pub mode: Switch,
    /// The mask and the chunk are chosen from here instead of from the eye.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frozen_at: Option<Vec3>,
    /// The point that the frozen camera faces. The mask does not depend on it, but its cone and the inset do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frozen_look_at: Option<Vec3>,
    pub outside: OutsideRule,
    /// Where the camera last had a mask from the grid, which the game's outside rule falls back on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub came_from: Option<Vec3>,
    pub culled: Culled,
    pub grid: GridView,
    /// The height of the grid's slice, when it does not follow the camera.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slice: Option<f32>,
}

/// How surfaces are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Style {
    pub shading: Shading,
    pub detail: Detail,
    pub filter: Filter,
    pub anti_aliasing: Switch,
    pub bangles: Bangles,
}

/// One moby playing a sequence on a clock of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Solo {
    /// Its index among the mobys. A class shown alone plays whatever this says.
    pub moby: usize,
    pub sequence: usize,
    pub time: f32,
}

impl Default for View {
    fn default() -> Self {
        Self {
            version: VERSION,
            game: None,
            level: None,
            mission: None,
            camera: Camera::default(),
            layers: Layers::default(),
            chunk: Chunk::default(),
            mission_filter: None,
            occlusion: OcclusionView::default(),
            style: Style::default(),
            collision: CollisionView::default(),
            fog_from: None,
            tape: Vec::new(),
            time: 0.0,
            solo: None,
            selection: BTreeSet::new(),
            hidden: BTreeSet::new(),
            isolated: BTreeSet::new(),
            previewed_class: None,
        }
    }
}

impl View {
    /// Refuses a view from outside whose numbers must not reach the camera or the GPU.
    pub fn check(&self) -> Result<()> {
        ensure!(self.version <= VERSION, "a newer racview wrote this view. Update racview to use it");
        self.camera.check()?;
        let occlusion = &self.occlusion;
        let points = [
            occlusion.frozen_at,
            occlusion.frozen_look_at,
            occlusion.came_from,
            occlusion.slice.map(Vec3::splat),
            self.fog_from,
        ];
        limits::check("measured points", self.tape.len(), MAX_TAPE_POINTS)?;
        ensure!(
            points.into_iter().flatten().chain(self.tape.iter().copied()).all(limits::is_sane),
            "coordinates must be within ±{}",
            limits::COORDINATE
        );
        let mut times = [self.time].into_iter().chain(self.solo.map(|solo| solo.time));
        ensure!(times.all(|time| (0.0..=MAX_SECONDS).contains(&time)), "times must be from 0 to {MAX_SECONDS} s");
        Ok(())
    }

    /// Where the game would think that its camera is.
    pub fn standpoint(&self) -> Vec3 {
        self.occlusion.frozen_at.unwrap_or(self.camera.eye)
    }

    /// Leaves the game's camera where this view's is, so that the mask stays while the view moves on.
    pub fn freeze(&mut self) {
        self.freeze_at(self.camera);
    }

    /// Leaves the game's camera at another one.
    pub fn freeze_at(&mut self, camera: Camera) {
        self.occlusion.frozen_at = Some(camera.eye);
        self.occlusion.frozen_look_at = Some(camera.look_at);
    }

    /// Lets the mask follow the camera again.
    pub fn unfreeze(&mut self) {
        self.occlusion.frozen_at = None;
        self.occlusion.frozen_look_at = None;
    }

    /// The frozen camera. If it was given no direction, it looks level towards what this view looks at.
    pub fn game_camera(&self) -> Option<Camera> {
        let eye = self.occlusion.frozen_at?;
        let fallback = self.camera.right().cross(Vec3::NEG_Z);
        let towards = (self.camera.look_at - eye).with_z(0.0);
        let level_way = if towards.length() > 1.0 { towards.normalize() } else { fallback };
        let given = self.occlusion.frozen_look_at.filter(|&point| point != eye);
        Some(Camera::new(eye, given.unwrap_or(eye + 8.0 * level_way)))
    }

    /// What the game draws from the frozen camera, with nothing of racview's over it.
    pub fn of_the_game(&self) -> Option<Self> {
        let mut view = Self { camera: self.game_camera()?, chunk: Chunk::Follow, ..self.without_overlays() };
        view.occlusion.mode = Switch::On;
        view.occlusion.culled = Culled::Hidden;
        view.style.shading = Shading::Game;
        view.hidden.clear();
        view.isolated.clear();
        view.fog_from = None;
        // Pulling back switches the fog off, but the game has it.
        view.layers.set(Layer::Fog, true);
        Some(view)
    }

    /// Moves the camera as if it flew there, so that the last mask and the last fog come along.
    pub fn fly_to(&mut self, level: &Level, camera: Camera) {
        let (from, to) = (self.camera.eye, camera.eye);
        if self.occlusion.frozen_at.is_none() && level.mask_at(from, OutsideRule::Game, None).is_remembered() {
            let is_outside = !level.mask_at(to, OutsideRule::Game, None).is_remembered();
            self.occlusion.came_from = is_outside.then_some(from);
        }
        let crossed = level.effects.fog_zones.iter().filter_map(|zone| zone.last_point_inside(from, to));
        self.fog_from = crossed.min_by(|a, b| a.distance(to).total_cmp(&b.distance(to))).or(self.fog_from);
        self.camera = camera;
    }

    /// Moves the camera as if the level had just loaded with it there.
    pub fn jump_to(&mut self, camera: Camera) {
        self.camera = camera;
        self.fog_from = None;
        if self.occlusion.frozen_at.is_none() {
            self.occlusion.came_from = None;
        }
    }

    /// The same place with another mission, whose mobys have the same indices as this one's.
    pub fn with_mission(&self, mission: Option<u8>) -> Self {
        let none = BTreeSet::new;
        Self { mission, selection: none(), hidden: none(), isolated: none(), solo: None, ..self.clone() }
    }

    /// The same way of looking, without anything that names a place or an object in this level.
    pub fn for_another_level(&self) -> Self {
        let OcclusionView { mode, outside, culled, grid, .. } = self.occlusion;
        Self {
            layers: self.layers,
            style: self.style,
            camera: Camera { fov: self.camera.fov, ..Camera::default() },
            collision: CollisionView { only_surface: None, ..self.collision },
            chunk: if self.chunk == Chunk::All { Chunk::All } else { Chunk::Follow },
            occlusion: OcclusionView { mode, outside, culled, grid, ..OcclusionView::default() },
            ..Self::default()
        }
    }

    /// Lets go of a class or a chunk that this level lacks, as after a file was edited.
    pub fn forget_what_is_missing(&mut self, level: &Level) {
        self.previewed_class = self.previewed_class.filter(|class| class.find(level).is_some());
        if matches!(self.chunk, Chunk::Only(chunk) if !level.chunks.contains(&chunk)) {
            self.chunk = Chunk::Follow;
        }
    }

    /// Only the game's own picture: no selection, markers, collision or grid.
    pub fn without_overlays(&self) -> Self {
        let occlusion = OcclusionView { grid: GridView::Off, ..self.occlusion };
        Self {
            layers: self.layers.without_overlays(),
            occlusion,
            selection: BTreeSet::new(),
            tape: Vec::new(),
            ..self.clone()
        }
    }
}
