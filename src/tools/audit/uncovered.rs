//! Ground that a player could stand on, with no cell above it for the camera.

use std::collections::BTreeMap;

use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::format::mesh::triangle_area;
use crate::format::occlusion::{Grid, cell_of};
use crate::level::Level;
use crate::level::ground::{CAMERA_HEIGHTS, walkable_triangles};
use crate::level::viewpoint::{Viewpoint, rounded};

/// One connected patch.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Uncovered {
    /// One of the missing cells, near the middle.
    pub cell: IVec3,
    pub missing_cells: usize,
    /// In square units.
    pub area: f32,
    pub camera: Viewpoint,
}

/// The ground under one missing cell.
#[derive(Clone, Copy)]
struct Tile {
    point: Vec3,
    area: f32,
}

pub(super) fn find(level: &Level, grid: &Grid) -> Vec<Uncovered> {
    let mut tiles = BTreeMap::new();
    for corners in walkable_triangles(level) {
        let point = corners.iter().sum::<Vec3>() / 3.0;
        let above = CAMERA_HEIGHTS.map(|height| cell_of(point + Vec3::Z * height));
        if above.iter().all(|&cell| grid.find(cell).is_none()) {
            tiles.entry(above[0].to_array()).or_insert(Tile { point, area: 0.0 }).area += triangle_area(corners);
        }
    }
    let mut patches = Vec::new();
    while let Some(first) = tiles.pop_first() {
        let (mut patch, mut next) = (vec![first], 0);
        while let Some(&(cell, _)) = patch.get(next) {
            let around = (0..27).map(|i| IVec3::from(cell) + IVec3::new(i % 3, i / 3 % 3, i / 9) - 1);
            patch.extend(around.filter_map(|cell| tiles.remove_entry(&cell.to_array())));
            next += 1;
        }
        patches.extend(summarise(&patch));
    }
    patches.sort_by(|a, b| b.area.total_cmp(&a.area));
    patches
}

fn summarise(patch: &[([i32; 3], Tile)]) -> Option<Uncovered> {
    let middle = patch.iter().map(|(_, tile)| tile.point).sum::<Vec3>() / patch.len() as f32;
    let off_middle = |tile: &Tile| tile.point.distance_squared(middle);
    let &(cell, Tile { point, .. }) = patch.iter().min_by(|a, b| off_middle(&a.1).total_cmp(&off_middle(&b.1)))?;
    Some(Uncovered {
        cell: cell.into(),
        missing_cells: patch.len(),
        area: patch.iter().map(|(_, tile)| tile.area).sum(),
        camera: Viewpoint::new(rounded(point + Vec3::new(0.0, -6.0, 6.0)), rounded(point)),
    })
}
