//! The view itself: clicks, the tip under the pointer, the tape measure, and the notes laid over it.

use egui::{Align2, Color32, Rect, Response, RichText, Sense, Ui, pos2};
use glam::{Vec2, Vec3};

use super::{Panels, theme, widgets};
use crate::format::collision::surface_name;
use crate::render::label_of;
use crate::scene::outlines::Pen;
use crate::scene::{Pick, Scene, colours};
use crate::view::{Camera, Chunk};
use crate::viewer::commands::Command;
use crate::viewer::session::Session;

/// How many points away a line can be clicked.
const REACH: f32 = 6.0;

/// What is under the pointer, kept until the pointer, the camera or the lists of objects change.
#[derive(Default)]
pub struct Hover {
    key: Option<(Vec2, Camera, u64)>,
    pick: Option<Pick>,
}

pub fn show(ui: &mut Ui, session: &mut Session, panels: &mut Panels) {
    let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "The level"));
    (session.viewport.rect, session.viewport.scale) = (rect, ui.pixels_per_point());
    if let Some(texture) = session.viewport.texture {
        ui.painter().image(texture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
    }
    point_at(&response, session, &mut panels.level.hover);
    if session.is_measuring {
        measure(ui, session, panels.level.hover.pick);
    } else if let Some(stage) = &mut session.stage {
        stage.tape.clear();
    }
    notes(ui, session, panels);
}

fn within(rect: Rect, point: egui::Pos2) -> (Vec2, Vec2) {
    (<[f32; 2]>::from(point - rect.min).into(), Vec2::from(<[f32; 2]>::from(rect.size())).max(Vec2::ONE))
}

fn point_at(response: &Response, session: &mut Session, hover: &mut Hover) {
    let Some(scene) = session.scene() else { return };
    let is_steering = session.is_flying || response.dragged();
    let is_wanted = response.clicked() || (scene.lookups.is_prepared() && !is_steering);
    let pointer = response.interact_pointer_pos().or(response.hover_pos()).filter(|_| is_wanted);
    let Some((pixel, size)) = pointer.map(|point| within(response.rect, point)) else {
        return *hover = Hover::default();
    };
    let key = Some((pixel, scene.view.camera, scene.shown.generation));
    if hover.key != key || response.clicked() {
        *hover = Hover { key, pick: scene.pick(pixel, size, REACH) };
    }
    if let Some(pick) = hover.pick {
        let tip = |ui: &mut Ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            name(ui, &scene, &pick, session);
            if session.is_measuring {
                probe(ui, &scene, &pick, scene.view.camera.ray(pixel, size));
            }
        };
        let tooltip = if session.is_measuring {
            egui::Tooltip::for_widget(response)
        } else {
            egui::Tooltip::for_enabled(response)
        };
        tooltip.at_pointer().gap(14.0).show(tip);
    }
    if !response.clicked() {
        return;
    }
    let is_added = response.ctx.input(|input| input.modifiers.command || input.modifiers.shift);
    match (hover.pick, &mut session.stage) {
        (Some(pick), Some(stage)) if session.is_measuring => {
            stage.tape.truncate(stage.tape.len() % 2);
            stage.tape.push(pick.position);
        }
        (Some(pick), _) if response.double_clicked() => session.go_to_object(pick.id),
        (Some(pick), _) => session.select(pick.id, is_added),
        (None, _) if !is_added && !session.is_measuring => session.view.selection.clear(),
        (None, _) => {}
    }
}

fn name(ui: &mut Ui, scene: &Scene, pick: &Pick, session: &Session) {
    let object = scene.level.object(pick.id);
    ui.strong(object.map_or(pick.id.to_string(), |object| label_of(object, scene.level.game(), &session.names)));
    let class = object.and_then(|object| object.class).map(|class| format!("Class {}, ", widgets::class_number(class)));
    ui.weak(format!("{}{:.1} units away", class.unwrap_or_default(), pick.distance));
}

fn probe(ui: &mut Ui, scene: &Scene, pick: &Pick, ray: crate::level::ray::Ray) {
    let mut lines = vec![format!("Position {}", widgets::point(pick.position))];
    if let Some(surface) = pick.surface {
        let slope = surface.normal.z.abs().min(1.0).acos().to_degrees();
        lines.push(format!("Normal {} ({slope:.0}° from level)", widgets::point(surface.normal)));
        lines.extend(surface.texture.map(|texture| format!("Texture {}", scene.level.textures[texture].name())));
        lines.push(scene.collision_type_at(ray, pick).map_or("No collision here".to_owned(), |kind| {
            format!("Collision 0x{kind:02X} {}", surface_name(scene.level.game(), kind).unwrap_or_default())
        }));
    }
    ui.label(lines.join("\n"));
}

fn measure(ui: &mut Ui, session: &mut Session, hovered: Option<Pick>) {
    let Some(stage) = &session.stage else { return };
    let ends: Vec<Vec3> = stage.tape.iter().copied().chain(hovered.map(|pick| pick.position)).take(2).collect();
    let (camera, rect) = (session.view.camera, session.viewport.rect);
    for point in ends.iter().filter_map(|&end| camera.project(end, within(rect, rect.min).1)) {
        let stroke = egui::Stroke::new(1.5_f32, Color32::BLACK);
        ui.painter_at(rect).circle(rect.min + egui::vec2(point.x, point.y), 4.5, theme::ACCENT, stroke);
    }
    let mut text = "Click a point to measure from. Esc stops.".to_owned();
    if let [from, to] = ends[..] {
        Pen::bold(&mut session.extras.lines, colours::SELECTION).line(from, to);
        Pen { behind: 0.5, ..Pen::new(&mut session.extras.lines, colours::WHITE) }
            .path(&[from, to.with_z(from.z), to], false);
        let (across, rise) = ((to - from).truncate().length(), to.z - from.z);
        let slope = rise.atan2(across).to_degrees();
        text = format!(
            "Distance {:.2}    Across {across:.2}    Height {rise:+.2}    Slope {slope:.1}°",
            from.distance(to)
        );
    } else if !stage.tape.is_empty() {
        text = "Click the other end.".to_owned();
    }
    note(ui, rect, Align2::CENTER_BOTTOM, |ui| {
        _ = ui.add(egui::Label::new(RichText::new(text).strong()).selectable(true))
    });
}

fn note(ui: &Ui, view: Rect, corner: Align2, contents: impl FnOnce(&mut Ui)) {
    let area = egui::Area::new(egui::Id::new(("note", corner)))
        .pivot(corner)
        .fixed_pos(corner.pos_in_rect(&view.shrink(10.0)));
    area.fade_in(false).show(ui.ctx(), |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        widgets::plate().show(ui, contents);
    });
}

type WayBack = fn(&mut Session);

/// Why part of the level is missing, and the way to bring it back.
fn oddity(scene: &Scene) -> Option<(String, &'static str, WayBack)> {
    let view = scene.view;
    let chunk = scene.shown.chunk().filter(|_| scene.level.chunks.len() > 1);
    Some(match (view.specimen, view.isolated.len(), view.hidden.len()) {
        (Some(class), ..) => (format!("Class {class}, alone"), "Back to the level", Session::leave_specimen),
        (None, isolated @ 1.., _) => (format!("{} isolated", widgets::number(isolated)), "Show all", Session::show_all),
        (None, 0, hidden @ 1..) => (format!("{} hidden", widgets::number(hidden)), "Show all", Session::show_all),
        (None, 0, 0) => {
            let reason = if view.chunk == Chunk::Follow { ", as in the game" } else { "" };
            (format!("Only chunk {}'s terrain{reason}", chunk?), "Show all", |session| session.view.chunk = Chunk::All)
        }
    })
}

fn notes(ui: &Ui, session: &mut Session, panels: &mut Panels) {
    let rect = session.viewport.rect;
    if let Some((text, way_back, act)) = session.scene().and_then(|scene| oddity(&scene)) {
        note(ui, rect, Align2::LEFT_TOP, |ui| {
            ui.horizontal(|ui| {
                ui.label(text);
                if ui.button(way_back).clicked() {
                    act(session);
                }
            });
        });
    }
    let is_demo = session.disc.as_ref().is_some_and(|disc| disc.source.files().is_empty());
    if !session.settings.has_been_welcomed && !session.is_measuring {
        note(ui, rect, Align2::CENTER_BOTTOM, |ui| welcome(ui, is_demo, session, panels));
    }
}

fn welcome(ui: &mut Ui, is_demo: bool, session: &mut Session, panels: &mut Panels) {
    if is_demo {
        ui.label(RichText::new("This is racview's own demo world").color(theme::ACCENT));
    }
    ui.label("Drag to look, fly with W A S D, and click anything. F1 lists the keys.");
    ui.label("To see what occlusion hides, press Z to freeze it, then fly up with E.");
    ui.horizontal(|ui| {
        session.settings.has_been_welcomed = ui.button("Got it").clicked();
        if is_demo {
            widgets::command_button(ui, "Open your own disc…", Command::Open, session, panels);
        }
    });
}

/// Outside a text field, a pasted position or view is a place to go.
pub fn take_paste(context: &egui::Context, session: &mut Session) {
    let pasted = context.input(|input| {
        let is_paste = |event: &egui::Event| matches!(event, egui::Event::Key { key: egui::Key::V, pressed: true, modifiers, .. } if modifiers.command);
        input.events.iter().find_map(|event| match event {
            egui::Event::Paste(text) => Some(text.clone()),
            // This is how bevy_egui delivers a paste.
            egui::Event::Text(text) if input.events.iter().any(is_paste) => Some(text.clone()),
            _ => None,
        })
    });
    if let Some(text) = pasted.filter(|_| session.stage.is_some() && !context.egui_wants_keyboard_input()) {
        let result = anyhow::Context::context(session.go_to_text(&text), "the clipboard holds no position or view");
        session.report(result);
    }
}
