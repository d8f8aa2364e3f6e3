//! What the viewer holds, as small resources. Each file is a plugin that owns its own, and none needs a window.

pub mod audit;
pub mod bookmarks;
pub mod capture;
pub mod compare;
pub mod dialogs;
pub mod edits;
mod extras;
pub mod flight;
pub mod game;
pub mod inquiries;
pub mod jobs;
pub mod library;
pub mod loading;
pub mod navigation;
pub mod notices;
pub mod preferences;
pub mod prompt;
pub mod routes;
pub mod selection;
pub mod settings;
pub mod thumbnails;
pub mod viewport;
mod watcher;

use bevy::prelude::*;
pub use extras::Draft;

pub fn plugin(app: &mut App) {
    app.add_plugins((
        notices::plugin,
        jobs::plugin,
        preferences::plugin,
        viewport::plugin,
        dialogs::plugin,
        prompt::plugin,
    ))
    .add_plugins((
        library::plugin,
        loading::plugin,
        watcher::plugin,
        navigation::plugin,
        selection::plugin,
        bookmarks::plugin,
    ))
    .add_plugins((flight::plugin, capture::plugin, thumbnails::plugin, audit::plugin, edits::plugin, compare::plugin))
    .add_plugins((inquiries::plugin, routes::plugin, game::plugin, extras::plugin));
}
