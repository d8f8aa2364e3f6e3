//! The keys, and what this program is.

use super::dialogs;
use crate::viewer::actions::{GROUPS, KeyLayout};
use crate::viewer::prelude::*;
use crate::viewer::settings::ConfigFolder;
use crate::viewer::viewport::Graphics;

const MIN_COLUMN_WIDTH: f32 = 235.0;

struct Topic {
    title: &'static str,
    /// What each does, and its keys.
    rows: Vec<(&'static str, String)>,
}

/// Every key, by topic.
pub fn keys(ui: &mut Ui, viewer: &Viewer) {
    let topics = topics(ui.ctx(), viewer);
    let column_count = ((ui.available_width() / MIN_COLUMN_WIDTH) as usize).clamp(1, 3);
    let lines = |topic: &Topic| topic.rows.len() + 2;
    let lines_per_column = topics.iter().map(lines).sum::<usize>().div_ceil(column_count);
    dialogs::body(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(28.0, 0.0);
        ui.columns(column_count, |columns| {
            let mut lines_so_far = 0;
            for topic in &topics {
                let ui = &mut columns[((lines_so_far + lines(topic) / 2) / lines_per_column).min(column_count - 1)];
                lines_so_far += lines(topic);
                widgets::heading(ui, topic.title);
                ui.add_space(4.0);
                for (what, keys) in &topic.rows {
                    let (mut room, row) = ui.allocate_exact_size(vec2(ui.available_width(), 22.0), Sense::hover());
                    row.widget_info(|| {
                        egui::WidgetInfo::labeled(egui::WidgetType::Label, true, format!("{what}: {keys}"))
                    });
                    widgets::paint_key_cap(ui, &mut room, keys);
                    text::paint_left(
                        ui,
                        &mut room,
                        what.trim_end_matches('…'),
                        theme::regular(theme::BODY),
                        theme::TEXT,
                    );
                }
                ui.add_space(14.0);
            }
        });
    });
}

fn topics(context: &egui::Context, viewer: &Viewer) -> Vec<Topic> {
    let layout = viewer.resource::<KeyLayout>();
    let command = egui::ModifierNames::NAMES.format(&egui::Modifiers::COMMAND, context.os().is_mac());
    let rows = vec![
        ("Look around, or orbit", "Drag".to_owned()),
        ("Fly; the arrows do too", layout.flying_keys()),
        ("Up, down", format!("{} or Space, {}", layout.letter_at('E'), layout.letter_at('Q'))),
        ("Faster", "Shift".to_owned()),
        ("Closer; in flight, the speed", "Wheel".to_owned()),
        ("Slide sideways", "Middle drag".to_owned()),
        ("Select; add to that", format!("Click, {command}+click")),
        ("Go to an object", "Double click".to_owned()),
        ("Its menu", "Right click".to_owned()),
        ("Go to a copied position", format!("{command}+V")),
    ];
    let mut topics = vec![Topic { title: "In the view", rows }];
    for group in GROUPS {
        let with_keys = group.entries.iter().filter(|entry| entry.own_shortcut().is_some());
        let rows: Vec<_> = with_keys.map(|entry| (entry.label, entry.action.keys(context, viewer))).collect();
        match topics.iter_mut().find(|topic| topic.title == group.topic) {
            Some(topic) => topic.rows.extend(rows),
            None if rows.is_empty() => {}
            None => topics.push(Topic { title: group.topic, rows }),
        }
    }
    topics
}

/// The version, and where things are kept.
pub fn about(ui: &mut Ui, viewer: &Viewer) {
    ui.label(concat!(env!("CARGO_PKG_DESCRIPTION"), "."));
    widgets::note(ui, "It holds no game data, and has no tie to the games' makers.");
    widgets::fact(ui, "Version", env!("CARGO_PKG_VERSION"));
    widgets::fact(
        ui,
        "Licence",
        concat!(env!("CARGO_PKG_LICENSE"), ". The font is Inter (OFL), and the icons are Phosphor (MIT)."),
    );
    widgets::fact(ui, "Graphics", &viewer.resource::<Graphics>().adapter);
    let folder = viewer.resource::<ConfigFolder>().0.as_ref();
    let place = match folder {
        Some(_) if crate::platform::IS_BROWSER => "In this browser".to_owned(),
        Some(folder) => folder.display().to_string(),
        None => "Not kept".to_owned(),
    };
    widgets::fact(ui, "Settings", place);
    widgets::fact(ui, "Screenshots", viewer.settings().screenshots_in_words());
}
