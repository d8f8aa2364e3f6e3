//! The search for objects in plain sight that a mask hides.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use glam::{IVec3, Vec3};
use rayon::prelude::*;

use super::{Caster, Hole, HoledObject, RayAudit};
use crate::format::occlusion::{ALWAYS_VISIBLE, Grid, Mask, cell_bounds, cells_beside};
use crate::level::viewpoint::Viewpoint;
use crate::level::viewpoint::rounded;
use crate::level::{Level, ObjectId};
use crate::tools::audit::DataAudit;
use crate::tools::sight::survey::{EyePlacement, Goal, Pass, Sighting, Survey};
use crate::tools::sight::{Frame, RayOrigin, Sight, WhenUnsure, random_for};

/// Holes past this many are counted but not listed. Each object's worst is always listed.
const MAX_HOLES: usize = 100_000;
/// Past this many, a hole is not even kept until the largest are chosen.
const MAX_KEPT: usize = 1_000_000;
/// Past this many, the data is so bad that following each hole would take long and tell little.
const MAX_FOLLOWED: usize = 60_000;
/// The holes whose size is measured exactly, besides each object's worst, and those that get a rough measure.
const MEASURED_HOLES: usize = 500;
const ROUGHLY_MEASURED_HOLES: usize = 20_000;
/// Rays at density 1 for each object that no cell shows.
const VERDICT_RAYS: f32 = 1024.0;
/// See [`Pass`]; both are at density 1.
const BEACONS: f32 = 100.0;
const SECOND_LOOKS: f32 = 1000.0;
/// The passes between have only eyes that slide.
const PASSES_PER_FIXED_EYES: u64 = 3;

/// The holes so far.
pub(super) struct Holes<'a> {
    level: &'a Level,
    grid: &'a Grid,
    /// Of each piece of scenery. What the game does not draw at first is no hole, so it counts as always visible.
    bits: Vec<u16>,
    /// For each cell, what it or a cell beside it shows.
    nearby: Vec<Mask>,
    /// Each cell and object that has a hole.
    known: HashSet<[u32; 2]>,
    listed: Vec<Sighting>,
    cells_by_object: BTreeMap<usize, usize>,
    by_cell: Vec<usize>,
    pub buried_cells: usize,
}

impl<'a> Holes<'a> {
    fn new(level: &'a Level, grid: &'a Grid) -> Self {
        let bits =
            level.scenery().iter().map(|object| if object.unseen.is_some() { ALWAYS_VISIBLE } else { object.bit() });
        let nearby = grid.cells.par_iter().map(|cell| {
            let beside = cells_beside(cell.at).filter_map(|at| grid.find(at));
            beside.fold(grid.masks[cell.mask], |all, other| all.union(&grid.masks[other.mask]))
        });
        Self {
            level,
            grid,
            bits: bits.collect(),
            nearby: nearby.collect(),
            known: HashSet::new(),
            listed: Vec::new(),
            cells_by_object: BTreeMap::new(),
            by_cell: vec![0; grid.cells.len()],
            buried_cells: 0,
        }
    }

    fn mask(&self, cell: usize) -> &'a Mask {
        &self.grid.masks[self.grid.cells[cell].mask]
    }

    fn frame(&self, sight: &'a Sight, sighting: &Sighting) -> Frame<'a> {
        Frame::new(sight, sighting.object, self.mask(sighting.cell), camera_of(sighting))
    }
}

fn camera_of(sighting: &Sighting) -> Viewpoint {
    let offset = sighting.point - sighting.eye;
    Viewpoint::new(sighting.eye, rounded(sighting.eye + offset.clamp_length_min(4.0)))
}

impl Goal for Holes<'_> {
    fn interest(&self, cells: &[usize]) -> impl Fn(usize) -> f32 {
        let in_all = cells.iter().fold(Mask::ALL, |all, &cell| all.intersection(self.mask(cell)));
        let in_any = cells.iter().fold(Mask::NONE, |any, &cell| any.union(self.mask(cell)));
        let nearby = cells.iter().fold(Mask::NONE, |any, &cell| any.union(&self.nearby[cell]));
        // Where cells disagree, an object is about to come into sight.
        move |object| match self.bits[object] {
            bit if in_all.shows(bit) => 0.0,
            bit if in_any.shows(bit) => 12.0,
            bit if nearby.shows(bit) => 4.0,
            _ => 1.0,
        }
    }

    fn lacks(&self, cell: usize, object: usize) -> bool {
        !self.mask(cell).shows(self.bits[object])
            && (self.by_cell[cell] == 0 || !self.known.contains(&[cell as u32, object as u32]))
    }

    fn accepts(&self, sight: &Sight, sighting: &Sighting) -> bool {
        // A cell has one mask, so it has one chunk: that of its centre.
        let centre = cell_bounds(self.grid.cells[sighting.cell].at).centre();
        self.level.chunk_at(sighting.eye) == self.level.chunk_at(centre)
            && sight.is_in_range(sighting.object, sighting.eye)
            && self.frame(sight, sighting).is_plain()
    }

    fn record(&mut self, sighting: Sighting) -> bool {
        if !self.known.insert([sighting.cell as u32, sighting.object as u32]) {
            return false;
        }
        self.by_cell[sighting.cell] += 1;
        let cells = self.cells_by_object.entry(sighting.object).or_default();
        *cells += 1;
        if self.listed.len() < MAX_KEPT || *cells == 1 {
            self.listed.push(sighting);
        }
        self.listed.len() < MAX_FOLLOWED
    }
}

impl<'a> Caster<'a> {
    pub(super) fn find_holes(&self, data: &DataAudit) -> Result<Holes<'a>> {
        let mut holes = Holes::new(self.level, self.grid);
        let cells: Vec<IVec3> = self.grid.cells.iter().map(|cell| cell.at).collect();
        let mut survey = Survey::new(&self.sight, &cells);
        // Each pass has eyes of its own, and past a point more eyes find more than more rays do.
        let passes = self.density.powf(0.8).round().max(1.0);
        let scaled = |rays: f32| ((rays * self.density / passes) as usize).max(1);
        // With rays too few to go around, a slit is the last place to spend them.
        let beacons = if self.density < 0.5 { 0 } else { scaled(BEACONS) };
        for number in 0..passes as u64 {
            let of_fixed_eyes = |rays| if number % PASSES_PER_FIXED_EYES == 0 { scaled(rays) } else { 0 };
            let pass = Pass {
                title: "Looking for holes",
                seed: self.seed.wrapping_mul(1000).wrapping_add(number),
                stance: EyePlacement { margin: 0.0, clearance: 0.45, doubt: WhenUnsure::Buried },
                sweep_rays: of_fixed_eyes(super::SWEEP_RAYS),
                aimed_rays: of_fixed_eyes(super::AIMED_RAYS),
                beacons,
                rays_per_object: scaled(24.0).max(16),
                second_looks: (SECOND_LOOKS * self.density.min(1.0)) as usize,
            };
            survey.run(&mut holes, &pass, self.progress)?;
        }
        holes.buried_cells = survey.is_open.iter().filter(|is_open| !**is_open).count();

        let unseen = data.never_visible.ids().filter_map(|id| self.level.ordinal_of(id));
        let unseen: Vec<usize> = unseen.filter(|object| !holes.cells_by_object.contains_key(object)).collect();
        self.progress.begin("Looking for objects that no cell shows", unseen.len() as u64);
        let search = |&object: &usize| self.progress.advance(1).map(|()| self.search_for(object, &holes));
        let spotted: Vec<_> = unseen.par_iter().map(search).collect::<Result<_>>()?;
        spotted.into_iter().flatten().for_each(|sighting| _ = holes.record(sighting));
        Ok(holes)
    }

    /// Aims at one object from all over the grid, the nearer cells most.
    fn search_for(&self, object: usize, holes: &Holes) -> Option<Sighting> {
        let (centre, cells) = (self.level.objects[object].bounds.centre(), &self.grid.cells);
        let mut random = random_for(self.seed, IVec3::new(object as i32, -1, 0));
        let distance = |&cell: &usize| cell_bounds(cells[cell].at).centre().distance_squared(centre);
        let attempt = |number: usize| {
            let draws = (0..1 << (number % 11)).map(|_| random.usize(..cells.len()));
            let cell = draws.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
            let bounds = cell_bounds(cells[cell].at);
            let eye = rounded(
                bounds.min + 0.05 + (bounds.size() - 0.1) * Vec3::new(random.f32(), random.f32(), random.f32()),
            );
            let sighting = Sighting { cell, object, eye, point: self.sight.point_on(object, &mut random)? };
            let is_hole = holes.lacks(cell, object)
                && RayOrigin::new(&self.sight, eye).sees(object, sighting.point)
                && holes.accepts(&self.sight, &sighting)
                && !self.sight.is_buried(eye, WhenUnsure::Buried);
            is_hole.then_some(sighting)
        };
        (0..(VERDICT_RAYS * self.density) as usize).find_map(attempt)
    }

    fn hole(&self, fill: f32, sighting: &Sighting) -> Hole {
        let ObjectId { kind, index } = self.level.objects[sighting.object].id;
        Hole { cell: self.grid.cells[sighting.cell].at, kind, index, fill, camera: camera_of(sighting) }
    }

    /// The holes as they were found.
    pub(super) fn list(&self, holes: &Holes) -> RayAudit {
        let listed = holes
            .listed
            .iter()
            .map(|sighting| self.hole(holes.frame(&self.sight, sighting).fill_if_unblocked(), sighting));
        RayAudit { hole_count: holes.known.len(), holes: listed.collect(), ..RayAudit::default() }
    }

    /// Measures the holes, the likeliest to be large most exactly, and orders them.
    pub(super) fn rank(&self, holes: Holes) -> Result<RayAudit> {
        let sized = |sighting: &Sighting| (holes.frame(&self.sight, sighting).fill_if_unblocked() / 8.0, *sighting);
        let mut sized: Vec<(f32, Sighting)> = holes.listed.iter().map(sized).collect();
        let sort = |list: &mut [(f32, Sighting)]| list.sort_by(|a, b| b.0.total_cmp(&a.0));
        let measure = |list: &mut [(f32, Sighting)], how: &(dyn Fn(&mut Frame) -> f32 + Sync)| {
            self.progress.begin("Measuring holes", list.len() as u64);
            list.par_iter_mut().try_for_each(|(fill, sighting)| {
                *fill = how(&mut holes.frame(&self.sight, sighting));
                self.progress.advance(1)
            })
        };
        sort(&mut sized);
        let rough = sized.len().min(ROUGHLY_MEASURED_HOLES);
        measure(&mut sized[..rough], &|frame| frame.fill(5))?;
        sort(&mut sized);
        let mut objects = HashSet::new();
        let (mut exact, mut rest): (Vec<_>, Vec<_>) =
            sized.into_iter().partition(|(_, sighting)| objects.insert(sighting.object));
        exact.extend(rest.drain(..rest.len().min(MEASURED_HOLES)));
        let has_time = exact.len() <= 2 * MEASURED_HOLES;
        measure(&mut exact, &|frame| if has_time { frame.exact_fill() } else { frame.fill(10) })?;
        sort(&mut exact);

        let hole = |(fill, sighting): &(f32, Sighting)| self.hole(*fill, sighting);
        let worst = exact.iter().filter(|(_, sighting)| objects.remove(&sighting.object));
        let holed =
            worst.map(|worst| HoledObject { worst: hole(worst), cells: holes.cells_by_object[&worst.1.object] });
        let objects_with_holes = holed.collect();
        // A rough size never ranks above an exact one of its object.
        let most: BTreeMap<usize, f32> = exact.iter().rev().map(|(fill, sighting)| (sighting.object, *fill)).collect();
        exact.extend(
            rest.into_iter()
                .take(MAX_HOLES.saturating_sub(exact.len()))
                .map(|(fill, sighting)| (fill.min(most[&sighting.object]), sighting)),
        );
        sort(&mut exact);
        Ok(RayAudit {
            hole_count: holes.known.len(),
            holes: exact.iter().map(hole).collect(),
            objects_with_holes,
            holes_by_cell: holes.by_cell,
            ..RayAudit::default()
        })
    }
}
