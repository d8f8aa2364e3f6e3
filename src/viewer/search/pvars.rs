//! The pvars of all instances of a class, side by side.

use anyhow::Result;
use egui::Ui;

use crate::base::phrases::count;
use crate::tools::names::ClassRef;
use crate::tools::pvars::FieldType;
use crate::viewer::commands::{JobKind, SourceQuery};
use crate::viewer::search::queries::Answers;
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::{table, widgets};

#[derive(Default)]
pub struct PvarsDialog {
    class: String,
    is_whole_disc: bool,
    words: Option<FieldType>,
    only_varying: bool,
    error: Option<String>,
}

impl PvarsDialog {
    pub fn show(&mut self, ui: &mut Ui, viewer: &Viewer, is_new: bool) {
        let selected = viewer
            .view()
            .selection
            .first()
            .and_then(|&id| viewer.opened().level()?.object(id))
            .filter(|object| object.pvar.is_some());
        let mut is_asked = false;
        if let Some(object) = selected.filter(|_| is_new) {
            (self.class, is_asked) = (format!("{}:{}", object.id.kind, object.class.unwrap_or_default()), true);
        }
        ui.horizontal_wrapped(|ui| {
            let field = ui.add(
                egui::TextEdit::singleline(&mut self.class).hint_text("A class's number or name").desired_width(160.0),
            );
            if is_new {
                widgets::focus(&field, &self.class);
            }
            is_asked |= widgets::was_entered(&field) | ui.checkbox(&mut self.is_whole_disc, "Whole disc").changed();
            let name = |words: Option<FieldType>| {
                words.map_or("Guess the words' types".to_owned(), |words| format!("Words as {words}"))
            };
            egui::ComboBox::from_id_salt("words").selected_text(name(self.words)).show_ui(ui, |ui| {
                for words in [None].into_iter().chain(FieldType::NUMBERS.map(|(words, _)| Some(words))) {
                    is_asked |= ui.selectable_value(&mut self.words, words, name(words)).changed();
                }
            });
            is_asked |= ui.button("Compare").clicked();
        });
        if is_asked {
            self.error = self.ask(viewer).err().map(|error| format!("{error:#}"));
        }
        self.error.iter().for_each(|error| widgets::warning(ui, error));
        if widgets::progress(ui, viewer, JobKind::Pvars) {
            return;
        }

        let Some(answer) = viewer.get::<Answers>().pvars() else { return };
        let (comparison, shown) = (&answer.comparison, &answer.tables[usize::from(self.only_varying)]);
        if comparison.instances.is_empty() {
            ui.label("No instance of that class has pvars here.");
            return;
        }
        comparison.warnings().into_iter().take(2).for_each(|warning| widgets::warning(ui, warning));
        ui.horizontal_wrapped(|ui| {
            ui.strong(format!("{} of class {}", count(comparison.instances.len(), "instance"), answer.class.class));
            let varying = comparison.columns.iter().filter(|column| column.varies).count();
            ui.checkbox(&mut self.only_varying, format!("Only the {varying} fields that vary (*)"));
            table::menu(ui, viewer, "pvars", || shown.clone());
        });
        crate::viewer::search::placements::placements(ui, viewer, shown, &comparison.instances);
    }

    fn ask(&self, viewer: &Viewer) -> Result<()> {
        let Some(level) = viewer.opened().level() else { return Ok(()) };
        let class = self.class.parse::<ClassRef>()?.one(level, viewer.names())?;
        viewer.send(SourceQuery::Pvars { class, is_whole_disc: self.is_whole_disc, words: self.words });
        Ok(())
    }
}
