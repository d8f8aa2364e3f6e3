//! The render pass that draws a camera's [`DrawList`], between Bevy's opaque and transparent passes.
//!
//! Bevy's own phases sort by distance or by material, and the games' picture depends on another order.

use bevy::core_pipeline::core_3d::{main_opaque_pass_3d, main_transparent_pass_3d};
use bevy::core_pipeline::{Core3d, Core3dSystems};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::mesh::allocator::MeshAllocator;
use bevy::render::mesh::{RenderMesh, RenderMeshBufferInfo};
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_phase::TrackedRenderPass;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderAdapterInfo, RenderContext, RenderDevice, RenderQueue, ViewQuery};
use bevy::render::view::{ExtractedView, ViewDepthTexture, ViewTarget, ViewUniformOffset, ViewUniforms};
use bevy::render::{GpuResourceAppExt, Render, RenderApp, RenderSystems};

use super::draw_list::{self, Draw, DrawList};
use super::material::GpuMaterial;
use super::pipeline::{LevelPipeline, PipelineKey};

/// A software renderer keeps a few hundred bytes for each triangle until its pass ends.
const MAX_SOFTWARE_PASS_TRIANGLES: usize = 1 << 13;

pub(super) fn plugin(app: &mut App) {
    let Some(render_app) = app.get_sub_app_mut(RenderApp) else { return };
    let draw = draw_level.in_set(Core3dSystems::MainPass).after(main_opaque_pass_3d).before(main_transparent_pass_3d);
    render_app
        .init_gpu_resource::<LevelPipeline>()
        .init_gpu_resource::<SpecializedRenderPipelines<LevelPipeline>>()
        .add_systems(ExtractSchedule, draw_list::extract)
        .add_systems(Render, (choose_pipelines, upload_instances).in_set(RenderSystems::PrepareResources))
        .add_systems(Core3d, draw);
}

/// What a draw names by its ids.
#[derive(SystemParam)]
struct GpuAssets<'w> {
    meshes: Res<'w, RenderAssets<RenderMesh>>,
    slabs: Res<'w, MeshAllocator>,
    materials: Res<'w, RenderAssets<GpuMaterial>>,
    pipelines: Res<'w, PipelineCache>,
}

fn choose_pipelines(
    mut cameras: Query<(&mut DrawList, &ExtractedView, &Msaa)>,
    assets: GpuAssets,
    layouts: Res<LevelPipeline>,
    mut known: ResMut<SpecializedRenderPipelines<LevelPipeline>>,
) {
    for (mut list, view, msaa) in &mut cameras {
        // Lines have materials of their own, so one material has one pipeline.
        for run in list.draws.chunk_by_mut(|first, second| first.material == second.material) {
            let Some(material) = assets.materials.get(run[0].material) else { continue };
            let mut pipeline = None;
            for draw in run {
                let Some(mesh) = assets.meshes.get(draw.mesh) else { continue };
                draw.pipeline = Some(*pipeline.get_or_insert_with(|| {
                    let key = PipelineKey {
                        program: material.program.clone(),
                        topology: mesh.primitive_topology(),
                        format: view.target_format,
                        samples: msaa.samples(),
                    };
                    known.specialize(&assets.pipelines, &layouts, key)
                }));
            }
        }
    }
}

fn upload_instances(mut lists: Query<&mut DrawList>, device: Res<RenderDevice>, queue: Res<RenderQueue>) {
    for mut list in &mut lists {
        // Otherwise each few further instances would take a new buffer.
        let capacity = list.instances.len().next_power_of_two();
        list.instances.reserve(capacity, &device);
        list.instances.write_buffer(&device, &queue);
    }
}

fn draw_level(
    view: ViewQuery<(&DrawList, &ExtractedCamera, &ViewTarget, &ViewDepthTexture, &ViewUniformOffset)>,
    uniforms: Res<ViewUniforms>,
    layouts: Res<LevelPipeline>,
    adapter: Res<RenderAdapterInfo>,
    assets: GpuAssets,
    mut context: RenderContext,
) {
    let (list, camera, target, depth, view_offset) = view.into_inner();
    let (Some(uniforms), Some(instances)) = (uniforms.uniforms.binding(), list.instances.buffer()) else { return };
    let layout = assets.pipelines.get_bind_group_layout(&layouts.view_layout);
    let view = context.render_device().create_bind_group("level view", &layout, &BindGroupEntries::single(uniforms));

    let is_software = adapter.device_type == wgpu::DeviceType::Cpu;
    let max_triangles = if is_software { MAX_SOFTWARE_PASS_TRIANGLES } else { usize::MAX };
    let mut rest = list.draws.as_slice();
    // With nothing to draw, the first pass may still be the one that clears the picture.
    loop {
        let (draws, later) = rest.split_at(assets.draws_within(rest, max_triangles));
        rest = later;
        let mut colour = target.get_color_attachment();
        if !rest.is_empty() {
            colour.resolve_target = None;
        }
        let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
            label: Some("level"),
            color_attachments: &[Some(colour)],
            depth_stencil_attachment: Some(depth.get_attachment(StoreOp::Store)),
            ..default()
        });
        if let Some(viewport) = &camera.viewport {
            pass.set_camera_viewport(viewport);
        }
        pass.set_bind_group(0, &view, &[view_offset.offset]);
        pass.set_vertex_buffer(1, instances.slice(..));
        for draw in draws {
            assets.record(draw, &mut pass);
        }
        if rest.is_empty() {
            return;
        }
    }
}

impl GpuAssets<'_> {
    /// How many of the first draws it takes to reach this many triangles, or else all of them.
    fn draws_within(&self, draws: &[Draw], max_triangles: usize) -> usize {
        let mut triangles: usize = 0;
        for (number, draw) in draws.iter().enumerate() {
            if triangles >= max_triangles {
                return number;
            }
            if let Some(RenderMesh { buffer_info: RenderMeshBufferInfo::Indexed { count, .. }, .. }) =
                self.meshes.get(draw.mesh)
            {
                triangles = triangles.saturating_add((*count as usize / 3).saturating_mul(draw.instances.len()));
            }
        }
        draws.len()
    }

    /// Leaves out a draw that is not ready. The pass itself skips whatever is bound already.
    fn record<'a>(&'a self, draw: &Draw, pass: &mut TrackedRenderPass<'a>) -> Option<()> {
        let pipeline = self.pipelines.get_render_pipeline(draw.pipeline?)?;
        let material = self.materials.get(draw.material)?;
        let index_format = self.meshes.get(draw.mesh)?.index_format()?;
        let vertices = self.slabs.mesh_vertex_slice(&draw.mesh)?;
        let indices = self.slabs.mesh_index_slice(&draw.mesh)?;
        pass.set_render_pipeline(pipeline);
        pass.set_bind_group(1, &material.bind_group, &[]);
        pass.set_vertex_buffer(0, vertices.buffer.slice(..));
        pass.set_index_buffer(indices.buffer.slice(..), index_format);
        pass.draw_indexed(indices.range, vertices.range.start as i32, draw.instances.clone());
        Some(())
    }
}
