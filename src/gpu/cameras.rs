//! Runs the two cameras, the level's and the panels', in place of Bevy's `CorePipelinePlugin`.
//!
//! That one brings prepasses, tone mapping and more, whose shaders delay each start and whose systems slow each frame.

use bevy::core_pipeline::core_3d::prepare_core_3d_depth_textures;
use bevy::core_pipeline::schedule::camera_driver;
use bevy::core_pipeline::upscaling::upscaling;
use bevy::core_pipeline::{Core2d, Core3d, Core3dSystems};
use bevy::prelude::*;
use bevy::render::camera::CameraRenderGraph;
use bevy::render::extract_component::ExtractComponentPlugin;
use bevy::render::renderer::{FlushCommands, RenderContext, RenderGraph, RenderGraphSystems, ViewQuery};
use bevy::render::view::ViewTarget;
use bevy::render::{Render, RenderApp, RenderSystems};
use wgpu::TextureFormat;
use wgpu::util::TextureBlitter;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components_with::<Camera3d, CameraRenderGraph>(|| CameraRenderGraph::new(Core3d))
        .register_required_components_with::<Camera2d, CameraRenderGraph>(|| CameraRenderGraph::new(Core2d))
        .add_plugins(ExtractComponentPlugin::<Camera3d>::default());
    let submit = |mut commands: FlushCommands| commands.flush();
    app.sub_app_mut(RenderApp)
        .add_schedule(Core3d::base_schedule())
        .add_schedule(Core2d::base_schedule())
        .add_systems(Render, prepare_core_3d_depth_textures.in_set(RenderSystems::PrepareResources))
        .add_systems(RenderGraph, camera_driver.in_set(RenderGraphSystems::Render))
        .add_systems(RenderGraph, submit.in_set(RenderGraphSystems::Submit))
        .add_systems(Core3d, copy_to_target.after(Core3dSystems::PostProcess))
        // egui's pass is ordered before the system of Bevy's that this one stands for.
        .add_systems(Core2d, copy_to_window.after(upscaling));
}

/// The level is blended in gamma-encoded colours, so its bytes are already those of an sRGB texture.
fn copy_to_target(view: ViewQuery<&ViewTarget>, mut context: RenderContext) {
    let view = view.into_inner();
    let Some(target) = view.out_texture() else { return };
    let (from, to) = (view.main_texture(), target.texture());
    context.command_encoder().copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), to.size());
}

/// A window's format is the desktop's choice, so this copy takes a shader.
fn copy_to_window(
    view: ViewQuery<&ViewTarget>,
    mut blitter: Local<Option<(TextureFormat, TextureBlitter)>>,
    mut context: RenderContext,
) {
    let view = view.into_inner();
    // Asking for the attachment is what makes Bevy present the frame.
    let Some((window, format)) = view.out_texture_color_attachment(None).zip(view.out_texture_view_format()) else {
        return;
    };
    let device = context.render_device().wgpu_device().clone();
    blitter.take_if(|(made_for, _)| *made_for != format);
    let (_, blitter) = blitter.get_or_insert_with(|| (format, TextureBlitter::new(&device, format)));
    blitter.copy(&device, context.command_encoder(), view.main_texture_view(), window.view);
}
