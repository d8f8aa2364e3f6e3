//! Eyes that slide along the edges of cells.
//!
//! What shows through a slit is in sight from a thin sheet of space, which fixed eyes miss. So one point of the object
//! is held, and the eye moves from each shadow to its end until it comes out of them all.

use std::ops::Range;

use fastrand::Rng;
use glam::{IVec3, Vec3};

use super::Sight;
use super::goal::{Finds, Goal, Sighting};
use super::shadows::Shadows;
use super::site::{EyePlacement, SiteCell, lattice_point, near_lattice, posts_near, step_back};
use crate::format::occlusion::CELL_SIZE;
use crate::level::ray::Ray;

/// How far an eye moves beyond a shadow's end, and how far when it has no shadow to go by.
const NUDGE: f32 = 0.08;
const STRIDE: f32 = 0.4;
/// This share of the rails crosses a face instead, for what shows through a window that no edge is in line with.
const ACROSS_A_FACE: f32 = 0.2;

/// The rails of some corners that lie together.
pub struct EdgeSweeps<'a, G> {
    sight: &'a Sight<'a>,
    goal: &'a G,
    stance: EyePlacement,
    rails: Vec<EdgeSweep>,
}

/// A line from one corner of the grid to the next.
struct EdgeSweep {
    corner: IVec3,
    /// Those that it runs along.
    cells: Vec<SiteCell>,
    start: Vec3,
    direction: Vec3,
    length: f32,
    /// The stretches that are known to be under the ground or inside something.
    buried: Vec<Range<f32>>,
    has_open_air: bool,
}

/// One point of an object, and what is known to hide it.
struct TargetPoint {
    object: usize,
    point: Vec3,
    shadows: Shadows,
}

impl<'a, G: Goal> EdgeSweeps<'a, G> {
    pub fn new(sight: &'a Sight<'a>, goal: &'a G, stance: EyePlacement) -> Self {
        Self { sight, goal, stance, rails: Vec::new() }
    }

    /// Adds the three that lead up the axes from a corner, where `cells` meet.
    pub fn lay_from(&mut self, corner: IVec3, cells: &[SiteCell], random: &mut Rng) {
        for (axis, direction) in Vec3::AXES.into_iter().enumerate() {
            let mut start = near_lattice(corner, self.stance, random);
            let mut cells: Vec<SiteCell> = cells.iter().filter(|cell| cell.at[axis] == corner[axis]).copied().collect();
            if random.f32() < ACROSS_A_FACE {
                let across = (axis + random.usize(1..3)) % 3;
                start[across] += CELL_SIZE * random.f32();
                cells.retain(|cell| cell.at[across] == corner[across]);
            }
            let length = lattice_point(corner + 1)[axis] - lattice_point(corner)[axis];
            if !cells.is_empty() {
                self.rails.push(EdgeSweep {
                    corner,
                    cells,
                    start,
                    direction,
                    length,
                    buried: Vec::new(),
                    has_open_air: false,
                });
            }
        }
    }

    /// The cells that they run along, by their indices in the survey's list.
    pub fn cells(&self) -> Vec<usize> {
        let mut cells: Vec<usize> = self.rails.iter().flat_map(|rail| &rail.cells).map(|cell| cell.index).collect();
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    /// Looks for these points of an object from each rail that has a cell which lacks it.
    pub fn search(&mut self, object: usize, points: impl Iterator<Item = Vec3>) -> Vec<Finds> {
        let Self { sight, goal, stance, .. } = *self;
        let is_lacked = |rail: &&mut EdgeSweep| rail.cells.iter().any(|cell| goal.lacks(cell.index, object));
        let mut rails: Vec<&mut EdgeSweep> = self.rails.iter_mut().filter(is_lacked).collect();
        let (mut finds, mut found_from) = (Vec::new(), Vec::new());
        for point in points {
            let mut beacon = TargetPoint { object, point, shadows: Shadows::default() };
            for rail in &mut rails {
                let is_new = |cell| goal.lacks(cell, object) && !found_from.contains(&cell);
                if !found_from.is_empty() && !rail.cells.iter().any(|cell| is_new(cell.index)) {
                    continue;
                }
                let is_wanted = |sighting: &Sighting| is_new(sighting.cell) && goal.accepts(sight, sighting);
                if let Some(sightings) = rail.search(sight, &mut beacon, stance, is_wanted) {
                    found_from.extend(sightings.iter().map(|sighting| sighting.cell));
                    finds.push(Finds { corner: rail.corner, sightings, open_cells: Vec::new() });
                }
            }
        }
        finds
    }
}

impl EdgeSweep {
    /// The wanted sightings from the first place in the open air that has any.
    fn search(
        &mut self,
        sight: &Sight,
        beacon: &mut TargetPoint,
        stance: EyePlacement,
        is_wanted: impl Fn(&Sighting) -> bool,
    ) -> Option<Vec<Sighting>> {
        let (object, point, mut from) = (beacon.object, beacon.point, 0.0);
        loop {
            let along = self.next_in_sight(sight, beacon, from)?;
            from = along + STRIDE;
            let on_rail = self.start + self.direction * along;
            let Some(eye) = step_back(sight, on_rail, stance.clearance) else { continue };
            if eye != on_rail && sight.obstacle(eye, sight.level.chunk_at(eye), object, point).is_some() {
                continue;
            }
            let posts = posts_near(eye, &self.cells, stance).into_iter();
            let mut sightings: Vec<Sighting> =
                posts.map(|post| Sighting { cell: post.cell, object, eye: post.inside, point }).collect();
            sightings.retain(|sighting| is_wanted(sighting) && sight.is_clear_between(eye, sighting.eye));
            // A rail under the ground sees much that is not wanted, so it pays to find that out once.
            if sightings.is_empty() && self.has_open_air {
                continue;
            }
            if !sight.is_buried(eye, stance.doubt) {
                self.has_open_air = true;
                if sightings.is_empty() {
                    continue;
                }
                return Some(sightings);
            }
            // That test is slow, so its answer stands as far as the next wall each way.
            let [behind, ahead] = [-self.direction, self.direction].map(|direction| {
                let ray = Ray { max_distance: self.length, ..Ray::new(on_rail, direction) };
                let wall = sight.cast(ray, sight.level.chunk_at(on_rail), &mut Vec::new());
                wall.map_or(self.length, |wall| wall.distance)
            });
            self.buried.push(along - behind..along + ahead);
        }
    }

    /// How far along the rail the beacon is next in sight.
    fn next_in_sight(&self, sight: &Sight, beacon: &mut TargetPoint, mut along: f32) -> Option<f32> {
        while along <= self.length {
            let hidden = match self.buried.iter().find(|stretch| stretch.contains(&along)) {
                Some(stretch) => Some(stretch.end - along),
                None => beacon.hidden_length(sight, self.start + self.direction * along, self.direction),
            };
            let Some(hidden) = hidden else { return Some(along) };
            along += hidden + NUDGE;
        }
        None
    }
}

impl TargetPoint {
    /// How far an eye must move at least before it can see this. `None` if it does.
    #[inline]
    fn hidden_length(&mut self, sight: &Sight, eye: Vec3, direction: Vec3) -> Option<f32> {
        let offset = eye - self.point;
        if let Some(shadow) = self.shadows.over(offset, self.object) {
            return Some(shadow.length_from(offset, direction));
        }
        let chunk = sight.level.chunk_at(eye);
        if !sight.is_present(self.object, chunk) || !sight.is_in_range(self.object, eye) {
            return Some(STRIDE);
        }
        let obstacle = sight.obstacle(eye, chunk, self.object, self.point)?;
        Some(self.shadows.add(self.point, &obstacle).map_or(STRIDE, |shadow| shadow.length_from(offset, direction)))
    }
}
