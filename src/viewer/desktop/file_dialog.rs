//! The system's own file dialog.

use bevy::prelude::{Entity, With};
use bevy::window::PrimaryWindow;
use bevy::winit::WINIT_WINDOWS;

use crate::platform::dialogs::FileDialog;
use crate::platform::input::Choice;
use crate::viewer::files::{Answer, PathPrompt};
use crate::viewer::jobs::Jobs;
use crate::viewer::prelude::*;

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
    let folder = world.resource::<PathPrompt>().last_folder.clone();
    let window = world.query_filtered::<Entity, With<PrimaryWindow>>().single(world).ok();
    let dialog = WINIT_WINDOWS.with_borrow(|windows| {
        let parent = window.and_then(|window| windows.get_window(window)).map(|parent| &**parent);
        FileDialog::show(request.title, &request.wanted, folder.as_deref(), parent)
    });
    jobs::start(world, JobKind::FileDialog, request.title, dialog, move |world, choice| match choice {
        Choice::Path(path) => Answer::Path(request, path).run(world),
        Choice::Cancelled => Ok(()),
        Choice::NoDialog => {
            world.resource_mut::<PathPrompt>().has_native_dialog = false;
            request.run(world)
        }
    });
}

impl Request for FileDialog {
    type Reply = Choice;

    async fn run(self, _: &Progress) -> Result<Choice> {
        Ok(self.answer().await)
    }
}
