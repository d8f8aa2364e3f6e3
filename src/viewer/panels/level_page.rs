//! The level itself: problems, contents, settings, lights and lumps.

use egui::Ui;
use indicatif::BinaryBytes;

use super::inspector::record;
use super::widgets::{self, fact, facts, number, section};
use crate::Level;
use crate::level::{Kind, ObjectId};
use crate::view::title_of;
use crate::viewer::session::Session;

pub fn problems(level: &Level) -> impl Iterator<Item = &String> {
    level.problems().iter()
}

pub fn show(ui: &mut Ui, session: &mut Session) {
    let Some(loaded) = session.loaded() else { return };
    let level = &loaded.level;
    ui.heading(level.name());
    ui.weak(format!("Level {} of {}", level.number(), level.game().title()));
    if problems(level).next().is_some() {
        section(ui, "Problems", true, |ui| {
            for problem in problems(level) {
                ui.add(
                    egui::Label::new(egui::RichText::new(problem).color(ui.visuals().warn_fg_color)).selectable(true),
                );
            }
        });
    }
    section(ui, "Contents", true, |ui| {
        facts(ui, "contents", |ui| {
            let counts = serde_json::to_value(level.counts()).unwrap_or_default();
            for (name, count) in counts.as_object().into_iter().flatten() {
                fact(ui, &title_of(name), number(count.as_u64().unwrap_or_default() as usize));
            }
            fact(ui, "Textures", number(level.textures.len()));
        });
    });
    if let Some(origin) = level.settings.origin {
        section(ui, "Settings", true, |ui| record::show(ui, level, origin));
    }
    section(ui, "Lights", true, |ui| {
        for (index, set) in level.light_sets.iter().enumerate() {
            ui.horizontal(|ui| {
                widgets::stands_for(&ui.link(format!("Set {index}")), ObjectId::new(Kind::LightSet, index), session);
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
                fact(
                    ui,
                    &title_of(&id.to_string()),
                    format!("{}, {}", BinaryBytes(lump.bytes.len() as u64), record::storage(lump)),
                );
            }
        });
    });
}
