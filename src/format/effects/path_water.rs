//! Rivers and pools of RAC3 and RAC4, whose shape is a path read as a triangle strip.

use anyhow::Result;
use glam::Vec2;

use super::{Colour, Pvar, check_numbers};
use crate::Game;
use crate::format::record::layout;

layout! {
    /// Class 6576.
    on_a_path, size [0xA0, 0xA0, 0xA0, 0x70] {
        /// Its points, in order, are a triangle strip
        PATH: i32 = [_, _, 0x3C, 0x00],
        /// Among the level's own effect textures; negative none
        TEXTURE: i32 = [_, _, 0x18, 0x04],
        BASE_COLOUR: [u8; 4] = [_, _, 0x00, 0x08],
        LAYER_COLOUR: [u8; 4] = [_, _, 0x08, 0x0C],
        /// Non-zero: the layers push the picture away from their colour
        INVERT: i32 = [_, _, 0x34, 0x10],
        SPEED: f32 = [_, _, 0x24, 0x14],
        /// Repeats a second, in u and v
        DRIFT: [f32; 2] = [_, _, 0x54, 0x18],
        /// Pairs of vertices over which the start and the end fade
        END_FADES: [u8; 2] = [_, _, _, 0x20],
        /// Pairs of vertices over which both ends fade
        END_FADE: i32 = [_, _, 0x5C, _],
        LAYERS: i32 = [_, _, 0x14, _],
    }
}

layout! {
    /// Class 9453.
    in_an_area, size 0x270 {
        /// Each of its paths is a triangle strip
        AREA: i32 = 0x200,
        /// Among the level's own effect textures; negative none
        TEXTURE: i32 = 0x210,
        BASE_COLOUR: [u8; 4] = 0x214,
        LAYER_COLOUR: [u8; 4] = 0x218,
        /// Non-zero: the layers push the picture away from their colour
        INVERT: i32 = 0x21C,
        SPEED: f32 = 0x220,
        /// Repeats a second, in u and v
        DRIFT: [f32; 2] = 0x224,
    }
}

/// Where the water's strips come from, by index.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Course {
    None,
    Path(usize),
    Area(usize),
}

/// A flat colour, under up to two layers that drift.
#[derive(Clone, Debug, PartialEq)]
pub struct PathWater {
    pub course: Course,
    pub texture: Option<usize>,
    pub base_colour: Colour,
    pub layer_colour: Colour,
    pub layers: u8,
    pub is_inverted: bool,
    pub speed: f32,
    pub drift: Vec2,
    /// Pairs of vertices over which the start and the end fade.
    pub end_fades: [usize; 2],
}

impl PathWater {
    pub fn read(block: Pvar) -> Result<Self> {
        let water = if block.class == 9453 { Self::in_an_area(block) } else { Self::on_a_path(block) }?;
        check_numbers(&[water.speed, water.drift.x, water.drift.y])?;
        Ok(water)
    }

    fn on_a_path(block: Pvar) -> Result<Self> {
        let record = block.record(&on_a_path::LAYOUT)?;
        let is_rac3 = block.game == Game::Rac3;
        let both_ends = [record.get(on_a_path::END_FADE).max(0) as usize; 2];
        Ok(Self {
            course: record.get(on_a_path::PATH).try_into().map_or(Course::None, Course::Path),
            texture: block.effect_texture(record.get(on_a_path::TEXTURE)),
            base_colour: record.get(on_a_path::BASE_COLOUR),
            layer_colour: record.get(on_a_path::LAYER_COLOUR),
            layers: if is_rac3 { record.get(on_a_path::LAYERS).clamp(0, 2) as u8 } else { 2 },
            is_inverted: record.get(on_a_path::INVERT) != 0,
            speed: record.get(on_a_path::SPEED),
            drift: record.get(on_a_path::DRIFT).into(),
            end_fades: if is_rac3 { both_ends } else { record.get(on_a_path::END_FADES).map(usize::from) },
        })
    }

    fn in_an_area(block: Pvar) -> Result<Self> {
        let record = block.record(&in_an_area::LAYOUT)?;
        Ok(Self {
            course: record.get(in_an_area::AREA).try_into().map_or(Course::None, Course::Area),
            texture: block.effect_texture(record.get(in_an_area::TEXTURE)),
            base_colour: record.get(in_an_area::BASE_COLOUR),
            layer_colour: record.get(in_an_area::LAYER_COLOUR),
            layers: 2,
            is_inverted: record.get(in_an_area::INVERT) != 0,
            speed: record.get(in_an_area::SPEED),
            drift: record.get(in_an_area::DRIFT).into(),
            end_fades: [0; 2],
        })
    }

    /// The opacity, from 0 to 1, of one vertex of a strip.
    pub fn fade(&self, vertex: usize, strip_length: usize) -> f32 {
        let pairs_from_the_ends = [vertex / 2, (strip_length - 1 - vertex) / 2];
        let [start, end] = [0, 1].map(|end| match self.end_fades[end] {
            0 => 1.0,
            pairs => pairs_from_the_ends[end] as f32 / pairs as f32,
        });
        start.min(end).min(1.0)
    }
}
