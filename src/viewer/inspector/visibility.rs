//! Why an object is drawn or not, where it can be seen from, and showing it from more cells.

use super::record;
use crate::format::occlusion::{ALWAYS_VISIBLE, Grid, cell_bounds, cell_of};
use crate::level::explain::{cells_showing, nearest_cell_showing};
use crate::view::GridView;
use crate::view::rules::{Answer, Verdict};
use crate::viewer::camera::{Motion, Navigate};
use crate::viewer::prelude::*;
use crate::viewer::problems::Repair;
use crate::viewer::ui::links;
use crate::viewer::ui::widgets::Button;

/// The answer, and where racview's own switches make the picture differ from it.
struct Explanation {
    answer: Answer,
    in_this_view: Vec<String>,
}

/// One sentence on whether the game draws it from here.
pub fn verdict(ui: &mut Ui, viewer: &Viewer, scene: &Scene, object: &Object) {
    if !object.id.kind.is_scenery() {
        return;
    }
    // In flight, rays are cast only once for each cell.
    let is_prepared = scene.loaded.is_prepared();
    let key = (object.id, cell_of(scene.view.standpoint()), viewer.resource::<Motion>().settled_view(), is_prepared);
    let explanation = viewer.cached("verdict", key, || explain(scene, object, is_prepared));
    let Answer { verdict, reasons, .. } = &explanation.answer;
    let colour = match verdict {
        Verdict::Drawn => theme::DRAWN,
        Verdict::Culled => theme::CULLED,
        Verdict::Hole => theme::DANGER,
        Verdict::NotDrawn => theme::WEAK,
    };
    widgets::card(ui, theme::tint(colour), |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        ui.spacing_mut().interact_size.y = 16.0;
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(0.0, 2.0);
            ui.label(text::strong(format!("{}. ", verdict.word())).color(colour));
            sentence_with_links(ui, viewer, &reasons.join(" "));
        });
        for remark in &explanation.in_this_view {
            widgets::note(ui, remark);
        }
        if matches!(verdict, Verdict::Culled | Verdict::Hole) {
            let is_on = scene.view.occlusion.grid == GridView::Seeing;
            if ui.link(if is_on { "Put the cells away" } else { "Show where it is seen from" }).clicked() {
                viewer.change_view(move |view| {
                    view.occlusion.grid = if is_on { GridView::Off } else { GridView::Seeing }
                });
            }
        }
    });
}

/// Until the level's ray tree is there, only the mask is asked.
fn explain(scene: &Scene, object: &Object, has_rays: bool) -> Explanation {
    let answer = if has_rays { scene.answer(object) } else { scene.quick_answer(object) };
    Explanation { answer, in_this_view: scene.why(object).in_this_view }
}

/// Every word that names an object is a link to it.
fn sentence_with_links(ui: &mut Ui, viewer: &Viewer, sentence: &str) {
    let mut plain = String::new();
    for word in sentence.split_inclusive(' ') {
        match word.parse::<ObjectId>() {
            Ok(id) => {
                // An empty label would take the cursor back to the start of the line.
                if !plain.is_empty() {
                    ui.label(&plain);
                }
                plain = " ".to_owned();
                links::object(ui, viewer, id);
            }
            Err(_) => plain += word,
        }
    }
    ui.label(plain);
}

/// How far from the camera the cells are that an object can be forced visible from.
#[derive(Default)]
struct Reach(f32);

/// The steps from the cell to the object's bit.
pub fn fold(ui: &mut Ui, viewer: &Viewer, scene: &Scene, object: &Object) {
    let Some(occlusion) = &scene.level.occlusion else { return };
    let summary =
        if object.bit() == ALWAYS_VISIBLE { "never culled".to_owned() } else { format!("bit {}", object.bit()) };
    widgets::fold(ui, "Cell, mask and bit", &summary, |ui| {
        let explanation = scene.why(object).occlusion;
        for (number, step) in (1..).zip(&explanation.steps) {
            ui.horizontal_top(|ui| {
                ui.weak(format!("{number}."));
                ui.add(egui::Label::new(step).wrap());
            });
        }
        links::objects(ui, viewer, &explanation.on_same_bit);
        if object.bit() != ALWAYS_VISIBLE {
            cells(ui, viewer, scene, object, occlusion.grid.cells.len());
            viewer.with_memory(|reach: &mut Reach| force(ui, viewer, object, &occlusion.grid, &mut reach.0));
        }
        if let Some(mapping) = object.mapping.record().and_then(|record| occlusion.records(object.id.kind).get(record))
        {
            widgets::heading(ui, "Its mapping record");
            record::raw(ui, viewer, scene.level, mapping.span);
        }
    });
}

fn cells(ui: &mut Ui, viewer: &Viewer, scene: &Scene, object: &Object, all: usize) {
    let showing = *viewer.cached("cells showing", object.id, || cells_showing(scene.level, object).count());
    ui.label(format!("It is drawn from {} of {}.", number(showing), count(all, "cell")));
    if showing == 0 {
        return;
    }
    widgets::buttons(ui, |ui| {
        let is_on = scene.view.occlusion.grid == GridView::Seeing;
        if Button::new(icons::GRID_FOUR, "Show those cells").on(is_on).clicked(ui) {
            viewer.change_view(move |view| view.occlusion.grid = if is_on { GridView::Off } else { GridView::Seeing });
        }
        if widgets::button(ui, "Go to the nearest")
            && let Some((_, camera)) = nearest_cell_showing(scene.level, object, scene.view.camera.eye)
        {
            viewer.send(Navigate::Visit(camera));
        }
    });
}

fn force(ui: &mut Ui, viewer: &Viewer, object: &Object, grid: &Grid, reach: &mut f32) {
    widgets::heading(ui, "Force it visible");
    if widgets::progress(ui, viewer, JobKind::Repair) {
        return;
    }
    widgets::row(ui, "Within", |ui| {
        ui.add(egui::DragValue::new(reach).range(0.0..=10_000.0).max_decimals(0).suffix(" units of the camera"))
    });
    let from = viewer.view().standpoint();
    let is_near = |at| from.clamp(cell_bounds(at).min, cell_bounds(at).max).distance(from) <= *reach;
    let hiding = grid.cells.iter().filter(|cell| !grid.masks[cell.mask].shows(object.bit()) && is_near(cell.at));
    let cells: Vec<_> = hiding.map(|cell| cell.at).collect();
    let label = format!("Show it from {}", count(cells.len(), "more cell"));
    let button = Button::new(icons::WRENCH, &label).enabled(!cells.is_empty()).show(ui);
    if button.on_hover_text("Your file is not touched. The Problems tab saves a copy").clicked() {
        viewer.send(Repair::Show { object: object.id, cells });
    }
}
