//! The pvars of all instances of a class, side by side in the drawer.

use super::{Answers, PvarAnswer, PvarQuestion, SourceQuery, placements};
use crate::tools::pvars::FieldType;
use crate::viewer::prelude::*;
use crate::viewer::shell::drawer;
use crate::viewer::ui::table;

#[derive(Default)]
struct OnlyVarying(bool);

/// The drawer's contents.
pub fn show(ui: &mut Ui, viewer: &Viewer) {
    let answers = viewer.resource::<Answers>();
    viewer.with_memory(|OnlyVarying(only_varying): &mut OnlyVarying| {
        drawer::header(ui, viewer, |ui| {
            let Some((question, _)) = answers.pvar_question else { return };
            match &answers.pvars {
                Some(answer) => controls(ui, viewer, question, answer, only_varying),
                None => _ = widgets::progress(ui, viewer, JobKind::Pvars),
            }
        });
        if let Some(answer) = &answers.pvars {
            placements::rows(ui, viewer, answer.table(*only_varying), &answer.comparison.instances);
        }
    });
}

impl PvarAnswer {
    fn table(&self, only_varying: bool) -> &crate::base::table::Table {
        if only_varying { &self.varying_columns } else { &self.every_column }
    }
}

fn controls(ui: &mut Ui, viewer: &Viewer, asked: PvarQuestion, answer: &PvarAnswer, only_varying: &mut bool) {
    let (comparison, mut question) = (&answer.comparison, asked);
    ui.label(text::strong(format!("{} of class {}", count(comparison.instances.len(), "instance"), asked.class.class)));
    ui.checkbox(&mut question.is_whole_disc, "In every level");
    let varying = comparison.columns.iter().filter(|column| column.varies).count();
    ui.checkbox(only_varying, format!("Only what varies ({})", count(varying, "field")));
    let name =
        |words: Option<FieldType>| words.map_or("Guess each type".to_owned(), |words| format!("Read as {words}"));
    egui::ComboBox::from_id_salt("words").selected_text(name(asked.words)).show_ui(ui, |ui| {
        for words in [None].into_iter().chain(FieldType::NUMBERS.map(|(words, _)| Some(words))) {
            ui.selectable_value(&mut question.words, words, name(words));
        }
    });
    table::menu(ui, viewer, "pvars", || answer.table(*only_varying).clone());
    for warning in comparison.warnings().into_iter().take(2) {
        widgets::warning(ui, warning);
    }
    if question != asked {
        viewer.send(SourceQuery::Pvars(question));
    }
}
