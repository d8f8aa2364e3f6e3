//! A level, with what is worked out from it on first need so that it never delays the first picture.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::disc::lumps::Lumps;
use crate::level::bits::{BitTable, Cost};
use crate::level::flaws::{self, Flaw};
use crate::level::ray::{CollisionRays, RayScene};
use crate::level::sight_line::SightLine;
use crate::level::{Level, Object};
use crate::platform::jobs::in_steps;

/// A level, with the tables that are made from it when first needed.
pub struct LevelCache {
    pub level: Arc<Level>,
    rays: OnceLock<RayScene>,
    collision_rays: OnceLock<CollisionRays>,
    bits: OnceLock<BitTable>,
    mask_costs: OnceLock<Vec<Cost>>,
    flaws: OnceLock<Vec<Flaw>>,
    /// Their ordinals.
    unmeshed: OnceLock<Vec<usize>>,
    /// The last one that was asked for, and the ordinal of its object.
    sight_line: Mutex<Option<(usize, SightLine)>>,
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
            unmeshed: OnceLock::new(),
            sight_line: Mutex::default(),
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

    /// The cost of each of the grid's masks, indexed as a cell's `mask` is.
    pub fn mask_costs(&self) -> &[Cost] {
        once(&self.mask_costs, || self.bits().mask_costs(&self.level)).as_slice()
    }

    /// The few objects that the game shows no mesh for. Each frame asks, and need not look through all the rest.
    pub fn unmeshed_objects(&self) -> impl Iterator<Item = &Object> {
        let objects = &self.level.objects;
        let find = || (0..objects.len()).filter(|&ordinal| !objects[ordinal].is_seen_as_a_mesh()).collect();
        once(&self.unmeshed, find).iter().map(|&ordinal| &objects[ordinal])
    }

    /// What stands between an eye and an object. Asking the same again costs nothing.
    pub fn sight_line(&self, eye: Vec3, ordinal: usize) -> SightLine {
        let last = || self.sight_line.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((object, line)) = &*last()
            && (*object, line.eye) == (ordinal, eye)
        {
            return line.clone();
        }
        let line = SightLine::cast(&self.level, self.rays(), eye, ordinal);
        *last() = Some((ordinal, line.clone()));
        line
    }

    /// The flaws of the collision. Finding them can take seconds.
    pub fn flaws(&self) -> &[Flaw] {
        once(&self.flaws, || flaws::find(&self.level, self.collision_rays())).as_slice()
    }

    /// Takes the flaws that were found in a copy of the level.
    pub fn keep_flaws(&self, found: Vec<Flaw>) {
        self.flaws.get_or_init(|| found);
    }

    /// The flaws, if they have been found already.
    pub fn ready_flaws(&self) -> Option<&[Flaw]> {
        self.flaws.get().map(Vec::as_slice)
    }

    /// Works out what picking needs. In a browser, frames are drawn between its steps.
    pub async fn prepare(&self) {
        self.mask_costs();
        let rays = self.rays();
        in_steps(&rays.placed_models(), |&model| rays.prepare_model(&self.level, model)).await;
        self.collision_rays();
    }

    pub fn is_prepared(&self) -> bool {
        self.collision_rays.get().is_some() && self.rays.get().is_some()
    }
}

/// A level goes to a worker as its lumps, and is decoded again there.
impl Serialize for LevelCache {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.level.lumps.serialize(serializer)
    }
}

impl<'a> Deserialize<'a> for LevelCache {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        Level::from_lumps(Lumps::deserialize(deserializer)?).map(Self::new).map_err(de::Error::custom)
    }
}
