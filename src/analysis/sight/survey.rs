//! A search of many cells for objects that are in sight and not yet accounted for.
//!
//! Rays are aimed at the objects themselves, the more the larger they look and the more the [`Goal`] wants them. What
//! one corner finds is then looked for from the corners beside it, until nothing new turns up.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use fastrand::Rng;
use glam::{IVec3, Vec3};
use rayon::prelude::*;

pub use super::site::Stance;
use super::site::{Eye, SiteCell, eyes_at};
use super::{Sight, random_for, spread_directions};
use crate::format::occlusion::{CELL_SIZE, cell_order, cells_beside};
use crate::level::ray::Ray;
use crate::progress::Progress;

/// Corners along each side of a block, which shares one list of objects to aim at.
const BLOCK: i32 = 4;
/// Blocks between one taking in of results and the next.
const BATCH: usize = 32;
/// Of objects that look smaller than this, in radians, only a sample is aimed at.
const SMALL: f32 = 0.02;

/// An object in sight from a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sighting {
    /// In the survey's list.
    pub cell: usize,
    pub object: usize,
    /// In the cell.
    pub eye: Vec3,
    pub point: Vec3,
}

/// What a survey looks for, and where it puts what it finds. Cells are named by their indices in the survey's list.
pub trait Goal: Sync {
    /// How much each object is worth looking for from a corner that these cells share.
    fn interest(&self, cells: &[usize]) -> impl Fn(usize) -> f32;

    fn lacks(&self, cell: usize, object: usize) -> bool;

    /// Whether a sighting is one that it wants.
    fn accepts(&self, sight: &Sight, sighting: &Sighting) -> bool;

    /// Takes in a sighting, and tells whether it is worth following.
    fn record(&mut self, sighting: Sighting) -> bool;
}

/// How hard one pass looks. The same values always give the same answer.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    pub title: &'static str,
    pub seed: u64,
    pub stance: Stance,
    /// From each corner: rays spread evenly, and rays aimed at objects.
    pub sweep_rays: usize,
    pub aimed_rays: usize,
    /// The most that one object gets from one corner, and what a lead gets.
    pub rays_per_object: usize,
}

/// An object that was seen from next door, and the point of it that was seen.
#[derive(Clone, Copy)]
struct Lead {
    object: usize,
    point: Vec3,
}

/// What one corner found.
struct Finds {
    corner: IVec3,
    sightings: Vec<Sighting>,
    /// The cells in which it had an eye.
    open_cells: Vec<usize>,
}

/// Leads by corner, in the order of [`cell_order`].
type Leads = BTreeMap<[i32; 3], BTreeMap<usize, Vec3>>;

/// The casting of rays from all of a level's cells.
pub struct Survey<'a> {
    sight: &'a Sight<'a>,
    cells: HashMap<IVec3, usize>,
    /// The corners of all cells, by block.
    blocks: Vec<Vec<IVec3>>,
    /// For each cell, whether any pass has found a place in it for an eye.
    pub is_open: Vec<bool>,
}

fn cube() -> impl Iterator<Item = IVec3> {
    (0..8).map(|i| IVec3::new(i & 1, (i >> 1) & 1, i >> 2))
}

impl<'a> Survey<'a> {
    pub fn new(sight: &'a Sight<'a>, cells: &[IVec3]) -> Self {
        sight.rays.prepare(sight.level);
        let block_of = |corner: &IVec3| cell_order(corner.div_euclid(IVec3::splat(BLOCK)));
        let mut corners: Vec<IVec3> = cells.iter().flat_map(|&cell| cube().map(move |step| cell + step)).collect();
        corners.par_sort_unstable_by_key(|corner| (block_of(corner), cell_order(*corner)));
        corners.dedup();
        let blocks = corners.chunk_by(|a, b| block_of(a) == block_of(b)).map(<[_]>::to_vec).collect();
        Self { sight, cells: cells.iter().copied().zip(0..).collect(), blocks, is_open: vec![false; cells.len()] }
    }

    /// A cell's index in the survey's list.
    pub fn index_of(&self, cell: IVec3) -> Option<usize> {
        self.cells.get(&cell).copied()
    }

    /// Looks from every corner, then follows what the goal finds worth following.
    pub fn run(&mut self, goal: &mut impl Goal, pass: &Pass, progress: &Progress) -> Result<()> {
        progress.begin(pass.title, self.blocks.len() as u64);
        let mut leads = Leads::new();
        for first in (0..self.blocks.len()).step_by(BATCH) {
            let batch = &self.blocks[first..self.blocks.len().min(first + BATCH)];
            let search = |block: &Vec<IVec3>| progress.advance(1).map(|()| self.search_block(block, goal, pass));
            let finds: Vec<Vec<Finds>> = batch.par_iter().with_max_len(1).map(search).collect::<Result<_>>()?;
            self.take_in(finds.into_iter().flatten(), goal, &mut leads);
        }
        let mut seed = pass.seed;
        while !leads.is_empty() {
            seed = seed.wrapping_add(0x9E37_79B9);
            let pass = Pass { seed, ..*pass };
            let follow = |([z, y, x], leads): ([i32; 3], BTreeMap<usize, Vec3>)| {
                let leads = leads.into_iter().map(|(object, point)| Lead { object, point }).collect();
                progress.advance(0).map(|()| self.follow(IVec3::new(x, y, z), leads, goal, &pass))
            };
            let finds: Vec<Finds> = std::mem::take(&mut leads).into_par_iter().map(follow).collect::<Result<_>>()?;
            self.take_in(finds.into_iter(), goal, &mut leads);
        }
        Ok(())
    }

    fn take_in(&mut self, finds: impl Iterator<Item = Finds>, goal: &mut impl Goal, leads: &mut Leads) {
        for Finds { corner, sightings, open_cells } in finds {
            open_cells.into_iter().for_each(|cell| self.is_open[cell] = true);
            let mut followed = None;
            for sighting in sightings {
                if goal.record(sighting) && followed.replace(sighting.object) != Some(sighting.object) {
                    for beside in cells_beside(corner).chain([corner]) {
                        leads.entry(cell_order(beside)).or_default().insert(sighting.object, sighting.point);
                    }
                }
            }
        }
    }

    fn cells_at(&self, corner: IVec3) -> Vec<SiteCell> {
        let cell = |step| Some(SiteCell { index: self.index_of(corner - step)?, at: corner - step });
        cube().filter_map(cell).collect()
    }

    fn search_block(&self, corners: &[IVec3], goal: &impl Goal, pass: &Pass) -> Vec<Finds> {
        let middle = (corners[0].div_euclid(IVec3::splat(BLOCK)).as_vec3() + 0.4) * BLOCK as f32 * CELL_SIZE;
        let mut random = random_for(!pass.seed, corners[0]);
        let is_sampled = |&object: &usize| {
            self.sight.targets[object].is_some_and(|target| {
                let nearest = (target.centre.distance(middle) - BLOCK as f32 * CELL_SIZE).max(0.01);
                target.radius / nearest >= SMALL * random.f32()
            })
        };
        let candidates: Vec<usize> = (0..self.sight.targets.len()).filter(is_sampled).collect();
        corners.iter().map(|&corner| self.search(corner, &candidates, goal, pass)).collect()
    }

    fn search(&self, corner: IVec3, candidates: &[usize], goal: &impl Goal, pass: &Pass) -> Finds {
        let cells = self.cells_at(corner);
        let mut visit = Visit::new(self.sight, corner, &cells, goal, pass);
        let Some(first) = visit.eyes.first() else { return visit.finds };
        let (eye, chunk) = (first.lookout.eye, first.lookout.chunk);
        let has_two_chunks = visit.eyes.iter().any(|eye| eye.lookout.chunk != chunk);
        visit.sweep(pass.sweep_rays);

        let indices: Vec<usize> = cells.iter().map(|cell| cell.index).collect();
        let interest = goal.interest(&indices);
        let mut weights = Vec::new();
        for &object in candidates {
            let worth = interest(object);
            if let Some(target) =
                self.sight.targets[object].filter(|target| worth > 0.0 && (has_two_chunks || target.is_in(chunk)))
            {
                let in_range = if target.reaches(eye) { 1.0 } else { 0.1 };
                weights.push((object, worth * in_range * target.apparent_radius(eye).clamp(SMALL, 0.5)));
            }
        }
        let rays_per_weight = pass.aimed_rays as f32 / weights.iter().map(|(_, weight)| weight).sum::<f32>();
        // Fractions of a ray are carried over, so that even the smallest object is tried from some corners.
        let mut owed = visit.random.f32();
        for (object, weight) in weights {
            owed += weight * rays_per_weight;
            visit.aim(object, (owed as usize).min(pass.rays_per_object), None);
            owed = owed.fract();
        }
        visit.finds
    }

    fn follow(&self, corner: IVec3, mut leads: Vec<Lead>, goal: &impl Goal, pass: &Pass) -> Finds {
        let cells = self.cells_at(corner);
        leads.retain(|lead| cells.iter().any(|cell| goal.lacks(cell.index, lead.object)));
        if leads.is_empty() {
            return Finds { corner, sightings: Vec::new(), open_cells: Vec::new() };
        }
        let mut visit = Visit::new(self.sight, corner, &cells, goal, pass);
        for lead in leads {
            visit.aim(lead.object, pass.rays_per_object, Some(lead.point));
        }
        visit.finds
    }
}

/// One look from the eyes of one corner.
struct Visit<'a, G> {
    sight: &'a Sight<'a>,
    goal: &'a G,
    stance: Stance,
    eyes: Vec<Eye<'a>>,
    random: Rng,
    /// For each object that was found, the cells that it was found from.
    found: BTreeMap<usize, Vec<usize>>,
    finds: Finds,
    /// Kept only to save allocating it for each object.
    scratch: Vec<usize>,
}

impl<'a, G: Goal> Visit<'a, G> {
    fn new(sight: &'a Sight<'a>, corner: IVec3, cells: &[SiteCell], goal: &'a G, pass: &Pass) -> Self {
        let mut random = random_for(pass.seed, corner);
        let eyes = eyes_at(sight, corner, cells, pass.stance, &mut random);
        let open_cells = eyes.iter().flat_map(|eye| &eye.near).map(|post| post.cell).collect();
        let finds = Finds { corner, sightings: Vec::new(), open_cells };
        Self { sight, goal, stance: pass.stance, eyes, random, found: BTreeMap::new(), finds, scratch: Vec::new() }
    }

    fn sweep(&mut self, rays: usize) {
        let mut contacts = Vec::new();
        for (direction, eye) in spread_directions(rays, &mut self.random).zip((0..self.eyes.len()).cycle()) {
            let (origin, chunk) = (self.eyes[eye].lookout.eye, self.eyes[eye].lookout.chunk);
            self.sight.cast(Ray::new(origin, direction), chunk, &mut contacts);
            for contact in &contacts {
                if self.is_wanted_by(eye, contact.object) {
                    self.offer(eye, contact.object, origin + direction * contact.distance);
                }
            }
        }
    }

    /// Tries an object until every cell here has it. Each eye tries a lead's own point first.
    fn aim(&mut self, object: usize, tries: usize, lead: Option<Vec3>) {
        if tries == 0 || self.eyes.is_empty() {
            return;
        }
        let mut eyes = std::mem::take(&mut self.scratch);
        eyes.clear();
        eyes.extend((0..self.eyes.len()).filter(|&eye| self.is_wanted_by(eye, object)));
        let (sight, placed) = (self.sight, &self.sight.level.objects[object]);
        // A few points are enough for what looks small.
        let looks_small =
            sight.targets[object].is_some_and(|target| target.apparent_radius(self.eyes[0].lookout.eye) < 0.15);
        let samples =
            placed.model.filter(|_| looks_small).map_or(&[][..], |model| sight.rays.samples_of(sight.level, model));
        let mut samples = samples.iter().cycle().skip(self.random.usize(..samples.len().max(1)));
        for number in 0..tries {
            // The corner itself gets more rays than the rest.
            let known = lead.filter(|_| number < eyes.len());
            let rank = if known.is_some() { number } else { self.random.usize(..=eyes.len()).saturating_sub(1) };
            let Some(&eye) = eyes.get(rank) else { break };
            let sample = known.or_else(|| samples.next().map(|&sample| placed.matrix.transform_point3(sample)));
            let Some(point) = sample.or_else(|| sight.point_on(object, &mut self.random)) else { continue };
            if self.eyes[eye].lookout.sees(object, point) {
                self.offer(eye, object, point);
                eyes.retain(|&eye| self.is_wanted_by(eye, object));
            }
        }
        self.scratch = eyes;
    }

    fn is_new(&self, cell: usize, object: usize) -> bool {
        self.goal.lacks(cell, object) && self.found.get(&object).is_none_or(|cells| !cells.contains(&cell))
    }

    fn is_wanted_by(&self, eye: usize, object: usize) -> bool {
        self.eyes[eye].likely_posts().iter().any(|post| self.is_new(post.cell, object))
    }

    fn offer(&mut self, eye: usize, object: usize, point: Vec3) {
        for post in self.eyes[eye].posts(self.sight, self.stance.doubt) {
            let sighting = Sighting { cell: post.cell, object, eye: post.inside, point };
            if self.is_new(post.cell, object) && self.goal.accepts(self.sight, &sighting) {
                self.found.entry(object).or_default().push(post.cell);
                self.finds.sightings.push(sighting);
            }
        }
    }
}
