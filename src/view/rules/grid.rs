//! The occlusion grid and the octant override, as things to look at.

use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;

use glam::{Affine3A, IVec3, Mat3, Vec3};

use super::outlines::{Line, Pen};
use super::surfaces::{FaceVertex, push_face};
use super::{Scene, colours};
use crate::format::mesh::Bounds;
use crate::format::occlusion::{Cell, Grid, cell_bounds, cell_of};
use crate::level::bits::Cost;
use crate::view::{GridView, Layer};

/// Cells each way from the camera's that count as near.
const NEAR: IVec3 = IVec3::new(3, 3, 1);

/// All that the grid's picture depends on.
#[derive(Clone, Default, PartialEq)]
pub struct GridLook {
    pub mode: GridView,
    cell: Option<IVec3>,
    /// The layer of the slice, or the top one of the heat map.
    layer: i32,
    bits: Vec<u16>,
    octants: bool,
}

/// From the least to the most that any of the masks in use shows.
pub fn cost_range(grid: &Grid, costs: &[Cost], measure: impl Fn(Cost) -> usize) -> RangeInclusive<usize> {
    let values = grid.cells.iter().map(|cell| measure(costs[cell.mask]));
    values.clone().min().unwrap_or(0)..=values.max().unwrap_or(0)
}

pub fn share_of(range: &RangeInclusive<usize>, value: usize) -> f32 {
    (value - range.start()) as f32 / (range.end() - range.start()).max(1) as f32
}

pub fn extent(grid: &Grid) -> Bounds {
    grid.cells.iter().fold(Bounds::EMPTY, |all, cell| all.union(cell_bounds(cell.at)))
}

/// The cells at one height.
pub fn layer(grid: &Grid, z: i32) -> &[Cell] {
    &grid.cells[grid.cells.partition_point(|cell| cell.at.z < z)..grid.cells.partition_point(|cell| cell.at.z <= z)]
}

impl Scene<'_> {
    /// The layer of cells that the slice shows: the chosen one, or the nearest to the camera that exists.
    pub fn slice_layer(&self) -> i32 {
        let wanted = cell_of(Vec3::splat(self.view.occlusion.slice.unwrap_or(self.view.standpoint().z))).z;
        match self.level.occlusion.as_ref().map(|occlusion| &occlusion.grid.cells[..]) {
            Some([lowest, .., highest]) => wanted.clamp(lowest.at.z, highest.at.z),
            _ => wanted,
        }
    }

    /// The distinct bits of the selection.
    pub fn selected_bits(&self) -> Vec<u16> {
        let objects = self.selected().map(|ordinal| &self.level.objects[ordinal]);
        let mut bits: Vec<_> =
            objects.filter(|object| object.id.kind.is_scenery()).map(|object| object.bit()).collect();
        bits.sort_unstable();
        bits.dedup();
        bits
    }

    pub fn grid_look(&self) -> GridLook {
        let is_of_the_level = self.view.previewed_class.is_none();
        let mode = if is_of_the_level { self.view.occlusion.grid } else { GridView::Off };
        GridLook {
            mode,
            cell: matches!(mode, GridView::Cell | GridView::Near | GridView::Slice)
                .then(|| cell_of(self.view.standpoint())),
            layer: if matches!(mode, GridView::Slice | GridView::Heat) { self.slice_layer() } else { 0 },
            bits: if mode == GridView::Seeing { self.selected_bits() } else { Vec::new() },
            octants: self.view.layers.has(Layer::Octants) && is_of_the_level,
        }
    }
}

impl GridLook {
    pub fn build(&self, scene: &Scene) -> (Vec<Line>, Vec<FaceVertex>) {
        let (mut lines, mut faces) = (Vec::new(), Vec::new());
        let Some(occlusion) = &scene.level.occlusion else { return (lines, faces) };
        let grid = &occlusion.grid;
        match self.mode {
            GridView::Off | GridView::Cell => {}
            GridView::Near => self.near(grid, &mut lines),
            GridView::Slice => heat(scene, grid, layer(grid, self.layer).iter().copied(), 150, &mut faces),
            GridView::Heat => heat(scene, grid, self.costliest_of_columns(scene, grid), 170, &mut faces),
            GridView::Seeing => self.seeing(grid, &mut faces),
        }
        if let Some(cell) = self.cell.and_then(|at| grid.find(at)) {
            Pen::bold(&mut lines, colours::CELL).bounds(cell_bounds(cell.at));
        }
        if let Some(octants) = &occlusion.octants
            && self.octants
        {
            let place = Affine3A::from_translation(octants.centre);
            let reach = Affine3A::from_scale(Vec3::splat(scene.level.bounds().radius().max(8.0)));
            for (axis, colour) in [[240, 90, 90], [110, 220, 110], [110, 150, 255]].into_iter().enumerate() {
                let [x, y, z] = [1, 2, 0].map(|step| Vec3::AXES[(axis + step) % 3]);
                Pen::new(&mut lines, colour).lattice(place * reach * Affine3A::from_mat3(Mat3::from_cols(x, y, z)), 8);
            }
            Pen::bold(&mut lines, colours::WHITE).diamond(octants.centre, 0.8);
        }
        (lines, faces)
    }

    fn near(&self, grid: &Grid, lines: &mut Vec<Line>) {
        let Some(centre) = self.cell else { return };
        let layers = (centre.z - NEAR.z..=centre.z + NEAR.z).flat_map(|z| layer(grid, z));
        let mut pen = Pen { width: 1.0, behind: 0.0, ..Pen::new(lines, colours::scaled(colours::CELL, 0.8)) };
        for cell in layers.filter(|cell| (cell.at - centre).abs().cmple(NEAR).all()) {
            pen.bounds(cell_bounds(cell.at));
        }
    }

    fn costliest_of_columns(&self, scene: &Scene, grid: &Grid) -> impl Iterator<Item = Cell> + use<> {
        let costs = scene.loaded.mask_costs();
        let mut columns = BTreeMap::new();
        for &cell in grid.cells.iter().take_while(|cell| cell.at.z <= self.layer) {
            let best = columns.entry((cell.at.y, cell.at.x)).or_insert(cell);
            if costs[cell.mask].triangles > costs[best.mask].triangles {
                *best = cell;
            }
        }
        columns.into_values()
    }

    /// Only the skin of the volume, which keeps tens of thousands of cells cheap and legible.
    fn seeing(&self, grid: &Grid, faces: &mut Vec<FaceVertex>) {
        let sees = |cell: &&Cell| self.bits.iter().any(|&bit| grid.masks[cell.mask].shows(bit));
        let inside: HashSet<IVec3> = grid.cells.iter().filter(sees).map(|cell| cell.at).collect();
        for cell in grid.cells.iter().filter(|cell| inside.contains(&cell.at)) {
            let bounds = cell_bounds(cell.at);
            for (axis, side) in (0..3).flat_map(|axis| [(axis, -1), (axis, 1)]) {
                if !inside.contains(&(cell.at + IVec3::AXES[axis] * side)) {
                    let [out, u, v] = [0, 1, 2].map(|step| Vec3::AXES[(axis + step) % 3] * bounds.size() / 2.0);
                    let corners =
                        [-u - v, u - v, u + v, v - u].map(|offset| bounds.centre() + out * side as f32 + offset);
                    push_face(faces, &corners, colours::with_alpha(colours::DRAWN, 44), false);
                }
            }
        }
    }
}

/// A tile near the floor of each cell, so that a camera inside the slice looks down on it.
fn heat(scene: &Scene, grid: &Grid, cells: impl Iterator<Item = Cell>, alpha: u8, faces: &mut Vec<FaceVertex>) {
    let costs = scene.loaded.mask_costs();
    let range = cost_range(grid, costs, |cost| cost.triangles);
    for cell in cells {
        let (low, high) = (cell_bounds(cell.at).min + Vec3::Z * 0.05, cell_bounds(cell.at).max);
        let corners = [low, low.with_x(high.x), high.with_z(low.z), low.with_y(high.y)];
        let colour = colours::heat(share_of(&range, costs[cell.mask].triangles));
        push_face(faces, &corners, colours::with_alpha(colour, alpha), false);
    }
}
