//! A level's textures as a few arrays, one for each size, with mipmaps.

use std::collections::BTreeMap;

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{
    Extent3d, TextureDimension, TextureFormat, TextureViewDescriptor, TextureViewDimension,
};
use rayon::prelude::*;

use crate::level::{Level, TextureTable};

/// What every adapter allows, and what a vertex's byte can name.
const MAX_LAYERS: usize = 256;

/// Where a texture is among the arrays.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slot {
    pub array: u16,
    pub layer: u8,
}

impl Slot {
    /// For a surface with no texture. Its vertex colour reaches the screen as it is.
    pub const GREY: Self = Self { array: 0, layer: 0 };
    pub const WHITE: Self = Self { array: 0, layer: 1 };
    /// For a class file, which has no textures at all.
    pub const CLAY: Self = Self { array: 0, layer: 2 };
}

/// Which textures go into which array.
pub struct Arrays {
    /// One for each of the level's textures.
    pub slots: Vec<Slot>,
    /// The textures of each array but the first, which holds the plain colours.
    members: Vec<Vec<usize>>,
}

impl Arrays {
    /// Gathers the textures by size. Those of effects get arrays of their own when they are drawn.
    pub fn plan(level: &Level) -> Self {
        let mut by_size: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (index, texture) in level.textures.iter().enumerate() {
            if !matches!(texture.table, TextureTable::Effect | TextureTable::Particle) {
                by_size.entry([texture.picture.width, texture.picture.height]).or_default().push(index);
            }
        }
        let runs = by_size.values().flat_map(|textures| textures.chunks(MAX_LAYERS));
        // Only a hostile level has more sizes than a slot can tell apart.
        let members: Vec<Vec<usize>> = runs.take(1024).map(Vec::from).collect();
        let mut slots = vec![Slot::GREY; level.textures.len()];
        for (array, textures) in (1..).zip(&members) {
            for (&texture, layer) in textures.iter().zip(0..=u8::MAX) {
                slots[texture] = Slot { array, layer };
            }
        }
        Self { slots, members }
    }

    /// Makes the arrays.
    pub fn images(&self, level: &Level) -> Vec<Image> {
        let plain = [[128, 128, 128, 255], [255; 4], [206, 200, 190, 255]].map(Vec::from);
        let mut images = vec![array([1, 1], plain.into())];
        images.par_extend(self.members.par_iter().map(|textures| {
            let first = &level.textures[textures[0]].picture;
            array(
                [first.width, first.height],
                textures.par_iter().map(|&texture| level.textures[texture].picture.rgba()).collect(),
            )
        }));
        images
    }
}

/// An array of pictures with mipmaps. It is not sRGB, so that the shaders get the stored bytes.
pub fn array(size: [usize; 2], layers: Vec<Vec<u8>>) -> Image {
    let extent = Extent3d { width: size[0] as u32, height: size[1] as u32, depth_or_array_layers: layers.len() as u32 };
    let mut image =
        Image::new_uninit(extent, TextureDimension::D2, TextureFormat::Rgba8Unorm, RenderAssetUsages::RENDER_WORLD);
    image.texture_descriptor.mip_level_count = extent.max_mips(TextureDimension::D2);
    image.texture_view_descriptor =
        Some(TextureViewDescriptor { dimension: Some(TextureViewDimension::D2Array), ..default() });
    image.data = Some(layers.into_par_iter().map(|layer| with_mipmaps(layer, size)).collect::<Vec<_>>().concat());
    image
}

/// Appends each smaller picture. Colours are weighted by alpha, or a leaf would get a rim of its background's colour.
fn with_mipmaps(mut chain: Vec<u8>, [mut width, mut height]: [usize; 2]) -> Vec<u8> {
    let mut start = 0;
    while width > 1 || height > 1 {
        let larger = chain[start..].as_chunks::<4>().0;
        let [half_width, half_height] = [width, height].map(|side| (side / 2).max(1));
        let mut smaller = Vec::with_capacity(4 * half_width * half_height);
        for (x, y) in (0..half_height).flat_map(|y| (0..half_width).map(move |x| (2 * x, 2 * y))) {
            let (right, below) = ((x + 1).min(width - 1), (y + 1).min(height - 1));
            let texels =
                [y * width + x, y * width + right, below * width + x, below * width + right].map(|at| larger[at]);
            let weights = texels.map(|texel| u32::from(texel[3]) + 1);
            let total: u32 = weights.iter().sum();
            let sum = |channel| {
                texels
                    .iter()
                    .zip(weights)
                    .map(|(texel, weight): (&[u8; 4], _)| u32::from(texel[channel as usize]) * weight)
                    .sum::<u32>()
            };
            smaller.extend([0, 1, 2].map(|channel: u8| ((sum(channel) + total / 2) / total) as u8));
            smaller.push(((total - 2) / 4) as u8);
        }
        start = chain.len();
        width = half_width;
        height = half_height;
        chain.extend(smaller);
    }
    chain
}
