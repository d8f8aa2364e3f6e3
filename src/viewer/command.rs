//! How the window's state is read and changed. Panels, menus, keys and tests all send the same commands.

use super::levels::OpenSource;
use super::library::Library;
use super::prelude::*;
use super::settings::{Preferences, Settings};
use crate::stage::{CurrentLevel, LevelView, SceneExtras};
use crate::tools::names::ClassNames;

/// Something that can be asked of the window. Each is carried out by the feature that owns what it changes.
pub trait Command: 'static {
    /// Carries it out now. Slow work goes on in a job.
    fn run(self, world: &mut World) -> Result<()>;
}

/// Runs a command, and tells the user if it fails.
pub fn send(world: &mut World, command: impl Command) {
    let outcome = command.run(world);
    report(world, outcome);
}

/// Tells the user of a failure.
pub fn report(world: &mut World, outcome: Result<()>) {
    if let Err(error) = outcome {
        send(world, Notify::Error(format!("{error:#}")));
    }
}

/// The state that most features read.
pub trait ViewerState {
    /// What is on screen.
    fn view(&self) -> &View;
    /// The settings in force.
    fn settings(&self) -> &Settings;
    /// The open disc or file.
    fn source(&self) -> Option<&Arc<OpenSource>>;
    /// The level on show, which can be a repaired or an older version.
    fn loaded(&self) -> Option<&Arc<LevelCache>>;
    /// The level as the source has it.
    fn original(&self) -> Option<&Arc<LevelCache>>;
    /// The level on show, as the view shows it.
    fn scene(&self) -> Option<Scene<'_>>;
    /// The names of the open game's classes.
    fn names(&self) -> &Arc<ClassNames>;

    /// The level on show.
    fn level(&self) -> Option<&Level> {
        self.loaded().map(|loaded| &*loaded.level)
    }

    /// The source, for a command that cannot do without it.
    fn need_source(&self) -> Result<Arc<OpenSource>> {
        self.source().cloned().context("open a disc or a level first")
    }

    /// The level on show, for a command that cannot do without it.
    fn need_level(&self) -> Result<Arc<LevelCache>> {
        self.loaded().cloned().context("open a disc or a level first")
    }

    /// The files that no output may replace.
    fn inputs(&self) -> Vec<PathBuf> {
        self.source().map(|open| open.source.files().to_vec()).unwrap_or_default()
    }
}

impl ViewerState for World {
    fn view(&self) -> &View {
        &self.resource::<LevelView>().0
    }

    fn settings(&self) -> &Settings {
        self.resource::<Preferences>().settings()
    }

    fn source(&self) -> Option<&Arc<OpenSource>> {
        self.resource::<Opened>().source()
    }

    fn loaded(&self) -> Option<&Arc<LevelCache>> {
        self.get_resource::<CurrentLevel>().map(CurrentLevel::loaded)
    }

    fn original(&self) -> Option<&Arc<LevelCache>> {
        self.resource::<Opened>().set_aside().or(self.loaded())
    }

    fn scene(&self) -> Option<Scene<'_>> {
        Some(Scene::new(self.loaded()?, self.view()).with(&self.resource::<SceneExtras>().0))
    }

    fn names(&self) -> &Arc<ClassNames> {
        self.resource::<Library>().names()
    }
}
