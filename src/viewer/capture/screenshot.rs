//! A picture or a map, with every option that `racview shot` has.

use anyhow::{Result, ensure};
use egui::Ui;

use crate::Level;
use crate::tools::names::ClassRef;
use crate::tools::picture::flags::Fit;
use crate::tools::picture::request::{fitted, for_an_overview};
use crate::tools::search::{marked, table_of_marks};
use crate::view::rules::framing;
use crate::view::saved::PictureOptions;
use crate::view::{Camera, ClassId, View};
use crate::viewer::capture::save::command_for;
use crate::viewer::commands::{Capture, Desktop, Destination, Dialog, ShowDialog};
use crate::viewer::files::request::Wanted;
use crate::viewer::settings::preferences::ChangeSettings;
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::pictures;
use crate::viewer::ui::pictures::Pictures;
use crate::viewer::ui::table;
use crate::viewer::ui::widgets;
use crate::viewer::ui::widgets::row;
use crate::viewer::viewport::size::Viewport;

const SIZES: [[u32; 2]; 4] = [[1280, 720], [1920, 1080], [3840, 2160], [2048, 2048]];
/// In pixels, along its longer side.
const PREVIEW_SIDE: f32 = 720.0;

#[derive(Clone, Copy, Default, PartialEq, strum::Display, strum::VariantArray)]
enum Subject {
    #[default]
    #[strum(to_string = "This view")]
    View,
    #[strum(to_string = "A map")]
    Map,
    #[strum(to_string = "The whole window")]
    Window,
}

/// What a map's camera depends on.
#[derive(PartialEq)]
struct MapKey {
    serial: u64,
    fit: Fit,
    size: [u32; 2],
    marks: Vec<ClassId>,
    selection: Vec<crate::level::ObjectId>,
}

/// The screenshot dialog's choices.
#[derive(Default)]
pub struct Screenshot {
    subject: Subject,
    options: PictureOptions,
    has_own_size: bool,
    has_selection: bool,
    marks: String,
    /// The playable area, until another is chosen.
    fit: Option<Fit>,
    map_camera: Option<(MapKey, Camera)>,
}

impl Screenshot {
    pub fn show(&mut self, ui: &mut Ui, viewer: &Viewer, pictures: &mut Pictures) {
        let Some(level) = viewer.opened().level() else { return };
        if !self.has_own_size {
            self.options.size = viewer.get::<Viewport>().pixels().into();
        }
        if widgets::tabs(ui, &mut self.subject) != Subject::Window {
            self.options(ui);
            ui.separator();
        }
        let view = match self.read_marks(viewer, level).and_then(|()| self.view(viewer, level)) {
            Ok(view) => view,
            Err(error) => return widgets::warning(ui, format!("{error:#}")),
        };
        widgets::buttons(ui, |ui| self.buttons(ui, viewer, level, &view));
        if self.subject == Subject::Map {
            self.preview(ui, viewer, &view, pictures);
        }
        if ui.link("Change the folder for screenshots…").clicked() {
            viewer.ask("Folder for screenshots", Wanted::Folder, ChangeSettings::ScreenshotFolder);
        }
    }

    fn options(&mut self, ui: &mut Ui) {
        let options = &mut self.options;
        widgets::facts(ui, "screenshot", |ui| {
            row(ui, "Size", |ui| {
                ui.horizontal(|ui| {
                    for side in &mut options.size {
                        self.has_own_size |= ui.add(egui::DragValue::new(side).range(1..=32_768).speed(8.0)).changed();
                    }
                    ui.menu_button("Presets ⏷", |ui| {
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
                ui.add(egui::Slider::new(&mut options.supersample, 1..=PictureOptions::MAX_SUPERSAMPLING))
            });
            widgets::choose(ui, "Labels", &mut options.labels);
            row(ui, "Dots on classes", |ui| {
                ui.add(egui::TextEdit::singleline(&mut self.marks).hint_text("500, tie:12, Crate").desired_width(200.0))
            });
            row(ui, "Title", |ui| {
                ui.add(egui::TextEdit::singleline(&mut options.title).hint_text("None").desired_width(200.0))
            });
            if self.subject == Subject::Map {
                widgets::pick(
                    ui,
                    "Fit to",
                    self.fit.get_or_insert(Fit::Playable),
                    [Fit::Level, Fit::Playable, Fit::Marks, Fit::Selection],
                    |fit| {
                        match fit {
                            Fit::Level => "The level",
                            Fit::Playable => "The playable area",
                            Fit::Marks => "The dots",
                            Fit::Selection => "The selection",
                        }
                        .to_owned()
                    },
                );
            }
        });
        ui.horizontal_wrapped(|ui| {
            ui.checkbox(&mut options.transparent, "Transparent");
            ui.checkbox(&mut self.has_selection, "Tint the selection");
        });
        options.compare &= self.subject == Subject::View;
        if self.subject == Subject::View {
            ui.checkbox(&mut options.compare, "Occlusion on and off, side by side");
        }
    }

    fn read_marks(&mut self, viewer: &Viewer, level: &Level) -> Result<()> {
        self.options.marks.clear();
        for word in self.marks.split(',').filter(|word| !word.trim().is_empty() && self.subject != Subject::Window) {
            let classes = word.trim().parse::<ClassRef>()?.all(level.game(), viewer.names())?;
            ensure!(!marked(level, &classes).is_empty(), "this level places no {}", word.trim());
            self.options.marks.extend(classes);
        }
        Ok(())
    }

    fn view(&mut self, viewer: &Viewer, level: &Level) -> Result<View> {
        let mut view = viewer.view().clone();
        if let Some(fit) = self.fit.filter(|_| self.subject == Subject::Map) {
            ensure!(fit != Fit::Marks || !self.options.marks.is_empty(), "name a class to put dots on");
            ensure!(fit != Fit::Selection || !view.selection.is_empty(), "select something first");
            let key = MapKey {
                serial: viewer.opened().serial(),
                fit,
                size: self.options.size,
                marks: self.options.marks.clone(),
                selection: view.selection.iter().copied().collect(),
            };
            let place = || framing::map_of(level, fitted(level, fit, &view, &key.marks), None, self.options.aspect());
            let camera = self.map_camera.take().filter(|(own, _)| *own == key).map_or_else(place, |(_, camera)| camera);
            self.map_camera = Some((key, camera));
            for_an_overview(&mut view);
            view.previewed_class = None;
            view.jump_to(camera);
        }
        if !self.has_selection && self.options.labels != crate::view::Labels::Selection {
            view.selection.clear();
        }
        Ok(view)
    }

    fn buttons(&self, ui: &mut Ui, viewer: &Viewer, level: &Level, view: &View) {
        let (own, options, subject) = (view.clone(), self.options.clone(), self.subject);
        let picture = move |to| Capture::Picture {
            view: own.clone().into(),
            options: options.clone(),
            is_map: subject == Subject::Map,
            to,
        };
        let folder = format!("Under a new name in {}", viewer.settings().screenshots().display());
        let (save, save_as, copy) = (
            ui.button("Save").on_hover_text(folder).clicked(),
            ui.button("Save as…").clicked(),
            ui.button("Copy").clicked(),
        );
        let to = if save { Destination::NewFile } else { Destination::Clipboard };
        match subject {
            Subject::Window if save_as => viewer.ask("Save the picture", viewer.file_named(".png"), |path| {
                Desktop::Screenshot(Destination::File(path))
            }),
            Subject::Window if save || copy => viewer.send(Desktop::Screenshot(to)),
            _ if save_as => {
                viewer.ask("Save the picture", viewer.file_named(".png"), move |path| picture(Destination::File(path)))
            }
            _ if save || copy => viewer.send(picture(to)),
            _ => {}
        }
        if save || save_as || copy {
            viewer.send(ShowDialog::Close(Dialog::Screenshot));
        }
        if subject != Subject::Window && ui.button("Copy as command").clicked() {
            viewer.copy("the command", command_for(viewer.opened(), view, &self.options));
        }
        if !self.options.marks.is_empty() {
            table::menu(ui, viewer, "marks", || {
                table_of_marks(level, &marked(level, &self.options.marks), viewer.names())
            });
        }
    }

    fn preview(&self, ui: &mut Ui, viewer: &Viewer, view: &View, pictures: &mut Pictures) {
        let size = egui::vec2(self.options.size[0] as f32, self.options.size[1] as f32);
        let shape = size / size.max_elem();
        let options = PictureOptions {
            size: [shape.x, shape.y].map(|side| (side * PREVIEW_SIDE).max(1.0) as u32),
            supersample: 1,
            ..self.options.clone()
        };
        // Time would ask for a new one in every frame.
        let still = View { time: 0.0, solo: None, ..view.clone() };
        pictures::tile(ui, shape * (ui.available_width() - 8.0).min(360.0), "Preview of the map", |ui| {
            pictures.view(ui, viewer, &still, options)
        });
    }
}
