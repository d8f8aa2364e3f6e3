//! What the mask is, where it came from and what it does.

mod map;
mod mask;

use egui::{Align, Layout, RichText, Ui};
use egui_plot::{Line, Plot};

use super::theme;
use super::widgets::{self, choose, number, section};
use crate::analysis::audit::findings::percent;
use crate::analysis::bits::Cost;
use crate::level::Kind;
use crate::scene::{Tally, colours};
use crate::view::{GridView, Layer, title_of};
use crate::viewer::session::{Session, Stage};
pub use map::MapPanel;

/// Says so when the level has none.
pub fn has_data(ui: &mut Ui, session: &Session) -> bool {
    let has_data = session.stage.as_ref().is_some_and(|stage| stage.loaded.level.occlusion.is_some());
    if !has_data {
        ui.label("This level has no occlusion data, so the game draws everything from everywhere.");
    }
    has_data
}

pub fn show(ui: &mut Ui, session: &mut Session) {
    let has_data = has_data(ui, session);
    let Some(stage) = &session.stage else { return };
    if has_data {
        headline(ui, stage, session);
    }
    table(ui, stage);
    if !has_data {
        return;
    }
    ui.add_space(4.0);
    section(ui, "Show", true, |ui| controls(ui, session));
    section(ui, "Mask", true, |ui| mask::show(ui, session));
    section(ui, "Triangles in flight", true, |ui| session.stage.iter().for_each(|stage| plot(ui, stage)));
    section(ui, "Last step", true, |ui| last_step(ui, session));
}

fn headline(ui: &mut Ui, stage: &Stage, session: &Session) {
    let (total, occlusion) = (stage.shown.total(), &session.view.occlusion);
    let share = total.culled.triangles as f32 / (total.drawn.triangles + total.culled.triangles).max(1) as f32;
    ui.heading(match occlusion.mode.is_on() {
        true => format!("{} of triangles culled", percent(share)),
        false => "Occlusion is off".to_owned(),
    });
    let source = stage.shown.active.source.to_string();
    ui.label(match occlusion.frozen_at {
        Some(_) => format!("Frozen: {source}"),
        None => source[..1].to_uppercase() + &source[1..],
    });
    ui.add_space(4.0);
}

fn table(ui: &mut Ui, stage: &Stage) {
    let room = ui.available_width() - 66.0;
    let cell = |ui: &mut Ui, text: RichText, is_triangles: bool| {
        let size = egui::vec2(room * if is_triangles { 0.3 } else { 0.2 }, 15.0);
        ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
            ui.set_min_size(size);
            ui.add(egui::Label::new(text).extend());
        });
    };
    egui::Grid::new("tallies").spacing([4.0, 1.0]).min_col_width(0.0).min_row_height(15.0).striped(true).show(
        ui,
        |ui| {
            ui.label("");
            for (title, colour) in [("Drawn", colours::DRAWN), ("Culled", colours::CULLED)] {
                cell(ui, RichText::new(title).color(theme::colour(colour)), false);
                cell(ui, RichText::new("triangles").weak(), true);
            }
            ui.end_row();
            let kinds = Kind::SCENERY.map(|kind| title_of(&format!("{kind}s"))).into_iter().zip(stage.shown.tallies);
            for (name, Tally { drawn, culled }) in kinds.chain([("All".to_owned(), stage.shown.total())]) {
                ui.label(name);
                for Cost { objects, triangles } in [drawn, culled] {
                    cell(ui, RichText::new(number(objects)), false);
                    cell(ui, RichText::new(number(triangles)).weak(), true);
                }
                ui.end_row();
            }
        },
    );
    let (drawn, in_frame) = (stage.shown.total().drawn, stage.stats.in_frame);
    let [objects, triangles] = [(drawn.objects, in_frame.objects), (drawn.triangles, in_frame.triangles)]
        .map(|(all, seen)| number(all.saturating_sub(seen)));
    ui.weak(format!("Drawn but out of frame: {objects} ({triangles} triangles)")).on_hover_text(
        "The mask lets these through. They are behind or beside the camera, too far away, or have no mesh.",
    );
}

fn controls(ui: &mut Ui, session: &mut Session) {
    let has_octants = session.scene().and_then(|scene| scene.level.occlusion.as_ref()?.octants.as_ref()).is_some();
    let view = &mut session.view;
    widgets::facts(ui, "occlusion", |ui| {
        choose(ui, "Culled objects", &mut view.occlusion.culled);
        choose(ui, "Cells of the grid", &mut view.occlusion.grid);
        choose(ui, "Outside the grid", &mut view.occlusion.outside);
    });
    let mut shows_octants = view.layers.has(Layer::Octants);
    if has_octants && ui.checkbox(&mut shows_octants, "The octant override's planes").changed() {
        view.layers.set(Layer::Octants, shows_octants);
    }
    match view.occlusion.grid {
        GridView::Slice | GridView::Heat => map::height_slider(ui, session),
        GridView::Seeing if view.selection.is_empty() => _ = ui.weak("Select an object to see the cells that show it."),
        _ => {}
    }
}

fn plot(ui: &mut Ui, stage: &Stage) {
    let now = stage.flight.back().map_or(0.0, |sample| sample.seconds);
    let plot = Plot::new("flight").height(84.0).include_x(-Stage::FLIGHT_SECONDS).include_x(0.0).include_y(0.0);
    let plot = plot
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .show_axes([false, true])
        .show_grid([false, true])
        .width(ui.available_width() - 6.0)
        .set_margin_fraction(egui::vec2(0.0, 0.1));
    let plot = plot.y_axis_formatter(|mark, _| match mark.value {
        ..1e3 => mark.value.to_string(),
        1e3..1e6 => format!("{}k", mark.value / 1e3),
        _ => format!("{}M", mark.value / 1e6),
    });
    plot.label_formatter(|name, at| format!("{name}\n{:.0} triangles, {:.1} s ago", at.y, -at.x)).show(ui, |plot| {
        for (name, colour, is_drawn) in [("Drawn", colours::DRAWN, true), ("Culled", colours::CULLED, false)] {
            let points =
                stage.flight.iter().map(|at| [at.seconds - now, if is_drawn { at.drawn } else { at.culled } as f64]);
            let from_the_edge = points.clone().take(1).map(|[_, triangles]| [-Stage::FLIGHT_SECONDS, triangles]);
            plot.line(
                Line::new(name, from_the_edge.chain(points).collect::<Vec<_>>())
                    .color(theme::colour(colour))
                    .fill(0.0_f32),
            );
        }
    });
}

fn last_step(ui: &mut Ui, session: &mut Session) {
    let Some(changes) = session.last_step().cloned() else {
        ui.weak("Fly into another cell to see what appears and disappears.");
        return;
    };
    for (title, colour, ids) in
        [("appeared", colours::DRAWN, changes.appeared), ("disappeared", colours::CULLED, changes.disappeared)]
    {
        ui.colored_label(theme::colour(colour), format!("{} {title}", number(ids.len())));
        widgets::object_links(ui, &ids, session);
    }
}
