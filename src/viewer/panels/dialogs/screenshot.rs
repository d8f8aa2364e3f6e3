//! A picture with every option that `racview shot` has.

use egui::Ui;

use super::{FileRequest, Showing};
use crate::view::saved::PictureOptions;
use crate::view::{ClassId, View};
use crate::viewer::panels::widgets::{self, row};
use crate::viewer::session::{Destination, Session};

const SIZES: [[u32; 2]; 4] = [[1280, 720], [1920, 1080], [3840, 2160], [2048, 2048]];

#[derive(Default)]
pub struct Screenshot {
    options: PictureOptions,
    has_own_size: bool,
    is_clean: bool,
    has_panels: bool,
    marks: String,
}

impl Screenshot {
    pub fn show(&mut self, ui: &mut Ui, showing: &mut Showing, session: &mut Session) {
        if !self.has_own_size {
            self.options.size = session.as_on_screen().size;
        }
        ui.add_enabled_ui(!self.has_panels, |ui| self.options(ui));
        ui.checkbox(&mut self.has_panels, "The whole window, with its panels");
        let marks = self.marks.split([',', ' ']).filter(|word| !word.is_empty()).map(str::parse::<ClassId>);
        let checked = marks.collect::<anyhow::Result<_>>().and_then(|marks| {
            self.options.marks = marks;
            session.gpu.check(&self.options)
        });
        ui.separator();
        if let Err(error) = checked {
            ui.colored_label(ui.visuals().warn_fg_color, format!("{error:#}"));
            return;
        }
        let view = if self.is_clean { session.view.without_overlays() } else { session.view.clone() };
        let (options, has_panels) = (self.options.clone(), self.has_panels);
        ui.horizontal(|ui| {
            let folder = format!("Under a new name in {}", session.settings.screenshots().display());
            let save = ui.button("Save").on_hover_text(folder).clicked().then_some(Destination::NewFile);
            if ui.button("Save as…").clicked() {
                let (view, options) = (view.clone(), options.clone());
                *showing.request = Some(FileRequest::save(
                    "Save the picture",
                    &format!("{}.png", session.file_stem()),
                    move |session, path| {
                        take(session, &view, &options, has_panels, Destination::File(path.to_owned()));
                        Ok(())
                    },
                ));
                showing.is_done = true;
            }
            if let Some(destination) = save.or(ui.button("Copy").clicked().then_some(Destination::Clipboard)) {
                take(session, &view, &options, has_panels, destination);
                showing.is_done = true;
            }
            if ui.button("Copy as command").clicked() {
                session.copy("the command", session.command_for(&view, &options));
            }
        });
        if ui.link("Change the folder for screenshots…").clicked() {
            *showing.request = Some(FileRequest::folder("Folder for screenshots", |session, path| {
                anyhow::ensure!(
                    path.is_dir() && path.to_str().is_some(),
                    "{} is not a folder that can be remembered",
                    path.display()
                );
                session.settings.screenshot_folder = Some(std::path::absolute(path)?);
                Ok(())
            }));
        }
    }

    fn options(&mut self, ui: &mut Ui) {
        let options = &mut self.options;
        widgets::facts(ui, "screenshot", |ui| {
            row(ui, "Size", |ui| {
                ui.horizontal(|ui| {
                    for side in &mut options.size {
                        self.has_own_size |= ui.add(egui::DragValue::new(side).range(1..=100_000).speed(8.0)).changed();
                    }
                    ui.menu_button("Presets", |ui| {
                        self.has_own_size &= !ui.button("As on screen").clicked();
                        for size in SIZES
                            .into_iter()
                            .filter(|[width, height]| ui.button(format!("{width} × {height}")).clicked())
                        {
                            (options.size, self.has_own_size) = (size, true);
                        }
                    });
                });
            });
            row(ui, "Supersampling", |ui| {
                ui.add(egui::Slider::new(&mut options.supersample, 1..=PictureOptions::MOST_SUPERSAMPLING))
            });
            widgets::choose(ui, "Labels", &mut options.labels);
            row(ui, "Dots on classes", |ui| {
                ui.add(egui::TextEdit::singleline(&mut self.marks).hint_text("500, tie:12").desired_width(130.0))
            });
        });
        ui.checkbox(&mut options.transparent, "Transparent background");
        ui.checkbox(&mut self.is_clean, "Without the selection and overlays");
        ui.checkbox(&mut options.compare, "Occlusion on and off, side by side");
    }
}

fn take(session: &mut Session, view: &View, options: &PictureOptions, has_panels: bool, destination: Destination) {
    if has_panels {
        session.window_shot = Some((2, destination));
    } else {
        session.screenshot(view.clone(), options.clone(), &destination);
    }
}
