//! The level's picture, clicks in it, and the tip under the pointer.

use super::extras::Hover;
use super::{ShownPicture, Viewport, WasDragged, overlays};
use crate::format::collision::surface_name;
use crate::level::ray::Ray;
use crate::view::Switch;
use crate::view::rules::Pick;
use crate::view::saved::CalloutTarget;
use crate::viewer::actions::keyboard::{FocusList, Keyboard};
use crate::viewer::actions::menu;
use crate::viewer::camera::Navigate;
use crate::viewer::capture::figure::EditFigure;
use crate::viewer::measure::{self, Measure, Measuring};
use crate::viewer::objects::{Select, object_menu};
use crate::viewer::prelude::*;
use crate::viewer::ui::links;
use crate::viewer::{occlusion, places, problems};

/// How many points away a line can be clicked.
const REACH: f32 = 6.0;
/// How many points away a corner or an edge draws the tape to it.
const SNAP_REACH: f32 = 10.0;
/// A camera that is put at a point of a surface stands this far above it.
const EYE_HEIGHT: f32 = 2.5;

/// What is under the pointer, kept until the pointer or the view changes.
#[derive(Default)]
struct Pointing {
    key: Option<(Vec2, u64, View)>,
    pick: Option<Pick>,
    /// What the menu was opened on.
    menu_pick: Option<Pick>,
}

/// Fills the room that the panels leave.
pub fn show(ui: &mut Ui, viewer: &Viewer) {
    let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "The level"));
    let viewport = Viewport { rect, scale: ui.pixels_per_point() };
    if viewport != *viewer.resource() {
        viewer.send(viewport);
    }
    ui.painter().rect_filled(rect, 0.0, theme::WELL);
    if let Some(texture) = viewer.resource::<ShownPicture>().texture {
        ui.painter().image(texture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
    } else {
        let font = theme::regular(theme::BODY);
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, "Drawing the first picture…", font, theme::WEAK);
    }
    let Some(scene) = viewer.scene() else { return };
    let has_moved_in = response.hovered() && ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO);
    if has_moved_in && viewer.resource::<Keyboard>().list().is_some() {
        viewer.send(FocusList(None));
    }
    let tape_end = viewer.with_memory(|pointing: &mut Pointing| pointing.follow(&response, viewer, &scene, viewport));
    viewer.with_memory(|hover: &mut Hover| hover.tape_end = tape_end);
    let is_wiped = occlusion::paint_wipe(ui, viewer, rect);
    if scene.view.previewed_class.is_none() && !is_wiped {
        if scene.view.camera.ortho.is_some() {
            problems::paint_on_map(&ui.painter_at(rect), viewer, |point| viewport.on_screen(scene.view.camera, point));
        }
        places::pins(ui, viewer, viewport);
        occlusion::paint_in_view(ui, viewer, viewport);
        measure::paint_points(ui, viewer, viewport, tape_end);
    }
    overlays::show(ui.ctx(), viewer, rect, tape_end);
}

impl Pointing {
    /// Gives where the tape's next point would go.
    fn follow(&mut self, response: &Response, viewer: &Viewer, scene: &Scene, viewport: Viewport) -> Option<Vec3> {
        if viewer.resource::<WasDragged>().0 {
            return None;
        }
        response.context_menu(|ui| context_menu(ui, viewer, self.menu_pick));
        let is_clicked = response.clicked() || response.secondary_clicked();
        let is_steering = response.dragged() || response.ctx.input(|input| !input.keys_down.is_empty());
        let is_wanted = is_clicked || (scene.loaded.is_prepared() && !is_steering);
        let pointer = response.interact_pointer_pos().or(response.hover_pos());
        let (Some(pointer), true) = (pointer, is_wanted) else {
            self.key = None;
            return None;
        };
        let (pixel, size) = (Vec2::from(<[f32; 2]>::from(pointer - viewport.rect.min)), viewport.size());
        let serial = viewer.resource::<Opened>().serial();
        if self.key.as_ref().is_none_or(|(at, level, view)| (*at, *level, view) != (pixel, serial, scene.view)) {
            self.key = Some((pixel, serial, scene.view.clone()));
            self.pick = scene.pick(pixel, size, REACH);
        }
        if response.secondary_clicked() {
            self.menu_pick = self.pick;
            if let Some(pick) = self.pick
                && !scene.view.selection.contains(&pick.id)
                && scene.view.previewed_class.is_none()
            {
                viewer.send(Select::Only(pick.id));
            }
            return None;
        }
        if viewer.resource::<Measuring>().0 {
            return measure(response, viewer, scene, &self.pick?, scene.view.camera.ray(pixel, size), size);
        }
        if let Some(pick) = &self.pick {
            egui::Tooltip::for_enabled(response).at_pointer().gap(16.0).show(|ui| name(ui, viewer, scene, pick));
        }
        if response.clicked() && scene.view.previewed_class.is_none() {
            match self.pick {
                Some(pick) if response.double_clicked() && scene.view.camera.ortho.is_some() => {
                    viewer.send(Navigate::StandOn(pick.position.truncate()));
                }
                Some(pick) if response.double_clicked() => viewer.send(Select::AndGo(pick.id)),
                Some(pick) => links::select(&response.ctx, viewer, pick.id),
                None if !links::is_adding(&response.ctx) => viewer.send(Select::All(Vec::new())),
                None => {}
            }
        }
        None
    }
}

fn measure(response: &Response, viewer: &Viewer, scene: &Scene, pick: &Pick, ray: Ray, size: Vec2) -> Option<Vec3> {
    let is_free = response.ctx.input(|input| input.modifiers.shift);
    let end = if is_free { pick.position } else { scene.snap(pick, size, SNAP_REACH) };
    egui::Tooltip::for_widget(response).at_pointer().gap(16.0).show(|ui| {
        name(ui, viewer, scene, pick);
        probe(ui, scene, pick, end, ray);
    });
    if response.clicked() {
        viewer.send(Measure::Add(end));
    }
    Some(end)
}

fn name(ui: &mut Ui, viewer: &Viewer, scene: &Scene, pick: &Pick) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.label(text::strong(text::object_title(scene.level, viewer.names(), pick.id)));
    let class = scene.level.object(pick.id).and_then(|object| object.class);
    let class = class.map(|class| format!("Class {} · ", text::class_number(class))).unwrap_or_default();
    ui.label(text::caption(format!("{class}{:.2} units away", pick.distance)));
}

fn probe(ui: &mut Ui, scene: &Scene, pick: &Pick, end: Vec3, ray: Ray) {
    ui.label(format!("Position {}{}", text::point(end), if end == pick.position { "" } else { " (snapped)" }));
    let Some(surface) = pick.surface else { return };
    let slope = surface.normal.z.abs().min(1.0).acos().to_degrees();
    ui.label(format!("Normal {} ({slope:.0}° from level)", text::point(surface.normal)));
    if let Some(texture) = surface.texture {
        ui.label(format!("Texture {}", scene.level.textures[texture].name()));
    }
    ui.label(match scene.collision_type_at(ray, pick) {
        Some(kind) => format!("Collision 0x{kind:02X} {}", surface_name(scene.level.game(), kind).unwrap_or_default()),
        None => "No collision here".to_owned(),
    });
}

fn context_menu(ui: &mut Ui, viewer: &Viewer, pick: Option<Pick>) {
    let (Some(pick), None) = (pick, viewer.view().previewed_class) else {
        return menu::actions(ui, viewer, &[Action::Start, Action::ShowAll, Action::Bookmark, Action::Screenshot]);
    };
    object_menu(ui, viewer);
    widgets::menu_rule(ui);
    let eye = pick.position + EYE_HEIGHT * Vec3::Z;
    if widgets::menu_choice(ui, icons::PERSON_SIMPLE, "Stand here") {
        let is_map = viewer.view().camera.ortho.is_some();
        viewer.send(if is_map { Navigate::StandOn(eye.truncate()) } else { Navigate::StandAt(eye) });
    }
    if Action::Freeze.is_enabled(viewer) && widgets::menu_choice(ui, icons::SNOWFLAKE, "Freeze occlusion here") {
        viewer.change_view(move |view| {
            view.occlusion.mode = Switch::On;
            view.freeze_at(Camera::new(eye, eye + 8.0 * view.camera.right().cross(Vec3::NEG_Z)));
        });
    }
    if widgets::menu_choice(ui, icons::RULER, "Measure from here") {
        viewer.send(Measure::StartAt(pick.position));
    }
    if widgets::menu_choice(ui, icons::CHAT_TEXT, "Add a callout…") {
        let is_small = matches!(pick.id.kind, Kind::Moby | Kind::Shrub);
        let target = if is_small { CalloutTarget::Object(pick.id) } else { CalloutTarget::Point(pick.position) };
        viewer.send(EditFigure::AddCallout(target));
    }
    if widgets::menu_choice(ui, icons::COPY, "Copy this point") {
        viewer.copy("the point", crate::base::phrases::exact_point(pick.position));
    }
}
