//! The costliest places of a level.

use std::cmp::Reverse;

use glam::{IVec3, Vec3};
use serde::Serialize;

use crate::base::phrases::exact_point;
use crate::base::table::Table;
use crate::format::occlusion::{Cell, Mask, cell_bounds};
use crate::level::LevelCache;
use crate::level::explain::cell_name;
use crate::level::ray::{Ray, RayOptions};
use crate::level::viewpoint::{Viewpoint, rounded, way_to_the_load};

/// How many places are listed unless more are asked for.
pub const USUAL_PLACES: usize = 10;
/// Cells within this many of a costlier place, along each axis, belong to its neighbourhood. That is 24 units.
const NEIGHBOURHOOD: i32 = 6;

/// The costliest cell of a neighbourhood.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Place {
    pub cell: IVec3,
    pub triangles: usize,
    pub objects: usize,
    /// In the cell, facing most of what it draws.
    pub camera: Viewpoint,
}

/// At most `count` places, costliest first. A level with no occlusion has none.
pub fn costliest_places(loaded: &LevelCache, count: usize) -> Vec<Place> {
    let Some(occlusion) = &loaded.level.occlusion else { return Vec::new() };
    let costs = loaded.mask_costs();
    let mut cells: Vec<&Cell> = occlusion.grid.cells.iter().collect();
    cells.sort_by_key(|cell| Reverse(costs[cell.mask].triangles));

    let mut places: Vec<Place> = Vec::new();
    for cell in cells {
        if places.len() == count {
            break;
        }
        if places.iter().all(|place| (place.cell - cell.at).abs().max_element() > NEIGHBOURHOOD) {
            let cost = costs[cell.mask];
            let camera = camera_facing_the_load(loaded, cell.at, &occlusion.grid.masks[cell.mask]);
            places.push(Place { cell: cell.at, triangles: cost.triangles, objects: cost.objects, camera });
        }
    }
    places
}

/// A camera in a cell that looks, about level, the way in which most of a mask's triangles lie.
pub fn camera_facing_the_load(loaded: &LevelCache, cell: IVec3, mask: &Mask) -> Viewpoint {
    let bounds = cell_bounds(cell);
    let ahead = way_to_the_load(&loaded.level, bounds.centre(), mask);
    // Much of a cell can be in the ground or behind a wall, so the eye goes where it sees furthest.
    let clearance = |eye: Vec3| {
        let hit = loaded.rays().cast(&loaded.level, Ray::new(eye, ahead), &RayOptions::default());
        hit.map_or(f32::INFINITY, |hit| hit.distance)
    };
    let upper_corners = bounds.corners().into_iter().filter(|corner| corner.z > bounds.centre().z);
    let eyes = upper_corners.map(|corner| rounded(corner.lerp(bounds.centre(), 0.1)));
    let eye = eyes.max_by(|&a, &b| clearance(a).total_cmp(&clearance(b))).unwrap_or(bounds.centre());
    Viewpoint::facing(eye, ahead)
}

/// One row for each place, with the position that `--at` and `--eye` take.
pub fn table_of_places(places: &[Place]) -> Table {
    let rows = places.iter().map(|place| {
        [
            cell_name(place.cell).into(),
            place.triangles.into(),
            place.objects.into(),
            exact_point(place.camera.eye).into(),
            exact_point(place.camera.look_at).into(),
        ]
    });
    Table::new(["cell", "triangles", "objects", "eye", "look_at"], rows)
}
