//! A level's textures as a few arrays, one for each size, with mipmaps.

use std::collections::BTreeMap;

use rayon::prelude::*;
use wgpu::util::DeviceExt;

use super::Gpu;
use crate::Level;
use crate::level::TextureTable;
use crate::view::Filter;

/// What every adapter allows, and what a vertex's byte can name.
const MOST_LAYERS: usize = 256;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slot {
    pub array: u16,
    pub layer: u8,
}

impl Slot {
    /// For a surface with no texture. Its vertex colour reaches the screen as it is.
    pub const GREY: Self = Self { array: 0, layer: 0 };
    pub const WHITE: Self = Self { array: 0, layer: 1 };
    /// For a class file, which has no textures at all.
    pub const CLAY: Self = Self { array: 0, layer: 2 };

    /// The number of the array together with the sampler.
    pub fn binding(self, clamp: [bool; 2]) -> u16 {
        4 * self.array + u16::from(clamp[0]) + 2 * u16::from(clamp[1])
    }
}

pub(super) struct Textures {
    /// By place in the level's textures.
    pub slots: Vec<Slot>,
    /// By [`Slot::binding`], then by filter.
    bindings: Vec<[wgpu::BindGroup; 2]>,
}

impl Textures {
    pub fn upload(gpu: &Gpu, level: &Level) -> Self {
        let mut textures = Self { slots: vec![Slot::GREY; level.textures.len()], bindings: Vec::new() };
        textures.add_array(gpu, [1, 1], 3, [[128, 128, 128, 255], [255; 4], [206, 200, 190, 255]].as_flattened());
        let mut by_size: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (place, texture) in level.textures.iter().enumerate() {
            if !matches!(texture.table, TextureTable::Effect | TextureTable::Particle) {
                by_size.entry([texture.picture.width, texture.picture.height]).or_default().push(place);
            }
        }
        let arrays = by_size.iter().flat_map(|(&size, places)| places.chunks(MOST_LAYERS).map(move |run| (size, run)));
        // Only a hostile level has more sizes than a binding's number can tell apart.
        for ((size, places), array) in arrays.zip(1..u16::MAX / 4) {
            let chain = |&place: &usize| with_mipmaps(level.textures[place].picture.rgba(), size);
            textures.add_array(gpu, size, places.len(), &places.par_iter().map(chain).collect::<Vec<_>>().concat());
            places.iter().zip(0..=u8::MAX).for_each(|(&place, layer)| textures.slots[place] = Slot { array, layer });
        }
        textures
    }

    fn add_array(&mut self, gpu: &Gpu, [width, height]: [usize; 2], layers: usize, data: &[u8]) {
        let size = wgpu::Extent3d { width: width as u32, height: height as u32, depth_or_array_layers: layers as u32 };
        let descriptor = wgpu::TextureDescriptor {
            size,
            mip_level_count: size.max_mips(wgpu::TextureDimension::D2),
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
            ..super::Target::descriptor([1, 1])
        };
        let texture = gpu.device.create_texture_with_data(&gpu.queue, &descriptor, Default::default(), data);
        let dimension = Some(wgpu::TextureViewDimension::D2Array);
        let view = texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() });
        let bind = |sampler| {
            let entries = [
                wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) },
                wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(sampler) },
            ];
            let layout = &gpu.pipelines.texture_layout;
            gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
        };
        self.bindings
            .extend((0..4).map(|clamps| gpu.pipelines.samplers.each_ref().map(|filter| bind(&filter[clamps]))));
    }

    pub fn binding(&self, binding: u16, filter: Filter) -> &wgpu::BindGroup {
        &self.bindings[usize::from(binding)][filter as usize]
    }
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
        (start, width, height) = (chain.len(), half_width, half_height);
        chain.extend(smaller);
    }
    chain
}
