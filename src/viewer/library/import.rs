//! The dialog that imports a list of class names.

use super::Annotate;
use crate::viewer::files::{AskPath, Wanted};
use crate::viewer::prelude::*;
use crate::viewer::shell::dialogs::{self, ShowDialog};

/// The kind of class that the list names.
#[derive(Default)]
struct Chosen(Option<Kind>);

/// The dialog's contents.
pub fn show(ui: &mut Ui, viewer: &Viewer) {
    widgets::note(
        ui,
        "A list of lines such as 01F4=Crate, with hexadecimal numbers, or a CSV table of class and name. The names are kept for this game.",
    );
    let kind = viewer.with_memory(|Chosen(chosen): &mut Chosen| {
        let kind = chosen.get_or_insert(Kind::Moby);
        widgets::pick(ui, "The list names", kind, [Kind::Moby, Kind::Tie, Kind::Shrub], |kind| format!("{kind}s"));
        *kind
    });
    dialogs::footer(ui, |ui| {
        if widgets::Button::new(icons::FOLDER_OPEN, "Choose the list…").main().clicked(ui) {
            viewer.send(ShowDialog::Close);
            viewer.send(AskPath::new("Import class names", Wanted::FileToRead, move |path| Annotate::ImportNames {
                path,
                kind,
            }));
        }
    });
}
