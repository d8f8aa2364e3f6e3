//! The search for objects in plain sight that a mask hides.

use std::collections::BTreeMap;

use anyhow::Result;
use glam::{IVec3, Vec3};
use rayon::prelude::*;

use crate::base::progress::Progress;
use crate::base::random::index_below;
use crate::format::occlusion::{ALWAYS_VISIBLE, Mask, cell_bounds, cells_beside};
use crate::level::viewpoint::{Viewpoint, rounded};
use crate::tools::audit::Masks;
use crate::tools::sight::{Aim, EyePlacement, Frame, Goal, Pass, RayOrigin, Sight, Sighting, Survey, random_for};

/// Past this many, a hole is counted but not kept, unless it is its object's first.
const MAX_KEPT: usize = 1_000_000;
/// Past this many, the data is so bad that following each hole would take long and tell little.
const MAX_FOLLOWED: usize = 60_000;

// These say how hard a search of density 1 looks; see `Pass`.
const EVEN_RAYS: f32 = 32.0;
const AIMED_RAYS: f32 = 480.0;
const SWEEP_TARGETS: f32 = 100.0;
const RAYS_PER_OBJECT: f32 = 24.0;
const SECOND_LOOKS: f32 = 1000.0;
/// Rays at density 1 for each object that no cell shows.
const VERDICT_RAYS: f32 = 1024.0;
/// How much an object is worth looking for from a corner, if no cell near it shows it, if a cell beside its cells does,
/// if some of its cells do, and if all do. Where cells disagree, an object is about to come into sight.
const INTEREST: [f32; 4] = [1.0, 4.0, 12.0, 0.0];
/// An object that is not suspected of holes, and one that is, get this many times that.
const SUSPICION: [f32; 2] = [1.0, 4.0];
/// The passes between have only eyes that slide.
const PASSES_PER_FIXED_EYES: usize = 3;

/// One sample of rays. The same values always find the same holes.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// What the progress bar says meanwhile.
    pub title: &'static str,
    /// Chooses the eyes and the rays.
    pub seed: u64,
    /// Scales the number of rays.
    pub density: f32,
}

/// The holes that one sample found.
pub struct Holes<'a> {
    /// What they were found in.
    pub sight: &'a Sight<'a>,
    masks: &'a Masks,
    /// The bit of each piece of scenery. What the game does not draw at first is no hole, so it counts as always
    /// visible.
    bits: Vec<u16>,
    /// For each cell, what it or a cell beside it shows.
    nearby: Vec<Mask>,
    /// For each cell, or for none, the objects that deserve more rays.
    suspects: &'a [Mask],
    /// For each cell, the objects that it has holes for, in rising order.
    known: Vec<Vec<u32>>,
    /// Where each hole was first seen from.
    pub sightings: Vec<Sighting>,
    pub(super) cells_by_object: BTreeMap<usize, usize>,
    /// The cells in which no camera can be.
    pub buried_cells: usize,
}

/// A camera at a sighting's eye, with the object in the middle of its picture.
pub(super) fn camera_of(sighting: &Sighting) -> Viewpoint {
    let offset = sighting.point - sighting.eye;
    Viewpoint::new(sighting.eye, rounded(sighting.eye + offset.clamp_length_min(4.0)))
}

impl<'a> Holes<'a> {
    /// Casts a sample of rays from all of `sight`'s cells.
    pub fn find(sight: &'a Sight<'a>, masks: &'a Masks, sample: Sample, progress: &Progress) -> Result<Self> {
        let Sample { title, seed, density } = sample;
        let mut holes = Self::new(sight, masks);
        let mut survey = Survey::new(sight);
        // Each pass has eyes of its own, and past a point more eyes find more than more rays do.
        let passes = density.powf(0.8).round().max(1.0) as usize;
        let scaled = |rays: f32| ((rays * density / passes as f32) as usize).max(1);
        let of_passes = progress.part(0.0, 0.98);
        for number in 0..passes {
            let of_fixed_eyes = |rays| if number % PASSES_PER_FIXED_EYES == 0 { scaled(rays) } else { 0 };
            let pass = Pass {
                title,
                seed: seed.wrapping_mul(1000).wrapping_add(number as u64),
                placement: EyePlacement::CAMERA,
                aim: Aim::AtAll,
                even_rays: of_fixed_eyes(EVEN_RAYS),
                aimed_rays: of_fixed_eyes(AIMED_RAYS),
                // With rays too few to go around, a slit is the last place to spend them.
                sweep_targets: if density < 0.5 { 0 } else { scaled(SWEEP_TARGETS) },
                rays_per_object: scaled(RAYS_PER_OBJECT).max(16),
                second_looks: (SECOND_LOOKS * density.min(1.0)) as usize,
            };
            survey.run(&mut holes, &pass, &of_passes.nth_part(number, passes))?;
        }
        holes.buried_cells = survey.is_open.iter().filter(|is_open| !**is_open).count();
        holes.search_for_never_visible(sample, &progress.part(0.98, 1.0))?;
        Ok(holes)
    }

    /// Makes one pass of a survey. `suspects` has, for each cell, the objects that deserve more rays there.
    pub fn find_by(
        survey: &mut Survey<'a>,
        masks: &'a Masks,
        suspects: &'a [Mask],
        pass: &Pass,
        progress: &Progress,
    ) -> Result<Self> {
        let mut holes = Self { suspects, ..Self::new(survey.sight, masks) };
        survey.run(&mut holes, pass, progress)?;
        Ok(holes)
    }

    /// There is one for each cell and object.
    pub fn count(&self) -> usize {
        self.counts_by_cell().sum()
    }

    pub(super) fn counts_by_cell(&self) -> impl Iterator<Item = usize> {
        self.known.iter().map(Vec::len)
    }

    fn new(sight: &'a Sight<'a>, masks: &'a Masks) -> Self {
        let objects = sight.level.scenery().iter().zip(&masks.bits);
        let bits = objects.map(|(object, &bit)| if object.unseen.is_some() { ALWAYS_VISIBLE } else { bit });
        let nearby = sight.cells.par_iter().zip(&masks.of_cells).map(|(&cell, &own)| {
            let beside = cells_beside(cell).filter_map(|at| sight.index_of(at));
            beside.fold(own, |all, other| all.union(&masks.of_cells[other]))
        });
        Self {
            sight,
            masks,
            bits: bits.collect(),
            nearby: nearby.collect(),
            suspects: &[],
            known: vec![Vec::new(); sight.cells.len()],
            sightings: Vec::new(),
            cells_by_object: BTreeMap::new(),
            buried_cells: 0,
        }
    }

    pub(super) fn frame(&self, sighting: &Sighting) -> Frame<'a> {
        let mask = &self.masks.of_cells[sighting.cell];
        Frame::new(self.sight, sighting.object, mask, &self.masks.bits, camera_of(sighting))
    }

    /// An object that no cell shows gives the survey no lead to follow, so each gets rays of its own.
    fn search_for_never_visible(&mut self, sample: Sample, progress: &Progress) -> Result<()> {
        let in_any = self.masks.of_cells.iter().fold(Mask::NONE, |any, mask| any.union(mask));
        let is_lost = |object: &usize| !in_any.shows(self.bits[*object]) && !self.cells_by_object.contains_key(object);
        let objects: Vec<usize> = (0..self.bits.len()).filter(is_lost).collect();
        progress.begin(sample.title, objects.len() as u64);
        let search = |&object: &usize| progress.advance(1).map(|()| self.search_for(object, sample));
        let sightings: Vec<Option<Sighting>> = objects.par_iter().map(search).collect::<Result<_>>()?;
        for sighting in sightings.into_iter().flatten() {
            self.record(sighting);
        }
        Ok(())
    }

    /// Aims at one object from all over the grid, the nearer cells most.
    fn search_for(&self, object: usize, sample: Sample) -> Option<Sighting> {
        let sight = self.sight;
        let centre = sight.level.objects[object].bounds.centre();
        let mut random = random_for(sample.seed, IVec3::new(object as i32, -1, 0));
        let distance = |&cell: &usize| cell_bounds(sight.cells[cell]).centre().distance_squared(centre);
        let attempt = |number: usize| {
            let draws = (0..1 << (number % 11)).map(|_| index_below(sight.cells.len(), &mut random));
            let cell = draws.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
            let bounds = cell_bounds(sight.cells[cell]);
            let within = Vec3::new(random.f32(), random.f32(), random.f32());
            let eye = rounded(bounds.min + 0.05 + (bounds.size() - 0.1) * within);
            let sighting = Sighting { cell, object, eye, point: sight.point_on(object, &mut random)? };
            let is_hole = RayOrigin::new(sight, eye).sees(object, sighting.point)
                && self.accepts(sight, &sighting)
                && sight.can_hold_camera(eye);
            is_hole.then_some(sighting)
        };
        (0..(VERDICT_RAYS * sample.density) as usize).find_map(attempt)
    }
}

impl Goal for Holes<'_> {
    fn interest(&self, cells: Vec<usize>) -> impl Fn(usize) -> f32 {
        let masks = &self.masks.of_cells;
        let in_all = cells.iter().fold(Mask::ALL, |all, &cell| all.intersection(&masks[cell]));
        let in_any = cells.iter().fold(Mask::NONE, |any, &cell| any.union(&masks[cell]));
        let nearby = cells.iter().fold(Mask::NONE, |any, &cell| any.union(&self.nearby[cell]));
        let suspects =
            cells.iter().filter_map(|&cell| self.suspects.get(cell)).fold(Mask::NONE, |any, own| any.union(own));
        // Each of those masks holds the one before it. A table is quicker than branches that cannot be predicted.
        move |object| {
            let shown_by = |mask: &Mask| usize::from(mask.shows(self.bits[object]));
            INTEREST[shown_by(&nearby) + shown_by(&in_any) + shown_by(&in_all)] * SUSPICION[shown_by(&suspects)]
        }
    }

    #[inline]
    fn lacks(&self, cell: usize, object: usize) -> bool {
        !self.masks.of_cells[cell].shows(self.bits[object]) && self.known[cell].binary_search(&(object as u32)).is_err()
    }

    fn accepts(&self, sight: &Sight, sighting: &Sighting) -> bool {
        // A cell has one mask, so it has one chunk: that of its centre.
        let centre = cell_bounds(sight.cells[sighting.cell]).centre();
        sight.level.chunk_at(sighting.eye) == sight.level.chunk_at(centre)
            && sight.is_in_range(sighting.object, sighting.eye)
            && self.frame(sighting).is_plain()
    }

    fn record(&mut self, sighting: Sighting) -> bool {
        let known = &mut self.known[sighting.cell];
        let Err(place) = known.binary_search(&(sighting.object as u32)) else { return false };
        known.insert(place, sighting.object as u32);
        let cells = self.cells_by_object.entry(sighting.object).or_default();
        *cells += 1;
        if self.sightings.len() < MAX_KEPT || *cells == 1 {
            self.sightings.push(sighting);
        }
        self.sightings.len() < MAX_FOLLOWED
    }
}
