//! Why an object is drawn or hidden, and where it can be seen from.

use egui::{RichText, Ui};

use super::record;
use crate::Level;
use crate::analysis::explain::{cells_showing, explain, nearest_cell_showing};
use crate::format::occlusion::ALWAYS_VISIBLE;
use crate::level::Object;
use crate::scene::colours;
use crate::view::GridView;
use crate::viewer::panels::{theme, widgets};
use crate::viewer::session::Session;

pub fn show(ui: &mut Ui, session: &mut Session, level: &Level, object: &Object) {
    let Some(scene) = session.scene() else { return };
    let explanation = explain(level, object, &scene.shown.active);
    let is_filtered = level.position_of(object.id).is_some_and(|place| !scene.shown.passes(place));
    let (title, colour) = match explanation.is_drawn {
        true => ("Why is it drawn?", colours::DRAWN),
        false => ("Why is it hidden?", colours::CULLED),
    };
    ui.add_space(3.0);
    let header = egui::CollapsingHeader::new(RichText::new(title).color(theme::colour(colour))).id_salt("why");
    header.default_open(true).show_unindented(ui, |ui| {
        for (number, step) in (1..).zip(&explanation.steps) {
            ui.horizontal_top(|ui| {
                ui.weak(number.to_string());
                ui.add(egui::Label::new(step).wrap());
            });
        }
        if !explanation.is_drawn && !session.view.occlusion.mode.is_on() {
            ui.weak("You see it because occlusion is off.");
        }
        if is_filtered {
            ui.weak("Apart from occlusion, a layer, a chunk or a filter hides it.");
        }
        widgets::object_links(ui, &explanation.on_same_bit, session);
        let Some(occlusion) = level.occlusion.as_ref() else { return };
        if object.bit() != ALWAYS_VISIBLE {
            cells(ui, session, level, object, occlusion.grid.cells.len());
        }
        if let Some(mapping) = object.mapping.record().and_then(|record| occlusion.records(object.id.kind).get(record))
        {
            ui.collapsing("Its mapping record", |ui| record::raw(ui, level, mapping.span));
        }
    });
}

fn cells(ui: &mut Ui, session: &mut Session, level: &Level, object: &Object, all: usize) {
    let count = cells_showing(level, object).count();
    ui.horizontal_wrapped(|ui| {
        ui.label(format!("{} of {} cells show it.", widgets::number(count), widgets::number(all)));
        if count == 0 {
            return;
        }
        let grid = &mut session.view.occlusion.grid;
        if ui.add(egui::Button::new("Draw them").selected(*grid == GridView::Seeing)).clicked() {
            *grid = if *grid == GridView::Seeing { GridView::Off } else { GridView::Seeing };
        }
        if ui.button("Go to the nearest").clicked() {
            nearest_cell_showing(level, object, session.view.camera.eye)
                .into_iter()
                .for_each(|(_, camera)| session.visit(camera));
        }
    });
}
