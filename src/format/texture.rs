//! Pictures: 8-bit pixels and a palette of 256 colours.

use anyhow::{Result, ensure};

use super::bytes::Bytes;
use crate::base::limits::{self, Budget};

pub const PALETTE_SIZE: usize = 0x400;
pub const PIF_MAGIC: &[u8; 4] = b"2FIP";
pub const PIF_HEADER_SIZE: usize = 0x20;

/// How the stored pixels are arranged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PixelOrder {
    Rows,
    /// RAC4's order.
    Swizzled,
    /// The sources disagree about this RAC4 picture. The likelier order is used unless another is clearly smoother.
    Disputed {
        swizzled: bool,
    },
}

/// A decoded texture's pixels.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub width: usize,
    pub height: usize,
    /// Indices into the palette, top row first.
    pub pixels: Vec<u8>,
    /// The colours in plain order, with alpha doubled so that 255 is opaque.
    pub palette: Box<[[u8; 4]; 256]>,
    /// Every colour that the pixels use is opaque.
    pub opaque: bool,
    /// How the order of its pixels was chosen, if that is disputed.
    pub order_vote: Option<OrderVote>,
}

/// The orders that a disputed picture is tried in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum TriedOrder {
    Rows,
    Swizzled,
    SwizzledBackwards,
}

/// Which order made a disputed picture smoothest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OrderVote {
    pub winner: TriedOrder,
    /// How many times rougher the next best was.
    pub margin: f32,
}

impl Picture {
    /// Decodes pixels and a palette that are stored apart.
    pub fn read(
        pixels: Bytes,
        palette: Bytes,
        [width, height]: [usize; 2],
        order: PixelOrder,
        budget: &Budget,
    ) -> Result<Self> {
        ensure!(width > 0 && height > 0, "it has no pixels");
        limits::check("pixels a side", width.max(height), limits::TEXTURE_SIDE)?;
        let stored = pixels.slice(0, width * height)?.data();
        let colours: [[u8; 4]; 256] = palette.get(0)?;
        // Charged as the RGBA copy that drawing or exporting will make.
        budget.spend(4 * stored.len() + PALETTE_SIZE)?;
        let palette = Box::new(std::array::from_fn(|i| {
            let [red, green, blue, alpha] = colours[palette_position(i)];
            [red, green, blue, alpha.saturating_mul(2)]
        }));
        let is_opaque = |colour: &[u8; 4]| colour[3] == 255;
        let opaque =
            palette.iter().all(is_opaque) || stored.iter().all(|&pixel| is_opaque(&palette[usize::from(pixel)]));
        let mut order_vote = None;
        let pixels = match order {
            _ if !can_swizzle(width, height) => stored.to_vec(),
            PixelOrder::Rows => stored.to_vec(),
            PixelOrder::Swizzled => unswizzle(stored, width),
            PixelOrder::Disputed { swizzled } => {
                let (pixels, vote) = smoothest(stored, width, swizzled, &palette);
                order_vote = Some(vote);
                pixels
            }
        };
        Ok(Self { width, height, pixels, palette, opaque, order_vote })
    }

    /// Reads a PIF file, the form of pictures outside the level core.
    pub fn read_pif(file: Bytes, budget: &Budget) -> Result<Self> {
        ensure!(file.data().starts_with(PIF_MAGIC), "no PIF picture at {}", file.span());
        let order = match file.u32(0x10)? {
            0x13 => PixelOrder::Rows,
            0x93 => PixelOrder::Swizzled,
            format => anyhow::bail!("PIF format {format:#x} is not 8-bit"),
        };
        let palette = file.tail(PIF_HEADER_SIZE)?;
        Self::read(palette.tail(PALETTE_SIZE)?, palette, [file.u32(8)?, file.u32(0xC)?], order, budget)
    }

    /// Four bytes a pixel, top row first.
    pub fn rgba(&self) -> Vec<u8> {
        self.pixels.iter().map(|&pixel| self.palette[usize::from(pixel)]).collect::<Vec<_>>().into_flattened()
    }

    /// The nearest texel.
    pub fn texel(&self, uv: glam::Vec2, clamp: [bool; 2]) -> [u8; 4] {
        let along = |coordinate: f32, size: usize, clamp: bool| {
            let (index, size) = ((coordinate * size as f32).floor() as i32, size as i32);
            (if clamp { index.clamp(0, size - 1) } else { index.rem_euclid(size) }) as usize
        };
        let pixel = self.pixels[along(uv.y, self.height, clamp[1]) * self.width + along(uv.x, self.width, clamp[0])];
        self.palette[usize::from(pixel)]
    }
}

/// The console's CSM1 order: bits 3 and 4 of the index trade places. It is its own inverse.
pub fn palette_position(index: usize) -> usize {
    (index & 0xE7) | ((index & 0x08) << 1) | ((index & 0x10) >> 1)
}

/// Whether RAC4's order is defined for a picture of this size.
pub fn can_swizzle(width: usize, height: usize) -> bool {
    width.is_multiple_of(16) && height.is_multiple_of(4)
}

/// Where RAC4 stores the pixel (x, y).
pub fn swizzled_position(x: usize, y: usize, width: usize) -> usize {
    let turn = ((y >> 1) ^ (y >> 2)) & 1;
    (2 * (y >> 2) + (y & 1)) * 2 * width + (x >> 4) * 32 + ((x & 7) ^ (4 * turn)) * 4 + ((x >> 2) & 2) + ((y >> 1) & 1)
}

/// Turns RAC4's order into rows.
pub fn unswizzle(stored: &[u8], width: usize) -> Vec<u8> {
    let mut pixels = vec![0; stored.len()];
    for (y, row) in pixels.chunks_exact_mut(width).enumerate() {
        // Every 16 pixels of a row come from 32 stored bytes in the same way.
        let start = swizzled_position(0, y & !2, width) & !31;
        let pattern: [usize; 16] = std::array::from_fn(|x| swizzled_position(x, y, width) & 31);
        for (run, from) in row.as_chunks_mut::<16>().0.iter_mut().zip(stored[start..].as_chunks::<32>().0) {
            *run = pattern.map(|at| from[at & 31]);
        }
    }
    pixels
}

/// Turns rows into RAC4's order.
pub fn swizzle(pixels: &[u8], width: usize) -> Vec<u8> {
    let mut stored = vec![0; pixels.len()];
    for (y, row) in pixels.chunks_exact(width).enumerate() {
        for (x, &pixel) in row.iter().enumerate() {
            stored[swizzled_position(x, y, width)] = pixel;
        }
    }
    stored
}

fn smoothest(stored: &[u8], width: usize, swizzled: bool, palette: &[[u8; 4]; 256]) -> (Vec<u8>, OrderVote) {
    let distance = |(&a, &b): (&u8, &u8)| {
        let (a, b) = (palette[usize::from(a)], palette[usize::from(b)]);
        (0..4).map(|channel| u64::from(a[channel].abs_diff(b[channel]))).sum::<u64>()
    };
    // A few thousand samples tell as much as all. An odd stride meets every phase of the pattern.
    let stride = (stored.len() / 4096) | 1;
    let roughness = |pixels: &[u8]| {
        [1, width].map(|step| pixels.iter().zip(&pixels[step..]).step_by(stride).map(distance).sum::<u64>())
    };
    let likeliest = if swizzled { TriedOrder::Swizzled } else { TriedOrder::Rows };
    let mut scored = [
        (TriedOrder::Rows, stored.to_vec()),
        (TriedOrder::Swizzled, unswizzle(stored, width)),
        (TriedOrder::SwizzledBackwards, swizzle(stored, width)),
    ]
    .map(|(order, pixels)| (order, roughness(&pixels).iter().sum::<u64>() + 1, pixels));
    scored.sort_by_key(|&(order, rough, _)| rough * if order == likeliest { 7 } else { 10 });
    let [(winner, least, pixels), (_, next, _), _] = scored;
    (pixels, OrderVote { winner, margin: next as f32 / least as f32 })
}
