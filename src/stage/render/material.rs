//! The material of everything in a level. Its `Program` names the shader and says how that blends.

use bevy::asset::{load_internal_asset, uuid_handle};
use bevy::ecs::schedule::ScheduleConfigs;
use bevy::ecs::system::lifetimeless::SRes;
use bevy::ecs::system::{ScheduleSystem, SystemParamItem};
use bevy::prelude::*;
use bevy::render::Render;
use bevy::render::render_asset::{
    PrepareAssetError, RenderAsset, RenderAssetDependency, RenderAssetPlugin, RenderAssets, prepare_assets,
};
use bevy::render::render_resource::binding_types::{
    sampler, storage_buffer_read_only_sized, texture_2d_array, uniform_buffer_sized,
};
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice};
use bevy::render::storage::{GpuShaderBuffer, ShaderBuffer};
use bevy::render::texture::GpuImage;

use crate::view::Filter;

const COMMON_SHADER: Handle<Shader> = uuid_handle!("0c0e6f0a-6a51-4c55-8f0e-5b1d1d0a7a01");
pub(in crate::stage) const SCENE_SHADER: Handle<Shader> = uuid_handle!("0c0e6f0a-6a51-4c55-8f0e-5b1d1d0a7a02");
/// The floats that a shader's own settings may take.
const SETTINGS_LENGTH: usize = 64;

pub(in crate::stage) fn plugin(app: &mut App) {
    load_internal_asset!(app, COMMON_SHADER, "../../../shaders/common.wgsl", Shader::from_wgsl);
    load_internal_asset!(app, SCENE_SHADER, "../../../shaders/scene.wgsl", Shader::from_wgsl);
    app.init_asset::<LevelMaterial>()
        .register_type::<MeshMaterial3d<LevelMaterial>>()
        .add_plugins(RenderAssetPlugin::<GpuMaterial, AfterImagesAndBuffers>::default());
}

/// The material of every mesh of a level. Many share one: a texture is a layer of an array, named by each vertex.
#[derive(Asset, TypePath, Clone)]
pub struct LevelMaterial {
    pub(in crate::stage) program: Program,
    pub(in crate::stage) buffers: Buffers,
    pub(in crate::stage) textures: [Handle<Image>; 2],
    pub(in crate::stage) clamp: [bool; 2],
    pub(in crate::stage) filter: Filter,
    /// The shader's own, as its struct at binding 1 lays them out.
    pub(in crate::stage) settings: Vec<f32>,
}

/// A shader's entry points, and what becomes of its output.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    pub(in crate::stage) shader: Handle<Shader>,
    pub(in crate::stage) vertex: &'static str,
    pub(in crate::stage) fragment: &'static str,
    pub(in crate::stage) depth: Depth,
    pub(in crate::stage) blend: Blend,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::stage) enum Depth {
    /// Drawn where nothing is nearer, and hides what comes later.
    Write,
    /// Drawn where nothing is nearer.
    Test,
    /// Drawn only where something is nearer.
    Behind,
    Ignore,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::stage) enum Blend {
    Replace,
    Premultiplied,
    /// The frame less the output.
    Subtract,
    /// The frame times one more than the output.
    Brighten,
    /// As `Premultiplied`, but only as far as the frame is opaque.
    Tint,
    /// Lowers the frame's alpha to the output's, and leaves its colour.
    Mark,
    /// Multiplies the frame's alpha by one more than the output's, and leaves its colour.
    Unmark,
    /// Multiplies the frame's colour by its own alpha, and then unmarks it.
    Darken,
}

/// What all of a level's materials share. None may change its size, or the materials would keep the old buffer.
#[derive(Clone)]
pub(in crate::stage) struct Buffers {
    pub frame: Handle<ShaderBuffer>,
    pub colours: Handle<ShaderBuffer>,
    pub rows: Handle<ShaderBuffer>,
    pub lights: Handle<ShaderBuffer>,
    pub poses: Handle<ShaderBuffer>,
}

/// Never empty, since an empty buffer cannot be bound.
pub(in crate::stage) fn buffer(mut bytes: Vec<u8>) -> ShaderBuffer {
    bytes.resize(bytes.len().max(32), 0);
    let mut buffer =
        ShaderBuffer { data: Some(bytes), asset_usage: bevy::asset::RenderAssetUsages::RENDER_WORLD, ..default() };
    buffer.buffer_description.usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::COPY_DST;
    buffer
}

// Bevy's own material pipeline, which would ask the rest of this trait, never draws a level.
impl Material for LevelMaterial {}

/// A [`LevelMaterial`] as the render world has it.
pub(super) struct GpuMaterial {
    pub program: Program,
    pub bind_group: BindGroup,
}

impl RenderAsset for GpuMaterial {
    type SourceAsset = LevelMaterial;
    type Param = (SRes<RenderDevice>, SRes<PipelineCache>, <LevelMaterial as AsBindGroup>::Param);

    fn prepare_asset(
        material: LevelMaterial,
        _: AssetId<LevelMaterial>,
        (device, pipelines, bindings): &mut SystemParamItem<Self::Param>,
        _: Option<&Self>,
    ) -> Result<Self, PrepareAssetError<LevelMaterial>> {
        let layout = LevelMaterial::bind_group_layout_descriptor(device);
        match material.as_bind_group(&layout, device, pipelines, bindings) {
            Ok(prepared) => Ok(Self { program: material.program, bind_group: prepared.bind_group }),
            Err(AsBindGroupError::RetryNextUpdate) => Err(PrepareAssetError::RetryNextUpdate(material)),
            Err(error) => Err(PrepareAssetError::AsBindGroupError(error)),
        }
    }
}

/// Lets a material be ready in the same frame as all that it binds.
struct AfterImagesAndBuffers;

impl RenderAssetDependency for AfterImagesAndBuffers {
    fn register_system(render_app: &mut SubApp, system: ScheduleConfigs<ScheduleSystem>) {
        let system = system.after(prepare_assets::<GpuImage>).after(prepare_assets::<GpuShaderBuffer>);
        render_app.add_systems(Render, system);
    }
}

// Not derived, since the derive takes a sampler only from an image, and one array is sampled in eight ways.
impl AsBindGroup for LevelMaterial {
    type Data = Program;
    type Param = (SRes<RenderAssets<GpuImage>>, SRes<RenderAssets<GpuShaderBuffer>>, SRes<RenderAdapterInfo>);

    fn label() -> &'static str {
        "level material"
    }

    fn bind_group_data(&self) -> Program {
        self.program.clone()
    }

    fn bind_group_layout_entries(_: &RenderDevice, _: bool) -> Vec<BindGroupLayoutEntry> {
        let uniform = uniform_buffer_sized(false, None);
        let array = texture_2d_array(TextureSampleType::Float { filterable: true }).visibility(ShaderStages::FRAGMENT);
        let sampler = sampler(SamplerBindingType::Filtering).visibility(ShaderStages::FRAGMENT);
        let table = storage_buffer_read_only_sized(false, None).visibility(ShaderStages::VERTEX);
        BindGroupLayoutEntries::sequential(
            ShaderStages::VERTEX_FRAGMENT,
            (uniform, uniform, array, array, sampler, table, table, table, table),
        )
        .to_vec()
    }

    fn unprepared_bind_group(
        &self,
        _: &BindGroupLayout,
        device: &RenderDevice,
        (images, buffers, adapter): &mut SystemParamItem<'_, '_, Self::Param>,
        _: bool,
    ) -> Result<UnpreparedBindGroup, AsBindGroupError> {
        let buffer = |handle| buffers.get(handle).map(|ready| OwnedBindingResource::Buffer(ready.buffer.clone()));
        let array = |handle| {
            images.get(handle).map(|ready| {
                OwnedBindingResource::TextureView(TextureViewDimension::D2Array, ready.texture_view.clone())
            })
        };
        let mut settings = self.settings.clone();
        settings.resize(SETTINGS_LENGTH, 0.0);
        let settings = BufferInitDescriptor {
            label: None,
            contents: bytemuck::cast_slice(&settings),
            usage: BufferUsages::UNIFORM,
        };
        let sampler = self.sampler(adapter.device_type == wgpu::DeviceType::Cpu);
        let resources = [
            buffer(&self.buffers.frame),
            Some(OwnedBindingResource::Buffer(device.create_buffer_with_data(&settings))),
            array(&self.textures[0]),
            array(&self.textures[1]),
            Some(OwnedBindingResource::Sampler(SamplerBindingType::Filtering, device.create_sampler(&sampler))),
            buffer(&self.buffers.colours),
            buffer(&self.buffers.rows),
            buffer(&self.buffers.lights),
            buffer(&self.buffers.poses),
        ];
        let bindings: Option<Vec<_>> =
            (0..).zip(resources).map(|(binding, resource)| Some((binding, resource?))).collect();
        Ok(UnpreparedBindGroup { bindings: BindingResources(bindings.ok_or(AsBindGroupError::RetryNextUpdate)?) })
    }
}

impl LevelMaterial {
    fn sampler(&self, is_software: bool) -> SamplerDescriptor<'static> {
        let [address_mode_u, address_mode_v] =
            self.clamp.map(|is_clamped| if is_clamped { AddressMode::ClampToEdge } else { AddressMode::Repeat });
        let nearest = SamplerDescriptor { address_mode_u, address_mode_v, ..default() };
        match self.filter {
            Filter::Nearest => SamplerDescriptor { lod_max_clamp: 0.0, ..nearest },
            Filter::Smooth => SamplerDescriptor {
                mag_filter: FilterMode::Linear,
                min_filter: FilterMode::Linear,
                mipmap_filter: MipmapFilterMode::Linear,
                // In software it takes several times as long as all the rest.
                anisotropy_clamp: if is_software { 1 } else { 16 },
                ..nearest
            },
        }
    }
}
