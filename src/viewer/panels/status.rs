//! The bar along the bottom, and errors.

use egui::{RichText, Ui};

use super::widgets::{self, number};
use crate::analysis::audit::findings::count;
use crate::analysis::explain::cell_name;
use crate::level::visibility::MaskSource;
use crate::viewer::session::{RightTab, Session, TaskKind};

pub fn show(ui: &mut Ui, session: &mut Session) {
    let text = whereabouts(session);
    egui::Sides::new().shrink_left().truncate().show(ui, |ui| ui.label(text), |ui| activity(ui, session));
}

fn whereabouts(session: &Session) -> String {
    let Some(scene) = session.scene() else { return session.gpu.name() };
    if let Some(class) = scene.view.specimen {
        return format!("Class {class}");
    }
    let cell = match scene.shown.active.source {
        _ if scene.level.occlusion.is_none() => "No occlusion data".to_owned(),
        MaskSource::Cell(cell) => format!("Cell {}", cell_name(cell.at)),
        _ => "Outside the grid".to_owned(),
    };
    let total = scene.shown.total();
    let counts = format!("{} drawn, {} culled", number(total.drawn.objects), number(total.culled.objects));
    [widgets::point(scene.view.camera.eye), cell, counts, format!("Speed {:.1}", session.settings.speed())]
        .join("     ")
}

fn activity(ui: &mut Ui, session: &mut Session) {
    let Some(loaded) = session.loaded() else { return };
    if let Some(time) = session.viewport.frame_time {
        ui.weak(format!("{:.1} ms", time.as_secs_f64() * 1000.0))
            .on_hover_text(format!("A frame on {}", session.gpu.name()));
    }
    let problems = super::level_page::problems(&loaded.level).count();
    if problems > 0
        && ui.small_button(RichText::new(count(problems, "problem")).color(ui.visuals().warn_fg_color)).clicked()
    {
        (session.settings.shows_right_panel, session.settings.right_tab) = (true, RightTab::Level);
    }
    for task in session.tasks.iter().filter(|task| !matches!(task.kind, TaskKind::Prepare | TaskKind::FileDialog)) {
        ui.add(egui::ProgressBar::new(task.progress.fraction()).desired_width(170.0).text(task.title.as_str()));
    }
}

pub fn errors(context: &egui::Context, session: &mut Session) {
    if session.errors.is_empty() {
        return;
    }
    let area =
        egui::Area::new("errors".into()).order(egui::Order::Foreground).anchor(egui::Align2::CENTER_TOP, [0.0, 60.0]);
    area.show(context, |ui| {
        let stroke = egui::Stroke::new(1.0_f32, ui.visuals().error_fg_color);
        widgets::plate().stroke(stroke).show(ui, |ui| {
            ui.set_max_width(480.0);
            for error in session.errors.iter().rev().take(4) {
                ui.add(egui::Label::new(RichText::new(error).strong()).wrap().selectable(true));
            }
            if ui.button("Dismiss").clicked() {
                session.errors.clear();
            }
        });
    });
}
