//! A film as a GIF: one palette, a fixed pattern of dithering, and only the pixels that change.

use std::io::Write;

use anyhow::{Context, Result};
use image::RgbaImage;

/// The palette's last entry.
const TRANSPARENT: u8 = 255;
/// Ordered, since a pattern that stays put neither flickers nor spoils the compression as random noise would.
const DITHER: [[i16; 2]; 2] = [[-3, 1], [3, -1]];

/// The nearest entry for each colour of six bits a channel, found when it is first needed.
struct Palette {
    colours: Vec<[u8; 3]>,
    nearest: Vec<u8>,
}

impl Palette {
    fn new(first: &RgbaImage, glimpses: &[RgbaImage]) -> Self {
        // The first frame has the labels' colours too.
        let of_first = first.pixels().step_by((first.pixels().len() / 20_000) | 1);
        let pixels =
            glimpses.iter().flat_map(|glimpse| glimpse.pixels()).chain(of_first).filter(|pixel| pixel[3] >= 128);
        let mut sample: Vec<u8> = pixels.flat_map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect();
        sample.resize(sample.len().max(1).next_multiple_of(3 * 256), 0);
        let quantised = gif::Frame::from_rgb_speed(256, (sample.len() / (3 * 256)) as u16, &sample, 3);
        let mut colours = quantised.palette.unwrap_or_default().as_chunks().0.to_vec();
        if colours.len() > usize::from(TRANSPARENT) {
            let uses = |entry: &usize| quantised.buffer.iter().filter(|&&index| usize::from(index) == *entry).count();
            colours.remove((0..colours.len()).min_by_key(uses).unwrap_or(0));
        }
        Self { colours, nearest: vec![TRANSPARENT; 1 << 18] }
    }

    fn entry(&mut self, colour: [u8; 3]) -> u8 {
        let known = &mut self.nearest[colour.iter().fold(0, |key, &channel| key << 6 | usize::from(channel >> 2))];
        if *known == TRANSPARENT {
            let distance = |entry: &[u8; 3]| {
                (0..3).map(|i| u32::from(entry[i].abs_diff(colour[i] & !3 | 2)).pow(2) * [3, 4, 2][i]).sum::<u32>()
            };
            *known =
                (0..=u8::MAX).zip(&self.colours).min_by_key(|(_, entry)| distance(entry)).map_or(0, |(index, _)| index);
        }
        *known
    }

    fn index(&mut self, image: &RgbaImage) -> Vec<u8> {
        let entry = |(x, y, pixel): (u32, u32, &image::Rgba<u8>)| {
            let nudge = DITHER[y as usize % 2][x as usize % 2];
            if pixel[3] < 128 {
                TRANSPARENT
            } else {
                self.entry([0, 1, 2].map(|i| (i16::from(pixel[i]) + nudge).clamp(0, 255) as u8))
            }
        };
        image.enumerate_pixels().map(entry).collect()
    }
}

pub fn write(
    out: &mut dyn Write,
    frames: impl Iterator<Item = Result<RgbaImage>>,
    fps: u16,
    first: &RgbaImage,
    glimpses: &[RgbaImage],
) -> Result<()> {
    let side = |pixels: u32| u16::try_from(pixels).context("a GIF has at most 65,535 pixels a side");
    let (width, height, mut palette) = (side(first.width())?, side(first.height())?, Palette::new(first, glimpses));
    let mut table = palette.colours.concat();
    table.resize(3 * 256, 0);
    let mut encoder = gif::Encoder::new(out, width, height, &table)?;
    encoder.set_repeat(gif::Repeat::Infinite)?;

    let is_see_through = glimpses.iter().chain([first]).any(|image| image.pixels().any(|pixel| pixel[3] < 128));
    let hundredths = |frame: u32| (100 * frame + u32::from(fps) / 2) / u32::from(fps);
    let mut shown = Vec::new();
    for (number, image) in (0..).zip(frames) {
        let indices = palette.index(&image?);
        let mut changes = indices.clone();
        if !is_see_through {
            // A transparent pixel keeps what the last frame left.
            changes.iter_mut().zip(&shown).filter(|(new, old)| **new == **old).for_each(|(new, _)| *new = TRANSPARENT);
        }
        shown = indices;
        encoder.write_frame(&gif::Frame {
            width,
            height,
            buffer: changes.into(),
            // Browsers slow down a frame of less than two hundredths.
            delay: (hundredths(number + 1) - hundredths(number)).max(2) as u16,
            transparent: Some(TRANSPARENT),
            dispose: if is_see_through { gif::DisposalMethod::Background } else { gif::DisposalMethod::Keep },
            ..gif::Frame::default()
        })?;
    }
    encoder.into_inner()?;
    Ok(())
}
