//! A moving picture, as `racview film` makes it.

use egui::Ui;
use strum::VariantArray;

use crate::tools::film::{Film, FilmFormat, Motion, USUAL_FPS, aim_turntable};
use crate::view::saved::PictureOptions;
use crate::viewer::commands::{Capture, Dialog, ShowDialog};
use crate::viewer::route::state::RouteState;
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::widgets;
use crate::viewer::ui::widgets::row;

pub struct FilmDialog {
    follows_route: bool,
    format: FilmFormat,
    size: [u32; 2],
    seconds: f32,
    fps: u16,
}

impl Default for FilmDialog {
    fn default() -> Self {
        Self { follows_route: false, format: FilmFormat::default(), size: [640, 360], seconds: 6.0, fps: USUAL_FPS }
    }
}

impl FilmDialog {
    pub fn show(&mut self, ui: &mut Ui, viewer: &Viewer, is_new: bool) {
        let (Some(loaded), routes) = (viewer.loaded(), viewer.get::<RouteState>()) else { return };
        let has_route = routes.is_in(viewer.view()) && routes.route().keys.len() > 1;
        self.follows_route = has_route && (self.follows_route || is_new);
        ui.horizontal(|ui| {
            ui.radio_value(&mut self.follows_route, false, "Turntable")
                .on_hover_text("Once round the selection, the class, or what the view looks at");
            ui.add_enabled_ui(has_route, |ui| {
                ui.radio_value(&mut self.follows_route, true, "Along the route")
                    .on_disabled_hover_text("Make one in the Route tab")
            });
        });
        widgets::facts(ui, "film", |ui| {
            widgets::pick(ui, "Format", &mut self.format, FilmFormat::VARIANTS.iter().copied(), |format| {
                format.to_string()
            });
            row(ui, "Size", |ui| {
                ui.horizontal(|ui| {
                    self.size
                        .iter_mut()
                        .for_each(|side| _ = ui.add(egui::DragValue::new(side).range(2..=8192).speed(4.0)))
                })
            });
            if self.follows_route {
                widgets::fact(ui, "Length", format!("{:.1} s", routes.route().seconds()));
            } else {
                row(ui, "Length", |ui| {
                    ui.add(egui::DragValue::new(&mut self.seconds).range(0.1..=600.0).speed(0.1).suffix(" s"))
                });
            }
            row(ui, "Frames a second", |ui| ui.add(egui::DragValue::new(&mut self.fps).range(1..=60)));
        });
        ui.separator();
        if !ui.button("Film to…").clicked() {
            return;
        }

        let (mut view, options) = (viewer.view().clone(), PictureOptions::sized(self.size));
        if !self.follows_route && (view.previewed_class.is_some() || !view.selection.is_empty()) {
            aim_turntable(loaded, &mut view, options.aspect());
        }
        view.selection.clear();
        let (motion, seconds) = if self.follows_route {
            (Motion::Route(routes.route().clone()), None)
        } else {
            (Motion::Turntable, Some(self.seconds))
        };
        let film = Film { view, options, motion, seconds, fps: self.fps };
        let ending = if self.format == FilmFormat::Folder {
            "-frames".to_owned()
        } else {
            format!(".{}", self.format.extension())
        };
        viewer.ask("Save the film", viewer.file_named(&ending), move |path| Capture::Film(film.clone().into(), path));
        viewer.send(ShowDialog::Close(Dialog::Film));
    }
}
