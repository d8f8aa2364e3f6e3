//! Places and lights what has a mesh: terrain fragments, ties, shrubs and mobys.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{Affine3A, Vec3};
use rayon::prelude::*;

use super::Unseen;
use super::lighting::{INSTANCE_LIMIT, Light, LightSet, normal_matrix};
use super::loader::Loader;
use super::textures::Tables;
use super::{DetailRule, Kind, Level, Lighting, Model, Object, ObjectId, Shape, classes};
use crate::Game;
use crate::base::limits;
use crate::base::problem::Piece;
use crate::base::problem::{Complaint, Fault, Severity, Subject};
use crate::disc::ClassKind;
use crate::format::Measured;
use crate::format::bytes::{Bytes, LumpId};
use crate::format::core_index::{CoreIndex, header};
use crate::format::gameplay::records::{moby, shrub, tie};
use crate::format::gameplay::{self, Gameplay, Section};
use crate::format::moby::{MODE_ADDITIVE, MODE_MIRRORED, MODE_NOT_DRAWN};
use crate::format::record::Record;
use crate::format::tfrag::{self, Terrain};
use crate::format::tie::{ambient_colours, ambient_entries, expand_colour};
use crate::format::{Decoder, collision};

/// For what the disc gives no ambient colour.
const DEFAULT_AMBIENT: [u8; 3] = [0x40; 3];

type Palette = Vec<[u8; 4]>;

impl Level {
    fn push_lit(&mut self, mut object: Object, palette: Palette) {
        if !palette.is_empty() {
            object.lighting = Lighting::Palette(self.colours.len()..self.colours.len() + palette.len());
            self.colours.extend(palette);
        }
        self.objects.push(object);
    }

    /// Gives an object its model's mesh, or a marker when there is none.
    fn place_model(&self, object: &mut Object, matrix: Affine3A) -> Result<()> {
        match object.model.map(|model| &self.models[model]).filter(|model| model.triangle_count() > 0) {
            Some(model) => {
                let bounds = model.bounds.transformed(matrix);
                anyhow::ensure!(
                    limits::is_sane(bounds.min) && limits::is_sane(bounds.max),
                    "it reaches past the limit of {} units",
                    limits::COORDINATE
                );
                (object.shape, object.matrix, object.bounds, object.triangles) =
                    (Shape::Mesh, matrix, bounds, model.triangle_count());
            }
            None => object.place(Shape::Marker, matrix),
        }
        Ok(())
    }

    /// One model, alone at the origin under a studio light, as a level of its own would hold it.
    #[doc(hidden)]
    pub fn lone_instance(&self, model: usize) -> Option<(Object, Palette)> {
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

pub(super) fn add_loose_class(level: &mut Level, loader: &Loader, kind: ClassKind) -> Result<()> {
    let kind = Kind::from(kind);
    let mut decoder = Decoder::new(loader.game, &loader.budget);
    let model = classes::decode(
        Model::new(kind, None, Arc::default()),
        loader.lumps.bytes(LumpId::ClassFile),
        Default::default(),
        loader,
        &mut decoder,
    );
    level.models.push(
        model.with_context(|| format!("it does not read as a {kind} of {}; try --kind and --game", loader.game))?,
    );
    decoder
        .complaints
        .into_iter()
        .for_each(|complaint| loader.report(complaint.about(Subject::Class { kind, number: None })));
    let (object, palette) = level.lone_instance(0).context("the class is too large")?;
    level.push_lit(object, palette);
    level.settings.background = [44, 48, 56];
    Ok(())
}

/// Gives what the core's block says that the fragments of all chunks come to.
pub(super) fn add_terrain(level: &mut Level, loader: &Loader, core: CoreIndex, tables: &Tables) -> usize {
    let mut total = 0;
    for chunk in 0..3 {
        let terrain = loader.or_empty(Subject::Terrain { chunk }, |_| {
            let block = match chunk {
                0 => core.terrain(loader.lumps.bytes(LumpId::CoreData))?,
                _ => loader.lumps.get(LumpId::ChunkTerrain(chunk)).filter(|block| !block.is_empty()),
            };
            block.map(|block| Terrain::read(loader.game, block)).transpose()
        });
        let Some(terrain) = terrain else { continue };
        if level.objects.is_empty() {
            total = terrain.level_total;
        }
        let first = level.objects.len();
        let id = |index| ObjectId::new(Kind::Tfrag, first + index);
        let decode = |(index, &record): (usize, &Record)| {
            loader.attempt(id(index), |decoder| fragment(&terrain, record, tables, &level.light_sets, decoder))
        };
        let fragments: Vec<_> = terrain.headers.par_iter().enumerate().map(decode).collect();
        for (index, (record, decoded)) in terrain.headers.iter().zip(fragments).enumerate() {
            let mut object = Object { chunk, ..Object::new(id(index), record.origin()) };
            let palette = decoded.map(|(model, palette)| {
                (object.model, object.shape) = (Some(level.models.len()), Shape::Mesh);
                (object.bounds, object.triangles) = (model.bounds, model.triangle_count());
                level.models.push(model);
                palette
            });
            level.push_lit(object, palette.unwrap_or_default());
        }
    }
    total
}

fn fragment(
    terrain: &Terrain,
    record: Record,
    tables: &Tables,
    sets: &[LightSet],
    decoder: &mut Decoder,
) -> Result<(Model, Palette)> {
    let fragment = terrain.fragment(record, decoder)?;
    let detail_rule = if record.get(tfrag::header::BASE_ONLY) != 0 {
        DetailRule::Fixed(2)
    } else {
        DetailRule::Terrain { base: terrain.lod_distance }
    };
    let mut model = Model { lods: fragment.lods, detail_rule, ..Model::new(Kind::Tfrag, None, tables.terrain.clone()) };
    model.finish();
    let lit = fragment
        .lights
        .iter()
        .map(|light| LightSet::select(sets, light.selector).shade(expand_colour(light.ambient), light.normal, 255));
    Ok((model, lit.collect()))
}

/// One colour for each of the class's normals, then its glow colour, then black.
fn palette(model: &Model, matrix: &Affine3A, lights: &LightSet, ambient: impl IntoIterator<Item = [u8; 3]>) -> Palette {
    let turn = normal_matrix(matrix);
    let ambient = ambient.into_iter().chain(std::iter::repeat(DEFAULT_AMBIENT));
    let lit = model
        .light_normals
        .iter()
        .zip(ambient)
        .map(|(&normal, ambient)| lights.shade(ambient, turn * normal, INSTANCE_LIMIT));
    lit.chain([model.glow.unwrap_or_default(), [0; 4]]).collect()
}

pub(super) fn add_instances(level: &mut Level, loader: &Loader, core: CoreIndex) {
    let gameplay = loader.lumps.gameplay();
    let ties = loader.or_empty("tie instances", |_| gameplay.table(Section::Ties, &tie::LAYOUT));
    let ambient = loader.or_empty("tie ambient colours", |_| {
        gameplay.section(Section::TieAmbient)?.map_or(Ok(Vec::new()), ambient_entries)
    });
    let ambient: HashMap<usize, Bytes> = ambient.into_iter().collect();
    add_kind(
        level,
        loader,
        Kind::Tie,
        &ties,
        |record| record.get(tie::CLASS),
        |level, record, object, decoder| {
            object.uid = Some(record.get(tie::UID));
            // Nobody knows whether a distance of 0 hides a tie in the sequels.
            let distance = record.get(tie::DRAW_DISTANCE);
            object.draw_distance = if distance > 0 { distance.min(720) as f32 } else { 720.0 };
            level.place_model(object, gameplay::matrix(record.get(tie::MATRIX))?)?;
            let Some(model) = level.mesh_model(object) else { return Ok(Palette::new()) };
            object.unseen = (distance <= 0 && decoder.game == Game::Rac1).then_some(Unseen::NoDrawDistance);
            let lights = LightSet::select(&level.light_sets, record.get(tie::LIGHT) as u16);
            Ok(if decoder.game == Game::Rac1 {
                palette(model, &object.matrix, &lights, record.get(tie::AMBIENT).map(expand_colour))
            } else {
                let stored = ambient
                    .get(&object.id.index)
                    .and_then(|&entry| decoder.optional(Piece::AmbientColours, |_| ambient_colours(entry)));
                if !ambient.contains_key(&object.id.index) {
                    decoder.complaints.push(Complaint::new(
                        Fault::Missing,
                        Severity::Note,
                        "it has no ambient colours",
                    ));
                }
                palette(model, &object.matrix, &lights, stored.into_iter().flatten())
            })
        },
    );

    let shrubs = loader.or_empty("shrub instances", |_| gameplay.table(Section::Shrubs, &shrub::LAYOUT));
    add_kind(
        level,
        loader,
        Kind::Shrub,
        &shrubs,
        |record| record.get(shrub::CLASS),
        |level, record, object, _| {
            level.place_model(object, gameplay::matrix(record.get(shrub::MATRIX))?)?;
            let Some(model) = level.mesh_model(object) else { return Ok(Palette::new()) };
            object.unseen = (model.mode & 1 != 0).then_some(Unseen::Mode);
            let nearest = model.billboard.map_or(16.0, |(billboard, _)| billboard.distance + 24.0);
            object.draw_distance = record.get(shrub::DRAW_DISTANCE).max(nearest).min(500.0);
            let lights = LightSet::select_for_shrub(&level.light_sets, record.get(shrub::LIGHT) as u16);
            Ok(palette(
                model,
                &object.matrix,
                &lights,
                std::iter::repeat(record.get(shrub::AMBIENT).map(|channel| channel as u8)),
            ))
        },
    );

    add_mobys(level, loader, Some(core), &gameplay, "moby instances");
    add_mobys(level, loader, Some(core), &loader.lumps.mission_gameplay(), "mission moby instances");
}

/// Without the `core`, which holds the ground, rooted mobys stay where their records put them.
pub(super) fn add_mobys(
    level: &mut Level,
    loader: &Loader,
    core: Option<CoreIndex>,
    file: &Gameplay,
    name: &'static str,
) {
    let place = |level: &Level, record: Record, object: &mut Object, decoder: &mut Decoder| {
        place_moby(level, record, file, object, decoder)?;
        let height = core.filter(|_| record.get(moby::IS_ROOTED) != 0).and_then(|core| {
            decoder.optional(Piece::Rooting, |decoder| rooted_height(level, loader, core, record, decoder))
        });
        if let Some(Some(height)) = height {
            let translation = object.matrix.translation.with_z(height);
            level.place_model(object, gameplay::usable(Affine3A { translation, ..object.matrix })?)?;
        }
        Ok(Palette::new())
    };
    add_kind(
        level,
        loader,
        Kind::Moby,
        &loader.or_empty(name, |_| file.mobys()),
        |record| record.get(moby::CLASS),
        place,
    );
}

/// Adds one object for each record, whether or not `place` succeeds with it.
fn add_kind(
    level: &mut Level,
    loader: &Loader,
    kind: Kind,
    records: &[Record],
    class_of: impl Fn(Record) -> i32 + Sync,
    place: impl Fn(&Level, Record, &mut Object, &mut Decoder) -> Result<Palette> + Sync,
) {
    let first = level.of_kind(kind).len();
    let classes = level.models.iter().enumerate().filter(|(_, model)| model.kind == kind);
    let classes: HashMap<Option<i32>, usize> = classes.map(|(index, model)| (model.class, index)).collect();
    let instance = |(index, &record): (usize, &Record)| {
        let (id, class) = (ObjectId::new(kind, first + index), Some(class_of(record)));
        let mut object = Object { class, model: classes.get(&class).copied(), ..Object::new(id, record.origin()) };
        let palette = loader.or_empty(id, |decoder| {
            decoder.budget.spend(
                size_of::<Object>() + object.model.map_or(0, |model| 4 * level.models[model].light_normals.len()),
            )?;
            place(level, record, &mut object, decoder)
        });
        let anchor =
            if kind == Kind::Moby || object.bounds.is_empty() { object.position() } else { object.bounds.centre() };
        object.chunk = level.settings.chunk_at(anchor);
        (object, palette)
    };
    let placed: Vec<_> = records.par_iter().enumerate().map(instance).collect();
    placed.into_iter().for_each(|(object, palette)| level.push_lit(object, palette));
}

fn place_moby(
    level: &Level,
    record: Record,
    file: &Gameplay,
    object: &mut Object,
    decoder: &mut Decoder,
) -> Result<()> {
    decoder.check_count(
        Measured::Everywhere,
        moby::LAYOUT.size(decoder.game),
        record.usize(moby::RECORD_SIZE),
        "its size word is not this game's",
    );
    object.uid = Some(record.get(moby::UID));
    object.mission = Some(record.get(moby::MISSION)).filter(|&mission| mission >= 0);
    // A mission numbers its own groups from 0, so they are given out when the groups are read.
    let is_from_mission = record.origin().span.lump == LumpId::MissionInstances;
    object.group = usize::try_from(record.get(moby::GROUP)).ok().filter(|_| !is_from_mission);
    object.draw_distance = record.get(moby::DRAW_DISTANCE).min(500) as f32;
    object.pvar = decoder.optional(Piece::Pvar, |_| file.pvar(record.get(moby::PVAR))).flatten().map(Bytes::span);
    let [first, second, weight, _] = record.get(moby::LIGHT);
    let ambient = record.get(moby::AMBIENT).map(|channel| channel as u8);
    object.lighting =
        Lighting::PerVertex { ambient, lights: LightSet::blend(&level.light_sets, first, second, weight) };
    let model = object.model.map(|model| &level.models[model]).filter(|model| model.triangle_count() > 0);
    let mode = record.get(moby::MODE) as u16 | model.map_or(0, |model| model.mode);
    object.unseen = model.and_then(|model| why_unseen(decoder.game, record, model, mode));
    object.is_additive = mode & MODE_ADDITIVE != 0;

    let mut matrix =
        gameplay::placement(record.get(moby::POSITION), record.get(moby::ROTATION), record.get(moby::SCALE))?;
    if mode & MODE_MIRRORED != 0 {
        matrix.matrix3.y_axis = -matrix.matrix3.y_axis;
    }
    level.place_model(object, matrix)
}

fn why_unseen(game: Game, record: Record, model: &Model, mode: u16) -> Option<Unseen> {
    const CONTROLLERS: [&[i32]; 4] = [
        &[],
        &[2312, 2400, 2871, 2900, 3929, 4018, 4046, 4047, 4054, 4068, 4685],
        &[2871, 3174, 3305, 6576],
        &[2871, 3174, 3305, 6576, 9453],
    ];
    // RAC3 has the spawn flags too, but nobody has read what it does with them.
    let waits = matches!(game, Game::Rac1 | Game::Rac2) && record.get(moby::SPAWN_FLAGS) & 3 == 2;
    let reasons = [
        (mode & MODE_NOT_DRAWN != 0, Unseen::Mode),
        (record.get(moby::DRAW_DISTANCE) <= 0, Unseen::NoDrawDistance),
        (waits, Unseen::AfterMission),
        (game.pick(CONTROLLERS).contains(&record.get(moby::CLASS)), Unseen::Controller),
        (model.is_untextured(), Unseen::Untextured),
    ];
    reasons.into_iter().find(|(applies, _)| *applies).map(|(_, reason)| reason)
}

/// Where a rooted moby stands. Some RAC2 records have an infinite distance, and RAC4's default is -1; those stay
/// where they are.
fn rooted_height(
    level: &Level,
    loader: &Loader,
    core: CoreIndex,
    record: Record,
    decoder: &Decoder,
) -> Result<Option<f32>> {
    let (position, distance) = (Vec3::from(record.get(moby::POSITION)), record.get(moby::ROOTED_DISTANCE));
    let block = match level.settings.chunk_at(position) {
        0 => core.block(header::COLLISION, loader.lumps.bytes(LumpId::CoreData))?,
        chunk => loader.lumps.get(LumpId::ChunkCollision(chunk)),
    };
    let is_set = limits::is_sane(Vec3::splat(distance)) && (loader.game, distance) != (Game::Rac4, -1.0);
    let Some(block) = block.filter(|block| !block.is_empty() && is_set) else {
        return Ok(None);
    };
    // From a little above, so that one placed right on the ground does not fall through it.
    Ok(collision::ground_below(block, position + 0.5 * Vec3::Z, decoder)?.map(|ground| ground + distance))
}
