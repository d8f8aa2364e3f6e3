//! Every placement of a class on the disc.

use anyhow::Result;
use egui::Ui;

use crate::base::phrases::count;
use crate::base::phrases::short_list;
use crate::level::Kind;
use crate::tools::names::ClassRef;
use crate::tools::search::Search;
use crate::tools::search::placements::{KINDS, Placement};
use crate::viewer::commands::{JobKind, Open, SourceQuery};
use crate::viewer::search::queries::Answers;
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::{table, widgets};

#[derive(Default)]
pub struct SearchDialog {
    class: String,
    condition: String,
    kind: Option<Kind>,
    error: Option<String>,
}

impl SearchDialog {
    pub fn show(&mut self, ui: &mut Ui, viewer: &Viewer, is_new: bool) {
        ui.horizontal_wrapped(|ui| {
            let class = ui.add(
                egui::TextEdit::singleline(&mut self.class)
                    .hint_text("A class: 500, 0x1F4, or a name")
                    .desired_width(190.0),
            );
            if is_new {
                widgets::focus(&class, &self.class);
            }
            let condition =
                ui.add(egui::TextEdit::singleline(&mut self.condition).hint_text("Where 0x1C=5").desired_width(110.0));
            let name = |kind: Option<Kind>| kind.map_or("any kind".to_owned(), |kind| format!("{kind}s"));
            egui::ComboBox::from_id_salt("kind").selected_text(name(self.kind)).show_ui(ui, |ui| {
                [None]
                    .into_iter()
                    .chain(KINDS.map(Some))
                    .for_each(|kind| _ = ui.selectable_value(&mut self.kind, kind, name(kind)));
            });
            if ui.button("Search").clicked() || widgets::was_entered(&class) || widgets::was_entered(&condition) {
                self.error = self
                    .search()
                    .map(|search| viewer.send(SourceQuery::Find(search)))
                    .err()
                    .map(|error| format!("{error:#}"));
            }
        });
        self.error.iter().for_each(|error| widgets::warning(ui, error));
        if widgets::progress(ui, viewer, JobKind::Search) {
            return;
        }
        let Some((found, results)) = viewer.get::<Answers>().found() else { return };
        if !found.problems.is_empty() {
            widgets::warning(ui, short_list(&found.problems));
        }
        if found.placements.is_empty() {
            ui.label("No level places such a class.");
            return;
        }
        ui.horizontal(|ui| {
            ui.strong(format!(
                "{} in {}",
                count(found.placements.len(), "placement"),
                count(found.by_level().len(), "level")
            ));
            table::menu(ui, viewer, "found", || results.clone());
        });
        placements(ui, viewer, results, &found.placements);
    }

    fn search(&self) -> Result<Search> {
        let conditions =
            self.condition.split(',').filter(|text| !text.trim().is_empty()).map(str::parse).collect::<Result<_>>()?;
        Ok(match self.class.parse()? {
            ClassRef::Name { kind, name } => {
                Search { name_part: Some(name), kind: kind.or(self.kind), conditions, ..Search::default() }
            }
            number => Search { classes: vec![number], kind: self.kind, conditions, ..Search::default() },
        })
    }
}

/// A table with a row for each placement. A click goes there.
pub fn placements(ui: &mut Ui, viewer: &Viewer, rows: &crate::base::table::Table, all: &[Placement]) {
    let view = viewer.view();
    let is_current = |row: usize| view.level == Some(all[row].level) && view.selection.contains(&all[row].id);
    if let Some(&Placement { level, mission, id, .. }) =
        table::show(ui, "placements", rows, ui.available_height(), is_current).map(|row| &all[row])
    {
        viewer.send(Open::Object { level, mission, id });
    }
}
