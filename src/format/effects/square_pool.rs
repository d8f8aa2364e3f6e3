//! RAC2's square pools: three drifting layers of water under a sheen.

use anyhow::Result;

use super::{Colour, Pvar, check_numbers};
use crate::format::animation::TICKS_PER_SECOND;
use crate::format::record::layout;

layout! {
    pvar, size 0x20 {
        /// Its height once its mission is done
        HIGH: f32 = 0x00,
        /// Its height until then
        LOW: f32 = 0x04,
        WATER_TEXTURE: i32 = 0x10,
        /// The alpha is not used
        WATER_COLOUR: [u8; 4] = 0x14,
        /// -1 none
        SHEEN_TEXTURE: i32 = 0x18,
        SHEEN_COLOUR: [u8; 4] = 0x1C,
    }
}

/// How far a pool reaches to each side of a moby whose scale is 1.
pub const REACH: f32 = 8.0;
/// How far it rises and falls, and how fast in radians a second.
pub const BOB: f32 = 0.1;
pub const BOB_SPEED: f32 = 0.01 * TICKS_PER_SECOND;
/// The three layers of water together, where 128 is opaque. Each is mixed by 40.
pub const WATER_OPACITY: u8 = 86;

/// A level square along the world's axes.
#[derive(Clone, Debug, PartialEq)]
pub struct SquarePool {
    pub height: f32,
    pub water_texture: Option<usize>,
    pub water_colour: Colour,
    /// Without one there is no sheen.
    pub sheen_texture: Option<usize>,
    pub sheen_colour: Colour,
}

impl SquarePool {
    pub fn read(block: Pvar) -> Result<Self> {
        let record = block.record(&pvar::LAYOUT)?;
        check_numbers(&[record.get(pvar::LOW)])?;
        Ok(Self {
            height: record.get(pvar::LOW),
            water_texture: block.effect_texture(record.get(pvar::WATER_TEXTURE)),
            water_colour: record.get(pvar::WATER_COLOUR),
            sheen_texture: block.effect_texture(record.get(pvar::SHEEN_TEXTURE)),
            sheen_colour: record.get(pvar::SHEEN_COLOUR),
        })
    }
}
