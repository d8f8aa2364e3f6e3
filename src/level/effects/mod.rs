//! What a level's code adds to its picture: liquids, fog, shadows, stars, and ties that turn or pulse.

mod fog;
mod liquid;
mod load;
mod overlay_liquids;
mod pits;
mod pools;
pub mod shadow;
mod stars;
mod underwater;

use std::collections::BTreeMap;

pub use fog::FogZone;
use glam::Affine3A;
pub use liquid::{Form, Liquid, LiquidSurface};
pub(super) use load::{read, spin_sky};
pub use stars::{Star, Stars};
pub use underwater::{Underwater, UnderwaterLook};

use super::{Kind, Object};
use crate::format::effects::ties::{Pulse, Turn};

/// What a level's code draws or moves, rather than its data.
#[derive(Clone, Debug, Default)]
pub struct Effects {
    pub liquids: Vec<Liquid>,
    pub fog_zones: Vec<FogZone>,
    pub turns: Vec<Turn>,
    pub pulses: Vec<Pulse>,
    /// For each tie that turns, by its index, which of `turns` does it.
    pub turned_ties: BTreeMap<usize, usize>,
    /// For each tie that pulses, by its index, which of `pulses` does it.
    pub pulsed_ties: BTreeMap<usize, usize>,
    pub stars: Option<Stars>,
    /// `None` where nothing is known of the view under water.
    pub underwater: Option<Underwater>,
}

impl Effects {
    /// Where an object is after some time, if it has moved.
    pub fn moved(&self, object: &Object, seconds: f32) -> Option<Affine3A> {
        if object.id.kind != Kind::Tie || seconds == 0.0 {
            return None;
        }
        Some(self.turns[*self.turned_ties.get(&object.id.index)?].apply(object.matrix, seconds))
    }
}
