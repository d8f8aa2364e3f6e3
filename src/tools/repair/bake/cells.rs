//! Where a camera that follows a player can go.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use glam::{IVec2, IVec3, Vec3};

use crate::base::groups::Groups;
use crate::base::limits;
use crate::format::occlusion::{CELL_SIZE, Grid, cell_of, cell_order};
use crate::level::ground::{CAMERA_HEIGHTS, MIN_UPWARD, walkable_triangles};
use crate::level::{Kind, Level};

/// Cells above the ground, and to each side of it, that a jump or a swinging camera reaches.
const RISE: i32 = 2;
const SWING: i32 = 1;
/// The highest ledge that a player gets onto from the ground beside it, with a double jump.
const MAX_LEDGE: f32 = 4.0;
/// Ground that is no higher than this above an upper floor continues that floor.
const MAX_STEP: f32 = 1.0;

/// The heights of the ground that has cells, in one column of the grid.
struct Floors {
    lowest: f32,
    highest: f32,
}

impl Floors {
    /// An upper floor may be a roof that is out of reach itself, so no jump starts from it.
    fn lead_to(&self, height: f32) -> bool {
        height <= self.lowest + MAX_LEDGE || height <= self.highest + MAX_STEP
    }
}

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

/// The cells for a camera above walkable ground that has none. The tops of walls and roofs get none: they are the
/// patches that lie beside ground with cells, and everywhere too high above it.
pub fn missing_floor_cells(level: &Level, grid: &Grid) -> Result<Vec<IVec3>> {
    // The ground with cells in each column, and the height of the ground under each cell that is missing.
    let mut covered: HashMap<IVec2, Floors> = HashMap::new();
    let mut bare: BTreeMap<[i32; 3], f32> = BTreeMap::new();
    for triangle in walkable_triangles(level) {
        for point in points_on(triangle) {
            let above = CAMERA_HEIGHTS.map(|height| cell_of(point + Vec3::Z * height));
            if above.iter().any(|&cell| grid.find(cell).is_some()) {
                let floors = covered.entry(above[0].truncate()).or_insert(Floors { lowest: point.z, highest: point.z });
                floors.lowest = floors.lowest.min(point.z);
                floors.highest = floors.highest.max(point.z);
            } else {
                bare.extend(above.map(|cell| (cell.to_array(), point.z)));
            }
        }
        limits::check("cells", bare.len().max(covered.len()), limits::BAKED_CELLS)?;
    }

    let bare: Vec<([i32; 3], f32)> = bare.into_iter().collect();
    let mut patches = Groups::new(bare.len());
    for (index, &(cell, _)) in bare.iter().enumerate() {
        for step in (0..27).map(|i| IVec3::new(i % 3, i / 3 % 3, i / 9) - 1) {
            let beside = IVec3::from(cell).saturating_add(step).to_array();
            if let Ok(other) = bare.binary_search_by_key(&beside, |&(cell, _)| cell) {
                patches.join(index, other);
            }
        }
    }
    let mut cells = BTreeSet::new();
    for patch in patches.split(0..bare.len()) {
        let mut ways_up = Vec::new();
        for &index in &patch {
            let (cell, height) = bare[index];
            let columns = (0..9).map(|i| IVec3::from(cell).truncate().saturating_add(IVec2::new(i % 3, i / 3) - 1));
            ways_up.extend(columns.filter_map(|column| Some(covered.get(&column)?.lead_to(height))));
        }
        if ways_up.is_empty() || ways_up.contains(&true) {
            cells.extend(patch.iter().map(|&index| cell_order(bare[index].0.into())));
        }
    }
    Ok(in_grid_order(cells))
}

/// The cells above and beside the walkable collision. A level with none gets them above its level terrain and ties.
pub fn cells_above_ground(level: &Level) -> Result<Vec<IVec3>> {
    let mut ground: Vec<[Vec3; 3]> = walkable_triangles(level).collect();
    if ground.is_empty() {
        let bounds = level.playable_bounds();
        for object in level.scenery().iter().filter(|object| matches!(object.id.kind, Kind::Tfrag | Kind::Tie)) {
            let meshes = level.mesh_model(object).into_iter().flat_map(|model| model.lods.first());
            for (_, corners) in meshes.flat_map(|mesh| mesh.triangles()) {
                let upward = object.matrix.transform_vector3(corners[0].normal).normalize_or_zero().z;
                let corners = corners.map(|corner| object.matrix.transform_point3(corner.position));
                if upward >= MIN_UPWARD && bounds.contains(corners[0]) {
                    ground.push(corners);
                }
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
