//! The rippling pools of RAC1 and RAC2. The game simulates their waves; here they are flat.

use anyhow::Result;

use super::{Pvar, check_numbers};
use crate::Game;
use crate::format::record::layout;

layout! {
    /// RAC1's class 19.
    textured, size 0x08 {
        SHEEN_TEXTURE: i32 = 0x00,
        WATER_TEXTURE: i32 = 0x04,
    }
}

layout! {
    /// RAC2's classes.
    freezing, size 0x15 {
        HIGHEST: f32 = 0x00,
        LOWEST: f32 = 0x04,
        /// Non-zero: it starts as ice
        IS_FROZEN: u8 = 0x14,
    }
}

/// The side of one of RAC1's pools.
pub const SQUARE_SIDE: f32 = 16.0;

/// A drifting layer of water under a sheen that follows the camera.
#[derive(Clone, Debug, PartialEq)]
pub struct Pool {
    pub height: f32,
    pub water: PoolLayer,
    pub sheen: PoolLayer,
    pub colour: [u8; 3],
    pub is_frozen: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PoolLayer {
    pub texture: Option<usize>,
    /// 128 is opaque.
    pub opacity: u8,
}

impl Pool {
    /// `height` is the moby's.
    pub fn read(block: Pvar, height: f32) -> Result<Self> {
        let layer = |texture, opacity| PoolLayer { texture: Some(texture), opacity };
        let mut pool = Self { height, water: layer(57, 68), sheen: layer(56, 28), colour: [139; 3], is_frozen: false };
        if block.game == Game::Rac2 {
            let record = block.record(&freezing::LAYOUT)?;
            let [highest, lowest] = [freezing::HIGHEST, freezing::LOWEST].map(|field| record.get(field));
            check_numbers(&[highest, lowest])?;
            pool.height = height.clamp(lowest.min(highest), lowest.max(highest));
            pool.is_frozen = record.get(freezing::IS_FROZEN) != 0;
            (pool.colour, pool.water) =
                if pool.is_frozen { ([191; 3], layer(64, 96)) } else { ([47, 127, 143], layer(64, 64)) };
            pool.sheen = layer(63, 70);
        } else if block.class == 19 {
            let record = block.record(&textured::LAYOUT)?;
            pool.water.texture = block.effect_texture(record.get(textured::WATER_TEXTURE));
            pool.sheen.texture = block.effect_texture(record.get(textured::SHEEN_TEXTURE));
        }
        Ok(pool)
    }
}
