//! The dialogs of a field or two.

use egui::Ui;

use crate::level::Kind;
use crate::viewer::camera::navigation::Target;
use crate::viewer::commands::{Annotate, Dialog, JobKind, Navigate, ShowDialog, SourceQuery};
use crate::viewer::files::request::Wanted;
use crate::viewer::search::queries::Answers;
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::widgets;

/// What has been typed in the small dialogs.
#[derive(Default)]
pub struct Fields {
    target: String,
    error: Option<String>,
    names_are_for: Option<Kind>,
}

impl Fields {
    pub fn go_to(&mut self, ui: &mut Ui, viewer: &Viewer, is_new: bool) {
        let Some(level) = viewer.opened().level() else { return };
        if is_new {
            (self.target, self.error) = (widgets::point(viewer.view().camera.eye), None);
        }
        ui.horizontal(|ui| {
            let field = ui.add(egui::TextEdit::singleline(&mut self.target).hint_text("X, Y, Z").desired_width(260.0));
            if ui.button("Go there").clicked() || widgets::was_entered(&field) {
                self.error = Target::parse(&self.target, level).err().map(|error| format!("{error:#}"));
                if self.error.is_none() {
                    viewer.send(Navigate::ToText(self.target.clone()));
                    viewer.send(ShowDialog::Close(Dialog::GoTo));
                }
            }
            if is_new || (self.error.is_some() && widgets::was_entered(&field)) {
                widgets::focus(&field, &self.target);
            }
        });
        self.error.iter().for_each(|error| widgets::warning(ui, error));
        ui.weak("A position with Z up, Unity's Vector3(x, y, z), or an object such as tie:317. Pasting one into the view works too.");
    }

    pub fn import_names(&mut self, ui: &mut Ui, viewer: &Viewer) {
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
            viewer.ask("Import class names", Wanted::FileToRead, move |path| Annotate::ImportNames { path, kind });
            viewer.send(ShowDialog::Close(Dialog::ImportNames));
        }
    }
}

pub fn verify(ui: &mut Ui, viewer: &Viewer, is_new: bool) {
    ui.weak("Reads and checks every level. The report holds only counts and locations, so it is safe to paste into a bug report.");
    if widgets::progress(ui, viewer, JobKind::Verify) {
        return;
    }
    let Some(report) = viewer.get::<Answers>().report() else {
        if is_new || ui.button("Verify").clicked() {
            viewer.send(SourceQuery::Verify);
        }
        return;
    };
    ui.strong(report.conclusion());
    if ui.button("Copy the report").clicked() {
        viewer.copy("the report", report.to_string());
    }
    egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        ui.add(egui::Label::new(egui::RichText::new(report.to_string()).monospace()).extend().selectable(true));
    });
}
