//! What a survey looks for, and what it finds.

use glam::{IVec3, Vec3};

use super::Sight;

/// An object in sight from a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sighting {
    /// The cell's index.
    pub cell: usize,
    /// The object's ordinal.
    pub object: usize,
    /// It lies in the cell, unless the eyes were placed with a margin.
    pub eye: Vec3,
    /// The point of the object that was seen.
    pub point: Vec3,
}

/// What a survey looks for, and where it puts what it finds.
pub trait Goal: Sync {
    /// How much each object is worth looking for from a corner that these cells share.
    fn interest(&self, cells: Vec<usize>) -> impl Fn(usize) -> f32;

    /// Whether it would be news that a cell sees an object.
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

impl Finds {
    pub fn new(corner: IVec3) -> Self {
        Self { corner, sightings: Vec::new(), open_cells: Vec::new() }
    }
}

/// The cells that the object which is being looked for has just been found from. The goal learns of them only later.
#[derive(Default)]
pub struct FoundFrom(Vec<usize>);

impl FoundFrom {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, cell: usize) {
        self.0.push(cell);
    }

    pub fn has(&self, cell: usize) -> bool {
        self.0.contains(&cell)
    }

    /// Whether a cell still lacks the object.
    pub fn leaves_open(&self, goal: &impl Goal, cell: usize, object: usize) -> bool {
        goal.lacks(cell, object) && !self.has(cell)
    }
}
