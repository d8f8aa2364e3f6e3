//! All that is known about the selection, or about a class shown alone.

use crate::viewer::inspector::animation;
use crate::viewer::inspector::class;
use crate::viewer::inspector::collision;
use crate::viewer::inspector::pvars;
use crate::viewer::inspector::record;
use crate::viewer::inspector::visibility;

use egui::Ui;
use glam::{EulerRot, Vec3};

use crate::Level;
use crate::level::{Kind, Object, ObjectId, Shape};
use crate::tools::export::forge::ForgeId;
use crate::tools::export::instances;
use crate::viewer::game::link::RunningGame;
use crate::viewer::objects::selection::Links;
use crate::viewer::ui::pictures::Pictures;
use crate::viewer::ui::widgets;
use crate::viewer::ui::widgets::{fact, facts, number, row, section};

use crate::base::choice::title_of;
use crate::view::ClassId;
use crate::viewer::actions::list::Action;
use crate::viewer::commands::Navigate;
use crate::viewer::shell::words;
use crate::viewer::ui::access::Viewer;

#[derive(Default)]
pub struct Inspector {
    name: class::NameField,
    pvars: pvars::PvarEditor,
    /// See [`visibility::show`].
    reach: f32,
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, viewer: &Viewer, pictures: &mut Pictures) {
        let Some(loaded) = viewer.loaded() else { return };
        let level = &loaded.level;
        if let Some(model) = viewer.scene().and_then(|scene| scene.previewed_model()) {
            class::page(ui, viewer, level, model, &mut self.name);
            return class::details(ui, viewer, level, model, pictures);
        }
        let selection = &viewer.view().selection;
        let Some(&id) = selection.first() else {
            ui.weak("Click something in the view or in the list of objects. Ctrl adds to the selection, and a double click goes there.");
            return;
        };
        if selection.len() > 1 {
            return several(ui, viewer, level);
        }
        let Some(object) = level.object(id) else { return collision::show(ui, viewer, level, id) };
        ui.add(egui::Label::new(egui::RichText::new(viewer.names().label(level.game(), object)).heading()).wrap());
        words::meaning(id.kind).into_iter().for_each(|meaning| _ = ui.weak(meaning));
        actions(ui, viewer, level);
        facts(ui, "object", |ui| self.summary(ui, viewer, object));
        if id.kind.is_scenery() {
            visibility::show(ui, viewer, level, object, &mut self.reach);
            section(ui, "In Horizon Forge", true, |ui| forge_id(ui, viewer, ForgeId::of(level, object)));
        }
        live(ui, viewer, id);
        referrers(ui, viewer, id);
        if !object.members.is_empty() {
            section(ui, "Members", true, |ui| widgets::object_links(ui, &object.members, viewer));
        }
        if let Shape::Line { points, .. } = &object.shape {
            section(ui, "Points", false, |ui| {
                points.iter().take(500).for_each(|&point| _ = ui.label(widgets::point(point)))
            });
        }
        if let Some(model) = level.mesh_model(object) {
            animation::show(ui, viewer, level, model, id.index);
        }
        if object.pvar.is_some() {
            section(ui, "Pvars", true, |ui| self.pvars.show(ui, viewer, level, object));
        }
        section(ui, "Record", true, |ui| record::show(ui, viewer, level, object.origin));
        if let Some(model) = object.model {
            class::details(ui, viewer, level, model, pictures);
        }
    }

    fn summary(&mut self, ui: &mut Ui, viewer: &Viewer, object: &Object) {
        let kind = object.id.kind;
        if let Some(class) = object.class {
            row(ui, "Class", |ui| {
                let can_be_shown = object.shape == Shape::Mesh;
                let link = ui.add_enabled(can_be_shown, egui::Link::new(widgets::class_number(class)));
                if link.on_hover_text("Show the class alone").on_disabled_hover_text("It has no mesh").clicked() {
                    viewer.send(Navigate::ShowClass(ClassId { kind: Some(kind), class }));
                }
            });
            row(ui, "Class name", |ui| self.name.show(ui, viewer, kind, class));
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
            if kind != Kind::Tfrag {
                fact(ui, "Draw distance", format!("{:.0}", object.draw_distance))
                    .on_hover_text("The rings in the view show it");
            }
        }
        let chunk = viewer.scene().filter(|scene| scene.level.chunks.len() > 1).map(|_| i32::from(object.chunk));
        for (name, value) in [("Uid", object.uid), ("Mission", object.mission), ("Chunk", chunk)] {
            value.into_iter().for_each(|value| _ = fact(ui, name, value.to_string()));
        }
        let group_kind = match kind {
            Kind::Tie => Kind::TieGroup,
            Kind::Shrub => Kind::ShrubGroup,
            _ => Kind::MobyGroup,
        };
        if let Some(group) = object.group.map(|index| ObjectId::new(group_kind, index)) {
            row(ui, "Group", |ui| widgets::stands_for(&ui.link(group.to_string()), group, viewer));
        }
    }
}

/// What a map maker's editor knows an object by. A click copies a value.
pub fn forge_id(ui: &mut Ui, viewer: &Viewer, id: ForgeId) {
    let values = [
        ("Class", id.class.map(|class| class.to_string())),
        ("Occlusion id", id.occlusion_id.map(|id| id.to_string())),
        ("Unity position", Some(id.vector())),
    ];
    facts(ui, "forge", |ui| {
        for (name, value) in values.into_iter().filter_map(|(name, value)| Some((name, value?))) {
            if row(ui, name, |ui| ui.add(egui::Button::new(&value).small().wrap())).on_hover_text("Copy").clicked() {
                viewer.copy("it", value);
            }
        }
    });
}

/// A moby's record in the running game.
fn live(ui: &mut Ui, viewer: &Viewer, id: ObjectId) {
    let game = viewer.get::<RunningGame>();
    let Some(mobys) = game
        .sample()
        .and_then(|sample| sample.mobys.as_ref())
        .filter(|_| id.kind == Kind::Moby && game.is_in(viewer.opened()))
    else {
        return;
    };
    section(ui, "In the running game", true, |ui| match mobys.iter().find(|moby| moby.index == Some(id.index)) {
        Some(moby) => facts(ui, "live", |ui| {
            moby.fields().for_each(|(name, value)| _ = fact(ui, &title_of(name), record::value_text(&value)))
        }),
        None => _ = ui.weak("The game does not have it now."),
    });
}

fn referrers(ui: &mut Ui, viewer: &Viewer, id: ObjectId) {
    let links: Vec<_> = viewer.get::<Links>().to(id).collect();
    if links.is_empty() {
        return;
    }
    section(ui, "Referred to by", true, |ui| {
        for link in links.iter().take(40) {
            ui.horizontal(|ui| {
                widgets::stands_for(&ui.link(link.from.to_string()), link.from, viewer);
                ui.add(egui::Label::new(egui::RichText::new(&link.by).weak()).truncate());
            });
        }
        if links.len() > 40 {
            ui.weak(format!("and {} more", number(links.len() - 40)));
        }
    });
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

fn several(ui: &mut Ui, viewer: &Viewer, level: &Level) {
    let ids: Vec<_> = viewer.view().selection.iter().copied().collect();
    ui.heading(format!("{} selected", number(ids.len())));
    actions(ui, viewer, level);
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
    widgets::object_links(ui, &ids, viewer);
}

fn actions(ui: &mut Ui, viewer: &Viewer, level: &Level) {
    let actions = [
        ("Go to", Action::Frame),
        ("Hide", Action::Hide),
        ("Isolate", Action::Isolate),
        ("All of class", Action::SelectClass),
    ];
    widgets::buttons(ui, |ui| {
        actions.into_iter().for_each(|(label, action)| widgets::action_button(ui, label, action, viewer));
        ui.menu_button("Copy", |ui| {
            let (is_text, is_json) = (ui.button("As text").clicked(), ui.button("As JSON").clicked());
            if is_text || is_json {
                let objects: Vec<_> = viewer.view().selection.iter().filter_map(|&id| level.object(id)).collect();
                let entries = instances::json(level, &objects, &[], viewer.names())["objects"].take();
                viewer.copy("the selection", if is_json { format!("{entries:#}") } else { as_text(&entries) });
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
