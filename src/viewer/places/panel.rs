//! Named views of the open source.

use egui::{Ui, vec2};

use crate::view::saved::{PictureOptions, SavedView};
use crate::viewer::commands::{Bookmark, Open};
use crate::viewer::files::request::Wanted;
use crate::viewer::places::bookmarks::Bookmarks;
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::pictures;
use crate::viewer::ui::pictures::Pictures;
use crate::viewer::ui::widgets;

/// In each of the two lists.
const MAX_SHOWN: usize = 200;

#[derive(Default)]
pub struct BookmarksPanel {
    new_name: String,
    editing: Option<Editing>,
}

/// A bookmark, and its name and note as they have been typed so far.
struct Editing {
    which: SavedView,
    name: String,
    note: String,
}

impl BookmarksPanel {
    pub fn show(&mut self, ui: &mut Ui, viewer: &Viewer, pictures: &mut Pictures) {
        let (Some(open), bookmarks) = (viewer.opened().source(), viewer.get::<Bookmarks>()) else { return };
        self.controls(ui, viewer, bookmarks);
        ui.separator();

        let is_here = |saved: &SavedView| saved.view.level == viewer.view().level;
        let own = bookmarks.of_level(viewer.opened()).map(|saved| (saved, true));
        let here: Vec<_> =
            own.chain(open.tour.iter().filter(|saved| is_here(saved)).map(|saved| (saved, false))).collect();
        let elsewhere: Vec<_> = bookmarks
            .of_source(viewer.opened())
            .chain(open.tour.iter())
            .filter(|saved| !is_here(saved) && open.source.levels().len() > 1)
            .collect();
        widgets::scrolled(ui, "bookmarks", |ui| {
            if here.is_empty() {
                ui.weak("This level has no bookmarks. B adds one.");
            }
            // The newest are at the end.
            if here.len() > MAX_SHOWN {
                ui.weak(format!("The last {MAX_SHOWN} of {}", widgets::number(here.len())));
            }
            here.iter()
                .skip(here.len().saturating_sub(MAX_SHOWN))
                .for_each(|&(saved, is_own)| self.entry(ui, viewer, pictures, saved, is_own));
            if !elsewhere.is_empty() {
                widgets::section(ui, "In other levels", true, |ui| {
                    for saved in elsewhere.into_iter().take(MAX_SHOWN) {
                        if ui.link(format!("{}: {}", saved.view.level.unwrap_or_default(), saved.name)).clicked() {
                            viewer.send(Open::View(saved.clone().into()));
                        }
                    }
                });
            }
        });
    }

    fn controls(&mut self, ui: &mut Ui, viewer: &Viewer, bookmarks: &Bookmarks) {
        ui.horizontal(|ui| {
            let field = ui.add(
                egui::TextEdit::singleline(&mut self.new_name)
                    .hint_text("Name this view")
                    .desired_width(ui.available_width() - 52.0),
            );
            if ui.button("Add").clicked() || widgets::was_entered(&field) {
                viewer.send(Bookmark::Add { name: std::mem::take(&mut self.new_name) });
            }
        });
        widgets::buttons(ui, |ui| {
            let save = ui.add_enabled(
                bookmarks.of_source(viewer.opened()).next().is_some(),
                egui::Button::new("Save to a file…"),
            );
            if save.on_hover_text("racview shot --views FILE renders them all").clicked() {
                viewer.ask("Save bookmarks", Wanted::FileToWrite("views.json".to_owned()), Bookmark::Export);
            }
            if ui.button("Add from a file…").clicked() {
                viewer.ask("Add bookmarks", Wanted::FileToRead, Bookmark::Import);
            }
        });
        if let Some(name) = bookmarks.last_deleted()
            && ui.add(egui::Button::new(format!("Undo deleting \"{name}\"")).truncate()).clicked()
        {
            viewer.send(Bookmark::UndoDelete);
        }
    }

    fn entry(&mut self, ui: &mut Ui, viewer: &Viewer, pictures: &mut Pictures, saved: &SavedView, is_own: bool) {
        if self.editing.as_ref().is_some_and(|editing| editing.which == *saved) {
            return self.editor(ui, viewer);
        }
        ui.horizontal_top(|ui| {
            let picture = |ui: &Ui| pictures.view(ui, viewer, &saved.view, PictureOptions::sized([192, 108]));
            let size = vec2(96.0, 54.0) * (ui.available_width() / 210.0).min(1.0);
            let mut is_chosen = pictures::tile(ui, size, &format!("Picture of {}", saved.name), picture).clicked();
            ui.vertical(|ui| {
                is_chosen |= ui.add(egui::Label::new(&saved.name).wrap().sense(egui::Sense::click())).clicked();
                if is_own {
                    ui.horizontal(|ui| {
                        if ui.small_button("Edit").on_hover_text("Its name and its note").clicked() {
                            self.editing = Some(Editing {
                                which: saved.clone(),
                                name: saved.name.clone(),
                                note: saved.note.clone(),
                            });
                        }
                        if ui.small_button("🗑").on_hover_text("Delete").clicked() {
                            viewer.send(Bookmark::Delete(saved.clone().into()));
                        }
                    });
                }
            });
            if is_chosen {
                viewer.send(Open::View(saved.clone().into()));
            }
        });
        if !saved.note.is_empty() {
            ui.weak(&saved.note);
        }
    }

    fn editor(&mut self, ui: &mut Ui, viewer: &Viewer) {
        let Some(mut editing) = self.editing.take() else { return };
        let name = ui.add(egui::TextEdit::singleline(&mut editing.name).hint_text("Name").desired_width(f32::INFINITY));
        ui.add(
            egui::TextEdit::multiline(&mut editing.note).hint_text("Note").desired_rows(3).desired_width(f32::INFINITY),
        );
        ui.horizontal(|ui| {
            let (is_kept, is_dropped) =
                (ui.button("Keep").clicked() || widgets::was_entered(&name), ui.button("Cancel").clicked());
            if is_kept && !editing.name.trim().is_empty() {
                viewer.send(Bookmark::Describe { which: editing.which.into(), name: editing.name, note: editing.note });
            } else if !is_dropped {
                self.editing = Some(editing);
            }
        });
    }
}
