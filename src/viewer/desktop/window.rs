//! What passes between the viewer and the desktop: dropped files, the title, the size, when to sleep, and closing.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::window::{Monitor, PrimaryMonitor, PrimaryWindow, WindowCloseRequested, WindowMode, WindowResizeConstraints};
use bevy::winit::{EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent};

use super::display::Display;
use super::steering::Steering;
use crate::gpu::RedrawGate;
use crate::platform::output::OutputFile;
use crate::platform::store;
use crate::stage::{LevelSystems, LevelView};
use crate::viewer::camera::navigation::Clocks;
use crate::viewer::commands::{Capture, Desktop, Destination, JobKind, Notify, Open, Report, send};
use crate::viewer::files::request::PathPrompt;
use crate::viewer::jobs::{Jobs, Waker};
use crate::viewer::levels::loading::Opened;
use crate::viewer::problems::repair::Edits;
use crate::viewer::route::state::RouteState;
use crate::viewer::settings::preferences::{ChangeSettings, ConfigFolder, Preferences};

/// Frames that a dialog takes to leave the screen.
const FRAMES_BEFORE_A_SCREENSHOT: u8 = 3;

pub(super) fn plugin(app: &mut App) {
    let proxy = (**app.world().resource::<EventLoopProxyWrapper>()).clone();
    app.insert_resource(Waker(Arc::new(move || _ = proxy.send_event(WinitUserEvent::WakeUp))))
        .init_resource::<Outcome>()
        .init_resource::<WindowState>()
        .add_observer(carry_out)
        .add_systems(Update, (receive, fit_the_screen, set_icon, photograph))
        // Before `Last`, where a change reaches the desktop. No further frame may come.
        .add_systems(PostUpdate, (set_title, close).after(LevelSystems::Load))
        .add_systems(Last, rest);

    let [width, height] = app.world().resource::<Preferences>().window_size.map(|side| side.clamp(400, 8192));
    let world = app.world_mut();
    world.query::<&mut Window>().iter_mut(world).for_each(|mut window| window.resolution = (width, height).into());
}

pub fn primary_window() -> Window {
    let resize_constraints = WindowResizeConstraints { min_width: 320.0, min_height: 240.0, ..default() };
    Window { title: "racview".to_owned(), name: Some("racview".to_owned()), resize_constraints, ..default() }
}

/// How the window's run went. It outlives the app.
#[derive(Resource, Clone, Default)]
pub struct Outcome(Arc<Mutex<(u32, Option<String>)>>);

impl Outcome {
    fn state(&self) -> std::sync::MutexGuard<'_, (u32, Option<String>)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// An adapter that cannot present fails within the first frames.
    pub fn has_shown_anything(&self) -> bool {
        self.state().0 > 4
    }

    pub fn error(&self) -> Option<String> {
        self.state().1.clone()
    }
}

#[derive(Resource, Default)]
struct WindowState {
    is_closing: bool,
    /// Frames to wait before a picture of the whole window, and where that goes.
    screenshot: Option<(u8, Destination)>,
    awaits_screenshot: bool,
}

fn carry_out(
    command: On<Desktop>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    mut state: ResMut<WindowState>,
) {
    match command.event() {
        Desktop::ToggleFullScreen if window.mode == WindowMode::Windowed => {
            window.mode = WindowMode::BorderlessFullscreen(MonitorSelection::Current)
        }
        Desktop::ToggleFullScreen => window.mode = WindowMode::Windowed,
        Desktop::Quit => state.is_closing = true,
        Desktop::Screenshot(to) => state.screenshot = Some((FRAMES_BEFORE_A_SCREENSHOT, to.clone())),
    }
}

fn receive(
    mut drops: MessageReader<FileDragAndDrop>,
    mut closes: MessageReader<WindowCloseRequested>,
    mut commands: Commands,
) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            commands.trigger(Open::Path(path_buf.clone()));
        }
    }
    closes.read().for_each(|_| commands.trigger(Desktop::Quit));
}

/// Once, when the screens are known. It leaves room for a title bar and a task bar.
fn fit_the_screen(
    monitors: Query<(&Monitor, Has<PrimaryMonitor>)>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    mut is_done: Local<bool>,
) {
    let Some((monitor, _)) = monitors.iter().max_by_key(|(_, is_primary)| *is_primary).filter(|_| !*is_done) else {
        return;
    };
    *is_done = true;
    let screen = monitor.physical_size().as_vec2() / window.scale_factor();
    if screen.min_element() >= 320.0 && window.size().cmpgt(screen).any() {
        let size = window.size().min(screen - Vec2::new(16.0, 80.0));
        window.resolution.set(size.x, size.y);
        window.position.center(MonitorSelection::Primary);
    }
}

/// Bevy has no setting for it. macOS takes its icon from the bundle.
fn set_icon(mut created: MessageReader<bevy::window::WindowCreated>, _: bevy::ecs::system::NonSendMarker) -> Result {
    for created in created.read() {
        let picture =
            image::load_from_memory(include_bytes!("../../../assets/icon.png"))?.thumbnail(64, 64).into_rgba8();
        let icon = winit::window::Icon::from_rgba(picture.into_raw(), 64, 64)?;
        bevy::winit::WINIT_WINDOWS
            .with_borrow(|windows| windows.get_window(created.window).map(|window| window.set_window_icon(Some(icon))));
    }
    Ok(())
}

fn set_title(opened: Res<Opened>, mut window: Single<&mut Window, With<PrimaryWindow>>) {
    if opened.is_changed() {
        window.title = opened.title();
    }
}

/// A picture with the panels in it, once the dialog that asked for it has gone.
fn photograph(mut state: ResMut<WindowState>, mut commands: Commands) {
    let Some((frames_left, to)) = state.screenshot.take() else { return };
    if frames_left > 0 {
        return state.screenshot = Some((frames_left - 1, to));
    }
    state.awaits_screenshot = true;
    commands.spawn(Screenshot::primary_window()).observe(
        move |shot: On<ScreenshotCaptured>, mut state: ResMut<WindowState>, mut commands: Commands| {
            state.awaits_screenshot = false;
            if let Some(image) = commands.report(shot.image.clone().try_into_dynamic().map_err(anyhow::Error::from)) {
                commands.trigger(Capture::Window(
                    image::DynamicImage::from(image.into_rgb8()).into_rgba8().into(),
                    to.clone(),
                ));
            }
        },
    );
}

/// Keeps the user's work, whether they close the window or the adapter fails.
fn close(world: &mut World, windows: &mut QueryState<&Window, With<PrimaryWindow>>) {
    let (outcome, error) = (world.resource::<Outcome>().clone(), world.resource::<RedrawGate>().error());
    outcome.state().0 += u32::from(error.is_none());
    if !std::mem::take(&mut world.resource_mut::<WindowState>().is_closing) && error.is_none() {
        return;
    }
    let (opened, window) = (world.resource::<Opened>(), windows.single(world).ok());
    let remember = world.resource::<Preferences>().changed(|settings| {
        if let Some(open) = opened.source().filter(|open| open.path.to_str().is_some()) {
            settings.last_source = Some(open.path.clone());
            settings.last_view = serde_json::to_string(&opened.saved_view(&world.resource::<LevelView>().0)).ok();
        }
        if let Some(window) = window.filter(|window| window.mode == WindowMode::Windowed) {
            settings.window_size = window.size().as_uvec2().into();
        }
    });
    send(world, remember);
    send(world, ChangeSettings::Save);

    if error.is_none() && world.resource::<Edits>().is_unsaved() && !world.contains_resource::<HasWarned>() {
        world.insert_resource(HasWarned);
        return send(
            world,
            Notify::Warning(
                "your changed occlusion is not saved. Save a copy in the Audit tab, or close again to drop it"
                    .to_owned(),
            ),
        );
    }
    let rescued = rescue(world, error.is_some());
    outcome.state().1 = error.map(|error| format!("{error}. Your settings, bookmarks and view are saved{rescued}"));
    world.resource_mut::<Jobs>().end();
    world.write_message(AppExit::Success);
}

/// The user has been told once that closing would drop something.
#[derive(Resource)]
struct HasWarned;

/// Writes what is not saved into the settings folder, and says where.
fn rescue(world: &World, with_occlusion: bool) -> String {
    let (Some(folder), mut said) = (&world.resource::<ConfigFolder>().0, String::new()) else { return String::new() };
    let (routes, path) = (world.resource::<RouteState>(), folder.join("last-route.json"));
    if routes.is_unsaved()
        && OutputFile::create(&path, &[]).and_then(|file| store::write_to(file, routes.route())).is_ok()
    {
        said += &format!(", and your route is in {}", path.display());
    }
    // A copy of a whole disc would take minutes, and gigabytes that nobody asked for.
    let open = world.resource::<Opened>().source().filter(|open| with_occlusion && !open.source.is_disc());
    if let Some((open, edited)) = open.zip(world.resource::<Edits>().get()) {
        let path = folder.join("rescued-occlusion.wad");
        if edited.save(&open.source, &path, &default()).is_ok() {
            said += &format!(", and your changed occlusion is in {}", path.display());
        }
    }
    said
}

/// With nothing moving, frames come only with input.
fn rest(
    (state, shutter, display, steering): (Res<WindowState>, Res<RedrawGate>, Res<Display>, Res<Steering>),
    (clocks, routes, jobs, prompt): (Res<Clocks>, Res<RouteState>, Res<Jobs>, Res<PathPrompt>),
    (opened, view, outcome): (Res<Opened>, Res<LevelView>, Res<Outcome>),
    gamepads: Query<(), With<Gamepad>>,
    mut settings: ResMut<WinitSettings>,
) {
    let is_moving =
        steering.is_moving() || clocks.is_level_playing() || clocks.is_solo_playing() || routes.is_playing();
    // A frame follows each drawn one, to show its counts and to time it.
    let is_drawing =
        opened.loaded().is_some() && (shutter.is_waiting() || view.is_changed() || display.has_just_drawn());
    let is_busy = is_moving
        || is_drawing
        || state.screenshot.is_some()
        || state.awaits_screenshot
        || !outcome.has_shown_anything();
    let has_a_bar = jobs
        .running()
        .any(|job| !matches!(job.kind, JobKind::FileDialog | JobKind::Prepare | JobKind::Thumbnail | JobKind::Still));
    // A gamepad does not wake the loop.
    let waits = [
        (!gamepads.is_empty(), 30),
        (routes.is_recording() || display.is_settling(), 50),
        (has_a_bar || prompt.is_waiting(), 200),
    ];
    let wait = waits.into_iter().find(|(applies, _)| *applies).map_or(3_600_000, |(_, milliseconds)| milliseconds);
    let mode =
        if is_busy { UpdateMode::Continuous } else { UpdateMode::reactive_low_power(Duration::from_millis(wait)) };
    if settings.focused_mode != mode {
        *settings = WinitSettings { focused_mode: mode, unfocused_mode: mode };
    }
}
