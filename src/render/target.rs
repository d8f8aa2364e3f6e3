//! What a frame is drawn into.

use anyhow::Result;
use wgpu::{TextureFormat, TextureUsages};

use super::Gpu;

/// Not sRGB, so that blending works on gamma-encoded values as the console's does.
pub(super) const COLOUR: TextureFormat = TextureFormat::Rgba8Unorm;
pub(super) const DEPTH: TextureFormat = TextureFormat::Depth32Float;

pub struct Target {
    /// It can be viewed as sRGB too, which is how the window shows it.
    pub texture: wgpu::Texture,
    pub size: [u32; 2],
    pub(super) samples: u32,
    resolved: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
    depth: wgpu::TextureView,
}

impl Target {
    pub fn new(gpu: &Gpu, size: [u32; 2], anti_aliasing: bool) -> Self {
        let samples = if anti_aliasing { 4 } else { 1 };
        let attachment = wgpu::TextureDescriptor {
            usage: TextureUsages::RENDER_ATTACHMENT,
            sample_count: samples,
            view_formats: &[],
            ..Self::descriptor(size)
        };
        let view = |format| {
            gpu.device
                .create_texture(&wgpu::TextureDescriptor { format, ..attachment })
                .create_view(&Default::default())
        };
        let texture = gpu.device.create_texture(&Self::descriptor(size));
        let resolved = texture.create_view(&Default::default());
        Self { texture, size, samples, resolved, multisampled: anti_aliasing.then(|| view(COLOUR)), depth: view(DEPTH) }
    }

    pub fn descriptor([width, height]: [u32; 2]) -> wgpu::TextureDescriptor<'static> {
        wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: COLOUR,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC,
            view_formats: &[TextureFormat::Rgba8UnormSrgb],
        }
    }

    pub fn fits(&self, size: [u32; 2], anti_aliasing: bool) -> bool {
        self.size == size && self.multisampled.is_some() == anti_aliasing
    }

    pub(super) fn begin<'a>(&self, encoder: &'a mut wgpu::CommandEncoder, background: [u8; 4]) -> wgpu::RenderPass<'a> {
        let [r, g, b, a] = background.map(|channel| f64::from(channel) / 255.0);
        let store = if self.multisampled.is_some() { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: self.multisampled.as_ref().unwrap_or(&self.resolved),
                resolve_target: self.multisampled.as_ref().map(|_| &self.resolved),
                depth_slice: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }), store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Discard }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }

    /// The pixels, with premultiplied alpha. It waits for the frame to be drawn.
    pub(super) fn read(&self, gpu: &Gpu) -> Result<image::RgbaImage> {
        let [width, height] = self.size;
        let stride = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(stride) * u64::from(height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(self.texture.as_image_copy(), destination, self.texture.size());
        gpu.queue.submit([encoder.finish()]);
        let (sender, mapped) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        gpu.wait()?;
        mapped.recv()??;
        let mut image = image::RgbaImage::new(width, height);
        for (row, padded) in
            image.chunks_mut(4 * width as usize).zip(buffer.get_mapped_range(..).chunks(stride as usize))
        {
            row.copy_from_slice(&padded[..row.len()]);
        }
        Ok(image)
    }
}
