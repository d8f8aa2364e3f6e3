//! The page of the level itself, which shows while nothing is selected.

use indicatif::BinaryBytes;

use super::record;
use crate::base::choice::title_of;
use crate::format::bytes::Span;
use crate::viewer::levels::gallery;
use crate::viewer::prelude::*;
use crate::viewer::shell::drawer::{Drawer, ShowDrawer};
use crate::viewer::ui::widgets::{fact, fold};
use crate::viewer::ui::{links, pictures};

/// The page.
pub fn page(ui: &mut Ui, viewer: &Viewer, level: &Level) {
    let counts = *viewer.cached("counts", (), || level.counts());
    widgets::padded(ui, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = theme::PADDING;
            let picture = |ui: &Ui| gallery::picture(ui, viewer, level.number());
            if pictures::tile(ui, vec2(80.0, 45.0), "The level's picture", icons::PLANET, picture).clicked() {
                viewer.send(Action::Levels);
            }
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 3.0;
                ui.add_space(3.0);
                ui.add(egui::Label::new(RichText::new(level.name()).heading()).truncate());
                let source = viewer.source().map(|open| open.id.to_string()).unwrap_or_default();
                ui.add(egui::Label::new(text::caption(format!("Level {} of {source}", level.number()))).truncate());
            });
        });
        ui.add_space(2.0);
        widgets::card(ui, theme::tint(theme::WEAK), |ui| {
            ui.horizontal_top(|ui| {
                ui.label(text::icon(icons::CURSOR_CLICK));
                ui.add(egui::Label::new("Click anything in the view to read its data here.").wrap());
            });
        });
        ui.add_space(2.0);
        fact(ui, "Objects", number(counts.tfrags + counts.ties + counts.shrubs + counts.mobys));
        fact(ui, "Triangles", number(counts.placed_triangles));
        let assets = format!(
            "{} classes, {}",
            number(counts.tie_classes + counts.shrub_classes + counts.moby_classes),
            count(level.textures.len(), "texture")
        );
        if widgets::fact_with(ui, "Made of", |ui| ui.link(assets)).clicked() {
            viewer.send(Action::Assets);
        }
        gallery::missions(ui, viewer);
    });
    fold(ui, "Contents", "", |ui| {
        let all = serde_json::to_value(counts).unwrap_or_default();
        for (name, value) in all.as_object().into_iter().flatten() {
            let name = name.trim_start_matches("occlusion_").trim_start_matches("placed_");
            fact(ui, &title_of(name), number(value.as_u64().unwrap_or_default() as usize));
        }
        fact(ui, "Liquids", number(level.effects.liquids.len()));
        fact(ui, "Fog zones", number(level.effects.fog_zones.len()));
    });
    if let Some(origin) = level.settings.origin {
        fold(ui, "The level's settings", "", |ui| record::show(ui, viewer, level, origin));
    }
    fold(ui, "Sets of lights", &number(level.light_sets.len()), |ui| lights(ui, viewer, level));
    fold(ui, "Lumps", &number(level.lumps.all.len()), |ui| lumps(ui, viewer, level));
}

fn lights(ui: &mut Ui, viewer: &Viewer, level: &Level) {
    for (index, set) in level.light_sets.iter().enumerate() {
        ui.horizontal(|ui| {
            links::object(ui, viewer, ObjectId::new(Kind::LightSet, index));
            for light in set.0 {
                let (swatch, response) = ui.allocate_exact_size(vec2(28.0, 14.0), Sense::hover());
                let colour = (light.colour * 255.0).to_array().map(|channel| channel as u8);
                ui.painter().rect(swatch, 3.0, theme::colour(colour), (1.0, theme::LINE), egui::StrokeKind::Outside);
                response.on_hover_text(format!(
                    "Colour {}, along {}",
                    text::point(light.colour),
                    text::point(light.direction)
                ));
            }
        });
    }
}

fn lumps(ui: &mut Ui, viewer: &Viewer, level: &Level) {
    for (&id, lump) in &level.lumps.all {
        let title = text::sentence(&id.to_string());
        let (row, room) = crate::viewer::ui::list::next_row(ui, &title, 38.0, false);
        let detail = format!("{}, {}", BinaryBytes(lump.bytes.len() as u64), record::storage(lump));
        crate::viewer::ui::list::paint_two_lines(ui, room, &title, &detail, theme::LINK);
        if row.clicked() {
            viewer.send(ShowDrawer(Some(Drawer::Bytes(Some(Span { lump: id, offset: 0, len: 0 })))));
        }
    }
}
