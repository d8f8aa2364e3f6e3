//! Asking for a path: with the desktop's own dialog, or typed where there is none.

pub mod prompt;

use super::command::report;
use super::jobs::Jobs;
use super::prelude::*;
pub use crate::platform::input::Wanted;
use crate::platform::output::file_stem;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<PathPrompt>();
}

/// Such as `rac1-03-kerwan`.
pub fn level_stem(world: &World) -> String {
    match world.level() {
        Some(level) => file_stem(&format!("{} {:02} {}", level.game(), level.number(), level.name())),
        None => "racview".to_owned(),
    }
}

/// A file to write, whose name is the open level's with this ending.
pub fn named_after_level(world: &World, ending: &str) -> Wanted {
    Wanted::FileToWrite(level_stem(world) + ending)
}

type UsePath = dyn Fn(&mut World, PathBuf) -> Result<()> + Send + Sync;

/// Asks for a path, and runs the command that is made with it.
#[derive(Clone)]
pub struct AskPath {
    pub title: &'static str,
    pub wanted: Wanted,
    is_typed: bool,
    then: Arc<UsePath>,
}

impl AskPath {
    /// The desktop's own dialog comes first.
    pub fn new<C: Command>(
        title: &'static str,
        wanted: Wanted,
        command: impl Fn(PathBuf) -> C + Send + Sync + 'static,
    ) -> Self {
        Self { title, wanted, is_typed: false, then: Arc::new(move |world, path| command(path).run(world)) }
    }

    /// For a user who has asked to type it.
    pub fn typed(self) -> Self {
        Self { is_typed: true, ..self }
    }
}

impl Command for AskPath {
    fn run(self, world: &mut World) -> Result<()> {
        let prompt = world.resource::<PathPrompt>();
        let usual = || Some(world.settings().screenshots()).filter(|folder| folder.is_dir()).or_else(dirs::home_dir);
        let suggestion = match &self.wanted {
            Wanted::FileToWrite(name) => prompt.last_folder.clone().or_else(usual).unwrap_or_default().join(name),
            Wanted::Source | Wanted::FileToRead | Wanted::Folder => PathBuf::new(),
        };
        let mut prompt = world.resource_mut::<PathPrompt>();
        if prompt.has_native_dialog && !self.is_typed {
            prompt.for_native_dialog = Some(self);
            prompt.typed = None;
        } else {
            prompt.serial += 1;
            prompt.typed = Some(TypedRequest { request: self, suggestion, awaited: None, error: None });
        }
        Ok(())
    }
}

/// The path that is being asked for.
#[derive(Resource, Default)]
pub struct PathPrompt {
    /// A real window sets it, and clears it if the desktop turns out to have none.
    pub has_native_dialog: bool,
    /// A real window takes it from here.
    pub for_native_dialog: Option<AskPath>,
    /// The folder of the last answer.
    pub last_folder: Option<PathBuf>,
    typed: Option<TypedRequest>,
    /// Rises with each request.
    serial: u64,
}

struct TypedRequest {
    request: AskPath,
    suggestion: PathBuf,
    /// The job that is reading the file, whose outcome closes the prompt or shows in it.
    awaited: Option<JobKind>,
    error: Option<String>,
}

impl PathPrompt {
    /// Whether a path is being typed.
    pub fn is_open(&self) -> bool {
        self.typed.is_some()
    }
}

/// What the user says to a request for a path.
pub enum Answer {
    Path(AskPath, PathBuf),
    Cancel,
}

impl Command for Answer {
    fn run(self, world: &mut World) -> Result<()> {
        let Self::Path(request, path) = self else {
            let typed = world.resource_mut::<PathPrompt>().typed.take();
            jobs::cancel(world, typed.and_then(|typed| typed.awaited).as_slice());
            return Ok(());
        };
        if let Some(folder) = path.parent().filter(|folder| folder.is_dir()) {
            world.resource_mut::<PathPrompt>().last_folder = Some(folder.to_owned());
        }
        let started = world.resource::<Jobs>().started();
        let outcome = (request.then)(world, path);
        let awaited = world.resource_mut::<Jobs>().redirect_reader(started, take_reply);
        match (&mut world.resource_mut::<PathPrompt>().into_inner().typed, &outcome) {
            (Some(typed), Ok(())) if awaited.is_some() => {
                typed.awaited = awaited;
                typed.error = None;
            }
            _ => take_reply(world, outcome),
        }
        Ok(())
    }
}

/// A mistake leaves the prompt open, with what was typed.
fn take_reply(world: &mut World, outcome: Result<()>) {
    let typed = &mut world.resource_mut::<PathPrompt>().into_inner().typed;
    match (typed.as_mut(), outcome) {
        (Some(open), Err(error)) => {
            open.awaited = None;
            open.error = Some(format!("{error:#}"));
        }
        (Some(_), Ok(())) => *typed = None,
        (None, outcome) => report(world, outcome),
    }
}
