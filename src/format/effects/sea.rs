//! The sea that follows the camera in RAC1 and RAC2.

use anyhow::{Result, ensure};

use super::{Colour, Presence, Pvar, check_numbers, indices};
use crate::format::record::layout;

layout! {
    pvar, size 0x30 {
        BAND_NEAR_COLOUR: [u8; 4] = 0x00,
        BAND_FAR_COLOUR: [u8; 4] = 0x04,
        WALL_TOP_COLOUR: [u8; 4] = 0x08,
        RIPPLE_NEAR_COLOUR: [u8; 4] = 0x0C,
        RIPPLE_FAR_COLOUR: [u8; 4] = 0x10,
        HEIGHT: f32 = 0x14,
        /// The side of a tile of ripples
        TILE_SIZE: f32 = 0x18,
        /// Of the first layer of ripples; the second has the next
        TEXTURE: i32 = 0x1C,
        /// Nothing is drawn unless the camera is higher
        LOWEST_CAMERA: f32 = 0x20,
        /// How far below the camera the wall at the horizon ends
        WALL_DROP: f32 = 0x24,
        /// How far ahead of the camera the band ends
        REACH: f32 = 0x28,
        /// The camera's height above the sea at which the ripples have faded
        RIPPLE_FADE: f32 = [0x2C, _, _, _],
    }
}

layout! {
    /// What class 2583 has after the common part.
    with_cuboids, size 0x38 {
        HIDING_CUBOIDS: [i32; 2] = 0x30,
    }
}

layout! {
    /// What class 4789 has after the common part.
    with_four_cuboids, size 0x50 {
        /// Negative: any
        CHUNK: i32 = 0x30,
        /// How far it rises and falls
        BOB: f32 = 0x34,
        /// Non-zero: drawn after the mobys
        IS_LATE: i32 = 0x38,
        HIDING_CUBOIDS: [i32; 4] = 0x40,
    }
}

layout! {
    /// What class 2366 has after the common part.
    with_chunk, size 0x40 {
        HIDING_CUBOIDS: [i32; 2] = 0x30,
        /// Negative: any
        CHUNK: i32 = 0x38,
        /// How far it rises and falls
        BOB: f32 = 0x3C,
    }
}

/// The band is coloured by the first texel of this effect texture.
pub const BAND_TEXTURE: usize = 22;

/// A band of colour under the camera, a wall at its far edge, and two layers of ripples nearby.
#[derive(Clone, Debug, PartialEq)]
pub struct Sea {
    pub height: f32,
    /// How far it rises and falls.
    pub bob: f32,
    /// Near and far.
    pub band: [Colour; 2],
    /// How far the band runs behind the camera, and ahead of it.
    pub behind: f32,
    pub reach: f32,
    pub wall: Option<Wall>,
    /// Near and far.
    pub ripples: [Colour; 2],
    pub ripple_textures: [Option<usize>; 2],
    pub tile_size: f32,
    /// The camera's height above the sea at which the ripples have faded, if they do.
    pub ripple_fade: Option<f32>,
    pub has_fog: bool,
    /// Drawn after the mobys, and not after the ties.
    pub is_late: bool,
}

/// What fills the picture between the band's far edge and the horizon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wall {
    pub top_colour: Colour,
    pub drop: f32,
}

impl Sea {
    pub fn read(block: Pvar, level: u32) -> Result<(Self, Presence)> {
        let record = block.record(&pvar::LAYOUT)?;
        let first_texture = block.effect_texture(record.get(pvar::TEXTURE));
        let mut sea = Self {
            height: record.get(pvar::HEIGHT),
            bob: 0.25,
            band: [record.get(pvar::BAND_NEAR_COLOUR), record.get(pvar::BAND_FAR_COLOUR)],
            behind: if block.class == 2366 && level == 16 { 150.0 } else { 75.0 },
            reach: record.get(pvar::REACH),
            wall: Some(Wall { top_colour: record.get(pvar::WALL_TOP_COLOUR), drop: record.get(pvar::WALL_DROP) }),
            ripples: [record.get(pvar::RIPPLE_NEAR_COLOUR), record.get(pvar::RIPPLE_FAR_COLOUR)],
            ripple_textures: [first_texture, first_texture.map(|first| first + 1)],
            tile_size: record.get(pvar::TILE_SIZE),
            ripple_fade: Some(record.get(pvar::RIPPLE_FADE)).filter(|&fade| fade > 0.0),
            has_fog: block.game == crate::Game::Rac1,
            is_late: true,
        };
        let mut presence = Presence { above: Some(record.get(pvar::LOWEST_CAMERA)), ..Presence::default() };
        match block.class {
            // Its code overwrites these.
            2583 => {
                sea.band = [[48, 48, 16, 128], [6, 16, 12, 128]];
                sea.ripples = [[96, 96, 16, 80], [96, 96, 16, 0]];
                sea.reach = 224.0;
                sea.bob = 0.1;
                presence.hidden_in = indices(&block.record(&with_cuboids::LAYOUT)?.get(with_cuboids::HIDING_CUBOIDS));
            }
            4789 => {
                let rest = block.record(&with_four_cuboids::LAYOUT)?;
                sea.wall = None;
                sea.bob = rest.get(with_four_cuboids::BOB);
                sea.is_late = rest.get(with_four_cuboids::IS_LATE) != 0;
                presence.chunk = rest.get(with_four_cuboids::CHUNK).try_into().ok();
                presence.hidden_in = indices(&rest.get(with_four_cuboids::HIDING_CUBOIDS));
            }
            2366 => {
                let rest = block.record(&with_chunk::LAYOUT)?;
                sea.wall = None;
                sea.bob = rest.get(with_chunk::BOB);
                sea.is_late = sea.band[0][3] >= 0x80;
                presence.chunk = rest.get(with_chunk::CHUNK).try_into().ok();
                presence.hidden_in = indices(&rest.get(with_chunk::HIDING_CUBOIDS));
            }
            _ => {}
        }
        let drop = sea.wall.map_or(0.0, |wall| wall.drop);
        let (lowest, fade) = (record.get(pvar::LOWEST_CAMERA), record.get(pvar::RIPPLE_FADE));
        check_numbers(&[sea.height, sea.bob, sea.reach, sea.tile_size, drop, lowest, fade])?;
        ensure!(sea.tile_size > 1e-3, "its tiles have no size");
        Ok((sea, presence))
    }
}
