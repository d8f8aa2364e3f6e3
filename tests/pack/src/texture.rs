//! Pictures: from true colour to 8-bit pixels and a palette.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, ensure};

use racview::internal::format::texture::{
    PALETTE_SIZE, PIF_HEADER_SIZE, PIF_MAGIC, can_swizzle, palette_position, swizzle,
};
use racview::internal::format::write::out::Out;

type Colour = [u8; 4];

/// Up to 256 colours are kept exactly, except that alpha has 129 steps. More are merged.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    pub width: usize,
    pub height: usize,
    /// Top row first. An alpha of 255 is opaque.
    pub pixels: Vec<Colour>,
}

impl Texture {
    pub fn solid(colour: Colour) -> Self {
        Self::from_fn(16, 16, |_, _| colour)
    }

    pub fn from_fn(width: usize, height: usize, mut colour: impl FnMut(usize, usize) -> Colour) -> Self {
        Self { width, height, pixels: (0..width * height).map(|i| colour(i % width, i / width)).collect() }
    }

    pub(super) fn indexed(&self) -> Result<Indexed> {
        let sides = [self.width, self.height];
        ensure!(sides.iter().all(|side| side.is_power_of_two() && *side <= 2048), "a texture cannot be {sides:?}");
        ensure!(self.pixels.len() == self.width * self.height, "a texture's size does not match its pixels");
        let stored = self.pixels.iter().map(|&[red, green, blue, alpha]| [red, green, blue, alpha.div_ceil(2)]);
        let mut counts = BTreeMap::new();
        for colour in stored.clone() {
            *counts.entry(colour).or_insert(0) += 1;
        }
        let mut groups = median_cut(counts.into_iter().collect());
        // In order of brightness, neighbouring pixels get neighbouring values, which compress better.
        groups.sort_by_key(|group| group.mean.iter().map(|&channel| u32::from(channel)).sum::<u32>());
        let (mut palette, mut index_of) = (vec![[0; 4]; 256], HashMap::new());
        for (index, group) in groups.iter().enumerate() {
            palette[palette_position(index)] = group.mean;
            index_of.extend(group.colours.iter().map(|(colour, _)| (*colour, index as u8)));
        }
        let pixels = stored.map(|colour| index_of[&colour]).collect();
        Ok(Indexed { size: sides.map(|side| side as i16), pixels, palette: palette.into_flattened() })
    }
}

pub(super) struct Indexed {
    pub size: [i16; 2],
    pub pixels: Vec<u8>,
    /// As stored.
    pub palette: Vec<u8>,
}

impl Indexed {
    pub fn ordered(&self, swizzled: bool) -> Vec<u8> {
        let [width, height] = self.size.map(|side| side as usize);
        if swizzled && can_swizzle(width, height) { swizzle(&self.pixels, width) } else { self.pixels.clone() }
    }

    pub fn pif(&self) -> Vec<u8> {
        let mut file = Out(PIF_MAGIC.to_vec());
        let size = PIF_HEADER_SIZE + PALETTE_SIZE + self.pixels.len();
        file.push([size as i32, self.size[0].into(), self.size[1].into(), 0x13, 0, 0, 1]);
        [file.0.as_slice(), &self.palette, &self.pixels].concat()
    }
}

/// Colours, with how often each occurs, that share one palette entry.
struct Group {
    colours: Vec<(Colour, u64)>,
    mean: Colour,
    /// The largest squared error on any channel, and that channel.
    worst: (u64, usize),
}

impl Group {
    fn new(colours: Vec<(Colour, u64)>) -> Self {
        let sum = |of: &dyn Fn(Colour) -> u64| colours.iter().map(|&(colour, count)| of(colour) * count).sum::<u64>();
        let total = sum(&|_| 1);
        let mean: Colour = std::array::from_fn(|i| ((sum(&|colour| colour[i].into()) + total / 2) / total) as u8);
        // Alpha has half the steps, and an opaque texel must stay opaque.
        let error = |i: usize| sum(&|colour| u64::from(colour[i].abs_diff(mean[i])).pow(2)) * [1, 1, 1, 8][i];
        let worst = (0..4).map(|i| (error(i), i)).max().unwrap_or_default();
        Self { colours, mean, worst }
    }
}

fn median_cut(colours: Vec<(Colour, u64)>) -> Vec<Group> {
    let mut groups = vec![Group::new(colours)];
    while groups.len() < 256 {
        let splittable = (0..groups.len()).filter(|&i| groups[i].colours.len() > 1);
        let Some(worst) = splittable.max_by_key(|&i| groups[i].worst) else { break };
        let Group { mut colours, mean, worst: (_, channel) } = groups.swap_remove(worst);
        colours.sort_by_key(|(colour, _)| colour[channel]);
        let middle = colours.partition_point(|(colour, _)| colour[channel] < mean[channel]);
        let after_lowest = colours.partition_point(|(colour, _)| colour[channel] == colours[0].0[channel]);
        let upper = colours.split_off(middle.max(after_lowest));
        groups.extend([Group::new(colours), Group::new(upper)]);
    }
    groups
}
