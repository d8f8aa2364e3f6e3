//! The masks against what rays can reach: holes, waste, and a verdict on each object that no cell shows.

mod holes;
mod ranking;
mod waste;

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use glam::IVec3;
use serde::{Deserialize, Serialize};

use super::Masks;
use super::data::DataAudit;
use crate::base::progress::Progress;
use crate::level::ray::RayScene;
use crate::level::viewpoint::Viewpoint;
use crate::level::{Kind, Level, ObjectId};
use crate::tools::sight::Sight;
pub use holes::{Holes, Sample};
pub use waste::Waste;

/// Cells times objects. A large retail level has about a hundred million.
const MAX_PAIRS: u64 = 50_000_000_000;

/// Which rays to cast.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RayOptions {
    /// Chooses the sample. One seed always gives one result.
    pub seed: u64,
    /// Scales the number of rays. By default it runs from 4 for a small level to 0.2 for 30,000 cells.
    pub density: Option<f32>,
}

impl RayOptions {
    /// The density for a grid of this many cells. A small level can afford more rays for each.
    pub fn density_for(self, cells: usize) -> f32 {
        self.density.unwrap_or((10.0 * (9_000.0 / cells as f32).powf(1.3)).round().clamp(2.0, 40.0) / 10.0)
    }

    /// The sample that an audit of this many cells takes.
    pub fn sample(self, cells: usize) -> Sample {
        let density = self.density_for(cells);
        Sample { title: "Looking for holes", seed: self.seed, density }
    }
}

/// The holes and the waste that rays found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RayAudit {
    /// `None` until rays have been cast.
    pub sampling: Option<Sampling>,
    /// One for each cell and object, listed or not.
    pub hole_count: usize,
    /// The holes, worst first.
    pub holes: Vec<Hole>,
    /// Each object that has holes, with its worst one; worst first.
    pub objects_with_holes: Vec<HoledObject>,
    /// One for each object that no cell shows.
    pub verdicts: Vec<Verdict>,
    /// What the masks show for nothing.
    pub waste: Waste,
    /// The number of holes in each of the grid's cells.
    #[serde(skip)]
    pub holes_by_cell: Vec<usize>,
}

/// How an audit sampled, so that it can be repeated.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sampling {
    /// The seed that was used.
    pub seed: u64,
    /// The density that was used, whether it was given or not.
    pub density: f32,
    /// The rays that were cast at the scenery in the search for holes.
    pub rays: u64,
    /// Those rays divided by the grid's cells.
    pub rays_per_cell: u64,
    /// Cells that were left out, because no place for a camera was found in them.
    pub buried_cells: usize,
}

/// An object in plain sight from a cell whose mask hides it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hole {
    /// The cell whose mask is wrong.
    pub cell: IVec3,
    /// The object's kind.
    pub kind: Kind,
    /// The object's index among those of its kind.
    pub index: usize,
    /// The share of the game's frame that the object would fill, from 0 to 1.
    pub fill: f32,
    /// The camera is among the backs of faces, in a hall or perhaps in a rock. Such holes rank last.
    pub looks_buried: bool,
    /// It stands in the cell, with the object in the middle of the picture.
    pub camera: Viewpoint,
}

impl Hole {
    /// The object that is missing.
    pub fn object(&self) -> ObjectId {
        ObjectId::new(self.kind, self.index)
    }
}

/// An object that some cells wrongly hide.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct HoledObject {
    /// The hole of it that ranks first.
    #[serde(flatten)]
    pub worst: Hole,
    /// How many cells have a hole for it.
    pub cells: usize,
}

/// Whether an object that no cell shows can be seen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// The object's kind.
    pub kind: Kind,
    /// The object's index among those of its kind.
    pub index: usize,
    /// `None` if it is out of sight.
    pub in_sight_from: Option<IVec3>,
    /// Where to see it from, if it has a place.
    pub camera: Option<Viewpoint>,
}

/// Refuses a level that rays would take hours over.
pub fn check_size(level: &Level, cells: usize) -> Result<()> {
    let objects = level.scenery().len();
    ensure!(cells as u64 * objects as u64 <= MAX_PAIRS, "{cells} cells times {objects} objects is too many for rays");
    Ok(())
}

impl RayAudit {
    pub(super) fn new(
        level: &Level,
        scene: &RayScene,
        data: &DataAudit,
        options: RayOptions,
        progress: &Progress,
    ) -> Result<Self> {
        let Some(grid) = level.occlusion.as_ref().map(|occlusion| &occlusion.grid) else { return Ok(Self::default()) };
        check_size(level, grid.cells.len())?;
        let cells: Vec<IVec3> = grid.cells.iter().map(|cell| cell.at).collect();
        let sight = Sight::new(level, scene, &cells);
        let masks = Masks::of(level);
        let sample = options.sample(cells.len());
        let holes = Holes::find(&sight, &masks, sample, &progress.part(0.0, 0.85))?;
        let rays = sight.rays_cast();

        let mut audit = holes.ranked(&progress.part(0.85, 0.95))?;
        audit.sampling = Some(Sampling {
            seed: sample.seed,
            density: sample.density,
            rays,
            rays_per_cell: rays / cells.len().max(1) as u64,
            buried_cells: holes.buried_cells,
        });
        audit.verdicts = verdicts(level, data, &audit.objects_with_holes);
        audit.waste = Waste::find(&sight, grid, sample.seed, &progress.part(0.95, 1.0))?;
        Ok(audit)
    }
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
