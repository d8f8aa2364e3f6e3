//! Runs the level's plugins on a graphics adapter: for the window, and without one for pictures and films.

mod adapter;
mod background;
mod headless;
mod redraw;
mod target;

pub use adapter::{AdapterChoice, Backend, Gpu};
pub use background::BackgroundRenderer;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::light::cluster::GlobalClusterSettings;
use bevy::light::{DirectionalLightShadowMap, PointLightShadowMap};
use bevy::pbr::PbrPlugin;
use bevy::prelude::*;
use bevy::render::mesh::allocator::MeshAllocatorSettings;
use bevy::render::{RenderApp, RenderPlugin};
pub use headless::Headless;
pub use redraw::RedrawGate;
pub use target::Target;

use crate::stage::LevelPlugin;

/// Bevy's plugins, set to draw with our own device.
pub fn bevy_plugins(gpu: &Gpu) -> bevy::app::PluginGroupBuilder {
    let plugins = DefaultPlugins
        .set(RenderPlugin { render_creation: gpu.for_bevy(), synchronous_pipeline_compilation: true, ..default() })
        .set(PbrPlugin { prepass_enabled: false, add_default_deferred_lighting_plugin: false, ..default() })
        // It would keep a system's error from our log.
        .disable::<bevy::app::PanicHandlerPlugin>();
    // A frame is drawn in the update that asks for it, so that what comes back belongs to that view.
    #[cfg(not(target_family = "wasm"))]
    let plugins = plugins.disable::<bevy::render::pipelined_rendering::PipelinedRenderingPlugin>();
    plugins
}

/// The level, drawn only when it has changed. Add it after [`bevy_plugins`].
pub fn plugin(app: &mut App) {
    // A level has no lights of Bevy's.
    app.insert_resource(PointLightShadowMap { size: 1 })
        .insert_resource(DirectionalLightShadowMap { size: 1 })
        .add_systems(Startup, |mut clusters: ResMut<GlobalClusterSettings>| clusters.gpu_clustering = None)
        .add_plugins((LevelPlugin, redraw::plugin));
    // A slab is copied each time that it grows, and the web allows no large ones.
    let mut slabs = MeshAllocatorSettings::default();
    let sizes = &mut *slabs;
    sizes.min_slab_size = 8 << 20;
    sizes.max_slab_size = 32 << 20;
    sizes.large_threshold = 16 << 20;
    sizes.growth_factor = 4.0;
    app.sub_app_mut(RenderApp).insert_resource(slabs);
}

/// A frame is a few hundred tiny systems, and handing them between threads takes longer than running them.
pub fn run_on_one_thread(app: &mut App) {
    for sub_app in app.sub_apps_mut().iter_mut() {
        for (_, schedule) in sub_app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
    }
}
