//! The menu bar.

use egui::Ui;

use super::Panels;
use crate::viewer::commands::{Command, Entry, MENUS};
use crate::viewer::session::Session;

pub fn show(ui: &mut Ui, session: &mut Session, panels: &mut Panels) {
    egui::MenuBar::new().ui(ui, |ui| {
        for &(title, groups) in MENUS {
            ui.menu_button(title, |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                for (number, group) in groups.iter().enumerate() {
                    if number > 0 {
                        ui.separator();
                    }
                    group.iter().for_each(|entry| item(ui, entry, session, panels));
                }
            });
        }
    });
}

fn item(ui: &mut Ui, entry: &Entry, session: &mut Session, panels: &mut Panels) {
    let keys = entry.shortcut.map(|shortcut| ui.ctx().format_shortcut(&shortcut)).unwrap_or_default();
    let button =
        egui::Button::new(entry.label).shortcut_text(keys).selected(entry.command.is_on(session) == Some(true));
    if ui.add_enabled(entry.command.is_enabled(session), button).clicked() {
        entry.command.run(session, panels);
    }
    if entry.command == Command::Demo && !session.settings.recent.is_empty() {
        ui.menu_button("Recent", |ui| super::start::recent_files(ui, session));
    }
}
