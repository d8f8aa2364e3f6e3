//! Decodes and lights the fragments of the terrain.

use anyhow::Result;
use glam::Vec4;
use rayon::prelude::*;

use super::instances::Palette;
use super::lighting::LightSet;
use super::loader::Loader;
use super::textures::Tables;
use super::{DetailRule, Kind, Level, Model, Morphs, Object, ObjectId, Shape};
use crate::base::problem::Subject;
use crate::format::Decoder;
use crate::format::bytes::LumpId;
use crate::format::core_index::CoreIndex;
use crate::format::mesh::RAW_UNITS;
use crate::format::record::Record;
use crate::format::tfrag::{Terrain, header};
use crate::format::tie::expand_colour;

/// Adds the fragments of every chunk, and returns what the first block says that they come to.
pub(super) fn add_all(level: &mut Level, loader: &Loader, core: CoreIndex, tables: &Tables) -> usize {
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
            let Some((model, palette)) = decoded else {
                level.objects.push(object);
                continue;
            };
            object.model = Some(level.models.len());
            object.shape = Shape::Mesh;
            object.bounds = model.bounds;
            object.triangles = model.triangle_count();
            level.models.push(model);
            level.push_lit(object, palette);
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
    let mut model = Model { lods: fragment.lods, ..Model::new(Kind::Tfrag, None, tables.terrain.clone()) };
    if record.get(header::BASE_ONLY) != 0 {
        model.detail_rule = DetailRule::Fixed(2);
    } else {
        model.detail_rule = DetailRule::Terrain { base: terrain.lod_distance };
        model.morphs = Morphs::Terrain(fragment.morphs);
    }
    model.finish(Some(Vec4::from(record.get(header::BOUNDING_SPHERE)) / RAW_UNITS));
    let lit = fragment
        .lights
        .iter()
        .map(|light| LightSet::select(sets, light.selector).shade(expand_colour(light.ambient), light.normal, 255));
    Ok((model, lit.collect()))
}
