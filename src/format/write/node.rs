//! The nodes that collision and occlusion grids are made of.

use std::collections::BTreeMap;

use super::out::Out;

/// A node of a collision or an occlusion grid: a base, a count, and a slot for each coordinate in between.
pub struct Node {
    pub offset: usize,
    base: i32,
    slot_size: usize,
}

impl Node {
    /// The offset of the slot for a coordinate.
    pub fn slot(&self, coordinate: i32) -> usize {
        self.offset + 4 + self.slot_size * (coordinate - self.base) as usize
    }
}

/// Adds a node with zeroed slots for these children.
pub fn node<T>(grid: &mut Out, children: &BTreeMap<i32, T>, slot_size: usize) -> Node {
    let base = children.keys().next().copied().unwrap_or(0);
    let count = children.keys().next_back().map_or(0, |last| last + 1 - base);
    let offset = grid.block(4, &[base as u16, count as u16]) as usize;
    grid.0.resize(grid.len() + slot_size * count as usize, 0);
    Node { offset, base, slot_size }
}
