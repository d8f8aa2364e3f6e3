//! What differs between the open level and an older one.

use egui::Ui;

use crate::tools::diff::How;
use crate::viewer::actions::list::Action;
use crate::viewer::commands::{Compare, JobKind};
use crate::viewer::problems::compare::{Comparison, mark_of};
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::{table, widgets};

pub fn show(ui: &mut Ui, viewer: &Viewer) {
    if widgets::progress(ui, viewer, JobKind::Compare) {
        return;
    }
    let Some(compared) = viewer.get::<Comparison>().get() else {
        ui.label("See what has changed since another disc or an earlier build of this map.");
        return widgets::action_button(ui, "Compare with…", Action::Compare, viewer);
    };
    ui.add(egui::Label::new(format!("Since {}", compared.path.file_name().unwrap_or_default().display())).truncate());
    ui.strong(compared.diff.summary());
    widgets::buttons(ui, |ui| {
        for (label, is_old) in [("Old", true), ("New", false)] {
            if ui.add(egui::Button::new(label).selected(compared.is_old_on_show(viewer.opened()) == is_old)).clicked() {
                viewer.send(Compare::ShowOld(is_old));
            }
        }
        ui.add_space(8.0);
        table::menu(ui, viewer, "changes", || compared.table.clone());
        if ui.button("Stop comparing").clicked() {
            viewer.send(Compare::Stop);
        }
    });
    ui.horizontal(|ui| {
        [How::Added, How::Removed, How::Changed]
            .into_iter()
            .for_each(|how| widgets::key(ui, mark_of(how).colour(), how.to_string()))
    });
    if compared.diff.is_empty() {
        return;
    }
    let clicked = table::show(ui, "changes", &compared.table, ui.available_height(), |_| false);
    if let Some((id, how)) = clicked.and_then(|row| compared.diff.object_of_row(row)) {
        viewer.send(Compare::Visit { id, is_old: how == How::Removed });
    }
}
