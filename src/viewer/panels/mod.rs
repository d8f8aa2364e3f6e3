//! The panels around the view. They read the viewer's state and send commands, and need no window, so tests can click
//! them.

mod access;
mod actions;
mod audit;
mod bookmarks;
mod changes;
mod collision;
mod dialogs;
mod fonts;
mod game;
mod inspector;
mod keys;
mod layers;
mod layout;
mod level_page;
mod levels;
mod menu;
mod occlusion;
mod outliner;
mod pictures;
mod prompt;
mod route;
mod start;
mod status;
mod table;
mod theme;
mod toolbar;
mod viewport;
mod widgets;
mod words;

use bevy::prelude::{App, Mut, World};
use egui::Ui;

pub use self::actions::{Action, entries, perform};
pub use self::keys::KeyLayout;
use self::layout::Panels;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Panels>().init_resource::<KeyLayout>();
}

/// Shows one frame, and then carries out what was asked for in it.
pub fn show(ui: &mut Ui, world: &mut World) {
    world.resource_scope(|world, mut panels: Mut<Panels>| panels.show(ui, world));
}
