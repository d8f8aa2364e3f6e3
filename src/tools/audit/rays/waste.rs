//! What masks show for nothing.

use std::cmp::Reverse;

use anyhow::Result;
use glam::{IVec3, Vec3};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::base::progress::Progress;
use crate::base::random::choose;
use crate::format::occlusion::{ALWAYS_VISIBLE, Cell, Grid, cell_bounds};
use crate::level::bits::Cost;
use crate::level::viewpoint::Viewpoint;
use crate::tools::audit::data::towards_the_load;
use crate::tools::cost::Reach;
use crate::tools::sight::{Sight, random_for};

/// Waste takes a search for every object that a cell shows, so only this many cells get one.
const WASTE_CELLS: usize = 64;

/// What masks show and no ray reaches, in a sample of the cells. Always-visible objects are left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Waste {
    /// The share of the triangles that those cells show, from 0 to 1.
    pub share: f32,
    /// The cells of the sample, worst first.
    pub cells: Vec<WastefulCell>,
}

/// A cell that shows much that no ray from it reached.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WastefulCell {
    /// Where it is in the grid.
    pub cell: IVec3,
    /// What its mask shows.
    pub shown: Cost,
    /// The part of that which no ray reached.
    pub unseen: Cost,
    /// It faces the middle of what is shown.
    pub camera: Viewpoint,
}

impl Waste {
    pub(super) fn find(sight: &Sight, grid: &Grid, seed: u64, progress: &Progress) -> Result<Self> {
        let chosen = choose(grid.cells.iter().copied(), WASTE_CELLS, &mut random_for(seed, IVec3::MIN));
        progress.begin("Looking for waste", chosen.len() as u64);
        let judge = |&cell: &Cell| progress.advance(1).map(|()| waste_in(sight, grid, cell));
        let mut cells: Vec<_> = chosen.par_iter().filter_map(|cell| judge(cell).transpose()).collect::<Result<_>>()?;
        cells.sort_by_key(|cell| Reverse(cell.unseen.triangles));
        let total = |part: fn(&WastefulCell) -> Cost| cells.iter().map(part).sum::<Cost>().triangles as f32;
        Ok(Self { share: total(|cell| cell.unseen) / total(|cell| cell.shown).max(1.0), cells })
    }
}

fn waste_in(sight: &Sight, grid: &Grid, cell: Cell) -> Option<WastefulCell> {
    let level = sight.level;
    let chunk = level.chunk_at(cell_bounds(cell.at).centre());
    let is_shown = |&ordinal: &usize| {
        let object = &level.objects[ordinal];
        let is_loaded = object.triangles > 0 && chunk.is_none_or(|chunk| object.chunk == chunk);
        is_loaded && object.bit() != ALWAYS_VISIBLE && grid.masks[cell.mask].shows(object.bit())
    };
    let eyes: Vec<Vec3> = Reach::eyes_in(cell.at).filter(|&eye| sight.can_hold_camera(eye)).collect();
    if eyes.is_empty() {
        return None;
    }
    let reach = Reach::new(level, sight.rays, eyes);
    let shown = || (0..level.scenery().len()).filter(is_shown);
    let cost = |object: usize| Cost::of(&level.objects[object]);
    Some(WastefulCell {
        cell: cell.at,
        shown: shown().map(cost).sum(),
        unseen: shown().filter(|&object| !reach.reaches(object)).map(cost).sum(),
        camera: towards_the_load(level, grid, cell),
    })
}
