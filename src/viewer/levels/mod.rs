//! Opening sources and levels: the start page, the gallery, and reading a file again when it changes.
//!
//! The level on show is the stage's `CurrentLevel`. This holds only what the stage does not know about it.

pub mod gallery;
pub mod link;
mod loading;
mod open;
pub mod start_page;

use bevy::ecs::schedule::ScheduleLabel;
pub use open::{Open, show_variant};

use super::jobs::Jobs;
use super::prelude::*;
use super::viewport::Graphics;
use crate::disc::{DEMO, Hints, Source};
use crate::platform::jobs::FileWatch;
use crate::view::saved::{SavedView, SourceId};
use crate::view::{Switch, Views};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Opened>()
        .init_resource::<Watch>()
        .init_resource::<link::Awaited>()
        .init_resource::<gallery::LevelCards>();
    app.add_systems(LevelOpened, (watch_files, gallery::forget_other_source)).add_systems(Update, reload_on_change);
}

/// The schedule that runs once a level is on show. [`Opened::reason`] says why it is.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct LevelOpened;

/// How a level came to be on show.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum OpenReason {
    #[default]
    New,
    /// The same level, read again.
    Reloaded,
    /// A repaired or an older version has taken the place of the source's own, or has given it back.
    Variant,
}

/// A source as the window holds it.
pub struct OpenSource {
    pub source: Arc<Source>,
    /// Absolute, or the word for the demo.
    pub path: PathBuf,
    pub hints: Hints,
    pub id: SourceId,
    /// The views that come with it.
    pub built_in: Views,
}

impl OpenSource {
    /// `path` and `hints` are what it was opened with.
    pub fn new(source: Arc<Source>, path: &Path, hints: Hints) -> Arc<Self> {
        let path = if source.is_demo() { DEMO.into() } else { std::path::absolute(path).unwrap_or(path.to_owned()) };
        let (id, built_in) = (SourceId::of(&source), Views::built_in(&source));
        Arc::new(Self { source, path, hints, id, built_in })
    }

    /// What the top bar calls it.
    pub fn short_name(&self) -> String {
        if self.source.is_demo() { "Demo".to_owned() } else { text::file_name(&self.path) }
    }
}

/// What is known about the open level besides the level itself.
#[derive(Resource, Default)]
pub struct Opened {
    source: Option<Arc<OpenSource>>,
    set_aside: Option<Arc<LevelCache>>,
    build: Build,
    serial: u64,
    reason: OpenReason,
    is_same_source: bool,
    is_as_before: bool,
}

/// Tells the source's own level from every other level, and from other builds of it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Build {
    pub fingerprint: u32,
    pub mission: Option<u8>,
}

impl Opened {
    /// The open disc or file.
    pub fn source(&self) -> Option<&Arc<OpenSource>> {
        self.source.as_ref()
    }

    /// The source's own level, while another version is on show.
    pub fn set_aside(&self) -> Option<&Arc<LevelCache>> {
        self.set_aside.as_ref()
    }

    /// The build of the source's own level.
    pub fn build(&self) -> Build {
        self.build
    }

    /// A number that is new whenever the level on show is.
    pub fn serial(&self) -> u64 {
        self.serial
    }

    /// Why the latest level was opened.
    pub fn reason(&self) -> OpenReason {
        self.reason
    }

    /// Whether it came from the source that was open already, without that being read again.
    pub fn is_same_source(&self) -> bool {
        self.is_same_source
    }

    /// Whether it was read again, and turned out not to have changed.
    pub fn is_as_before(&self) -> bool {
        self.is_as_before
    }
}

/// The window's title.
pub fn title(world: &World) -> String {
    let (Some(open), Some(level)) = (world.source(), world.level()) else { return "racview".to_owned() };
    format!("{} ({} level {}) - {} - racview", level.name(), level.game(), level.number(), text::file_name(&open.path))
}

/// A view, with what it takes to find the open source again.
pub fn saved_view(world: &World, view: &View) -> SavedView {
    SavedView { source: world.source().map(|open| open.id.clone()), view: view.clone(), ..default() }
}

/// The view that a source starts with: nothing of the last one's but the user's style.
pub fn fresh_view(world: &World) -> View {
    let mut view = View { style: world.settings().style, ..default() };
    view.style.shading = default();
    // In software it makes a frame three times as slow.
    if world.resource::<Graphics>().is_software && !world.settings().has_chosen_anti_aliasing {
        view.style.anti_aliasing = Switch::Off;
    }
    view
}

#[derive(Resource, Default)]
struct Watch(FileWatch);

fn watch_files(world: &mut World) {
    let files = world.inputs();
    if files != world.resource::<Watch>().0.files() {
        let waker = world.resource::<Jobs>().waker.clone();
        world.insert_resource(Watch(FileWatch::start(files, waker)));
    }
}

fn reload_on_change(world: &mut World) {
    if !jobs::is_running(world, JobKind::Load) && world.resource::<Watch>().0.take_change() {
        send(world, Notify::Done("The file has changed, so it is read again".to_owned()));
        send(world, Open::Reload);
    }
}
