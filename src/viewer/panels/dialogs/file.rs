//! Asks for a path. It can be typed, since a Linux with no desktop portal has no file dialog of its own.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use crate::viewer::panels::widgets;
use crate::viewer::session::Session;

type Use = Arc<dyn Fn(&mut Session, &Path) -> Result<()> + Send + Sync>;

pub struct FileRequest {
    title: &'static str,
    /// The name to suggest, for a file that is to be written.
    saves_as: Option<String>,
    is_folder: bool,
    then: Use,
}

impl FileRequest {
    pub fn open(title: &'static str, then: impl Fn(&mut Session, &Path) -> Result<()> + Send + Sync + 'static) -> Self {
        Self { title, saves_as: None, is_folder: false, then: Arc::new(then) }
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
}

impl FileDialog {
    pub fn ask(&mut self, request: FileRequest, session: &Session) {
        let usual = || Some(session.settings.screenshots()).filter(|folder| folder.is_dir()).or_else(dirs::home_dir);
        let folder = self.last_folder.clone().or_else(usual).unwrap_or_default();
        self.text = request.saves_as.as_ref().map_or(String::new(), |name| folder.join(name).display().to_string());
        (self.request, self.error, self.wants_focus) = (Some(request), None, true);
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
        let buttons = ui.horizontal(|ui| [verb, "Browse…", "Cancel"].map(|label| ui.button(label).clicked()));
        let [is_accepted, is_browsed, is_cancelled] = buttons.inner;
        // Replacing takes a click on the word.
        if (is_accepted || (widgets::was_entered(&field) && !replaces)) && !self.text.trim().is_empty() {
            self.last_folder = path.parent().filter(|folder| folder.is_dir()).map(Path::to_owned);
            self.error = (request.then)(session, &path).err().map(|error| format!("{error:#}"));
            return self.error.is_none();
        }
        if is_browsed {
            let (dialog, then) = (rfd::AsyncFileDialog::new().set_title(request.title), request.then.clone());
            let finish = move |session: &mut Session, path: &Path| {
                let result = then(session, path);
                session.report(result);
            };
            match &request.saves_as {
                Some(name) => session.ask(dialog.set_file_name(name).save_file(), finish),
                None if request.is_folder => session.ask(dialog.pick_folder(), finish),
                None => session.ask(dialog.pick_file(), finish),
            }
        }
        is_browsed || is_cancelled
    }
}
