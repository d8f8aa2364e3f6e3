//! The passes of a frame, and a pipeline for each, made on first use.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use wgpu::CompareFunction::{Always, GreaterEqual, Less};
use wgpu::VertexStepMode::{Instance as PerInstance, Vertex as PerVertex};
use wgpu::{VertexAttribute, vertex_attr_array};

use super::geometry::Vertex;
use super::instances::Instance;
use super::target;
use crate::scene::outlines::Line;
use crate::scene::surfaces::FaceVertex;

/// In drawing order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Pass {
    Opaque,
    /// After the opaque world, which gives the same picture as before it and shades far fewer pixels.
    Sky,
    /// The texels of a blended surface that are opaque enough to write depth.
    Solid,
    /// The rest of them, and whatever is added or reflects.
    Faint,
    Wire,
    /// What the world hides of a ghost or a marked object.
    XRay,
    /// Lets only the nearest surface of the ghosts blend, which keeps their shapes legible.
    GhostDepth,
    Ghost,
    Collision,
    Cells,
    CellsThroughWalls,
    LinesBehind,
    Lines,
}

/// The vertex shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Stage {
    Scenery,
    Billboard,
    Moby,
    Sky,
    Overlay,
}

pub(super) struct Pipelines {
    pub frame_layout: wgpu::BindGroupLayout,
    pub texture_layout: wgpu::BindGroupLayout,
    /// By filter, then by which of S (1) and T (2) are clamped.
    pub samplers: [[wgpu::Sampler; 4]; 2],
    scene: (wgpu::ShaderModule, wgpu::PipelineLayout),
    overlay: (wgpu::ShaderModule, wgpu::PipelineLayout),
    made: Mutex<HashMap<(Pass, Stage, u32), wgpu::RenderPipeline>>,
}

const VERTEX: &[VertexAttribute] = &vertex_attr_array![0 => Float32x3, 1 => Float32x2, 2 => Snorm8x4, 3 => Uint16x4, 4 => Uint32, 5 => Uint8x4, 6 => Uint16x4];
const INSTANCE: &[VertexAttribute] =
    &vertex_attr_array![7 => Float32x4, 8 => Float32x4, 9 => Float32x4, 10 => Uint32x2, 11 => Unorm8x4, 12 => Unorm8x4];
const LINE: &[VertexAttribute] = &vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4, 3 => Float32x2];
const FACE: &[VertexAttribute] = &vertex_attr_array![0 => Float32x3, 1 => Unorm8x4, 2 => Unorm8x4];

fn buffer_of<T>(step_mode: wgpu::VertexStepMode, attributes: &[VertexAttribute]) -> wgpu::VertexBufferLayout<'_> {
    wgpu::VertexBufferLayout { array_stride: size_of::<T>() as u64, step_mode, attributes }
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, is_software: bool) -> Self {
        let layout = |types: &[(wgpu::ShaderStages, wgpu::BindingType)]| {
            let entry =
                |(&(visibility, ty), binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = types.iter().zip(0..).map(entry).collect();
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        };
        let buffer = |ty| wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let storage = (wgpu::ShaderStages::VERTEX, buffer(wgpu::BufferBindingType::Storage { read_only: true }));
        let uniform = (wgpu::ShaderStages::VERTEX_FRAGMENT, buffer(wgpu::BufferBindingType::Uniform));
        let array = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2Array,
            multisampled: false,
        };
        let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let frame_layout = layout(&[uniform, storage, storage]);
        let texture_layout = layout(&[array, sampler].map(|ty| (wgpu::ShaderStages::FRAGMENT, ty)));
        let program = |source: &str, bind_group_layouts: &[Option<&wgpu::BindGroupLayout>]| {
            let source = wgpu::ShaderSource::Wgsl([include_str!("../../shaders/frame.wgsl"), source].concat().into());
            let layout = wgpu::PipelineLayoutDescriptor { label: None, bind_group_layouts, immediate_size: 0 };
            let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
            (module, device.create_pipeline_layout(&layout))
        };
        Self {
            scene: program(include_str!("../../shaders/scene.wgsl"), &[Some(&frame_layout), Some(&texture_layout)]),
            overlay: program(include_str!("../../shaders/overlay.wgsl"), &[Some(&frame_layout)]),
            samplers: [true, false].map(|is_smooth| samplers(device, is_smooth, is_software)),
            frame_layout,
            texture_layout,
            made: Mutex::default(),
        }
    }

    pub fn get(&self, device: &wgpu::Device, pass: Pass, stage: Stage, samples: u32) -> wgpu::RenderPipeline {
        let mut made = self.made.lock().unwrap_or_else(PoisonError::into_inner);
        made.entry((pass, stage, samples)).or_insert_with(|| self.make(device, pass, stage, samples)).clone()
    }

    fn make(&self, device: &wgpu::Device, pass: Pass, stage: Stage, samples: u32) -> wgpu::RenderPipeline {
        // At equal depth the later draw wins, as on the console.
        let (fragment, compare, writes_depth) = match pass {
            Pass::Opaque => ("opaque", GreaterEqual, true),
            Pass::Sky => ("sky_shell", GreaterEqual, false),
            Pass::Solid => ("solid", GreaterEqual, true),
            Pass::Faint => ("faint", GreaterEqual, false),
            Pass::Wire => ("wire", GreaterEqual, false),
            Pass::Ghost => ("ghost", GreaterEqual, false),
            Pass::XRay => ("ghost", Less, false),
            Pass::GhostDepth => ("ghost_depth", GreaterEqual, true),
            Pass::Collision => ("face_colour", GreaterEqual, true),
            Pass::Cells => ("face_colour", GreaterEqual, false),
            Pass::CellsThroughWalls => ("face_colour", Always, false),
            Pass::LinesBehind => ("line_colour", Less, false),
            Pass::Lines => ("line_colour", GreaterEqual, false),
        };
        let mesh = vec![buffer_of::<Vertex>(PerVertex, VERTEX), buffer_of::<Instance>(PerInstance, INSTANCE)];
        let is_line = pass >= Pass::LinesBehind;
        let (vertex, buffers) = match (stage, pass) {
            (Stage::Overlay, Pass::Lines) => ("line_in_front", vec![buffer_of::<Line>(PerInstance, LINE)]),
            (Stage::Overlay, Pass::LinesBehind) => ("line_behind", vec![buffer_of::<Line>(PerInstance, LINE)]),
            (Stage::Overlay, _) => ("face", vec![buffer_of::<FaceVertex>(PerVertex, FACE)]),
            (Stage::Sky, _) => ("sky", mesh),
            (Stage::Billboard, _) => ("billboard", mesh),
            (Stage::Scenery, _) => (if pass >= Pass::Wire { "scenery_tinted" } else { "scenery" }, mesh),
            (Stage::Moby, _) => (if pass >= Pass::Wire { "moby_tinted" } else { "moby" }, mesh),
        };
        let (module, layout) = if stage == Stage::Overlay { &self.overlay } else { &self.scene };
        let has_wires = pass == Pass::Wire && device.features().contains(wgpu::Features::POLYGON_MODE_LINE);
        let blend = (pass != Pass::Opaque).then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(fragment),
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers: &buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { blend, ..target::COLOUR.into() })],
            }),
            primitive: wgpu::PrimitiveState {
                topology: if is_line {
                    wgpu::PrimitiveTopology::TriangleStrip
                } else {
                    wgpu::PrimitiveTopology::TriangleList
                },
                polygon_mode: if has_wires { wgpu::PolygonMode::Line } else { wgpu::PolygonMode::Fill },
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: target::DEPTH,
                depth_write_enabled: Some(writes_depth),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

fn samplers(device: &wgpu::Device, is_smooth: bool, is_software: bool) -> [wgpu::Sampler; 4] {
    let nearest = wgpu::SamplerDescriptor { lod_max_clamp: 0.0, ..Default::default() };
    let smooth = wgpu::SamplerDescriptor {
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        // In software it takes several times as long as all the rest.
        anisotropy_clamp: if is_software { 1 } else { 16 },
        ..Default::default()
    };
    let mode = |is_clamped| if is_clamped { wgpu::AddressMode::ClampToEdge } else { wgpu::AddressMode::Repeat };
    std::array::from_fn(|clamps| {
        device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: mode(clamps & 1 != 0),
            address_mode_v: mode(clamps & 2 != 0),
            ..if is_smooth { smooth.clone() } else { nearest.clone() }
        })
    })
}
