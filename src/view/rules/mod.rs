//! What a view makes of a level: which objects show, how they stand, what is drawn over them and what a click meets.
//!
//! These rules are the only place where that is decided. Drawing, picking, labels and the statistics all ask here,
//! and none of it needs a GPU.

pub mod colours;
pub mod detail;
pub mod framing;
pub mod grid;
mod hiding;
pub mod identity;
pub mod legend;
mod line;
mod marks;
mod mask;
pub mod outlines;
mod pick;
pub mod places;
mod shadows;
pub mod signs;
mod solids;
mod start;
pub mod surfaces;
mod why;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

pub use detail::{DetailAndFade, Mark};
use glam::Affine3A;
pub use hiding::Hiding;
pub use mask::{MaskChoice, active_mask};
pub use pick::Pick;
pub use why::{Answer, Verdict};

use self::line::Line;
use crate::format::animation::Pose;
use crate::format::gameplay::Fog;
use crate::format::occlusion::Mask;
use crate::level::effects::UnderwaterLook;
use crate::level::visibility::ChosenMask;
use crate::level::{Kind, Level, LevelCache, Model, Object};
use crate::view::{Chunk, Layer, Shading, View};

/// What a program adds to a view for the moment. None of it is stored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Extras {
    /// Tints, by ordinal. A selected object loses its tint, unless that is [`Mark::Hole`].
    pub marks: Arc<BTreeMap<usize, Mark>>,
    pub lines: Vec<Line>,
    pub live_mobys: Option<Arc<LiveMobys>>,
    /// For a quick picture: the lowest detail, and only objects whose radius is at least this share of their distance.
    pub draft: Option<f32>,
}

/// The mobys of a running game.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LiveMobys {
    /// Where the level's own are, by index. Those that are left out are not in the game.
    pub placed: BTreeMap<usize, Affine3A>,
    pub spawned: Vec<SpawnedMoby>,
}

/// A moby that the game has made, and the disc does not list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpawnedMoby {
    /// Its class among the level's models.
    pub model: usize,
    pub matrix: Affine3A,
    pub bit: u16,
}

/// A level as one view shows it. Making one is cheap.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub loaded: &'a LevelCache,
    pub level: &'a Level,
    pub view: &'a View,
    extras: Option<&'a Extras>,
    /// What the game would use, whether or not occlusion is on.
    pub active: ChosenMask,
    /// The chunk whose terrain and collision are shown, unless all are.
    pub chunk: Option<u8>,
}

impl<'a> Scene<'a> {
    pub fn new(loaded: &'a LevelCache, view: &'a View) -> Self {
        Self::located(loaded, view, active_mask(&loaded.level, view), held_chunk(&loaded.level, view))
    }

    /// For a caller that has looked up the mask and the chunk already.
    pub fn located(loaded: &'a LevelCache, view: &'a View, active: ChosenMask, chunk: Option<u8>) -> Self {
        Self { loaded, level: &loaded.level, view, extras: None, active, chunk }
    }

    pub fn with(self, extras: &'a Extras) -> Self {
        Self { extras: Some(extras), ..self }
    }

    /// The mask that is applied.
    pub fn mask(&self) -> Mask {
        if self.view.occlusion.mode.is_on() { self.active.mask } else { Mask::ALL }
    }

    pub fn live_mobys(&self) -> Option<&'a LiveMobys> {
        self.extras?.live_mobys.as_deref()
    }

    fn draft(&self) -> Option<f32> {
        self.extras?.draft
    }

    /// The class that is shown alone, among the level's models.
    pub fn previewed_model(&self) -> Option<usize> {
        self.view.previewed_class?.find(self.level)
    }

    /// Fog and sky mean nothing on a map, around a lone class or in a debug view.
    pub fn is_in_the_open(&self) -> bool {
        self.view.camera.ortho.is_none()
            && self.view.previewed_class.is_none()
            && self.view.style.shading == Shading::Game
    }

    pub fn shows_fog(&self) -> bool {
        self.view.layers.has(Layer::Fog) && self.is_in_the_open()
    }

    /// The fog under water, or that of the zone that the camera is in or was in last, or else the level's.
    pub fn fog(&self) -> Option<Fog> {
        if !self.shows_fog() {
            return None;
        }
        if let Some(underwater) = self.underwater() {
            return Some(underwater.fog);
        }
        let of_zone = |point| self.level.effects.fog_zones.iter().find_map(|zone| zone.fog_at(point));
        of_zone(self.view.camera.eye).or_else(|| of_zone(self.view.fog_from?)).or(self.level.settings.fog)
    }

    /// The fog and the tint that the camera sees, if it is under water and their layer is on.
    pub fn underwater(&self) -> Option<UnderwaterLook> {
        if !self.view.layers.has(Layer::Underwater) || !self.is_in_the_open() {
            return None;
        }
        self.level.effects.underwater.as_ref()?.look_at(self.level, self.view.camera.eye)
    }

    pub fn background(&self) -> colours::Rgb {
        let has_own = self.view.layers.has(Layer::Background) && self.is_in_the_open();
        if has_own { self.level.settings.background } else { colours::STUDIO }
    }

    /// Where an object is now, if that is not where the disc puts it.
    pub fn moved(&self, object: &Object) -> Option<Affine3A> {
        match self.live_mobys() {
            Some(live) if object.id.kind == Kind::Moby => live.placed.get(&object.id.index).copied(),
            _ => self.level.effects.moved(object, self.view.time),
        }
    }

    /// The object as it stands now.
    pub fn current<'b>(&self, object: &'b Object) -> Cow<'b, Object> {
        let Some(matrix) = self.moved(object) else { return Cow::Borrowed(object) };
        let own = self.level.mesh_model(object).map(|model| model.bounds.transformed(matrix));
        let shift = Affine3A::from_translation((matrix.translation - object.matrix.translation).into());
        Cow::Owned(Object { matrix, bounds: own.unwrap_or(object.bounds.transformed(shift)), ..object.clone() })
    }

    /// Whether this object has a pose of its own, rather than its class's.
    pub fn plays_solo(&self, object: &Object) -> bool {
        let is_named = |moby| object.id.index == moby || self.view.previewed_class.is_some();
        object.id.kind == Kind::Moby && self.view.solo.is_some_and(|solo| is_named(solo.moby))
    }

    /// `None` is the bind pose. A sequence that does not play leaves the model at rest.
    pub fn pose(&self, model: &'a Model, is_solo: bool) -> Option<Cow<'a, Pose>> {
        if !self.view.layers.has(Layer::Poses) {
            return None;
        }
        let rig = model.rig.as_ref()?;
        let playing = match self.view.solo {
            Some(solo) if is_solo => Some((solo.sequence, solo.time)),
            _ if self.view.time > 0.0 && !rig.rest.skin.is_empty() => Some((rig.first_sequence, self.view.time)),
            _ => None,
        };
        let moving = playing.and_then(|(sequence, seconds)| rig.pose(&self.level.lumps, sequence, seconds).ok());
        Some(moving.map_or(Cow::Borrowed(&rig.rest), Cow::Owned))
    }

    /// The ordinals of the selected objects and their members.
    pub fn selected(&self) -> impl Iterator<Item = usize> + use<'a> {
        let level = self.level;
        let objects = self.view.selection.iter().filter_map(|&id| level.object(id));
        objects
            .flat_map(|object| [&object.id].into_iter().chain(&object.members))
            .filter_map(|&id| level.ordinal_of(id))
    }
}

/// The chunk whose terrain and collision a view shows, unless it shows all.
pub fn held_chunk(level: &Level, view: &View) -> Option<u8> {
    match view.chunk {
        // A map's eye stands nowhere that the game's camera would.
        Chunk::Follow if view.camera.ortho.is_some() && view.occlusion.frozen_at.is_none() => None,
        Chunk::Follow => level.chunk_at(view.standpoint()),
        Chunk::All => None,
        Chunk::Only(chunk) => Some(chunk),
    }
}
