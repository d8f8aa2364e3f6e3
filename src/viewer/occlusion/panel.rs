//! What the mask is, where it came from and what it does.

use crate::viewer::camera::minimap as map;
use crate::viewer::occlusion::mask;

use egui::{Align, Layout, RichText, Ui};
use egui_plot::{Line, Plot};

use crate::base::choice::title_of;
use crate::level::Kind;
use crate::level::bits::Cost;
use crate::stage::{CullingStats, Tally};
use crate::tools::audit::findings::percent;
use crate::view::rules::{Scene, colours};
use crate::view::{GridView, Layer};
use crate::viewer::occlusion::flight::Flight;
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::theme;
use crate::viewer::ui::widgets;
use crate::viewer::ui::widgets::{choose, number, section};

/// Says so when the level has none.
pub fn has_data(ui: &mut Ui, viewer: &Viewer) -> bool {
    let has_data = viewer.opened().level().is_some_and(|level| level.occlusion.is_some());
    if !has_data {
        ui.label("This level has no occlusion data, so the game draws everything from everywhere.");
    }
    has_data
}

pub fn show(ui: &mut Ui, viewer: &Viewer) {
    let has_data = has_data(ui, viewer);
    let (Some(scene), stats) = (viewer.scene(), viewer.get::<CullingStats>()) else { return };
    if has_data {
        headline(ui, stats, &scene);
    }
    table(ui, stats);
    if !has_data {
        return;
    }
    ui.add_space(4.0);
    section(ui, "Show", true, |ui| controls(ui, viewer));
    section(ui, "Mask", true, |ui| mask::show(ui, viewer));
    section(ui, "Triangles in flight", true, |ui| plot(ui, viewer.get()));
    section(ui, "Last step", true, |ui| last_step(ui, viewer));
}

fn headline(ui: &mut Ui, stats: &CullingStats, scene: &Scene) {
    let (total, occlusion) = (stats.total(), &scene.view.occlusion);
    let share = total.culled.triangles as f32 / (total.drawn.triangles + total.culled.triangles).max(1) as f32;
    ui.heading(match occlusion.mode.is_on() {
        true => format!("{} of triangles culled", percent(share)),
        false => "Occlusion is off".to_owned(),
    });
    let source = scene.active.source.to_string();
    ui.label(match occlusion.frozen_at {
        Some(_) => format!("Frozen: {source}"),
        None => source[..1].to_uppercase() + &source[1..],
    });
    ui.add_space(4.0);
}

fn table(ui: &mut Ui, stats: &CullingStats) {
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
            let kinds = Kind::SCENERY.map(|kind| {
                (title_of(&format!("{kind}s")), crate::viewer::shell::words::meaning(kind), stats.of(kind))
            });
            for (name, meaning, Tally { drawn, culled, .. }) in
                kinds.into_iter().chain([("All".to_owned(), None, stats.total())])
            {
                meaning.into_iter().fold(ui.label(name), egui::Response::on_hover_text);
                for Cost { objects, triangles } in [drawn, culled] {
                    cell(ui, RichText::new(number(objects)), false);
                    cell(ui, RichText::new(number(triangles)).weak(), true);
                }
                ui.end_row();
            }
        },
    );
    let Tally { drawn, in_frame, .. } = stats.total();
    let [objects, triangles] = [(drawn.objects, in_frame.objects), (drawn.triangles, in_frame.triangles)]
        .map(|(all, seen)| number(all.saturating_sub(seen)));
    ui.weak(format!("Drawn but out of frame: {objects} ({triangles} triangles)")).on_hover_text(
        "The mask lets these through. They are behind or beside the camera, too far away, or have no mesh.",
    );
}

fn controls(ui: &mut Ui, viewer: &Viewer) {
    let has_octants = viewer.scene().and_then(|scene| scene.level.occlusion.as_ref()?.octants.as_ref()).is_some();
    viewer.edit_view(|view| {
        widgets::facts(ui, "occlusion", |ui| {
            choose(ui, "Culled objects", &mut view.occlusion.culled);
            choose(ui, "Cells of the grid", &mut view.occlusion.grid);
            choose(ui, "Outside the grid", &mut view.occlusion.outside);
        });
        if has_octants {
            widgets::layer_switch(ui, view, Layer::Octants, "The octant override's planes");
        }
    });
    let view = viewer.view();
    match view.occlusion.grid {
        GridView::Slice | GridView::Heat => map::height_slider(ui, viewer),
        GridView::Seeing if view.selection.is_empty() => _ = ui.weak("Select an object to see the cells that show it."),
        _ => {}
    }
}

/// For triangles over time.
pub fn small_plot<'a>(ui: &Ui, plot: Plot<'a>) -> Plot<'a> {
    let plot = plot
        .height(84.0)
        .include_y(0.0)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .show_axes([false, true])
        .show_grid([false, true])
        .width(ui.available_width() - 6.0)
        .set_margin_fraction(egui::vec2(0.0, 0.1));
    plot.y_axis_formatter(|mark, _| match mark.value {
        ..1e3 => mark.value.to_string(),
        1e3..1e6 => format!("{}k", mark.value / 1e3),
        _ => format!("{}M", mark.value / 1e6),
    })
}

fn plot(ui: &mut Ui, flight: &Flight) {
    let now = flight.samples().back().map_or(0.0, |sample| sample.seconds);
    let plot = small_plot(ui, Plot::new("flight")).include_x(-Flight::SECONDS).include_x(0.0);
    plot.label_formatter(|name, at| format!("{name}\n{:.0} triangles, {:.1} s ago", at.y, -at.x)).show(ui, |plot| {
        for (name, colour, is_drawn) in [("Drawn", colours::DRAWN, true), ("Culled", colours::CULLED, false)] {
            let points = flight
                .samples()
                .iter()
                .map(|at| [at.seconds - now, if is_drawn { at.drawn } else { at.culled } as f64]);
            let from_the_edge = points.clone().take(1).map(|[_, triangles]| [-Flight::SECONDS, triangles]);
            plot.line(
                Line::new(name, from_the_edge.chain(points).collect::<Vec<_>>())
                    .color(theme::colour(colour))
                    .fill(0.0_f32),
            );
        }
    });
}

fn last_step(ui: &mut Ui, viewer: &Viewer) {
    let Some(changes) = viewer.get::<Flight>().last_step() else {
        ui.weak("Fly into another cell to see what appears and disappears.");
        return;
    };
    for (title, colour, ids) in
        [("appeared", colours::DRAWN, &changes.appeared), ("disappeared", colours::CULLED, &changes.disappeared)]
    {
        ui.colored_label(theme::colour(colour), format!("{} {title}", number(ids.len())));
        widgets::object_links(ui, ids, viewer);
    }
}
