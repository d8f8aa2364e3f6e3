//! Where each thing that floats over the view goes. Cards are stacked, so none takes the place of another.

use super::{notes, toolbar};
use crate::viewer::camera::{self, gizmo, minimap};
use crate::viewer::places::tour;
use crate::viewer::prelude::*;
use crate::viewer::{measure, occlusion, problems};

const MARGIN: f32 = 10.0;
const CARD_WIDTH: f32 = 440.0;
/// The tools and the gizmo take this much of each side.
const CORNER_WIDTH: f32 = 86.0;
/// In a lower view the minimap and the legend would lie over the tools.
const MIN_HEIGHT_FOR_MAPS: f32 = 300.0;
/// In a narrower view the minimap would leave the cards too little room.
const MIN_WIDTH_FOR_A_MINIMAP: f32 = 400.0;
/// In a narrower view the gizmo would crowd out the word "Occlusion".
const MIN_WIDTH_FOR_A_GIZMO: f32 = 540.0;

/// Lays everything over a view.
pub fn show(context: &egui::Context, viewer: &Viewer, view: Rect, tape_end: Option<Vec3>) {
    let room = view.shrink(MARGIN);
    if room.width() < 100.0 || room.height() < 100.0 {
        return;
    }
    let is_level =
        viewer.view().previewed_class.is_none() && viewer.level().is_some_and(|level| level.lumps.class_kind.is_none());
    float(context, "tools", Align2::LEFT_TOP, room, |ui| toolbar::tools(ui, viewer));
    let has_gizmo = room.width() > MIN_WIDTH_FOR_A_GIZMO;
    if has_gizmo {
        float(context, "gizmo", Align2::RIGHT_TOP, room, |ui| gizmo::show(ui, viewer));
    }
    let top = Rect::from_min_max(
        room.min + vec2(50.0, 0.0),
        room.max - vec2(if has_gizmo { CORNER_WIDTH } else { 0.0 }, 0.0),
    );
    let top = if room.width() > 760.0 { room.shrink2(vec2(CORNER_WIDTH, 0.0)) } else { top };
    float(context, "switches", Align2::CENTER_TOP, top, |ui| toolbar::switches(ui, viewer, top.width()));
    notes::show(context, viewer, top.with_min_y(top.top() + 48.0));

    let mut bottom = room;
    if is_level
        && room.height() > MIN_HEIGHT_FOR_MAPS
        && room.width() > MIN_WIDTH_FOR_A_MINIMAP
        && viewer.settings().shows_minimap
        && viewer.view().camera.ortho.is_none()
    {
        let side = (0.22 * view.size().min_elem()).clamp(88.0, 200.0).round();
        float(context, "minimap", Align2::LEFT_BOTTOM, room, |ui| {
            widgets::plate(4).show(ui, |ui| minimap::show(ui, viewer, side));
        });
        bottom.min.x += side + 2.0 * MARGIN;
    }
    let mut right = room;
    if is_level && let Some(width) = occlusion::inset_width(viewer, view) {
        let inset = float(context, "inset", Align2::RIGHT_BOTTOM, room, |ui| {
            widgets::plate(4).show(ui, |ui| occlusion::inset(ui, viewer, width));
        });
        bottom.max.x -= width + 2.0 * MARGIN;
        right.max.y = inset.top() - theme::GAP;
        right.min.x = inset.left();
    }
    if is_level
        && room.height() > MIN_HEIGHT_FOR_MAPS
        && occlusion::Wipe::sides(viewer).is_none()
        && let Some(legend) = occlusion::legend(viewer)
    {
        let shown = float(context, "legend", Align2::RIGHT_BOTTOM, right, |ui| {
            widgets::plate(8).show(ui, |ui| occlusion::show_legend(ui, &legend, room.height()));
        });
        if right == room {
            bottom.max.x = shown.left() - MARGIN;
        }
    }
    cards(context, viewer, room, bottom, tape_end);
}

/// Stacks the cards upwards, in the middle of `room` if that leaves them within `free`.
fn cards(context: &egui::Context, viewer: &Viewer, room: Rect, free: Rect, tape_end: Option<Vec3>) {
    let width = CARD_WIDTH.min(free.width()).max(200.0);
    let left = (room.center().x - width / 2.0).min(free.right() - width).max(free.left());
    let mut column = free.with_min_x(left).with_max_x(left + width);
    let mut card = |name: &str, contents: &dyn Fn(&mut Ui)| {
        let shown = float(context, name, Align2::CENTER_BOTTOM, column, |ui| {
            widgets::plate(12).show(ui, |ui| {
                ui.set_width(width - 26.0);
                contents(ui);
            });
        });
        column.max.y -= shown.height() + theme::GAP;
    };
    if occlusion::Wipe::sides(viewer).is_some() {
        card("wipe", &|ui| occlusion::wipe_card(ui, viewer));
    }
    if tour::has_card(viewer) {
        card("tour", &|ui| tour::card(ui, viewer));
    }
    if problems::has_card(viewer) {
        card("problem", &|ui| problems::card(ui, viewer));
    }
    if measure::has_card(viewer) {
        card("tape", &|ui| measure::card(ui, viewer, tape_end));
    }
    if camera::is_lost(viewer) {
        card("lost", &|ui| camera::way_back(ui, viewer));
    }
}

/// Shows something at a corner or an edge of a rectangle, and gives the room that it took.
pub(super) fn float(
    context: &egui::Context,
    name: &str,
    align: Align2,
    room: Rect,
    contents: impl FnOnce(&mut Ui),
) -> Rect {
    let id = egui::Id::new(("overlay", name));
    let before = context.memory(|memory| memory.area_rect(id));
    let area = egui::Area::new(id).pivot(align).fixed_pos(align.pos_in_rect(&room)).fade_in(false).movable(false);
    let shown = area.constrain(false).show(context, |ui| {
        ui.set_max_width(room.width());
        contents(ui);
    });
    // It is placed by its size in the frame before, so a new size needs one more.
    if before.is_none_or(|before| (before.size() - shown.response.rect.size()).length() > 1.0) {
        context.request_repaint();
    }
    shown.response.rect
}
