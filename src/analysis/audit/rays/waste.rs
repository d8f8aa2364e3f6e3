//! What masks show for nothing.

use std::cmp::Reverse;
use std::collections::HashSet;

use anyhow::Result;
use glam::IVec3;
use rayon::prelude::*;
use serde::Serialize;

use super::Caster;
use crate::analysis::Viewpoint;
use crate::analysis::audit::data::towards_the_load;
use crate::analysis::bits::Cost;
use crate::analysis::sight::Sampling;
use crate::format::occlusion::{ALWAYS_VISIBLE, Cell, cell_bounds};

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

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct WastefulCell {
    pub cell: IVec3,
    pub shown: Cost,
    pub unseen: Cost,
    pub camera: Viewpoint,
}

impl Caster<'_> {
    pub(super) fn waste(&self) -> Result<Waste> {
        let sample = self.sampling.random(IVec3::MIN).choose_multiple(self.grid.cells.iter().copied(), WASTE_CELLS);
        self.progress.begin("Looking for waste", sample.len() as u64);
        let judge = |&cell: &Cell| self.progress.advance(1).map(|()| self.waste_in(cell));
        let mut cells: Vec<_> = sample.par_iter().filter_map(|cell| judge(cell).transpose()).collect::<Result<_>>()?;
        cells.sort_by_key(|cell| Reverse(cell.unseen.triangles));
        let total = |part: fn(&WastefulCell) -> Cost| cells.iter().map(part).sum::<Cost>().triangles as f32;
        Ok(Waste { share: total(|cell| cell.unseen) / total(|cell| cell.shown).max(1.0), cells })
    }

    fn waste_in(&self, cell: Cell) -> Option<WastefulCell> {
        let (mask, chunk) = (&self.grid.masks[cell.mask], self.level.chunk_at(cell_bounds(cell.at).centre()));
        let is_shown = |place: usize| {
            let object = &self.level.objects[place];
            let is_loaded = object.triangles > 0 && chunk.is_none_or(|chunk| object.chunk == chunk);
            is_loaded && self.bits[place] != ALWAYS_VISIBLE && mask.shows(self.bits[place])
        };
        let thorough = Sampling { aimed_rays: usize::MAX, ..self.sampling };
        let seen = self.sight.look(cell.at, &thorough, |object| f32::from(is_shown(object)))?;
        let seen: HashSet<usize> = seen.iter().map(|glimpse| glimpse.object).collect();
        let shown = || (0..self.bits.len()).filter(|&object| is_shown(object));
        let cost = |object: usize| Cost::of(&self.level.objects[object]);
        Some(WastefulCell {
            cell: cell.at,
            shown: shown().map(cost).sum(),
            unseen: shown().filter(|object| !seen.contains(object)).map(cost).sum(),
            camera: towards_the_load(self.level, self.grid, cell),
        })
    }
}
