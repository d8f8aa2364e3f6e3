//! The view itself: its picture, clicks, and the tip under the pointer.

use crate::viewer::measure::tape;
use crate::viewer::places::pins;
use crate::viewer::places::welcome;
use crate::viewer::viewport::notes as modes;

use egui::{Align2, Color32, Rect, Response, Sense, Ui, pos2};
use glam::{Vec2, Vec3};

use crate::format::collision::surface_name;
use crate::view::View;
use crate::view::rules::{Pick, Scene};
use crate::viewer::commands::{Measure, Select};
use crate::viewer::objects::selection::Pointing;
use crate::viewer::shell::words;
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::widgets;
use crate::viewer::viewport::size::{ResizeViewport, ShownPicture, Viewport};

/// How many points away a line can be clicked, and a corner or an edge draws the tape to it.
const REACH: f32 = 6.0;
const SNAP_REACH: f32 = 10.0;

/// What is under the pointer, kept until the pointer or the view changes.
#[derive(Default)]
pub struct Hover {
    key: Option<(Vec2, View)>,
    pick: Option<Pick>,
}

/// Gives where the tape's next point would go.
pub fn show(ui: &mut Ui, viewer: &Viewer, hover: &mut Hover) -> Option<Vec3> {
    let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "The level"));
    let viewport = Viewport { rect, scale: ui.pixels_per_point() };
    if viewport != *viewer.get() {
        viewer.send(ResizeViewport(viewport));
    }
    if let Some(texture) = viewer.get::<ShownPicture>().texture {
        ui.painter().image(texture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
    }

    let scene = viewer.scene()?;
    let tape_end = point_at(&response, viewer, &scene, viewport, hover);
    pins::show(ui, viewer, viewport);
    tape::show(ui, viewer, viewport, tape_end);
    modes::show(ui, viewer, &scene, rect);
    welcome::show(ui, viewer, rect);
    tape_end
}

fn point_at(
    response: &Response,
    viewer: &Viewer,
    scene: &Scene,
    viewport: Viewport,
    hover: &mut Hover,
) -> Option<Vec3> {
    let is_measuring = viewer.get::<Pointing>().is_measuring();
    let is_steering = response.dragged() || response.ctx.input(|input| !input.keys_down.is_empty());
    let is_wanted = response.clicked() || (scene.loaded.is_prepared() && !is_steering);
    let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()).filter(|_| is_wanted) else {
        *hover = Hover::default();
        return None;
    };
    let (pixel, size) = (Vec2::from(<[f32; 2]>::from(pointer - viewport.rect.min)), viewport.size());
    if hover.key.as_ref().is_none_or(|(own, view)| (*own, view) != (pixel, scene.view)) || response.clicked() {
        *hover = Hover { key: Some((pixel, scene.view.clone())), pick: scene.pick(pixel, size, REACH) };
    }
    let is_free = response.ctx.input(|input| input.modifiers.shift);
    let tape_end = hover
        .pick
        .filter(|_| is_measuring)
        .map(|pick| if is_free { pick.position } else { scene.snap(&pick, size, SNAP_REACH) });

    if let Some(pick) = hover.pick {
        let tooltip =
            if is_measuring { egui::Tooltip::for_widget(response) } else { egui::Tooltip::for_enabled(response) };
        tooltip.at_pointer().gap(14.0).show(|ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            name(ui, viewer, scene, &pick);
            tape_end.into_iter().for_each(|end| probe(ui, scene, &pick, end, scene.view.camera.ray(pixel, size)));
        });
    }
    match (tape_end, hover.pick) {
        _ if !response.clicked() => {}
        (Some(end), _) => viewer.send(Measure::Add(end)),
        (None, Some(pick)) if response.double_clicked() => widgets::go_to(pick.id, viewer),
        (None, Some(pick)) => widgets::select(&response.ctx, pick.id, viewer),
        (None, None) if !is_measuring && !widgets::is_adding(&response.ctx) && scene.view.previewed_class.is_none() => {
            viewer.send(Select::All(Vec::new()))
        }
        (None, None) => {}
    }
    tape_end
}

fn name(ui: &mut Ui, viewer: &Viewer, scene: &Scene, pick: &Pick) {
    let object = scene.level.object(pick.id);
    ui.strong(object.map_or(pick.id.to_string(), |object| viewer.names().label(scene.level.game(), object)));
    words::meaning(pick.id.kind).into_iter().for_each(|meaning| _ = ui.weak(meaning));
    let class = object.and_then(|object| object.class).map(|class| format!("Class {}, ", widgets::class_number(class)));
    ui.weak(format!("{}{:.1} units away", class.unwrap_or_default(), pick.distance));
}

fn probe(ui: &mut Ui, scene: &Scene, pick: &Pick, end: Vec3, ray: crate::level::ray::Ray) {
    let mut lines =
        vec![format!("Position {}{}", widgets::point(end), if end == pick.position { "" } else { " (snapped)" })];
    if let Some(surface) = pick.surface {
        let slope = surface.normal.z.abs().min(1.0).acos().to_degrees();
        lines.push(format!("Normal {} ({slope:.0}° from level)", widgets::point(surface.normal)));
        lines.extend(surface.texture.map(|texture| format!("Texture {}", scene.level.textures[texture].name())));
        let described =
            |kind| format!("Collision 0x{kind:02X} {}", surface_name(scene.level.game(), kind).unwrap_or_default());
        lines.push(scene.collision_type_at(ray, pick).map_or("No collision here".to_owned(), described));
    }
    ui.label(lines.join("\n"));
}

/// Lays something over a corner or an edge of the view.
pub fn overlay(ui: &Ui, view: Rect, corner: Align2, contents: impl FnOnce(&mut Ui)) {
    let area = egui::Area::new(egui::Id::new(("overlay", corner)))
        .pivot(corner)
        .fixed_pos(corner.pos_in_rect(&view.shrink(8.0)));

    area.fade_in(false).movable(false).show(ui.ctx(), |ui| {
        ui.set_max_width((view.width() - 16.0).max(120.0));
        contents(ui);
    });
}

/// Where a point of the level is on screen.
pub fn on_screen(view: &View, viewport: Viewport, point: Vec3) -> Option<egui::Pos2> {
    let pixel = view.camera.project(point, viewport.size())?;
    Some(viewport.rect.min + egui::vec2(pixel.x, pixel.y)).filter(|&at| viewport.rect.contains(at))
}
