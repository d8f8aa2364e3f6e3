//! All that is known about the selection, or about a class shown alone.

mod animation;
pub mod class;
mod collision;
pub mod record;
mod visibility;

use egui::Ui;
use glam::{EulerRot, Vec3};

use super::dialogs::Dialogs;
use super::pictures::Pictures;
use super::widgets::{self, fact, facts, number, row, section};
use crate::Level;
use crate::export::instances;
use crate::level::{Kind, Object, ObjectId, Shape};
use crate::render::label_of;
use crate::view::{ClassId, title_of};
use crate::viewer::commands::Command;
use crate::viewer::session::Session;

#[derive(Default)]
pub struct Inspector {
    name: class::NameField,
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, pictures: &mut Pictures, dialogs: &mut Dialogs) {
        let Some(loaded) = session.loaded() else { return };
        let level = &loaded.level;
        if let Some(model) = session.scene().and_then(|scene| scene.specimen()) {
            class::page(ui, session, level, model, &mut self.name);
            return class::details(ui, session, level, model, pictures, dialogs);
        }
        let selection = &session.view.selection;
        let Some(&id) = selection.first() else {
            ui.weak("Click something in the view or in the list of objects. Ctrl adds to the selection, and a double click goes there.");
            return;
        };
        if selection.len() > 1 {
            return several(ui, session, level);
        }
        let Some(object) = level.object(id) else { return collision::show(ui, level, id) };
        ui.add(egui::Label::new(egui::RichText::new(label_of(object, level.game(), &session.names)).heading()).wrap());
        actions(ui, session, level);
        facts(ui, "object", |ui| self.summary(ui, session, object));
        if id.kind.is_scenery() {
            visibility::show(ui, session, level, object);
        }
        if !object.members.is_empty() {
            section(ui, "Members", true, |ui| widgets::object_links(ui, &object.members, session));
        }
        if let Shape::Line { points, .. } = &object.shape {
            section(ui, "Points", false, |ui| {
                points.iter().take(500).for_each(|&point| _ = ui.label(widgets::point(point)))
            });
        }
        if let Some(model) = level.mesh_model(object) {
            animation::show(ui, session, level, model, id.index);
        }
        section(ui, "Record", true, |ui| record::show(ui, level, object.origin));
        if let Some(pvar) = object.pvar {
            section(ui, "Pvars", true, |ui| record::pvar(ui, level, pvar));
        }
        if let Some(model) = object.model {
            class::details(ui, session, level, model, pictures, dialogs);
        }
    }

    fn summary(&mut self, ui: &mut Ui, session: &mut Session, object: &Object) {
        let kind = object.id.kind;
        if let Some(class) = object.class {
            row(ui, "Class", |ui| {
                let can_be_shown = object.shape == Shape::Mesh;
                let link = ui.add_enabled(can_be_shown, egui::Link::new(widgets::class_number(class)));
                if link.on_hover_text("Show the class alone").on_disabled_hover_text("It has no mesh").clicked() {
                    session.show_specimen(ClassId { kind: Some(kind), class });
                }
            });
            row(ui, "Class name", |ui| self.name.show(ui, session, kind, class));
        }
        if object.shape == Shape::Broken {
            fact(ui, "Problem", "Its record is unusable. The Level tab says why.");
            return;
        }
        fact(ui, "Position", widgets::point(object.position()));
        if kind != Kind::Tfrag && !matches!(object.shape, Shape::Line { .. } | Shape::Members) {
            transform(ui, object);
        }
        if object.triangles > 0 {
            fact(ui, "Triangles", number(object.triangles));
        }
        let chunk = session.scene().filter(|scene| scene.level.chunks.len() > 1).map(|_| i32::from(object.chunk));
        for (name, value) in [("Uid", object.uid), ("Mission", object.mission), ("Chunk", chunk)] {
            value.into_iter().for_each(|value| _ = fact(ui, name, value.to_string()));
        }
        let group_kind = match kind {
            Kind::Tie => Kind::TieGroup,
            Kind::Shrub => Kind::ShrubGroup,
            _ => Kind::MobyGroup,
        };
        if let Some(group) = object.group.map(|index| ObjectId::new(group_kind, index)) {
            row(ui, "Group", |ui| widgets::stands_for(&ui.link(group.to_string()), group, session));
        }
    }
}

fn transform(ui: &mut Ui, object: &Object) {
    let matrix = object.matrix.matrix3;
    let axes = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(Vec3::from);
    let is_sheared =
        (0..3).any(|i| axes[i].normalize_or_zero().dot(axes[(i + 1) % 3].normalize_or_zero()).abs() > 1e-3);
    if matrix.determinant().abs() > 1e-12 {
        let (z, y, x) = object.matrix.to_scale_rotation_translation().1.normalize().to_euler(EulerRot::ZYX);
        let [x, y, z] = [x, y, z].map(|angle| angle.to_degrees() + 0.0);
        fact(ui, "Rotation", format!("{x:.1}°, {y:.1}°, {z:.1}°")).on_hover_text("About X, then Y, then Z");
    }
    let oddities = [(matrix.determinant() < 0.0, ", mirrored"), (is_sheared, ", sheared")];
    let oddities: String = oddities.into_iter().filter_map(|(is_so, word)| is_so.then_some(word)).collect();
    fact(ui, "Scale", widgets::point(axes.map(Vec3::length).into()) + &oddities);
}

fn several(ui: &mut Ui, session: &mut Session, level: &Level) {
    let ids: Vec<_> = session.view.selection.iter().copied().collect();
    ui.heading(format!("{} selected", number(ids.len())));
    actions(ui, session, level);
    facts(ui, "several", |ui| {
        for run in ids.chunk_by(|a, b| a.kind == b.kind) {
            fact(ui, &title_of(&format!("{}s", run[0].kind)), number(run.len()));
        }
        fact(
            ui,
            "Triangles",
            number(ids.iter().filter_map(|&id| level.object(id)).map(|object| object.triangles).sum()),
        );
    });
    widgets::object_links(ui, &ids, session);
}

fn actions(ui: &mut Ui, session: &mut Session, level: &Level) {
    let actions: [(_, _, fn(&mut Session)); 4] = [
        ("Go to", Command::Frame, Session::frame_selection),
        ("Hide", Command::Hide, Session::hide_selection),
        ("Isolate", Command::Isolate, Session::isolate_selection),
        ("All of class", Command::SelectClass, Session::select_class),
    ];
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for (label, command, action) in actions {
            if ui.button(label).on_hover_text(widgets::command_tip(ui, command)).clicked() {
                action(session);
            }
        }
        ui.menu_button("Copy", |ui| {
            let (is_text, is_json) = (ui.button("As text").clicked(), ui.button("As JSON").clicked());
            if is_text || is_json {
                let objects: Vec<_> = session.view.selection.iter().filter_map(|&id| level.object(id)).collect();
                let entries = instances::json(level, &objects, &session.names)["objects"].take();
                session.copy("the selection", if is_json { format!("{entries:#}") } else { as_text(&entries) });
            }
        });
    });
}

/// A line for each value, with a blank one between objects.
fn as_text(value: &serde_json::Value) -> String {
    if let Some(entries) = value.as_array() {
        return entries.iter().map(as_text).collect::<Vec<_>>().join("\n");
    }
    let line = |(name, value): (&String, &serde_json::Value)| match value {
        serde_json::Value::Object(_) => as_text(value),
        serde_json::Value::Null => String::new(),
        _ => format!("{}: {}\n", title_of(name), record::value_text(value).replace('\n', "; ")),
    };
    value.as_object().into_iter().flatten().map(line).collect()
}
