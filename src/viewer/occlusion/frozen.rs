//! The frozen camera in the view: its captions, a handle to drag it by, and an inset of what it sees.

use crate::view::rules::places;
use crate::view::saved::PictureOptions;
use crate::viewer::camera::Navigate;
use crate::viewer::game::RunningGame;
use crate::viewer::prelude::*;
use crate::viewer::ui::pictures::{self, Subject};
use crate::viewer::viewport::Viewport;

const HANDLE_SIDE: f32 = 28.0;
const INSET_SIZE: [u32; 2] = [416, 234];

/// The height of the plane that the camera is being dragged in. It stays while the ground rises and falls.
#[derive(Default)]
struct Dragging(f32);

/// Writes the signs' captions, and lets the frozen camera be dragged.
pub fn paint_in_view(ui: &mut Ui, viewer: &Viewer, viewport: Viewport) {
    let Some(scene) = viewer.scene() else { return };
    if scene.view.occlusion.frozen_at.is_none() {
        return;
    }
    let mut taken = Rect::NOTHING;
    for caption in scene.signs().captions {
        let Some(place) = viewport.on_screen(scene.view.camera, caption.point) else { continue };
        let words = text::line(ui, &caption.text, theme::regular(12.0), theme::TEXT, 240.0);
        let size = words.size() + vec2(18.0, 8.0);
        let below = Align2::CENTER_TOP.anchor_size(place + vec2(0.0, 14.0), size);
        let plate = if below.intersects(taken) {
            Align2::CENTER_BOTTOM.anchor_size(place - vec2(0.0, 14.0), size)
        } else {
            below
        };
        let inside = viewport.rect.shrink(4.0);
        let plate = plate
            .translate(vec2((inside.left() - plate.left()).max(0.0) + (inside.right() - plate.right()).min(0.0), 0.0));
        ui.painter().rect_filled(plate, size.y / 2.0, theme::PLATE);
        ui.painter().galley(plate.min + vec2(9.0, 4.0), words, theme::TEXT);
        taken = plate;
    }
    if let Some(camera) = scene.shown_game_camera()
        && let Some(place) = viewport.on_screen(scene.view.camera, camera.eye)
        && !viewer.resource::<RunningGame>().is_in_use()
    {
        // An area of its own keeps the drag from turning the view as well.
        let area = egui::Area::new("frozen camera".into()).pivot(Align2::CENTER_CENTER).fixed_pos(place).fade_in(false);
        area.constrain(false).show(ui.ctx(), |ui| handle(ui, viewer, &scene, viewport, camera));
    }
}

fn handle(ui: &mut Ui, viewer: &Viewer, scene: &Scene, viewport: Viewport, camera: Camera) {
    let (rect, response) = ui.allocate_exact_size(egui::Vec2::splat(HANDLE_SIDE), Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, "The game camera"));
    let response = response.on_hover_and_drag_cursor(egui::CursorIcon::Grab).on_hover_text("Drag it over the ground");
    if response.hovered() || response.dragged() {
        ui.painter().circle_stroke(rect.center(), HANDLE_SIDE / 2.0 - 1.0, (2.0, Color32::WHITE));
    }
    let height = viewer.with_memory(|Dragging(height): &mut Dragging| {
        if response.drag_started() {
            *height = camera.eye.z;
        }
        *height
    });
    let Some(pointer) = response.interact_pointer_pos() else { return };
    if response.drag_delta() == egui::Vec2::ZERO {
        return;
    }
    let ray = scene.view.camera.ray(<[f32; 2]>::from(pointer - viewport.rect.min).into(), viewport.size());
    let distance = (height - ray.origin.z) / ray.direction.z;
    let point = ray.origin + ray.direction * distance;
    if distance > 0.0 && scene.level.bounds().contains(point.with_z(scene.level.bounds().centre().z)) {
        let eye = places::eye_above(scene.loaded, point.truncate()).unwrap_or(point);
        viewer.change_view(move |view| view.freeze_at(camera.moved(eye - camera.eye)));
    }
}

/// How wide the inset is, if there is a frozen camera and room for it.
pub fn inset_width(viewer: &Viewer, view: Rect) -> Option<f32> {
    viewer.scene()?.shown_game_camera()?;
    (view.width() > 400.0).then(|| (0.3 * view.width()).clamp(170.0, 320.0).round())
}

/// What the game draws from the frozen camera. It is drawn in the background, so it costs the view nothing.
pub fn inset(ui: &mut Ui, viewer: &Viewer, width: f32) {
    let view = viewer.view();
    let Some(camera) = view.game_camera() else { return };
    ui.set_width(width);
    ui.spacing_mut().item_spacing.y = 2.0;
    let pose = [camera.eye, camera.look_at].map(|point| point.to_array().map(f32::to_bits));
    let version = (pose, viewer.resource::<Opened>().serial());
    let describe = || (view.of_the_game().unwrap_or_default(), PictureOptions::sized(INSET_SIZE));
    let picture = |ui: &Ui| pictures::of_view(ui, viewer, Subject::Inset, version, describe);
    let mut goes_back =
        pictures::tile(ui, vec2(width, width * 9.0 / 16.0), "What the game draws", icons::TELEVISION_SIMPLE, picture)
            .clicked();
    ui.horizontal(|ui| {
        ui.add_space(4.0);
        ui.label(RichText::new(if width > 240.0 { "What the game draws" } else { "In the game" }).size(12.0));
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.add_space(4.0);
            goes_back |= ui.link(RichText::new("Go there").size(12.0)).clicked();
        });
    });
    if goes_back {
        viewer.send(Navigate::BackToFrozen);
    }
}
