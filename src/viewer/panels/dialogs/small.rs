//! The dialogs of a field or two.

use egui::Ui;

use super::{FileRequest, Showing};
use crate::level::Kind;
use crate::viewer::panels::{start, widgets};
use crate::viewer::session::{Session, TaskKind};

#[derive(Default)]
pub struct Fields {
    path: String,
    position: String,
    error: Option<String>,
    names_are_for: Option<Kind>,
}

/// Puts the keyboard in a field, with all of its text selected.
pub fn focus(field: &egui::Response, text: &str) {
    field.request_focus();
    let mut state = egui::TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    let [start, end] = [0, text.chars().count()].map(egui::text::CCursor::new);
    state.cursor.set_char_range(Some(egui::text::CCursorRange::two(start, end)));
    state.store(&field.ctx, field.id);
}

impl Fields {
    pub fn open_path(&mut self, ui: &mut Ui, showing: &mut Showing, session: &mut Session) {
        let (field, is_sent) = start::path_field(ui, &mut self.path, session);
        if showing.is_new {
            focus(&field, &self.path);
        }
        if session.lacks_file_dialog {
            ui.weak("This desktop has no file dialog. Type the path, or drop the file on the window.");
        }
        showing.is_done = is_sent;
    }

    pub fn go_to(&mut self, ui: &mut Ui, showing: &mut Showing, session: &mut Session) {
        if showing.is_new {
            (self.position, self.error) = (widgets::point(session.view.camera.eye), None);
        }
        ui.horizontal(|ui| {
            let field =
                ui.add(egui::TextEdit::singleline(&mut self.position).hint_text("X, Y, Z").desired_width(260.0));
            if ui.button("Go there").clicked() || widgets::was_entered(&field) {
                self.error = session.go_to_text(&self.position).err().map(|error| format!("{error:#}"));
                showing.is_done = self.error.is_none();
            }
            if showing.is_new || (self.error.is_some() && field.lost_focus()) {
                focus(&field, &self.position);
            }
        });
        match &self.error {
            Some(error) => ui.colored_label(ui.visuals().warn_fg_color, error),
            None => ui.weak("Game units, with Z up. Ctrl+V in the view works too."),
        };
    }

    pub fn import_names(&mut self, ui: &mut Ui, showing: &mut Showing) {
        ui.label("A list of lines such as 01F4=Crate, with hexadecimal numbers, or a CSV table of class and name. The names are kept for this game.");
        let kind = self.names_are_for.get_or_insert(Kind::Moby);
        ui.horizontal(|ui| {
            ui.weak("The list names");
            [Kind::Moby, Kind::Tie, Kind::Shrub]
                .into_iter()
                .for_each(|own| _ = ui.radio_value(kind, own, format!("{own}s")));
        });
        if ui.button("Choose the list…").clicked() {
            let kind = *kind;
            *showing.request =
                Some(FileRequest::open("Import class names", move |session, path| session.import_names(path, kind)));
            showing.is_done = true;
        }
    }
}

pub fn verify(ui: &mut Ui, showing: &mut Showing, session: &mut Session) {
    if showing.is_new && session.findings.verify.is_none() {
        session.verify();
    }
    ui.weak("Reads and checks every level. The report holds only counts and locations, so it is safe to paste into a bug report.");
    if widgets::progress(ui, session, TaskKind::Verify) {
        return;
    }
    let Some((conclusion, mut text)) =
        session.findings.verify.as_ref().map(|report| (report.conclusion(), report.to_string()))
    else {
        if ui.button("Verify").clicked() {
            session.verify();
        }
        return;
    };
    ui.strong(conclusion);
    if ui.button("Copy the report").clicked() {
        session.copy("the report", std::mem::take(&mut text));
    }
    egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        ui.add(egui::Label::new(egui::RichText::new(text).monospace()).extend().selectable(true));
    });
}
