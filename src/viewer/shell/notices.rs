//! What the user is told. Notices float in a corner, so that they move nothing.

use std::collections::HashMap;

use super::Desktop;
use crate::viewer::prelude::*;
use crate::viewer::ui::pictures::colour_image;
use crate::viewer::work::history::Travel;

const MAX_SHOWN: usize = 4;
/// Of the warnings of one operation.
const MAX_WARNINGS: usize = 3;
/// How long news stays, and how long news that offers something.
const SECONDS: [f64; 2] = [3.5, 8.0];
const WIDTH: f32 = 300.0;

/// Tells the user something.
pub enum Notify {
    /// It shows for a moment.
    Done(String),
    /// Likewise, with a button that undoes it.
    Undoable(String),
    /// Likewise, with a button that opens the folder of a file that has been written.
    Saved {
        message: String,
        path: PathBuf,
    },
    /// It stays until it is dismissed, or until something succeeds.
    Error(String),
    /// It stays until it is dismissed.
    Warning(String),
    /// Errors no longer apply.
    Success,
    /// Puts away one notice, or with `None` all.
    Dismiss(Option<u64>),
    /// `what` is for the notice, as in "Copied the position".
    CopyText {
        what: &'static str,
        text: String,
    },
    CopyPicture(image::RgbaImage),
}

impl Notify {
    /// The news that a file or a folder has been written.
    pub fn saved(path: PathBuf) -> Self {
        Self::Saved { message: format!("Saved {}", text::file_name(&path)), path }
    }

    /// Tells the first few of some warnings.
    pub fn warn_of(world: &mut World, warnings: Vec<String>) {
        for warning in warnings.into_iter().take(MAX_WARNINGS) {
            send(world, Self::Warning(warning));
        }
    }
}

/// The notices on screen, and what is on its way to the clipboard.
#[derive(Resource, Default)]
pub struct Notices {
    all: Vec<Notice>,
    told: u64,
    errors_so_far: usize,
    clipboard: Vec<egui::OutputCommand>,
}

/// One message.
pub struct Notice {
    pub text: String,
    number: u64,
    tone: Tone,
}

#[derive(PartialEq)]
enum Tone {
    Done,
    Undoable,
    Saved(PathBuf),
    Warning,
    Error,
}

impl Notice {
    /// Whether it stays until it is dismissed.
    pub fn is_standing(&self) -> bool {
        matches!(self.tone, Tone::Warning | Tone::Error)
    }
}

impl Notices {
    /// The latest is last.
    pub fn all(&self) -> &[Notice] {
        &self.all
    }

    /// How many errors there have been in this run.
    pub fn errors_so_far(&self) -> usize {
        self.errors_so_far
    }

    fn add(&mut self, text: &str, tone: Tone) {
        let notice = Notice { text: text::sentence(text).chars().take(600).collect(), number: self.told, tone };
        self.told += 1;
        self.errors_so_far += usize::from(notice.tone == Tone::Error);
        // News replaces news, so an offer to undo is always about the latest step.
        self.all.retain(|earlier| earlier.text != notice.text && (earlier.is_standing() || notice.is_standing()));
        self.all.push(notice);
        self.all.drain(..self.all.len().saturating_sub(MAX_SHOWN));
    }

    /// Withdraws an offer to undo, once there is a later step.
    pub fn withdraw_undo(&mut self) {
        self.all.retain(|notice| notice.tone != Tone::Undoable);
    }
}

impl Command for Notify {
    fn run(self, world: &mut World) -> Result<()> {
        let mut notices = world.resource_mut::<Notices>();
        match self {
            Self::Done(text) => notices.add(&text, Tone::Done),
            Self::Undoable(text) => notices.add(&text, Tone::Undoable),
            Self::Saved { message, path } => {
                notices.all.retain(|notice| notice.tone != Tone::Error);
                notices.add(&message, Tone::Saved(path));
            }
            Self::Error(text) => notices.add(&text, Tone::Error),
            Self::Warning(text) => notices.add(&text, Tone::Warning),
            Self::Success => notices.all.retain(|notice| notice.tone != Tone::Error),
            Self::Dismiss(which) => notices.all.retain(|notice| which.is_some_and(|number| number != notice.number)),
            Self::CopyText { what, text } => {
                notices.clipboard.push(egui::OutputCommand::CopyText(text));
                notices.add(&format!("Copied {what}"), Tone::Done);
            }
            Self::CopyPicture(image) => {
                notices.clipboard.push(egui::OutputCommand::CopyImage(colour_image(&image)));
                notices.add("Copied the picture", Tone::Done);
            }
        }
        Ok(())
    }
}

/// Hands egui what has been copied.
pub(super) fn fill_clipboard(context: &egui::Context, world: &mut World) {
    for command in std::mem::take(&mut world.resource_mut::<Notices>().clipboard) {
        context.send_cmd(command);
    }
}

/// When each notice was first shown or last pointed at, by egui's clock.
#[derive(Default)]
struct ShownSince(HashMap<u64, f64>);

pub(super) fn show(context: &egui::Context, viewer: &Viewer) {
    let notices = &viewer.resource::<Notices>().all;
    if notices.is_empty() {
        return;
    }
    let area = egui::Area::new("notices".into()).order(egui::Order::Tooltip).fade_in(false);
    area.anchor(Align2::RIGHT_BOTTOM, [-10.0, -36.0]).show(context, |ui| {
        viewer.with_memory(|ShownSince(since): &mut ShownSince| {
            since.retain(|number, _| notices.iter().any(|notice| notice.number == *number));
            for notice in notices {
                let frame = egui::Frame::popup(ui.style()).fill(theme::RAISED).inner_margin(10.0);
                let shown = frame.show(ui, |ui| toast(ui, viewer, notice));
                let now = ui.input(|input| input.time);
                if shown.response.contains_pointer() || !since.contains_key(&notice.number) {
                    since.insert(notice.number, now);
                    // It is placed by its size in the frame before.
                    context.request_repaint_after_secs(0.0_f32.max(f32::from(shown.response.contains_pointer())));
                }
                if !notice.is_standing()
                    && now - since[&notice.number] > SECONDS[usize::from(notice.tone != Tone::Done)]
                {
                    viewer.send(Notify::Dismiss(Some(notice.number)));
                }
            }
        });
    });
}

fn toast(ui: &mut Ui, viewer: &Viewer, notice: &Notice) {
    let (icon, colour) = match notice.tone {
        Tone::Error => (icons::WARNING_CIRCLE, theme::DANGER),
        Tone::Warning => (icons::WARNING, theme::CAUTION),
        Tone::Done | Tone::Undoable | Tone::Saved(_) => (icons::CHECK_CIRCLE, theme::TEXT),
    };
    let width = WIDTH.min(ui.ctx().content_rect().width() - 40.0).max(100.0) - 22.0;
    ui.set_width(width);
    ui.spacing_mut().interact_size.y = 16.0;
    ui.horizontal_top(|ui| {
        ui.label(text::icon(icon).color(colour));
        ui.vertical(|ui| {
            ui.set_width(width - if notice.is_standing() { 48.0 } else { 24.0 });
            ui.add(egui::Label::new(&notice.text).wrap().selectable(notice.is_standing()));
            match &notice.tone {
                Tone::Undoable if ui.link("Undo that").clicked() => viewer.send(Travel::Undo),
                Tone::Saved(path) if !crate::platform::IS_BROWSER => {
                    let folder = if path.is_dir() { path } else { crate::platform::output::folder_of(path) };
                    if ui.link("Open the folder").on_hover_text(folder.display().to_string()).clicked() {
                        viewer.send(Desktop::OpenFolder(folder.to_owned()));
                    }
                }
                _ => {}
            }
        });
        if notice.is_standing() && widgets::Button::icon(icons::X, "Dismiss this notice").height(18.0).clicked(ui) {
            viewer.send(Notify::Dismiss(Some(notice.number)));
        }
    });
}
