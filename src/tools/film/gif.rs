//! A film as a GIF: one palette, a fixed pattern of dithering, and only the pixels that change.

use std::io::Write;

use anyhow::{Context, Result};
use color_quant::NeuQuant;
use image::RgbaImage;

use super::Frames;
use crate::tools::export::picture::on_black;

/// A GIF counts time in hundredths of a second, and browsers slow down a frame of less than two.
pub const MAX_FPS: u16 = 50;
/// The palette's last entry.
const TRANSPARENT: u8 = 255;
/// A pixel with less alpha than this is transparent.
const MIN_ALPHA: u8 = 128;
/// This pattern is ordered, since one that stays put neither flickers nor spoils the compression as noise would.
const DITHER: [[i16; 2]; 2] = [[-3, 1], [3, -1]];
/// The quantiser needs about this many pixels to settle, and more would only take longer.
const SAMPLED_PIXELS: usize = 60_000;

struct Palette {
    quantiser: NeuQuant,
    /// The nearest entry for each colour of six bits a channel, found when it is first needed.
    nearest: Vec<u8>,
}

impl Palette {
    fn new(first: &RgbaImage, glimpses: &[RgbaImage]) -> Self {
        let mut sample = Vec::new();
        // The first frame has the labels' colours too.
        for image in glimpses.iter().chain([first]) {
            let flat = on_black(image);
            let shown = image.pixels().zip(flat.pixels()).filter(|(pixel, _)| pixel[3] >= MIN_ALPHA);
            let step = (image.pixels().len() * (glimpses.len() + 1) / SAMPLED_PIXELS) | 1;
            sample.extend(shown.step_by(step).flat_map(|(_, colour)| colour.0));
        }
        if sample.is_empty() {
            sample.extend([0, 0, 0, u8::MAX]);
        }
        let sample = sample.repeat((4 * SAMPLED_PIXELS).div_ceil(sample.len()));
        Self { quantiser: NeuQuant::new(1, TRANSPARENT.into(), &sample), nearest: vec![TRANSPARENT; 1 << 18] }
    }

    fn entry(&mut self, colour: [u8; 3]) -> u8 {
        let known = &mut self.nearest[colour.iter().fold(0, |key, &channel| key << 6 | usize::from(channel >> 2))];
        if *known == TRANSPARENT {
            let [red, green, blue] = colour.map(|channel| channel & !3 | 2);
            *known = self.quantiser.index_of(&[red, green, blue, u8::MAX]) as u8;
        }
        *known
    }

    fn index(&mut self, image: &RgbaImage) -> Vec<u8> {
        let flat = on_black(image);
        let entry = |(x, y, pixel): (u32, u32, &image::Rgba<u8>)| {
            let nudge = DITHER[y as usize % 2][x as usize % 2];
            if image[(x, y)][3] < MIN_ALPHA {
                TRANSPARENT
            } else {
                self.entry([0, 1, 2].map(|i| (i16::from(pixel[i]) + nudge).clamp(0, 255) as u8))
            }
        };
        flat.enumerate_pixels().map(entry).collect()
    }
}

/// Writes all of `pictures`, which start with `first` and come at no more than [`MAX_FPS`].
pub fn write(
    out: &mut dyn Write,
    first: &RgbaImage,
    pictures: impl Iterator<Item = Result<RgbaImage>>,
    frames: &Frames,
) -> Result<()> {
    let side = |pixels: u32| u16::try_from(pixels).context("a GIF has at most 65,535 pixels a side");
    let (width, height) = (side(first.width())?, side(first.height())?);
    let mut palette = Palette::new(first, &frames.glimpses);
    let mut table = palette.quantiser.color_map_rgb();
    table.resize(3 * 256, 0);
    let mut encoder = gif::Encoder::new(out, width, height, &table)?;
    encoder.set_repeat(gif::Repeat::Infinite)?;

    let fps = u32::from(frames.fps);
    let hundredths = |frame: u32| (100 * frame + fps / 2) / fps;
    let mut shown = Vec::new();
    for (number, picture) in (0..).zip(pictures) {
        let indices = palette.index(&picture?);
        let mut changes = indices.clone();
        if !frames.is_transparent {
            // A transparent pixel keeps what the last frame left.
            for (new, old) in changes.iter_mut().zip(&shown) {
                if new == old {
                    *new = TRANSPARENT;
                }
            }
        }
        shown = indices;
        encoder.write_frame(&gif::Frame {
            width,
            height,
            buffer: changes.into(),
            delay: (hundredths(number + 1) - hundredths(number)) as u16,
            transparent: Some(TRANSPARENT),
            dispose: if frames.is_transparent { gif::DisposalMethod::Background } else { gif::DisposalMethod::Keep },
            ..gif::Frame::default()
        })?;
    }
    encoder.into_inner()?;
    Ok(())
}
