//! A class: its name, its meshes and textures, and its own records.

use std::collections::BTreeSet;

use egui::Ui;

use crate::Level;
use crate::base::choice::title_of;
use crate::level::{Kind, Model};
use crate::tools::names::ClassRef;
use crate::tools::search::Search;
use crate::view::ClassId;
use crate::viewer::commands::{Annotate, Dialog, ShowDialog, SourceQuery};
use crate::viewer::inspector::{animation, record};
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::pictures;
use crate::viewer::ui::pictures::Pictures;
use crate::viewer::ui::widgets;
use crate::viewer::ui::widgets::{fact, facts, number, section};

/// The class being named, and the text as typed. The stored name has its spaces tidied.
#[derive(Default)]
pub struct NameField(Option<(Kind, i32, String)>);

impl NameField {
    pub fn show(&mut self, ui: &mut Ui, viewer: &Viewer, kind: Kind, class: i32) {
        let typed = self.0.take().filter(|(own_kind, own, _)| (*own_kind, *own) == (kind, class));
        let stored =
            || viewer.view().game.and_then(|game| viewer.names().get(game, kind, class)).unwrap_or_default().to_owned();
        let mut text = typed.map_or_else(stored, |(.., text)| text);
        let field = egui::TextEdit::singleline(&mut text).id_salt((kind, class)).hint_text("Give it a name");
        let response = ui.add(field.desired_width(ui.available_width() - 10.0));
        // At every key, since a click or a new level can take the field away before it is left.
        if response.changed() {
            viewer.send(Annotate::NameClass { kind, class, name: text.clone() });
        }
        self.0 = response.has_focus().then_some((kind, class, text));
    }
}

pub fn page(ui: &mut Ui, viewer: &Viewer, level: &Level, index: usize, name: &mut NameField) {
    let model = &level.models[index];
    let class = model.class.unwrap_or_default();
    ui.heading(format!("{} class {}", title_of(&model.kind.to_string()), widgets::class_number(class)));
    facts(ui, "class", |ui| {
        widgets::row(ui, "Class name", |ui| name.show(ui, viewer, model.kind, class));
        viewer.edit_view(|view| {
            widgets::choose(ui, "Detail", &mut view.style.detail);
            if !model.bangles.is_empty() {
                widgets::choose(ui, "Bangles", &mut view.style.bangles);
            }
        });
    });
    animation::show(ui, viewer, level, model, 0);
    let instances = level.of_kind(model.kind).iter().filter(|object| object.model == Some(index));
    let ids: Vec<_> = instances.map(|object| object.id).collect();
    section(ui, "Instances", true, |ui| {
        ui.weak(format!("{} in this level.", if ids.is_empty() { "None".to_owned() } else { number(ids.len()) }));
        ui.horizontal_wrapped(|ui| {
            for &id in ids.iter().take(40) {
                if ui.link(id.to_string()).clicked() {
                    widgets::go_to(id, viewer);
                }
            }
        });
    });
}

/// Indices in the level's textures.
pub fn textures_of(level: &Level, model: &Model) -> BTreeSet<usize> {
    let meshes = model.lods.iter().chain([&model.metal]).chain(model.bangles.iter().map(|bangle| &bangle.high));
    let worn = meshes.flat_map(|mesh| &mesh.parts).filter_map(|part| level.texture_of(model, part.material.paint));
    worn.chain(model.billboard.map(|(_, texture)| texture)).collect()
}

pub fn details(ui: &mut Ui, viewer: &Viewer, level: &Level, index: usize, pictures: &mut Pictures) {
    let model = &level.models[index];
    section(ui, "Model", true, |ui| {
        facts(ui, "model", |ui| {
            let lods: Vec<_> = model
                .lods
                .iter()
                .filter(|mesh| !mesh.parts.is_empty())
                .map(|mesh| number(mesh.triangle_count()))
                .collect();
            fact(ui, "Triangles", if lods.is_empty() { "No mesh".to_owned() } else { lods.join(" / ") })
                .on_hover_text("At each level of detail");
            if !model.bounds.is_empty() {
                fact(ui, "Size", widgets::point(model.bounds.size()));
            }
            let joints = model.rig.as_ref().map_or(0, |rig| rig.skeleton.joints.len());
            for (name, count) in [
                ("Joints", joints),
                ("Bangles", model.bangles.len()),
                ("Reflective triangles", model.metal.triangle_count()),
            ] {
                if count > 0 {
                    fact(ui, name, number(count));
                }
            }
        });
        ui.horizontal_wrapped(|ui| {
            for texture in textures_of(level, model) {
                if pictures::texture_tile(ui, pictures, level, texture, 48.0).clicked() {
                    viewer.send(ShowDialog::Texture(texture));
                }
            }
        });
        if let Some(class) = model.class.filter(|_| ui.button("Find this class on the disc").clicked()) {
            viewer.send(SourceQuery::Find(Search {
                classes: vec![ClassRef::Number(ClassId { kind: Some(model.kind), class })],
                ..Search::default()
            }));
            viewer.send(ShowDialog::Open(Dialog::Search));
        }
    });
    for (title, origin) in [("Class header", model.header), ("Class table entry", model.entry)] {
        origin.into_iter().for_each(|origin| section(ui, title, false, |ui| record::show(ui, viewer, level, origin)));
    }
}
