//! One look from a few fixed eyes.

use std::collections::BTreeMap;

use fastrand::Rng;
use glam::{IVec3, Vec3};

use super::goal::{Finds, Goal, Sighting};
use super::site::{Eye, EyePlacement};
use super::{Sight, spread_directions};
use crate::level::ray::Ray;

/// The eyes at one corner, and what they have found.
pub struct Visit<'a, G> {
    sight: &'a Sight<'a>,
    goal: &'a G,
    stance: EyePlacement,
    pub eyes: Vec<Eye<'a>>,
    pub random: Rng,
    /// For each object that was found, the cells that it was found from.
    found: BTreeMap<usize, Vec<usize>>,
    pub finds: Finds,
    /// Kept only to save allocating it for each object.
    scratch: Vec<usize>,
}

impl<'a, G: Goal> Visit<'a, G> {
    pub fn new(
        sight: &'a Sight<'a>,
        goal: &'a G,
        stance: EyePlacement,
        corner: IVec3,
        eyes: Vec<Eye<'a>>,
        random: Rng,
    ) -> Self {
        let open_cells = eyes.iter().flat_map(|eye| &eye.near).map(|post| post.cell).collect();
        let finds = Finds { corner, sightings: Vec::new(), open_cells };
        Self { sight, goal, stance, eyes, random, found: BTreeMap::new(), finds, scratch: Vec::new() }
    }

    /// Casts rays evenly in all directions.
    pub fn sweep(&mut self, rays: usize) {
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
    pub fn aim(&mut self, object: usize, tries: usize, lead: Option<Vec3>) {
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
