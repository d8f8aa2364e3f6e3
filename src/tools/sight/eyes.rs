//! The eyes at and around one corner of the grid.
//!
//! A cell sees the most from its corners, and from where its edges meet the ground or a wall. Eight cells share a
//! corner, so one ray from there serves them all.

use std::cell::{Cell, OnceCell};

use fastrand::Rng;
use glam::{IVec3, Vec3};

use super::{RayOrigin, Sight};
use crate::format::mesh::Bounds;
use crate::format::occlusion::{CELL_SIZE, cell_bounds, cells_beside};
use crate::level::ray::Ray;
use crate::level::viewpoint::rounded;

/// How far inside its cell a reported camera is.
const INSET: f32 = 0.05;
/// A corner just under the ground has open air within this distance.
const NEARBY: f32 = 0.6;
/// An eye that is nearer than this to the corner's own would see nothing new.
const MIN_SPACING: f32 = 0.4;

/// One of the cells that are being looked from.
#[derive(Clone, Copy)]
pub struct NearCell {
    pub index: usize,
    pub at: IVec3,
}

/// A cell that an eye speaks for.
#[derive(Clone, Copy)]
pub struct CellPoint {
    pub cell: usize,
    /// Its place among the cells that it was chosen from.
    place: u8,
    /// The point of the cell that is nearest to the eye.
    pub inside: Vec3,
}

/// Where the eyes of a survey may be.
#[derive(Clone, Copy, Debug)]
pub struct EyePlacement {
    /// How far outside a cell an eye may be and still speak for it.
    pub margin: f32,
    /// How near to a wall or the ground an eye goes.
    pub clearance: f32,
    /// Whether eyes also go into closed spaces that are too small to count as rooms.
    pub enters_small_rooms: bool,
    /// Where a sliding eye finds no room for a camera, it assumes the same this far each way, or up to the next wall.
    /// A short reach is slow, but finds small pockets of open space.
    pub buried_reach: f32,
}

impl EyePlacement {
    /// Where the game's camera can be. Its near plane keeps it this far from walls.
    pub const CAMERA: Self =
        Self { margin: 0.0, clearance: 0.45, enters_small_rooms: false, buried_reach: f32::INFINITY };

    pub(super) fn allows(self, sight: &Sight, point: Vec3) -> bool {
        (self.enters_small_rooms && sight.could_be_indoors(point)) || sight.can_hold_camera(point)
    }

    /// Where a sighting from an eye counts as made. With no margin, that is a camera which a user can be sent to.
    pub(super) fn reported_eye(self, eye: Vec3, point: CellPoint) -> Vec3 {
        if self.margin > 0.0 { eye } else { point.inside }
    }
}

/// A point to look from, and the cells that it speaks for.
pub struct Eye<'a> {
    pub origin: RayOrigin<'a>,
    /// The cells that it lies in or beside.
    pub near: Vec<CellPoint>,
    /// Those of them that a camera here could move into.
    reached: OnceCell<Vec<CellPoint>>,
    likely_cells: Cell<u8>,
    is_known_allowed: bool,
}

impl<'a> Eye<'a> {
    fn new(sight: &'a Sight<'a>, at: Vec3, is_known_allowed: bool, cells: &[NearCell], margin: f32) -> Option<Self> {
        let near = cell_points(at, cells, margin);
        let origin = RayOrigin::new(sight, at);
        let likely_cells = Cell::new(bits_of(&near));
        (!near.is_empty()).then(|| Self { origin, near, reached: OnceCell::new(), likely_cells, is_known_allowed })
    }

    /// The eye at the place of a sighting.
    pub fn of_sighting(sight: &'a Sight<'a>, at: Vec3, cells: &[NearCell], placement: EyePlacement) -> Option<Self> {
        // It was moved into one cell, and must still speak for the others.
        Self::new(sight, at, true, cells, placement.margin + INSET / 2.0)
    }

    /// A bit for each of the corner's cells that it speaks for, as far as that is known without casting a ray.
    pub fn likely_cells(&self) -> u8 {
        self.likely_cells.get()
    }

    /// The cells that a camera here could move into. There are none if no camera can be here.
    pub fn cells(&self, sight: &Sight, placement: EyePlacement) -> &[CellPoint] {
        self.reached.get_or_init(|| {
            let eye = self.origin.eye;
            let mut reached = Vec::new();
            if self.is_known_allowed || placement.allows(sight, eye) {
                reached.extend(self.near.iter().filter(|point| sight.is_clear_between(eye, point.inside)));
            }
            self.likely_cells.set(bits_of(&reached));
            reached
        })
    }
}

fn bits_of(points: &[CellPoint]) -> u8 {
    points.iter().map(|point| 1 << point.place).sum()
}

/// Those of some cells that an eye lies in or beside.
pub fn cell_points(eye: Vec3, cells: &[NearCell], margin: f32) -> Vec<CellPoint> {
    let point = |(place, cell): (u8, &NearCell)| {
        let Bounds { min, max } = cell_bounds(cell.at);
        let inside = rounded(eye.clamp(min + INSET, max - INSET));
        ((inside - eye).abs().max_element() <= margin + 2.0 * INSET).then_some(CellPoint {
            cell: cell.index,
            place,
            inside,
        })
    };
    (0..).zip(cells).filter_map(point).collect()
}

/// Where a corner is. Cell 0 reaches below zero.
pub fn lattice_point(corner: IVec3) -> Vec3 {
    Vec3::select(corner.cmpeq(IVec3::ZERO), Vec3::NEG_ONE, corner.as_vec3()) * CELL_SIZE
}

/// An eye is never exactly on the lattice, where floors and walls often are.
pub fn near_lattice(corner: IVec3, placement: EyePlacement, random: &mut Rng) -> Vec3 {
    lattice_point(corner) + (2.0 * unit_cube(random) - 1.0) * placement.margin.max(INSET / 2.0)
}

fn unit_cube(random: &mut Rng) -> Vec3 {
    Vec3::new(random.f32(), random.f32(), random.f32())
}

/// The eyes around a corner, the best first. There are none where no camera can be.
pub fn eyes_at<'a>(
    sight: &'a Sight<'a>,
    corner: IVec3,
    cells: &[NearCell],
    placement: EyePlacement,
    random: &mut Rng,
) -> Vec<Eye<'a>> {
    let EyePlacement { margin, clearance, .. } = placement;
    let lattice = lattice_point(corner);
    let allowed = |point| step_back(sight, point, clearance).filter(|&point| placement.allows(sight, point));
    let at_corner = allowed(near_lattice(corner, placement, random));
    let mut nearby = (0..4).map(|_| lattice + (2.0 * unit_cube(random) - 1.0) * NEARBY);
    let Some(start) = at_corner.or_else(|| nearby.find_map(allowed)) else {
        // A room can lie between the corners of a cell.
        if !cells.iter().any(|cell| cell.at == corner) {
            return Vec::new();
        }
        let inner = (0..4).find_map(|_| allowed(lattice + unit_cube(random) * CELL_SIZE));
        return inner.and_then(|inner| Eye::new(sight, inner, true, cells, margin)).into_iter().collect();
    };
    let mut eyes: Vec<Eye> = Eye::new(sight, start, true, cells, margin).into_iter().collect();

    // Across a plane between chunks there is another world.
    let chunk = sight.level.chunk_at(start);
    let mut insides = eyes.iter().flat_map(|eye| &eye.near).map(|point| point.inside);
    if let Some(beyond) = insides.find(|&inside| sight.level.chunk_at(inside) != chunk) {
        eyes.extend(Eye::new(sight, beyond, false, cells, margin));
    }

    let across_a_face = (2.0 * unit_cube(random) - 1.0)
        .reject_from_normalized(Vec3::AXES[random.u64(..3) as usize])
        .normalize_or(Vec3::X);
    for direction in cells_beside(IVec3::ZERO).map(|step| step.as_vec3()).chain([across_a_face]) {
        let along = match sight.first_solid(Ray { max_distance: CELL_SIZE + clearance, ..Ray::new(start, direction) }) {
            Some(wall) if random.u64(..4) > 0 => wall.distance - clearance,
            Some(wall) => (wall.distance - clearance) * random.f32(),
            None if direction.max_element() > 0.0 => CELL_SIZE * random.f32(),
            // The corner at the other end takes care of this edge.
            None => 0.0,
        };
        if along > MIN_SPACING
            && let Some(point) = step_back(sight, start + direction * along, 0.9 * clearance)
        {
            eyes.extend(Eye::new(sight, point, false, cells, margin));
        }
    }
    eyes
}

/// Moves a point away from whatever is too near along an axis. `None` in a crack that no camera fits into.
pub fn step_back(sight: &Sight, mut point: Vec3, clearance: f32) -> Option<Vec3> {
    for axis in Vec3::AXES {
        if sight.is_clear_between(point - axis * clearance, point + axis * clearance) {
            continue;
        }
        let [ahead, behind] = [axis, -axis].map(|direction| {
            let ray = Ray { max_distance: 2.0 * clearance, ..Ray::new(point, direction) };
            sight.first_solid(ray).map_or(2.0 * clearance, |contact| contact.distance)
        });
        if ahead + behind < 2.0 * clearance {
            return None;
        }
        point += axis * ((clearance - behind).max(0.0) - (clearance - ahead).max(0.0));
    }
    Some(point)
}
