//! The field in which a path is typed, with completion.

use std::path::{MAIN_SEPARATOR, Path};

use egui::{Key, Modifiers, Ui};

use crate::base::parse;
use crate::viewer::files::request::{AskPath, PathPrompt, PathRequest, Wanted};
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::widgets;

const MAX_SHOWN: usize = 6;
/// Of one folder.
const MAX_ENTRIES_READ: usize = 5000;

/// The dialog in which a path is typed.
#[derive(Default)]
pub struct Prompt {
    /// Of the request that the text is for.
    serial: u64,
    text: String,
    wants_focus: bool,
    was_waiting: bool,
    /// The names that the text can be completed to.
    completions: Vec<String>,
}

/// Up to and after the last separator.
fn split(text: &str) -> (&str, &str) {
    text.split_at(text.rfind(std::path::is_separator).map_or(0, |separator| separator + 1))
}

/// A folder's name ends with a separator.
fn completions(text: &str) -> Vec<String> {
    let (folder, start) = split(text);
    let Some(entries) = parse::path(folder).read_dir().ok().filter(|_| !folder.is_empty()) else { return Vec::new() };
    let mut names = Vec::new();
    for entry in entries.flatten().take(MAX_ENTRIES_READ) {
        let mut name = entry.file_name().display().to_string();
        if name.to_lowercase().starts_with(&start.to_lowercase()) && (start.starts_with('.') || !name.starts_with('.'))
        {
            name.extend(entry.path().is_dir().then_some(MAIN_SEPARATOR));
            names.push(name);
        }
    }
    names.sort_by_key(|name| name.to_lowercase());
    names
}

fn common_start(names: &[String]) -> Option<String> {
    let (first, last) = (names.first()?, names.last()?);
    Some(
        first
            .chars()
            .zip(last.chars())
            .take_while(|(a, b)| a.eq_ignore_ascii_case(b))
            .map(|(letter, _)| letter)
            .collect(),
    )
}

impl Prompt {
    pub fn show(&mut self, context: &egui::Context, viewer: &Viewer) {
        let state = viewer.get::<PathPrompt>();
        let Some(request) = state.request() else { return };
        if self.serial != state.serial() {
            *self = Self {
                serial: state.serial(),
                text: state.suggestion().display().to_string(),
                wants_focus: true,
                ..Self::default()
            };
        }
        // After a mistake the keyboard comes back to the field.
        self.wants_focus |= std::mem::replace(&mut self.was_waiting, state.is_waiting()) && !state.is_waiting();
        // From a fixed top, so that it does not jump as the completions come and go.
        let area = egui::Modal::default_area("path".into())
            .anchor(egui::Align2::CENTER_TOP, [0.0, 0.2 * context.content_rect().height()]);
        if egui::Modal::new("path".into())
            .area(area)
            .show(context, |ui| self.contents(ui, viewer, state, request))
            .should_close()
        {
            viewer.send(AskPath::Cancel);
        }
    }

    fn complete(&mut self, field: &egui::Response, name: &str) {
        self.text = format!("{}{name}", split(&self.text).0);
        self.completions = completions(&self.text);
        widgets::put_cursor(field, self.text.chars().count(), self.text.chars().count());
    }

    fn contents(&mut self, ui: &mut Ui, viewer: &Viewer, state: &PathPrompt, request: &PathRequest) {
        ui.set_width((ui.ctx().content_rect().width() - 40.0).clamp(100.0, 500.0));
        ui.heading(request.title);
        let wants_completion = ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Tab));
        let field = ui.add(
            egui::TextEdit::singleline(&mut self.text)
                .hint_text("Type or paste a path")
                .lock_focus(true)
                .desired_width(f32::INFINITY),
        );
        // It is laid out once unseen, and a field cannot take the keyboard then.
        if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
            widgets::focus(&field, &self.text);
        }
        if field.changed() || wants_completion {
            self.completions = completions(&self.text);
        }
        if let Some(start) = common_start(&self.completions).filter(|_| wants_completion) {
            self.complete(&field, &start);
        }

        let path = parse::path(&self.text);
        self.buttons(ui, viewer, request, &path, widgets::was_entered(&field));
        match state.error() {
            Some(error) => widgets::warning(ui, error),
            None if state.lacks_dialog() => _ = ui.weak("This desktop has no file dialog. Tab completes a name."),
            None => _ = ui.weak("Tab completes a name."),
        }
        for name in self.completions.iter().take(MAX_SHOWN).cloned().collect::<Vec<_>>() {
            if ui.add(egui::Button::new(&name).frame_when_inactive(false).truncate()).clicked() {
                self.complete(&field, &name);
            }
        }
        if self.completions.len() > MAX_SHOWN {
            ui.weak(format!("and {} more", self.completions.len() - MAX_SHOWN));
        }
    }

    fn buttons(&self, ui: &mut Ui, viewer: &Viewer, request: &PathRequest, path: &Path, was_entered: bool) {
        let state = viewer.get::<PathPrompt>();
        let is_written = matches!(request.wanted, Wanted::FileToWrite(_));
        let replaces = is_written && path.is_file() && !state.is_waiting();
        ui.horizontal(|ui| {
            let verb = if replaces {
                "Replace"
            } else if is_written {
                "Save"
            } else {
                "Open"
            };
            // Replacing takes a click on the word, or the desktop's own question.
            let is_accepted = ui.button(verb).clicked() || (was_entered && !replaces);
            if is_accepted && !self.text.trim().is_empty() && !state.is_waiting() {
                viewer.send(AskPath::Answer(request.clone(), path.to_owned()));
            }
            if ui.add_enabled(!state.lacks_dialog(), egui::Button::new("Browse…")).clicked() {
                viewer.send(AskPath::Browse(request.clone()));
            }
            if ui.button("Cancel").clicked() {
                viewer.send(AskPath::Cancel);
            }
            if replaces {
                widgets::warning(ui, "That file exists.");
            }
        });
    }
}
