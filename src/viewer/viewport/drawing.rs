//! A switch for everything in the picture, and how it is drawn.

use std::collections::BTreeSet;

use egui::Ui;

use crate::Level;
use crate::base::choice::Choice;
use crate::level::Kind;
use crate::view::rules::colours;
use crate::view::{Chunk, FOV_RANGE, Layer, MAX_SECONDS, Shading, View};
use crate::viewer::commands::Navigate;
use crate::viewer::settings::stored::{RightTab, SPEED_RANGE};
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::widgets;
use crate::viewer::ui::widgets::{choose, number, section};

const SCENERY: [Layer; 8] =
    [Layer::Tfrags, Layer::Ties, Layer::Shrubs, Layer::Mobys, Layer::Water, Layer::Sky, Layer::Markers, Layer::Unseen];
const COLLISION: [Layer; 3] = [Layer::Collision, Layer::HeroCollision, Layer::CollisionFlaws];

pub fn show(ui: &mut Ui, viewer: &Viewer) {
    let Some(level) = viewer.opened().level() else { return };
    let others = || {
        <Layer as strum::VariantArray>::VARIANTS
            .iter()
            .copied()
            .filter(|layer| !SCENERY.contains(layer) && !COLLISION.contains(layer))
    };
    viewer.edit_view(|view| {
        section(ui, "Scenery", true, |ui| {
            SCENERY.into_iter().for_each(|layer| switch(ui, level, view, layer));
            widgets::facts(ui, "parts", |ui| {
                chunks(ui, level, view);
                mission_filter(ui, level, view);
            });
        });
        section(ui, "Collision", true, |ui| {
            COLLISION.into_iter().for_each(|layer| switch(ui, level, view, layer));
            if ui.link("Surfaces, slopes and flaws").clicked() {
                viewer.show_tab(RightTab::Collision);
            }
        });
        section(ui, "Gameplay", false, |ui| {
            others().filter(|layer| layer.is_overlay()).for_each(|layer| switch(ui, level, view, layer))
        });
        section(ui, "Drawing", true, |ui| {
            widgets::facts(ui, "style", |ui| {
                choose(ui, "Shading", &mut view.style.shading);
                choose(ui, "Detail", &mut view.style.detail);
                choose(ui, "Filter", &mut view.style.filter);
                choose(ui, "Antialias", &mut view.style.anti_aliasing);
                choose(ui, "Bangles", &mut view.style.bangles);
            });
            shading_legend(ui, level, view);
            others().filter(|layer| !layer.is_overlay()).for_each(|layer| switch(ui, level, view, layer));
        });
    });
    section(ui, "Camera and time", true, |ui| widgets::facts(ui, "camera", |ui| camera_and_time(ui, viewer)));
}

fn switch(ui: &mut Ui, level: &Level, view: &mut View, layer: Layer) {
    let kinds = <Kind as strum::VariantArray>::VARIANTS.iter().copied();
    let kinds: Vec<_> = kinds.filter(|&kind| Layer::of(kind) == layer && !COLLISION.contains(&layer)).collect();
    ui.horizontal(|ui| {
        widgets::layer_switch(ui, view, layer, &layer.label());
        if let Some(&kind) = kinds.first().filter(|_| ui.available_width() > 110.0) {
            ui.weak(crate::viewer::shell::words::gloss(kind));
        }
        if let Some(&kind) = kinds.first() {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                ui.add_space(8.0);
                widgets::swatch(ui, colours::of_kind(kind));
                ui.weak(number(kinds.iter().map(|&kind| level.of_kind(kind).len()).sum()));
            });
        }
    });
}

fn chunks(ui: &mut Ui, level: &Level, view: &mut View) {
    if level.chunks.len() > 1 {
        let all = [Chunk::Follow, Chunk::All].into_iter().chain(level.chunks.iter().copied().map(Chunk::Only));
        widgets::pick(ui, "Chunk", &mut view.chunk, all, |chunk| match chunk {
            Chunk::Follow => "The camera's".to_owned(),
            Chunk::All => "All".to_owned(),
            Chunk::Only(number) => format!("Only {number}"),
        });
    }
}

fn mission_filter(ui: &mut Ui, level: &Level, view: &mut View) {
    let missions: BTreeSet<_> = level.of_kind(Kind::Moby).iter().filter_map(|moby| moby.mission).collect();
    if !missions.is_empty() {
        let all = [None].into_iter().chain(missions.into_iter().map(Some));
        let name =
            |mission: Option<i32>| mission.map_or("Every mission".to_owned(), |number| format!("Mission {number}"));
        widgets::pick(ui, "Mobys of", &mut view.mission_filter, all, name);
    }
}

fn shading_legend(ui: &mut Ui, level: &Level, view: &View) {
    if view.style.shading == Shading::Chunk {
        level.chunks.iter().for_each(|&chunk| widgets::key(ui, colours::of_chunk(chunk), format!("Chunk {chunk}")));
    }
}

fn camera_and_time(ui: &mut Ui, viewer: &Viewer) {
    let (mut camera, mut speed) = (viewer.view().camera, viewer.settings().speed());
    widgets::row(ui, "Field of view", |ui| ui.add(egui::DragValue::new(&mut camera.fov).range(FOV_RANGE).suffix("°")))
        .on_hover_text("Vertical. The games use 52°.");
    if widgets::row(ui, "Speed", |ui| {
        ui.add(egui::DragValue::new(&mut speed).range(SPEED_RANGE).max_decimals(1).suffix(" units/s"))
    })
    .changed()
    {
        viewer.edit_settings(move |settings| settings.fly_speed = speed);
    }
    viewer.edit_view(|view| {
        let time =
            egui::DragValue::new(&mut view.time).range(0.0..=MAX_SECONDS).speed(0.02).fixed_decimals(2).suffix(" s");
        widgets::row(ui, "Time", |ui| ui.add(time)).on_hover_text("Drag to scrub the sky, the water and every moby");
    });

    let mut is_flat = camera.ortho.is_some();
    if widgets::row(ui, "Orthographic", |ui| ui.checkbox(&mut is_flat, "")).changed() {
        camera.ortho = is_flat.then(|| 2.0 * camera.half_height_at(camera.distance()));
    }
    if is_flat {
        let mut height = camera.eye.z;
        let cut = widgets::row(ui, "Cut at height", |ui| {
            ui.add(egui::DragValue::new(&mut height).speed(0.2).max_decimals(1))
        });
        if cut
            .on_hover_text(
                "Looking down, whatever is above the camera is left out. The keys for up and down move it too.",
            )
            .changed()
        {
            camera = camera.moved(glam::Vec3::Z * (height - camera.eye.z));
        }
    }
    if camera != viewer.view().camera {
        viewer.send(Navigate::Steer(camera));
    }
}
