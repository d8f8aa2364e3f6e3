//! The dialog that checks racview against the whole disc.

use super::{Answers, SourceQuery};
use crate::viewer::prelude::*;
use crate::viewer::shell::dialogs;
use crate::viewer::ui::widgets::Button;

/// The dialog's contents.
pub fn show(ui: &mut Ui, viewer: &Viewer, is_new: bool) {
    widgets::note(
        ui,
        "It reads and checks every level. The report holds only counts and locations, so it is safe to paste into a bug report.",
    );
    if widgets::progress(ui, viewer, JobKind::Verify) {
        return;
    }
    let Some(report) = &viewer.resource::<Answers>().report else {
        if is_new || widgets::button(ui, "Verify") {
            viewer.send(SourceQuery::Verify);
        }
        return;
    };
    ui.label(text::strong(&report.conclusion));
    let height = (dialogs::body_height(ui.ctx()) - 70.0).max(40.0);
    widgets::card(ui, theme::WELL, |ui| {
        egui::ScrollArea::both().auto_shrink([false, true]).max_height(height).min_scrolled_height(height).show(
            ui,
            |ui| {
                ui.add(egui::Label::new(RichText::new(&report.text).monospace()).extend().selectable(true));
            },
        );
    });
    dialogs::footer(ui, |ui| {
        if Button::new(icons::COPY, "Copy the report").main().clicked(ui) {
            viewer.copy("the report", report.text.clone());
        }
    });
}
