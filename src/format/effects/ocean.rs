//! The endless ocean of RAC3 and RAC4.

use std::f32::consts::{FRAC_PI_4, TAU};

use anyhow::Result;
use glam::Vec2;

use super::{Colour, Presence, Pvar, check_numbers, indices};
use crate::format::gameplay::Fog;
use crate::format::record::layout;

layout! {
    pvar, size 0x70 {
        /// Among the level's own effect textures; negative none
        TOP_TEXTURE: i32 = 0x00,
        BASE_TEXTURE: i32 = 0x04,
        WAVE_SPEED: f32 = 0x08,
        /// A wave's height for each unit of its length
        WAVE_STEEPNESS: f32 = 0x0C,
        SHORT_WAVELENGTH: f32 = 0x10,
        LONG_WAVELENGTH: f32 = 0x14,
        /// Degrees
        WAVE_HEADING: f32 = 0x18,
        HEADING_SPREAD: f32 = 0x1C,
        WAVELENGTH_SPREAD: f32 = 0x20,
        /// Units for each repeat of the top texture
        TOP_REPEAT: f32 = 0x24,
        /// Degrees
        TOP_HEADING: f32 = 0x28,
        /// Units a second
        TOP_SPEED: f32 = 0x2C,
        TOP_COLOUR: [u8; 4] = 0x30,
        BASE_COLOUR: [u8; 4] = 0x34,
        /// Non-zero: the top layer is added, not mixed
        TOP_IS_ADDED: u8 = 0x39,
        FOG_COLOUR: [u8; 3] = 0x3A,
        /// Near and far
        FOG_PERCENT: [u8; 2] = 0x3D,
        /// Near and far, in world units
        FOG_DISTANCES: [f32; 2] = 0x40,
        SHIMMER: f32 = 0x48,
        /// Of the surface; the moby's position is not used
        HEIGHT: f32 = 0x4C,
        CHUNK: i32 = 0x50,
        /// Not drawn while the camera is in one of these
        HIDING_CUBOIDS: [i32; 2] = 0x54,
        /// Unless it is in this one too
        SHOWING_CUBOID: i32 = 0x5C,
    }
}

/// A fainter top layer is left out.
const MIN_TOP_ALPHA: u8 = 16;

/// A level plane in two layers: a base that mirrors its texture, and a top that drifts.
#[derive(Clone, Debug, PartialEq)]
pub struct Ocean {
    pub height: f32,
    pub base: OceanLayer,
    pub top: Option<OceanLayer>,
    pub top_is_added: bool,
    /// Repeats of the top texture for each unit.
    pub top_scale: f32,
    /// In repeats a second.
    pub top_drift: Vec2,
    pub shimmer: f32,
    pub fog: Fog,
    /// Four long ones, then four short ones.
    pub waves: [Wave; 8],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OceanLayer {
    /// An index into the effect textures.
    pub texture: Option<usize>,
    pub colour: Colour,
}

/// One of the sine waves whose sum is the surface.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wave {
    pub length: f32,
    pub height: f32,
    /// Degrees.
    pub heading: f32,
    /// Radians a second.
    pub frequency: f32,
    /// Radians, at the origin and the start.
    pub phase: f32,
}

impl Ocean {
    pub fn read(block: Pvar) -> Result<(Self, Presence)> {
        let record = block.record(&pvar::LAYOUT)?;
        check_numbers(&block.bytes.get::<[f32; 10]>(0x08)?)?;
        check_numbers(&block.bytes.get::<[f32; 4]>(0x40)?)?;

        let layer = |texture, colour| OceanLayer {
            texture: block.effect_texture(record.get(texture)),
            colour: record.get(colour),
        };
        let repeat = record.get(pvar::TOP_REPEAT);
        let top_scale = if repeat.abs() < 1e-3 { 0.0 } else { 1.0 / repeat };
        let flow = Vec2::from_angle(record.get(pvar::TOP_HEADING).to_radians()) * record.get(pvar::TOP_SPEED);
        let ocean = Self {
            height: record.get(pvar::HEIGHT),
            base: layer(pvar::BASE_TEXTURE, pvar::BASE_COLOUR),
            top: Some(layer(pvar::TOP_TEXTURE, pvar::TOP_COLOUR)).filter(|top| top.colour[3] >= MIN_TOP_ALPHA),
            top_is_added: record.get(pvar::TOP_IS_ADDED) != 0,
            top_scale,
            top_drift: Vec2::new(flow.y, -flow.x) * top_scale,
            shimmer: record.get(pvar::SHIMMER),
            fog: Fog {
                colour: record.get(pvar::FOG_COLOUR),
                distances: record.get(pvar::FOG_DISTANCES),
                intensities: record.get(pvar::FOG_PERCENT).map(|percent| 2.55 * f32::from(100 - percent.min(100))),
            },
            waves: waves(record).unwrap_or_default(),
        };
        let presence = Presence {
            above: Some(ocean.height),
            hidden_in: indices(&record.get(pvar::HIDING_CUBOIDS)),
            shown_in: record.get(pvar::SHOWING_CUBOID).try_into().ok(),
            chunk: None,
        };
        Ok((ocean, presence))
    }
}

/// `None` for a calm ocean, whose wavelengths are not positive.
fn waves(record: crate::format::record::Record) -> Option<[Wave; 8]> {
    const HEADING_ORDER: [f32; 8] = [0.0, 2.0, 1.0, 3.0, 6.0, 4.0, 5.0, 7.0];
    let (long, short) = (record.get(pvar::LONG_WAVELENGTH), record.get(pvar::SHORT_WAVELENGTH));
    let middle = (long * short).sqrt();
    let lengths: [f32; 8] = std::array::from_fn(|i| {
        let (end, steps) = if i < 4 { (long, i) } else { (short, 7 - i) };
        end + (middle - end) * record.get(pvar::WAVELENGTH_SPREAD) * 7.0 * steps as f32 / 24.0
    });
    let gravity = 2.0 * TAU * record.get(pvar::WAVE_SPEED).powi(2) / (lengths[0] + lengths[3]);
    let wave = |i: usize| Wave {
        length: lengths[i],
        height: record.get(pvar::WAVE_STEEPNESS) * lengths[i],
        heading: record.get(pvar::WAVE_HEADING) + 45.0 * record.get(pvar::HEADING_SPREAD) * (HEADING_ORDER[i] - 3.5),
        frequency: (TAU * gravity / lengths[i]).sqrt(),
        phase: i as f32 * FRAC_PI_4,
    };
    lengths.iter().all(|&length| length > 1e-3).then(|| std::array::from_fn(wave))
}
