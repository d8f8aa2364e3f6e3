//! The settings as this window has them, saved as they change.

use std::ops::Deref;
use std::path::{Path, PathBuf};

use bevy::prelude::*;

use crate::platform::store::{Kept, Stored};
use crate::viewer::commands::Notify;
use crate::viewer::settings::stored::Settings;

const MAX_RECENT: usize = 8;

pub(in crate::viewer) fn plugin(app: &mut App) {
    let stored = load_kept::<Settings>(app);
    let settings = Settings::clone(&stored);
    app.insert_resource(Preferences { saved: settings.clone(), settings, stored, has_complained: false })
        .add_observer(change);
}

/// Where settings, names, layouts and bookmarks are kept. With none, nothing is.
#[derive(Resource, Clone, Default)]
pub struct ConfigFolder(pub Option<PathBuf>);

/// Loads a stored value, and tells the user of any fault in its file.
pub(in crate::viewer) fn load_kept<T: Stored>(app: &mut App) -> Kept<T> {
    let mut warnings = Vec::new();
    let kept = Kept::load(app.world().resource::<ConfigFolder>().0.clone(), &mut warnings);
    warnings.into_iter().for_each(|warning| app.world_mut().trigger(Notify::Warning(warning)));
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

impl Deref for Preferences {
    type Target = Settings;

    fn deref(&self) -> &Settings {
        &self.settings
    }
}

#[derive(Event, Clone)]
pub enum ChangeSettings {
    /// An edited copy.
    To(Box<Settings>),
    AddRecent(PathBuf),
    ScreenshotFolder(PathBuf),
    Save,
}

impl Preferences {
    pub fn changed(&self, edit: impl FnOnce(&mut Settings)) -> ChangeSettings {
        let mut settings = self.settings.clone();
        edit(&mut settings);
        ChangeSettings::To(settings.into())
    }

    pub fn has_unsaved_changes(&self) -> bool {
        self.settings != self.saved
    }

    fn add_recent(&mut self, path: &Path) -> anyhow::Result<()> {
        // JSON cannot hold a path that is not UTF-8.
        let Some(path) = std::path::absolute(path).ok().filter(|path| path.to_str().is_some()) else { return Ok(()) };
        let result = self.stored.change(move |stored| {
            stored.recent.retain(|other| *other != path);
            stored.recent.insert(0, path.clone());
            stored.recent.truncate(MAX_RECENT);
            Ok(())
        });
        (self.settings.recent, self.saved.recent) = (self.stored.recent.clone(), self.stored.recent.clone());
        result
    }
}

fn change(command: On<ChangeSettings>, mut preferences: ResMut<Preferences>, mut commands: Commands) {
    let preferences = &mut *preferences;
    let result = match command.event() {
        ChangeSettings::To(settings) => {
            return preferences.settings =
                Settings { recent: preferences.settings.recent.clone(), ..Settings::clone(settings) };
        }
        ChangeSettings::AddRecent(path) => preferences.add_recent(path),
        ChangeSettings::ScreenshotFolder(path) => {
            match std::path::absolute(path).ok().filter(|path| path.is_dir() && path.to_str().is_some()) {
                Some(path) => preferences.settings.screenshot_folder = Some(path),
                None => commands
                    .trigger(Notify::Error(format!("{} is not a folder that can be remembered", path.display()))),
            }
            return;
        }
        ChangeSettings::Save if preferences.has_unsaved_changes() => {
            let before = std::mem::replace(&mut preferences.saved, preferences.settings.clone());
            preferences.stored.change_values(&before, &preferences.settings)
        }
        ChangeSettings::Save => Ok(()),
    };
    if let Err(error) = result
        && !std::mem::replace(&mut preferences.has_complained, true)
    {
        commands.trigger(Notify::Warning(format!("the settings are not saved: {error:#}")));
    }
}
