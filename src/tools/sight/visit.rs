//! One look from a few fixed eyes.

use std::collections::BTreeMap;

use fastrand::Rng;
use glam::{IVec3, Vec3};

use super::eyes::{Eye, EyePlacement, NearCell};
use super::goal::{Finds, FoundFrom, Goal, Sighting};
use super::survey::{Aim, share_out};
use super::{Sight, spread_directions};
use crate::level::ray::Ray;

/// For an object that looks smaller than this, in radians, a model's stored points are enough to aim at.
const FEW_POINTS_RADIUS: f32 = 0.15;

/// The eyes at one corner, and what they have found.
pub struct Visit<'a, G> {
    sight: &'a Sight<'a>,
    goal: &'a G,
    placement: EyePlacement,
    eyes: Vec<Eye<'a>>,
    pub random: Rng,
    /// For each object that was found, the cells that it was found from.
    found: BTreeMap<usize, FoundFrom>,
    pub finds: Finds,
    /// This is kept only to save allocating it for each object.
    scratch: Vec<usize>,
}

impl<'a, G: Goal> Visit<'a, G> {
    pub fn new(
        sight: &'a Sight<'a>,
        goal: &'a G,
        placement: EyePlacement,
        corner: IVec3,
        eyes: Vec<Eye<'a>>,
        random: Rng,
    ) -> Self {
        let open_cells = eyes.iter().flat_map(|eye| &eye.near).map(|point| point.cell).collect();
        let finds = Finds { open_cells, ..Finds::new(corner) };
        Self { sight, goal, placement, eyes, random, found: BTreeMap::new(), finds, scratch: Vec::new() }
    }

    /// Casts rays evenly in all directions.
    pub fn sweep(&mut self, rays: usize) {
        let mut contacts = Vec::new();
        for (direction, eye) in spread_directions(rays, &mut self.random).zip((0..self.eyes.len()).cycle()) {
            let origin = self.eyes[eye].origin.eye;
            self.sight.cast(Ray::new(origin, direction), self.eyes[eye].origin.chunk, &mut contacts);
            for contact in &contacts {
                if self.is_wanted_by(eye, contact.object) {
                    self.offer(eye, contact.object, origin + direction * contact.distance);
                }
            }
        }
    }

    /// Shares `rays` among some objects, by how large each looks and how much the goal wants it.
    pub fn aim_at_all(&mut self, cells: &[NearCell], objects: &[usize], aim: Aim, rays: usize, rays_per_object: usize) {
        let Some(first) = self.eyes.first() else { return };
        let (eye, chunk) = (first.origin.eye, first.origin.chunk);
        let has_two_chunks = self.eyes.iter().any(|eye| eye.origin.chunk != chunk);
        let indices: Vec<usize> = cells.iter().map(|cell| cell.index).collect();
        let goal = self.goal;
        let interest = goal.interest(&indices);
        let mut weights = Vec::new();
        for &object in objects {
            let worth = interest(object);
            if worth > 0.0
                && let Some(target) = self.sight.targets[object]
                && (has_two_chunks || target.is_in(chunk))
            {
                // Another of the eyes may be just within its draw distance.
                let in_range = if target.reaches(eye) { 1.0 } else { 0.1 };
                weights.push((object, worth * in_range * aim.weight(target.apparent_radius(eye))));
            }
        }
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
        eyes.extend((0..self.eyes.len()).filter(|&eye| self.is_wanted_by(eye, object)));
        let sight = self.sight;
        let placed = &sight.level.objects[object];
        let looks_small = sight.targets[object]
            .is_some_and(|target| target.apparent_radius(self.eyes[0].origin.eye) < FEW_POINTS_RADIUS);
        let samples = match placed.model {
            Some(model) if looks_small => sight.rays.samples_of(sight.level, model),
            _ => &[],
        };
        let mut samples = samples.iter().cycle().skip(self.random.u64(..samples.len().max(1) as u64) as usize);
        for number in 0..tries {
            let known = if number < eyes.len() { lead } else { None };
            // The corner itself gets more rays than the rest.
            let rank =
                if known.is_some() { number } else { self.random.u64(..=eyes.len() as u64).saturating_sub(1) as usize };
            let Some(&eye) = eyes.get(rank) else { break };
            let sample = known.or_else(|| samples.next().map(|&sample| placed.matrix.transform_point3(sample)));
            let Some(point) = sample.or_else(|| sight.point_on(object, &mut self.random)) else { continue };
            if self.eyes[eye].origin.sees(object, point) {
                self.offer(eye, object, point);
                eyes.retain(|&eye| self.is_wanted_by(eye, object));
            }
        }
        self.scratch = eyes;
    }

    fn is_new(&self, cell: usize, object: usize) -> bool {
        match self.found.get(&object) {
            Some(found) => found.leaves_open(self.goal, cell, object),
            None => self.goal.lacks(cell, object),
        }
    }

    fn is_wanted_by(&self, eye: usize, object: usize) -> bool {
        self.eyes[eye].likely_cells().iter().any(|point| self.is_new(point.cell, object))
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
