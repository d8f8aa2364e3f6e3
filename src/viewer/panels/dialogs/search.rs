//! Every placement of a class on the disc.

use egui::Ui;
use egui_extras::{Column, TableBuilder};

use super::{Showing, small};
use crate::analysis::audit::findings::count;
use crate::analysis::find::Found;
use crate::level::Kind;
use crate::viewer::panels::widgets;
use crate::viewer::session::{Disc, Session, TaskKind};

#[derive(Default)]
pub struct Search {
    text: String,
    kind: Option<Kind>,
    /// Lists only this level's results.
    level: Option<u32>,
}

fn level_name(disc: &Disc, number: u32) -> String {
    let entry = disc.source.levels().iter().find(|entry| entry.number == number);
    format!("{number} {}", entry.map_or("", |entry| &entry.name))
}

impl Search {
    pub fn run(&mut self, session: &mut Session, kind: Kind, class: i32) {
        *self = Self { text: class.to_string(), kind: Some(kind), level: None };
        session.search(&self.text, self.kind);
    }

    pub fn show(&mut self, ui: &mut Ui, showing: &mut Showing, session: &mut Session) {
        ui.horizontal(|ui| {
            let field = ui
                .add(egui::TextEdit::singleline(&mut self.text).hint_text("A class: 500, 0x1F4, or part of its name"));
            if showing.is_new {
                small::focus(&field, &self.text);
            }
            let name = |kind: Option<Kind>| kind.map_or("any kind".to_owned(), |kind| format!("{kind}s"));
            egui::ComboBox::from_id_salt("kind").selected_text(name(self.kind)).show_ui(ui, |ui| {
                for kind in [None].into_iter().chain(crate::analysis::find::KINDS.map(Some)) {
                    ui.selectable_value(&mut self.kind, kind, name(kind));
                }
            });
            if (ui.button("Search").clicked() || widgets::was_entered(&field)) && !self.text.trim().is_empty() {
                self.level = None;
                session.search(&self.text, self.kind);
            }
        });
        if widgets::progress(ui, session, TaskKind::Search) {
            return;
        }
        let (Some(found), Some(disc)) = (session.findings.search.clone(), session.disc.clone()) else { return };
        if !found.problems.is_empty() {
            ui.colored_label(ui.visuals().warn_fg_color, crate::analysis::explain::short_list(&found.problems));
        }
        if found.placements.is_empty() {
            ui.label("No level places such a class.");
            return;
        }
        self.overview(ui, session, &disc, &found);
        self.table(ui, session, &disc, &found);
    }

    fn overview(&mut self, ui: &mut Ui, session: &mut Session, disc: &Disc, found: &Found) {
        let by_level = found.by_level();
        ui.horizontal(|ui| {
            ui.strong(format!("{} in {}", count(found.placements.len(), "placement"), count(by_level.len(), "level")));
            ui.menu_button("Copy as", |ui| {
                for form in ["Markdown", "CSV", "JSON"].into_iter().filter(|&form| ui.button(form).clicked()) {
                    let table = found.table(&disc.source, &session.names);
                    let text = match form {
                        "Markdown" => table.markdown(),
                        "CSV" => table.csv().unwrap_or_default(),
                        _ => found.json(&disc.source, &session.names).to_string(),
                    };
                    session.copy("the results", text);
                }
            });
        });
        egui::ScrollArea::vertical().id_salt("levels").max_height(90.0).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                for (level, placements) in by_level {
                    let chip = egui::Button::new(format!("{}: {placements}", level_name(disc, level)));
                    if ui.add(chip.selected(self.level == Some(level))).clicked() {
                        self.level = Some(level).filter(|_| self.level != Some(level));
                    }
                }
            });
        });
    }

    fn table(&self, ui: &mut Ui, session: &mut Session, disc: &Disc, found: &Found) {
        let before = |limit: u32| found.placements.partition_point(|placement| placement.level < limit);
        let rows = self
            .level
            .map_or(&found.placements[..], |level| &found.placements[before(level)..before(level.saturating_add(1))]);
        let table = TableBuilder::new(ui).striped(true).sense(egui::Sense::click()).auto_shrink(false);
        let table = table.columns(Column::initial(115.0).clip(true), 3).column(Column::remainder().clip(true));
        let table = table.header(18.0, |mut header| {
            ["Level", "Object", "Class", "Position"]
                .into_iter()
                .for_each(|title| _ = header.col(|ui| _ = ui.weak(title)));
        });
        table.body(|body| {
            body.rows(18.0, rows.len(), |mut row| {
                let placement = &rows[row.index()];
                let name = session.names.get(disc.source.game(), placement.id.kind, placement.class);
                let mission = placement.mission.map_or(String::new(), |mission| format!(", mission {mission}"));
                let cells = [
                    level_name(disc, placement.level),
                    format!("{}{mission}", placement.id),
                    name.map_or(widgets::class_number(placement.class), |name| format!("{name} ({})", placement.class)),
                    widgets::point(placement.position),
                ];
                row.set_selected(
                    session.view.level == Some(placement.level) && session.view.selection.contains(&placement.id),
                );
                cells.into_iter().for_each(|text| _ = row.col(|ui| _ = ui.label(text)));
                if row.response().clicked() {
                    session.go_to_placement(placement);
                }
            });
        });
    }
}
