//! The desktop's own file dialog.

use std::time::{Duration, Instant};

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use bevy::winit::WINIT_WINDOWS;

use crate::viewer::commands::{JobKind, send};
use crate::viewer::files::request::{AskPath, PathPrompt, PathRequest, Wanted};
use crate::viewer::jobs::{Jobs, StartJob, then};

/// No person cancels sooner, so a dialog that is over by then never showed.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Asked>().add_systems(Update, show).add_observer(
        |command: On<AskPath>, prompt: Res<PathPrompt>, mut asked: ResMut<Asked>| {
            if let (AskPath::Browse(request), false) = (command.event(), prompt.lacks_dialog()) {
                asked.0 = Some(request.clone());
            }
        },
    );
}

#[derive(Resource, Default)]
struct Asked(Option<PathRequest>);

/// On the main thread, where macOS wants it and where the window is.
fn show(
    mut asked: ResMut<Asked>,
    (prompt, jobs): (Res<PathPrompt>, Res<Jobs>),
    window: Single<Entity, With<PrimaryWindow>>,
    _: NonSendMarker,
    mut commands: Commands,
) {
    let Some(request) = asked.0.take().filter(|_| jobs.is_clear_of(JobKind::FileDialog)) else { return };
    let mut dialog = rfd::AsyncFileDialog::new().set_title(request.title);
    if let Some(folder) = prompt.last_folder() {
        dialog = dialog.set_directory(folder);
    }
    dialog = WINIT_WINDOWS.with_borrow(|windows| {
        windows.get_window(*window).into_iter().fold(dialog, |dialog, parent| dialog.set_parent(&**parent))
    });
    let answer: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match &request.wanted {
        Wanted::FileToRead => Box::pin(dialog.pick_file()),
        Wanted::Folder => Box::pin(dialog.pick_folder()),
        Wanted::FileToWrite(name) => Box::pin(dialog.set_file_name(name).save_file()),
    };
    commands.start(JobKind::FileDialog, request.title, move |_| {
        let (started, answer) = (Instant::now(), bevy::tasks::block_on(answer));
        let has_shown = started.elapsed() > QUICKEST_CANCEL;
        then(move |world| match answer {
            Some(file) => send(world, AskPath::Answer(request, file.path().to_owned())),
            None if has_shown => {}
            None => send(world, AskPath::NoDialog(request)),
        })
    });
}
