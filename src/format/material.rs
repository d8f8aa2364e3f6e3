//! Material records: groups of 16-byte entries, each holding the parameters of one register of the graphics chip.

use anyhow::Result;

use super::bytes::{Bytes, QW};
use crate::format::Measured;

// The registers' numbers.
pub const TEX0: u8 = 0x06;
pub const CLAMP: u8 = 0x08;
pub const TEX1: u8 = 0x14;
pub const MIPTBP1: u8 = 0x34;
pub const MIPTBP2: u8 = 0x36;
pub const ALPHA: u8 = 0x42;

// The order of the entries, by owner. Entries are found by position; the stored numbers are only a self-check.
pub const TFRAG_ORDER: &[u8] = &[TEX0, TEX1, CLAMP, MIPTBP1, MIPTBP2];
pub const TIE_ORDER: &[u8] = &[TEX0, TEX1, MIPTBP1, CLAMP, MIPTBP2];
pub const SHRUB_ORDER: &[u8] = &[TEX1, CLAMP, MIPTBP1, TEX0];
pub const MOBY_ORDER: &[u8] = &[TEX1, CLAMP, TEX0, MIPTBP1];

/// The bytes of one material record of a tie class.
pub const TIE_MATERIAL_SIZE: usize = 0x50;

/// Which picture a surface wears.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Paint {
    /// One of the class's texture slots. Terrain and sky index their texture tables directly.
    Slot(u16),
    Plain,
    Chrome,
    Glass,
}

/// How a surface is mixed with what is behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Blend {
    /// Texture alpha is opacity.
    Alpha,
    /// Texture alpha means something else.
    Opaque,
    /// Added to the frame at this strength, where 0x80 is full.
    Add(u8),
    AddByAlpha,
}

/// How a surface is textured and blended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Material {
    pub paint: Paint,
    /// Along S and along T: clamped to the edge rather than repeated.
    pub clamp: [bool; 2],
    pub blend: Blend,
}

impl Material {
    pub const fn new(paint: Paint) -> Self {
        Self { paint, clamp: [false; 2], blend: Blend::Alpha }
    }

    /// A material whose picture does not repeat.
    pub const fn clamped(paint: Paint) -> Self {
        Self { clamp: [true; 2], ..Self::new(paint) }
    }

    /// Reads a record whose entries come in `order`.
    pub fn read(record: Bytes, order: &[u8], decoder: &mut super::Decoder) -> Result<Self> {
        let mut material = Self::new(Paint::Plain);
        for (position, &register) in order.iter().enumerate() {
            let [low, high, stored] = record.get::<[i32; 3]>(position * QW)?;
            match (register, stored as u8) {
                (TEX0, _) => {
                    material.paint = match low {
                        -3 => Paint::Glass,
                        -2 => Paint::Chrome,
                        slot => u16::try_from(slot).map_or(Paint::Plain, Paint::Slot),
                    }
                }
                (CLAMP, _) => material.clamp = [low == 1, high == 1],
                (MIPTBP2, ALPHA) => material.blend = blend_equation(low as u8, high as u8),
                _ => {}
            }
            // The numbers in a moby's record differ between games and tools.
            let expected = order == MOBY_ORDER
                || matches!((register, stored as u8), (TEX1, 0x04) | (MIPTBP2, ALPHA))
                || register == stored as u8;
            decoder.check(Measured::InRac1, expected, "a material names an unexpected register");
        }
        Ok(material)
    }
}

/// Classifies the chip's `(A - B) * C / 128 + D`.
fn blend_equation(equation: u8, fixed: u8) -> Blend {
    const SOURCE: u8 = 0;
    const FRAME: u8 = 1;
    const ZERO: u8 = 2;
    const FIXED: u8 = 2;
    match [0, 2, 4, 6].map(|shift| (equation >> shift) & 3) {
        [a, b, _, SOURCE] if a == b => Blend::Opaque,
        [SOURCE, b, FIXED, d] if b == d && fixed == 0x80 => Blend::Opaque,
        [SOURCE, ZERO, SOURCE, FRAME] => Blend::AddByAlpha,
        [SOURCE, ZERO, FRAME, FRAME] => Blend::Add(0x80),
        [SOURCE, ZERO, FIXED, FRAME] => Blend::Add(fixed),
        _ => Blend::Alpha,
    }
}
