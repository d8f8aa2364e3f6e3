//! The cells whose visible objects changed. Bits and masks can be renumbered freely.

use std::collections::{BTreeSet, HashMap};

use glam::IVec3;
use serde::Serialize;

use crate::format::occlusion::{Grid, Mask};
use crate::level::{Level, ObjectId};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct OcclusionDiff {
    pub cells_added: usize,
    pub cells_removed: usize,
    /// Those that show or hide an object of both levels that they did not before.
    pub cells_changed: usize,
    pub octants_changed: bool,
    #[serde(skip)]
    pub cells: Vec<(IVec3, super::How)>,
}

impl OcclusionDiff {
    pub(super) fn new(old: &Level, new: &Level, pairs: &HashMap<ObjectId, ObjectId>) -> Self {
        use super::How::{Added, Changed, Removed};
        let bits: BTreeSet<(u16, u16)> = pairs
            .iter()
            .filter_map(|(&before, &after)| Some((old.object(before)?.bit(), new.object(after)?.bit())))
            .collect();
        let differ = |before: &Mask, after: &Mask| {
            bits.iter().any(|&(old_bit, new_bit)| before.shows(old_bit) != after.shows(new_bit))
        };

        let none = Grid { cells: Vec::new(), masks: Vec::new() };
        let [before, after] =
            [old, new].map(|level| level.occlusion.as_ref().map_or(&none, |occlusion| &occlusion.grid));
        let mut verdicts = HashMap::new();
        let mut cells: Vec<_> =
            before.cells.iter().filter(|cell| after.find(cell.at).is_none()).map(|cell| (cell.at, Removed)).collect();
        for cell in &after.cells {
            match before.find(cell.at) {
                None => cells.push((cell.at, Added)),
                Some(was)
                    if *verdicts
                        .entry((was.mask, cell.mask))
                        .or_insert_with(|| differ(&before.masks[was.mask], &after.masks[cell.mask])) =>
                {
                    cells.push((cell.at, Changed));
                }
                Some(_) => {}
            }
        }
        let octants_changed =
            match [old, new].map(|level| level.occlusion.as_ref().and_then(|occlusion| occlusion.octants.as_ref())) {
                [Some(a), Some(b)] => a.centre != b.centre || a.masks.iter().zip(&b.masks).any(|(a, b)| differ(a, b)),
                [a, b] => a.is_some() != b.is_some(),
            };
        let count = |how| cells.iter().filter(|(_, own)| *own == how).count();
        Self {
            cells_added: count(Added),
            cells_removed: count(Removed),
            cells_changed: count(Changed),
            octants_changed,
            cells,
        }
    }
}
