//! A note in the view for everything that makes its picture differ from the usual one, each with its way out.

use egui::{Align2, Rect, Ui};

use crate::base::choice::Choice;
use crate::base::phrases::short_list;
use crate::view::rules::{Scene, colours};
use crate::view::{Chunk, Culled, Detail, GridView, Layer, Layers, Shading, View};
use crate::viewer::actions::list::Action;
use crate::viewer::commands::{Audit, Compare, Edit, EditRoute, Game, Navigate, Select};
use crate::viewer::game::link::RunningGame;
use crate::viewer::problems::audit::AuditState;
use crate::viewer::problems::compare::Comparison;
use crate::viewer::problems::repair::Edits;
use crate::viewer::route::state::RouteState;
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::widgets;

struct Mode {
    text: String,
    way_out: &'static str,
    leave: fn(&Viewer),
}

#[derive(Default)]
struct Modes(Vec<Mode>);

impl Modes {
    fn add(&mut self, text: impl Into<String>, way_out: &'static str, leave: fn(&Viewer)) {
        self.0.push(Mode { text: text.into(), way_out, leave });
    }

    /// What is left out of the picture.
    fn of_filters(&mut self, scene: &Scene) {
        let view = scene.view;
        if !view.isolated.is_empty() {
            self.add(format!("{} isolated", widgets::number(view.isolated.len())), "Show all", |viewer| {
                viewer.send(Select::ShowAll)
            });
        } else if !view.hidden.is_empty() {
            self.add(format!("{} hidden", widgets::number(view.hidden.len())), "Show all", |viewer| {
                viewer.send(Select::ShowAll)
            });
        }
        let follow: fn(&Viewer) = |viewer| viewer.edit_view(|view| view.chunk = Chunk::Follow);
        match (view.chunk, scene.chunk) {
            _ if scene.level.chunks.len() < 2 => {}
            (Chunk::Follow, Some(chunk)) => {
                self.add(format!("Only chunk {chunk}, as in the game"), "Show all", |viewer| {
                    viewer.edit_view(|view| view.chunk = Chunk::All)
                })
            }
            (Chunk::Only(chunk), _) => self.add(format!("Only chunk {chunk}"), "As in the game", follow),
            (Chunk::All, _) => self.add("All chunks at once", "As in the game", follow),
            (Chunk::Follow, None) => {}
        }
        if let Some(mission) = view.mission_filter {
            self.add(format!("Only the mobys of mission {mission}"), "Show all", |viewer| {
                viewer.edit_view(|view| view.mission_filter = None)
            });
        }
        if let Some(surface) = view.collision.only_surface.filter(|_| view.layers.has(Layer::Collision)) {
            self.add(format!("Only surface 0x{surface:02X}"), "Show all", |viewer| {
                viewer.edit_view(|view| view.collision.only_surface = None)
            });
        }
    }

    fn of_looks(&mut self, view: &View) {
        let off: Vec<_> =
            Layer::PICTURE.into_iter().filter(|&layer| !view.layers.has(layer)).map(Layer::name).collect();
        if !off.is_empty() {
            self.add(format!("Without {}", short_list(&off)), "Show them", |viewer| {
                viewer.edit_view(|view| Layer::PICTURE.into_iter().for_each(|layer| view.layers.set(layer, true)));
            });
        }
        let on: Vec<_> = view.layers.iter().filter(|&layer| !Layers::default().has(layer)).map(Layer::name).collect();
        if !on.is_empty() {
            self.add(format!("With {}", short_list(&on)), "Hide", |viewer| {
                viewer.edit_view(|view| {
                    view.layers.iter().for_each(|layer| view.layers.set(layer, Layers::default().has(layer)))
                });
            });
        }
        if view.style.shading != Shading::default() {
            self.add(format!("Shading: {}", view.style.shading.name()), "Reset", |viewer| {
                viewer.edit_view(|view| view.style.shading = Shading::default())
            });
        }
        if view.style.detail != Detail::default() {
            self.add(format!("Detail: {}", view.style.detail.name()), "Reset", |viewer| {
                viewer.edit_view(|view| view.style.detail = Detail::default())
            });
        }
        if view.solo.is_some() {
            self.add("One moby plays on its own clock", "Reset", |viewer| viewer.edit_view(|view| view.solo = None));
        }
    }

    fn of_occlusion(&mut self, viewer: &Viewer) {
        let occlusion = viewer.view().occlusion;
        if !Action::Reveal.is_on(viewer) {
            if Action::Freeze.is_on(viewer) {
                self.add("Occlusion is frozen", "Thaw", |viewer| Action::Freeze.run(viewer));
            }
            if occlusion.culled != Culled::Hidden {
                self.add(format!("Culled objects: {}", occlusion.culled.name()), "Hide them", |viewer| {
                    viewer.edit_view(|view| view.occlusion.culled = Culled::Hidden)
                });
            }
        }
        if occlusion.grid != GridView::Off {
            self.add(format!("Cells of the grid: {}", occlusion.grid.name()), "Hide them", |viewer| {
                viewer.edit_view(|view| view.occlusion.grid = GridView::Off)
            });
        }
        if let Some(id) = viewer.get::<AuditState>().visited() {
            self.add(format!("{id} is in the brackets. O switches occlusion"), "Done", |viewer| {
                viewer.send(Audit::EndVisit)
            });
        }
    }

    /// Another level than the source's own, or another camera than the user's.
    fn of_tools(&mut self, viewer: &Viewer) {
        match viewer.get::<Edits>().get().map(|edited| edited.is_on_show(viewer.opened())) {
            Some(true) => {
                self.add("The changed occlusion", "Show the original", |viewer| viewer.send(Edit::ShowAfter(false)))
            }
            Some(false) => {
                self.add("The original occlusion", "Show the changed", |viewer| viewer.send(Edit::ShowAfter(true)))
            }
            None => {}
        }
        if let Some(compared) = viewer.get::<Comparison>().get() {
            let side = if compared.is_old_on_show(viewer.opened()) { "old" } else { "new" };
            self.add(format!("Comparing: this is the {side} level"), "Stop", |viewer| viewer.send(Compare::Stop));
        }
        let game = viewer.get::<RunningGame>();
        match game.status() {
            Some(status) => self.add(status.to_string(), "Disconnect", |viewer| viewer.send(Game::Leave)),
            None => game.moment().into_iter().for_each(|moment| {
                self.add(format!("The moment of {}", moment.name), "Leave", |viewer| viewer.send(Game::Leave))
            }),
        }
        if game.sample().is_some() && !game.follows_camera() {
            self.add("The mask follows the game's camera", "Go to it", |viewer| viewer.send(Game::Follow(true)));
        }
        if viewer.get::<RouteState>().is_recording() {
            self.add("Recording a route", "Stop", |viewer| viewer.send(EditRoute::Record(false)));
        }
    }
}

pub fn show(ui: &Ui, viewer: &Viewer, scene: &Scene, view: Rect) {
    let mut modes = Modes::default();
    if let Some(class) = scene.view.previewed_class {
        modes.add(format!("Class {class}, alone"), "Back to the level", |viewer| viewer.send(Navigate::LeaveClass));
    } else {
        modes.of_tools(viewer);
        modes.of_filters(scene);
        modes.of_occlusion(viewer);
    }
    modes.of_looks(scene.view);
    if modes.0.is_empty() && !Action::Reveal.is_on(viewer) {
        return;
    }

    crate::viewer::viewport::picture::overlay(ui, view, Align2::LEFT_TOP, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let plate = widgets::plate().inner_margin(egui::Margin::symmetric(7, 3));
        if Action::Reveal.is_on(viewer) {
            plate.show(ui, |ui| widgets::key(ui, colours::CULLED, "What the game leaves out, from the marked camera"));
        }
        for mode in modes.0 {
            let text = ui.painter().layout(
                mode.text,
                egui::FontId::proportional(12.5),
                ui.visuals().text_color(),
                (view.width() - 150.0).max(80.0),
            );
            plate.show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.label(text);
                    if ui.small_button(mode.way_out).clicked() {
                        (mode.leave)(viewer);
                    }
                });
            });
        }
    });
}
