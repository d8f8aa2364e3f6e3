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

/// One texture of a pool, mixed with what is below it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PoolLayer {
    pub texture: Option<usize>,
    /// 128 is opaque.
    pub opacity: u8,
}

impl Pool {
    /// One of RAC1's, which are all of one grey and never freeze.
    pub fn grey(height: f32, water: PoolLayer, sheen: PoolLayer) -> Self {
        Self { height, water, sheen, colour: [139; 3], is_frozen: false }
    }

    /// `height` is the moby's.
    pub fn read(block: Pvar, height: f32) -> Result<Self> {
        if block.game == Game::Rac2 {
            return Self::read_freezing(block, height);
        }
        let mut pool = Self::grey(height, PoolLayer::new(57, 68), PoolLayer::new(56, 28));
        if block.class == 19 {
            let record = block.record(&textured::LAYOUT)?;
            pool.water.texture = block.effect_texture(record.get(textured::WATER_TEXTURE));
            pool.sheen.texture = block.effect_texture(record.get(textured::SHEEN_TEXTURE));
        }
        Ok(pool)
    }

    fn read_freezing(block: Pvar, height: f32) -> Result<Self> {
        let record = block.record(&freezing::LAYOUT)?;
        let [highest, lowest] = [freezing::HIGHEST, freezing::LOWEST].map(|field| record.get(field));
        check_numbers(&[highest, lowest])?;
        let is_frozen = record.get(freezing::IS_FROZEN) != 0;
        Ok(Self {
            height: height.clamp(lowest.min(highest), lowest.max(highest)),
            water: PoolLayer::new(64, if is_frozen { 96 } else { 64 }),
            sheen: PoolLayer::new(63, 70),
            colour: if is_frozen { [191; 3] } else { [47, 127, 143] },
            is_frozen,
        })
    }
}

impl PoolLayer {
    /// `texture` counts through the whole table of effect textures.
    pub fn new(texture: usize, opacity: u8) -> Self {
        Self { texture: Some(texture), opacity }
    }
}
