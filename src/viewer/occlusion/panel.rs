//! The Occlusion tab: how much is culled, of what, and the evidence folded beneath.

use super::{cost, flight, mask};
use crate::format::occlusion::cell_bounds;
use crate::level::visibility::MaskSource;
use crate::stage::{CullingStats, Tally};
use crate::view::GridView;
use crate::viewer::objects::FilterTree;
use crate::viewer::prelude::*;
use crate::viewer::problems::Repair;
use crate::viewer::shell::words::names_of;
use crate::viewer::ui::widgets::Button;

const COUNT_WIDTH: f32 = 52.0;
const LINE_HEIGHT: f32 = 21.0;

/// The tab's contents.
pub fn show(ui: &mut Ui, viewer: &Viewer) {
    let Some(scene) = viewer.scene() else { return };
    if scene.level.occlusion.is_none() {
        return widgets::padded(ui, |ui| without_data(ui, viewer, scene.level));
    }
    let stats = viewer.resource::<CullingStats>();
    widgets::padded(ui, |ui| {
        headline(ui, &scene);
        ui.spacing_mut().item_spacing.y = 0.0;
        tallies(ui, viewer, stats);
    });
    cost::folds(ui, viewer, &scene);
    widgets::fold(ui, "How it is shown", "", |ui| options(ui, viewer, &scene));
    let number = match scene.active.source {
        MaskSource::Cell(cell) => format!("number {}", cell.mask),
        _ => String::new(),
    };
    widgets::fold(ui, "The mask", &number, |ui| mask::show(ui, viewer, &scene));
    widgets::fold(ui, "As you fly", "", |ui| flight::show(ui, viewer));
}

fn without_data(ui: &mut Ui, viewer: &Viewer, level: &Level) {
    ui.heading("Nothing is culled here");
    widgets::note(ui, "This level has no occlusion data, so the game draws everything from everywhere.");
    if level.lumps.class_kind.is_none()
        && !widgets::progress(ui, viewer, JobKind::Repair)
        && Button::new(icons::WRENCH, "Bake some").show(ui).on_hover_text("Your file is not touched").clicked()
    {
        viewer.send(Repair::Bake { may_grow: true });
    }
}

fn headline(ui: &mut Ui, scene: &Scene) {
    let occlusion = scene.view.occlusion;
    let (figure, meaning) = match occlusion.mode.is_on() {
        true => (format!("{:.0}%", 100.0 * scene.culled_share()), "of triangles culled"),
        false => ("Off".to_owned(), "so nothing is culled"),
    };
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 28.0), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Label, true, format!("{figure} {meaning}")));
    let mut room = rect;
    text::paint_left(ui, &mut room, &figure, theme::bold(theme::FIGURE), theme::TEXT);
    text::paint_left(ui, &mut room.translate(vec2(2.0, 4.0)), meaning, theme::regular(theme::BODY), theme::TEXT);

    let place = match scene.active.source {
        MaskSource::Cell(cell) => format!("in cell {}, {}, {}", cell.at.x, cell.at.y, cell.at.z),
        MaskSource::Neighbours(_) => "beside the grid, with its neighbours' masks".to_owned(),
        MaskSource::Octant(number) => format!("outside the grid, with octant {number}'s mask"),
        MaskSource::Previous => "outside the grid, with the last mask".to_owned(),
        MaskSource::Everything => "outside the grid, where everything shows".to_owned(),
    };
    let remark = match (occlusion.mode.is_on(), occlusion.frozen_at, scene.active.source) {
        (false, ..) => "It should look just as it does when on. Whatever appears only now is a hole.".to_owned(),
        (true, Some(_), _) if scene.shown_game_camera().is_some() => {
            format!("Frozen {place}. The game's camera stays there, wherever you fly.")
        }
        (true, Some(_), _) => format!("Frozen {place}. Fly away to see what the game leaves out."),
        (true, None, MaskSource::Cell(_)) => {
            format!("You are {place}. What is culled should be out of sight, so Off looks the same.")
        }
        (true, None, _) => format!("You are {place}. The game's camera stays near the ground."),
    };
    // Always two lines, so that the counts below stay where they are.
    ui.allocate_ui(vec2(ui.available_width(), 29.0), |ui| {
        ui.set_min_height(29.0);
        ui.add(egui::Label::new(text::caption(remark)).wrap());
    });
}

fn tallies(ui: &mut Ui, viewer: &Viewer, stats: &CullingStats) {
    let (_, titles) = ui.allocate_space(vec2(ui.available_width(), 16.0));
    let column = |line: Rect, index: f32| {
        let right = line.right() - COUNT_WIDTH * (1.0 - index);
        line.with_min_x(right - COUNT_WIDTH).with_max_x(right)
    };
    text::paint_right(ui, &mut column(titles, 0.0), "drawn", theme::regular(theme::SMALL), theme::DRAWN);
    text::paint_right(ui, &mut column(titles, 1.0), "culled", theme::regular(theme::SMALL), theme::CULLED);
    for kind in Kind::CULLED {
        let (Tally { drawn, culled, .. }, name) = (stats.of(kind), names_of(Layer::of(kind)).0);
        let (_, line) = ui.allocate_space(vec2(ui.available_width(), LINE_HEIGHT));
        text::paint_left(ui, &mut line.clone(), &name, theme::regular(theme::BODY), theme::TEXT);
        let meter = line.with_min_x(line.left() + 60.0).with_max_x(column(line, 0.0).left());
        let all = drawn.objects + culled.objects;
        if meter.width() > 10.0 {
            let rest = if all == 0 { theme::WELL } else { theme::CULLED };
            widgets::paint_meter(ui, meter, drawn.objects as f32 / all.max(1) as f32, theme::DRAWN, rest);
        }
        for (index, word, cost, colour) in [(0.0, "drawn", drawn, theme::TEXT), (1.0, "culled", culled, theme::CULLED)]
        {
            let (mut cell, filter) = (column(line, index), format!("{} {word}", name.to_lowercase()));
            let response =
                ui.interact(cell, ui.id().with(&filter), Sense::CLICK).on_hover_cursor(egui::CursorIcon::PointingHand);
            response.widget_info(|| {
                egui::WidgetInfo::labeled(egui::WidgetType::Link, true, format!("{name} {word}: {}", cost.objects))
            });
            let colour = if response.hovered() { theme::LINK } else { colour };
            text::paint_right(ui, &mut cell, &number(cost.objects), theme::regular(theme::BODY), colour);
            if response.on_hover_text(format!("{}. Click to list them", count(cost.triangles, "triangle"))).clicked() {
                viewer.send(FilterTree(filter));
            }
        }
    }
}

fn options(ui: &mut Ui, viewer: &Viewer, scene: &Scene) {
    viewer.edit_view(|view| {
        widgets::choose(ui, "What is culled", &mut view.occlusion.culled);
        let all = <GridView as strum::VariantArray>::VARIANTS.iter().copied();
        widgets::pick(ui, "Cells", &mut view.occlusion.grid, all, |grid| which_cells(grid).to_owned());
        match view.occlusion.grid {
            GridView::Slice | GridView::Heat => height_slider(ui, scene, &mut view.occlusion.slice),
            GridView::Seeing if view.selection.is_empty() => {
                widgets::note(ui, "Select an object to see the cells that show it.")
            }
            _ => {}
        }
        widgets::choose(ui, "Outside the grid", &mut view.occlusion.outside);
    });
}

/// The flag's own words, such as `seeing`, would tell a newcomer nothing.
fn which_cells(grid: GridView) -> &'static str {
    match grid {
        GridView::Off => "None",
        GridView::Cell => "The camera's",
        GridView::Near => "Near the camera",
        GridView::Slice => "All at one height",
        GridView::Heat => "A heat map of cost",
        GridView::Seeing => "Showing the selection",
    }
}

fn height_slider(ui: &mut Ui, scene: &Scene, slice: &mut Option<f32>) {
    let cells = scene.level.occlusion.as_ref().map_or(&[][..], |occlusion| &occlusion.grid.cells);
    let (Some(lowest), Some(highest)) = (cells.first(), cells.last()) else { return };
    let mut layer = scene.slice_layer();
    let bounds_of = |layer: i32| cell_bounds(glam::IVec3::Z * layer);
    widgets::row(ui, "Height", |ui| {
        ui.spacing_mut().slider_width = (ui.available_width() - 70.0).max(30.0);
        if ui.add(egui::Slider::new(&mut layer, lowest.at.z..=highest.at.z).show_value(false)).changed() {
            *slice = Some(bounds_of(layer).centre().z);
        }
        ui.label(format!("{} to {}", bounds_of(layer).min.z, bounds_of(layer).max.z));
    });
    let mut follows = slice.is_none();
    if ui.checkbox(&mut follows, "At the camera's height").changed() {
        *slice = (!follows).then_some(scene.view.standpoint().z);
    }
}
