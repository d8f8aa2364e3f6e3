//! Decodes what loading leaves for later, and runs the self-checks that drawing has no need of.

use rayon::prelude::*;

use super::loader::Loader;
use super::{Bangles, Kind, Level, Model, TextureTable, classes, mobys};
use crate::base::problem::{Complaint, Fault, Problem, Severity, Subject};
use crate::disc::lumps::Lumps;
use crate::format::Measured;
use crate::format::bytes::LumpId;
use crate::format::core_index::{CoreIndex, header};
use crate::format::material::Paint;

impl Level {
    /// The problems of loading, then those of the collision, of every frame of every sequence, and of the tables.
    pub fn check_everything(&self) -> Vec<Problem> {
        let loader = Loader::new(&self.lumps);
        self.models.par_iter().for_each(|model| check_sequences(model, &loader));
        if self.lumps.class_kind.is_none() {
            self.check_pictures(&loader);
            self.check_classes_exist(&loader);
        }
        let core = CoreIndex::read(self.game(), self.lumps.bytes(LumpId::CoreIndex)).ok();
        let stored = self.lumps.all.get(&LumpId::CoreData).and_then(|lump| lump.stored);
        if let Some((core, stored)) = core.zip(stored) {
            let detail = "its compressed size differs from the one in the core index";
            let stated = core.header.usize(header::COMPRESSED_SIZE);
            loader.check(LumpId::CoreData, |decoder| {
                decoder.check_count(Measured::Nowhere, stated, stored.len as usize, detail)
            });
        }
        [&self.problems[..], &self.collision().problems, &loader.into_problems()].concat()
    }

    /// The problems of one mission's lumps, which are checked without the level's.
    pub fn check_mission(lumps: &Lumps) -> Vec<Problem> {
        let (mut level, loader) = (Self::empty(lumps), Loader::new(lumps));
        classes::add_mission_classes(&mut level, &loader);
        mobys::add_all(&mut level, &loader, &lumps.mission_gameplay(), "moby instances");
        level.models.par_iter().for_each(|model| check_sequences(model, &loader));
        let problems = lumps.problems.iter().cloned().chain(loader.into_problems());
        problems.map(|problem| Problem { mission: lumps.mission, ..problem }).collect()
    }

    /// Faces that are drawn grey for want of a picture. Only mobys have pictures that are bound at run time.
    fn check_pictures(&self, loader: &Loader) {
        let lacks_picture = |model: &Model, wanted: &dyn Fn(Paint) -> bool| {
            let meshes = model.lods.iter().chain(model.meshes(Bangles::All)).chain([&model.metal]);
            let mut paints = meshes.flat_map(|mesh| &mesh.parts).map(|part| part.material.paint);
            paints.any(|paint| wanted(paint) && self.texture_of(model, paint).is_none())
        };
        let fragments = self.of_kind(Kind::Tfrag).iter();
        let fragments =
            fragments.filter_map(|fragment| Some((Subject::Object(fragment.id), self.mesh_model(fragment)?)));
        let classes =
            self.models.iter().filter(|model| model.kind != Kind::Tfrag).map(|model| (model.subject(), model));
        for (subject, model) in fragments.chain(classes) {
            if lacks_picture(model, &|paint| matches!(paint, Paint::Slot(_))) {
                let severity = if model.kind == Kind::Tie { Severity::Error } else { Severity::Note };
                let detail = "it has untextured faces: a material's texture slot is empty";
                loader.report(Complaint::new(Fault::Missing, severity, detail).about(subject));
            } else if model.is_untextured() {
                loader.report(
                    Complaint::new(Fault::Missing, Severity::Note, "it has only untextured faces").about(subject),
                );
            }
        }
        for (paint, table, name) in
            [(Paint::Chrome, TextureTable::Chrome, "chrome map"), (Paint::Glass, TextureTable::Glass, "glass map")]
        {
            let is_needed = || self.models.iter().any(|model| lacks_picture(model, &|own| own == paint));
            if self.find_texture(table, 0).is_none() && is_needed() {
                let detail = "it is missing, so the faces that reflect it are grey";
                loader.report(Complaint::new(Fault::Missing, Severity::Note, detail).about(name));
            }
        }
    }

    fn check_classes_exist(&self, loader: &Loader) {
        for object in self.scenery().iter().filter(|object| object.class.is_some() && object.model.is_none()) {
            loader.report(
                Complaint::new(Fault::Missing, Severity::Note, "its class is not in the level").about(object.id),
            );
        }
    }
}

fn check_sequences(model: &Model, loader: &Loader) {
    let Some(rig) = &model.rig else { return };
    let mut failures = 0;
    for slot in &rig.sequences {
        let subject = Subject::Sequence { class: model.class, number: slot.number };
        if loader.attempt(subject, |decoder| rig.sequence(loader.lumps, slot.number)?.check(decoder)).is_none() {
            failures += 1;
        }
        // A few tell as much about a class as hundreds.
        if failures == 3 {
            return;
        }
    }
}
