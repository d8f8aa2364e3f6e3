//! A moving picture, as `racview film` makes it.

use strum::VariantArray;

use super::Capture;
use crate::tools::film::{Film, FilmFormat, Motion, USUAL_FPS, aim_turntable};
use crate::view::saved::PictureOptions;
use crate::viewer::files::{AskPath, named_after_level};
use crate::viewer::prelude::*;
use crate::viewer::route::RouteState;
use crate::viewer::shell::dialogs::{self, ShowDialog};
use crate::viewer::ui::widgets::{Button, row};

struct Choices {
    follows_route: bool,
    format: FilmFormat,
    size: [u32; 2],
    seconds: f32,
    fps: u16,
}

impl Default for Choices {
    fn default() -> Self {
        Self { follows_route: false, format: default(), size: [640, 360], seconds: 6.0, fps: USUAL_FPS }
    }
}

/// The dialog's contents.
pub fn show(ui: &mut Ui, viewer: &Viewer, is_new: bool) {
    let (Some(loaded), route) = (viewer.loaded(), viewer.resource::<RouteState>().route()) else { return };
    viewer.with_memory(|choices: &mut Choices| {
        let has_route = route.keys.len() > 1;
        choices.follows_route = has_route && (choices.follows_route || is_new);
        widgets::segmented(ui, |ui| {
            let turntable =
                widgets::segment(icons::ARROWS_COUNTER_CLOCKWISE, "Turntable", !choices.follows_route).show(ui);
            if turntable.on_hover_text("Once round the selection, the class, or what the view looks at").clicked() {
                choices.follows_route = false;
            }
            let along =
                widgets::segment(icons::PATH, "Along the route", choices.follows_route).enabled(has_route).show(ui);
            choices.follows_route |= along.on_hover_text("The Route tab makes one").clicked();
        });
        choices.fields(ui, route.seconds());
        dialogs::footer(ui, |ui| {
            if !Button::new(icons::FILM_STRIP, "Film to…").main().clicked(ui) {
                return;
            }
            let (mut view, options) = (viewer.view().clone(), PictureOptions::sized(choices.size));
            if !choices.follows_route && (view.previewed_class.is_some() || !view.selection.is_empty()) {
                aim_turntable(loaded, &mut view, options.aspect());
            }
            view.selection.clear();
            let (motion, seconds) = match choices.follows_route {
                true => (Motion::Route(route.clone()), None),
                false => (Motion::Turntable, Some(choices.seconds)),
            };
            let film = Film { view, options, motion, seconds, fps: choices.fps };
            let ending = match choices.format {
                FilmFormat::Folder => "-frames".to_owned(),
                format => format!(".{}", format.extension()),
            };
            viewer.send(ShowDialog::Close);
            let file = named_after_level(viewer, &ending);
            viewer.send(AskPath::new("Save the film", file, move |path| Capture::Film(film.clone().into(), path)));
        });
    });
}

impl Choices {
    fn fields(&mut self, ui: &mut Ui, route_seconds: f32) {
        widgets::pick(ui, "Format", &mut self.format, FilmFormat::VARIANTS.iter().copied(), |format| {
            format.to_string()
        });
        row(ui, "Size", |ui| {
            for side in &mut self.size {
                ui.add(egui::DragValue::new(side).range(2..=8192).speed(4.0));
            }
        });
        if self.follows_route {
            widgets::fact(ui, "Length", format!("{route_seconds:.1} s"));
        } else {
            row(ui, "Length", |ui| {
                ui.add(egui::DragValue::new(&mut self.seconds).range(0.1..=600.0).speed(0.1).suffix(" s"))
            });
        }
        row(ui, "Frames", |ui| ui.add(egui::DragValue::new(&mut self.fps).range(1..=60).suffix(" a second")));
    }
}
