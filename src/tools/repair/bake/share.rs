//! Puts several objects on one bit, so that as little as possible is drawn for nothing.

use rayon::prelude::*;

use super::BITS;
use super::seen::{Seen, add, members};
use crate::level::Level;

/// How many groups, in order through space, each one is compared with.
const CANDIDATES: usize = 40;

/// Interleaves the bits of X and Y, so that objects near in this order are near in space.
fn space_order(level: &Level, group: &[usize]) -> u32 {
    let centre = level.objects[group[0]].bounds.centre();
    let spread = |value: f32| (0..16).map(|bit| (u32::from(value as u16) >> bit & 1) << (2 * bit)).sum::<u32>();
    spread(centre.x) | spread(centre.y) << 1
}

/// Joins runs of groups that are near one another, until there are at `most` so many.
pub fn join_neighbours(level: &Level, mut groups: Vec<Vec<usize>>, most: usize) -> Vec<Vec<usize>> {
    groups.sort_by_key(|group| space_order(level, group));
    groups.chunks(groups.len().div_ceil(most).max(1)).map(<[_]>::concat).collect()
}

/// The objects on one bit.
pub struct Shared {
    pub members: Vec<usize>,
    triangles: usize,
    /// A bit for each cell.
    seen_from: Vec<u64>,
    cell_count: usize,
}

impl Shared {
    pub fn cells(&self) -> impl Iterator<Item = usize> {
        members(&self.seen_from)
    }

    /// The triangles, summed over cells, that sharing one bit would draw for nothing.
    fn waste(&self, other: &Self) -> usize {
        let either: usize =
            self.seen_from.iter().zip(&other.seen_from).map(|(a, b)| (a | b).count_ones() as usize).sum();
        self.triangles * (either - self.cell_count) + other.triangles * (either - other.cell_count)
    }

    fn take_in(&mut self, other: &mut Self) {
        self.members.append(&mut other.members);
        self.triangles += other.triangles;
        add(&mut self.seen_from, &other.seen_from);
        self.cell_count = self.cells().count();
    }
}

/// Joins the groups that waste least, a few at a time, until each can have a bit. `groups` are in order through
/// space, and are the columns of `seen`.
pub fn share_bits(level: &Level, groups: Vec<Vec<usize>>, seen: &Seen) -> Vec<Shared> {
    let shared = |members: Vec<usize>| Shared {
        triangles: members.iter().map(|&object| level.objects[object].triangles).sum(),
        members,
        seen_from: vec![0; seen.cells.div_ceil(64)],
        cell_count: 0,
    };
    let mut groups: Vec<Shared> = groups.into_iter().map(shared).collect();
    for cell in 0..seen.cells {
        for column in members(seen.row(cell)) {
            if let Some(group) = groups.get_mut(column) {
                group.seen_from[cell / 64] |= 1 << (cell % 64);
                group.cell_count += 1;
            }
        }
    }
    while groups.len() > BITS {
        let best_pair = |first: usize| {
            let later = (first + 1..groups.len()).take(CANDIDATES);
            later.map(|second| (groups[first].waste(&groups[second]), first, second)).min()
        };
        let mut pairs: Vec<_> = (0..groups.len()).into_par_iter().filter_map(best_pair).collect();
        pairs.sort_unstable();
        pairs.truncate((groups.len() - BITS).min(groups.len() / 6));
        let mut has_changed = vec![false; groups.len()];
        for (_, first, second) in pairs {
            if !has_changed[first] && !has_changed[second] {
                let (before, after) = groups.split_at_mut(second);
                before[first].take_in(&mut after[0]);
                has_changed[first] = true;
                has_changed[second] = true;
            }
        }
        groups.retain(|group| !group.members.is_empty());
    }
    groups
}
