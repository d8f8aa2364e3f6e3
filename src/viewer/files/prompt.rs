//! The field in which a path is typed, with completion.

use std::path::MAIN_SEPARATOR;

use egui::{Key, Modifiers};

use super::{Answer, AskPath, PathPrompt, TypedRequest, Wanted};
use crate::base::parse;
use crate::viewer::prelude::*;
use crate::viewer::shell::dialogs;
use crate::viewer::ui::list;
use crate::viewer::ui::widgets::Button;

const MAX_SHOWN: usize = 6;
/// A folder with more would make typing slow.
const MAX_ENTRIES_READ: usize = 5000;

#[derive(Default)]
struct Prompt {
    /// The serial of the request that the text is for.
    serial: u64,
    text: String,
    /// The letters to select when the field next takes the keyboard.
    to_select: Option<std::ops::Range<usize>>,
    was_waiting: bool,
    /// The names that the text can be completed to.
    completions: Vec<String>,
}

/// Shows the prompt, if a path is being typed.
pub fn show(context: &egui::Context, viewer: &Viewer) {
    let state = viewer.resource::<PathPrompt>();
    let Some(typed) = &state.typed else { return };
    viewer.with_memory(|prompt: &mut Prompt| {
        if prompt.serial != state.serial {
            *prompt = Prompt { serial: state.serial, text: typed.suggestion.display().to_string(), ..default() };
            prompt.select_all();
        }
        if dialogs::modal(context, typed.request.title, 520.0, |ui| prompt.show(ui, viewer, typed)) {
            viewer.send(Answer::Cancel);
        }
    });
}

/// Up to and after the last separator.
fn split(text: &str) -> (&str, &str) {
    text.split_at(text.rfind(std::path::is_separator).map_or(0, |separator| separator + 1))
}

/// A folder's name ends with a separator.
fn completions(text: &str) -> Vec<String> {
    let (folder, start) = split(text);
    let mut names = Vec::new();
    if folder.is_empty() {
        return names;
    }
    for entry in parse::path(folder).read_dir().into_iter().flatten().flatten().take(MAX_ENTRIES_READ) {
        let mut name = entry.file_name().display().to_string();
        let is_hidden = name.starts_with('.') && !start.starts_with('.');
        if name.to_lowercase().starts_with(&start.to_lowercase()) && !is_hidden {
            if entry.path().is_dir() {
                name.push(MAIN_SEPARATOR);
            }
            names.push(name);
        }
    }
    names.sort_by_key(|name| name.to_lowercase());
    names
}

fn common_start(names: &[String]) -> Option<String> {
    let pairs = names.first()?.chars().zip(names.last()?.chars());
    Some(pairs.take_while(|(a, b)| a.eq_ignore_ascii_case(b)).map(|(letter, _)| letter).collect())
}

impl Prompt {
    fn select_all(&mut self) {
        self.to_select = Some(0..self.text.chars().count());
    }

    fn complete(&mut self, name: &str) {
        self.text = format!("{}{name}", split(&self.text).0);
        self.completions = completions(&self.text);
        let end = self.text.chars().count();
        self.to_select = Some(end..end);
    }

    fn show(&mut self, ui: &mut Ui, viewer: &Viewer, typed: &TypedRequest) {
        let is_waiting = typed.awaited.is_some_and(|kind| jobs::is_running(viewer, kind));
        // After a mistake the keyboard comes back to the field.
        if std::mem::replace(&mut self.was_waiting, is_waiting) && !is_waiting {
            self.select_all();
        }
        if ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Tab))
            && let Some(start) = common_start(&completions(&self.text))
        {
            self.complete(&start);
        }
        let id = egui::Id::new("path");
        if !ui.is_sizing_pass()
            && let Some(letters) = self.to_select.take()
        {
            widgets::focus(ui.ctx(), id, letters);
        }
        let field = ui.add(widgets::field(&mut self.text, "Type or paste a path").id(id).lock_focus(true));
        if field.changed() {
            self.completions = completions(&self.text);
        }
        let was_entered = widgets::was_entered(&field);
        if was_entered {
            self.select_all();
        }
        match &typed.error {
            Some(error) => widgets::warning(ui, error),
            None => widgets::note(ui, "Tab completes a name."),
        }
        self.list_completions(ui);
        match typed.awaited {
            Some(kind) if is_waiting => _ = widgets::progress(ui, viewer, kind),
            _ => self.buttons(ui, viewer, &typed.request, was_entered),
        }
    }

    fn list_completions(&mut self, ui: &mut Ui) {
        let mut chosen = None;
        for name in self.completions.iter().take(MAX_SHOWN) {
            let (row, mut room) = list::next_row(ui, name, theme::ROW, false);
            let icon = if name.ends_with(MAIN_SEPARATOR) { icons::FOLDER } else { icons::FILE };
            text::paint_left(ui, &mut room, icon, theme::icon_font(theme::ICON), theme::WEAK);
            text::paint_left(ui, &mut room, name, theme::regular(theme::BODY), theme::TEXT);
            if row.clicked() {
                chosen = Some(name.clone());
            }
        }
        if self.completions.len() > MAX_SHOWN {
            ui.label(text::caption(format!("and {} more", number(self.completions.len() - MAX_SHOWN))));
        }
        if let Some(name) = chosen {
            self.complete(&name);
        }
    }

    fn buttons(&self, ui: &mut Ui, viewer: &Viewer, request: &AskPath, was_entered: bool) {
        let path = parse::path(&self.text);
        let is_written = matches!(request.wanted, Wanted::FileToWrite(_));
        let replaces = is_written && path.is_file();
        dialogs::footer(ui, |ui| {
            let verb = match (replaces, is_written) {
                (true, _) => "Replace",
                (false, true) => "Save",
                (false, false) => "Open",
            };
            // Replacing takes a click on the word, or the desktop's own question.
            let is_accepted = Button::new("", verb).main().clicked(ui) || (was_entered && !replaces);
            if is_accepted && !self.text.trim().is_empty() {
                viewer.send(Answer::Path(request.clone(), path));
            }
            if viewer.resource::<PathPrompt>().has_native_dialog && widgets::button(ui, "Browse…") {
                viewer.send(AskPath { is_typed: false, ..request.clone() });
            }
            if replaces {
                widgets::warning(ui, "That file exists.");
            }
        });
    }
}
