//! Where a camera that follows a player can go.

use std::collections::BTreeSet;

use anyhow::Result;
use glam::{IVec3, Vec3};

use crate::base::limits;
use crate::format::occlusion::{CELL_SIZE, Grid, cell_of, cell_order};
use crate::level::ground::{CAMERA_HEIGHTS, MIN_UPWARD, walkable_triangles};
use crate::level::{Kind, Level};

/// Cells above the ground, and to each side of it, that a jump or a swinging camera reaches.
const RISE: i32 = 2;
const SWING: i32 = 1;

/// A triangle's centre, and points of it less than half a cell apart.
fn points_on([a, b, c]: [Vec3; 3]) -> impl Iterator<Item = Vec3> {
    let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
    let steps = (2.0 * longest / CELL_SIZE).ceil().clamp(1.0, 256.0) as u16;
    let rows = (0..steps).flat_map(move |row| (0..steps - row).map(move |column| [row, column]));
    let point = move |at: [u16; 2]| {
        let [u, v] = at.map(|step| (f32::from(step) + 1.0 / 3.0) / f32::from(steps));
        a + (b - a) * u + (c - a) * v
    };
    rows.map(point).chain([(a + b + c) / 3.0])
}

/// The format has no cells below zero.
fn in_grid_order(cells: BTreeSet<[i32; 3]>) -> Vec<IVec3> {
    let cells = cells.into_iter().map(|[z, y, x]| IVec3::new(x, y, z));
    cells.filter(|cell| cell.min_element() >= 0 && cell.max_element() < 0xFFFF).collect()
}

/// The cells for a camera above walkable ground that has none.
pub fn missing_floor_cells(level: &Level, grid: &Grid) -> Result<Vec<IVec3>> {
    let mut cells = BTreeSet::new();
    for triangle in walkable_triangles(level) {
        for point in points_on(triangle) {
            let above = CAMERA_HEIGHTS.map(|height| cell_of(point + Vec3::Z * height));
            if above.iter().all(|&cell| grid.find(cell).is_none()) {
                cells.extend(above.map(cell_order));
            }
        }
        limits::check("cells", cells.len(), limits::BAKED_CELLS)?;
    }
    Ok(in_grid_order(cells))
}

/// The cells above and beside the walkable collision. A level with none gets them above its level terrain and ties.
pub fn camera_space(level: &Level) -> Result<Vec<IVec3>> {
    let mut ground: Vec<[Vec3; 3]> = walkable_triangles(level).collect();
    if ground.is_empty() {
        let bounds = level.playable_bounds();
        for object in level.scenery().iter().filter(|object| matches!(object.id.kind, Kind::Tfrag | Kind::Tie)) {
            let meshes = level.mesh_model(object).into_iter().flat_map(|model| model.lods.first());
            for (_, corners) in meshes.flat_map(|mesh| mesh.triangles()) {
                let upward = object.matrix.transform_vector3(corners[0].normal).normalize_or_zero().z;
                let corners = corners.map(|corner| object.matrix.transform_point3(corner.position));
                ground.extend((upward >= MIN_UPWARD && bounds.contains(corners[0])).then_some(corners));
            }
        }
    }
    let mut floor = BTreeSet::new();
    for triangle in ground {
        floor.extend(points_on(triangle).map(|point| cell_order(cell_of(point + Vec3::Z * 0.5))));
        limits::check("cells", floor.len(), limits::BAKED_CELLS)?;
    }
    let mut cells = BTreeSet::new();
    for [z, y, x] in floor {
        for up in 0..=RISE {
            for north in -SWING..=SWING {
                cells.extend((-SWING..=SWING).map(|east| [z + up, y + north, x + east]));
            }
        }
        limits::check("cells", cells.len(), limits::BAKED_CELLS)?;
    }
    Ok(in_grid_order(cells))
}
