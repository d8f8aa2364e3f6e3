//! Finds the occlusion's grid, its variables and the frame's mask in memory.

use std::collections::HashMap;

use super::memory::{Memory, START, VARIABLES};
use crate::Game;
use crate::disc::lumps::Lumps;
use crate::format::bytes::LumpId;
use crate::format::core_index::{CoreIndex, header};
use crate::format::occlusion::{ALWAYS_VISIBLE, Grid, Mask};

pub const MASK_SIZE: usize = 0x80;
/// A mask that differs in more bits than this is taken for something else.
const MAX_WRONG_BITS: u32 = 16;

/// The addresses at which a sequel has put the parts of its level.
#[derive(Clone, Copy, Debug)]
pub struct MemoryMap {
    pub address: usize,
    game: Game,
}

impl MemoryMap {
    /// Those that have the form of one. RAC1 has none.
    pub fn candidates(memory: &Memory, game: Game) -> Vec<Self> {
        let is_map = |&at: &usize| {
            let first = memory.get::<[u32; 6]>(at);
            first[..2] == [0, START as u32] && first.is_sorted() && first[5] < 0x200_0000
        };
        if game == Game::Rac1 {
            return Vec::new();
        }
        VARIABLES.step_by(4).filter(is_map).take(16).map(|address| Self { address, game }).collect()
    }

    fn entry(self, memory: &Memory, in_sequels: usize, in_rac4: usize) -> usize {
        memory.pointer(self.address + 4 * if self.game == Game::Rac4 { in_rac4 } else { in_sequels })
    }

    pub fn terrain(self, memory: &Memory) -> usize {
        self.entry(memory, 7, 10)
    }

    pub fn grid(self, memory: &Memory) -> usize {
        self.entry(memory, 8, 11)
    }

    /// In RAC4 a backup follows them.
    pub fn mobys(self, memory: &Memory) -> std::ops::Range<usize> {
        self.entry(memory, 22, 35)..self.entry(memory, 23, 36)
    }

    fn holds(self, address: usize) -> bool {
        (self.address..self.address + 4 * self.game.pick([0, 35, 36, 53])).contains(&address)
    }
}

/// The grid's tree and masks as the disc has them.
pub fn grid_bytes(lumps: &Lumps) -> Option<&[u8]> {
    let core = CoreIndex::read(lumps.game, lumps.bytes(LumpId::CoreIndex)).ok()?;
    let block = core.block(header::OCCLUSION, lumps.bytes(LumpId::CoreData)).ok()??;
    let masks = Some(Grid::read(block).ok()?.masks.len()).filter(|&count| count > 0)?;
    block.data().get(..block.u32(0).ok()? + MASK_SIZE * masks)
}

pub fn copies_of(memory: &Memory, grid: &[u8]) -> Vec<usize> {
    let starts = memory.find(&grid[..grid.len().min(64)]);
    starts.into_iter().filter(|&at| memory.bytes(at, grid.len()) == grid).collect()
}

/// The words that the game keeps about its occlusion, which start with the grid's address.
#[derive(Clone, Copy, Debug)]
pub struct Variables {
    pub address: usize,
    game: Game,
}

impl Variables {
    pub const SIZE: usize = 0x28;

    /// RAC4's are taken to be as RAC3's.
    pub fn find(memory: &Memory, game: Game, grid: usize, maps: &[MemoryMap]) -> Vec<Self> {
        let outside_the_map = memory.pointers_to(grid).into_iter().filter(|&at| !maps.iter().any(|map| map.holds(at)));
        outside_the_map.map(|address| Self { address, game }).filter(|found| found.fit(memory)).collect()
    }

    fn fit(self, memory: &Memory) -> bool {
        let fallback_at = self.game.pick([0x08, 0x0C, 0x10, 0x10]);
        let is_table = |offset| {
            memory.get::<u32>(self.address + offset) == 0 || memory.valid_pointer(self.address + offset).is_some()
        };
        (4..fallback_at).step_by(4).all(is_table)
            && self.fallback(memory) <= 8
            && self.mode(memory).is_none_or(|mode| mode <= 3)
            && self.word(memory, [0x0C, 0x14, 0x18, 0x18]) <= 1
            && memory.valid_pointer(self.address + self.game.pick([0x10, 0x18, 0x20, 0x20])).is_some()
    }

    fn word(self, memory: &Memory, offsets: [usize; 4]) -> u32 {
        memory.get(self.address + self.game.pick(offsets))
    }

    /// What the game does outside the grid. 0 is the rule of ordinary play.
    pub fn fallback(self, memory: &Memory) -> u32 {
        self.word(memory, [0x08, 0x0C, 0x10, 0x10])
    }

    /// 0 is off. RAC1 keeps it elsewhere.
    pub fn mode(self, memory: &Memory) -> Option<u32> {
        (self.game != Game::Rac1).then(|| self.word(memory, [0, 0x10, 0x14, 0x14]))
    }

    pub fn is_cell_missing(self, memory: &Memory) -> bool {
        self.word(memory, [0x0C, 0x14, 0x18, 0x18]) == 1
    }

    /// The address of the mask that was chosen last.
    pub fn previous(self, memory: &Memory) -> usize {
        memory.pointer(self.address + self.game.pick([0x10, 0x18, 0x20, 0x20]))
    }
}

/// A mask as the game uses it, with the bit that is always set.
pub fn completed(mut mask: Mask) -> Mask {
    mask.set(ALWAYS_VISIBLE);
    mask
}

fn distance(a: &Mask, b: &Mask) -> u32 {
    a.0.iter().zip(&b.0).map(|(a, b)| (a ^ b).count_ones()).sum()
}

/// What a search for the frame's mask goes by.
pub struct MaskSearch<'a> {
    pub memory: &'a Memory,
    pub grid: &'a Grid,
    /// Where copies of the grid lie. Their masks are not the frame's.
    pub copies: Vec<std::ops::Range<usize>>,
    pub variables: Option<Variables>,
    /// Where other structures say that it should be.
    pub expected: Vec<usize>,
}

impl MaskSearch<'_> {
    /// A mask that is nearly right counts, so that a wrong bit is reported and not merely missed.
    pub fn find(&self) -> Option<usize> {
        let memory = self.memory;
        let is_complete =
            |at: usize| memory.get::<u8>(at + MASK_SIZE - 1) & 0x80 != 0 && memory.get::<Mask>(at) != Mask::ALL;
        let chosen = self.variables.map(|variables| completed(memory.get(variables.previous(memory))));
        let is_plausible = |&&at: &&usize| {
            let found = memory.get::<Mask>(at);
            let is_near = |mask: &Mask| distance(&found, &completed(*mask)) <= MAX_WRONG_BITS;
            is_complete(at)
                && (chosen.iter().chain(&self.grid.masks).any(is_near)
                    || found == completed(memory.get(at + MASK_SIZE)))
        };
        if let Some(&at) = self.expected.iter().find(is_plausible) {
            return Some(at);
        }

        // With one wrong bit, one of a mask's halves is still whole.
        let mut by_half: HashMap<(bool, &[u8]), Vec<&Mask>> = HashMap::new();
        let known: Vec<Mask> =
            chosen.map_or_else(|| self.grid.masks.iter().copied().map(completed).collect(), |mask| vec![mask]);
        for mask in &known {
            for (is_second, half) in [false, true].into_iter().zip(mask.0.chunks(MASK_SIZE / 2)) {
                by_half.entry((is_second, half)).or_default().push(mask);
            }
        }
        let mut found = Vec::new();
        for at in
            VARIABLES.step_by(16).filter(|&at| is_complete(at) && !self.copies.iter().any(|copy| copy.contains(&at)))
        {
            let mask = memory.get::<Mask>(at);
            let halves = [false, true].into_iter().zip(mask.0.chunks(MASK_SIZE / 2));
            let alike = halves.filter_map(|half| by_half.get(&half)).flatten().take(4096);
            let is_distinctive = distance(&mask, &Mask::NONE) >= 4;
            found.extend(
                alike
                    .map(|known| distance(known, &mask))
                    .min()
                    .filter(|&wrong| wrong == 0 || (wrong <= 2 && is_distinctive))
                    .map(|wrong| (at, wrong)),
            );
        }
        // The union of the neighbours' masks follows the frame's.
        let all = found.clone();
        found.retain(|(at, _)| !all.iter().take(64).any(|(other, _)| other + MASK_SIZE == *at));
        let least = found.iter().map(|&(_, wrong)| wrong).min()?;
        found.retain(|&(_, wrong)| wrong == least);
        (found.len() == 1 || chosen.is_some()).then(|| found[0].0)
    }
}
