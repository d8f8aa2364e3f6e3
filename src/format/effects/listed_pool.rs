//! The rippling pools of RAC1's levels 1, 5, 7 and 13, which lie in the level's overlay.

use anyhow::{Context, Result};
use glam::{Vec2, Vec3};

use super::overlay::Overlay;
use super::pool::{Pool, PoolLayer, SQUARE_SIDE};
use super::{Pvar, check_numbers};
use crate::Game;
use crate::format::bytes::Bytes;
use crate::format::record::layout;

layout! {
    /// Room for the waves follows.
    record, size 0x20 {
        /// The middle of the square, at the water's height
        CENTRE: [f32; 3] = 0x00,
        SHEEN_TEXTURE: u32 = 0x14,
        WATER_TEXTURE: u32 = 0x18,
        SHEEN_OPACITY: u8 = 0x1C,
        WATER_OPACITY: u8 = 0x1D,
    }
}

layout! {
    /// The pvar in levels 5 and 7.
    filling, size 0x18 {
        HIGH: f32 = 0x00,
        LOW: f32 = 0x04,
        /// Non-zero: it starts full
        IS_FULL: i32 = 0x08,
        /// Non-zero: the water is at the moby's height, and shows only between low and high
        IS_FLOOD: i32 = 0x0C,
        /// Negative: none
        LINK: i32 = 0x10,
        /// Which of the overlay's pools it draws
        POOL_NUMBER: i32 = 0x14,
    }
}

layout! {
    /// The pvar in level 13.
    swinging, size 0x14 {
        /// Which of the overlay's pools it draws
        POOL_NUMBER: i32 = 0x10,
    }
}

const RECORD_STRIDE: usize = 0x1190;
/// The effect textures below this one are common to all levels, and no pool wears them.
const FIRST_OWN_TEXTURE: usize = 40;
/// A square is cut into this many parts each way, and each part is drawn or not.
const PARTS_ACROSS: u16 = 4;
/// The side of one part of a pool.
pub const PART_SIDE: f32 = SQUARE_SIDE / PARTS_ACROSS as f32;

/// What one level's code knows about its pools.
pub struct PoolList {
    pub level: u32,
    pub records: usize,
    /// The classes that draw them.
    pub classes: &'static [i32],
}

pub const LEVEL_7_CLASSES: [i32; 20] =
    [902, 941, 943, 944, 948, 949, 950, 951, 952, 953, 954, 955, 958, 961, 962, 967, 968, 969, 970, 971];

/// Levels 11 and 12 have such a list too, but fill it as they load.
pub const LISTS: [PoolList; 4] = [
    PoolList { level: 1, records: 21, classes: &[751] },
    PoolList { level: 5, records: 48, classes: &[831] },
    PoolList { level: 7, records: 36, classes: &LEVEL_7_CLASSES },
    PoolList { level: 13, records: 22, classes: &[1263, 1393] },
];

/// One square of water.
#[derive(Clone, Debug)]
pub struct ListedPool {
    pub centre: Vec2,
    pub pool: Pool,
}

impl PoolList {
    /// The run of records that has this list's length, or else the run that comes nearest to it.
    pub fn find(&self, overlay: &Overlay, effect_textures: usize) -> Vec<ListedPool> {
        let length = record::LAYOUT.size(Game::Rac1);
        let runs = overlay.runs(length, RECORD_STRIDE, |bytes| self.recognise(bytes, effect_textures));
        runs.into_iter().min_by_key(|run| run.len().abs_diff(self.records)).unwrap_or_default()
    }

    fn recognise(&self, bytes: Bytes, effect_textures: usize) -> Option<ListedPool> {
        let record = record::LAYOUT.read(Game::Rac1, bytes, 0).ok()?;
        let layer = |texture, opacity| {
            let texture = record.usize(texture);
            // Level 7's code overwrites both opacities.
            let opacity = if self.level == 7 { 64 } else { record.get(opacity) };
            (FIRST_OWN_TEXTURE..effect_textures).contains(&texture).then(|| PoolLayer::new(texture, opacity))
        };
        let water = layer(record::WATER_TEXTURE, record::WATER_OPACITY)?;
        let sheen = layer(record::SHEEN_TEXTURE, record::SHEEN_OPACITY)?;
        check_numbers(&record.get(record::CENTRE)).ok()?;
        let centre = Vec3::from(record.get(record::CENTRE));
        Some(ListedPool { centre: centre.truncate(), pool: Pool::grey(centre.z, water, sheen) })
    }

    /// Whether one moby draws all of the pools, each at its record's height.
    pub fn has_one_moby(&self) -> bool {
        self.level == 1
    }

    /// The pool that a moby at this height draws when the level starts. It is `None` if that pool is dry.
    pub fn pool_of(&self, block: Pvar, height: f32, records: &[ListedPool]) -> Result<Option<ListedPool>> {
        let (number, height) = if self.level == 13 {
            (block.record(&swinging::LAYOUT)?.get(swinging::POOL_NUMBER), height)
        } else {
            let record = block.record(&filling::LAYOUT)?;
            let [high, low] = [filling::HIGH, filling::LOW].map(|field| record.get(field));
            check_numbers(&[high, low])?;
            let is_full = record.get(filling::IS_FULL) != 0;
            let height = if record.get(filling::IS_FLOOD) != 0 {
                if height <= low || height >= high {
                    return Ok(None);
                }
                height
            } else if self.level == 7 {
                // The water sets off for this height at once, so it is the one that a player finds.
                if is_full { high } else { low }
            } else if record.get(filling::LINK) >= 0 {
                low
            } else if is_full {
                height + 4.5
            } else {
                height
            };
            (record.get(filling::POOL_NUMBER), height)
        };
        let listed = usize::try_from(number).ok().and_then(|number| records.get(number));
        let mut listed = listed.with_context(|| format!("it names pool {number}, which the level lacks"))?.clone();
        listed.pool.height = height;
        Ok(Some(listed))
    }
}

impl ListedPool {
    /// The middle of each of its parts, row by row.
    pub fn parts(&self) -> impl Iterator<Item = Vec2> + use<> {
        let first = self.centre - (SQUARE_SIDE - PART_SIDE) / 2.0;
        let middle =
            move |part| first + PART_SIDE * Vec2::new(f32::from(part % PARTS_ACROSS), f32::from(part / PARTS_ACROSS));
        (0..PARTS_ACROSS * PARTS_ACROSS).map(middle)
    }
}
