//! A switch for everything in the picture, and how it is drawn.

use std::collections::BTreeSet;

use clap::ValueEnum;
use egui::Ui;

use super::widgets::{self, choose, number, section};
use crate::Level;
use crate::format::collision::surface_name;
use crate::level::Kind;
use crate::scene::colours;
use crate::view::{Chunk, FOV_RANGE, Layer, MOST_SECONDS, Shading, View};
use crate::viewer::session::{SPEED_RANGE, Session};

pub fn show(ui: &mut Ui, session: &mut Session) {
    let Some(loaded) = session.loaded() else { return };
    let (level, view) = (&loaded.level, &mut session.view);
    let switches = |ui: &mut Ui, view: &mut View, range: std::ops::RangeInclusive<Layer>| {
        Layer::value_variants()
            .iter()
            .filter(|layer| range.contains(layer))
            .for_each(|&layer| switch(ui, level, view, layer));
    };
    section(ui, "Scenery", true, |ui| {
        switches(ui, view, Layer::Tfrags..=Layer::Sky);
        switch(ui, level, view, Layer::Markers);
        widgets::facts(ui, "parts", |ui| {
            chunks(ui, level, view);
            mission_filter(ui, level, view);
        });
    });
    section(ui, "Collision", true, |ui| {
        switches(ui, view, Layer::Collision..=Layer::HeroCollision);
        collision(ui, level, view);
    });
    section(ui, "Gameplay", false, |ui| switches(ui, view, Layer::Paths..=Layer::Skeletons));
    section(ui, "Drawing", true, |ui| {
        widgets::facts(ui, "style", |ui| {
            choose(ui, "Shading", &mut view.style.shading);
            choose(ui, "Detail", &mut view.style.detail);
            choose(ui, "Filter", &mut view.style.filter);
            choose(ui, "Antialias", &mut view.style.anti_aliasing);
            choose(ui, "Bangles", &mut view.style.bangles);
        });
        shading_legend(ui, level, view);
        switches(ui, view, Layer::Lighting..=Layer::SkyRotation);
    });
    section(ui, "Camera and time", true, |ui| widgets::facts(ui, "camera", |ui| camera_and_time(ui, session)));
}

fn switch(ui: &mut Ui, level: &Level, view: &mut View, layer: Layer) {
    let kinds = <Kind as strum::VariantArray>::VARIANTS.iter().copied();
    let kinds: Vec<_> = kinds.filter(|&kind| Layer::of(kind) == layer && kind < Kind::Collision).collect();
    ui.horizontal(|ui| {
        let mut is_on = view.layers.has(layer);
        if widgets::titled(&layer, |title| ui.checkbox(&mut is_on, title)).changed() {
            view.layers.set(layer, is_on);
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

fn pick<T: Copy + PartialEq>(
    ui: &mut Ui,
    label: &str,
    current: &mut T,
    all: impl Iterator<Item = T>,
    name: impl Fn(T) -> String,
) {
    widgets::row(ui, label, |ui| {
        egui::ComboBox::from_id_salt(label).width(130.0).selected_text(name(*current)).show_ui(ui, |ui| {
            all.for_each(|choice| _ = ui.selectable_value(current, choice, name(choice)));
        });
    });
}

fn chunks(ui: &mut Ui, level: &Level, view: &mut View) {
    if level.chunks.len() > 1 {
        let all = [Chunk::Follow, Chunk::All].into_iter().chain(level.chunks.iter().copied().map(Chunk::Only));
        pick(ui, "Chunk", &mut view.chunk, all, |chunk| match chunk {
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
        pick(ui, "Mobys of", &mut view.mission_filter, all, name);
    }
}

fn collision(ui: &mut Ui, level: &Level, view: &mut View) {
    if !view.layers.has(Layer::Collision) {
        return;
    }
    let mut is_alone = Layer::SCENERY.iter().all(|&layer| !view.layers.has(layer));
    if ui.checkbox(&mut is_alone, "Without the scenery").changed() {
        Layer::SCENERY.into_iter().for_each(|layer| view.layers.set(layer, !is_alone));
    }
    let mut counts = [0; 32];
    level.collision().faces().for_each(|(_, face)| counts[usize::from(face.surface & 0x1F)] += 1);
    for (surface, faces) in (0..).zip(counts).filter(|&(_, faces)| faces > 0) {
        let name = surface_name(level.game(), surface).unwrap_or("unknown");
        widgets::key(ui, colours::of_surface(surface), format!("0x{surface:02X} {name}: {}", number(faces)));
    }
    widgets::key(ui, colours::COLLISION_BACK, "Striped: seen from behind");
}

fn shading_legend(ui: &mut Ui, level: &Level, view: &View) {
    if view.style.shading == Shading::Chunk {
        level.chunks.iter().for_each(|&chunk| widgets::key(ui, colours::of_chunk(chunk), format!("Chunk {chunk}")));
    }
}

fn camera_and_time(ui: &mut Ui, session: &mut Session) {
    let (view, settings) = (&mut session.view, &mut session.settings);
    widgets::row(ui, "Field of view", |ui| {
        ui.add(egui::DragValue::new(&mut view.camera.fov).range(FOV_RANGE).suffix("°"))
    })
    .on_hover_text("Vertical. The games use 52°.");
    let speed = egui::DragValue::new(&mut settings.fly_speed).range(SPEED_RANGE).max_decimals(1).suffix(" units/s");
    widgets::row(ui, "Speed", |ui| ui.add(speed));
    let time =
        egui::DragValue::new(&mut view.time).range(0.0..=MOST_SECONDS).speed(0.02).fixed_decimals(2).suffix(" s");
    widgets::row(ui, "Time", |ui| ui.add(time)).on_hover_text("Drag to scrub the sky and every moby");
    let mut camera = view.camera;
    let mut is_flat = camera.ortho.is_some();
    if widgets::row(ui, "Orthographic", |ui| ui.checkbox(&mut is_flat, "")).changed() {
        camera.ortho = is_flat.then(|| 2.0 * camera.half_height_at(camera.distance()));
    }
    if is_flat {
        let mut height = camera.eye.z;
        let cut = widgets::row(ui, "Cut at height", |ui| {
            ui.add(egui::DragValue::new(&mut height).speed(0.2).max_decimals(1))
        });
        if cut.on_hover_text("Looking down, whatever is above the camera is left out. Q and E move it too.").changed() {
            camera = camera.moved(glam::Vec3::Z * (height - camera.eye.z));
        }
    }
    session.move_camera(camera);
}
