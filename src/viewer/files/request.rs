//! Asking for a path. It can be typed, since a Linux with no desktop portal has no file dialog of its own.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy::prelude::*;

use crate::viewer::commands::{JobKind, Notify, send};
use crate::viewer::jobs::Jobs;
use crate::viewer::settings::preferences::Preferences;
use crate::viewer::shell::notices::Notices;

/// A mistake in a path shows sooner than this. Work that takes longer goes on with the prompt closed.
const TIMEOUT: Duration = Duration::from_millis(1500);

pub(in crate::viewer) fn plugin(app: &mut App) {
    app.init_resource::<PathPrompt>().add_observer(ask).add_systems(Update, close_after_success);
}

/// What a path is wanted for.
#[derive(Clone)]
pub struct PathRequest {
    pub title: &'static str,
    pub wanted: Wanted,
    then: Arc<dyn Fn(&mut World, PathBuf) + Send + Sync>,
}

/// What kind of path is asked for.
#[derive(Clone, PartialEq)]
pub enum Wanted {
    FileToRead,
    Folder,
    /// With a name to suggest.
    FileToWrite(String),
}

impl PathRequest {
    /// `command` makes the command that is sent with the answer.
    pub fn new<E: Event>(
        title: &'static str,
        wanted: Wanted,
        command: impl Fn(PathBuf) -> E + Send + Sync + 'static,
    ) -> Self
    where
        for<'a> E::Trigger<'a>: Default,
    {
        Self { title, wanted, then: Arc::new(move |world, path| send(world, command(path))) }
    }
}

/// The steps of asking the user for a path.
#[derive(Event, Clone)]
pub enum AskPath {
    Typed(PathRequest),
    /// With the desktop's own dialog, where there is one.
    Browse(PathRequest),
    /// That dialog has turned out not to exist.
    NoDialog(PathRequest),
    Answer(PathRequest, PathBuf),
    Cancel,
}

/// The path that is being asked for.
#[derive(Resource, Default)]
pub struct PathPrompt {
    request: Option<PathRequest>,
    /// Rises with each request.
    serial: u64,
    suggestion: PathBuf,
    last_folder: Option<PathBuf>,
    /// When it was answered, and how many errors there had been by then.
    waiting: Option<(Instant, usize)>,
    error: Option<String>,
    lacks_dialog: bool,
}

impl PathPrompt {
    pub fn request(&self) -> Option<&PathRequest> {
        self.request.as_ref()
    }

    pub fn serial(&self) -> u64 {
        self.serial
    }

    pub fn suggestion(&self) -> &Path {
        &self.suggestion
    }

    pub fn last_folder(&self) -> Option<&Path> {
        self.last_folder.as_deref()
    }

    pub fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }

    pub fn is_waiting(&self) -> bool {
        self.waiting.is_some()
    }

    pub fn lacks_dialog(&self) -> bool {
        self.lacks_dialog
    }

    fn open(&mut self, request: &PathRequest, preferences: &Preferences) {
        let usual = || Some(preferences.screenshots()).filter(|folder| folder.is_dir()).or_else(dirs::home_dir);
        self.suggestion = match &request.wanted {
            Wanted::FileToWrite(name) => self.last_folder.clone().or_else(usual).unwrap_or_default().join(name),
            _ => PathBuf::new(),
        };
        (self.request, self.serial, self.waiting, self.error) = (Some(request.clone()), self.serial + 1, None, None);
    }
}

fn ask(
    command: On<AskPath>,
    mut prompt: ResMut<PathPrompt>,
    preferences: Res<Preferences>,
    notices: Res<Notices>,
    mut commands: Commands,
) {
    match command.event().clone() {
        AskPath::Typed(request) => prompt.open(&request, &preferences),
        AskPath::Browse(request) if prompt.lacks_dialog => prompt.open(&request, &preferences),
        // The window's own plugin shows the dialog.
        AskPath::Browse(_) => {}
        AskPath::NoDialog(request) => {
            prompt.lacks_dialog = true;
            if prompt.request.is_none() {
                prompt.open(&request, &preferences);
            }
        }
        AskPath::Answer(request, path) => {
            prompt.last_folder =
                path.parent().filter(|folder| folder.is_dir()).map(Path::to_owned).or(prompt.last_folder.take());
            (prompt.waiting, prompt.error) =
                (prompt.request.as_ref().map(|_| (Instant::now(), notices.errors_so_far())), None);
            commands.queue(move |world: &mut World| (request.then)(world, path));
        }
        AskPath::Cancel => (prompt.request, prompt.waiting) = (None, None),
    }
}

/// A mistake leaves it open, with what was typed.
fn close_after_success(mut prompt: ResMut<PathPrompt>, notices: Res<Notices>, jobs: Res<Jobs>, mut commands: Commands) {
    let Some((since, errors)) = prompt.waiting else { return };
    let is_busy = [JobKind::Load, JobKind::Write, JobKind::Compare, JobKind::Memory]
        .into_iter()
        .any(|kind| jobs.get(kind).is_some());
    if notices.errors_so_far() > errors {
        (prompt.waiting, prompt.error) =
            (None, notices.standing().iter().rfind(|notice| notice.is_error).map(|notice| notice.text.clone()));
        commands.trigger(Notify::Success);
    } else if !is_busy || since.elapsed() > TIMEOUT {
        (prompt.request, prompt.waiting) = (None, None);
    }
}
