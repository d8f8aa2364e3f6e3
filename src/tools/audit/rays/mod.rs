//! The masks against what rays can reach: holes, waste, and a verdict on each object that no cell shows.

mod holes;
mod waste;

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use glam::IVec3;
use serde::Serialize;

use super::data::DataAudit;
use crate::base::progress::Progress;
use crate::format::occlusion::Grid;
use crate::level::ray::RayScene;
use crate::level::viewpoint::Viewpoint;
use crate::level::{Kind, Level, ObjectId};
use crate::tools::sight::Sight;
pub use waste::{Waste, WastefulCell};

/// Rays from each corner of the grid at density 1.
const SWEEP_RAYS: f32 = 32.0;
const AIMED_RAYS: f32 = 480.0;
/// Cells times objects. A large retail level has about a hundred million.
const MAX_PAIRS: u64 = 50_000_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RayOptions {
    pub seed: u64,
    /// Scales the number of rays. By default it runs from 4 for a small level to 0.2 for 30,000 cells.
    pub density: Option<f32>,
}

/// The holes and the waste that rays found.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct RayAudit {
    pub sampling: Option<Effort>,
    /// One for each cell and object, listed or not.
    pub hole_count: usize,
    /// Worst first.
    pub holes: Vec<Hole>,
    /// Each object that has holes, with its worst one; worst first.
    pub objects_with_holes: Vec<HoledObject>,
    pub verdicts: Vec<Verdict>,
    pub waste: Waste,
    /// The number of holes in each of the grid's cells.
    #[serde(skip)]
    pub holes_by_cell: Vec<usize>,
}

/// How an audit sampled, so that it can be repeated.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Effort {
    pub seed: u64,
    pub density: f32,
    pub rays_per_cell: usize,
    /// Cells that were left out, because every point tried in them is inside geometry.
    pub buried_cells: usize,
}

/// An object in plain sight from a cell whose mask hides it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Hole {
    pub cell: IVec3,
    pub kind: Kind,
    pub index: usize,
    /// The share of the game's frame that the object would fill, from 0 to 1.
    pub fill: f32,
    /// In the cell, with the object in the middle of the picture.
    pub camera: Viewpoint,
}

impl Hole {
    pub fn object(&self) -> ObjectId {
        ObjectId::new(self.kind, self.index)
    }
}

/// An object that some cells wrongly hide.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct HoledObject {
    #[serde(flatten)]
    pub worst: Hole,
    /// How many cells have a hole for it.
    pub cells: usize,
}

/// On an object that no cell shows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Verdict {
    pub kind: Kind,
    pub index: usize,
    /// `None`: out of sight.
    pub in_sight_from: Option<IVec3>,
    pub camera: Option<Viewpoint>,
}

/// How much of the audit is wanted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Depth {
    HolesOnly,
    Full,
}

/// What the searches for holes and for waste share.
struct Caster<'a> {
    level: &'a Level,
    grid: &'a Grid,
    sight: Sight<'a>,
    seed: u64,
    density: f32,
    progress: &'a Progress,
}

impl RayAudit {
    pub(super) fn new(
        level: &Level,
        scene: &RayScene,
        data: &DataAudit,
        options: RayOptions,
        depth: Depth,
        progress: &Progress,
    ) -> Result<Self> {
        let Some(grid) = level.occlusion.as_ref().map(|occlusion| &occlusion.grid) else { return Ok(Self::default()) };
        let (cells, objects) = (grid.cells.len(), level.scenery().len());
        ensure!(
            cells as u64 * objects as u64 <= MAX_PAIRS,
            "{cells} cells times {objects} objects is too many for rays"
        );
        let density = options.density.unwrap_or(usual_density(cells));
        let caster = Caster { level, grid, sight: Sight::new(level, scene), seed: options.seed, density, progress };
        let holes = caster.find_holes(data)?;
        let rays_per_cell = ((SWEEP_RAYS + AIMED_RAYS) * density) as usize;
        let effort = Effort { seed: options.seed, density, rays_per_cell, buried_cells: holes.buried_cells };
        if depth == Depth::HolesOnly {
            return Ok(caster.list(&holes));
        }
        let mut audit = caster.rank(holes)?;
        audit.sampling = Some(effort);
        audit.verdicts = verdicts(level, data, &audit.objects_with_holes);
        audit.waste = caster.waste()?;
        Ok(audit)
    }
}

/// A small level can afford more rays for each cell.
pub(crate) fn usual_density(cells: usize) -> f32 {
    (10.0 * (9_000.0 / cells as f32).powf(1.3)).round().clamp(2.0, 40.0) / 10.0
}

fn verdicts(level: &Level, data: &DataAudit, holed: &[HoledObject]) -> Vec<Verdict> {
    let worst: BTreeMap<ObjectId, Hole> = holed.iter().map(|holed| (holed.worst.object(), holed.worst)).collect();
    let verdict = |id: ObjectId| Verdict {
        kind: id.kind,
        index: id.index,
        in_sight_from: worst.get(&id).map(|hole| hole.cell),
        camera: worst.get(&id).map(|hole| hole.camera).or_else(|| Viewpoint::framing(level.object(id)?.bounds)),
    };
    data.never_visible.ids().map(verdict).collect()
}
