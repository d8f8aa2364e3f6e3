//! The dialogs. One is open at a time, over a dimmed window, and it has the keyboard.

use super::{help, words};
use crate::viewer::capture::{export, film, screenshot};
use crate::viewer::levels::gallery;
use crate::viewer::library::{assets, import};
use crate::viewer::palette;
use crate::viewer::prelude::*;
use crate::viewer::search::verify;
use crate::viewer::ui::widgets::Button;

/// A dialog's padding, title and buttons take about this much height.
const FRAME_HEIGHT: f32 = 150.0;

/// Which dialog.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialog {
    Palette(palette::Mode),
    Gallery,
    /// With the index of a texture to start at.
    Assets(Option<usize>),
    ImportNames,
    Screenshot,
    Film,
    Export,
    Verify,
    Keys,
    Words,
    About,
}

/// The dialog that is open, or the question that is being asked.
#[derive(Resource, Default)]
pub struct Dialogs {
    open: Option<Dialog>,
    question: Option<Question>,
    /// Rises each time that one is opened.
    openings: u64,
}

impl Dialogs {
    /// Whether a dialog or a question has the keyboard.
    pub fn is_any_open(&self) -> bool {
        self.open.is_some() || self.question.is_some()
    }
}

/// Opens a dialog in place of any other, or closes it.
pub enum ShowDialog {
    Open(Dialog),
    Close,
}

impl Command for ShowDialog {
    fn run(self, world: &mut World) -> Result<()> {
        let mut dialogs = world.resource_mut::<Dialogs>();
        dialogs.question = None;
        dialogs.openings += 1;
        dialogs.open = match self {
            Self::Open(dialog) => Some(dialog),
            Self::Close => None,
        };
        Ok(())
    }
}

/// Asks before something that cannot be undone.
pub struct Question {
    title: &'static str,
    text: String,
    verb: &'static str,
    on_yes: Box<dyn Fn(&Viewer) + Send + Sync>,
}

impl Question {
    /// `verb` is on the button that sends the command.
    pub fn new<C: Command>(
        title: &'static str,
        text: String,
        verb: &'static str,
        command: impl Fn() -> C + Send + Sync + 'static,
    ) -> Self {
        Self { title, text, verb, on_yes: Box::new(move |viewer| viewer.send(command())) }
    }

    fn show(&self, ui: &mut Ui, viewer: &Viewer) {
        ui.add(egui::Label::new(&self.text).wrap());
        footer(ui, |ui| {
            if Button::new("", self.verb).main().clicked(ui) {
                viewer.send(ShowDialog::Close);
                (self.on_yes)(viewer);
            }
            if widgets::button(ui, "Cancel") {
                viewer.send(ShowDialog::Close);
            }
        });
    }
}

impl Command for Question {
    fn run(self, world: &mut World) -> Result<()> {
        world.resource_mut::<Dialogs>().question = Some(self);
        Ok(())
    }
}

/// The opening that has been shown.
#[derive(Default)]
struct Shown(u64);

pub(super) fn show(context: &egui::Context, viewer: &Viewer) {
    let dialogs = viewer.resource::<Dialogs>();
    // A dialog is laid out once unseen, and a field cannot take the keyboard then.
    let is_new = |ui: &Ui| {
        !ui.is_sizing_pass()
            && viewer
                .with_memory(|shown: &mut Shown| std::mem::replace(&mut shown.0, dialogs.openings) != dialogs.openings)
    };
    let titled = |title, width, contents: &dyn Fn(&mut Ui)| modal(context, title, width, contents);
    let should_close = match (&dialogs.question, dialogs.open) {
        (Some(question), _) => titled(question.title, 420.0, &|ui| question.show(ui, viewer)),
        (None, None) => false,
        (None, Some(dialog)) => match dialog {
            Dialog::Palette(mode) => {
                bare_modal(context, "palette", 600.0, 0, |ui| palette::show(ui, viewer, mode, is_new(ui)))
            }
            Dialog::Gallery => {
                titled("Choose a level", gallery::width(viewer), &|ui| gallery::show(ui, viewer, is_new(ui)))
            }
            Dialog::Assets(texture) => {
                titled("Classes and textures", 880.0, &|ui| assets::show(ui, viewer, texture, is_new(ui)))
            }
            Dialog::ImportNames => titled("Import class names", 420.0, &|ui| import::show(ui, viewer)),
            Dialog::Screenshot => titled("Take a screenshot", 960.0, &|ui| screenshot::show(ui, viewer, is_new(ui))),
            Dialog::Film => titled("Make a film", 380.0, &|ui| film::show(ui, viewer, is_new(ui))),
            Dialog::Export => titled("Export the level", 420.0, &|ui| export::show(ui, viewer)),
            Dialog::Verify => titled("Verify the disc", 720.0, &|ui| verify::show(ui, viewer, is_new(ui))),
            Dialog::Keys => titled("Keys", 920.0, &|ui| help::keys(ui, viewer)),
            Dialog::Words => titled("The games' words", 560.0, &words::show),
            Dialog::About => titled("About racview", 460.0, &|ui| help::about(ui, viewer)),
        },
    };
    if should_close {
        viewer.send(ShowDialog::Close);
    }
}

/// Shows a dialog with a title, and tells whether the user wants it closed.
pub fn modal(context: &egui::Context, title: &str, width: f32, contents: impl FnOnce(&mut Ui)) -> bool {
    let mut is_closed = false;
    let is_left = bare_modal(context, title, width, 16, |ui| {
        widgets::sides(ui, |ui| _ = ui.heading(title), |ui| is_closed = widgets::icon_button(ui, icons::X, "Close"));
        contents(ui);
    });
    is_closed || is_left
}

/// Its top is fixed, so that it does not jump as its contents come and go.
fn bare_modal(context: &egui::Context, name: &str, width: f32, margin: i8, contents: impl FnOnce(&mut Ui)) -> bool {
    let (id, screen) = (egui::Id::new(("dialog", name)), context.content_rect());
    let area = egui::Modal::default_area(id).anchor(Align2::CENTER_TOP, [0.0, top_margin(context)]).fade_in(false);
    let frame =
        egui::Frame::popup(&context.global_style()).inner_margin(margin).corner_radius(theme::LARGE_RADIUS + 3.0);
    let shown = egui::Modal::new(id).area(area).frame(frame).backdrop_color(theme::BACKDROP).show(context, |ui| {
        ui.set_width((width.min(screen.width() - 24.0) - 2.0 * f32::from(margin)).max(100.0));
        ui.spacing_mut().item_spacing.y = 8.0;
        contents(ui);
    });
    shown.should_close()
}

fn top_margin(context: &egui::Context) -> f32 {
    (0.2 * (context.content_rect().height() - 440.0)).clamp(12.0, 110.0).round()
}

/// The most that the part between a dialog's title and its buttons can have.
pub fn body_height(context: &egui::Context) -> f32 {
    (context.content_rect().height() - 1.5 * top_margin(context) - FRAME_HEIGHT).max(60.0)
}

/// The part of a dialog that scrolls when the window is too low for it.
pub fn body(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let height = body_height(ui.ctx());
    egui::ScrollArea::vertical()
        .auto_shrink([false, true])
        .max_height(height)
        .min_scrolled_height(height)
        .show(ui, contents);
}

/// A dialog's buttons, from the right. The main one comes first.
pub fn footer(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.add_space(2.0);
    let size = vec2(ui.available_width(), theme::CONTROL);
    ui.allocate_ui_with_layout(size, egui::Layout::right_to_left(egui::Align::Center), contents);
}
