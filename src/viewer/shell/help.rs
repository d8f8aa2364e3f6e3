//! The keys, and what this program is.

use egui::Ui;

use crate::viewer::actions::keys::KeyLayout;
use crate::viewer::actions::list::entries;
use crate::viewer::settings::preferences::ConfigFolder;
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::widgets;
use crate::viewer::viewport::size::Graphics;

pub fn keys(ui: &mut Ui, viewer: &Viewer) {
    let layout = viewer.get::<KeyLayout>();
    let command = egui::ModifierNames::NAMES.format(&egui::Modifiers::COMMAND, ui.ctx().os().is_mac());
    let moving = [
        ("Drag".to_owned(), "Look around, or orbit"),
        ("Middle drag".to_owned(), "Slide sideways"),
        (layout.flying_keys(), "Fly (the arrows too)"),
        (format!("{} or Space, {}", layout.letter_at('E'), layout.letter_at('Q')), "Up, down"),
        ("Shift".to_owned(), "Fly faster"),
        ("Wheel".to_owned(), "Set the speed, or zoom"),
        ("Pinch".to_owned(), "Zoom"),
        ("Click".to_owned(), "Select"),
        (format!("{command}+click"), "Add to the selection"),
        ("Double click".to_owned(), "Go to an object"),
        (format!("{command}+V"), "Go to a copied position or view"),
    ];
    let shortcuts = entries().filter_map(|entry| Some((layout.label(ui.ctx(), entry.shortcut?), entry.label)));
    let rows: Vec<_> = moving.into_iter().chain(shortcuts).collect();
    let (left, right) = rows.split_at(rows.len().div_ceil(2));
    egui::Grid::new("keys").striped(true).spacing([16.0, 1.0]).show(ui, |ui| {
        for (number, first) in left.iter().enumerate() {
            for (keys, action) in [first].into_iter().chain(right.get(number)) {
                ui.strong(keys);
                ui.label(action.trim_end_matches('…'));
            }
            ui.end_row();
        }
    });
}

pub fn about(ui: &mut Ui, viewer: &Viewer) {
    ui.label(concat!(env!("CARGO_PKG_DESCRIPTION"), "."));
    ui.weak("It holds no game data, and has no tie to the games' makers.");
    widgets::facts(ui, "about", |ui| {
        widgets::fact(ui, "Version", env!("CARGO_PKG_VERSION"));
        widgets::fact(ui, "Licence", env!("CARGO_PKG_LICENSE"));
        widgets::fact(ui, "Graphics", &viewer.get::<Graphics>().adapter);
        widgets::fact(
            ui,
            "Settings",
            viewer
                .get::<ConfigFolder>()
                .0
                .as_ref()
                .map_or("Not kept".to_owned(), |folder| folder.display().to_string()),
        );
        widgets::fact(ui, "Screenshots", viewer.settings().screenshots().display().to_string());
    });
}
