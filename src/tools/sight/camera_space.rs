//! Where in the cells a camera can be.
//!
//! A point that looks buried may lie in a hall, so that guess never decides alone. Each cell has eight probes. Those
//! that have a floor are joined into regions wherever nothing lies between two of them, and a region counts if play
//! starts in it, if it is partly in the open, or if it is as large as a room. Any other point goes by the probes that
//! it can reach, so that the answer does not flicker from one point to the next.

use std::collections::HashSet;
use std::sync::OnceLock;

use glam::{IVec3, Vec3};
use rayon::prelude::*;

use super::{Sight, cube};
use crate::base::groups::Groups;
use crate::format::collision::is_standable;
use crate::format::occlusion::{CELL_SIZE, cell_of, cells_beside};
use crate::level::ground::CAMERA_HEIGHTS;
use crate::level::ray::Ray;
use crate::level::{Kind, RATCHET};

const PROBE_SPACING: f32 = CELL_SIZE / 2.0;
/// Where probe (0, 0, 0) is. Walls and floors often lie at whole numbers, so no probe does.
const FIRST_PROBE: Vec3 = Vec3::new(1.03, 0.96, 1.07);
/// The probes of a region that are tried when it is judged.
const JUDGED_PROBES: usize = 16;
/// A closed region is a room if it stands on this many columns of probes, which is about 6 units by 6.
const ROOM_COLUMNS: usize = 9;

/// What is known of each probe, by [`probe_index`]. One with no floor is in no region, and is judged on first need.
#[derive(Default)]
pub struct CameraSpace(Vec<Probe>);

#[derive(Clone, Default)]
struct Probe {
    /// What its region says, or else its own surroundings.
    seems_open: OnceLock<bool>,
    holds_camera: OnceLock<bool>,
}

fn position(probe: IVec3) -> Vec3 {
    FIRST_PROBE + probe.as_vec3() * PROBE_SPACING
}

fn probe_index(sight: &Sight, probe: IVec3) -> Option<usize> {
    let within = (probe & 1).dot(IVec3::new(1, 2, 4));
    Some(8 * sight.index_of(probe >> 1)? + within as usize)
}

/// The eight probes around a point. The upper four come first, since the lower ones are more often under the ground.
fn probes_around(point: Vec3) -> impl Iterator<Item = IVec3> {
    let lowest = ((point - FIRST_PROBE) / PROBE_SPACING).floor().as_ivec3();
    cube().map(move |step| lowest.saturating_add(IVec3::ONE - step))
}

/// A little above where the ship lands and where the hero stands.
fn starts(sight: &Sight) -> Vec<Vec3> {
    let heroes = sight.level.of_kind(Kind::Moby).iter().filter(|moby| moby.class == Some(RATCHET));
    heroes.chain(sight.level.of_kind(Kind::Ship)).map(|start| start.position() + Vec3::Z).collect()
}

impl CameraSpace {
    pub fn find(sight: &Sight) -> Self {
        let probes: Vec<IVec3> = sight.cells.iter().flat_map(|&cell| cube().map(move |step| 2 * cell + step)).collect();
        let has_floor: Vec<bool> = probes.par_iter().map(|&probe| sight.has_floor(position(probe))).collect();
        let links_of = |index: usize| {
            IVec3::AXES.map(|axis| {
                let next = probes[index] + axis;
                let other = probe_index(sight, next).filter(|&other| has_floor[index] && has_floor[other])?;
                sight.is_passable(position(probes[index]), position(next)).then_some(other)
            })
        };
        let links: Vec<[Option<usize>; 3]> = (0..probes.len()).into_par_iter().map(links_of).collect();
        let mut groups = Groups::new(probes.len());
        for (index, links) in links.into_iter().enumerate() {
            for other in links.into_iter().flatten() {
                groups.join(index, other);
            }
        }

        let mut at_a_start = HashSet::new();
        for start in starts(sight) {
            let reached = probes_around(start).filter(|&probe| sight.is_passable(start, position(probe)));
            at_a_start.extend(reached.filter_map(|probe| probe_index(sight, probe)));
        }
        let counts = |region: &Vec<usize>| {
            let own: Vec<IVec3> = region.iter().map(|&index| probes[index]).collect();
            region.iter().any(|index| at_a_start.contains(index)) || is_open_or_a_room(sight, &own)
        };
        let regions = groups.split((0..probes.len()).filter(|&index| has_floor[index]));
        let verdicts: Vec<bool> = regions.par_iter().map(counts).collect();
        let mut judged = vec![Probe::default(); probes.len()];
        for (region, verdict) in regions.into_iter().zip(verdicts) {
            for index in region {
                judged[index] = Probe { seems_open: verdict.into(), holds_camera: verdict.into() };
            }
        }
        Self(judged)
    }

    /// One probe can be misjudged, so at least half of those that it can reach must agree that it is in the open.
    fn holds_camera(&self, sight: &Sight, probe: IVec3, index: usize) -> bool {
        let seems_open =
            |probe, index: usize| *self.0[index].seems_open.get_or_init(|| sight.seems_open(position(probe)));
        let vote_of = |other| {
            let index = probe_index(sight, other)?;
            sight.is_passable(position(probe), position(other)).then(|| if seems_open(other, index) { 1 } else { -1 })
        };
        let judge = || seems_open(probe, index) && cells_beside(probe).filter_map(vote_of).sum::<i32>() >= 0;
        *self.0[index].holds_camera.get_or_init(judge)
    }
}

fn is_open_or_a_room(sight: &Sight, region: &[IVec3]) -> bool {
    let step = region.len().div_ceil(JUDGED_PROBES);
    let sample: Vec<Vec3> = region.iter().step_by(step).map(|&probe| position(probe)).collect();
    let columns: HashSet<_> = region.iter().map(|probe| probe.truncate()).collect();
    // One probe can be misjudged, so it takes several.
    let is_room = columns.len() >= ROOM_COLUMNS
        && 2 * sample.iter().filter(|&&point| sight.is_underground(point)).count() < sample.len();
    is_room || 4 * sample.iter().filter(|&&point| sight.seems_open(point)).count() >= sample.len()
}

impl Sight<'_> {
    /// Whether a camera can be at a point. It cannot only if the point looks buried and nothing speaks against that.
    pub fn can_hold_camera(&self, point: Vec3) -> bool {
        let mut reaches_a_probe = false;
        for probe in probes_around(point) {
            let Some(index) = probe_index(self, probe) else { continue };
            if self.is_passable(point, position(probe)) {
                if self.camera_space.holds_camera(self, probe, index) {
                    return true;
                }
                reaches_a_probe = true;
            }
        }
        // A passage can be too narrow to have a probe.
        if reaches_a_probe { self.stands_in_the_open(point) } else { self.seems_open(point) }
    }

    /// Whether a point could lie in a closed room, however small.
    pub(super) fn could_be_indoors(&self, point: Vec3) -> bool {
        self.has_floor(point) && !self.is_underground(point)
    }

    fn seems_open(&self, point: Vec3) -> bool {
        self.stands_in_the_open(point) || (!self.is_inside_collision(point) && !self.looks_buried(point))
    }

    fn is_underground(&self, point: Vec3) -> bool {
        self.is_under_terrain(point) || self.is_under_collision(point)
    }

    fn is_passable(&self, from: Vec3, to: Vec3) -> bool {
        self.first_collision(Ray::between(from, to)).is_none() && self.is_clear_between(from, to)
    }

    /// Whether there is something below a point that the grid has a cell for, whichever way it faces.
    fn has_floor(&self, point: Vec3) -> bool {
        let floor = self.first_solid(Ray::new(point, Vec3::NEG_Z));
        floor.is_some_and(|floor| self.has_cell_above(point - Vec3::Z * floor.distance))
    }

    /// Only collision stops a camera, so walkable collision with none above it outweighs whatever is drawn there.
    fn stands_in_the_open(&self, point: Vec3) -> bool {
        let Some(floor) = self.first_collision(Ray::new(point, Vec3::NEG_Z)) else { return false };
        let is_standable = floor.surface.is_some_and(|surface| is_standable(self.level.game(), surface));
        !floor.is_back && is_standable && self.has_cell_above(floor.position) && !self.is_under_collision(point)
    }

    fn has_cell_above(&self, floor: Vec3) -> bool {
        CAMERA_HEIGHTS.iter().any(|&height| self.index_of(cell_of(floor + Vec3::Z * height)).is_some())
    }
}
