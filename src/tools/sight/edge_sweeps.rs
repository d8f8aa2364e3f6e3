//! Eyes that slide along the edges of cells.
//!
//! What shows through a slit is in sight from a thin sheet of space, which fixed eyes miss. So one point of the object
//! is held, and the eye moves from each shadow to its end until it comes out of them all.

use std::ops::Range;

use fastrand::Rng;
use glam::{IVec3, Vec3};

use super::Sight;
use super::eyes::{CellPoint, EyePlacement, NearCell, cell_points, lattice_point, near_lattice, step_back};
use super::goal::{Finds, FoundFrom, Goal, Sighting};
use super::shadows::Shadows;
use crate::format::occlusion::CELL_SIZE;
use crate::level::ray::Ray;

/// How far an eye moves beyond a shadow's end.
const NUDGE: f32 = 0.08;
/// How far an eye moves when it has no shadow to go by.
const STRIDE: f32 = 0.4;
/// This share of the sweeps crosses a face instead, for what shows through a window that no edge is in line with.
const ACROSS_A_FACE: f32 = 0.2;

/// The sweeps of some corners that lie together.
pub struct EdgeSweeps<'a, G> {
    sight: &'a Sight<'a>,
    goal: &'a G,
    placement: EyePlacement,
    sweeps: Vec<EdgeSweep>,
}

/// A line from one corner of the grid to the next.
struct EdgeSweep {
    corner: IVec3,
    /// The cells that it runs along.
    cells: Vec<NearCell>,
    start: Vec3,
    direction: Vec3,
    length: f32,
    /// The stretches where no camera can be.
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
    pub fn new(sight: &'a Sight<'a>, goal: &'a G, placement: EyePlacement) -> Self {
        Self { sight, goal, placement, sweeps: Vec::new() }
    }

    /// Adds the three that lead up the axes from a corner, where `cells` meet.
    pub fn add_corner(&mut self, corner: IVec3, cells: &[NearCell], random: &mut Rng) {
        for (axis, direction) in Vec3::AXES.into_iter().enumerate() {
            let mut start = near_lattice(corner, self.placement, random);
            let mut cells: Vec<NearCell> = cells.iter().filter(|cell| cell.at[axis] == corner[axis]).copied().collect();
            if random.f32() < ACROSS_A_FACE {
                let across = (axis + random.u64(1..3) as usize) % 3;
                start[across] += CELL_SIZE * random.f32();
                cells.retain(|cell| cell.at[across] == corner[across]);
            }
            let length = lattice_point(corner + 1)[axis] - lattice_point(corner)[axis];
            if !cells.is_empty() {
                let buried = Vec::new();
                self.sweeps.push(EdgeSweep { corner, cells, start, direction, length, buried, has_open_air: false });
            }
        }
    }

    /// The indices of the cells that they run along.
    pub fn cells(&self) -> Vec<usize> {
        let mut cells: Vec<usize> = self.sweeps.iter().flat_map(|sweep| &sweep.cells).map(|cell| cell.index).collect();
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    /// Looks for these points of an object from each sweep that has a cell which lacks it.
    pub fn search(&mut self, object: usize, points: impl Iterator<Item = Vec3>) -> Vec<Finds> {
        let Self { sight, goal, placement, .. } = *self;
        let is_lacked = |sweep: &&mut EdgeSweep| sweep.cells.iter().any(|cell| goal.lacks(cell.index, object));
        let mut sweeps: Vec<&mut EdgeSweep> = self.sweeps.iter_mut().filter(is_lacked).collect();
        let mut finds = Vec::new();
        let mut found = FoundFrom::default();
        for point in points {
            let mut target = TargetPoint { object, point, shadows: Shadows::default() };
            for sweep in &mut sweeps {
                let is_new = |cell| found.leaves_open(goal, cell, object);
                if !found.is_empty() && !sweep.cells.iter().any(|cell| is_new(cell.index)) {
                    continue;
                }
                let is_wanted = |sighting: &Sighting| is_new(sighting.cell) && goal.accepts(sight, sighting);
                if let Some(sightings) = sweep.search(sight, &mut target, placement, is_wanted) {
                    for sighting in &sightings {
                        found.add(sighting.cell);
                    }
                    finds.push(Finds { sightings, ..Finds::new(sweep.corner) });
                }
            }
        }
        finds
    }
}

impl EdgeSweep {
    /// The wanted sightings from the first place that has any and can hold a camera.
    fn search(
        &mut self,
        sight: &Sight,
        target: &mut TargetPoint,
        placement: EyePlacement,
        is_wanted: impl Fn(&Sighting) -> bool,
    ) -> Option<Vec<Sighting>> {
        let TargetPoint { object, point, .. } = *target;
        let mut from = 0.0;
        loop {
            let along = self.next_in_sight(sight, target, from)?;
            from = along + STRIDE;
            let on_line = self.start + self.direction * along;
            let Some(eye) = step_back(sight, on_line, placement.clearance) else { continue };
            if eye != on_line && sight.obstacle(eye, sight.level.chunk_at(eye), object, point).is_some() {
                continue;
            }
            let wanted = |near: CellPoint| {
                let sighting = Sighting { cell: near.cell, object, eye: placement.reported_eye(eye, near), point };
                (is_wanted(&sighting) && sight.is_clear_between(eye, near.inside)).then_some(sighting)
            };
            let sightings: Vec<Sighting> =
                cell_points(eye, &self.cells, placement.margin).into_iter().filter_map(wanted).collect();
            // A sweep under the ground sees much that is not wanted, so it pays to find that out once.
            if sightings.is_empty() && self.has_open_air {
                continue;
            }
            if placement.allows(sight, eye) {
                self.has_open_air = true;
                if sightings.is_empty() {
                    continue;
                }
                return Some(sightings);
            }
            // That test is slow, so its answer stands as far as the next wall each way.
            let reach = self.length.min(placement.buried_reach);
            let [behind, ahead] = [-self.direction, self.direction].map(|direction| {
                let wall = sight.first_solid(Ray { max_distance: reach, ..Ray::new(on_line, direction) });
                wall.map_or(reach, |wall| wall.distance)
            });
            self.buried.push(along - behind..along + ahead);
            from = from.min(along + ahead + NUDGE);
        }
    }

    /// How far along the line the target is next in sight.
    fn next_in_sight(&self, sight: &Sight, target: &mut TargetPoint, mut along: f32) -> Option<f32> {
        while along <= self.length {
            let hidden = match self.buried.iter().find(|stretch| stretch.contains(&along)) {
                Some(stretch) => Some(stretch.end - along),
                None => target.hidden_length(sight, self.start + self.direction * along, self.direction),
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
        let obstacle = sight.obstacle_near_point(eye, chunk, self.object, self.point)?;
        Some(self.shadows.add(self.point, &obstacle).map_or(STRIDE, |shadow| shadow.length_from(offset, direction)))
    }
}
