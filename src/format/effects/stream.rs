//! The streams and waterfalls of RAC1's first planet, which lie in the level's overlay.

use glam::{Vec2, Vec3};

use super::overlay::Overlay;
use super::{Colour, check_numbers};
use crate::Game;
use crate::format::animation::TICKS_PER_SECOND;
use crate::format::bytes::{Bytes, QW};
use crate::format::record::layout;

layout! {
    record, size 0x60 {
        /// Each is x, y and two heights
        VERTICES: u32 = 0x00,
        UVS: u32 = 0x04,
        BOUNDING_SPHERE: u32 = 0x08,
        VERTEX_COUNT: u32 = 0x0C,
        /// For each layer, in repeats a frame
        SPEEDS: [f32; 2] = 0x10,
        DIRECTIONS: [[f32; 2]; 2] = 0x20,
        COLOUR: [u8; 4] = 0x30,
        TEXTURES: [u32; 2] = 0x34,
        OPACITIES: [u8; 2] = 0x3C,
    }
}

/// The retail level has 17.
const MAX_STREAMS: usize = 64;
/// The code lowers those of this opacity.
const LOWERED_OPACITY: u8 = 0x28;

/// One triangle strip, under two layers that flow.
#[derive(Clone, Debug, PartialEq)]
pub struct Stream {
    pub positions: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub colour: Colour,
    pub layers: [StreamLayer; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StreamLayer {
    pub texture: usize,
    /// 128 is opaque.
    pub opacity: u8,
    /// In repeats a second.
    pub flow: Vec2,
}

/// Every record of the overlay that has the structure of a stream.
pub fn find(overlay: &Overlay) -> Vec<Stream> {
    let candidates = overlay.candidates(record::LAYOUT.size(Game::Rac1));
    candidates.filter_map(|bytes| recognise(overlay, bytes)).take(MAX_STREAMS).collect()
}

fn recognise(overlay: &Overlay, bytes: Bytes) -> Option<Stream> {
    let record = record::LAYOUT.read(Game::Rac1, bytes, 0).ok()?;
    let (count, speeds, textures) =
        (record.usize(record::VERTEX_COUNT), record.get(record::SPEEDS), record.get(record::TEXTURES));
    let is_plausible = (4..=100).contains(&count)
        && speeds.iter().all(|speed| (0.0..=0.01).contains(speed))
        && textures.iter().all(|texture| [43, 44].contains(texture));
    if !is_plausible {
        return None;
    }
    overlay.at(record.get(record::BOUNDING_SPHERE), QW)?;

    let (directions, opacities) = (record.get(record::DIRECTIONS), record.get(record::OPACITIES));
    let drop = if opacities.contains(&LOWERED_OPACITY) { 0.45 } else { 0.0 };
    let stored = overlay.at(record.get(record::VERTICES), QW * count)?.values::<[f32; 4]>();
    let positions: Vec<Vec3> = stored.map(|[x, y, z, _]| Vec3::new(x, y, z - drop)).collect();
    let uvs: Vec<Vec2> = overlay.at(record.get(record::UVS), 8 * count)?.values().collect();
    for numbers in [bytemuck::cast_slice(&positions), bytemuck::cast_slice(&uvs), directions.as_flattened()] {
        check_numbers(numbers).ok()?;
    }
    let layer = |i: usize| StreamLayer {
        texture: textures[i] as usize,
        opacity: opacities[i],
        flow: Vec2::from(directions[i]) * speeds[i] * TICKS_PER_SECOND,
    };
    Some(Stream { positions, uvs, colour: record.get(record::COLOUR), layers: [layer(0), layer(1)] })
}
