//! The window. A [`Session`] holds all that is open; each plugin here does one thing to it every frame.

pub mod bench;
mod camera;
pub mod commands;
mod display;
mod modifiers;
mod occlusion;
pub mod panels;
pub mod session;
mod window;

use anyhow::{Result, anyhow, ensure};
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::log::{Level as LogLevel, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::renderer::{RenderAdapter, RenderAdapterInfo, RenderInstance, RenderQueue, WgpuWrapper};
use bevy::render::settings::RenderCreation;

use crate::render::Gpu;
pub use session::Session;

/// The order of a frame. The panels run between `Move` and `Cull`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum ViewerSystems {
    Receive,
    Move,
    Follow,
    Cull,
    Draw,
    Rest,
}

/// Fails, before anything is opened, where no window can be.
pub fn check_display() -> Result<()> {
    let needs_x11 = cfg!(all(unix, not(target_os = "macos")));
    ensure!(
        !needs_x11 || std::env::var_os("DISPLAY").is_some_and(|display| !display.is_empty()),
        "there is no display to open a window on (DISPLAY is not set). Run racview on a desktop, or make a picture \
         without one: racview shot demo -o demo.png"
    );
    Ok(())
}

/// Runs until the window is closed.
pub fn run(session: Session) -> Result<()> {
    ensure!(app(session)?.run().is_success(), "the window closed after an error");
    Ok(())
}

fn app(session: Session) -> Result<App> {
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window::primary(&session)), ..default() })
        .set(RenderPlugin {
            render_creation: renderer(&session.gpu),
            synchronous_pipeline_compilation: true,
            ..default()
        })
        .set(LogPlugin { level: LogLevel::ERROR, filter: "rfd=off".to_owned(), ..default() })
        // The scene is submitted from the main world, and the panels must be drawn after it in the same frame.
        .disable::<PipelinedRenderingPlugin>();
    let mut app = App::new();
    with_plain_failure(|| _ = app.add_plugins(plugins))?;
    app.insert_resource(session)
        .configure_sets(Update, (ViewerSystems::Receive, ViewerSystems::Move).chain())
        .configure_sets(
            Last,
            (ViewerSystems::Follow, ViewerSystems::Cull, ViewerSystems::Draw, ViewerSystems::Rest).chain(),
        )
        .add_plugins((
            window::plugin,
            panels::plugin,
            modifiers::plugin,
            camera::plugin,
            occlusion::plugin,
            display::plugin,
        ));
    // A frame is a few hundred tiny systems, and handing them between threads takes longer than running them.
    for sub_app in app.sub_apps_mut().iter_mut() {
        for (_, schedule) in sub_app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
    }
    Ok(app)
}

/// Bevy and winit panic when the display does not answer or one of its libraries is missing.
fn with_plain_failure(start: impl FnOnce()) -> Result<()> {
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(start));
    std::panic::set_hook(hook);
    result.map_err(|_| {
        anyhow!(
            "cannot open a window: the display does not answer, or a library is missing (on Debian and Ubuntu: \
             libxkbcommon-x11-0, libxcursor1, libxi6, libx11-xcb1). `racview shot` makes pictures without a display"
        )
    })
}

/// Has Bevy draw with the device that the session already has.
fn renderer(gpu: &Gpu) -> RenderCreation {
    RenderCreation::manual(
        gpu.device.clone().into(),
        RenderQueue(WgpuWrapper::new(gpu.queue.clone()).into()),
        RenderAdapterInfo(WgpuWrapper::new(gpu.adapter.get_info())),
        RenderAdapter(WgpuWrapper::new(gpu.adapter.clone()).into()),
        RenderInstance(WgpuWrapper::new(gpu.instance.clone()).into()),
    )
}
