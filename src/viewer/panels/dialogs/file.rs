//! Asks for a path. It can be typed, since a Linux with no desktop portal has no file dialog of its own.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::Result;

use crate::viewer::panels::widgets;
use crate::viewer::session::Session;

type Use = Box<dyn Fn(&mut Session, &Path) -> Result<()> + Send + Sync>;

pub struct FileRequest {
    title: &'static str,
    /// The name to suggest, for a file that is to be written.
    saves_as: Option<String>,
    is_folder: bool,
    then: Use,
}

impl FileRequest {
    pub fn open(title: &'static str, then: impl Fn(&mut Session, &Path) -> Result<()> + Send + Sync + 'static) -> Self {
        Self { title, saves_as: None, is_folder: false, then: Box::new(then) }
    }

    pub fn folder(
        title: &'static str,
        then: impl Fn(&mut Session, &Path) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self { is_folder: true, ..Self::open(title, then) }
    }

    pub fn save(
        title: &'static str,
        name: &str,
        then: impl Fn(&mut Session, &Path) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self { saves_as: Some(name.to_owned()), ..Self::open(title, then) }
    }
}

#[derive(Default)]
pub struct FileDialog {
    request: Option<FileRequest>,
    text: String,
    error: Option<String>,
    last_folder: Option<PathBuf>,
    wants_focus: bool,
    /// What the desktop's dialog answered.
    browsed: Arc<OnceLock<PathBuf>>,
}

impl FileDialog {
    pub fn ask(&mut self, request: FileRequest, session: &Session) {
        let usual = || Some(session.settings.screenshots()).filter(|folder| folder.is_dir()).or_else(dirs::home_dir);
        let folder = self.last_folder.clone().or_else(usual).unwrap_or_default();
        self.text = request.saves_as.as_ref().map_or(String::new(), |name| folder.join(name).display().to_string());
        (self.request, self.error, self.wants_focus) = (Some(request), None, true);
        self.browsed = Arc::default();
    }

    pub fn is_open(&self) -> bool {
        self.request.is_some()
    }

    pub fn close(&mut self) -> bool {
        self.request.take().is_some()
    }

    pub fn show(&mut self, context: &egui::Context, session: &mut Session) {
        let Some(request) = self.request.take() else { return };
        let modal = egui::Modal::new("file".into()).show(context, |ui| self.contents(ui, &request, session));
        if !modal.inner && !modal.should_close() {
            self.request = Some(request);
        }
    }

    /// Tells whether it is done.
    fn contents(&mut self, ui: &mut egui::Ui, request: &FileRequest, session: &mut Session) -> bool {
        ui.set_width(480.0);
        ui.heading(request.title);
        let field =
            ui.add(egui::TextEdit::singleline(&mut self.text).hint_text("Type or paste a path").desired_width(480.0));
        if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
            field.request_focus();
        }
        let path = widgets::typed_path(&self.text);
        let replaces = request.saves_as.is_some() && path.exists();
        if let Some(warning) = self.error.as_deref().or(replaces.then_some("That already exists.")) {
            ui.colored_label(ui.visuals().warn_fg_color, warning);
        }
        let verb = if replaces {
            "Replace"
        } else if request.saves_as.is_some() {
            "Save"
        } else {
            "Open"
        };
        let buttons = ui.horizontal(|ui| {
            let is_accepted = ui.button(verb).clicked();
            let browse = ui.add_enabled(!session.lacks_file_dialog, egui::Button::new("Browse…"));
            if browse.on_disabled_hover_text("This desktop has no file dialog").clicked() {
                self.browse(request, session);
            }
            (is_accepted, ui.button("Cancel").clicked())
        });
        let (is_accepted, is_cancelled) = buttons.inner;
        // Replacing takes a click on the word, or the desktop's own question.
        let is_typed = (is_accepted || (widgets::was_entered(&field) && !replaces)) && !self.text.trim().is_empty();
        let Some(path) = self.browsed.get().cloned().or(is_typed.then_some(path)) else { return is_cancelled };
        self.browsed = Arc::default();
        self.last_folder = path.parent().filter(|folder| folder.is_dir()).map(Path::to_owned);
        self.error = (request.then)(session, &path).err().map(|error| format!("{error:#}"));
        self.error.is_none()
    }

    fn browse(&self, request: &FileRequest, session: &mut Session) {
        let (dialog, browsed) = (rfd::AsyncFileDialog::new().set_title(request.title), self.browsed.clone());
        let keep = move |_: &mut Session, path: &Path| _ = browsed.set(path.to_owned());
        match &request.saves_as {
            Some(name) => session.ask(dialog.set_file_name(name).save_file(), keep),
            None if request.is_folder => session.ask(dialog.pick_folder(), keep),
            None => session.ask(dialog.pick_file(), keep),
        }
    }
}
