//! The search for objects in plain sight that a mask hides.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use glam::IVec3;
use rayon::prelude::*;

use super::{Caster, Hole, HoledObject, RayAudit};
use crate::analysis::audit::DataAudit;
use crate::analysis::sight::Glimpse;
use crate::format::occlusion::{Cell, Grid, Mask, cell_bounds};
use crate::level::ObjectId;

/// Holes past this many are counted but not listed. Each object's worst is always listed.
const MOST_HOLES: usize = 100_000;
/// The holes whose size is measured and not only guessed, besides each object's worst.
const MEASURED_HOLES: usize = 2000;
/// Rays at density 1 for each object that no cell shows.
const VERDICT_RAYS: f32 = 1024.0;

impl Caster<'_> {
    pub(super) fn find_holes(&self, data: &DataAudit) -> Result<Tally> {
        let mut tally = Tally { by_cell: vec![0; self.grid.cells.len()], ..Tally::default() };
        self.progress.begin("Looking for holes", self.grid.cells.len() as u64);
        for batch in self.grid.cells.chunks(2048) {
            let found: Vec<_> = batch.par_iter().map(|&cell| self.holes_in(cell)).collect::<Result<_>>()?;
            tally.buried += found.iter().filter(|holes| holes.is_none()).count();
            found.into_iter().flatten().flatten().for_each(|hole| tally.add(self.grid, hole));
        }
        let unseen: Vec<_> = data.never_visible.ids().filter(|id| !tally.objects.contains_key(id)).collect();
        self.progress.begin("Looking for objects that no cell shows", unseen.len() as u64);
        let spotted: Vec<_> = unseen.par_iter().map(|&id| self.search_for(id)).collect::<Result<_>>()?;
        spotted.into_iter().flatten().for_each(|hole| tally.add(self.grid, hole));
        self.follow_up(&mut tally)?;
        Ok(tally)
    }

    /// A hole seldom ends at a cell's border, so each is looked for next door, at the point where it was seen. The
    /// largest go first, until the list is full.
    fn follow_up(&self, tally: &mut Tally) -> Result<()> {
        const TRIES: usize = 6;
        if tally.count >= MOST_HOLES {
            return Ok(());
        }
        let mut leads: Vec<Hole> = tally.holes().collect();
        let mut known: HashSet<(IVec3, ObjectId)> = leads.iter().map(|hole| (hole.cell, hole.object())).collect();
        self.progress.begin("Following holes", MOST_HOLES as u64);
        while !leads.is_empty() && tally.count < MOST_HOLES {
            sort_worst_first(&mut leads);
            let batch: Vec<Hole> = leads.drain(..leads.len().min(2048)).collect();
            self.progress.advance(batch.len() as u64)?;
            let follow = |lead: &Hole| {
                let object = self.place_of(lead);
                let mut random = self.sampling.random(lead.cell + IVec3::Z * ((object as i32 + 1) << 12));
                let hides_it = |cell: &Cell| !self.grid.masks[cell.mask].shows(self.bits[object]);
                let cells = self
                    .next_door(lead.cell)
                    .filter(hides_it)
                    .filter(|cell| !known.contains(&(cell.at, lead.object())));
                let look = |cell: Cell| {
                    let mut tries = (0..TRIES)
                        .filter_map(|_| self.sight.spot_at(cell.at, object, lead.camera.look_at, &mut random));
                    let glimpse = tries.find(|glimpse| self.is_hole(glimpse))?;
                    Some(self.hole(cell.at, Glimpse { fill: lead.fill / 2.0, ..glimpse }))
                };
                cells.filter_map(look).collect::<Vec<_>>()
            };
            for hole in batch.par_iter().flat_map_iter(follow).collect::<Vec<_>>() {
                if known.insert((hole.cell, hole.object())) {
                    tally.add(self.grid, hole);
                    leads.push(hole);
                }
            }
        }
        Ok(())
    }

    fn next_door(&self, cell: IVec3) -> impl Iterator<Item = Cell> {
        IVec3::AXES.into_iter().flat_map(move |axis| [cell + axis, cell - axis]).filter_map(|at| self.grid.find(at))
    }

    fn place_of(&self, hole: &Hole) -> usize {
        self.level.range_of(hole.kind).start + hole.index
    }

    /// `None` for a buried cell.
    fn holes_in(&self, cell: Cell) -> Result<Option<Vec<Hole>>> {
        self.progress.advance(1)?;
        let (mask, centre) = (&self.grid.masks[cell.mask], cell_bounds(cell.at).centre());
        // What the cell next door shows is the likeliest to be in sight from this one.
        let next_door = self.next_door(cell.at).fold(Mask::NONE, |all, cell| all.union(&self.grid.masks[cell.mask]));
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

    /// Aims at one object from all over the grid, the nearer cells most.
    fn search_for(&self, id: ObjectId) -> Result<Option<Hole>> {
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
            Some(self.hole(cells[cell].at, glimpse))
        };
        Ok((0..(VERDICT_RAYS * self.density) as usize).find_map(attempt))
    }

    fn measure(&self, hole: &mut Hole) -> Result<()> {
        hole.fill = self.sight.measure(&Glimpse { object: self.place_of(hole), view: hole.camera, fill: hole.fill });
        self.progress.advance(1)
    }
}

/// The holes so far, in bounded memory.
#[derive(Default)]
pub(super) struct Tally {
    objects: BTreeMap<ObjectId, HoledObject>,
    /// Those that are not an object's worst.
    others: Vec<Hole>,
    by_cell: Vec<usize>,
    count: usize,
    pub buried: usize,
}

fn sort_worst_first(holes: &mut [Hole]) {
    holes.sort_by(|a, b| b.fill.total_cmp(&a.fill));
}

impl Tally {
    fn add(&mut self, grid: &Grid, hole: Hole) {
        if self.others.len() > 2 * MOST_HOLES {
            self.keep_worst();
        }
        let order = |at: IVec3| [at.z, at.y, at.x];
        self.by_cell[grid.cells.partition_point(|cell| order(cell.at) < order(hole.cell))] += 1;
        self.count += 1;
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

    /// Each object's worst, then the rest.
    fn holes(&self) -> impl Iterator<Item = Hole> {
        self.objects.values().map(|holed| holed.worst).chain(self.others.iter().copied())
    }

    fn keep_worst(&mut self) {
        sort_worst_first(&mut self.others);
        self.others.truncate(MOST_HOLES.saturating_sub(self.objects.len()));
    }

    /// Measures the holes that are likely to lead the list, and orders it.
    pub fn rank(mut self, caster: &Caster) -> Result<RayAudit> {
        self.keep_worst();
        let mut holes: Vec<Hole> = self.holes().collect();
        let measured = holes.len().min(self.objects.len() + MEASURED_HOLES);
        caster.progress.begin("Measuring holes", measured as u64);
        holes[..measured].par_iter_mut().try_for_each(|hole| caster.measure(hole))?;
        sort_worst_first(&mut holes[..measured]);
        let take_first = |&worst: &Hole| Some(HoledObject { worst, ..self.objects.remove(&worst.object())? });
        let objects_with_holes = holes[..measured].iter().filter_map(take_first).collect();
        sort_worst_first(&mut holes);
        Ok(RayAudit {
            hole_count: self.count,
            holes,
            objects_with_holes,
            holes_by_cell: self.by_cell,
            ..RayAudit::default()
        })
    }
}
