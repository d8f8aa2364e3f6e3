//! The desktop's own file dialog.

use std::pin::Pin;
use std::time::Duration;

use bevy::prelude::{Entity, With};
use bevy::window::PrimaryWindow;
use bevy::winit::WINIT_WINDOWS;

use crate::platform::jobs::Instant;
use crate::viewer::files::{Answer, PathPrompt, Wanted};
use crate::viewer::jobs::Jobs;
use crate::viewer::prelude::*;

/// rfd gives the same answer for a dialog that was cancelled and for a Linux that has none. No person cancels sooner
/// than this.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

pub(super) fn plugin(app: &mut App) {
    app.world_mut().resource_mut::<PathPrompt>().has_native_dialog = true;
    app.add_systems(Update, show);
}

/// An exclusive system runs on the main thread, where macOS wants it and where the window is.
fn show(world: &mut World) {
    let Some(request) = world.resource_mut::<PathPrompt>().for_native_dialog.take() else { return };
    if !world.resource::<Jobs>().is_clear_of(JobKind::FileDialog) {
        return;
    }
    let mut dialog = rfd::AsyncFileDialog::new().set_title(request.title);
    if let Some(folder) = &world.resource::<PathPrompt>().last_folder {
        dialog = dialog.set_directory(folder);
    }
    let window = world.query_filtered::<Entity, With<PrimaryWindow>>().single(world).ok();
    dialog = WINIT_WINDOWS.with_borrow(|windows| match window.and_then(|window| windows.get_window(window)) {
        Some(parent) => dialog.set_parent(&**parent),
        None => dialog,
    });
    let answer: Pin<Box<dyn Future<Output = _> + Send>> = match &request.wanted {
        Wanted::FileToRead => Box::pin(dialog.pick_file()),
        Wanted::Folder => Box::pin(dialog.pick_folder()),
        Wanted::FileToWrite(name) => Box::pin(dialog.set_file_name(name).save_file()),
    };
    let wait = task(move || {
        let started = Instant::now();
        let path = bevy::tasks::block_on(answer).map(|file| file.path().to_owned());
        Ok((path, started.elapsed() > QUICKEST_CANCEL))
    });
    jobs::start(world, JobKind::FileDialog, request.title, wait, move |world, (path, was_seen)| match path {
        Some(path) => Answer::Path(request, path).run(world),
        None if was_seen => Ok(()),
        None => {
            world.resource_mut::<PathPrompt>().has_native_dialog = false;
            request.run(world)
        }
    });
}
