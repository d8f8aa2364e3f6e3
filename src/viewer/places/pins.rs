//! A pin in the view for each bookmark of the level.

use egui::{Align2, Color32, FontId, Rect, Sense, Ui, vec2};

use crate::view::Layer;
use crate::viewer::commands::Open;
use crate::viewer::places::bookmarks::Bookmarks;
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::theme;
use crate::viewer::viewport::size::Viewport;

const MAX_PINS: usize = 100;
/// A nearer bookmark is where the camera stands.
const NEAREST: f32 = 2.0;

pub fn show(ui: &mut Ui, viewer: &Viewer, viewport: Viewport) {
    let view = viewer.view();
    if !view.layers.has(Layer::Markers) || view.previewed_class.is_some() {
        return;
    }
    let pinned = viewer
        .get::<Bookmarks>()
        .of_level(viewer.opened())
        .filter(|saved| saved.view.previewed_class.is_none() && saved.view.camera.ortho.is_none());
    for (number, saved) in pinned.take(MAX_PINS).enumerate() {
        let eye = saved.view.camera.eye;
        let Some(foot) = crate::viewer::viewport::picture::on_screen(view, viewport, eye)
            .filter(|_| eye.distance(view.camera.eye) > NEAREST)
        else {
            continue;
        };
        let (painter, head) = (ui.painter_at(viewport.rect), foot - vec2(0.0, 14.0));
        painter.line_segment([foot, head], (2.0, Color32::WHITE));
        painter.circle(head, 5.5, theme::PIN, (1.5, Color32::BLACK));
        let name =
            painter.layout_no_wrap(saved.name.chars().take(30).collect(), FontId::proportional(12.0), Color32::WHITE);
        let plate = Align2::LEFT_CENTER.anchor_size(head + vec2(11.0, 0.0), name.size());
        painter.rect_filled(plate.expand(2.0), 3.0, theme::PLATE);
        painter.galley(plate.min, name, Color32::WHITE);

        let response =
            ui.interact(Rect::from_center_size(head, vec2(16.0, 16.0)), ui.id().with(("pin", number)), Sense::click());
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Pin of {}", saved.name))
        });
        if response.on_hover_text(if saved.note.is_empty() { "Go there" } else { &saved.note }).clicked() {
            viewer.send(Open::View(saved.clone().into()));
        }
    }
}
