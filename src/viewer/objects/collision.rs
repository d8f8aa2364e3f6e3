//! The collision: how it is shown, its surface types, and where it may let a player through.

use egui::{RichText, Ui};

use crate::Level;
use crate::base::choice::Choice;
use crate::format::collision::surface_name;
use crate::level::flaws::{self, Flaw};
use crate::view::rules::colours;
use crate::view::{CollisionColours, Layer, View};
use crate::viewer::actions::list::Action;
use crate::viewer::commands::{JobKind, Navigate};
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::widgets;
use crate::viewer::ui::widgets::number;
use crate::viewer::ui::{table, theme};

/// Of each kind. The table has the rest.
const MAX_ROWS: usize = 60;

#[derive(Default)]
pub struct CollisionPanel {
    /// The level's serial, and how many faces each surface type has in it.
    counted: Option<(u64, [usize; 32])>,
}

impl CollisionPanel {
    pub fn show(&mut self, ui: &mut Ui, viewer: &Viewer) {
        let Some(loaded) = viewer.loaded() else { return };
        if loaded.level.ready_collision().is_some_and(|collision| collision.faces().next().is_none()) {
            ui.label("This level has no collision of its own.");
        }
        widgets::action_button(ui, "Show what is solid", Action::Collision, viewer);
        if viewer.view().layers.has(Layer::Collision) {
            viewer.edit_view(|view| self.looks(ui, &loaded.level, viewer.opened().serial(), view));
        }
        ui.separator();
        if widgets::progress(ui, viewer, JobKind::Flaws) {
            return;
        }
        let Some(found) = loaded.ready_flaws() else {
            ui.label("Find cracks, flipped faces, open edges, and floors or walls that are drawn but not solid.");
            if ui.button("Search for flaws").clicked() {
                viewer.edit_view(|view| view.layers.set(Layer::CollisionFlaws, true));
            }
            return;
        };
        widgets::buttons(ui, |ui| {
            viewer.edit_view(|view| widgets::layer_switch(ui, view, Layer::CollisionFlaws, "Mark the flaws"));
            table::menu(ui, viewer, "flaws", || flaws::table(found));
        });
        if found.is_empty() {
            ui.label("No flaws were found.");
        }
        found.chunk_by(|a, b| a.kind == b.kind).for_each(|of_kind| list(ui, viewer, of_kind));
    }

    fn looks(&mut self, ui: &mut Ui, level: &Level, serial: u64, view: &mut View) {
        widgets::layer_switch(ui, view, Layer::HeroCollision, "Walls that stop only the player");
        let mut is_alone = Layer::SCENERY.iter().all(|&layer| !view.layers.has(layer));
        if ui.checkbox(&mut is_alone, "Without the scenery").changed() {
            Layer::SCENERY.into_iter().chain([Layer::Water]).for_each(|layer| view.layers.set(layer, !is_alone));
        }
        widgets::facts(ui, "collision", |ui| widgets::choose(ui, "Colour by", &mut view.collision.colours));
        if view.collision.colours == CollisionColours::Slope {
            ui.horizontal_wrapped(|ui| {
                colours::SLOPES
                    .into_iter()
                    .for_each(|(degrees, colour)| _ = ui.colored_label(theme::colour(colour), format!("■ {degrees}°")))
            });
        }

        let count = || {
            let mut counts = [0; 32];
            level.collision().faces().for_each(|(_, face)| counts[usize::from(face.surface & 0x1F)] += 1);
            (serial, counts)
        };
        let (_, counts) = *self.counted.insert(self.counted.filter(|(own, _)| *own == serial).unwrap_or_else(count));
        for (surface, faces) in (0..).zip(counts).filter(|&(_, faces)| faces > 0) {
            let (name, is_only) = (
                surface_name(level.game(), surface).unwrap_or("unknown"),
                view.collision.only_surface == Some(surface),
            );
            let swatch = RichText::new("■").color(theme::colour(colours::of_surface(surface)));
            let button =
                egui::Button::selectable(is_only, (swatch, format!("0x{surface:02X} {name}: {}", number(faces))))
                    .truncate();
            if ui.add(button).on_hover_text("Show only this surface").clicked() {
                view.collision.only_surface = (!is_only).then_some(surface);
            }
        }
        widgets::key(ui, colours::COLLISION_BACK, "Striped: seen from behind");
    }
}

/// All of one kind, the largest first.
fn list(ui: &mut Ui, viewer: &Viewer, found: &[Flaw]) {
    let kind = found[0].kind;
    let title = RichText::new(format!("{} ({})", kind.label(), number(found.len())))
        .color(theme::colour(colours::of_flaw(kind)));
    egui::CollapsingHeader::new(title).id_salt(kind).default_open(found.len() <= 12).show_unindented(ui, |ui| {
        ui.weak(kind.help().unwrap_or_default());
        for flaw in found.iter().take(MAX_ROWS) {
            let text = format!("{} {} at {}", flaw.size, kind.unit(), widgets::point(flaw.position));
            if ui.add(egui::Button::selectable(flaw.camera.eye == viewer.view().camera.eye, text).truncate()).clicked()
            {
                viewer.edit_view(|view| view.layers.set(Layer::CollisionFlaws, true));
                viewer.send(Navigate::Visit(flaw.camera));
            }
        }
        if found.len() > MAX_ROWS {
            ui.weak("The table has the rest.");
        }
    });
}
