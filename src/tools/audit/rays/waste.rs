//! What masks show for nothing.

use std::cmp::Reverse;

use anyhow::Result;
use glam::IVec3;
use rayon::prelude::*;
use serde::Serialize;

use super::Caster;
use crate::format::occlusion::{ALWAYS_VISIBLE, Cell, cell_bounds};
use crate::level::bits::Cost;
use crate::level::viewpoint::Viewpoint;
use crate::tools::audit::data::towards_the_load;
use crate::tools::sight::{RayOrigin, WhenUnsure, random_for};

/// Waste takes a search for every object that a cell shows, so only this many cells get one.
const WASTE_CELLS: usize = 64;

/// What masks show and no ray reaches, in a sample of the cells. Always-visible objects are left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Waste {
    /// Of the triangles that those cells show, from 0 to 1.
    pub share: f32,
    /// Worst first.
    pub cells: Vec<WastefulCell>,
}

/// A cell that shows much that no ray from it reached.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct WastefulCell {
    pub cell: IVec3,
    pub shown: Cost,
    pub unseen: Cost,
    pub camera: Viewpoint,
}

impl Caster<'_> {
    pub(super) fn waste(&self) -> Result<Waste> {
        let sample = random_for(self.seed, IVec3::MIN).choose_multiple(self.grid.cells.iter().copied(), WASTE_CELLS);
        self.progress.begin("Looking for waste", sample.len() as u64);
        let judge = |&cell: &Cell| self.progress.advance(1).map(|()| self.waste_in(cell));
        let mut cells: Vec<_> = sample.par_iter().filter_map(|cell| judge(cell).transpose()).collect::<Result<_>>()?;
        cells.sort_by_key(|cell| Reverse(cell.unseen.triangles));
        let total = |part: fn(&WastefulCell) -> Cost| cells.iter().map(part).sum::<Cost>().triangles as f32;
        Ok(Waste { share: total(|cell| cell.unseen) / total(|cell| cell.shown).max(1.0), cells })
    }

    fn waste_in(&self, cell: Cell) -> Option<WastefulCell> {
        let (mask, chunk) = (&self.grid.masks[cell.mask], self.level.chunk_at(cell_bounds(cell.at).centre()));
        let is_shown = |&slot: &usize| {
            let object = &self.level.objects[slot];
            let is_loaded = object.triangles > 0 && chunk.is_none_or(|chunk| object.chunk == chunk);
            is_loaded && object.bit() != ALWAYS_VISIBLE && mask.shows(object.bit())
        };
        let bounds = cell_bounds(cell.at);
        let eyes = bounds.corners().into_iter().chain([bounds.centre()]).map(|eye| eye.lerp(bounds.centre(), 0.03));
        let eyes = eyes.filter(|&eye| !self.sight.is_buried(eye, WhenUnsure::Buried));
        let mut lookouts: Vec<RayOrigin> = eyes.map(|eye| RayOrigin::new(&self.sight, eye)).collect();
        if lookouts.is_empty() {
            return None;
        }
        let mut random = random_for(self.seed, cell.at);
        let is_unseen = |&object: &usize| {
            !(0..(24.0 * self.density.max(1.0)) as usize).any(|number| {
                let eye = number % lookouts.len();
                self.sight.point_on(object, &mut random).is_some_and(|point| lookouts[eye].sees(object, point))
            })
        };
        let shown = || (0..self.level.scenery().len()).filter(is_shown);
        let cost = |object: usize| Cost::of(&self.level.objects[object]);
        Some(WastefulCell {
            cell: cell.at,
            shown: shown().map(cost).sum(),
            unseen: shown().filter(is_unseen).map(cost).sum(),
            camera: towards_the_load(self.level, self.grid, cell),
        })
    }
}
