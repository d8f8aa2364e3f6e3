//! One class by itself: as a preview, or as the whole of a class file.

use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{Affine3A, Vec3};

use super::instances::{Palette, palette};
use super::lighting::{DEFAULT_AMBIENT, Light, LightSet};
use super::loader::Loader;
use super::{Kind, Level, Lighting, Model, Object, ObjectId, classes};
use crate::base::problem::Subject;
use crate::disc::ClassKind;
use crate::format::Decoder;
use crate::format::bytes::LumpId;

impl Level {
    /// One model, alone at the origin under a studio light, as a level of its own would hold it.
    pub(crate) fn lone_instance(&self, model: usize) -> Option<(Object, Palette)> {
        let key =
            Light { colour: Vec3::splat(0.55), back: -0.15, direction: Vec3::new(-0.35, 0.55, -0.75).normalize() };
        let fill =
            Light { colour: Vec3::new(0.18, 0.2, 0.25), back: 0.0, direction: Vec3::new(0.8, 0.3, -0.1).normalize() };
        let (lights, class) = (LightSet([key, fill]), &self.models[model]);
        let mut object = Object {
            class: class.class,
            model: Some(model),
            ..Object::new(ObjectId::new(class.kind, 0), class.header?)
        };
        self.place_model(&mut object, Affine3A::IDENTITY).ok()?;
        if class.kind == Kind::Moby {
            object.lighting = Lighting::PerVertex { ambient: DEFAULT_AMBIENT, lights };
            return Some((object, Palette::new()));
        }
        Some((object, palette(class, &Affine3A::IDENTITY, &lights, [])))
    }
}

/// Makes a level of the one class that a class file holds.
pub(super) fn add_loose_class(level: &mut Level, loader: &Loader, kind: ClassKind) -> Result<()> {
    let kind = Kind::from(kind);
    let mut decoder = Decoder::new(loader.game, &loader.budget);
    let (empty, bytes) = (Model::new(kind, None, Arc::default()), loader.lumps.bytes(LumpId::ClassFile));
    let model = classes::decode(empty, bytes, Default::default(), loader, &mut decoder)
        .with_context(|| format!("it does not read as a {kind} of {}; try --kind and --game", loader.game))?;
    level.models.push(model);
    for complaint in decoder.complaints {
        loader.report(complaint.about(Subject::Class { kind, number: None }));
    }
    let (object, palette) = level.lone_instance(0).context("the class is too large")?;
    level.push_lit(object, palette);
    level.settings.background = [44, 48, 56];
    Ok(())
}
