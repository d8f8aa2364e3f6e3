//! The cells whose visible objects changed, and those objects. Bits and masks can be renumbered freely.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use glam::IVec3;
use serde::Serialize;

use super::How;
use crate::base::phrases::{count, short_list};
use crate::format::occlusion::{Grid, Mask, cell_bounds};
use crate::level::explain::cell_name;
use crate::level::viewpoint::Viewpoint;
use crate::level::{Kind, Level, ObjectId};

/// A bake changes thousands of cells for each object, so only the first are listed.
const MAX_LISTED_CELLS: usize = 100;

/// How the grid changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct OcclusionDiff {
    /// The cells that only the new level has.
    pub cells_added: usize,
    /// The cells that only the old level has.
    pub cells_removed: usize,
    /// The cells that show or hide an object of both levels that they did not before.
    pub cells_changed: usize,
    /// Whether the octant override shows other objects.
    pub octants_changed: bool,
    /// Each cell that was added, removed or changed.
    #[serde(skip)]
    pub cells: Vec<(IVec3, How)>,
}

/// An object that some cells of both levels treat differently.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct VisibilityChange {
    /// The object's kind.
    pub kind: Kind,
    /// The object's index in the new level.
    pub index: usize,
    /// In how many cells it changed.
    pub cell_count: usize,
    /// The first hundred of those cells.
    pub cells: Vec<IVec3>,
    /// It stands in the listed cell that is nearest to the object, and faces it.
    pub camera: Viewpoint,
}

impl VisibilityChange {
    /// The object, as the new level names it.
    pub fn id(&self) -> ObjectId {
        ObjectId::new(self.kind, self.index)
    }

    /// Such as "2 cells: (11, 9, 5) and (12, 9, 5)".
    pub fn places(&self) -> String {
        let names: Vec<String> = self.cells.iter().take(3).map(|&cell| cell_name(cell)).collect();
        let list = if self.cell_count > names.len() { names.join(", ") + ", …" } else { short_list(&names) };
        format!("{}: {list}", count(self.cell_count, "cell"))
    }
}

/// All that differs between two levels' occlusion.
pub(super) struct OcclusionChanges {
    pub grid: OcclusionDiff,
    pub now_shown: Vec<VisibilityChange>,
    pub now_hidden: Vec<VisibilityChange>,
}

/// The objects of both levels that have one bit in the old and one in the new, and so change together.
#[derive(Default)]
struct Group {
    objects: Vec<ObjectId>,
    shown_from: CellList,
    hidden_from: CellList,
}

#[derive(Default)]
struct CellList {
    count: usize,
    first: Vec<IVec3>,
}

impl CellList {
    fn add(&mut self, cell: IVec3) {
        self.count += 1;
        if self.first.len() < MAX_LISTED_CELLS {
            self.first.push(cell);
        }
    }

    fn change_of(&self, level: &Level, id: ObjectId) -> Option<VisibilityChange> {
        let object = level.object(id)?;
        let target = if object.bounds.is_empty() { object.position() } else { object.bounds.centre() };
        let distance = |cell: &&IVec3| cell_bounds(**cell).centre().distance(target);
        let nearest = self.first.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        Some(VisibilityChange {
            kind: id.kind,
            index: id.index,
            cell_count: self.count,
            cells: self.first.clone(),
            camera: Viewpoint::from_cell(*nearest, target),
        })
    }
}

pub(super) fn compare(old: &Level, new: &Level, pairs: &HashMap<ObjectId, ObjectId>) -> OcclusionChanges {
    let mut by_bits: BTreeMap<[u16; 2], Group> = BTreeMap::new();
    for (&before, &after) in pairs {
        if let (Some(before), Some(after)) = (old.object(before), new.object(after)) {
            by_bits.entry([before.bit(), after.bit()]).or_default().objects.push(after.id);
        }
    }
    let (bits, mut groups): (Vec<[u16; 2]>, Vec<Group>) = by_bits.into_iter().unzip();
    let keeps_bits = bits.iter().all(|[old_bit, new_bit]| old_bit == new_bit);

    let none = Grid::default();
    let [before, after] = [old, new].map(|level| level.occlusion.as_ref().map_or(&none, |occlusion| &occlusion.grid));
    let removed = before.cells.iter().filter(|cell| after.find(cell.at).is_none());
    let mut cells: Vec<(IVec3, How)> = removed.map(|cell| (cell.at, How::Removed)).collect();
    for cell in &after.cells {
        let Some(old_cell) = before.find(cell.at) else {
            cells.push((cell.at, How::Added));
            continue;
        };
        let (old_mask, new_mask) = (&before.masks[old_cell.mask], &after.masks[cell.mask]);
        if keeps_bits && old_mask == new_mask {
            continue;
        }
        let mut has_changed = false;
        for (&[old_bit, new_bit], group) in bits.iter().zip(&mut groups) {
            match (old_mask.shows(old_bit), new_mask.shows(new_bit)) {
                (false, true) => group.shown_from.add(cell.at),
                (true, false) => group.hidden_from.add(cell.at),
                _ => continue,
            }
            has_changed = true;
        }
        if has_changed {
            cells.push((cell.at, How::Changed));
        }
    }

    let count = |how| cells.iter().filter(|(_, own)| *own == how).count();
    let grid = OcclusionDiff {
        cells_added: count(How::Added),
        cells_removed: count(How::Removed),
        cells_changed: count(How::Changed),
        octants_changed: octants_differ(old, new, &bits),
        cells,
    };
    let changes = |list_of: fn(&Group) -> &CellList| {
        let mut changes = Vec::new();
        for group in &groups {
            changes.extend(group.objects.iter().filter_map(|&id| list_of(group).change_of(new, id)));
        }
        changes.sort_by_key(|change| (Reverse(change.cell_count), change.id()));
        changes
    };
    OcclusionChanges {
        grid,
        now_shown: changes(|group| &group.shown_from),
        now_hidden: changes(|group| &group.hidden_from),
    }
}

fn octants_differ(old: &Level, new: &Level, bits: &[[u16; 2]]) -> bool {
    let differ = |(before, after): (&Mask, &Mask)| {
        bits.iter().any(|&[old_bit, new_bit]| before.shows(old_bit) != after.shows(new_bit))
    };
    match [old, new].map(|level| level.occlusion.as_ref().and_then(|occlusion| occlusion.octants.as_ref())) {
        [Some(a), Some(b)] => a.centre != b.centre || a.masks.iter().zip(&b.masks).any(differ),
        [a, b] => a.is_some() != b.is_some(),
    }
}
