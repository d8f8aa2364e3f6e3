//! Gives each fragment, tie and moby its bit in the masks, by its game's own rules, and remembers why.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::Result;

pub use super::bit::{Mapping, Rule};
use super::loader::Loader;
use super::{Kind, Level, Object, Occlusion};
use crate::Game;
use crate::base::problem::{Complaint, Fault, Severity};
use crate::disc::lumps::Lumps;
use crate::format::bytes::LumpId;
use crate::format::core_index::{CoreIndex, header};
use crate::format::gameplay::Section;
use crate::format::gameplay::records::{moby, tie};
use crate::format::occlusion::{Grid, MappingRecord, Mappings, Octants};
use crate::format::record::Field;
use crate::format::tfrag;

impl Occlusion {
    /// The mapping records of one kind of object.
    pub fn records(&self, kind: Kind) -> &[MappingRecord] {
        match kind {
            Kind::Tfrag => &self.mappings.tfrags,
            Kind::Tie => &self.mappings.ties,
            Kind::Moby => &self.mappings.mobys,
            _ => &[],
        }
    }
}

impl Lumps {
    /// A field of an object's own record. It is zero in a record that lacks it.
    pub fn field<T: bytemuck::Pod>(&self, object: &Object, field: Field<T>) -> T {
        let read = || self.at(object.origin.span).ok()?.get(field.offset(self.game)?).ok();
        read().unwrap_or(T::zeroed())
    }
}

/// A level needs both a grid and mappings. Without a grid the mappings can be garbage, so they are not read.
pub(super) fn add_occlusion(level: &mut Level, loader: &Loader, core: CoreIndex) {
    let terrain_total = level.terrain_total;
    let (lumps, data) = (loader.lumps, loader.lumps.bytes(LumpId::CoreData));
    let is_from_mission = |object: &Object| object.origin.span.lump == LumpId::MissionInstances;
    let takes_part = |object: &Object| !is_from_mission(object) && lumps.field(object, moby::OCCLUSION) == 0;
    let parts = loader.or_empty("occlusion", |_| -> Result<_> {
        let grid =
            core.block(header::OCCLUSION, data)?.map(Grid::read).transpose()?.filter(|grid| !grid.cells.is_empty());
        let Some(grid) = grid else { return Ok(None) };
        let Some(section) = lumps.gameplay().section(Section::OcclusionMappings)? else {
            let detail = "there is a grid but no mappings, so nothing is ever hidden";
            loader.report(Complaint::new(Fault::Missing, Severity::Note, detail).about("occlusion"));
            return Ok(None);
        };
        Ok(Some((grid, Mappings::read(section, level.listed_mobys().iter().any(takes_part))?)))
    });
    let Some((grid, mappings)) = parts else { return };
    let octants = loader
        .or_empty("occlusion octant override", |_| core.block(header::OCTANTS, data)?.map(Octants::read).transpose());

    let terrain_rule = TerrainRule::choose(lumps, level.of_kind(Kind::Tfrag), &mappings.tfrags, terrain_total);
    let terrain = match_terrain(level.of_kind(Kind::Tfrag), &mappings.tfrags, terrain_rule, loader);
    if loader.game != Game::Rac1 && terrain_total == 0 && !terrain.is_empty() {
        let detail =
            "the terrain block's total is 0. racview applies the terrain records, but the game may ignore them";
        loader.report(Complaint::new(Fault::Inconsistent, Severity::Note, detail).about("occlusion"));
    }
    let ties = match_ties(level.of_kind(Kind::Tie), &mappings.ties, loader);
    let by_key = by_key(loader.game, Kind::Moby, &mappings.mobys);
    let match_moby = |object: &Object| {
        if is_from_mission(object) {
            Mapping::MissionMoby
        } else if takes_part(object) {
            by_key(lumps.field(object, moby::UID))
        } else {
            Mapping::OptedOut
        }
    };
    let mobys = level.listed_mobys().iter().map(match_moby).collect();
    for (kind, found) in Kind::CULLED.into_iter().zip([terrain, ties, mobys]) {
        let range = level.range_of(kind);
        for (object, mapping) in level.objects[range].iter_mut().zip(found) {
            object.mapping = mapping;
        }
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

/// How a level's fragments find their records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TerrainRule {
    /// Record i is fragment i's, and every id must be its fragment's triangle count.
    Position,
    /// A fragment's header names its record. The game wants `records` of them, where that is known.
    HeaderIndex { records: Option<usize> },
}

impl TerrainRule {
    /// `total` is what the terrain block says that the fragments of all chunks come to.
    pub fn choose(lumps: &Lumps, fragments: &[Object], records: &[MappingRecord], total: usize) -> Self {
        let first_block = fragments.chunk_by(|a, b| a.chunk == b.chunk).next().unwrap_or_default();
        let has_no_indices =
            first_block.len() > 1 && first_block.iter().all(|fragment| header_index(lumps, fragment) == 0);
        if lumps.game == Game::Rac1 || total == first_block.len() || has_no_indices {
            Self::Position
        } else if total > 0 {
            Self::HeaderIndex { records: Some(total) }
        } else if is_fresh(lumps, fragments, records) {
            Self::Position
        } else {
            Self::HeaderIndex { records: None }
        }
    }
}

/// The terrain record that a fragment's header names.
pub fn header_index(lumps: &Lumps, fragment: &Object) -> usize {
    lumps.field(fragment, tfrag::header::OCCLUSION_INDEX).into()
}

/// A record's id is its fragment's triangle count, as a check that the data is up to date.
fn is_fresh(lumps: &Lumps, fragments: &[Object], records: &[MappingRecord]) -> bool {
    let fits = |(fragment, record): (&Object, &MappingRecord)| {
        record.id == i32::from(lumps.field(fragment, tfrag::header::TRIANGLE_COUNT))
    };
    fragments.len() == records.len() && fragments.iter().zip(records).all(fits)
}

fn match_terrain(fragments: &[Object], records: &[MappingRecord], rule: TerrainRule, loader: &Loader) -> Vec<Mapping> {
    let lumps = loader.lumps;
    let is_usable = match rule {
        TerrainRule::Position => is_fresh(lumps, fragments, records),
        TerrainRule::HeaderIndex { records: wanted } => wanted.is_none_or(|wanted| wanted == records.len()),
    };
    if !is_usable && !fragments.is_empty() {
        let severity = if loader.game == Game::Rac1 { Severity::Error } else { Severity::Warning };
        let detail =
            "the terrain mappings are stale (they do not fit the fragments), so every fragment is always visible";
        loader.report(Complaint::new(Fault::Inconsistent, severity, detail).about("occlusion"));
    }
    let find = |fragment: &Object| match rule {
        _ if !is_usable => Mapping::StaleTerrain,
        TerrainRule::Position => matched(records, fragment.id.index, Rule::Position),
        _ if lumps.field(fragment, tfrag::header::OCCLUSION_STASH) != 0 => Mapping::UnknownFlag,
        TerrainRule::HeaderIndex { .. } => matched(records, header_index(lumps, fragment), Rule::HeaderIndex),
    };
    fragments.iter().map(find).collect()
}

fn match_ties(ties: &[Object], records: &[MappingRecord], loader: &Loader) -> Vec<Mapping> {
    let keys: Vec<i32> = ties.iter().map(|object| loader.lumps.field(object, tie::OCCLUSION_ID)).collect();
    let pair_up =
        keys.len() == records.len() && keys.iter().zip(records).all(|(&key, record)| key as i16 == record.id as i16);
    if matches!(loader.game, Game::Rac1 | Game::Rac4) && pair_up {
        return (0..keys.len()).map(|index| matched(records, index, Rule::Position)).collect();
    }
    keys.into_iter().map(by_key(loader.game, Kind::Tie, records)).collect()
}

/// The occlusion ids that the sequels' table of ties has room for.
pub const TIE_KEYS: Range<i32> = 0..0x4000;

/// RAC1 takes the first match. The sequels fill a table, so the last record wins. All compare 16 bits, but for the
/// sequels' ties.
fn by_key(game: Game, kind: Kind, records: &[MappingRecord]) -> impl Fn(i32) -> Mapping + '_ {
    let is_rac1 = game == Game::Rac1;
    let is_sequel_tie = !is_rac1 && kind == Kind::Tie;
    let narrow = move |key: i32| if is_sequel_tie { key } else { i32::from(key as i16) };
    let entries = records.iter().enumerate().map(|(index, record)| (narrow(record.id), index));
    let table: HashMap<i32, usize> = if is_rac1 { entries.rev().collect() } else { entries.collect() };
    move |key| {
        if is_sequel_tie && !TIE_KEYS.contains(&key) {
            return Mapping::KeyOutOfRange { key };
        }
        let rule = if is_rac1 { Rule::FirstWithKey(key) } else { Rule::LastWithKey(key) };
        table.get(&narrow(key)).map_or(Mapping::NoRecord { key }, |&record| matched(records, record, rule))
    }
}
