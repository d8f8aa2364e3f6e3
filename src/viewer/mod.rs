//! The window.
//!
//! Each folder is one feature, with its state, its commands and its panel. Panels only read, and send a
//! [`command::Command`]. `desktop` is what needs a real window: the picture, the keyboard, the pointer and native dialogs.

// Systems take their resources by long types.
#![allow(clippy::type_complexity)]

pub mod actions;
pub mod bench;
pub mod camera;
pub mod capture;
pub mod command;
mod desktop;
pub mod failure;
pub mod files;
pub mod game;
pub mod inspector;
pub mod jobs;
pub mod levels;
pub mod library;
pub mod measure;
pub mod objects;
pub mod occlusion;
#[cfg(target_family = "wasm")]
mod page;
pub mod palette;
pub mod places;
mod prelude;
pub mod problems;
pub mod route;
pub mod search;
pub mod settings;
pub mod shell;
pub mod ui;
pub mod viewport;
pub mod work;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use bevy::log::{Level as LogLevel, LogPlugin};
use bevy::prelude::*;

use self::command::{ViewerState, send};
use self::game::FollowGame;
use self::levels::{Open, OpenSource, fresh_view};
use self::settings::ConfigFolder;
use self::viewport::Graphics;
use crate::gpu::{self, AdapterChoice, BackgroundRenderer, Gpu};
use crate::tools::picture::flags::ViewFlags;
use crate::tools::picture::request::ViewRequest;
use crate::view::saved::SavedView;

/// What the window opens with.
#[derive(Clone, Default)]
pub struct Start {
    pub source: Option<Arc<OpenSource>>,
    pub level: Option<u32>,
    pub saved: Option<SavedView>,
    pub flags: ViewFlags,
    /// Sent once the source is open.
    pub game: Option<FollowGame>,
    /// Where settings are kept. With none, nothing is.
    pub folder: Option<PathBuf>,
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

/// Why the window closed by itself.
pub struct Failure {
    pub error: anyhow::Error,
    /// It never showed anything, so another adapter may do better.
    pub is_at_start: bool,
}

/// Runs until the window is closed.
pub fn run(gpu: Gpu, start: Start) -> Result<(), Failure> {
    let mut app = app(gpu, start).map_err(|error| Failure { error, is_at_start: false })?;
    let outcome = app.world().resource::<desktop::Outcome>().clone();
    // Bevy panics on an adapter that cannot show a window.
    let has_panicked = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| app.run())).is_err();
    let error = outcome.error().or_else(|| has_panicked.then(failure::last_panic));
    error.map_or(Ok(()), |error| Err(Failure { error: anyhow!(error), is_at_start: !outcome.has_shown_anything() }))
}

fn app(gpu: Gpu, start: Start) -> Result<App> {
    let plugins = gpu::bevy_plugins(&gpu)
        .set(WindowPlugin { primary_window: Some(desktop::primary_window()), close_when_requested: false, ..default() })
        .set(LogPlugin { level: LogLevel::ERROR, filter: "rfd=off".to_owned(), ..default() });
    let mut app = App::new();
    // Bevy and winit panic when the display does not answer or one of its libraries is missing.
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| _ = app.add_plugins(plugins))).map_err(|_| {
        anyhow!(
            "cannot open a window: the display does not answer, or a library is missing (on Debian and Ubuntu: \
             libxkbcommon-x11-0, libxcursor1, libxi6, libx11-xcb1). `racview shot` makes pictures without a display"
        )
    })?;
    app.add_plugins(gpu::plugin);
    add_state(&mut app, gpu.name(), gpu.is_software(), gpu.choice.clone(), start.folder.clone());
    app.insert_resource(gpu).add_plugins(desktop::plugin);
    begin(app.world_mut(), start)?;
    gpu::run_on_one_thread(&mut app);
    Ok(app)
}

/// The viewer's state and the level's entities, with no window and no renderer. Pictures still work.
pub fn app_without_window(start: Start) -> Result<App> {
    let mut app = scene_without_renderer();
    app.world_mut().spawn((crate::stage::LevelCamera, crate::stage::ViewDriven::default(), Msaa::Off));
    add_state(&mut app, "none".to_owned(), false, AdapterChoice::default(), start.folder.clone());
    app.finish();
    gpu::run_on_one_thread(&mut app);
    begin(app.world_mut(), start).map(|()| app)
}

/// Only the level's entities, and what decides their visibility.
pub fn scene_without_renderer() -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), bevy::time::TimePlugin, AssetPlugin::default(), TransformPlugin))
        .add_plugins((ImagePlugin::default(), bevy::mesh::MeshPlugin, bevy::camera::CameraPlugin))
        .init_asset::<Shader>()
        .init_asset::<bevy::render::storage::ShaderBuffer>()
        .add_plugins(crate::stage::LevelPlugin);
    app
}

fn add_state(app: &mut App, adapter: String, is_software: bool, choice: AdapterChoice, folder: Option<PathBuf>) {
    app.insert_resource(Graphics { adapter, is_software, renderer: Arc::new(BackgroundRenderer::new(choice)) })
        .insert_resource(ConfigFolder(folder))
        .add_plugins(add_features);
}

fn begin(world: &mut World, start: Start) -> Result<()> {
    let Some(source) = start.source else {
        // A page goes by its address.
        if !crate::platform::IS_BROWSER && !world.settings().has_been_welcomed {
            send(world, Open::Path(crate::disc::DEMO.into()));
        }
        return Ok(());
    };
    let is_saved_view = start.saved.is_some();
    let saved = start.saved.unwrap_or_else(|| SavedView { view: fresh_view(world), ..default() });
    let request = ViewRequest::new(&source.source, &saved, start.level, start.flags)?.into();
    send(world, Open::AtStart { source, request, is_saved_view, game: start.game });
    Ok(())
}

fn add_features(app: &mut App) {
    // The others read the settings as they are built, and may have something to say.
    app.add_plugins((shell::plugin, jobs::plugin, settings::plugin, ui::plugin, files::plugin, actions::plugin))
        .add_plugins((levels::plugin, library::plugin, work::plugin, camera::plugin, viewport::plugin, measure::plugin))
        .add_plugins((objects::plugin, inspector::plugin, search::plugin, places::plugin, occlusion::plugin))
        .add_plugins((problems::plugin, route::plugin, game::plugin, capture::plugin));
}
