//! Places and lights the instances of classes: ties, shrubs, and what they share with mobys.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use glam::Affine3A;
use rayon::prelude::*;

use super::lighting::{DEFAULT_AMBIENT, INSTANCE_LIMIT, LightSet, normal_matrix};
use super::loader::Loader;
use super::{Kind, Level, Lighting, Model, Object, ObjectId, Shape, Unseen};
use crate::Game;
use crate::base::limits;
use crate::base::problem::{Complaint, Fault, Piece, Severity};
use crate::format::Decoder;
use crate::format::bytes::Bytes;
use crate::format::gameplay::records::{shrub, tie};
use crate::format::gameplay::{self, Section};
use crate::format::record::{Field, Record};
use crate::format::tie::{ambient_colours, ambient_entries, expand_colour};

/// The lit colours that an object's vertices index.
pub(crate) type Palette = Vec<[u8; 4]>;

impl Level {
    /// Adds an object, and its palette if it has one.
    pub(super) fn push_lit(&mut self, mut object: Object, palette: Palette) {
        if !palette.is_empty() {
            object.lighting = Lighting::Palette(self.colours.len()..self.colours.len() + palette.len());
            self.colours.extend(palette);
        }
        self.objects.push(object);
    }

    /// Gives an object its model's mesh, or a marker when there is none.
    pub(super) fn place_model(&self, object: &mut Object, matrix: Affine3A) -> Result<()> {
        let Some(model) = object.model.map(|model| &self.models[model]).filter(|model| model.triangle_count() > 0)
        else {
            object.place(Shape::Marker, matrix);
            return Ok(());
        };
        let bounds = model.bounds.transformed(matrix);
        ensure!(
            limits::is_sane(bounds.min) && limits::is_sane(bounds.max),
            "it reaches past the limit of {} units",
            limits::COORDINATE
        );
        object.shape = Shape::Mesh;
        object.matrix = matrix;
        object.bounds = bounds;
        object.triangles = model.triangle_count();
        Ok(())
    }
}

/// One colour for each of the class's normals, then its glow colour, then black.
pub(super) fn palette(
    model: &Model,
    matrix: &Affine3A,
    lights: &LightSet,
    ambient: impl IntoIterator<Item = [u8; 3]>,
) -> Palette {
    let turn = normal_matrix(matrix);
    let ambient = ambient.into_iter().chain(std::iter::repeat(DEFAULT_AMBIENT));
    let lit = model
        .light_normals
        .iter()
        .zip(ambient)
        .map(|(&normal, ambient)| lights.shade(ambient, turn * normal, INSTANCE_LIMIT));
    lit.chain([model.glow.unwrap_or_default(), [0; 4]]).collect()
}

pub(super) fn add_ties(level: &mut Level, loader: &Loader) {
    let gameplay = loader.lumps.gameplay();
    let ties = loader.or_empty("tie instances", |_| gameplay.table(Section::Ties, &tie::LAYOUT));
    let ambient = loader.or_empty("tie ambient colours", |_| {
        gameplay.section(Section::TieAmbient)?.map_or(Ok(Vec::new()), ambient_entries)
    });
    let ambient: HashMap<usize, Bytes> = ambient.into_iter().collect();
    add_kind(level, loader, Kind::Tie, &ties, tie::CLASS, |level, record, object, decoder| {
        place_tie(level, record, ambient.get(&object.id.index).copied(), object, decoder)
    });
}

/// `ambient` is its entry in the sequels' block of ambient colours.
fn place_tie(
    level: &Level,
    record: Record,
    ambient: Option<Bytes>,
    object: &mut Object,
    decoder: &mut Decoder,
) -> Result<Palette> {
    object.uid = Some(record.get(tie::UID));
    // Nobody knows whether a distance of 0 hides a tie in the sequels.
    let (distance, longest) = (record.get(tie::DRAW_DISTANCE), level.longest_draw_distance(Kind::Tie));
    object.draw_distance = if distance > 0 { longest.min(distance as f32) } else { longest };
    level.place_model(object, gameplay::matrix(record.get(tie::MATRIX))?)?;
    let Some(model) = level.mesh_model(object) else { return Ok(Palette::new()) };
    let lights = LightSet::select(&level.light_sets, record.get(tie::LIGHT) as u16);
    if decoder.game == Game::Rac1 {
        object.unseen = (distance <= 0).then_some(Unseen::NoDrawDistance);
        return Ok(palette(model, &object.matrix, &lights, record.get(tie::AMBIENT).map(expand_colour)));
    }
    if ambient.is_none() {
        decoder.complaints.push(Complaint::new(Fault::Missing, Severity::Note, "it has no ambient colours"));
    }
    let stored = ambient.and_then(|entry| decoder.optional(Piece::AmbientColours, |_| ambient_colours(entry)));
    Ok(palette(model, &object.matrix, &lights, stored.into_iter().flatten()))
}

pub(super) fn add_shrubs(level: &mut Level, loader: &Loader) {
    let shrubs = loader.or_empty("shrub instances", |_| loader.lumps.gameplay().table(Section::Shrubs, &shrub::LAYOUT));
    add_kind(level, loader, Kind::Shrub, &shrubs, shrub::CLASS, |level, record, object, _| {
        level.place_model(object, gameplay::matrix(record.get(shrub::MATRIX))?)?;
        let Some(model) = level.mesh_model(object) else { return Ok(Palette::new()) };
        object.unseen = (model.mode & 1 != 0).then_some(Unseen::Mode);
        let shortest = model.billboard.map_or(16.0, |(billboard, _)| billboard.distance + 24.0);
        let longest = level.longest_draw_distance(Kind::Shrub);
        object.draw_distance = record.get(shrub::DRAW_DISTANCE).max(shortest).min(longest);
        let lights = LightSet::select_for_shrub(&level.light_sets, record.get(shrub::LIGHT) as u16);
        let ambient = record.get(shrub::AMBIENT).map(|channel| channel as u8);
        Ok(palette(model, &object.matrix, &lights, std::iter::repeat(ambient)))
    });
}

/// Adds one object for each record, whether or not `place` succeeds with it.
pub(super) fn add_kind(
    level: &mut Level,
    loader: &Loader,
    kind: Kind,
    records: &[Record],
    class_field: Field<i32>,
    place: impl Fn(&Level, Record, &mut Object, &mut Decoder) -> Result<Palette> + Sync,
) {
    let first = level.of_kind(kind).len();
    let classes = level.models.iter().enumerate().filter(|(_, model)| model.kind == kind);
    let classes: HashMap<Option<i32>, usize> = classes.map(|(index, model)| (model.class, index)).collect();
    let instance = |(index, &record): (usize, &Record)| {
        let (id, class) = (ObjectId::new(kind, first + index), Some(record.get(class_field)));
        let mut object = Object { class, model: classes.get(&class).copied(), ..Object::new(id, record.origin()) };
        let palette = loader.or_empty(id, |decoder| {
            let colours = object.model.map_or(0, |model| level.models[model].light_normals.len());
            decoder.budget.spend(size_of::<Object>() + 4 * colours)?;
            place(level, record, &mut object, decoder)
        });
        let anchor =
            if kind == Kind::Moby || object.bounds.is_empty() { object.position() } else { object.bounds.centre() };
        object.chunk = level.settings.chunk_at(anchor);
        (object, palette)
    };
    let placed: Vec<_> = records.par_iter().enumerate().map(instance).collect();
    for (object, palette) in placed {
        level.push_lit(object, palette);
    }
}
