//! The level itself: problems, contents, settings, lights and lumps.

use egui::Ui;
use indicatif::BinaryBytes;

use crate::viewer::inspector::record;
use crate::viewer::ui::widgets;
use crate::viewer::ui::widgets::{fact, facts, number, section};

use crate::base::choice::title_of;
use crate::format::bytes::Span;
use crate::level::{Kind, ObjectId};
use crate::viewer::commands::ShowDialog;
use crate::viewer::ui::access::Viewer;

pub fn show(ui: &mut Ui, viewer: &Viewer) {
    let Some(loaded) = viewer.loaded() else { return };
    let level = &loaded.level;
    ui.heading(level.name());
    ui.weak(format!("Level {} of {}", level.number(), level.game().title()));
    if !level.problems().is_empty() {
        section(ui, "Problems", true, |ui| level.warnings().iter().for_each(|problem| widgets::warning(ui, problem)));
    }
    section(ui, "Contents", true, |ui| {
        facts(ui, "contents", |ui| {
            let counts = serde_json::to_value(level.counts()).unwrap_or_default();
            for (name, count) in counts.as_object().into_iter().flatten() {
                fact(ui, &title_of(name), number(count.as_u64().unwrap_or_default() as usize));
            }
            fact(ui, "Textures", number(level.textures.len()));
            fact(ui, "Liquids", number(level.effects.liquids.len()));
            fact(ui, "Fog zones", number(level.effects.fog_zones.len()));
        });
    });
    if let Some(origin) = level.settings.origin {
        section(ui, "Settings", true, |ui| record::show(ui, viewer, level, origin));
    }
    section(ui, "Lights", true, |ui| {
        for (index, set) in level.light_sets.iter().enumerate() {
            ui.horizontal(|ui| {
                widgets::stands_for(&ui.link(format!("Set {index}")), ObjectId::new(Kind::LightSet, index), viewer);
                for light in set.0 {
                    widgets::swatch(ui, (light.colour * 255.0).to_array().map(|channel| channel as u8));
                    ui.weak(widgets::point(light.colour))
                        .on_hover_text(format!("Shines along {}", widgets::point(light.direction)));
                }
            });
        }
    });
    section(ui, "Lumps", true, |ui| {
        facts(ui, "lumps", |ui| {
            for (&id, lump) in &level.lumps.all {
                if ui.link(title_of(&id.to_string())).clicked() {
                    viewer.send(ShowDialog::Bytes(Span { lump: id, offset: 0, len: 0 }));
                }
                ui.add(
                    egui::Label::new(format!("{}, {}", BinaryBytes(lump.bytes.len() as u64), record::storage(lump)))
                        .wrap(),
                );
                ui.end_row();
            }
        });
    });
}
