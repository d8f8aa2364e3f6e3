//! The bar along the bottom, and errors along the top.

use egui::{RichText, Ui};

use crate::base::phrases::count;
use crate::level::explain::cell_name;
use crate::level::visibility::MaskSource;
use crate::stage::CullingStats;
use crate::view::rules::Scene;
use crate::viewer::commands::{CancelJob, JobKind, Notify};
use crate::viewer::files::request::PathPrompt;
use crate::viewer::jobs::Jobs;
use crate::viewer::settings::stored::RightTab;
use crate::viewer::shell::notices::Notices;
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::widgets;
use crate::viewer::ui::widgets::number;
use crate::viewer::viewport::size::{Graphics, ShownPicture};

pub fn show(ui: &mut Ui, viewer: &Viewer) {
    let text = whereabouts(viewer);
    egui::Sides::new().shrink_left().truncate().show(ui, |ui| ui.label(text), |ui| activity(ui, viewer));
}

fn whereabouts(viewer: &Viewer) -> String {
    let Some(scene) = viewer.scene() else { return viewer.get::<Graphics>().adapter.clone() };
    if let Some(class) = scene.view.previewed_class {
        return format!("Class {class}");
    }
    let total = viewer.get::<CullingStats>().total();
    let counts = format!("{} drawn, {} culled", number(total.drawn.objects), number(total.culled.objects));
    [widgets::point(scene.view.camera.eye), cell(&scene), counts, format!("Speed {:.1}", viewer.settings().speed())]
        .join("     ")
}

/// The mask's cell or rule, and the camera's own cell where that is another.
fn cell(scene: &Scene) -> String {
    let Some(occlusion) = &scene.level.occlusion else { return "No occlusion data".to_owned() };
    let source = match scene.active.source {
        MaskSource::Cell(cell) => format!("Cell {}", cell_name(cell.at)),
        MaskSource::Neighbours(_) => "Outside the grid: the neighbouring cells' masks".to_owned(),
        MaskSource::Octant(number) => format!("Outside the grid: octant {number}'s mask"),
        MaskSource::Previous => "Outside the grid: the last mask".to_owned(),
        MaskSource::Everything => "Outside the grid: everything shows".to_owned(),
    };
    if scene.view.occlusion.frozen_at.is_none() {
        return source;
    }
    let own = occlusion.grid.find(crate::format::occlusion::cell_of(scene.view.camera.eye));
    format!(
        "Frozen: {source}     Camera: {}",
        own.map_or("no cell".to_owned(), |cell| format!("cell {}", cell_name(cell.at)))
    )
}

fn activity(ui: &mut Ui, viewer: &Viewer) {
    let (Some(loaded), picture) = (viewer.loaded(), viewer.get::<ShownPicture>()) else { return };
    if let Some(time) = picture.frame_time {
        ui.weak(format!("{:.1} ms", time.as_secs_f64() * 1000.0))
            .on_hover_text(format!("A frame on {}", viewer.get::<Graphics>().adapter));
    }
    picture.shortcut.into_iter().for_each(|shortcut| _ = ui.weak(shortcut));
    let problems = loaded.level.problems().len();
    if problems > 0
        && ui.small_button(RichText::new(count(problems, "problem")).color(ui.visuals().warn_fg_color)).clicked()
    {
        viewer.show_tab(RightTab::Level);
    }
    let is_quiet = |kind| {
        matches!(kind, JobKind::Prepare | JobKind::FileDialog | JobKind::Thumbnail | JobKind::Still | JobKind::Survey)
    };
    for job in viewer.get::<Jobs>().running().filter(|job| !is_quiet(job.kind)) {
        if ui.small_button("×").on_hover_text("Cancel").clicked() {
            viewer.send(CancelJob(job.kind));
        }
        ui.add(egui::ProgressBar::new(job.progress.fraction()).desired_width(170.0).text(job.title.as_str()));
    }
}

/// They take room of their own, so that they cover nothing.
pub fn notices(ui: &mut Ui, viewer: &Viewer) {
    let standing = viewer.get::<Notices>().standing();
    if standing.is_empty() || viewer.get::<PathPrompt>().is_waiting() {
        return;
    }
    let frame = egui::Frame::side_top_panel(ui.style()).fill(egui::Color32::from_rgb(58, 38, 36)).inner_margin(6.0);
    egui::Panel::top("notices").frame(frame).show_inside(ui, |ui| {
        ui.horizontal_top(|ui| {
            if ui.button("Dismiss").clicked() {
                viewer.send(Notify::Dismiss);
            }
            ui.vertical(|ui| {
                for notice in standing {
                    let colour =
                        if notice.is_error { ui.visuals().strong_text_color() } else { ui.visuals().warn_fg_color };
                    let text: String = notice.text.chars().take(600).collect();
                    ui.add(egui::Label::new(RichText::new(text).color(colour)).wrap().selectable(true));
                }
            });
        });
    });
}
