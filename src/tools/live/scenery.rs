//! Finds the terrain's fragments and the ties in memory.

use std::collections::{BTreeMap, HashMap};

use glam::Vec3;

use super::memory::{Memory, key_of};
use super::occlusion::MemoryMap;
use crate::Game;
use crate::format::tfrag;
use crate::level::{Kind, Level, Object};

const HEADER_SIZE: usize = 0x40;
pub const TIE_RECORD_SIZE: usize = 0x20;
/// Instances whose positions are looked for.
const PROBES: usize = 24;

/// The headers of one chunk's fragments.
#[derive(Clone, Copy, Debug)]
pub struct TerrainTable {
    pub chunk: u8,
    pub address: usize,
}

impl TerrainTable {
    /// Each fragment with the address of its header.
    pub fn fragments(self, level: &Level) -> impl Iterator<Item = (&Object, usize)> + Clone {
        let own = level.of_kind(Kind::Tfrag).iter().filter(move |fragment| fragment.chunk == self.chunk);
        own.zip((self.address..).step_by(HEADER_SIZE))
    }

    /// Finds the tables of the chunks that memory holds. The one that the game has prepared for drawing comes first.
    pub fn find(memory: &Memory, level: &Level, map: Option<MemoryMap>) -> Vec<Self> {
        let sphere = |fragment: &Object| level.lumps.field(fragment, tfrag::header::BOUNDING_SPHERE).map(f32::to_bits);
        let mut found = Vec::new();
        for &chunk in &level.chunks {
            let fragments: Vec<(&Object, usize)> = Self { chunk, address: 0 }.fragments(level).collect();
            let probes = spread(&fragments)
                .map(|&(fragment, offset)| (bytemuck::cast::<_, [u64; 2]>(sphere(fragment))[0], offset));
            let rank = |address: usize| {
                let table = Self { chunk, address };
                let matching = table
                    .fragments(level)
                    .filter(|&(fragment, at)| memory.get::<[u32; 4]>(at) == sphere(fragment))
                    .count();
                // A raw copy still has the disc's offsets.
                let (first, _) = fragments[0];
                let is_in_use =
                    memory.pointer(address + 0x10) == address + level.lumps.field(first, tfrag::header::DATA) as usize;
                let is_mapped =
                    map.is_some_and(|map| (0..=0x1000).contains(&address.wrapping_sub(map.terrain(memory))));
                (2 * matching > fragments.len()).then_some(((is_in_use, is_mapped, matching), table))
            };
            found.extend(bases(memory, probes).into_iter().filter_map(rank).max_by_key(|(rank, _)| *rank));
        }
        found.sort_by_key(|&((is_in_use, is_mapped, _), _)| std::cmp::Reverse((is_in_use, is_mapped)));
        let best = found.first().map(|&((is_in_use, ..), _)| is_in_use);
        found.into_iter().filter(|&((is_in_use, ..), _)| Some(is_in_use) == best).map(|(_, table)| table).collect()
    }
}

fn spread<T>(items: &[T]) -> impl Iterator<Item = &T> {
    items.iter().step_by(items.len().div_ceil(PROBES).max(1))
}

/// The likeliest starts of a table. Each probe is eight bytes, and how far into the table they should be.
fn bases(memory: &Memory, probes: impl Iterator<Item = (u64, usize)>) -> Vec<usize> {
    let mut offsets: HashMap<u64, Vec<usize>> = HashMap::new();
    for (key, offset) in probes {
        offsets.entry(key).or_default().push(offset);
    }
    let mut votes: BTreeMap<usize, usize> = BTreeMap::new();
    memory.scan(offsets.keys().copied(), |at, key| {
        for base in offsets[&key].iter().filter_map(|&offset| at.checked_sub(offset)) {
            *votes.entry(base).or_default() += 1;
        }
    });
    let mut bases: Vec<(usize, usize)> = votes.into_iter().collect();
    bases.sort_by_key(|&(_, votes)| std::cmp::Reverse(votes));
    bases.into_iter().take(8).map(|(base, _)| base).collect()
}

/// The matrices of the ties or the shrubs, in disc order, and what the game keeps beside them.
#[derive(Clone, Copy, Debug)]
pub struct InstanceTable {
    pub matrices: usize,
    pub stride: usize,
    /// The word that points at the matrices.
    pub pointer: Option<usize>,
}

impl InstanceTable {
    pub fn find(memory: &Memory, level: &Level, kind: Kind) -> Option<Self> {
        let stride = if (level.game(), kind) == (Game::Rac1, Kind::Tie) { 0x1C0 } else { 0x40 };
        let placed = level
            .of_kind(kind)
            .iter()
            .map(|object| (Vec3::from(object.matrix.translation), stride * object.id.index + 0x30));
        let placed: Vec<(Vec3, usize)> = placed.collect();
        let table = |matrices: usize| {
            // Some move in play.
            let matching = placed
                .iter()
                .filter(|&&(position, offset)| memory.get::<Vec3>(matrices + offset).abs_diff_eq(position, 1e-3))
                .count();
            if 2 * matching <= placed.len() {
                return None;
            }
            let pointer = memory.pointers_to(matrices).into_iter().find(|&at| memory.valid_pointer(at - 8).is_some());
            Some(((pointer.is_some(), matching), Self { matrices, stride, pointer }))
        };
        let bases = bases(memory, spread(&placed).map(|&(position, offset)| (key_of(position), offset)));
        bases.into_iter().filter_map(table).max_by_key(|(rank, _)| *rank).map(|(_, table)| table)
    }

    /// The address of the first small record.
    pub fn records(self, memory: &Memory) -> Option<usize> {
        memory.valid_pointer(self.pointer? - 8)
    }

    /// The address of the first tie's occlusion word. Where the sequels keep it is a guess, so any column of the
    /// records will do in which nearly every word has the form of one.
    pub fn occlusion_words(self, memory: &Memory, level: &Level) -> Option<usize> {
        let (records, count) = (self.records(memory)?, level.of_kind(Kind::Tie).len());
        let fitting = |column: usize| {
            (0..count).filter(|tie| bit_of_word(memory.get(records + TIE_RECORD_SIZE * tie + column)).is_some()).count()
        };
        let mut others = (0..TIE_RECORD_SIZE)
            .step_by(2)
            .filter(|&column| level.game() != Game::Rac1 && 10 * fitting(column) >= 9 * count);
        if 2 * fitting(0x18) > count {
            return Some(records + 0x18);
        }
        let column = others.next()?;
        others.next().is_none().then_some(records + column)
    }
}

/// An occlusion word has a byte's index in the mask, over that byte's bit.
pub fn bit_of_word(word: u16) -> Option<u16> {
    let [bit, byte] = word.to_le_bytes();
    (bit.is_power_of_two() && byte < 0x80).then(|| 8 * u16::from(byte) + bit.trailing_zeros() as u16)
}
