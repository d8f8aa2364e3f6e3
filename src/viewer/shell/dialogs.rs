//! The windows that float over the view.

use crate::viewer::capture::export;
use crate::viewer::capture::film;
use crate::viewer::capture::screenshot;
use crate::viewer::library::assets;
use crate::viewer::library::hex;
use crate::viewer::search::placements as search;
use crate::viewer::search::pvars;
use crate::viewer::shell::help;
use crate::viewer::shell::small_dialogs as small;

use egui::{Ui, Vec2, vec2};

use crate::viewer::commands::{Dialog, ShowDialog};
use crate::viewer::shell::open_dialogs::Dialogs;
use crate::viewer::shell::words;
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::pictures::Pictures;
use crate::viewer::viewport::size::Viewport;

/// How a dialog first appears.
struct Frame {
    title: &'static str,
    width: f32,
    /// Only one that can be resized has a height of its own.
    height: Option<f32>,
}

fn frame_of(dialog: Dialog) -> Frame {
    let (title, width, height) = match dialog {
        Dialog::GoTo => ("Go to", 350.0, None),
        Dialog::ImportNames => ("Import class names", 400.0, None),
        Dialog::Verify => ("Verify the disc", 640.0, Some(440.0)),
        Dialog::Export => ("Export", 340.0, None),
        Dialog::Screenshot => ("Screenshot or map", 380.0, None),
        Dialog::Film => ("Film", 340.0, None),
        Dialog::Search => ("Search the disc", 560.0, Some(290.0)),
        Dialog::Pvars => ("A class's pvars", 640.0, Some(290.0)),
        Dialog::Hex => ("The level's bytes", 620.0, Some(380.0)),
        Dialog::Assets => ("Classes and textures", 600.0, Some(440.0)),
        Dialog::Keys => ("Keys", 680.0, None),
        Dialog::Words => ("Words", 520.0, None),
        Dialog::About => ("About racview", 380.0, None),
    };
    Frame { title, width, height }
}

/// What the dialogs remember.
#[derive(Default)]
pub struct DialogPanels {
    /// How many openings have been given the focus.
    openings: u64,
    small: small::Fields,
    export: export::Export,
    screenshot: screenshot::Screenshot,
    film: film::FilmDialog,
    search: search::SearchDialog,
    pvars: pvars::PvarsDialog,
    hex: hex::Hex,
    assets: assets::Assets,
}

impl DialogPanels {
    pub fn show(&mut self, context: &egui::Context, viewer: &Viewer, pictures: &mut Pictures) {
        let (state, screen) = (viewer.get::<Dialogs>(), context.content_rect());
        // Less the frame and the title bar.
        let room = (screen.size() - vec2(30.0, 80.0)).max(Vec2::splat(50.0));
        for (number, &dialog) in state.open().iter().enumerate() {
            let (frame, mut is_open) = (frame_of(dialog), true);
            let size = vec2(frame.width, frame.height.unwrap_or(room.y)).min(room);
            let corner = match dialog {
                // They stay open while their results are framed, so they keep clear of the middle of the view.
                Dialog::Search | Dialog::Pvars => screen.left_bottom() + vec2(8.0, -size.y - 80.0),
                _ => viewer.get::<Viewport>().rect.min + Vec2::splat(16.0 + 28.0 * number as f32),
            };
            let window = egui::Window::new(frame.title)
                .id(egui::Id::new(dialog))
                .open(&mut is_open)
                .fade_out(false)
                .default_pos(corner)
                .default_size(size)
                .max_size(room);
            let shown =
                window.collapsible(frame.height.is_some()).resizable(frame.height.is_some()).show(context, |ui| {
                    // A window is laid out once unseen, and a field cannot take the keyboard then.
                    let is_new = !ui.is_sizing_pass()
                        && number + 1 == state.open().len()
                        && std::mem::replace(&mut self.openings, state.openings()) != state.openings();
                    match frame.height {
                        Some(_) => self.contents(ui, dialog, is_new, viewer, pictures),
                        None => {
                            _ = egui::ScrollArea::vertical()
                                .min_scrolled_height(room.y)
                                .show(ui, |ui| self.contents(ui, dialog, is_new, viewer, pictures))
                        }
                    }
                    is_new
                });
            // Over the notes in the view.
            shown
                .filter(|shown| shown.inner == Some(true))
                .into_iter()
                .for_each(|shown| context.move_to_top(shown.response.layer_id));
            if !is_open {
                viewer.send(ShowDialog::Close(dialog));
            }
        }
    }

    /// `is_new` is true for one frame each time that it is asked for.
    fn contents(&mut self, ui: &mut Ui, dialog: Dialog, is_new: bool, viewer: &Viewer, pictures: &mut Pictures) {
        match dialog {
            Dialog::GoTo => self.small.go_to(ui, viewer, is_new),
            Dialog::ImportNames => self.small.import_names(ui, viewer),
            Dialog::Verify => small::verify(ui, viewer, is_new),
            Dialog::Export => self.export.show(ui, viewer),
            Dialog::Screenshot => self.screenshot.show(ui, viewer, pictures),
            Dialog::Film => self.film.show(ui, viewer, is_new),
            Dialog::Search => self.search.show(ui, viewer, is_new),
            Dialog::Pvars => self.pvars.show(ui, viewer, is_new),
            Dialog::Hex => self.hex.show(ui, viewer, is_new),
            Dialog::Assets => self.assets.show(ui, viewer, pictures, is_new),
            Dialog::Keys => help::keys(ui, viewer),
            Dialog::Words => words::show(ui),
            Dialog::About => help::about(ui, viewer),
        }
    }
}
