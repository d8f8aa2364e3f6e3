//! Decodes what loading leaves for later, and runs the self-checks that drawing has no need of.

use rayon::prelude::*;

use super::load::Loader;
use super::{Kind, Level, Model, classes, scenery};
use crate::disc::lumps::Lumps;
use crate::format::bytes::LumpId;
use crate::format::core_index::{CoreIndex, header};
use crate::format::material::Paint;

#[doc(hidden)]
impl Level {
    /// The problems of loading, then those of the collision, of every frame of every sequence, and of the tables.
    pub fn check_everything(&self) -> Vec<String> {
        let loader = Loader::new(&self.lumps);
        self.models.par_iter().for_each(|model| check_sequences(model, &loader));
        if self.lumps.class_kind.is_none() {
            self.models.iter().for_each(|model| check_slots(model, &loader));
        }
        let core = CoreIndex::read(self.game(), self.lumps.bytes(LumpId::CoreIndex)).ok();
        let stored = self.lumps.all.get(&LumpId::CoreData).and_then(|lump| lump.stored);
        if core
            .zip(stored)
            .is_some_and(|(core, stored)| core.header.usize(header::COMPRESSED_SIZE) as u64 != stored.len)
        {
            loader.report("core data: its compressed size differs from the one in the core index".to_owned());
        }
        [self.problems(), &self.collision().problems, &loader.into_problems()].concat()
    }

    /// The problems of one mission's lumps, which are checked without the level's.
    pub fn check_mission(lumps: &Lumps) -> Vec<String> {
        let (mut level, loader) = (Self::empty(lumps), Loader::new(lumps));
        classes::add_mission_classes(&mut level, &loader);
        scenery::add_mobys(&mut level, &loader, None, &lumps.mission_gameplay(), "moby instances");
        level.models.par_iter().for_each(|model| check_sequences(model, &loader));
        [&lumps.problems[..], &loader.into_problems()].concat()
    }
}

fn name(model: &Model) -> String {
    model.class.map_or(format!("{} class", model.kind), |class| format!("{} class {class}", model.kind))
}

fn check_sequences(model: &Model, loader: &Loader) {
    let Some(rig) = &model.rig else { return };
    let failures = rig.sequences.iter().filter(|slot| {
        let what = format_args!("{}, sequence {}", name(model), slot.number);
        loader.attempt(what, |decoder| rig.sequence(loader.lumps, slot.number)?.check(decoder)).is_none()
    });
    // A few tell as much about a class as hundreds.
    failures.take(3).for_each(drop);
}

/// Only mobys have pictures that are bound at run time.
fn check_slots(model: &Model, loader: &Loader) {
    let is_empty =
        |paint| matches!(paint, Paint::Slot(slot) if !matches!(model.textures.get(usize::from(slot)), Some(Some(_))));
    let mut parts = model.lods.iter().flat_map(|mesh| &mesh.parts);
    if model.kind == Kind::Tie && parts.any(|part| is_empty(part.material.paint)) {
        loader.report(format!("{}: a material's texture slot is empty", name(model)));
    }
}
