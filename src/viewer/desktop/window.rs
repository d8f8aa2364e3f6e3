//! What passes between the viewer and the desktop: dropped files, the title, the size, when to sleep, and closing.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::window::{
    Monitor, PrimaryMonitor, PrimaryWindow, RequestRedraw, WindowCloseRequested, WindowMode, WindowResizeConstraints,
    WindowResized,
};
use bevy::winit::{EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent};

use super::display::Display;
use super::pointer::Pointer;
use super::steering::Steering;
use crate::gpu::RedrawGate;
use crate::platform::jobs::Waker;
use crate::platform::{IS_BROWSER, dialogs, is_worked_by_touch};
use crate::stage::LevelSystems;
use crate::viewer::camera::Motion;
use crate::viewer::capture::{Capture, Destination};
use crate::viewer::command::{Command, ViewerState, report, send};
use crate::viewer::jobs::Jobs;
use crate::viewer::levels::{self, LevelOpened, Open};
use crate::viewer::route::RouteState;
use crate::viewer::settings::change_settings;
use crate::viewer::shell::notices::Notices;
use crate::viewer::shell::{Desktop, DesktopRequests, Quit};
use crate::viewer::ui::pictures::Thumbnails;
use crate::viewer::viewport::Clocks;
use crate::viewer::work;

/// Frames that a menu takes to leave the screen.
const FRAMES_BEFORE_A_SCREENSHOT: u8 = 3;
/// An adapter that cannot present fails within this many frames.
const TRIAL_FRAMES: u32 = 4;

pub(super) fn plugin(app: &mut App) {
    let proxy = (**app.world().resource::<EventLoopProxyWrapper>()).clone();
    app.world_mut().resource_mut::<Jobs>().waker = Waker::new(move || _ = proxy.send_event(WinitUserEvent::WakeUp));
    app.init_resource::<Outcome>()
        .init_resource::<WindowPicture>()
        .add_systems(LevelOpened, set_title)
        .add_systems(Update, (receive, fit_the_screen, set_icon, photograph, follow_resize))
        // Before `Last`, where a change reaches the desktop. No further frame may come.
        .add_systems(PostUpdate, (remember_size, carry_out_requests).chain().after(LevelSystems::Load))
        .add_systems(Last, rest);
    let [width, height] = app.world().settings().window_size.map(|side| side.clamp(400, 8192));
    if !IS_BROWSER && let Some(mut window) = window_of(app.world_mut()) {
        window.resolution = (width, height).into();
    }
}

/// The window as it is first made.
pub fn primary_window() -> Window {
    let resize_constraints = WindowResizeConstraints { min_width: 320.0, min_height: 240.0, ..default() };
    Window {
        title: "racview".to_owned(),
        name: Some("racview".to_owned()),
        resize_constraints,
        canvas: Some("#view".to_owned()),
        // A page leaves the browser its keys, and its script holds back the few that are ours. But bevy_egui brings up
        // a phone's keyboard only with this on.
        prevent_default_event_handling: is_worked_by_touch(),
        ..default()
    }
}

fn window_of(world: &mut World) -> Option<Mut<'_, Window>> {
    world.query_filtered::<&mut Window, With<PrimaryWindow>>().single_mut(world).ok()
}

/// How the window's run went. It outlives the app.
#[derive(Resource, Clone, Default)]
pub struct Outcome(Arc<Mutex<Run>>);

#[derive(Default)]
struct Run {
    good_frames: u32,
    error: Option<String>,
}

impl Outcome {
    fn run(&self) -> MutexGuard<'_, Run> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether the adapter has proved that it can show a window.
    pub fn has_shown_anything(&self) -> bool {
        self.run().good_frames > TRIAL_FRAMES
    }

    /// Why the window closed by itself.
    pub fn error(&self) -> Option<String> {
        self.run().error.clone()
    }
}

/// How far a picture of the whole window has come.
#[derive(Resource, Default, PartialEq)]
enum WindowPicture {
    #[default]
    NotWanted,
    After {
        frames: u8,
        to: Destination,
    },
    Awaited,
}

fn receive(
    mut drops: MessageReader<FileDragAndDrop>,
    mut closes: MessageReader<WindowCloseRequested>,
    mut commands: Commands,
) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            let path = path_buf.clone();
            commands.queue(move |world: &mut World| send(world, Open::Path(path)));
        }
    }
    if closes.read().count() > 0 {
        commands.queue(|world: &mut World| send(world, Quit));
    }
}

/// Once, when the screens are known. It leaves room for a title bar and a task bar.
fn fit_the_screen(
    monitors: Query<(&Monitor, Has<PrimaryMonitor>)>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    mut is_done: Local<bool>,
) {
    let Some((monitor, _)) = monitors.iter().max_by_key(|(_, is_primary)| *is_primary) else { return };
    if std::mem::replace(&mut *is_done, true) {
        return;
    }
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
        bevy::winit::WINIT_WINDOWS.with_borrow(|windows| {
            if let Some(window) = windows.get_window(created.window) {
                window.set_window_icon(Some(icon));
            }
        });
    }
    Ok(())
}

fn set_title(world: &mut World) {
    let title = levels::title(world);
    if let Some(mut window) = window_of(world) {
        window.title = title;
    }
}

/// A size is kept once it has lasted a frame, so that dragging the window's edge does not write at every step.
fn remember_size(world: &mut World, mut last: Local<UVec2>) {
    let Some(window) = window_of(world).filter(|window| window.mode == WindowMode::Windowed) else { return };
    let size = window.size().as_uvec2();
    if std::mem::replace(&mut *last, size) == size {
        change_settings(world, |settings| settings.window_size = size.into());
    }
}

fn photograph(mut picture: ResMut<WindowPicture>, mut commands: Commands) {
    let WindowPicture::After { frames, to } = &mut *picture else { return };
    if *frames > 0 {
        *frames -= 1;
        return;
    }
    let to = to.clone();
    *picture = WindowPicture::Awaited;
    commands.spawn(Screenshot::primary_window()).observe(
        move |shot: On<ScreenshotCaptured>, mut commands: Commands| {
            let (image, to) = (shot.image.clone().try_into_dynamic(), to.clone());
            commands.queue(move |world: &mut World| {
                world.insert_resource(WindowPicture::NotWanted);
                // The window's alpha means nothing.
                let opaque = image.map(|image| image::DynamicImage::from(image.into_rgb8()).into_rgba8());
                let outcome =
                    opaque.map_err(anyhow::Error::from).and_then(|image| Capture::Window(image, to).run(world));
                report(world, outcome);
            });
        },
    );
}

fn carry_out_requests(world: &mut World) {
    let outcome = world.resource::<Outcome>().clone();
    if let Some(error) = world.resource::<RedrawGate>().error() {
        outcome.run().error = Some(format!("{error}. Your work is kept, and the next start offers it back"));
        return close(world);
    }
    outcome.run().good_frames += 1;
    for request in std::mem::take(&mut world.resource_mut::<DesktopRequests>().0) {
        match request {
            Desktop::Close => close(world),
            Desktop::Screenshot(to) => {
                world.insert_resource(WindowPicture::After { frames: FRAMES_BEFORE_A_SCREENSHOT, to })
            }
            Desktop::OpenFolder(folder) => {
                let opened = dialogs::open_folder(&folder);
                report(world, opened.map_err(|error| error.context(format!("cannot show {}", folder.display()))));
            }
            Desktop::ToggleFullScreen => {
                if let Some(mut window) = window_of(world) {
                    window.mode = match window.mode {
                        WindowMode::Windowed => WindowMode::BorderlessFullscreen(MonitorSelection::Current),
                        _ => WindowMode::Windowed,
                    };
                }
            }
        }
    }
}

/// egui learns of a new size only in the next frame, which would otherwise wait for input.
fn follow_resize(mut resized: MessageReader<WindowResized>, mut redraw: MessageWriter<RequestRedraw>) {
    if resized.read().last().is_some() {
        redraw.write(RequestRedraw);
    }
}

fn close(world: &mut World) {
    work::keep_all(world);
    world.resource_mut::<Jobs>().end();
    world.write_message(AppExit::Success);
}

/// Whether the user, a route or a glide is moving the camera.
pub fn is_moving(world: &World) -> bool {
    world.resource::<Steering>().is_moving
        || world.resource::<Pointer>().is_pressed()
        || world.resource::<RouteState>().is_playing()
        || world.resource::<Motion>().is_moving()
}

/// With nothing moving, frames come only with input, and thumbnails have their turn.
fn rest(world: &mut World, gamepads: &mut QueryState<(), With<Gamepad>>) {
    let (gate, display) = (world.resource::<RedrawGate>(), world.resource::<Display>());
    let (clocks, routes) = (world.resource::<Clocks>(), world.resource::<RouteState>());
    let is_playing = clocks.is_level_playing || clocks.is_solo_playing || routes.is_playing();
    // A frame follows each drawn one, to show its counts and to time it.
    let is_drawing = world.loaded().is_some()
        && (gate.is_waiting() || display.has_just_drawn() || world.resource::<Motion>().is_moving());
    let is_busy = world.resource::<Steering>().is_moving
        || is_playing
        || is_drawing
        || *world.resource::<WindowPicture>() != WindowPicture::NotWanted
        || !world.resource::<Outcome>().has_shown_anything();
    let milliseconds = if gamepads.iter(world).next().is_some() {
        // A gamepad does not wake the loop.
        30
    } else if routes.is_recording() || display.is_settling() {
        50
    } else if world.resource::<Jobs>().running().any(|job| job.kind.is_shown()) {
        200
    } else if world.resource::<Notices>().all().iter().any(|notice| !notice.is_standing()) {
        1000
    } else {
        3_600_000
    };
    let may_draw = gate.pictures() > 0 && !is_moving(world);
    let has_become_free = may_draw && !std::mem::replace(&mut world.resource_mut::<Thumbnails>().may_draw, may_draw);
    world.resource_mut::<Thumbnails>().may_draw = may_draw;
    let mode = if is_busy || has_become_free {
        UpdateMode::Continuous
    } else {
        UpdateMode::reactive_low_power(Duration::from_millis(milliseconds))
    };
    if world.resource::<WinitSettings>().focused_mode != mode {
        world.insert_resource(WinitSettings { focused_mode: mode, unfocused_mode: mode });
    }
}
