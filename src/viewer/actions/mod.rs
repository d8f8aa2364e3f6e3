//! The one list of what the user can ask for by name. The menus, the palette, the keys and the help are all made from it.

pub mod keyboard;
mod keys;
mod list;
pub mod menu;
mod run;

pub use keys::KeyLayout;
pub use list::{Action, Entry, GROUPS, entries};

use super::prelude::*;
use crate::platform::IS_BROWSER;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<KeyLayout>().init_resource::<keyboard::Keyboard>();
}

impl Action {
    /// Its label, icon and keys.
    pub fn entry(self) -> &'static Entry {
        entries().find(|entry| entry.action == self).expect("every action is in the list")
    }

    /// Its keys as this keyboard has them, or nothing.
    pub fn keys(self, context: &egui::Context, world: &World) -> String {
        self.entry()
            .own_shortcut()
            .map(|shortcut| world.resource::<KeyLayout>().label(context, shortcut))
            .unwrap_or_default()
    }

    /// Its label, which for Undo and Redo names the step.
    pub fn title(self, world: &World) -> String {
        match self.step(world) {
            Some(step) => format!("{} {step}", self.entry().label),
            None if IS_BROWSER && self.needs_desktop() => {
                format!("{} (desktop only)", self.entry().label.trim_end_matches('…'))
            }
            None => self.entry().label.to_owned(),
        }
    }

    /// Whether a page can only say that the desktop program does it.
    fn needs_desktop(self) -> bool {
        matches!(self, Self::FollowGame | Self::OpenMemory | Self::Film | Self::ClassPictures)
    }

    /// Whether it means anything on this platform. A page has no paths, and is closed by its tab.
    pub fn exists(self) -> bool {
        !(IS_BROWSER && matches!(self, Self::OpenPath | Self::Quit))
    }

    /// The tip of a button that runs it.
    pub fn describe(self, ui: &mut Ui, world: &World) {
        ui.horizontal(|ui| {
            ui.label(self.title(world));
            if self.entry().own_shortcut().is_some() {
                ui.weak(self.keys(ui.ctx(), world));
            }
        });
    }
}
