//! A note in the view for everything that makes its picture differ from the usual one, each with its way out.

use super::overlays::float;
use crate::base::choice::Choice;
use crate::base::phrases::short_list;
use crate::view::{Chunk, Culled, Detail, GridView, Layers, Shading};
use crate::viewer::camera::Navigate;
use crate::viewer::game::{FollowGame, RunningGame};
use crate::viewer::prelude::*;
use crate::viewer::problems::{Compare, Comparison, Repair, Repairs, has_card};
use crate::viewer::route::{EditRoute, RouteState};

const HEIGHT: f32 = 26.0;

struct Note {
    text: String,
    way_out: &'static str,
    leave: fn(&Viewer),
}

#[derive(Default)]
struct Notes(Vec<Note>);

/// Stacks the notes downwards from the top of `room`.
pub fn show(context: &egui::Context, viewer: &Viewer, room: Rect) {
    let Some(scene) = viewer.scene() else { return };
    let mut notes = Notes::default();
    if let Some(class) = scene.view.previewed_class {
        let title = text::class_title(scene.level, viewer.names(), class.kind.unwrap_or(Kind::Moby), class.class);
        notes.add(format!("{title}, alone"), "Back to the level", |viewer| viewer.send(Navigate::LeaveClass));
    } else {
        notes.of_versions(viewer);
        notes.of_cameras(viewer);
        notes.of_filters(&scene);
        notes.of_occlusion(viewer);
    }
    notes.of_looks(scene.view, Action::Reveal.is_on(viewer));
    for (index, note) in notes.0.iter().enumerate() {
        let room = room.with_min_y(room.top() + index as f32 * (HEIGHT + 4.0));
        float(context, &format!("note {index}"), Align2::CENTER_TOP, room, |ui| note.show(ui, viewer, room.width()));
    }
}

impl Note {
    fn show(&self, ui: &mut Ui, viewer: &Viewer, room: f32) {
        let frame = widgets::plate(0).corner_radius(HEIGHT / 2.0).inner_margin(egui::Margin::symmetric(12, 1));
        frame.show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.label(text::line(ui, &self.text, theme::regular(12.0), theme::TEXT, room - 140.0));
                if ui.link(RichText::new(self.way_out).size(12.0)).clicked() {
                    (self.leave)(viewer);
                }
            });
        });
    }
}

impl Notes {
    fn add(&mut self, text: impl Into<String>, way_out: &'static str, leave: fn(&Viewer)) {
        self.0.push(Note { text: text.into(), way_out, leave });
    }

    /// What is left out of the picture.
    fn of_filters(&mut self, scene: &Scene) {
        let view = scene.view;
        let show_all: fn(&Viewer) = |viewer| viewer.send(Action::ShowAll);
        if !view.isolated.is_empty() {
            self.add(format!("{} isolated", number(view.isolated.len())), "Show all", show_all);
        } else if !view.hidden.is_empty() {
            self.add(format!("{} hidden", number(view.hidden.len())), "Show all", show_all);
        }
        let follow: fn(&Viewer) = |viewer| viewer.change_view(|view| view.chunk = Chunk::Follow);
        match (view.chunk, scene.chunk) {
            _ if scene.level.chunks.len() < 2 => {}
            (Chunk::Follow, Some(chunk)) => {
                self.add(format!("Only chunk {chunk}, as in the game"), "Show all", |viewer| {
                    viewer.change_view(|view| view.chunk = Chunk::All);
                })
            }
            (Chunk::Only(chunk), _) => self.add(format!("Only chunk {chunk}"), "As in the game", follow),
            (Chunk::All, _) => self.add("All chunks at once", "As in the game", follow),
            (Chunk::Follow, None) => {}
        }
        if let Some(mission) = view.mission_filter {
            self.add(format!("Only the mobys of mission {mission}"), "Show all", |viewer| {
                viewer.change_view(|view| view.mission_filter = None);
            });
        }
        if view.layers.has(Layer::Collision)
            && let Some(surface) = view.collision.only_surface
        {
            self.add(format!("Only surface 0x{surface:02X}"), "Show all", |viewer| {
                viewer.change_view(|view| view.collision.only_surface = None);
            });
        }
    }

    fn of_looks(&mut self, view: &View, is_revealing: bool) {
        let words = |layer: Layer| layer.label().to_lowercase();
        // "See what is culled" clears the fog, and has its own way out.
        let is_off = |&layer: &Layer| !(view.layers.has(layer) || (is_revealing && layer == Layer::Fog));
        let off: Vec<_> = Layer::PICTURE.into_iter().filter(is_off).map(words).collect();
        if !off.is_empty() {
            self.add(format!("Without {}", short_list(&off)), "Bring back", |viewer| {
                viewer.change_view(|view| {
                    for layer in Layer::PICTURE {
                        view.layers.set(layer, true);
                    }
                });
            });
        }
        let on: Vec<_> = view.layers.iter().filter(|&layer| !Layers::default().has(layer)).map(words).collect();
        if !on.is_empty() {
            self.add(format!("With {}", short_list(&on)), "Put away", |viewer| {
                viewer.change_view(|view| {
                    for layer in view.layers.iter() {
                        view.layers.set(layer, Layers::default().has(layer));
                    }
                });
            });
        }
        if view.style.shading != Shading::default() {
            self.add(format!("Shading: {}", view.style.shading.name()), "Reset", |viewer| {
                viewer.change_view(|view| view.style.shading = default());
            });
        }
        if view.style.detail != Detail::default() {
            self.add(format!("Detail: {}", view.style.detail.name()), "Reset", |viewer| {
                viewer.change_view(|view| view.style.detail = default());
            });
        }
        if view.solo.is_some() {
            self.add("One moby plays on its own clock", "Reset", |viewer| viewer.change_view(|view| view.solo = None));
        }
    }

    fn of_occlusion(&mut self, viewer: &Viewer) {
        let occlusion = viewer.view().occlusion;
        let culled = match occlusion.culled {
            Culled::Hidden => None,
            // The card of a problem and the button of "See what is culled" have their own ways out.
            _ if !occlusion.mode.is_on() || has_card(viewer) || Action::Reveal.is_on(viewer) => None,
            Culled::Ghosted => Some("What is culled is tinted"),
            Culled::XRay => Some("What is culled shows through walls"),
            Culled::Alone => Some("Only what is culled"),
        };
        if let Some(text) = culled {
            self.add(text, "Leave it out", |viewer| viewer.change_view(|view| view.occlusion.culled = Culled::Hidden));
        }
        let text = match occlusion.grid {
            GridView::Off => return,
            GridView::Cell => "The camera's cell",
            GridView::Near => "The cells near the camera",
            GridView::Slice => "The cells at one height",
            GridView::Heat => "The costliest cell of each column",
            GridView::Seeing => "The cells that show the selection",
        };
        self.add(text, "Put away", |viewer| viewer.change_view(|view| view.occlusion.grid = GridView::Off));
    }

    /// Another level than the source's own.
    fn of_versions(&mut self, viewer: &Viewer) {
        if Repairs::is_on_show(viewer) {
            self.add("After the repair", "Show before", |viewer| viewer.send(Repair::ShowAfter(false)));
        } else if viewer.resource::<Repairs>().repaired().is_some() {
            self.add("Before the repair", "Show after", |viewer| viewer.send(Repair::ShowAfter(true)));
        }
        if let Some(compared) = viewer.resource::<Comparison>().get() {
            let side = if compared.is_old_on_show(viewer) { "old" } else { "new" };
            self.add(format!("Comparing: this is the {side} level"), "Stop", |viewer| viewer.send(Compare::Stop));
        }
    }

    /// Another camera than the user's.
    fn of_cameras(&mut self, viewer: &Viewer) {
        let game = viewer.resource::<RunningGame>();
        if let Some(status) = game.status() {
            self.add(status.to_string(), "Disconnect", |viewer| viewer.send(FollowGame::Leave));
        } else if let Some(moment) = game.moment() {
            self.add(format!("The moment of {}", moment.name), "Leave", |viewer| viewer.send(FollowGame::Leave));
        }
        if game.sample().is_some() && !game.follows_camera() {
            self.add("The mask follows the game's camera", "Go to it", |viewer| viewer.send(FollowGame::Camera(true)));
        }
        if viewer.resource::<RouteState>().is_recording() {
            self.add("Recording a route", "Stop", |viewer| viewer.send(EditRoute::Record(false)));
        }
    }
}
