//! The windows that float over the panels.

mod assets;
mod export;
mod file;
mod help;
mod screenshot;
mod search;
mod small;

use egui::Ui;

use super::pictures::Pictures;
use crate::level::Kind;
use crate::viewer::session::Session;
pub use file::FileRequest;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dialog {
    OpenPath,
    GoTo,
    ImportNames,
    Verify,
    Export,
    Screenshot,
    Search,
    Assets,
    Keys,
    About,
}

impl Dialog {
    /// Its title and its width.
    fn frame(self) -> (&'static str, f32) {
        match self {
            Self::OpenPath => ("Open by path", 420.0),
            Self::GoTo => ("Go to a position", 320.0),
            Self::ImportNames => ("Import class names", 400.0),
            Self::Verify => ("Verify the disc", 640.0),
            Self::Export => ("Export", 340.0),
            Self::Screenshot => ("Screenshot", 370.0),
            Self::Search => ("Search the disc", 520.0),
            Self::Assets => ("Classes and textures", 600.0),
            Self::Keys => ("Keys", 640.0),
            Self::About => ("About racview", 380.0),
        }
    }
}

/// What a dialog's contents are told, and can answer.
pub struct Showing<'a> {
    /// In its first frame, when it can take the keyboard.
    is_new: bool,
    is_done: bool,
    request: &'a mut Option<FileRequest>,
}

#[derive(Default)]
pub struct Dialogs {
    /// The latest is last.
    open: Vec<Dialog>,
    newest: Option<Dialog>,
    knows_of_no_file_dialog: bool,
    file: file::FileDialog,
    small: small::Fields,
    assets: assets::Assets,
    export: export::Export,
    screenshot: screenshot::Screenshot,
    search: search::Search,
}

impl Dialogs {
    pub fn open(&mut self, dialog: Dialog) {
        self.open.retain(|&other| other != dialog);
        self.open.push(dialog);
        self.newest = Some(dialog);
    }

    pub fn close_latest(&mut self) -> bool {
        self.file.close() || self.open.pop().is_some()
    }

    pub fn ask(&mut self, request: FileRequest, session: &Session) {
        self.file.ask(request, session);
    }

    /// `place` is in the level's textures.
    pub fn show_texture(&mut self, place: usize) {
        self.assets.choose_texture(place);
        self.open(Dialog::Assets);
    }

    pub fn search_for(&mut self, session: &mut Session, kind: Kind, class: i32) {
        self.search.run(session, kind, class);
        self.open(Dialog::Search);
    }

    pub fn show(&mut self, context: &egui::Context, session: &mut Session, pictures: &mut Pictures) {
        let has_just_failed = session.lacks_file_dialog && !self.knows_of_no_file_dialog;
        self.knows_of_no_file_dialog = session.lacks_file_dialog;
        if has_just_failed && !self.file.is_open() {
            self.open(Dialog::OpenPath);
        }
        let mut request = None;
        for (number, dialog) in self.open.clone().into_iter().enumerate() {
            let ((title, width), mut is_open) = (dialog.frame(), true);
            let mut showing = Showing { is_new: false, is_done: false, request: &mut request };
            let is_large = matches!(dialog, Dialog::Verify | Dialog::Search | Dialog::Assets);
            let window = egui::Window::new(title).id(egui::Id::new(dialog)).open(&mut is_open).collapsible(is_large);
            // The search stays open while its results are framed, so it keeps clear of the middle of the view.
            let (corner, height) = match dialog {
                Dialog::Search => (context.content_rect().left_bottom() + egui::vec2(8.0, -370.0), 290.0),
                _ => (session.viewport.rect.min + egui::Vec2::splat(16.0 + 28.0 * number as f32), 440.0),
            };
            let window = window.default_size([width, height]).resizable(is_large).fade_out(false);
            window.default_pos(corner).show(context, |ui| {
                // A window is laid out once unseen, and a field cannot take the keyboard then.
                showing.is_new = !ui.is_sizing_pass() && self.newest.take_if(|newest| *newest == dialog).is_some();
                self.contents(ui, dialog, &mut showing, session, pictures);
            });
            if showing.is_done || !is_open {
                self.open.retain(|&other| other != dialog);
            }
        }
        request.into_iter().for_each(|request| self.ask(request, session));
        self.file.show(context, session);
    }

    fn contents(
        &mut self,
        ui: &mut Ui,
        dialog: Dialog,
        showing: &mut Showing,
        session: &mut Session,
        pictures: &mut Pictures,
    ) {
        match dialog {
            Dialog::OpenPath => self.small.open_path(ui, showing, session),
            Dialog::GoTo => self.small.go_to(ui, showing, session),
            Dialog::ImportNames => self.small.import_names(ui, showing),
            Dialog::Verify => small::verify(ui, showing, session),
            Dialog::Export => self.export.show(ui, showing, session),
            Dialog::Screenshot => self.screenshot.show(ui, showing, session),
            Dialog::Search => self.search.show(ui, showing, session),
            Dialog::Assets => self.assets.show(ui, showing, session, pictures),
            Dialog::Keys => help::keys(ui),
            Dialog::About => help::about(ui, session),
        }
    }
}
