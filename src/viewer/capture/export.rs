//! Files made from the level, as `racview export` makes them.

use egui::Ui;

use crate::tools::export::request::ExportFormat;
use crate::viewer::commands::{Capture, Dialog, ShowDialog};

use crate::tools::export::{Choice, Subject, gltf};
use crate::view::{Layer, Layers};
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::widgets;

#[derive(
    Clone, Copy, Default, PartialEq, serde::Serialize, strum::EnumMessage, strum::IntoStaticStr, strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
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

/// The export dialog's choices.
pub struct Export {
    form: ExportFormat,
    part: Part,
    layers: Layers,
    has_animations: bool,
    has_overlays: bool,
}

impl Default for Export {
    fn default() -> Self {
        let layers = Choice::default().layers;
        Self { form: ExportFormat::default(), part: Part::default(), layers, has_animations: true, has_overlays: false }
    }
}

impl Export {
    pub fn show(&mut self, ui: &mut Ui, viewer: &Viewer) {
        let is_folder = self.form.extension().is_none();
        widgets::facts(ui, "export", |ui| {
            widgets::pick(ui, "Form", &mut self.form, ExportFormat::all(), |form| form.to_string());
            if !is_folder {
                widgets::choose(ui, "Part", &mut self.part);
            }
        });
        if !is_folder {
            self.switches(ui);
        }
        ui.separator();
        let subject = if is_folder { Some(Subject::Level) } else { self.subject(viewer) };
        let button = ui.add_enabled(subject.is_some(), egui::Button::new("Export to…"));
        let Some(subject) = subject else {
            ui.weak("Select something first.");
            return;
        };
        if button.clicked() {
            let mut layers = if self.part == Part::Collision {
                vec![Layer::Collision, Layer::HeroCollision].into()
            } else {
                self.layers
            };
            let overlays = viewer.view().layers.iter().filter(|layer| layer.is_overlay() && self.has_overlays);
            overlays.for_each(|layer| layers.set(layer, true));
            let choice = Choice { subject, layers, chunk: None };
            let options = gltf::Options { choice, still: !self.has_animations, bangles: viewer.view().style.bangles };
            let form = self.form;
            let ending = form
                .extension()
                .map_or_else(|| format!("-{}", form.to_string().to_lowercase()), |extension| format!(".{extension}"));
            viewer.ask("Export to", viewer.file_named(&ending), move |path| {
                Capture::Export(form, options.clone().into(), path)
            });
            viewer.send(ShowDialog::Close(Dialog::Export));
        }
    }

    fn switches(&mut self, ui: &mut Ui) {
        let is_scene = self.form == ExportFormat::Glb;
        let mut switch = |ui: &mut Ui, layer, label: &str| {
            let mut is_on = self.layers.has(layer);
            ui.checkbox(&mut is_on, label);
            self.layers.set(layer, is_on);
        };
        if matches!(self.part, Part::WholeLevel | Part::WhatOcclusionShows) {
            ui.horizontal(|ui| {
                Layer::SCENERY
                    .into_iter()
                    .zip(["Terrain", "Ties", "Shrubs", "Mobys"])
                    .for_each(|(layer, label)| switch(ui, layer, label));
            });
            if is_scene {
                switch(ui, Layer::Sky, "Sky");
                switch(ui, Layer::Water, "Water");
            }
            ui.checkbox(&mut self.has_overlays, "The collision, paths and volumes that are switched on");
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
            Part::Selection => Subject::Objects(selection.first().map(|_| selection.clone())?),
            Part::Class => {
                Subject::Class(scene.previewed_model().or_else(|| scene.level.object(*selection.first()?)?.model)?)
            }
        })
    }
}
