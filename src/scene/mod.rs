//! What a view makes of a level: which objects show, how they stand, what is drawn over them and what a click meets.
//! None of it needs a GPU.

pub mod colours;
pub mod grid;
pub mod outlines;
mod pick;
pub mod place;
mod shown;
mod start;
pub mod surfaces;

use std::borrow::Cow;
use std::sync::OnceLock;

use crate::Level;
use crate::analysis::bits::{BitTable, Cost};
use crate::format::animation::Pose;
use crate::level::ray::{CollisionRays, RayScene};
use crate::level::{Kind, Model, Object};
use crate::view::{Layer, View};
pub use pick::{Pick, Surface};
pub use shown::{Shown, Tally};

/// What is worked out from a level on first need, so that it never delays the first picture.
#[derive(Default)]
pub struct Lookups {
    rays: OnceLock<RayScene>,
    collision_rays: OnceLock<CollisionRays>,
    bits: OnceLock<BitTable>,
    mask_costs: OnceLock<Vec<Cost>>,
}

impl Lookups {
    pub fn rays(&self, level: &Level) -> &RayScene {
        self.rays.get_or_init(|| RayScene::new(level))
    }

    pub fn collision_rays(&self, level: &Level) -> &CollisionRays {
        self.collision_rays.get_or_init(|| CollisionRays::new(level.collision()))
    }

    pub fn bits(&self, level: &Level) -> &BitTable {
        self.bits.get_or_init(|| BitTable::new(level))
    }

    pub fn mask_costs(&self, level: &Level) -> &[Cost] {
        self.mask_costs.get_or_init(|| self.bits(level).mask_costs(level))
    }

    pub fn prepare(&self, level: &Level) {
        self.mask_costs(level);
        self.rays(level).prepare(level);
        self.collision_rays(level);
    }

    pub fn is_prepared(&self) -> bool {
        self.collision_rays.get().is_some() && self.rays.get().is_some()
    }
}

#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub level: &'a Level,
    pub lookups: &'a Lookups,
    pub view: &'a View,
    /// Up to date with `view`.
    pub shown: &'a Shown,
}

impl<'a> Scene<'a> {
    /// The place in the level's models of the class that is shown alone.
    pub fn specimen(&self) -> Option<usize> {
        self.view.specimen?.find(self.level)
    }

    /// Whether this object has a pose of its own, rather than its class's.
    pub fn plays_solo(&self, object: &Object) -> bool {
        let is_named = |moby| object.id.index == moby || self.view.specimen.is_some();
        object.id.kind == Kind::Moby && self.view.solo.is_some_and(|solo| is_named(solo.moby))
    }

    /// `None` is the bind pose. A sequence that does not play leaves the model at rest.
    pub fn pose(&self, model: &'a Model, is_solo: bool) -> Option<Cow<'a, Pose>> {
        let rig = model.rig.as_ref().filter(|_| self.view.layers.has(Layer::Poses))?;
        let playing = match self.view.solo.filter(|_| is_solo) {
            Some(solo) => Some((solo.sequence, solo.time)),
            None => Some((0, self.view.time)).filter(|_| self.view.time > 0.0 && !rig.rest.skin.is_empty()),
        };
        let moving = playing.and_then(|(sequence, seconds)| rig.pose(&self.level.lumps, sequence, seconds).ok());
        Some(moving.map_or(Cow::Borrowed(&rig.rest), Cow::Owned))
    }

    /// The selected objects and their members, by their places in the level's objects.
    pub fn selected(&self) -> impl Iterator<Item = usize> + use<'a> {
        let level = self.level;
        let objects = self.view.selection.iter().filter_map(|&id| level.object(id));
        objects
            .flat_map(|object| [&object.id].into_iter().chain(&object.members))
            .filter_map(|&id| level.position_of(id))
    }
}
