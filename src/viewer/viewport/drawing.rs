//! How the picture is drawn. What is in it has its switches in the tree.

use std::collections::BTreeSet;

use strum::VariantArray;

use crate::base::choice::Choice;
use crate::view::{Chunk, FOV_RANGE, MAX_SECONDS, Shading};
use crate::viewer::objects::is_in_tree;
use crate::viewer::prelude::*;

/// The options.
pub fn show(ui: &mut Ui, viewer: &Viewer) {
    let Some(level) = viewer.level() else { return };
    viewer.edit_view(|view| {
        widgets::heading(ui, "Surfaces");
        widgets::choose(ui, "Shading", &mut view.style.shading);
        if view.style.shading == Shading::Chunk {
            for &chunk in &level.chunks {
                widgets::key(ui, theme::colour(colours::of_chunk(chunk)), format!("Chunk {chunk}"));
            }
        }
        widgets::choose(ui, "Detail", &mut view.style.detail);
        widgets::choose(ui, "Filter", &mut view.style.filter);
        widgets::choose(ui, "Anti-aliasing", &mut view.style.anti_aliasing);
        widgets::choose(ui, "Bangles", &mut view.style.bangles);
        parts(ui, level, view);

        ui.add_space(theme::GAP);
        widgets::heading(ui, "Effects and aids");
        let layers: Vec<Layer> = Layer::VARIANTS.iter().copied().filter(|&layer| !is_in_tree(layer)).collect();
        ui.columns(2, |columns| {
            for (column, half) in columns.iter_mut().zip(layers.chunks(layers.len().div_ceil(2))) {
                column.spacing_mut().item_spacing.y = 0.0;
                for &layer in half {
                    widgets::layer_switch(column, view, layer, &layer.label());
                }
            }
        });

        ui.add_space(theme::GAP);
        widgets::heading(ui, "Camera and time");
        camera_and_time(ui, view);
    });
}

fn parts(ui: &mut Ui, level: &Level, view: &mut View) {
    if level.chunks.len() > 1 {
        let all = [Chunk::Follow, Chunk::All].into_iter().chain(level.chunks.iter().copied().map(Chunk::Only));
        widgets::pick(ui, "Chunk", &mut view.chunk, all, |chunk| match chunk {
            Chunk::Follow => "The camera's".to_owned(),
            Chunk::All => "All".to_owned(),
            Chunk::Only(number) => format!("Only {number}"),
        });
    }
    let missions: BTreeSet<_> = level.of_kind(Kind::Moby).iter().filter_map(|moby| moby.mission).collect();
    if !missions.is_empty() {
        let all = [None].into_iter().chain(missions.into_iter().map(Some));
        let name =
            |mission: Option<i32>| mission.map_or("Every mission".to_owned(), |number| format!("Mission {number}"));
        widgets::pick(ui, "Mobys of", &mut view.mission_filter, all, name);
    }
}

fn camera_and_time(ui: &mut Ui, view: &mut View) {
    let camera = &mut view.camera;
    let fov = egui::DragValue::new(&mut camera.fov).range(FOV_RANGE).suffix("°");
    widgets::row(ui, "Field of view", |ui| ui.add(fov)).on_hover_text("From top to bottom. The games use 52°.");
    let time = egui::DragValue::new(&mut view.time).range(0.0..=MAX_SECONDS).speed(0.02).fixed_decimals(2).suffix(" s");
    widgets::row(ui, "Time", |ui| ui.add(time)).on_hover_text("Drag to move the sky, the water and every moby");
    let mut is_flat = camera.ortho.is_some();
    if ui.checkbox(&mut is_flat, "No perspective").changed() {
        camera.ortho = is_flat.then(|| 2.0 * camera.half_height_at(camera.distance()));
    }
    if is_flat {
        let mut height = camera.eye.z;
        let cut = widgets::row(ui, "Cut at height", |ui| {
            ui.add(egui::DragValue::new(&mut height).speed(0.2).max_decimals(2))
        });
        if cut.on_hover_text("Whatever is above this is left out. The keys for up and down move it too.").changed() {
            *camera = camera.moved(Vec3::Z * (height - camera.eye.z));
        }
    }
}
