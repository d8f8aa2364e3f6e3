//! What the occlusion data shows by itself.

use std::cmp::Reverse;

use glam::IVec3;
use serde::{Deserialize, Serialize};

use super::mappings::{self, MappingFault};
use super::uncovered::{self, Uncovered};
use crate::format::occlusion::{ALWAYS_VISIBLE, Cell, Grid, Mask, cell_bounds};
use crate::level::bits::{BitTable, Cost};
use crate::level::viewpoint::{Viewpoint, way_to_the_load};
use crate::level::{Kind, Level, ObjectId};

const COSTLIEST_CELLS: usize = 20;

/// What the occlusion's own data shows, with no rays.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DataAudit {
    pub cells: usize,
    pub masks: usize,
    pub never_visible: NeverVisible,
    pub mapping_faults: Vec<MappingFault>,
    /// Masks that no cell names.
    pub unused_masks: Vec<usize>,
    /// Masks with the same bits as an earlier one.
    pub repeated_masks: usize,
    /// Everything that occlusion could hide, and how much of it the mean cell shows.
    pub whole_level: Cost,
    pub mean_cell: Cost,
    /// One cell for each of the masks that show the most triangles.
    pub costliest_cells: Vec<CostlyCell>,
    pub bit_use: BitUse,
    /// The patches of ground that have no cells, largest first.
    pub uncovered_ground: Vec<Uncovered>,
    /// The objects that vanish while they are large, the largest on screen first.
    pub short_draw_distances: Vec<super::distances::ShortDistance>,
}

/// Indices of the objects that no cell shows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NeverVisible {
    pub tfrags: Vec<usize>,
    pub ties: Vec<usize>,
    pub mobys: Vec<usize>,
}

impl NeverVisible {
    pub fn ids(&self) -> impl Iterator<Item = ObjectId> {
        let lists = Kind::CULLED.into_iter().zip([&self.tfrags, &self.ties, &self.mobys]);
        lists.flat_map(|(kind, indices)| indices.iter().map(move |&index| ObjectId::new(kind, index)))
    }
}

/// A cell that shows many triangles.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CostlyCell {
    pub cell: IVec3,
    pub mask: usize,
    #[serde(flatten)]
    pub cost: Cost,
    pub camera: Viewpoint,
}

/// Counts among the 1,023 bits that can hide something.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BitUse {
    /// Bits with an object.
    pub used: usize,
    /// Used bits with several objects.
    pub shared: usize,
    /// Used bits that every cell sets.
    pub always_set: usize,
    /// Bits that some cell sets, with no object.
    pub idle: usize,
    pub most_objects_on_a_bit: usize,
    pub always_visible_objects: usize,
}

impl DataAudit {
    pub fn new(level: &Level) -> Self {
        let Some(occlusion) = &level.occlusion else { return Self::default() };
        let (grid, bits) = (&occlusion.grid, BitTable::new(level));
        let costs = bits.mask_costs(level);
        let mut first_cells = vec![None; grid.masks.len()];
        for &cell in grid.cells.iter().rev() {
            first_cells[cell.mask] = Some(cell);
        }
        let mut one_cell_per_mask: Vec<Cell> = first_cells.iter().flatten().copied().collect();
        let used_masks = || one_cell_per_mask.iter().map(|cell| &grid.masks[cell.mask]);
        let in_any = used_masks().fold(Mask::NONE, |all, mask| all.union(mask));
        let in_all = used_masks().fold(Mask::ALL, |all, mask| all.intersection(mask));
        let [tfrags, ties, mobys] = Kind::CULLED.map(|kind| {
            let hidden = level.of_kind(kind).iter().filter(|object| !in_any.shows(object.bit()));
            hidden.map(|object| object.id.index).collect()
        });
        let total: Cost = grid.cells.iter().map(|cell| costs[cell.mask]).sum();
        let mean = |sum: usize| sum / grid.cells.len().max(1);
        one_cell_per_mask.sort_by_key(|cell| Reverse(costs[cell.mask].triangles));
        let costly = |&cell: &Cell| CostlyCell {
            cell: cell.at,
            mask: cell.mask,
            cost: costs[cell.mask],
            camera: towards_the_load(level, grid, cell),
        };
        Self {
            cells: grid.cells.len(),
            masks: grid.masks.len(),
            never_visible: NeverVisible { tfrags, ties, mobys },
            mapping_faults: mappings::faults(level, occlusion),
            unused_masks: (0..grid.masks.len()).filter(|&mask| first_cells[mask].is_none()).collect(),
            repeated_masks: grid.masks.len() - grid.masks.iter().collect::<std::collections::HashSet<_>>().len(),
            whole_level: bits.cost(&Mask::ALL),
            mean_cell: Cost { objects: mean(total.objects), triangles: mean(total.triangles) },
            costliest_cells: one_cell_per_mask.iter().take(COSTLIEST_CELLS).map(costly).collect(),
            bit_use: BitUse::new(&bits, &in_any, &in_all),
            uncovered_ground: uncovered::find(level, grid),
            short_draw_distances: super::distances::find(level, grid),
        }
    }
}

impl BitUse {
    fn new(bits: &BitTable, in_any: &Mask, in_all: &Mask) -> Self {
        let loads = || (0..ALWAYS_VISIBLE).map(|bit| (bit, bits.objects_on(bit).len()));
        Self {
            used: loads().filter(|&(_, objects)| objects > 0).count(),
            shared: loads().filter(|&(_, objects)| objects > 1).count(),
            always_set: loads().filter(|&(bit, objects)| objects > 0 && in_all.shows(bit)).count(),
            idle: loads().filter(|&(bit, objects)| objects == 0 && in_any.shows(bit)).count(),
            most_objects_on_a_bit: loads().map(|(_, objects)| objects).max().unwrap_or(0),
            always_visible_objects: bits.objects_on(ALWAYS_VISIBLE).len(),
        }
    }
}

/// From the middle of a cell towards most of the triangles that it shows.
pub(super) fn towards_the_load(level: &Level, grid: &Grid, cell: Cell) -> Viewpoint {
    let eye = cell_bounds(cell.at).centre();
    Viewpoint::facing(eye, way_to_the_load(level, eye, &grid.masks[cell.mask]))
}
