//! The tape measure's points and figures.

use egui::{Align2, Color32, RichText, Ui};
use glam::Vec3;

use crate::view::rules::colours;
use crate::viewer::commands::Measure;
use crate::viewer::objects::selection::Pointing;
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::{theme, widgets};
use crate::viewer::viewport::size::Viewport;

fn leg(from: Vec3, to: Vec3) -> String {
    let (across, rise) = ((to - from).truncate().length(), to.z - from.z);
    let slope = rise.atan2(across).to_degrees();
    format!("Distance {:.2}    Across {across:.2}    Height {rise:+.2}    Slope {slope:.1}°", from.distance(to))
}

fn total(points: &[Vec3]) -> String {
    format!(
        "Total {:.2} in {} legs",
        points.windows(2).map(|leg| leg[0].distance(leg[1])).sum::<f32>(),
        points.len() - 1
    )
}

/// Every point with all its digits, and the legs between them.
fn as_text(points: &[Vec3]) -> String {
    let mut lines = vec![crate::base::phrases::exact_point(points[0])];
    for ends in points.windows(2) {
        lines.push(format!("{}    {}", crate::base::phrases::exact_point(ends[1]), leg(ends[0], ends[1])));
    }
    lines.extend((points.len() > 2).then(|| total(points)));
    lines.join("\n")
}

/// `next` is where a click would put a point.
pub fn show(ui: &mut Ui, viewer: &Viewer, viewport: Viewport, next: Option<Vec3>) {
    let (view, is_measuring) = (viewer.view(), viewer.get::<Pointing>().is_measuring());
    if !is_measuring && view.tape.is_empty() {
        return;
    }
    let mut points = view.tape.clone();
    points.extend(next.filter(|next| points.last().is_none_or(|last| last.distance(*next) > 1e-3)));
    for at in points.iter().filter_map(|&point| crate::viewer::viewport::picture::on_screen(view, viewport, point)) {
        ui.painter_at(viewport.rect).circle(at, 4.5, theme::colour(colours::TAPE), (1.5, Color32::BLACK));
    }

    crate::viewer::viewport::picture::overlay(ui, viewport.rect, Align2::CENTER_BOTTOM, |ui| {
        widgets::plate().show(ui, |ui| {
            match points[..] {
                [.., from, to] => {
                    ui.add(egui::Label::new(RichText::new(leg(from, to)).strong()).selectable(true));
                    ui.weak(format!("From {} to {}", widgets::point(from), widgets::point(to)));
                }
                _ if view.tape.is_empty() => {
                    _ = ui.strong("Click a point. It snaps to corners and edges, unless you hold Shift.")
                }
                _ => _ = ui.strong("Click the next point."),
            }
            if points.len() > 2 {
                ui.label(total(&points));
            }
            ui.horizontal(|ui| buttons(ui, viewer, is_measuring));
        });
    });
}

fn buttons(ui: &mut Ui, viewer: &Viewer, is_measuring: bool) {
    let tape = &viewer.view().tape;
    if !tape.is_empty() {
        if ui.button("Copy the points").clicked() {
            viewer.copy("the measurement", as_text(tape));
        }
        for (label, command) in [("Undo", Measure::Undo), ("Clear", Measure::Clear)] {
            if ui.button(label).clicked() {
                viewer.send(command);
            }
        }
    }
    if is_measuring && ui.button("Done").clicked() {
        viewer.send(Measure::Toggle);
    }
}
