//! Precomputed visibility: a grid of cells, the masks that they name, and the mappings from objects to bits.

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::bytes::{Bytes, QW, Span};
use super::mesh::Bounds;
use crate::base::limits;

/// The side of a cell, in world units.
pub const CELL_SIZE: f32 = 4.0;
pub const MASK_BITS: usize = 1024;
/// Set in every frame's mask, and given to every object without a bit of its own.
pub const ALWAYS_VISIBLE: u16 = 1023;
/// What a slot of the grid holds in place of a mask's number where there is no cell.
pub const EMPTY_CELL: u16 = 0xFFFF;

/// One bit for each group of objects; 1 is visible.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Mask(#[serde(with = "serde_bytes")] pub [u8; MASK_BITS / 8]);

impl Mask {
    pub const ALL: Self = Self([0xFF; MASK_BITS / 8]);
    pub const NONE: Self = Self([0; MASK_BITS / 8]);

    /// Whether the objects with this bit are drawn.
    #[inline]
    pub fn shows(&self, bit: u16) -> bool {
        bit >= ALWAYS_VISIBLE || self.0[usize::from(bit / 8)] >> (bit % 8) & 1 == 1
    }

    pub fn set(&mut self, bit: u16) {
        self.0[usize::from(bit / 8)] |= 1 << (bit % 8);
    }

    pub fn intersection(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] & other.0[i]))
    }

    pub fn union(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] | other.0[i]))
    }
}

/// A cube of the grid, and the number of its mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub at: IVec3,
    pub mask: usize,
}

/// The cells of a level's occlusion, and the masks that they share.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    /// Ordered by z, then y, then x.
    pub cells: Vec<Cell>,
    pub masks: Vec<Mask>,
}

/// The game truncates towards zero, so cell 0 is twice as wide as the others.
pub fn cell_of(point: Vec3) -> IVec3 {
    (point / CELL_SIZE).as_ivec3()
}

/// What a grid's cells are sorted by.
pub fn cell_order(at: IVec3) -> [i32; 3] {
    [at.z, at.y, at.x]
}

/// The six cells that share a side with one.
pub fn cells_beside(at: IVec3) -> impl Iterator<Item = IVec3> {
    IVec3::AXES.into_iter().flat_map(move |axis| [at + axis, at - axis])
}

/// The space that a cell of the grid covers.
pub fn cell_bounds(cell: IVec3) -> Bounds {
    let corner = cell.as_vec3() * CELL_SIZE;
    Bounds {
        min: Vec3::select(cell.cmple(IVec3::ZERO), corner - CELL_SIZE, corner),
        max: Vec3::select(cell.cmplt(IVec3::ZERO), corner, corner + CELL_SIZE),
    }
}

impl Grid {
    pub fn read(block: Bytes) -> Result<Self> {
        let mut visited = 0;
        let mut node = |at: usize| -> Result<_> {
            let count = block.u16(at + 2)?;
            visited += count + 1;
            limits::check("occlusion grid slots", visited, limits::GRID_SLOTS)?;
            Ok((block.u16(at)? as i32..).zip(block.array::<u16>(at + 4, count)?))
        };
        let mut cells = Vec::new();
        for (z, y_node) in node(4)?.filter(|(_, slot)| *slot != 0) {
            for (y, x_node) in node(4 * usize::from(y_node))?.filter(|(_, slot)| *slot != 0) {
                let row = node(4 * usize::from(x_node))?.filter(|(_, mask)| *mask != EMPTY_CELL);
                cells.extend(row.map(|(x, mask)| Cell { at: IVec3::new(x, y, z), mask: mask.into() }));
            }
        }
        let masks = match cells.iter().map(|cell| cell.mask + 1).max() {
            Some(count) => block.array(block.u32(0)?, count)?.collect(),
            None => Vec::new(),
        };
        Ok(Self { cells, masks })
    }

    /// The cell with these coordinates, if the grid has it.
    pub fn find(&self, at: IVec3) -> Option<Cell> {
        self.index_of(at).map(|index| self.cells[index])
    }

    /// A cell's index in `cells`.
    pub fn index_of(&self, at: IVec3) -> Option<usize> {
        self.cells.binary_search_by_key(&cell_order(at), |cell| cell_order(cell.at)).ok()
    }
}

/// Eight masks for a camera outside the grid, by which side of a centre it is on.
#[derive(Clone, Debug)]
pub struct Octants {
    pub centre: Vec3,
    pub masks: [Mask; 8],
}

impl Octants {
    pub fn read(block: Bytes) -> Result<Self> {
        let centre = block.get(0)?;
        anyhow::ensure!(limits::is_sane(centre), "its centre is not usable");
        Ok(Self { centre, masks: block.get(QW)? })
    }

    /// The number of the mask for a camera.
    pub fn index(&self, camera: Vec3) -> usize {
        let beyond = camera.cmpgt(self.centre);
        4 * usize::from(beyond.x) + 2 * usize::from(beyond.y) + usize::from(beyond.z)
    }
}

/// Gives an occlusion bit to the object with an id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MappingRecord {
    pub bit: i32,
    pub id: i32,
    pub span: Span,
}

/// The records that give fragments, ties and mobys their bits.
#[derive(Clone, Debug, Default)]
pub struct Mappings {
    pub tfrags: Vec<MappingRecord>,
    pub ties: Vec<MappingRecord>,
    pub mobys: Vec<MappingRecord>,
}

impl Mappings {
    /// Retail levels have garbage moby records where no moby takes part, so those are read only if `with_mobys`.
    pub fn read(section: Bytes, with_mobys: bool) -> Result<Self> {
        let [tfrags, ties, mobys] = section.get::<[u32; 3]>(0)?.map(|count| count as usize);
        let table = |skipped: usize, count| -> Result<Vec<_>> {
            let rows =
                section.rows(QW + 8 * skipped, limits::check("mapping records", count, limits::INSTANCES)?, 8)?;
            rows.map(|row| Ok(MappingRecord { bit: row.get(0)?, id: row.get(4)?, span: row.span() })).collect()
        };
        Ok(Self {
            tfrags: table(0, tfrags)?,
            ties: table(tfrags, ties)?,
            mobys: table(tfrags + ties, if with_mobys { mobys } else { 0 })?,
        })
    }
}
