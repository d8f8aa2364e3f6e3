//! A level, with what is worked out from it on first need so that it never delays the first picture.

use std::sync::{Arc, OnceLock};

use crate::Level;
use crate::level::bits::{BitTable, Cost};
use crate::level::flaws::{self, Flaw};
use crate::level::ray::{CollisionRays, RayScene};

/// A level, with the tables that are made from it when first needed.
pub struct LevelCache {
    pub level: Arc<Level>,
    rays: OnceLock<RayScene>,
    collision_rays: OnceLock<CollisionRays>,
    bits: OnceLock<BitTable>,
    mask_costs: OnceLock<Vec<Cost>>,
    flaws: OnceLock<Vec<Flaw>>,
}

/// Not `get_or_init`: a worker that waits inside it can be handed another job that asks for the same.
fn once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let made = make();
        cell.get_or_init(|| made)
    })
}

impl LevelCache {
    pub fn new(level: impl Into<Arc<Level>>) -> Self {
        Self {
            level: level.into(),
            rays: OnceLock::new(),
            collision_rays: OnceLock::new(),
            bits: OnceLock::new(),
            mask_costs: OnceLock::new(),
            flaws: OnceLock::new(),
        }
    }

    pub fn rays(&self) -> &RayScene {
        once(&self.rays, || RayScene::new(&self.level))
    }

    pub fn collision_rays(&self) -> &CollisionRays {
        once(&self.collision_rays, || CollisionRays::new(self.level.collision()))
    }

    pub fn bits(&self) -> &BitTable {
        once(&self.bits, || BitTable::new(&self.level))
    }

    pub fn mask_costs(&self) -> &[Cost] {
        once(&self.mask_costs, || self.bits().mask_costs(&self.level)).as_slice()
    }

    /// The flaws of the collision. Finding them can take seconds.
    pub fn flaws(&self) -> &[Flaw] {
        once(&self.flaws, || flaws::find(&self.level, self.collision_rays())).as_slice()
    }

    /// The same, if they have been found already.
    pub fn ready_flaws(&self) -> Option<&[Flaw]> {
        self.flaws.get().map(Vec::as_slice)
    }

    /// Works out what picking needs.
    pub fn prepare(&self) {
        self.mask_costs();
        self.rays().prepare(&self.level);
        self.collision_rays();
    }

    pub fn is_prepared(&self) -> bool {
        self.collision_rays.get().is_some() && self.rays.get().is_some()
    }
}
