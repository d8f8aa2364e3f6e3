//! The axes in the view's corner. A click on one looks along it, and on Z goes to the map.

use super::Navigate;
use crate::viewer::prelude::*;

const RADIUS: f32 = 38.0;
const KNOB: f32 = 8.5;

/// The gizmo.
pub fn show(ui: &mut Ui, viewer: &Viewer) {
    let (rect, _) = ui.allocate_exact_size(egui::Vec2::splat(2.0 * RADIUS), Sense::hover());
    let (camera, painter) = (viewer.view().camera, ui.painter());
    painter.circle_filled(rect.center(), RADIUS, theme::PLATE.gamma_multiply(0.8));
    let mut ends: Vec<(usize, f32)> = (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]).collect();
    let depth = |&(axis, sign): &(usize, f32)| sign * camera.forward()[axis];
    ends.sort_by(|a, b| depth(b).total_cmp(&depth(a)));
    for (axis, sign) in ends {
        let (name, colour) = (["X", "Y", "Z"][axis], theme::AXES[axis]);
        let place = rect.center() + sign * (RADIUS - KNOB - 3.0) * vec2(camera.right()[axis], -camera.up()[axis]);
        let is_map = axis == 2 && sign > 0.0;
        let label = match (is_map, sign > 0.0) {
            (true, _) => "Look from above".to_owned(),
            (false, true) => format!("Look towards +{name}"),
            (false, false) => format!("Look towards -{name}"),
        };
        let knob = Rect::from_center_size(place, egui::Vec2::splat(2.0 * KNOB));
        let response = ui.interact(knob, ui.id().with(&label), Sense::CLICK);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &label));
        let fill = if response.hovered() { Color32::WHITE } else { colour };
        if sign > 0.0 {
            painter.line_segment([rect.center(), place], (2.0, colour));
            painter.circle_filled(place, KNOB, fill);
            painter.text(place, Align2::CENTER_CENTER, name, theme::bold(10.5), theme::BAR);
        } else {
            painter.circle(place, 0.55 * KNOB, fill.gamma_multiply(0.25), (1.0, fill.gamma_multiply(0.7)));
        }
        if response.on_hover_text(&label).clicked() {
            // Straight down has no heading, so it leans a little.
            let way = (sign * Vec3::AXES[axis] + if axis == 2 { 0.02 * Vec3::Y } else { Vec3::ZERO }).normalize();
            viewer.send(if is_map { Navigate::ToggleMap } else { Navigate::LookAlong(way) });
        }
    }
}
