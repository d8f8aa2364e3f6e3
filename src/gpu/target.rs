//! The texture that the level's camera draws into.

use std::time::Duration;

use anyhow::Result;
use bevy::camera::{ManualTextureViewHandle, RenderTarget};
use bevy::prelude::*;
use bevy::render::texture::{ManualTextureView, ManualTextureViews};
use wgpu::{TextureFormat, TextureUsages};

use super::Gpu;
use crate::platform::jobs::{post, receive};
use crate::stage::{LevelCamera, ViewDriven};

const HANDLE: ManualTextureViewHandle = ManualTextureViewHandle(0);
const FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;

/// The texture that the level's camera draws into.
#[derive(Clone)]
pub struct Target {
    pub texture: wgpu::Texture,
    pub size: UVec2,
}

impl Target {
    /// The camera that draws into whichever target was made last.
    pub fn camera() -> impl Bundle {
        (LevelCamera, ViewDriven::default(), RenderTarget::TextureView(HANDLE), Camera { order: -1, ..default() })
    }

    pub fn new(gpu: &Gpu, size: UVec2, views: &mut ManualTextureViews) -> Self {
        let texture = gpu.device.create_texture(&Self::descriptor(size));
        views.insert(
            HANDLE,
            ManualTextureView { texture_view: texture.create_view(&default()).into(), size, view_format: FORMAT },
        );
        Self { texture, size }
    }

    pub fn descriptor(size: UVec2) -> wgpu::TextureDescriptor<'static> {
        wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: TextureUsages::RENDER_ATTACHMENT
                | TextureUsages::TEXTURE_BINDING
                | TextureUsages::COPY_SRC
                | TextureUsages::COPY_DST,
            view_formats: &[],
        }
    }

    /// The pixels, with premultiplied alpha. It waits for the frame to be drawn.
    pub async fn read(&self, gpu: &Gpu) -> Result<image::RgbaImage> {
        let stride = (4 * self.size.x).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(stride) * u64::from(self.size.y),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
        let mut encoder = gpu.device.create_command_encoder(&default());
        encoder.copy_texture_to_buffer(
            self.texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            self.texture.size(),
        );
        gpu.queue.submit([encoder.finish()]);

        let (sender, mapped) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| post(&sender, result));
        gpu.wait()?;
        receive(&mapped, Duration::MAX).await??;
        let mut image = image::RgbaImage::new(self.size.x, self.size.y);
        for (row, padded) in
            image.chunks_mut(4 * self.size.x as usize).zip(buffer.get_mapped_range(..).chunks(stride as usize))
        {
            row.copy_from_slice(&padded[..row.len()]);
        }
        Ok(image)
    }
}
