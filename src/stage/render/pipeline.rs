//! Makes a pipeline of each material's `Program`.

use bevy::core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT;
use bevy::mesh::VertexBufferLayout;
use bevy::prelude::*;
use bevy::render::render_resource::binding_types::uniform_buffer;
use bevy::render::render_resource::*;
use bevy::render::renderer::RenderDevice;
use bevy::render::view::ViewUniform;

use super::draw_list::Instance;
use super::material::{Blend, Depth, LevelMaterial, Program};
use super::mesh::VERTEX_FORMATS;

/// The two bind groups that all of a level's pipelines have.
#[derive(Resource)]
pub(super) struct LevelPipeline {
    pub view_layout: BindGroupLayoutDescriptor,
    material_layout: BindGroupLayoutDescriptor,
}

impl FromWorld for LevelPipeline {
    fn from_world(world: &mut World) -> Self {
        let view = BindGroupLayoutEntries::single(ShaderStages::VERTEX_FRAGMENT, uniform_buffer::<ViewUniform>(true));
        Self {
            view_layout: BindGroupLayoutDescriptor::new("level view", &view),
            material_layout: LevelMaterial::bind_group_layout_descriptor(world.resource::<RenderDevice>()),
        }
    }
}

/// All that one pipeline differs from another in.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct PipelineKey {
    pub program: Program,
    pub topology: PrimitiveTopology,
    pub format: TextureFormat,
    pub samples: u32,
}

impl SpecializedRenderPipeline for LevelPipeline {
    type Key = PipelineKey;

    fn specialize(&self, PipelineKey { program, topology, format, samples }: PipelineKey) -> RenderPipelineDescriptor {
        let vertices = VertexBufferLayout::from_vertex_formats(VertexStepMode::Vertex, VERTEX_FORMATS);
        let instances = VertexBufferLayout::from_vertex_formats(VertexStepMode::Instance, Instance::FORMATS)
            .offset_locations_by(VERTEX_FORMATS.len() as u32);
        let target = ColorTargetState { format, blend: program.blend.state(), write_mask: ColorWrites::ALL };
        RenderPipelineDescriptor {
            label: Some("level".into()),
            layout: vec![self.view_layout.clone(), self.material_layout.clone()],
            vertex: VertexState {
                shader: program.shader.clone(),
                entry_point: Some(program.vertex.into()),
                buffers: vec![vertices, instances],
                ..default()
            },
            // The console draws both sides of every triangle.
            primitive: PrimitiveState { topology, cull_mode: None, ..default() },
            depth_stencil: Some(program.depth.state()),
            multisample: MultisampleState { count: samples, ..default() },
            fragment: Some(FragmentState {
                shader: program.shader,
                entry_point: Some(program.fragment.into()),
                targets: vec![Some(target)],
                ..default()
            }),
            ..default()
        }
    }
}

impl Depth {
    fn state(self) -> DepthStencilState {
        let compare = match self {
            // At equal depth the later draw wins, as on the console.
            Self::Write | Self::Test => CompareFunction::GreaterEqual,
            Self::Behind => CompareFunction::Less,
            Self::Ignore => CompareFunction::Always,
        };
        DepthStencilState {
            format: CORE_3D_DEPTH_FORMAT,
            depth_write_enabled: Some(self == Self::Write),
            depth_compare: Some(compare),
            stencil: default(),
            bias: default(),
        }
    }
}

impl Blend {
    fn state(self) -> Option<BlendState> {
        let keeping_alpha = |src_factor, operation| BlendState {
            color: BlendComponent { src_factor, dst_factor: BlendFactor::One, operation },
            alpha: BlendComponent::OVER,
        };
        let sum = |src_factor, dst_factor| BlendComponent { src_factor, dst_factor, operation: BlendOperation::Add };
        let (kept, unmarked) = (sum(BlendFactor::Zero, BlendFactor::One), sum(BlendFactor::DstAlpha, BlendFactor::One));
        let least = BlendComponent { operation: BlendOperation::Min, ..sum(BlendFactor::One, BlendFactor::One) };
        match self {
            Self::Replace => None,
            Self::Tint => {
                Some(BlendState { color: sum(BlendFactor::DstAlpha, BlendFactor::OneMinusSrcAlpha), alpha: kept })
            }
            Self::Mark => Some(BlendState { color: kept, alpha: least }),
            Self::Unmark => Some(BlendState { color: kept, alpha: unmarked }),
            Self::Darken => Some(BlendState { color: sum(BlendFactor::Zero, BlendFactor::DstAlpha), alpha: unmarked }),
            Self::Premultiplied => Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            Self::Subtract => Some(keeping_alpha(BlendFactor::One, BlendOperation::ReverseSubtract)),
            Self::Brighten => Some(keeping_alpha(BlendFactor::Dst, BlendOperation::Add)),
        }
    }
}
