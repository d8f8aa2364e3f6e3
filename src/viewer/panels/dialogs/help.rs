//! The keys, and what this program is.

use egui::Ui;

use crate::viewer::commands;
use crate::viewer::panels::widgets;
use crate::viewer::session::Session;

const MOVING: [(&str, &str); 10] = [
    ("Drag", "Look around, or orbit"),
    ("Middle drag", "Slide sideways"),
    ("W A S D", "Fly (the arrows too)"),
    ("E or Space, Q", "Up, down"),
    ("Shift", "Fly faster"),
    ("Wheel", "Set the speed, or zoom"),
    ("Click", "Select"),
    ("Ctrl+click", "Add to the selection"),
    ("Double click", "Go to an object"),
    ("Ctrl+V", "Go to a copied position or view"),
];

pub fn keys(ui: &mut Ui) {
    let shortcuts =
        commands::entries().filter_map(|entry| Some((ui.ctx().format_shortcut(&entry.shortcut?), entry.label)));
    let rows: Vec<_> = MOVING.into_iter().map(|(keys, action)| (keys.to_owned(), action)).chain(shortcuts).collect();
    let (left, right) = rows.split_at(rows.len().div_ceil(2));
    egui::ScrollArea::vertical().max_height(ui.ctx().content_rect().height() - 160.0).min_scrolled_height(480.0).show(
        ui,
        |ui| {
            egui::Grid::new("keys").striped(true).spacing([16.0, 2.0]).show(ui, |ui| {
                for (number, first) in left.iter().enumerate() {
                    for (keys, action) in [first].into_iter().chain(right.get(number)) {
                        ui.strong(keys);
                        ui.label(action.trim_end_matches('…'));
                    }
                    ui.end_row();
                }
            });
        },
    );
}

pub fn about(ui: &mut Ui, session: &Session) {
    ui.label(concat!(env!("CARGO_PKG_DESCRIPTION"), "."));
    ui.weak("It holds no game data, and has no tie to the games' makers.");
    widgets::facts(ui, "about", |ui| {
        widgets::fact(ui, "Version", env!("CARGO_PKG_VERSION"));
        widgets::fact(ui, "Licence", env!("CARGO_PKG_LICENSE"));
        widgets::fact(ui, "Graphics", session.gpu.name());
        widgets::fact(
            ui,
            "Settings",
            session.folder().map_or("Not kept".to_owned(), |folder| folder.display().to_string()),
        );
        widgets::fact(ui, "Screenshots", session.settings.screenshots().display().to_string());
    });
}
