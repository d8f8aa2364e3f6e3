//! A search of many cells for objects that are in sight and not yet accounted for.
//!
//! Rays are aimed at the objects themselves, the more the larger they look and the more the [`Goal`] wants them. What
//! one corner finds is then looked for from the corners beside it, and an eye that found something looks again, until
//! nothing new turns up.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;
use fastrand::Rng;
use glam::{IVec3, Vec3};
use rayon::prelude::*;

use super::goal::Finds;
pub use super::goal::{Goal, Sighting};
use super::rails::EdgeSweeps;
pub use super::site::EyePlacement;
use super::site::{SiteCell, eye_of_sighting, eyes_at};
use super::visit::Visit;
use super::{Sight, random_for};
use crate::base::progress::Progress;
use crate::format::occlusion::{CELL_SIZE, cell_order, cells_beside};

/// Corners along each side of a block, which shares one list of objects to aim at.
const BLOCK: i32 = 4;
const BLOCK_SIZE: f32 = BLOCK as f32 * CELL_SIZE;
/// Blocks between one taking in of results and the next.
const BATCH: usize = 32;
/// Of objects that look smaller than this, in radians, only a sample is aimed at.
const SMALL: f32 = 0.02;
/// The points of a lead that the eyes on rails look for, besides the one that was seen.
const BEACONS_PER_LEAD: usize = 3;
const SECOND_LOOK_RAYS: usize = 6000;
/// Eyes nearer to each other than this share a second look.
const SPOT_SIZE: f32 = 0.4;

/// How hard one pass looks. The same values always give the same answer.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    pub title: &'static str,
    pub seed: u64,
    pub stance: EyePlacement,
    /// From the fixed eyes of each corner: rays spread evenly, and rays aimed at objects. Both may be 0.
    pub sweep_rays: usize,
    pub aimed_rays: usize,
    /// For each block, the points of objects that the eyes on its rails look for.
    pub beacons: usize,
    /// The most rays or beacons that one object gets from one place, and the rays that a lead gets.
    pub rays_per_object: usize,
    /// How many of the eyes that find something may look again.
    pub second_looks: usize,
}

/// What is left to follow.
struct FollowUps {
    /// By corner in the order of [`cell_order`]: objects that were seen from next door, and the points that were seen.
    leads: BTreeMap<[i32; 3], BTreeMap<usize, Vec3>>,
    spots: Vec<Spot>,
    /// Each spot of this pass, in units of [`SPOT_SIZE`].
    known_spots: HashSet<IVec3>,
    most_spots: usize,
}

/// An eye that found something. It is likely to be at a gap that more shows through.
struct Spot {
    corner: IVec3,
    eye: Vec3,
}

impl FollowUps {
    fn add(&mut self, corner: IVec3, sighting: &Sighting) {
        for beside in cells_beside(corner).chain([corner]) {
            self.leads.entry(cell_order(beside)).or_default().insert(sighting.object, sighting.point);
        }
        if self.known_spots.len() < self.most_spots
            && self.known_spots.insert((sighting.eye / SPOT_SIZE).round().as_ivec3())
        {
            self.spots.push(Spot { corner, eye: sighting.eye });
        }
    }
}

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

fn middle_of_block(corner: IVec3) -> Vec3 {
    (corner.div_euclid(IVec3::splat(BLOCK)).as_vec3() + 0.4) * BLOCK_SIZE
}

/// Turns each object's weight into its share of `tries`. Fractions are carried over, so that even the smallest object
/// is tried from some places.
fn share_out(
    tries: usize,
    weights: Vec<(usize, f32)>,
    random: &mut Rng,
) -> impl Iterator<Item = (usize, usize)> + use<> {
    let per_weight = tries as f32 / weights.iter().map(|(_, weight)| weight).sum::<f32>();
    let mut owed = random.f32();
    weights.into_iter().filter_map(move |(object, weight)| {
        owed = owed.fract() + weight * per_weight;
        (owed >= 1.0).then_some((object, owed as usize))
    })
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

    /// Looks from every corner and edge, then follows what the goal finds worth following.
    pub fn run(&mut self, goal: &mut impl Goal, pass: &Pass, progress: &Progress) -> Result<()> {
        progress.begin(pass.title, self.blocks.len() as u64);
        let mut trails = FollowUps {
            leads: BTreeMap::new(),
            spots: Vec::new(),
            known_spots: HashSet::new(),
            most_spots: pass.second_looks,
        };
        for first in (0..self.blocks.len()).step_by(BATCH) {
            let batch = &self.blocks[first..self.blocks.len().min(first + BATCH)];
            let search = |block: &Vec<IVec3>| progress.advance(1).map(|()| self.search_block(block, goal, pass));
            let finds = batch.par_iter().with_max_len(1).map(search).collect::<Result<_>>()?;
            self.take_in(finds, goal, &mut trails);
        }
        let mut pass = *pass;
        while !trails.leads.is_empty() {
            pass.seed = pass.seed.wrapping_add(0x9E37_79B9);
            let look_again = |spot| progress.advance(0).map(|()| vec![self.look_again(&spot, goal, &pass)]);
            let finds = std::mem::take(&mut trails.spots).into_par_iter().map(look_again).collect::<Result<_>>()?;
            self.take_in(finds, goal, &mut trails);
            let follow = |([z, y, x], leads): ([i32; 3], _)| {
                progress.advance(0).map(|()| self.follow(IVec3::new(x, y, z), leads, goal, &pass))
            };
            let finds = std::mem::take(&mut trails.leads).into_par_iter().map(follow).collect::<Result<_>>()?;
            self.take_in(finds, goal, &mut trails);
        }
        Ok(())
    }

    fn take_in(&mut self, finds: Vec<Vec<Finds>>, goal: &mut impl Goal, trails: &mut FollowUps) {
        for Finds { corner, sightings, open_cells } in finds.into_iter().flatten() {
            open_cells.into_iter().for_each(|cell| self.is_open[cell] = true);
            let mut followed = None;
            for sighting in sightings {
                if goal.record(sighting) && followed.replace(sighting.object) != Some(sighting.object) {
                    trails.add(corner, &sighting);
                }
            }
        }
    }

    fn cells_at(&self, corner: IVec3) -> Vec<SiteCell> {
        let cell = |step| Some(SiteCell { index: self.index_of(corner - step)?, at: corner - step });
        cube().filter_map(cell).collect()
    }

    /// The objects to aim at from a corner's block.
    fn candidates(&self, corner: IVec3, random: &mut Rng) -> Vec<usize> {
        let middle = middle_of_block(corner);
        let is_sampled = |&object: &usize| {
            self.sight.targets[object].is_some_and(|target| {
                let nearest = (target.centre.distance(middle) - BLOCK_SIZE).max(0.01);
                target.radius / nearest >= SMALL * random.f32()
            })
        };
        (0..self.sight.targets.len()).filter(is_sampled).collect()
    }

    fn visit<'v, G: Goal>(&'v self, corner: IVec3, cells: &[SiteCell], goal: &'v G, pass: &Pass) -> Visit<'v, G> {
        let mut random = random_for(pass.seed, corner);
        let eyes = eyes_at(self.sight, corner, cells, pass.stance, &mut random);
        Visit::new(self.sight, goal, pass.stance, corner, eyes, random)
    }

    fn search_block(&self, corners: &[IVec3], goal: &impl Goal, pass: &Pass) -> Vec<Finds> {
        let mut random = random_for(!pass.seed, corners[0]);
        let candidates = self.candidates(corners[0], &mut random);
        let mut finds = Vec::new();
        if pass.sweep_rays + pass.aimed_rays > 0 {
            for &corner in corners {
                let cells = self.cells_at(corner);
                let mut visit = self.visit(corner, &cells, goal, pass);
                visit.sweep(pass.sweep_rays);
                finds.push(self.aim_at_all(visit, &cells, &candidates, goal, pass));
            }
        }
        if pass.beacons > 0 {
            finds.extend(self.search_rails(corners, &candidates, goal, pass, random));
        }
        finds
    }

    fn search_rails(
        &self,
        corners: &[IVec3],
        candidates: &[usize],
        goal: &impl Goal,
        pass: &Pass,
        mut random: Rng,
    ) -> Vec<Finds> {
        let (mut rails, mut finds) = (EdgeSweeps::new(self.sight, goal, pass.stance), Vec::new());
        for &corner in corners {
            rails.lay_from(corner, &self.cells_at(corner), &mut random);
        }
        let (middle, cells) = (middle_of_block(corners[0]), rails.cells());
        let interest = goal.interest(&cells);
        let weighed = |&object: &usize| {
            let (target, worth) = (self.sight.targets[object]?, interest(object));
            let is_in_range = target.centre.distance(middle) < target.reach + BLOCK_SIZE;
            (worth > 0.0 && is_in_range)
                .then(|| (object, worth * target.apparent_radius(middle).clamp(SMALL, 0.5).powf(0.7)))
        };
        for (object, beacons) in share_out(pass.beacons, candidates.iter().filter_map(weighed).collect(), &mut random) {
            let points =
                (0..beacons.min(pass.rays_per_object)).filter_map(|_| self.sight.point_on(object, &mut random));
            finds.extend(rails.search(object, points));
        }
        finds
    }

    fn aim_at_all<G: Goal>(
        &self,
        mut visit: Visit<G>,
        cells: &[SiteCell],
        candidates: &[usize],
        goal: &G,
        pass: &Pass,
    ) -> Finds {
        let Some(first) = visit.eyes.first() else { return visit.finds };
        let (eye, chunk) = (first.lookout.eye, first.lookout.chunk);
        let has_two_chunks = visit.eyes.iter().any(|eye| eye.lookout.chunk != chunk);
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
        for (object, rays) in share_out(pass.aimed_rays, weights, &mut visit.random) {
            visit.aim(object, rays.min(pass.rays_per_object), None);
        }
        visit.finds
    }

    fn look_again(&self, &Spot { corner, eye }: &Spot, goal: &impl Goal, pass: &Pass) -> Finds {
        let pass = Pass { aimed_rays: SECOND_LOOK_RAYS, rays_per_object: SECOND_LOOK_RAYS / 64, ..*pass };
        let (cells, mut random) = (self.cells_at(corner), random_for(pass.seed, (eye / SPOT_SIZE).as_ivec3()));
        let candidates = self.candidates(corner, &mut random);
        let eyes = eye_of_sighting(self.sight, eye, &cells, pass.stance).into_iter().collect();
        self.aim_at_all(
            Visit::new(self.sight, goal, pass.stance, corner, eyes, random),
            &cells,
            &candidates,
            goal,
            &pass,
        )
    }

    fn follow(&self, corner: IVec3, mut leads: BTreeMap<usize, Vec3>, goal: &impl Goal, pass: &Pass) -> Vec<Finds> {
        let cells = self.cells_at(corner);
        leads.retain(|&object, _| cells.iter().any(|cell| goal.lacks(cell.index, object)));
        if leads.is_empty() {
            return Vec::new();
        }
        let mut visit = self.visit(corner, &cells, goal, pass);
        for (&object, &point) in &leads {
            visit.aim(object, pass.rays_per_object, Some(point));
        }
        let (mut finds, mut random) = (vec![visit.finds], visit.random);
        if pass.beacons > 0 {
            let mut rails = EdgeSweeps::new(self.sight, goal, pass.stance);
            rails.lay_from(corner, &cells, &mut random);
            for (object, point) in leads {
                let others = (0..BEACONS_PER_LEAD).filter_map(|_| self.sight.point_on(object, &mut random));
                finds.extend(rails.search(object, [point].into_iter().chain(others)));
            }
        }
        finds
    }
}
