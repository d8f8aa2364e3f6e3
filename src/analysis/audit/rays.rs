//! The masks against what rays can reach: holes, waste, and a verdict on each object that no cell shows.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use anyhow::{Result, ensure};
use glam::IVec3;
use rayon::prelude::*;
use serde::Serialize;

use super::data::{DataAudit, towards_the_load};
use crate::analysis::Viewpoint;
use crate::analysis::bits::Cost;
use crate::analysis::sight::{Glimpse, Sampling, Sight};
use crate::format::occlusion::{ALWAYS_VISIBLE, Cell, Grid, Mask, cell_bounds};
use crate::level::ray::RayScene;
use crate::level::{Kind, Level, ObjectId};
use crate::progress::Progress;

/// Holes past this many are counted but not listed. Each object's worst is always listed.
pub const MOST_HOLES: usize = 100_000;
/// The holes whose size is measured and not only guessed, besides each object's worst.
const MEASURED_HOLES: usize = 2000;
/// Waste takes a search for every object that a cell shows, so only this many cells get one.
const WASTE_CELLS: usize = 64;
/// Rays at density 1 for each object that no cell shows.
const VERDICT_RAYS: f32 = 1024.0;
/// Cells times objects. A large retail level has about a hundred million.
const MOST_PAIRS: usize = 50_000_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RayOptions {
    pub seed: u64,
    /// See [`Sampling::new`]. By default it is 1 for a level of 30,000 cells, and up to 4 for a smaller one.
    pub density: Option<f32>,
}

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

struct Caster<'a> {
    level: &'a Level,
    grid: &'a Grid,
    sight: Sight<'a>,
    sampling: Sampling,
    density: f32,
    /// Of each piece of scenery.
    bits: Vec<u16>,
    progress: &'a Progress,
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
        let (cells, objects) = (grid.cells.len(), level.scenery().len());
        ensure!(cells * objects <= MOST_PAIRS, "{cells} cells times {objects} objects is too many for rays");
        let density = options.density.unwrap_or((300_000.0 / cells as f32).round().clamp(2.0, 40.0) / 10.0);
        let sampling = Sampling::new(options.seed, density);
        let bits = level.scenery().iter().map(|object| object.bit()).collect();
        let caster = Caster { level, grid, sight: Sight::new(level, scene), sampling, density, bits, progress };

        let mut tally = Tally::default();
        progress.begin("Looking for holes", cells as u64);
        for batch in grid.cells.chunks(2048) {
            let found: Vec<_> = batch.par_iter().map(|&cell| caster.holes_in(cell)).collect::<Result<_>>()?;
            found.into_iter().for_each(|holes| tally.add_cell(holes));
        }
        let unseen: Vec<_> = data.never_visible.ids().filter(|id| !tally.objects.contains_key(id)).collect();
        progress.begin("Looking for objects that no cell shows", unseen.len() as u64);
        let spotted: Vec<_> = unseen.par_iter().map(|&id| caster.search_for(id)).collect::<Result<_>>()?;
        for (cell, hole) in spotted.into_iter().flatten() {
            tally.by_cell[cell] += 1;
            tally.add(hole);
        }

        let rays_per_cell = sampling.sweep_rays + sampling.aimed_rays;
        let effort = Effort { seed: options.seed, density, rays_per_cell, buried_cells: tally.buried };
        let mut audit = tally.rank(&caster)?;
        audit.sampling = Some(effort);
        audit.verdicts = verdicts(level, data, &audit.objects_with_holes);
        audit.waste = caster.waste()?;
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

impl Caster<'_> {
    /// `None` for a buried cell.
    fn holes_in(&self, cell: Cell) -> Result<Option<Vec<Hole>>> {
        self.progress.advance(1)?;
        let (mask, centre) = (&self.grid.masks[cell.mask], cell_bounds(cell.at).centre());
        // What the cell next door shows is the likeliest to be in sight from this one.
        let sides = IVec3::AXES.into_iter().flat_map(|axis| [cell.at + axis, cell.at - axis]);
        let next_door = sides
            .filter_map(|at| self.grid.find(at))
            .fold(Mask::NONE, |all, cell| all.union(&self.grid.masks[cell.mask]));
        let interest = |object: usize| match self.bits[object] {
            bit if mask.shows(bit) || !self.sight.is_in_range(object, centre) => 0.0,
            bit if next_door.shows(bit) => 6.0,
            _ => 1.0,
        };
        let Some(seen) = self.sight.look(cell.at, &self.sampling, interest) else { return Ok(None) };
        let mut random = self.sampling.random(!cell.at);
        let hidden = seen.into_iter().filter(|glimpse| !mask.shows(self.bits[glimpse.object]));
        let confirm = |first: Glimpse| {
            // The first ray may have met the very edge of something large.
            let retries = (0..3).filter_map(|_| self.sight.spot(cell.at, first.object, &mut random));
            let plain = [first].into_iter().chain(retries).find(|glimpse| self.is_hole(glimpse))?;
            Some(self.hole(cell.at, Glimpse { fill: first.fill, ..plain }))
        };
        Ok(Some(hidden.filter_map(confirm).collect()))
    }

    fn is_hole(&self, glimpse: &Glimpse) -> bool {
        self.sight.is_in_range(glimpse.object, glimpse.view.eye) && self.sight.is_plain(glimpse)
    }

    fn hole(&self, cell: IVec3, glimpse: Glimpse) -> Hole {
        let ObjectId { kind, index } = self.level.objects[glimpse.object].id;
        Hole { cell, kind, index, fill: glimpse.fill, camera: glimpse.view }
    }

    /// Aims at one object from all over the grid, the nearer cells most. Gives the cell's place in the grid too.
    fn search_for(&self, id: ObjectId) -> Result<Option<(usize, Hole)>> {
        self.progress.advance(1)?;
        let has_mesh = |&object: &usize| self.level.objects[object].triangles > 0;
        let Some(object) = self.level.position_of(id).filter(has_mesh) else { return Ok(None) };
        let (centre, cells) = (self.level.objects[object].bounds.centre(), &self.grid.cells);
        let mut random = self.sampling.random(IVec3::new(object as i32, -1, 0));
        let distance = |&cell: &usize| cell_bounds(cells[cell].at).centre().distance_squared(centre);
        let attempt = |number: usize| {
            let draws = (0..1 << (number % 11)).map(|_| random.usize(..cells.len()));
            let cell = draws.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
            let glimpse = self.sight.spot(cells[cell].at, object, &mut random).filter(|seen| self.is_hole(seen))?;
            Some((cell, self.hole(cells[cell].at, glimpse)))
        };
        Ok((0..(VERDICT_RAYS * self.density) as usize).find_map(attempt))
    }

    fn measure(&self, hole: &mut Hole) -> Result<()> {
        let object = self.level.range_of(hole.kind).start + hole.index;
        hole.fill = self.sight.measure(&Glimpse { object, view: hole.camera, fill: hole.fill });
        self.progress.advance(1)
    }

    fn waste(&self) -> Result<Waste> {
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
            let is_loaded = object.triangles > 0
                && (object.id.kind != Kind::Tfrag || chunk.is_none_or(|chunk| object.chunk == chunk));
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

/// The holes so far, in bounded memory.
#[derive(Default)]
struct Tally {
    objects: BTreeMap<ObjectId, HoledObject>,
    /// Those that are not an object's worst.
    others: Vec<Hole>,
    by_cell: Vec<usize>,
    buried: usize,
}

fn sort_worst_first(holes: &mut [Hole]) {
    holes.sort_by(|a, b| b.fill.total_cmp(&a.fill));
}

impl Tally {
    fn add_cell(&mut self, holes: Option<Vec<Hole>>) {
        self.buried += usize::from(holes.is_none());
        self.by_cell.push(holes.as_ref().map_or(0, Vec::len));
        holes.into_iter().flatten().for_each(|hole| self.add(hole));
        if self.others.len() > 2 * MOST_HOLES {
            self.keep_worst();
        }
    }

    fn add(&mut self, hole: Hole) {
        let holed = self.objects.entry(hole.object()).or_insert(HoledObject { worst: hole, cells: 0 });
        holed.cells += 1;
        if holed.cells > 1 {
            self.others.push(if hole.fill > holed.worst.fill {
                std::mem::replace(&mut holed.worst, hole)
            } else {
                hole
            });
        }
    }

    fn keep_worst(&mut self) {
        sort_worst_first(&mut self.others);
        self.others.truncate(MOST_HOLES.saturating_sub(self.objects.len()));
    }

    /// Measures the holes that are likely to lead the list, and orders it.
    fn rank(mut self, caster: &Caster) -> Result<RayAudit> {
        self.keep_worst();
        let mut holes: Vec<Hole> = self.objects.values().map(|holed| holed.worst).chain(self.others).collect();
        let measured = holes.len().min(self.objects.len() + MEASURED_HOLES);
        caster.progress.begin("Measuring holes", measured as u64);
        holes[..measured].par_iter_mut().try_for_each(|hole| caster.measure(hole))?;
        sort_worst_first(&mut holes[..measured]);
        let take_first = |&worst: &Hole| Some(HoledObject { worst, ..self.objects.remove(&worst.object())? });
        let objects_with_holes = holes[..measured].iter().filter_map(take_first).collect();
        sort_worst_first(&mut holes);
        let hole_count = self.by_cell.iter().sum();
        Ok(RayAudit { hole_count, holes, objects_with_holes, holes_by_cell: self.by_cell, ..RayAudit::default() })
    }
}
