//! What a level's code adds to its picture: liquids, fog zones, ties that turn or pulse, and stars.

mod fog;
mod liquid;
mod load;
mod stars;

use std::collections::BTreeMap;

pub use fog::FogZone;
use glam::Affine3A;
pub use liquid::{Form, Liquid, LiquidSurface, LiquidVertex};
pub(super) use load::read;
pub use stars::{Star, Stars};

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
    /// Likewise for `pulses`.
    pub pulsed_ties: BTreeMap<usize, usize>,
    pub stars: Option<Stars>,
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
