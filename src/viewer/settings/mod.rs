//! The settings as this window has them, saved as they change.

mod stored;

pub use stored::{LeftTab, RightTab, Settings};

use super::prelude::*;
use crate::platform::store::{Kept, Stored};

const MAX_RECENT: usize = 8;

pub(super) fn plugin(app: &mut App) {
    let stored = load_kept::<Settings>(app.world_mut());
    let settings = Settings::clone(&stored);
    app.insert_resource(Preferences { saved: settings.clone(), settings, stored, has_complained: false });
}

/// Where settings, names, bookmarks and unsaved work are kept. With none, nothing outlasts the window.
#[derive(Resource, Clone, Default)]
pub struct ConfigFolder(pub Option<PathBuf>);

/// Loads a value from the settings folder, and tells the user of any fault in its file.
pub fn load_kept<T: Stored>(world: &mut World) -> Kept<T> {
    let folder = world.resource::<ConfigFolder>().0.clone();
    load_kept_from(world, folder)
}

/// Loads a value from any folder, and tells the user of any fault in its file.
pub fn load_kept_from<T: Stored>(world: &mut World, folder: Option<PathBuf>) -> Kept<T> {
    let mut warnings = Vec::new();
    let kept = Kept::load(folder, &mut warnings);
    for warning in warnings {
        send(world, Notify::Warning(warning));
    }
    kept
}

/// The settings in force, and the file that they are kept in.
#[derive(Resource)]
pub struct Preferences {
    settings: Settings,
    /// As they were when they were last saved. Only what differs from these is written.
    saved: Settings,
    stored: Kept<Settings>,
    has_complained: bool,
}

impl Preferences {
    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }
}

/// Changes the settings. They are saved at the end of the frame.
pub fn change_settings(world: &mut World, change: impl FnOnce(&mut Settings)) {
    change(&mut world.resource_mut::<Preferences>().settings);
}

/// Writes whatever has changed.
pub fn save(world: &mut World) {
    let preferences = world.resource_mut::<Preferences>().into_inner();
    if preferences.settings != preferences.saved {
        let before = std::mem::replace(&mut preferences.saved, preferences.settings.clone());
        let outcome = preferences.stored.change_values(&before, &preferences.settings);
        complain_once(world, outcome);
    }
}

/// Puts a file first among the recent ones, which other windows may have added to.
pub fn add_recent(world: &mut World, path: PathBuf) {
    // JSON cannot hold a path that is not UTF-8.
    if path.to_str().is_none() {
        return;
    }
    let preferences = world.resource_mut::<Preferences>().into_inner();
    let outcome = preferences.stored.change(move |stored| {
        stored.recent.retain(|other| *other != path);
        stored.recent.insert(0, path.clone());
        stored.recent.truncate(MAX_RECENT);
        Ok(())
    });
    preferences.settings.recent.clone_from(&preferences.stored.recent);
    preferences.saved.recent.clone_from(&preferences.stored.recent);
    complain_once(world, outcome);
}

/// Tells the user that settings cannot be saved, but not at every change.
pub fn complain_once(world: &mut World, outcome: Result<()>) {
    if let Err(error) = outcome
        && !std::mem::replace(&mut world.resource_mut::<Preferences>().has_complained, true)
    {
        send(world, Notify::Warning(format!("the settings are not saved: {error:#}")));
    }
}

/// Chooses where F12 saves.
pub struct SetScreenshotFolder(pub PathBuf);

impl Command for SetScreenshotFolder {
    fn run(self, world: &mut World) -> Result<()> {
        let path = std::path::absolute(&self.0)?;
        ensure!(path.is_dir() && path.to_str().is_some(), "{} is not a folder that can be remembered", path.display());
        change_settings(world, |settings| settings.screenshot_folder = Some(path));
        Ok(())
    }
}
