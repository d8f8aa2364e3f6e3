//! The collision's branch of the tree: its parts, its looks, and its types of surface.

use super::tree::{eye, ink};
use super::{set_scenery, shows_scenery};
use crate::format::collision::surface_name;
use crate::view::CollisionColours;
use crate::viewer::prelude::*;
use crate::viewer::shell::words::icon_of;
use crate::viewer::ui::list;

/// One row of the branch.
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum CollisionRow {
    PlayerWalls,
    Flaws,
    Alone,
    BySlope,
    Surface { surface: u8, faces: usize },
}

/// The rows for a level.
pub fn rows(level: &Level) -> Vec<CollisionRow> {
    let mut counts = [0; 32];
    for (_, face) in level.collision().faces() {
        counts[usize::from(face.surface & 0x1F)] += 1;
    }
    let mut rows = vec![CollisionRow::Alone, CollisionRow::BySlope, CollisionRow::PlayerWalls, CollisionRow::Flaws];
    for (surface, faces) in (0..).zip(counts) {
        if faces > 0 {
            rows.push(CollisionRow::Surface { surface, faces });
        }
    }
    rows
}

impl CollisionRow {
    /// `room` is the part of `rect` for its contents.
    pub fn show(self, ui: &Ui, viewer: &Viewer, scene: &Scene, rect: Rect, room: Rect) -> Response {
        let view = scene.view;
        let option = |label, is_on, set: fn(&mut View, bool)| {
            let (response, mut room) = (list::row(ui, rect, self, label, false), room);
            let icon = if is_on { icons::CHECK_SQUARE } else { icons::SQUARE };
            text::paint_left(ui, &mut room, icon, theme::icon_font(theme::ICON), ink(is_on));
            text::paint_left(ui, &mut room, label, theme::regular(theme::BODY), ink(is_on));
            if response.clicked() {
                viewer.change_view(move |view| {
                    view.layers.set(Layer::Collision, true);
                    set(view, !is_on);
                });
            }
            response
        };
        let part = |label: &str, layer| {
            let (response, mut room, is_shown) =
                (list::row(ui, rect, self, label, false), room, view.layers.has(layer));
            if eye(ui, &response, &mut room, &label.to_lowercase(), is_shown) || response.clicked() {
                viewer.change_view(move |view| view.layers.set(layer, !is_shown));
            }
            text::paint_left(ui, &mut room, icon_of(layer), theme::icon_font(theme::ICON), ink(is_shown));
            text::paint_left(ui, &mut room, label, theme::regular(theme::BODY), ink(is_shown));
            widgets::with_tip(response, crate::base::choice::Choice::help(layer))
        };
        match self {
            Self::PlayerWalls => part("Player-only walls", Layer::HeroCollision),
            Self::Flaws => part("Flaws", Layer::CollisionFlaws),
            Self::Alone => option("Without the scenery", !shows_scenery(view), |view, is_on| set_scenery(view, !is_on)),
            Self::BySlope => {
                option("Colour by slope", view.collision.colours == CollisionColours::Slope, |view, is_on| {
                    view.collision.colours = if is_on { CollisionColours::Slope } else { CollisionColours::Surface };
                })
            }
            Self::Surface { surface, faces } => surface_row(ui, viewer, scene, rect, room, surface, faces),
        }
    }
}

fn surface_row(
    ui: &Ui,
    viewer: &Viewer,
    scene: &Scene,
    rect: Rect,
    mut room: Rect,
    surface: u8,
    faces: usize,
) -> Response {
    let label = format!("0x{surface:02X} {}", surface_name(scene.level.game(), surface).unwrap_or("unknown"));
    let is_only = scene.view.collision.only_surface == Some(surface);
    let response = list::row(ui, rect, ("surface", surface), &label, is_only);
    let swatch = Rect::from_center_size(room.left_center() + vec2(7.5, 0.0), vec2(11.0, 11.0));
    ui.painter().rect_filled(swatch, 3.0, theme::colour(colours::of_surface(surface)));
    room.min.x += 21.0;
    text::paint_right(ui, &mut room, &number(faces), theme::regular(12.0), theme::WEAK);
    text::paint_left(ui, &mut room, &label, theme::regular(theme::BODY), ink(scene.view.layers.has(Layer::Collision)));
    if response.clicked() {
        viewer.change_view(move |view| {
            view.layers.set(Layer::Collision, true);
            view.collision.only_surface = (!is_only).then_some(surface);
        });
    }
    response.on_hover_text("Show only this surface. Striped faces are seen from behind, where they stop nothing")
}
