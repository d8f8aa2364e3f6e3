//! A search of many cells for objects that are in sight and not yet accounted for.
//!
//! Rays are aimed at the objects themselves, the more the larger they look and the more the [`Goal`] wants them. What
//! one corner finds is then looked for from the corners beside it, and an eye that found something looks again, until
//! nothing new turns up.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use fastrand::Rng;
use glam::{IVec3, Vec3};
use rayon::prelude::*;

use super::aim_points::AimPoints;
use super::edge_sweeps::EdgeSweeps;
use super::eyes::{Eye, EyePlacement, NearCell, eyes_at};
use super::goal::{Finds, Goal, Sighting};
use super::visit::Visit;
use super::{Sight, Target, cube, random_for};
use crate::base::progress::Progress;
use crate::format::occlusion::{CELL_SIZE, cell_order, cells_beside};

/// Corners along each side of a block, which shares one list of objects to aim at.
const BLOCK: i32 = 4;
const BLOCK_SIZE: f32 = BLOCK as f32 * CELL_SIZE;
/// Blocks between one taking in of results and the next.
const BATCH: usize = 32;
/// Of objects that look smaller than this, in radians, only a sample is aimed at.
const SMALL: f32 = 0.02;
/// The points of a lead that the sliding eyes look for, besides the one that was seen.
const TARGETS_PER_LEAD: usize = 3;
/// An eye that found something is rare, so it can have many rays.
const SECOND_LOOK_RAYS: usize = 6000;
/// Eyes nearer to each other than this share a second look.
const SPOT_SIZE: f32 = 0.4;

/// Which objects get the most rays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    /// Large ones get more, but small ones get their share.
    AtAll,
    /// Rays go by the area that an object covers, so that a small part of a large one is found too.
    AtLarge,
}

impl Aim {
    /// The weight of an object that looks this large, in radians.
    pub(super) fn weight(self, radius: f32) -> f32 {
        let radius = radius.clamp(SMALL, 0.5);
        match self {
            Self::AtAll => radius,
            Self::AtLarge => radius * radius,
        }
    }
}

/// How hard one pass looks. The same values always give the same answer.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    /// What the progress bar says meanwhile.
    pub title: &'static str,
    /// Chooses the eyes and the rays.
    pub seed: u64,
    /// Where the eyes may be.
    pub placement: EyePlacement,
    /// Which objects get the most rays.
    pub aim: Aim,
    /// The rays that the fixed eyes of each corner spread evenly.
    pub even_rays: usize,
    /// The rays that they aim at objects.
    pub aimed_rays: usize,
    /// For each block, the points of objects that its sliding eyes look for.
    pub sweep_targets: usize,
    /// The most rays or points that one object gets from one place, and the rays that a lead gets.
    pub rays_per_object: usize,
    /// How many of the eyes that find something may look again.
    pub second_looks: usize,
}

impl Pass {
    fn max_rays_per_object(&self) -> usize {
        if self.aim == Aim::AtLarge { 8 * self.rays_per_object } else { self.rays_per_object }
    }
}

/// What is left to follow.
#[derive(Default)]
struct FollowUps {
    /// By corner in the order of [`cell_order`]: objects that were seen from next door, and the points that were seen.
    leads: BTreeMap<[i32; 3], BTreeMap<usize, Vec3>>,
    spots: Vec<Spot>,
    /// Each spot of this pass, in units of [`SPOT_SIZE`].
    known_spots: HashSet<IVec3>,
    max_spots: usize,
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
        if self.known_spots.len() < self.max_spots
            && self.known_spots.insert((sighting.eye / SPOT_SIZE).round().as_ivec3())
        {
            self.spots.push(Spot { corner, eye: sighting.eye });
        }
    }
}

/// The casting of rays from all of a level's cells.
pub struct Survey<'a> {
    /// What it looks at.
    pub sight: &'a Sight<'a>,
    /// The corners of all cells, by block.
    blocks: Vec<Block>,
    /// For each cell, whether any pass has found a place in it for an eye.
    pub is_open: Vec<bool>,
}

/// Corners that lie together. One that is visited often can be there more than once.
struct Block {
    corners: Vec<IVec3>,
    /// How many come before it in the same place.
    number: u64,
}

fn middle_of_block(corner: IVec3) -> Vec3 {
    (corner.div_euclid(IVec3::splat(BLOCK)).as_vec3() + 0.4) * BLOCK_SIZE
}

/// Turns each object's weight into its share of `tries`. Fractions are carried over, so that even the smallest object
/// is tried from some places.
pub(super) fn share_out(
    tries: usize,
    weights: Vec<(usize, f32)>,
    random: &mut Rng,
) -> impl Iterator<Item = (usize, usize)> + use<> {
    let per_weight = tries as f32 / weights.iter().map(|(_, weight)| weight).sum::<f32>();
    let mut owed = random.f32();
    weights.into_iter().filter_map(move |(object, weight)| {
        owed += weight * per_weight;
        if owed >= 1.0 {
            let tries = owed as u32;
            owed -= tries as f32;
            Some((object, tries as usize))
        } else {
            None
        }
    })
}

impl<'a> Survey<'a> {
    /// A survey that has not looked from anywhere yet.
    pub fn new(sight: &'a Sight<'a>) -> Self {
        Self::with_visits(sight, |_| 1)
    }

    /// A survey that looks from each corner as often as `visits` says, with other eyes each time.
    pub fn with_visits(sight: &'a Sight<'a>, mut visits: impl FnMut(IVec3) -> usize) -> Self {
        let block_of = |corner: &IVec3| cell_order(corner.div_euclid(IVec3::splat(BLOCK)));
        let mut corners: Vec<IVec3> =
            sight.cells.iter().flat_map(|&cell| cube().map(move |step| cell + step)).collect();
        corners.par_sort_unstable_by_key(|corner| (block_of(corner), cell_order(*corner)));
        corners.dedup();
        let mut blocks = Vec::new();
        for corners in corners.chunk_by(|a, b| block_of(a) == block_of(b)) {
            let mut repeats: Vec<(usize, IVec3)> =
                corners.iter().flat_map(|&corner| (0..visits(corner)).map(move |repeat| (repeat, corner))).collect();
            repeats.sort_by_key(|&(repeat, _)| repeat);
            blocks.extend((0..).zip(repeats.chunks(BLOCK.pow(3) as usize)).map(|(number, repeats)| Block {
                corners: repeats.iter().map(|&(_, corner)| corner).collect(),
                number,
            }));
        }
        // What one visit finds is known by the time of the next.
        blocks.sort_by_key(|block| block.number);
        Self { sight, blocks, is_open: vec![false; sight.cells.len()] }
    }

    /// Looks from every corner and edge, then follows what the goal finds worth following.
    pub fn run(&mut self, goal: &mut impl Goal, pass: &Pass, progress: &Progress) -> Result<()> {
        progress.begin(pass.title, self.blocks.len() as u64);
        let mut follow_ups = FollowUps { max_spots: pass.second_looks, ..FollowUps::default() };
        let corners: usize = self.blocks.iter().map(|block| block.corners.len()).sum();
        let (sight, mut pass) = (self.sight, *pass);
        let points = &AimPoints::new(sight, pass.seed, corners as u64 * pass.aimed_rays as u64);
        for first in (0..self.blocks.len()).step_by(BATCH) {
            let batch = &self.blocks[first..self.blocks.len().min(first + BATCH)];
            let search = Search { sight, goal, pass, points };
            let search = |block: &Block| progress.advance(1).map(|()| search.search_block(block));
            let finds = batch.par_iter().with_max_len(1).map(search).collect::<Result<_>>()?;
            self.take_in(finds, goal, &mut follow_ups);
        }
        while !follow_ups.leads.is_empty() {
            pass.seed = pass.seed.wrapping_add(0x9E37_79B9);
            let search = Search { sight, goal, pass, points };
            let look_again = |spot| progress.advance(0).map(|()| vec![search.look_again(&spot)]);
            let finds = std::mem::take(&mut follow_ups.spots).into_par_iter().map(look_again).collect::<Result<_>>()?;
            self.take_in(finds, goal, &mut follow_ups);
            let search = Search { sight, goal, pass, points };
            let follow = |([z, y, x], leads): ([i32; 3], _)| {
                progress.advance(0).map(|()| search.follow(IVec3::new(x, y, z), leads))
            };
            let finds = std::mem::take(&mut follow_ups.leads).into_par_iter().map(follow).collect::<Result<_>>()?;
            self.take_in(finds, goal, &mut follow_ups);
        }
        Ok(())
    }

    fn take_in(&mut self, finds: Vec<Vec<Finds>>, goal: &mut impl Goal, follow_ups: &mut FollowUps) {
        for Finds { corner, sightings, open_cells } in finds.into_iter().flatten() {
            for cell in open_cells {
                self.is_open[cell] = true;
            }
            let mut followed = None;
            for sighting in sightings {
                if goal.record(sighting) && followed != Some(sighting.object) {
                    followed = Some(sighting.object);
                    follow_ups.add(corner, &sighting);
                }
            }
        }
    }
}

/// What all parts of a pass share while the goal stays as it is.
pub(super) struct Search<'a, G> {
    pub sight: &'a Sight<'a>,
    pub goal: &'a G,
    pub pass: Pass,
    pub points: &'a AimPoints,
}

/// An object to aim at.
pub(super) struct Candidate {
    pub object: usize,
    pub target: Target,
}

impl<'a, G: Goal> Search<'a, G> {
    fn cells_at(&self, corner: IVec3) -> Vec<NearCell> {
        let cell = |step| Some(NearCell { index: self.sight.index_of(corner - step)?, at: corner - step });
        cube().filter_map(cell).collect()
    }

    /// The objects to aim at from some cells in a corner's block.
    fn candidates(&self, corner: IVec3, cells: Vec<usize>, random: &mut Rng) -> Vec<Candidate> {
        let middle = middle_of_block(corner);
        let interest = self.goal.interest(cells);
        let sampled = |(object, target): (usize, &Option<Target>)| {
            let target = (*target)?;
            if interest(object) == 0.0 {
                return None;
            }
            let nearest = (target.centre.distance(middle) - BLOCK_SIZE).max(0.01);
            (target.radius >= SMALL * nearest * random.f32()).then_some(Candidate { object, target })
        };
        self.sight.targets.iter().enumerate().filter_map(sampled).collect()
    }

    fn visit<'v>(&'v self, corner: IVec3, cells: &'v [NearCell], mut random: Rng) -> Visit<'v, G> {
        let eyes = eyes_at(self.sight, corner, cells, self.pass.placement, &mut random);
        Visit::new(self, corner, cells, eyes, random)
    }

    fn search_block(&self, Block { corners, number }: &Block) -> Vec<Finds> {
        let mut random = random_for(!self.pass.seed ^ (number << 40), corners[0]);
        let first_turn = u32::from(random.u16(..));
        // These are split off first, so that a change in the goal leaves the eyes where they were.
        let (mut for_visits, for_sweeps) = (random.fork(), random.fork());
        let cells: Vec<Vec<NearCell>> = corners.iter().map(|&corner| self.cells_at(corner)).collect();
        let indices: Vec<usize> = cells.iter().flatten().map(|cell| cell.index).collect();
        let candidates = self.candidates(corners[0], indices, &mut random);
        let mut finds = Vec::new();
        if self.pass.even_rays + self.pass.aimed_rays > 0 {
            for (turn, (&corner, cells)) in (first_turn..).zip(corners.iter().zip(&cells)) {
                let mut visit = self.visit(corner, cells, for_visits.fork());
                visit.turn = turn;
                visit.sweep(self.pass.even_rays);
                visit.aim_at_all(&candidates, self.pass.aim, self.pass.aimed_rays, self.pass.max_rays_per_object());
                finds.push(visit.finds);
            }
        }
        if self.pass.sweep_targets > 0 {
            finds.extend(self.sweep_edges(corners, &candidates, for_sweeps));
        }
        finds
    }

    fn sweep_edges(&self, corners: &[IVec3], candidates: &[Candidate], mut random: Rng) -> Vec<Finds> {
        let mut sweeps = EdgeSweeps::new(self.sight, self.goal, self.pass.placement);
        for &corner in corners {
            sweeps.add_corner(corner, &self.cells_at(corner), &mut random);
        }
        let middle = middle_of_block(corners[0]);
        let interest = self.goal.interest(sweeps.cells());
        let weighed = |&Candidate { object, target }: &Candidate| {
            let worth = interest(object);
            let is_in_range = target.centre.distance(middle) < target.reach + BLOCK_SIZE;
            (worth > 0.0 && is_in_range)
                .then(|| (object, worth * self.pass.aim.weight(target.apparent_radius(middle)).powf(0.7)))
        };
        let weights = candidates.iter().filter_map(weighed).collect();
        let mut finds = Vec::new();
        for (object, tries) in share_out(self.pass.sweep_targets, weights, &mut random) {
            let points = (0..tries.min(self.pass.max_rays_per_object()))
                .filter_map(|_| self.sight.point_on(object, &mut random));
            finds.extend(sweeps.search(object, points));
        }
        finds
    }

    fn look_again(&self, &Spot { corner, eye }: &Spot) -> Finds {
        let cells = self.cells_at(corner);
        let mut random = random_for(self.pass.seed, (eye / SPOT_SIZE).as_ivec3());
        let indices: Vec<usize> = cells.iter().map(|cell| cell.index).collect();
        let candidates = self.candidates(corner, indices, &mut random);
        let eyes = Eye::of_sighting(self.sight, eye, &cells, self.pass.placement).into_iter().collect();
        let mut visit = Visit::new(self, corner, &cells, eyes, random);
        visit.sweep((4 * self.pass.even_rays).min(SECOND_LOOK_RAYS));
        visit.aim_at_all(&candidates, self.pass.aim, SECOND_LOOK_RAYS, SECOND_LOOK_RAYS / 64);
        visit.finds
    }

    fn follow(&self, corner: IVec3, mut leads: BTreeMap<usize, Vec3>) -> Vec<Finds> {
        let cells = self.cells_at(corner);
        leads.retain(|&object, _| cells.iter().any(|cell| self.goal.lacks(cell.index, object)));
        if leads.is_empty() {
            return Vec::new();
        }
        let mut visit = self.visit(corner, &cells, random_for(self.pass.seed, corner));
        for (&object, &point) in &leads {
            visit.aim(object, self.pass.rays_per_object, Some(point));
        }
        let mut finds = vec![visit.finds];
        let mut random = visit.random;
        if self.pass.sweep_targets > 0 {
            let mut sweeps = EdgeSweeps::new(self.sight, self.goal, self.pass.placement);
            sweeps.add_corner(corner, &cells, &mut random);
            for (object, point) in leads {
                let others = (0..TARGETS_PER_LEAD).filter_map(|_| self.sight.point_on(object, &mut random));
                finds.extend(sweeps.search(object, [point].into_iter().chain(others)));
            }
        }
        finds
    }
}
