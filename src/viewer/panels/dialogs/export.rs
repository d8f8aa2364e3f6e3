//! Files made from the level, as `racview export` makes them.

use egui::Ui;

use super::{FileRequest, Showing};
use crate::export::{Choice, Subject, gltf};
use crate::view::{Layer, Layers};
use crate::viewer::panels::widgets;
use crate::viewer::session::{ExportForm, Session};

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Part {
    #[default]
    WholeLevel,
    /// What the mask shows from the camera, or from the frozen place
    WhatOcclusionShows,
    Selection,
    /// The class shown alone, or the selected object's
    Class,
    Collision,
}

pub struct Export {
    form: ExportForm,
    part: Part,
    layers: Layers,
    has_animations: bool,
    has_overlays: bool,
}

impl Default for Export {
    fn default() -> Self {
        let layers = Choice::default().layers;
        Self { form: ExportForm::default(), part: Part::default(), layers, has_animations: true, has_overlays: false }
    }
}

impl Export {
    pub fn show(&mut self, ui: &mut Ui, showing: &mut Showing, session: &mut Session) {
        let is_folder = matches!(self.form, ExportForm::Textures | ExportForm::Lumps);
        widgets::facts(ui, "export", |ui| {
            widgets::choose(ui, "Form", &mut self.form);
            if !is_folder {
                widgets::choose(ui, "Part", &mut self.part);
            }
        });
        if !is_folder {
            self.switches(ui);
        }
        ui.separator();
        let subject = if is_folder { Some(Subject::Level) } else { self.subject(session) };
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
            let overlays = session.view.layers.iter().filter(|layer| layer.is_overlay() && self.has_overlays);
            overlays.for_each(|layer| layers.set(layer, true));
            let choice = Choice { subject, layers, chunk: None };
            let options = gltf::Options { choice, still: !self.has_animations, bangles: session.view.style.bangles };
            let (form, stem) = (self.form, session.file_stem());
            let name = stem + [".glb", ".json", ".csv", "-textures", "-lumps"][form as usize];
            *showing.request = Some(FileRequest::save("Export to", &name, move |session, path| {
                session.export(form, options.clone(), path)
            }));
            showing.is_done = true;
        }
    }

    fn switches(&mut self, ui: &mut Ui) {
        let is_scene = self.form == ExportForm::Scene;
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
            }
            ui.checkbox(&mut self.has_overlays, "The collision, paths and volumes that are switched on");
        }
        if is_scene && self.part != Part::Collision {
            switch(ui, Layer::Lighting, "Lighting, baked into vertex colours");
            ui.checkbox(&mut self.has_animations, "Skins and animations");
        }
    }

    fn subject(&self, session: &Session) -> Option<Subject> {
        let scene = session.scene()?;
        let selection = &scene.view.selection;
        Some(match self.part {
            Part::WholeLevel | Part::Collision => Subject::Level,
            Part::WhatOcclusionShows => Subject::Shown(scene.shown.active.mask.into()),
            Part::Selection => Subject::Objects(selection.first().map(|_| selection.clone())?),
            Part::Class => Subject::Class(scene.specimen().or_else(|| scene.level.object(*selection.first()?)?.model)?),
        })
    }
}
