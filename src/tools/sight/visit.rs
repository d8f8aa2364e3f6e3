//! One look from a few fixed eyes.

use std::collections::BTreeMap;

use fastrand::Rng;
use glam::{IVec3, Vec3};

use super::aim_points::AimPoints;
use super::eyes::{Eye, EyePlacement, NearCell};
use super::goal::{Finds, FoundFrom, Goal, Sighting};
use super::survey::{Aim, Candidate, Pass, Search, share_out};
use super::{RayOrigin, Sight, spread_directions};
use crate::base::random::index_below;
use crate::level::ray::Ray;

/// The eyes at one corner, and what they have found.
pub struct Visit<'a, G> {
    sight: &'a Sight<'a>,
    goal: &'a G,
    placement: EyePlacement,
    points: &'a AimPoints,
    /// The cells that meet at the corner.
    cells: &'a [NearCell],
    eyes: Vec<Eye<'a>>,
    pub random: Rng,
    /// Chooses which of each model's points are aimed at. Visits with turns in a row find theirs in the cache.
    pub turn: u32,
    /// For each object that was found, the cells that it was found from.
    found: BTreeMap<usize, FoundFrom>,
    pub finds: Finds,
    /// This is kept only to save allocating it for each object.
    scratch: Vec<usize>,
}

impl<'a, G: Goal> Visit<'a, G> {
    pub fn new(
        search: &Search<'a, G>,
        corner: IVec3,
        cells: &'a [NearCell],
        eyes: Vec<Eye<'a>>,
        mut random: Rng,
    ) -> Self {
        let Search { sight, goal, points, pass: Pass { placement, .. } } = *search;
        let open_cells = eyes.iter().flat_map(|eye| &eye.near).map(|point| point.cell).collect();
        let turn = random.u32(..);
        let finds = Finds { open_cells, ..Finds::new(corner) };
        Self {
            sight,
            goal,
            placement,
            points,
            cells,
            eyes,
            random,
            turn,
            found: BTreeMap::new(),
            finds,
            scratch: Vec::new(),
        }
    }

    /// Casts rays evenly in all directions.
    pub fn sweep(&mut self, rays: usize) {
        let mut contacts = Vec::new();
        let interest = self.interest();
        for eye in 0..self.eyes.len() {
            let RayOrigin { eye: origin, chunk, .. } = self.eyes[eye].origin;
            for direction in spread_directions((rays + eye) / self.eyes.len(), &mut self.random) {
                self.sight.cast(Ray::new(origin, direction), chunk, &mut contacts);
                for contact in contacts.iter().filter(|contact| interest(contact.object) > 0.0) {
                    if self.eyes[eye].likely_cells() & self.cells_wanting(contact.object) != 0 {
                        self.offer(eye, contact.object, origin + direction * contact.distance);
                    }
                }
            }
        }
    }

    /// Shares `rays` among some objects, by how large each looks and how much the goal wants it.
    pub fn aim_at_all(&mut self, candidates: &[Candidate], aim: Aim, rays: usize, rays_per_object: usize) {
        let Some(first) = self.eyes.first() else { return };
        let (eye, chunk) = (first.origin.eye, first.origin.chunk);
        let has_two_chunks = self.eyes.iter().any(|eye| eye.origin.chunk != chunk);
        let interest = self.interest();
        let weighed = |&Candidate { object, target }: &Candidate| {
            // Another of the eyes may be just within its draw distance.
            let in_range = if target.reaches(eye) { 1.0 } else { 0.1 };
            let worth = if has_two_chunks || target.is_in(chunk) { interest(object) } else { 0.0 };
            (object, worth * in_range * aim.weight(target.apparent_radius(eye)))
        };
        let weights = candidates.iter().map(weighed).collect();
        for (object, tries) in share_out(rays, weights, &mut self.random) {
            self.aim(object, tries.min(rays_per_object), None);
        }
    }

    /// Tries an object until every cell here has it. Each eye tries a lead's own point first.
    pub fn aim(&mut self, object: usize, tries: usize, lead: Option<Vec3>) {
        if tries == 0 || self.eyes.is_empty() {
            return;
        }
        let mut eyes = std::mem::take(&mut self.scratch);
        eyes.clear();
        let wanting = self.cells_wanting(object);
        eyes.extend((0..self.eyes.len()).filter(|&eye| self.eyes[eye].likely_cells() & wanting != 0));
        let placed = &self.sight.level.objects[object];
        let points = placed.model.map_or(&[][..], |model| self.points.of(self.sight, model));
        let mut place = (u64::from(self.turn) * tries as u64 % points.len().max(1) as u64) as usize;
        for number in 0..tries {
            let known = if number < eyes.len() { lead } else { None };
            // The corner itself gets more rays than the rest.
            let rank =
                if known.is_some() { number } else { index_below(eyes.len() + 1, &mut self.random).saturating_sub(1) };
            let Some(&eye) = eyes.get(rank) else { break };
            place = if place + 1 < points.len() { place + 1 } else { 0 };
            let Some(point) = known.or_else(|| Some(placed.matrix.transform_point3(*points.get(place)?))) else {
                break;
            };
            if self.eyes[eye].origin.sees(object, point) {
                self.offer(eye, object, point);
                let wanting = self.cells_wanting(object);
                eyes.retain(|&eye| self.eyes[eye].likely_cells() & wanting != 0);
            }
        }
        self.scratch = eyes;
    }

    fn interest(&self) -> impl Fn(usize) -> f32 + use<'a, G> {
        self.goal.interest(self.cells.iter().map(|cell| cell.index).collect())
    }

    fn is_new(&self, cell: usize, object: usize) -> bool {
        match self.found.get(&object) {
            Some(found) => found.leaves_open(self.goal, cell, object),
            None => self.goal.lacks(cell, object),
        }
    }

    /// A bit for each of the corner's cells to which the object would be new.
    fn cells_wanting(&self, object: usize) -> u8 {
        let found = self.found.get(&object);
        let is_new = |cell| self.goal.lacks(cell, object) && !found.is_some_and(|found| found.has(cell));
        (0..).zip(self.cells).map(|(place, cell)| u8::from(is_new(cell.index)) << place).sum()
    }

    fn offer(&mut self, eye: usize, object: usize, point: Vec3) {
        let from = self.eyes[eye].origin.eye;
        for &near in self.eyes[eye].cells(self.sight, self.placement) {
            let sighting = Sighting { cell: near.cell, object, eye: self.placement.reported_eye(from, near), point };
            if self.is_new(near.cell, object) && self.goal.accepts(self.sight, &sighting) {
                self.found.entry(object).or_default().add(near.cell);
                self.finds.sightings.push(sighting);
            }
        }
    }
}
