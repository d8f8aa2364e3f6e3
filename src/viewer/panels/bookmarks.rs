//! Named views of the open disc.

use egui::{Ui, vec2};

use super::dialogs::{Dialogs, FileRequest};
use super::pictures::{self, Pictures};
use super::widgets;
use crate::view::saved::SavedView;
use crate::viewer::session::Session;

#[derive(Default)]
pub struct Bookmarks {
    new_name: String,
    /// The bookmark being renamed, and the name so far.
    renaming: Option<(SavedView, String)>,
}

impl Bookmarks {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, pictures: &mut Pictures, dialogs: &mut Dialogs) {
        let Some(disc) = session.disc.clone() else { return };
        ui.horizontal(|ui| {
            let field = egui::TextEdit::singleline(&mut self.new_name).hint_text("Name this view");
            let field = ui.add(field.desired_width(ui.available_width() - 52.0));
            if ui.button("Add").clicked() || widgets::was_entered(&field) {
                session.add_bookmark(&std::mem::take(&mut self.new_name));
            }
        });
        let own: Vec<_> = session.own_bookmarks().cloned().collect();
        ui.horizontal(|ui| {
            let save = ui.add_enabled(!own.is_empty(), egui::Button::new("Save to a file…"));
            if save.on_hover_text("racview shot --views FILE renders them all").clicked() {
                dialogs.ask(FileRequest::save("Save bookmarks", "views.json", Session::export_bookmarks), session);
            }
            if ui.button("Add from a file…").clicked() {
                dialogs.ask(FileRequest::open("Add bookmarks", Session::import_bookmarks), session);
            }
        });
        ui.separator();
        let all = own.iter().map(|saved| (saved, true)).chain(disc.tour.views.iter().map(|saved| (saved, false)));
        let (here, elsewhere): (Vec<_>, Vec<_>) = all.partition(|(saved, _)| saved.view.level == session.view.level);
        widgets::scrolled(ui, "bookmarks", |ui| {
            if here.is_empty() {
                ui.weak("This level has no bookmarks. B adds one.");
            }
            for (saved, is_own) in here {
                ui.horizontal(|ui| {
                    let picture = |ui: &Ui| pictures.view(ui, session, &saved.view, [192, 108]);
                    if pictures::tile(ui, vec2(96.0, 54.0), &format!("Picture of {}", saved.name), picture).clicked() {
                        go(session, saved);
                    }
                    ui.vertical(|ui| self.name(ui, session, saved, is_own));
                });
            }
            if !elsewhere.is_empty() {
                widgets::section(ui, "In other levels", true, |ui| {
                    for (saved, _) in elsewhere {
                        if ui.link(format!("{}: {}", saved.view.level.unwrap_or_default(), saved.name)).clicked() {
                            go(session, saved);
                        }
                    }
                });
            }
        });
    }

    fn name(&mut self, ui: &mut Ui, session: &mut Session, saved: &SavedView, is_own: bool) {
        if let Some((_, name)) = self.renaming.as_mut().filter(|(own, _)| own == saved) {
            let field = ui.text_edit_singleline(name);
            if field.lost_focus() {
                let name = self.renaming.take().map(|(_, name)| name).filter(|name| !name.trim().is_empty());
                let rename = |own: &mut SavedView| own.name = name.clone().unwrap_or_else(|| saved.name.clone());
                session.amend_bookmarks(|views| views.iter_mut().filter(|own| *own == saved).for_each(rename));
            } else {
                field.request_focus();
            }
            return;
        }
        if ui.add(egui::Label::new(&saved.name).wrap().sense(egui::Sense::click())).clicked() {
            go(session, saved);
        }
        if is_own {
            ui.horizontal(|ui| {
                if ui.small_button("Rename").clicked() {
                    self.renaming = Some((saved.clone(), saved.name.clone()));
                }
                if ui.small_button("🗑").on_hover_text("Delete").clicked() {
                    session.amend_bookmarks(|views| views.retain(|own| own != saved));
                }
            });
        }
    }
}

fn go(session: &mut Session, saved: &SavedView) {
    let result = session.show_saved(saved);
    session.report(result);
}
