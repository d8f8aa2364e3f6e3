//! Mapping records that give each object a chosen bit, by the rules of every game.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use strum::IntoEnumIterator;

use super::container::set_word;
use crate::Game;
use crate::disc::lumps::Lumps;
use crate::format::bytes::{Bytes, LumpId, QW};
use crate::format::gameplay::records::{moby, tie};
use crate::format::gameplay::{Gameplay, Section};
use crate::format::occlusion::ALWAYS_VISIBLE;
use crate::format::{tfrag, write};
use crate::level::mapping::{Mapping, TIE_KEYS, TerrainRule, header_index};
use crate::level::{Kind, Level, Object, Shape};

/// The lump that holds the ties and the mappings.
pub fn lump_of(game: Game) -> LumpId {
    if game == Game::Rac4 { LumpId::ArtInstances } else { LumpId::Gameplay }
}

pub fn have_a_file(level: &Level) -> bool {
    !level.lumps.bytes(lump_of(level.game())).is_empty()
}

pub fn need_mending(level: &Level) -> bool {
    let is_faulty = |object: &Object| match object.mapping {
        Mapping::Matched { bit, .. } => !(0..1024).contains(&bit),
        Mapping::NoRecord { .. } | Mapping::KeyOutOfRange { .. } | Mapping::StaleTerrain => true,
        Mapping::NoPart | Mapping::OptedOut | Mapping::MissionMoby | Mapping::ParkedShip | Mapping::UnknownFlag => {
            false
        }
    };
    level.scenery().iter().any(is_faulty)
}

/// How many terrain records the game wants, if it finds them by the fragments' headers.
fn indexed_records(level: &Level) -> Option<usize> {
    match TerrainRule::choose(&level.lumps, level.of_kind(Kind::Tfrag), &[], level.terrain_total) {
        TerrainRule::HeaderIndex { records } => records.filter(|&records| records <= 0x1_0000),
        TerrainRule::Position => None,
    }
}

/// The record that an object would read, as a key that objects with one record share. `None` if it reads none.
fn record_key(level: &Level, object: &Object, indexed: Option<usize>) -> Option<i32> {
    match (object.id.kind, indexed) {
        (Kind::Tfrag, Some(records)) => {
            Some(header_index(&level.lumps, object)).filter(|&index| index < records).map(|index| index as i32)
        }
        (Kind::Tfrag | Kind::Tie, _) => Some(object.id.index as i32),
        (Kind::Moby, _) if object.origin.span.lump != LumpId::MissionInstances && !object.is_parked_ship() => {
            (level.lumps.field(object, moby::OCCLUSION) == 0)
                .then(|| (level.lumps.field(object, moby::UID) as i16).into())
        }
        _ => None,
    }
}

/// The objects that can be given a bit, with those together that must share one.
pub fn groups(level: &Level) -> Vec<Vec<usize>> {
    let indexed = indexed_records(level);
    let mut groups: BTreeMap<(Kind, i32), Vec<usize>> = BTreeMap::new();
    for (slot, object) in level.scenery().iter().enumerate() {
        if let Some(key) = record_key(level, object, indexed) {
            groups.entry((object.id.kind, key)).or_default().push(slot);
        }
    }
    // Rays cannot find what has no mesh here, though the game may give it one.
    groups.into_values().filter(|group| group.iter().all(|&slot| level.objects[slot].shape == Shape::Mesh)).collect()
}

/// A mappings section, and the occlusion id that each tie must have for it.
pub struct Records {
    pub section: Vec<u8>,
    tie_ids: Vec<i32>,
}

impl Records {
    /// `bits` has one for each piece of scenery.
    pub fn new(level: &Level, bits: &[u16]) -> Self {
        let (lumps, indexed) = (&level.lumps, indexed_records(level));
        let with_bits = |kind| {
            level.of_kind(kind).iter().zip(&bits[level.range_of(kind)]).map(|(object, &bit)| (object, i32::from(bit)))
        };
        let mut terrain = vec![[ALWAYS_VISIBLE.into(), 0]; indexed.unwrap_or(level.of_kind(Kind::Tfrag).len())];
        for (fragment, bit) in with_bits(Kind::Tfrag) {
            if let Some(record) = record_key(level, fragment, indexed) {
                terrain[record as usize] = [bit, lumps.field(fragment, tfrag::header::TRIANGLE_COUNT).into()];
            }
        }
        let tie_ids =
            unique_ids(level.of_kind(Kind::Tie).iter().map(|object| lumps.field(object, tie::OCCLUSION_ID)).collect());
        let ties: Vec<[i32; 2]> = with_bits(Kind::Tie).zip(&tie_ids).map(|((_, bit), &id)| [bit, id]).collect();
        let mut uids = BTreeSet::new();
        let mobys = with_bits(Kind::Moby).filter_map(|(object, bit)| Some([bit, record_key(level, object, indexed)?]));
        let mobys: Vec<[i32; 2]> = mobys.filter(|&[_, uid]| uids.insert(uid)).collect();
        Self { section: write::occlusion::mappings([&terrain, &ties, &mobys]), tie_ids }
    }

    /// As an edited level has them.
    pub fn of(level: &Level) -> Result<Self> {
        let mappings = &level.occlusion.as_ref().context("it has no occlusion")?.mappings;
        let section = level.lumps.gameplay().section(Section::OcclusionMappings)?.context("it has no mappings")?;
        let records = mappings.tfrags.len() + mappings.ties.len() + mappings.mobys.len();
        let tie_ids =
            level.of_kind(Kind::Tie).iter().map(|object| level.lumps.field(object, tie::OCCLUSION_ID)).collect();
        Ok(Self { section: section.slice(0, QW + 8 * records)?.data().to_vec(), tie_ids })
    }

    pub fn write_to_lumps(&self, lumps: &mut Lumps) -> Result<()> {
        let game = lumps.game;
        self.write_to(game, lumps.bytes_mut(lump_of(game)))
    }

    /// Changes one gameplay file, through its own pointers.
    pub fn write_to(&self, game: Game, file: &mut Vec<u8>) -> Result<()> {
        let lump = lump_of(game);
        let bytes = Bytes::new(lump, file);
        let ties = Gameplay { game, files: vec![bytes] }.table(Section::Ties, &tie::LAYOUT)?;
        ensure!(ties.len() == self.tie_ids.len(), "its NTSC and PAL gameplay files hold different ties");
        let id_field = tie::OCCLUSION_ID.offset(game).unwrap_or_default();
        let id_places: Vec<usize> = ties.iter().map(|tie| tie.origin().span.offset + id_field).collect();

        let pointer = Section::OcclusionMappings.pointer(game, lump).context("the file has no place for mappings")?;
        let old = bytes.u32(pointer)?;
        // The counts can be garbage, so the next section tells how much room there is.
        let last_pointer = Section::iter().filter_map(|section| section.pointer(game, lump)).max().unwrap_or(0);
        let starts = bytes.array::<u32>(0, last_pointer / 4 + 1)?.map(|start| start as usize);
        let shares_its_start = starts.clone().filter(|&start| start == old).count() > 1;
        let next = starts.filter(|&start| start > old && start < file.len()).min();
        let is_usable = old > last_pointer && old <= file.len() && !shares_its_start;
        let start = match next {
            Some(next) if is_usable && old + self.section.len() <= next => {
                file[old..next].fill(0);
                old
            }
            None if is_usable => {
                file[old..].fill(0);
                old
            }
            _ => file.len().next_multiple_of(0x40),
        };
        if file.len() < start + self.section.len() {
            file.resize((start + self.section.len()).next_multiple_of(QW), 0);
        }
        file[start..][..self.section.len()].copy_from_slice(&self.section);
        set_word(file, pointer, start);
        for (at, &id) in id_places.into_iter().zip(&self.tie_ids) {
            set_word(file, at, id as usize);
        }
        Ok(())
    }
}

/// Keeps each id that is in range and not yet taken, and gives the others free ones.
fn unique_ids(mut ids: Vec<i32>) -> Vec<i32> {
    let mut taken = BTreeSet::new();
    let needy: Vec<usize> =
        (0..ids.len()).filter(|&tie| !(TIE_KEYS.contains(&ids[tie]) && taken.insert(ids[tie]))).collect();
    let free = (0..).filter(|id| !taken.contains(id));
    for (tie, id) in needy.into_iter().zip(free) {
        ids[tie] = id;
    }
    ids
}
