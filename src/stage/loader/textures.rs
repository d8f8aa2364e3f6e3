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
            let layer = |layer: usize| level.textures[textures[layer]].picture.rgba();
            array_of([first.width, first.height], textures.len(), layer)
        }));
        images
    }
}

/// An array of pictures with mipmaps. It is not sRGB, so that the shaders get the stored bytes.
pub fn array(size: [usize; 2], layers: Vec<Vec<u8>>) -> Image {
    array_of(size, layers.len(), |layer| layers[layer].clone())
}

/// Asks for one layer at a time, so that no second copy of them all is made.
fn array_of(size: [usize; 2], layers: usize, pixels_of: impl Fn(usize) -> Vec<u8> + Sync) -> Image {
    let extent = Extent3d { width: size[0] as u32, height: size[1] as u32, depth_or_array_layers: layers as u32 };
    let mut image =
        Image::new_uninit(extent, TextureDimension::D2, TextureFormat::Rgba8Unorm, RenderAssetUsages::RENDER_WORLD);
    image.texture_descriptor.mip_level_count = extent.max_mips(TextureDimension::D2);
    image.texture_view_descriptor =
        Some(TextureViewDescriptor { dimension: Some(TextureViewDimension::D2Array), ..default() });
    let sizes: Vec<[usize; 2]> =
        (0..image.texture_descriptor.mip_level_count).map(|mip| size.map(|side| (side >> mip).max(1))).collect();
    let chain_length: usize = sizes.iter().map(|[width, height]| width * height).sum();
    let mut texels = vec![[0; 4]; layers * chain_length];
    texels.par_chunks_mut(chain_length).enumerate().for_each(|(layer, chain)| {
        chain[..size[0] * size[1]].copy_from_slice(pixels_of(layer).as_chunks().0);
        let mut rest = chain;
        for pair in sizes.windows(2) {
            let (larger, smaller) = rest.split_at_mut(pair[0][0] * pair[0][1]);
            halve(larger, pair[0], smaller, pair[1]);
            rest = smaller;
        }
    });
    image.data = Some(texels.into_flattened());
    image
}

/// Writes the next mipmap at the start of `smaller`.
fn halve(
    larger: &[[u8; 4]],
    [width, height]: [usize; 2],
    smaller: &mut [[u8; 4]],
    [half_width, half_height]: [usize; 2],
) {
    for (y, row) in smaller.chunks_mut(half_width).take(half_height).enumerate() {
        let upper = &larger[2 * y * width..];
        let lower = &larger[(2 * y + 1).min(height - 1) * width..];
        for (x, texel) in row.iter_mut().enumerate() {
            let (left, right) = (2 * x, (2 * x + 1).min(width - 1));
            *texel = mean([upper[left], upper[right], lower[left], lower[right]]);
        }
    }
}

/// Colours are weighted by alpha, or a leaf would get a rim of its background's colour.
fn mean(texels: [[u8; 4]; 4]) -> [u8; 4] {
    let mut sum = UVec3::ZERO;
    let mut total = 0;
    for [red, green, blue, alpha] in texels {
        let weight = u32::from(alpha) + 1;
        sum += UVec3::new(red.into(), green.into(), blue.into()) * weight;
        total += weight;
    }
    let colour = (sum + total / 2) / total;
    [colour.x as u8, colour.y as u8, colour.z as u8, ((total - 2) / 4) as u8]
}
