//! What passes between the session and the desktop: dropped files, the title, full screen, and when to sleep.

use std::time::Duration;

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::window::{MonitorSelection, PrimaryWindow, WindowMode, WindowResizeConstraints};
use bevy::winit::{UpdateMode, WinitSettings};

use super::{Session, ViewerSystems};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, receive.in_set(ViewerSystems::Receive))
        .add_systems(Last, (dress, photograph, rest).in_set(ViewerSystems::Rest));
}

pub(super) fn primary(session: &Session) -> Window {
    let [width, height] = session.settings.window_size.map(|side| side.clamp(400, 8192));
    Window {
        title: session.title(),
        name: Some("racview".to_owned()),
        resolution: (width, height).into(),
        resize_constraints: WindowResizeConstraints { min_width: 320.0, min_height: 240.0, ..default() },
        ..default()
    }
}

fn receive(mut session: ResMut<Session>, mut drops: MessageReader<FileDragAndDrop>, time: Res<Time<Real>>) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            session.open_any(path_buf);
        }
    }
    session.advance(time.delta_secs());
}

fn dress(
    mut session: ResMut<Session>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    mut exit: MessageWriter<AppExit>,
) {
    let title = session.title();
    let mode = match session.is_full_screen {
        true => WindowMode::BorderlessFullscreen(MonitorSelection::Current),
        false => WindowMode::Windowed,
    };
    if (&window.title, window.mode) != (&title, mode) {
        (window.title, window.mode) = (title, mode);
    }
    if !session.is_full_screen {
        session.settings.window_size = window.size().as_uvec2().into();
    }
    if session.is_quitting {
        exit.write(AppExit::Success);
    }
}

/// A picture with the panels in it, once the dialog that asked for it has gone.
fn photograph(mut session: ResMut<Session>, mut commands: Commands) {
    let Some((frames_left, destination)) = session.window_shot.take() else { return };
    if frames_left > 0 {
        session.window_shot = Some((frames_left - 1, destination));
        return;
    }
    session.awaits_window_shot = true;
    commands.spawn(Screenshot::primary_window()).observe(
        move |shot: On<ScreenshotCaptured>, mut session: ResMut<Session>| {
            session.awaits_window_shot = false;
            let image = shot.image.clone().try_into_dynamic().map(|image| image::DynamicImage::from(image.into_rgb8()));
            let result = image
                .map_err(anyhow::Error::from)
                .and_then(|image| session.deliver(image.into_rgba8(), None, &destination));
            session.report(result);
        },
    );
}

/// With nothing moving, frames come only with input.
fn rest(session: Res<Session>, mut settings: ResMut<WinitSettings>) {
    let mode = match session.patience() {
        Some(Duration::ZERO) => UpdateMode::Continuous,
        wait => UpdateMode::reactive_low_power(wait.unwrap_or(Duration::from_secs(3600))),
    };
    if settings.focused_mode != mode {
        *settings = WinitSettings { focused_mode: mode, unfocused_mode: mode };
    }
}
