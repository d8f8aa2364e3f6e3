//! Every placement of a class on the disc, in the drawer.

use super::{Answers, Placements};
use crate::base::phrases::short_list;
use crate::base::table::Table;
use crate::tools::search::placements::Placement;
use crate::viewer::levels::Open;
use crate::viewer::prelude::*;
use crate::viewer::shell::drawer;
use crate::viewer::ui::table;

/// The drawer's contents.
pub fn show(ui: &mut Ui, viewer: &Viewer) {
    let answer = viewer.resource::<Answers>().found.as_ref();
    drawer::header(ui, viewer, |ui| {
        if widgets::progress(ui, viewer, JobKind::Search) {
            return;
        }
        match answer {
            Some(Placements { found, table }) if !found.placements.is_empty() => {
                let levels = count(found.by_level().len(), "level");
                ui.label(text::strong(format!("{} in {levels}", count(found.placements.len(), "placement"))));
                table::menu(ui, viewer, "found", || table.clone());
            }
            Some(_) => _ = ui.label("No level places such a class."),
            None => {}
        }
        widgets::action_button(ui, viewer, "Search again", Action::SearchDisc);
        if let Some(answer) = answer
            && !answer.found.problems.is_empty()
        {
            widgets::warning(ui, short_list(&answer.found.problems));
        }
    });
    if let Some(Placements { found, table }) = answer {
        rows(ui, viewer, table, &found.placements);
    }
}

/// A table with a row for each placement. A click goes there.
pub(super) fn rows(ui: &mut Ui, viewer: &Viewer, rows: &Table, all: &[Placement]) {
    if all.is_empty() {
        return;
    }
    let view = viewer.view();
    let is_current = |row: usize| view.level == Some(all[row].level) && view.selection.contains(&all[row].id);
    if let Some(row) = table::show(ui, viewer, rows, is_current) {
        let Placement { level, mission, id, .. } = all[row];
        viewer.send(Open::Object { level, mission, id });
    }
}
