//! Why an object is drawn or hidden, where it can be seen from, and showing it from more cells.

use egui::{RichText, Ui};

use crate::Level;
use crate::base::phrases::count;
use crate::format::occlusion::{ALWAYS_VISIBLE, Grid, cell_bounds};
use crate::level::Object;
use crate::level::explain::{cells_showing, nearest_cell_showing};
use crate::tools::repair::Method;
use crate::view::GridView;
use crate::view::rules::colours;
use crate::viewer::commands::{Edit, JobKind, Navigate};
use crate::viewer::inspector::record;
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::{theme, widgets};

/// `reach` is how far from the camera the cells are that it can be forced visible from.
pub fn show(ui: &mut Ui, viewer: &Viewer, level: &Level, object: &Object, reach: &mut f32) {
    let Some(why) = viewer.scene().map(|scene| scene.why(object)) else { return };
    let (title, colour) = if why.in_the_game.is_empty() {
        ("Why is it drawn?", colours::DRAWN)
    } else {
        ("Why is it hidden?", colours::CULLED)
    };
    ui.add_space(3.0);
    let header = egui::CollapsingHeader::new(RichText::new(title).color(theme::colour(colour))).id_salt("why");
    header.default_open(true).show_unindented(ui, |ui| {
        why.in_the_game.iter().for_each(|reason| _ = ui.strong(reason));
        why.in_this_view.iter().for_each(|reason| _ = ui.weak(reason));
        for (number, step) in (1..).zip(&why.occlusion.steps) {
            ui.horizontal_top(|ui| {
                ui.weak(number.to_string());
                ui.add(egui::Label::new(step).wrap());
            });
        }
        widgets::object_links(ui, &why.occlusion.on_same_bit, viewer);

        let Some(occlusion) = level.occlusion.as_ref() else { return };
        if object.bit() != ALWAYS_VISIBLE {
            cells(ui, viewer, level, object, occlusion.grid.cells.len());
            ui.collapsing("Force it visible", |ui| force(ui, viewer, object, &occlusion.grid, reach));
        }
        if let Some(mapping) = object.mapping.record().and_then(|record| occlusion.records(object.id.kind).get(record))
        {
            ui.collapsing("Its mapping record", |ui| record::raw(ui, viewer, level, mapping.span));
        }
    });
}

fn cells(ui: &mut Ui, viewer: &Viewer, level: &Level, object: &Object, all: usize) {
    let count = cells_showing(level, object).count();
    ui.label(format!("{} of {} cells show it.", widgets::number(count), widgets::number(all)));
    if count == 0 {
        return;
    }
    widgets::buttons(ui, |ui| {
        let is_on = viewer.view().occlusion.grid == GridView::Seeing;
        if ui.add(egui::Button::new("Draw them").selected(is_on)).clicked() {
            viewer.edit_view(|view| view.occlusion.grid = if is_on { GridView::Off } else { GridView::Seeing });
        }
        if ui.button("Go to the nearest").clicked()
            && let Some((_, camera)) = nearest_cell_showing(level, object, viewer.view().camera.eye)
        {
            viewer.send(Navigate::Visit(camera));
        }
    });
}

fn force(ui: &mut Ui, viewer: &Viewer, object: &Object, grid: &Grid, reach: &mut f32) {
    if widgets::progress(ui, viewer, JobKind::Edit) {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        ui.label("From the cells within");
        ui.add(egui::DragValue::new(reach).range(0.0..=10_000.0).max_decimals(0));
        ui.label("units of the camera");
    });
    let from = viewer.view().standpoint();
    let is_near = |at| from.clamp(cell_bounds(at).min, cell_bounds(at).max).distance(from) <= *reach;
    let cells: Vec<_> = grid
        .cells
        .iter()
        .filter(|cell| !grid.masks[cell.mask].shows(object.bit()) && is_near(cell.at))
        .map(|cell| cell.at)
        .collect();
    let button = ui
        .add_enabled(!cells.is_empty(), egui::Button::new(format!("Show it from {}", count(cells.len(), "more cell"))));
    if button.on_hover_text("Your file is not touched. The Audit tab saves a copy").clicked() {
        viewer.send(Edit::Run(Method::Reveal { object: object.id, cells }, Default::default()));
    }
}
