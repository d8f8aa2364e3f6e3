//! Runs the level's plugins on a graphics adapter: for the window, and without one for pictures and films.

mod adapter;
mod background;
mod cameras;
mod headless;
mod redraw;
mod target;

pub use adapter::{AdapterChoice, Backend, Gpu};
pub use background::BackgroundRenderer;
use bevy::app::PluginGroupBuilder;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::render::mesh::allocator::MeshAllocatorSettings;
use bevy::render::{RenderApp, RenderPlugin};
pub use headless::Headless;
pub use redraw::RedrawGate;
pub use target::Target;

use crate::stage::LevelPlugin;

/// Those of Bevy's default plugins that racview uses, set to draw with our own device.
///
/// A level needs none of Bevy's lights and materials. Rendering is not pipelined, so that a frame is drawn in the update
/// that asks for it, and what comes back belongs to that view.
pub fn bevy_plugins(gpu: &Gpu) -> PluginGroupBuilder {
    let plugins = PluginGroupBuilder::start::<DefaultPlugins>()
        .add(bevy::log::LogPlugin::default())
        .add(TaskPoolPlugin::default())
        .add(bevy::diagnostic::FrameCountPlugin)
        .add(bevy::time::TimePlugin)
        .add(TransformPlugin)
        .add(bevy::input::InputPlugin)
        .add(WindowPlugin::default())
        .add(bevy::a11y::AccessibilityPlugin)
        .add(AssetPlugin::default())
        .add(bevy::winit::WinitPlugin::default())
        .add(RenderPlugin { render_creation: gpu.for_bevy(), synchronous_pipeline_compilation: true, ..default() })
        .add(ImagePlugin::default())
        .add(bevy::mesh::MeshPlugin)
        .add(bevy::camera::CameraPlugin);
    #[cfg(any(unix, windows))]
    let plugins = plugins.add(bevy::app::TerminalCtrlCHandlerPlugin);
    #[cfg(feature = "gamepad")]
    let plugins = plugins.add(bevy::gilrs::GilrsPlugin);
    plugins
}

/// The level, drawn only when it has changed. Add it after [`bevy_plugins`].
pub fn plugin(app: &mut App) {
    app.add_plugins((cameras::plugin, LevelPlugin, redraw::plugin));
    // It looks through every entity for a changed `Transform`, on other threads, and a level's move nothing.
    app.insert_resource(StaticTransformOptimizations::Disabled);
    // A slab is copied each time that it grows, and the web allows no large ones.
    let mut slabs = MeshAllocatorSettings::default();
    let sizes = &mut *slabs;
    sizes.min_slab_size = 2 << 20;
    sizes.max_slab_size = 32 << 20;
    sizes.large_threshold = 16 << 20;
    sizes.growth_factor = 2.0;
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
