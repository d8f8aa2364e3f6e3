//! One level on the GPU, and the drawing of a frame of it.

use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{UVec2, Vec2};

use super::draws::Draws;
use super::geometry::Geometry;
use super::gpu::Stream;
use super::instances::{Collector, Instances};
use super::overlays::Overlays;
use super::textures::Textures;
use super::uniform::{Frame, Tile, is_in_the_open};
use super::{Gpu, Target};
use crate::Level;
use crate::analysis::bits::Cost;
use crate::level::{Kind, Lighting, Object};
use crate::scene::outlines::Line;
use crate::scene::{Scene, colours};
use crate::view::Layer;

/// Behind whatever is not the game's own picture.
const STUDIO: colours::Rgb = [44, 48, 56];

/// What the window adds to a view.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Extras {
    /// Places in the level's objects.
    pub hovered: Vec<usize>,
    pub lines: Vec<Line>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct FrameStats {
    pub draw_calls: usize,
    /// What the mask leaves and the camera has in frame.
    pub in_frame: Cost,
}

pub(super) struct Canvas<'a> {
    pub target: &'a Target,
    pub tile: Tile,
    pub pixel_scale: f32,
    pub is_transparent: bool,
}

/// Every method takes a scene of the level that it was made from.
pub struct Painter {
    pub gpu: Arc<Gpu>,
    geometry: Geometry,
    textures: Textures,
    colours: wgpu::Buffer,
    /// Each class alone, by model. Their palettes follow the level's in `colours`.
    specimens: Vec<Option<Object>>,
    instances: Instances,
    draws: Draws,
    overlays: Overlays,
    frame: Stream,
    rows: Stream,
}

impl Painter {
    pub fn new(gpu: &Arc<Gpu>, level: &Level) -> Result<Self> {
        gpu.guarded(|| Self::upload(gpu, level)).with_context(|| format!("cannot draw level {}", level.number()))
    }

    fn upload(gpu: &Arc<Gpu>, level: &Level) -> Result<Self> {
        let textures = Textures::upload(gpu, level);
        let mut palettes = Vec::new();
        let specimen = |model: usize| {
            let (mut object, palette) = (level.models[model].kind != Kind::Tfrag).then(|| level.specimen(model))??;
            if !palette.is_empty() {
                let start = level.colours.len() + palettes.len();
                object.lighting = Lighting::Palette(start..start + palette.len());
                palettes.extend(palette);
            }
            Some(object)
        };
        let painter = Self {
            gpu: gpu.clone(),
            specimens: (0..level.models.len()).map(specimen).collect(),
            geometry: Geometry::upload(gpu, level, &textures.slots)?,
            textures,
            colours: gpu.buffer([&level.colours[..], &palettes[..]], wgpu::BufferUsages::STORAGE)?,
            instances: Instances::default(),
            draws: Draws::new(gpu),
            overlays: Overlays::new(gpu),
            frame: Stream::new(gpu, wgpu::BufferUsages::UNIFORM),
            rows: Stream::new(gpu, wgpu::BufferUsages::STORAGE),
        };
        // The copies start now, on the thread that loads, and not with the first frame.
        gpu.queue.submit([]);
        Ok(painter)
    }

    /// Submits a frame without waiting for it. `pixel_scale` is the pixels in a point, for the width of lines.
    pub fn paint(&mut self, scene: &Scene, extras: &Extras, target: &Target, pixel_scale: f32) -> Result<FrameStats> {
        self.gpu.clone().guarded(|| {
            let (commands, stats) = self.record(scene, extras, target, pixel_scale)?;
            self.gpu.queue.submit([commands]);
            Ok(stats)
        })
    }

    /// All of a frame's work on the CPU.
    pub fn record(
        &mut self,
        scene: &Scene,
        extras: &Extras,
        target: &Target,
        pixel_scale: f32,
    ) -> Result<(wgpu::CommandBuffer, FrameStats)> {
        let size = UVec2::from(target.size).as_vec2();
        let tile = Tile { whole: size, corner: Vec2::ZERO, size };
        self.record_on(scene, extras, &Canvas { target, tile, pixel_scale, is_transparent: false })
    }

    pub(super) fn record_on(
        &mut self,
        scene: &Scene,
        extras: &Extras,
        canvas: &Canvas,
    ) -> Result<(wgpu::CommandBuffer, FrameStats)> {
        let (gpu, view) = (&*self.gpu, scene.view);
        let frame = Frame::new(scene, canvas.tile, canvas.pixel_scale);
        let mut collector = Collector::new(scene, &self.geometry, frame.clip_from_world, &mut self.instances);
        match scene.specimen() {
            Some(model) => self.specimens[model].iter().for_each(|object| collector.add(object, [0; 4])),
            None => collector.add_level(&extras.hovered),
        }
        if view.layers.has(Layer::Sky) && is_in_the_open(scene) && !canvas.is_transparent {
            collector.add_sky();
        }
        self.draws.prepare(gpu, &self.geometry, &mut self.instances, view)?;
        self.overlays.prepare(gpu, scene, &extras.lines)?;
        self.rows.write(gpu, &self.instances.rows)?;
        self.frame.write(gpu, &[frame])?;

        let buffers = [&self.frame.buffer, &self.colours, &self.rows.buffer].into_iter().zip(0..);
        let entries =
            buffers.map(|(buffer, binding)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
        let (layout, entries) = (&gpu.pipelines.frame_layout, &entries.collect::<Vec<_>>());
        let bindings = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });
        let has_own_background = view.layers.has(Layer::Background) && is_in_the_open(scene);
        let background = if has_own_background { scene.level.settings.background } else { STUDIO };
        let background = if canvas.is_transparent { [0; 4] } else { colours::with_alpha(background, 255) };

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = canvas.target.begin(&mut encoder, background);
        pass.set_bind_group(0, &bindings, &[]);
        let draw_calls = self.draws.record(&mut pass, (gpu, canvas.target), (&self.geometry, &self.textures), view)
            + self.overlays.record(&mut pass, gpu, canvas.target, scene);
        drop(pass);
        Ok((encoder.finish(), FrameStats { draw_calls, in_frame: self.instances.in_frame }))
    }
}
