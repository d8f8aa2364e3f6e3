//! Files made from the level, as `racview export` makes them.

use super::Capture;
use crate::platform::IS_BROWSER;
use crate::tools::export::request::ExportFormat;
use crate::tools::export::{Choice, Subject, gltf};
use crate::view::Layers;
use crate::viewer::files::{AskPath, named_after_level};
use crate::viewer::prelude::*;
use crate::viewer::shell::dialogs::{self, ShowDialog};
use crate::viewer::shell::words::names_of;

#[derive(Clone, Copy, Default, PartialEq, strum::EnumMessage, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
enum Part {
    #[default]
    WholeLevel,
    /// What the mask shows from the camera, or from the frozen cell
    WhatOcclusionShows,
    Selection,
    /// The class shown alone, or the selected object's
    Class,
    Collision,
}

struct Choices {
    format: ExportFormat,
    part: Part,
    layers: Layers,
    has_animations: bool,
    has_overlays: bool,
}

impl Default for Choices {
    fn default() -> Self {
        Self {
            format: default(),
            part: default(),
            layers: Choice::default().layers,
            has_animations: true,
            has_overlays: false,
        }
    }
}

/// The dialog's contents.
pub fn show(ui: &mut Ui, viewer: &Viewer) {
    viewer.with_memory(|choices: &mut Choices| {
        widgets::pick(ui, "Format", &mut choices.format, ExportFormat::all(), |format| format.to_string());
        let is_folder = choices.format.extension().is_none();
        if !is_folder {
            widgets::choose(ui, "Part", &mut choices.part);
            choices.switches(ui);
        }
        let subject = if is_folder { Some(Subject::Level) } else { choices.subject(viewer) };
        dialogs::footer(ui, |ui| {
            let is_clicked = widgets::Button::new(icons::EXPORT, if IS_BROWSER { "Download" } else { "Export to…" })
                .main()
                .enabled(subject.is_some())
                .clicked(ui);
            match subject {
                Some(subject) if is_clicked => choices.export(viewer, subject),
                Some(_) => {}
                None => widgets::note(ui, "Select something first."),
            }
        });
    });
}

impl Choices {
    fn switches(&mut self, ui: &mut Ui) {
        let is_scene = self.format == ExportFormat::Glb;
        let mut switch = |ui: &mut Ui, layer, label: &str| {
            let mut is_on = self.layers.has(layer);
            ui.checkbox(&mut is_on, label);
            self.layers.set(layer, is_on);
        };
        if matches!(self.part, Part::WholeLevel | Part::WhatOcclusionShows) {
            let surroundings = if is_scene { &[Layer::Sky, Layer::Water][..] } else { &[] };
            ui.horizontal_wrapped(|ui| {
                for &layer in Layer::SCENERY.iter().chain(surroundings) {
                    switch(ui, layer, &names_of(layer).0);
                }
            });
            ui.checkbox(&mut self.has_overlays, "The collision, paths and volumes that are shown");
        }
        if is_scene && self.part != Part::Collision {
            switch(ui, Layer::Lighting, "Lighting, baked into vertex colours");
            ui.checkbox(&mut self.has_animations, "Skins and animations");
        }
    }

    fn subject(&self, viewer: &Viewer) -> Option<Subject> {
        let scene = viewer.scene()?;
        let selection = &scene.view.selection;
        Some(match self.part {
            Part::WholeLevel | Part::Collision => Subject::Level,
            Part::WhatOcclusionShows => Subject::Shown(scene.active.mask.into()),
            Part::Selection if selection.is_empty() => return None,
            Part::Selection => Subject::Objects(selection.clone()),
            Part::Class => {
                Subject::Class(scene.previewed_model().or_else(|| scene.level.object(*selection.first()?)?.model)?)
            }
        })
    }

    fn export(&self, viewer: &Viewer, subject: Subject) {
        let mut layers = if self.part == Part::Collision {
            vec![Layer::Collision, Layer::HeroCollision].into()
        } else {
            self.layers
        };
        if self.has_overlays {
            for layer in viewer.view().layers.iter().filter(|layer| layer.is_overlay()) {
                layers.set(layer, true);
            }
        }
        let (choice, format) = (Choice { subject, layers, chunk: None }, self.format);
        let options = gltf::Options { choice, still: !self.has_animations, bangles: viewer.view().style.bangles };
        let ending = match format.extension() {
            Some(extension) => format!(".{extension}"),
            None => format!("-{}", format.to_string().to_lowercase()),
        };
        viewer.send(ShowDialog::Close);
        let file = named_after_level(viewer, &ending);
        viewer.send(AskPath::new("Export to", file, move |path| Capture::Export(format, options.clone().into(), path)));
    }
}
