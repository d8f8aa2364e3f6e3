//! A level's occlusion in a form that is easy to change, and to check again after each change.

use crate::format::occlusion::Mask;
use crate::level::Level;

/// A mask for each cell of a [`Sight`](crate::tools::sight::Sight), and a bit for each piece of scenery.
#[derive(Clone, Debug, PartialEq)]
pub struct Masks {
    /// The masks, in the order of the cells.
    pub of_cells: Vec<Mask>,
    /// The bits, by the objects' ordinals.
    pub bits: Vec<u16>,
}

impl Masks {
    /// The level's own, in the order of its grid's cells.
    pub fn of(level: &Level) -> Self {
        let grids = level.occlusion.iter().map(|occlusion| &occlusion.grid);
        Self {
            of_cells: grids.flat_map(|grid| grid.cells.iter().map(|cell| grid.masks[cell.mask])).collect(),
            bits: level.scenery().iter().map(|object| object.bit()).collect(),
        }
    }

    /// Whether a cell shows an object.
    pub fn shows(&self, cell: usize, object: usize) -> bool {
        self.of_cells[cell].shows(self.bits[object])
    }

    /// Makes a cell show an object, and whatever shares its bit.
    pub fn show(&mut self, cell: usize, object: usize) {
        if !self.shows(cell, object) {
            self.of_cells[cell].set(self.bits[object]);
        }
    }
}
