//! A class: its meshes and textures, and its own records.

use std::collections::BTreeSet;

use super::header::Header;
use super::{animation, record};
use crate::level::Model;
use crate::view::ClassId;
use crate::viewer::objects::Select;
use crate::viewer::prelude::*;
use crate::viewer::search::SourceQuery;
use crate::viewer::shell::dialogs::{Dialog, ShowDialog};
use crate::viewer::shell::words::icon_of;
use crate::viewer::ui::pictures;
use crate::viewer::ui::widgets::{Button, fact};

const TEXTURE_SIDE: f32 = 36.0;

/// The page of a class that is shown alone. `index` is in the level's models.
pub fn page(ui: &mut Ui, viewer: &Viewer, level: &Level, index: usize) {
    let model = &level.models[index];
    let (kind, class) = (model.kind, model.class.unwrap_or_default());
    let instances = level.of_kind(kind).iter().filter(|object| object.model == Some(index));
    let ids: Vec<ObjectId> = instances.map(|object| object.id).collect();
    widgets::padded(ui, |ui| {
        let header = Header {
            title: text::class_title(level, viewer.names(), kind, class),
            subtitle: format!("{} · {} placed here", text::class_number(class), number(ids.len())),
            icon: icon_of(Layer::of(kind)),
            model: Some(index),
            class: Some((kind, class)),
        };
        header.show(ui, viewer, level, |ui| {
            let small = |icon, label| Button::icon(icon, label).height(24.0);
            if small(icons::CROSSHAIR, "Go to the first in this level").enabled(!ids.is_empty()).clicked(ui) {
                viewer.send(Select::AndGo(ids[0]));
            }
            if small(icons::DISC, "Find it on the disc").clicked(ui) {
                viewer.send(SourceQuery::find_class(ClassId { kind: Some(kind), class }));
            }
        });
        facts(ui, model);
        textures(ui, viewer, level, index);
        viewer.edit_view(|view| {
            widgets::choose(ui, "Detail", &mut view.style.detail);
            if !model.bangles.is_empty() {
                widgets::choose(ui, "Bangles", &mut view.style.bangles);
            }
        });
        if model.rig.is_some() {
            animation::player(ui, viewer, level, model, 0);
        }
    });
    widgets::fold(ui, "The class's records", "", |ui| records(ui, viewer, level, model));
}

/// The indices, in the level's textures, of those that a model wears.
pub fn textures_of(level: &Level, model: &Model) -> BTreeSet<usize> {
    let meshes = model.lods.iter().chain([&model.metal]).chain(model.bangles.iter().map(|bangle| &bangle.high));
    let worn = meshes.flat_map(|mesh| &mesh.parts).filter_map(|part| level.texture_of(model, part.material.paint));
    worn.chain(model.billboard.map(|(_, texture)| texture)).collect()
}

/// A model's textures, each of which opens when it is clicked.
pub fn textures(ui: &mut Ui, viewer: &Viewer, level: &Level, model: usize) {
    let textures = viewer.cached("textures", model, || textures_of(level, &level.models[model]));
    if textures.is_empty() {
        return;
    }
    widgets::fact_with(ui, "Textures", |ui| {
        let layout = egui::Layout::left_to_right(egui::Align::Min).with_main_wrap(true);
        ui.allocate_ui_with_layout(vec2(ui.available_width(), TEXTURE_SIDE), layout, |ui| {
            ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
            for &texture in textures.iter() {
                if pictures::texture_tile(ui, viewer, level, texture, TEXTURE_SIDE).clicked() {
                    viewer.send(ShowDialog::Open(Dialog::Assets(Some(texture))));
                }
            }
        });
    });
}

/// The model of an object, folded.
pub fn fold(ui: &mut Ui, viewer: &Viewer, level: &Level, model: usize) {
    let model = &level.models[model];
    widgets::fold(ui, "Model", "", |ui| {
        facts(ui, model);
        records(ui, viewer, level, model);
    });
}

fn facts(ui: &mut Ui, model: &Model) {
    let meshes = model.lods.iter().filter(|mesh| !mesh.parts.is_empty());
    let counts: Vec<_> = meshes.map(|mesh| number(mesh.triangle_count())).collect();
    let triangles = if counts.is_empty() { "No mesh".to_owned() } else { counts.join(" / ") };
    fact(ui, "Triangles", triangles).on_hover_text("At each level of detail");
    if !model.bounds.is_empty() {
        fact(ui, "Size", text::point(model.bounds.size()));
    }
    let joints = model.rig.as_ref().map_or(0, |rig| rig.skeleton.joints.len());
    for (name, value) in [("Joints", joints), ("Bangles", model.bangles.len())] {
        if value > 0 {
            fact(ui, name, number(value));
        }
    }
    if model.metal.triangle_count() > 0 {
        fact(ui, "Reflective", count(model.metal.triangle_count(), "triangle"));
    }
}

fn records(ui: &mut Ui, viewer: &Viewer, level: &Level, model: &Model) {
    for (title, origin) in [("Class header", model.header), ("Class table entry", model.entry)] {
        if let Some(origin) = origin {
            widgets::heading(ui, title);
            ui.push_id(title, |ui| record::show(ui, viewer, level, origin));
        }
    }
}
