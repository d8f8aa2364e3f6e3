//! What a survey looks for, and what it finds.

use glam::{IVec3, Vec3};

use super::Sight;

/// An object in sight from a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sighting {
    /// In the survey's list.
    pub cell: usize,
    pub object: usize,
    /// In the cell.
    pub eye: Vec3,
    pub point: Vec3,
}

/// What a survey looks for, and where it puts what it finds. Cells are named by their indices in the survey's list.
pub trait Goal: Sync {
    /// How much each object is worth looking for from a corner that these cells share.
    fn interest(&self, cells: &[usize]) -> impl Fn(usize) -> f32;

    fn lacks(&self, cell: usize, object: usize) -> bool;

    /// Whether a sighting is one that it wants.
    fn accepts(&self, sight: &Sight, sighting: &Sighting) -> bool;

    /// Takes in a sighting, and tells whether it is worth following.
    fn record(&mut self, sighting: Sighting) -> bool;
}

/// What was found at one corner of the grid.
pub struct Finds {
    pub corner: IVec3,
    pub sightings: Vec<Sighting>,
    /// The cells in which there was room for an eye.
    pub open_cells: Vec<usize>,
}
