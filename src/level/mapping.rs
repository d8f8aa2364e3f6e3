//! Gives each fragment, tie and moby its bit in the masks, by its game's own rules, and remembers why.

use std::collections::HashMap;

use anyhow::Result;

use super::load::Loader;
use super::{Kind, Level, Object, Occlusion};
use crate::Game;
use crate::format::bytes::LumpId;
use crate::format::core_index::{CoreIndex, header};
use crate::format::gameplay::Section;
use crate::format::gameplay::records::{moby, tie};
use crate::format::occlusion::{ALWAYS_VISIBLE, Grid, MappingRecord, Mappings, Octants};
use crate::format::record::Field;
use crate::format::tfrag;

/// How an object found its record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// RAC1: record i is for object i.
    Position,
    /// RAC2 on: the fragment's header names its record.
    HeaderIndex,
    /// RAC1: the first record whose id is this key.
    FirstWithKey(i32),
    /// RAC2 on: the last record whose id is this key.
    LastWithKey(i32),
}

/// An object's bit, or why it has none and is always visible.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mapping {
    /// `record` indexes the mappings of the object's kind. The bit can be out of range, such as -1.
    Matched {
        record: usize,
        rule: Rule,
        bit: i32,
    },
    /// Its kind is never culled, or the level has no occlusion.
    NoPart,
    /// No record has its key, or its index is past the last record.
    NoRecord {
        key: i32,
    },
    /// The terrain records do not fit the fragments, so all of them are ignored.
    StaleTerrain,
    /// A moby whose occlusion word is not 0.
    OptedOut,
    MissionMoby,
    /// A fragment of the sequels with a non-zero byte 0x2B, whose meaning nobody knows.
    UnknownFlag,
}

impl Mapping {
    #[inline]
    pub fn bit(self) -> u16 {
        match self {
            Self::Matched { bit: bit @ 0..1024, .. } => bit as u16,
            _ => ALWAYS_VISIBLE,
        }
    }

    pub fn record(self) -> Option<usize> {
        if let Self::Matched { record, .. } = self { Some(record) } else { None }
    }
}

impl Occlusion {
    pub fn records(&self, kind: Kind) -> &[MappingRecord] {
        match kind {
            Kind::Tfrag => &self.mappings.tfrags,
            Kind::Tie => &self.mappings.ties,
            Kind::Moby => &self.mappings.mobys,
            _ => &[],
        }
    }
}

impl crate::disc::lumps::Lumps {
    /// A field of an object's own record.
    pub fn field<T: bytemuck::Pod>(&self, object: &Object, field: Field<T>) -> T {
        let record = self.at(object.origin.span).and_then(|bytes| object.origin.layout.read(self.game, bytes, 0));
        record.map_or(T::zeroed(), |record| record.get(field))
    }
}

/// A level needs both a grid and mappings. Without a grid the mappings can be garbage, so they are not read.
pub(super) fn add_occlusion(level: &mut Level, loader: &Loader, core: CoreIndex) {
    let (lumps, data) = (loader.lumps, loader.lumps.bytes(LumpId::CoreData));
    let is_from_mission = |object: &Object| object.origin.span.lump == LumpId::MissionInstances;
    let takes_part = |object: &Object| !is_from_mission(object) && lumps.field(object, moby::OCCLUSION) == 0;
    let parts = loader.or_empty("occlusion", |_| -> Result<_> {
        let grid =
            core.block(header::OCCLUSION, data)?.map(Grid::read).transpose()?.filter(|grid| !grid.cells.is_empty());
        let Some(grid) = grid else { return Ok(None) };
        let Some(section) = lumps.gameplay().section(Section::OcclusionMappings)? else { return Ok(None) };
        Ok(Some((grid, Mappings::read(section, level.of_kind(Kind::Moby).iter().any(takes_part))?)))
    });
    let Some((grid, mappings)) = parts else { return };
    let octants = loader
        .or_empty("occlusion octant override", |_| core.block(header::OCTANTS, data)?.map(Octants::read).transpose());

    let terrain = match_terrain(level.of_kind(Kind::Tfrag), &mappings.tfrags, loader);
    let ties = match_ties(level.of_kind(Kind::Tie), &mappings.ties, loader);
    let by_key = by_key(loader.game, &mappings.mobys);
    let match_moby = |object: &Object| match () {
        () if takes_part(object) => by_key(lumps.field(object, moby::UID)),
        () if is_from_mission(object) => Mapping::MissionMoby,
        () => Mapping::OptedOut,
    };
    let mobys = level.of_kind(Kind::Moby).iter().map(match_moby).collect();
    for (kind, found) in Kind::CULLED.into_iter().zip([terrain, ties, mobys]) {
        let range = level.range_of(kind);
        level.objects[range].iter_mut().zip(found).for_each(|(object, mapping)| object.mapping = mapping);
    }
    drop(by_key);
    level.occlusion = Some(Occlusion { grid, octants, mappings });
}

fn matched(records: &[MappingRecord], record: usize, rule: Rule) -> Mapping {
    records.get(record).map_or(Mapping::NoRecord { key: record as i32 }, |found| Mapping::Matched {
        record,
        rule,
        bit: found.bit,
    })
}

fn match_terrain(fragments: &[Object], records: &[MappingRecord], loader: &Loader) -> Vec<Mapping> {
    let lumps = loader.lumps;
    let index_of = |fragment: &Object| usize::from(lumps.field(fragment, tfrag::header::OCCLUSION_INDEX));
    // In RAC1 a record's id is its fragment's triangle count, as a check that the data is up to date.
    let fits = |(fragment, record): (&Object, &MappingRecord)| {
        record.id == i32::from(lumps.field(fragment, tfrag::header::TRIANGLE_COUNT))
    };
    let is_fresh = fragments.len() == records.len() && fragments.iter().zip(records).all(fits);
    let mut found = Vec::with_capacity(fragments.len());
    for block in fragments.chunk_by(|a, b| a.chunk == b.chunk) {
        let by_position =
            loader.game == Game::Rac1 || (block.len() > 1 && block.iter().all(|fragment| index_of(fragment) == 0));
        found.extend(block.iter().map(|fragment| match (by_position, is_fresh) {
            (true, true) => matched(records, fragment.id.index, Rule::Position),
            (true, false) => Mapping::StaleTerrain,
            _ if lumps.field(fragment, tfrag::header::OCCLUSION_STASH) != 0 => Mapping::UnknownFlag,
            _ => matched(records, index_of(fragment), Rule::HeaderIndex),
        }));
    }
    if found.contains(&Mapping::StaleTerrain) {
        loader.report("occlusion: the terrain mappings are stale (they do not fit the fragments), so every fragment is always visible".to_owned());
    }
    found
}

fn match_ties(ties: &[Object], records: &[MappingRecord], loader: &Loader) -> Vec<Mapping> {
    let keys: Vec<i32> = ties.iter().map(|object| loader.lumps.field(object, tie::OCCLUSION_ID)).collect();
    let pair_up =
        keys.len() == records.len() && keys.iter().zip(records).all(|(&key, record)| key as i16 == record.id as i16);
    if loader.game == Game::Rac1 && pair_up {
        return (0..keys.len()).map(|index| matched(records, index, Rule::Position)).collect();
    }
    keys.into_iter().map(by_key(loader.game, records)).collect()
}

/// RAC1 compares 16 bits and takes the first match. The sequels fill a table, so the last record wins.
fn by_key(game: Game, records: &[MappingRecord]) -> impl Fn(i32) -> Mapping + '_ {
    let is_rac1 = game == Game::Rac1;
    let narrow = move |key: i32| if is_rac1 { i32::from(key as i16) } else { key };
    let entries = records.iter().enumerate().map(|(index, record)| (narrow(record.id), index));
    let table: HashMap<i32, usize> = if is_rac1 { entries.rev().collect() } else { entries.collect() };
    move |key| {
        let rule = if is_rac1 { Rule::FirstWithKey(key) } else { Rule::LastWithKey(key) };
        table.get(&narrow(key)).map_or(Mapping::NoRecord { key }, |&record| matched(records, record, rule))
    }
}
