//! The eyes at and around one corner of the grid.
//!
//! A cell sees the most from its corners, and from where its edges meet the ground or a wall. Eight cells share a
//! corner, so one ray from there serves them all.

use std::cell::OnceCell;

use fastrand::Rng;
use glam::{IVec3, Vec3};

use super::{RayOrigin, Sight, WhenUnsure};
use crate::format::mesh::Bounds;
use crate::format::occlusion::{CELL_SIZE, cell_bounds, cells_beside};
use crate::level::ray::Ray;
use crate::level::viewpoint::rounded;

/// How far inside its cell a reported camera is.
const INSET: f32 = 0.05;

/// One of the cells that are being looked from.
#[derive(Clone, Copy)]
pub struct SiteCell {
    /// In the survey's list.
    pub index: usize,
    pub at: IVec3,
}

/// A cell that an eye speaks for, and the nearest point inside it.
#[derive(Clone, Copy)]
pub struct CellPoint {
    pub cell: usize,
    pub inside: Vec3,
}

/// A lookout, with what its rays have reached.
pub struct Eye<'a> {
    pub lookout: RayOrigin<'a>,
    /// The cells that it lies in or beside.
    pub near: Vec<CellPoint>,
    /// Those of them that a camera here could move into.
    reached: OnceCell<Vec<CellPoint>>,
    is_known_open: bool,
}

/// Where the eyes of a survey may be.
#[derive(Clone, Copy, Debug)]
pub struct EyePlacement {
    /// How far outside a cell an eye may be and still speak for it.
    pub margin: f32,
    /// How near to a wall or the ground an eye goes.
    pub clearance: f32,
    pub doubt: WhenUnsure,
}

impl<'a> Eye<'a> {
    fn new(
        sight: &'a Sight<'a>,
        at: Vec3,
        is_known_open: bool,
        cells: &[SiteCell],
        stance: EyePlacement,
    ) -> Option<Self> {
        let near = posts_near(at, cells, stance);
        (!near.is_empty()).then(|| Self {
            lookout: RayOrigin::new(sight, at),
            near,
            reached: OnceCell::new(),
            is_known_open,
        })
    }

    /// The best that is known without casting a ray.
    pub fn likely_posts(&self) -> &[CellPoint] {
        self.reached.get().unwrap_or(&self.near)
    }

    pub fn posts(&self, sight: &Sight, doubt: WhenUnsure) -> &[CellPoint] {
        self.reached.get_or_init(|| {
            let eye = self.lookout.eye;
            if !self.is_known_open && doubt == WhenUnsure::Buried && sight.is_buried(eye, doubt) {
                return Vec::new();
            }
            self.near.iter().filter(|post| sight.is_clear_between(eye, post.inside)).copied().collect()
        })
    }
}

/// The posts of those cells that an eye lies in or beside.
pub fn posts_near(eye: Vec3, cells: &[SiteCell], stance: EyePlacement) -> Vec<CellPoint> {
    let post = |cell: &SiteCell| {
        let Bounds { min, max } = cell_bounds(cell.at);
        let inside = rounded(eye.clamp(min + INSET, max - INSET));
        ((inside - eye).abs().max_element() <= stance.margin + 2.0 * INSET)
            .then_some(CellPoint { cell: cell.index, inside })
    };
    cells.iter().filter_map(post).collect()
}

/// Where a corner is. Cell 0 reaches below zero.
pub fn lattice_point(corner: IVec3) -> Vec3 {
    Vec3::select(corner.cmpeq(IVec3::ZERO), Vec3::NEG_ONE, corner.as_vec3()) * CELL_SIZE
}

/// An eye is never exactly on the lattice, where floors and walls often are.
pub fn near_lattice(corner: IVec3, stance: EyePlacement, random: &mut Rng) -> Vec3 {
    lattice_point(corner) + (2.0 * unit_cube(random) - 1.0) * stance.margin.max(INSET / 2.0)
}

fn unit_cube(random: &mut Rng) -> Vec3 {
    Vec3::new(random.f32(), random.f32(), random.f32())
}

/// The eyes around a corner, the best first. There are none where all is buried.
pub fn eyes_at<'a>(
    sight: &'a Sight<'a>,
    corner: IVec3,
    cells: &[SiteCell],
    stance: EyePlacement,
    random: &mut Rng,
) -> Vec<Eye<'a>> {
    let (lattice, start) = (lattice_point(corner), near_lattice(corner, stance, random));
    let open = |point| step_back(sight, point, stance.clearance).filter(|&point| !sight.is_buried(point, stance.doubt));
    // A corner just under the ground has open air beside it, and a room can lie between the corners of a cell.
    let mut nearby = (0..4).map(|_| lattice + (unit_cube(random) - 0.5) * 1.2);
    let found = open(start).or_else(|| nearby.find_map(open));
    let Some(start) = found else {
        let inner =
            Some(lattice + unit_cube(random) * CELL_SIZE).filter(|_| cells.iter().any(|cell| cell.at == corner));
        return inner
            .and_then(open)
            .and_then(|inner| Eye::new(sight, inner, true, cells, stance))
            .into_iter()
            .collect();
    };
    let mut eyes: Vec<Eye> = Eye::new(sight, start, true, cells, stance).into_iter().collect();
    let (chunk, mut contacts) = (sight.level.chunk_at(start), Vec::new());
    // Across a plane between chunks there is another world.
    let mut posts = eyes.iter().flat_map(|eye| &eye.near);
    let beyond = posts.find(|post| sight.level.chunk_at(post.inside) != chunk).map(|post| post.inside);
    eyes.extend(beyond.and_then(|point| Eye::new(sight, point, false, cells, stance)));

    let across_a_face =
        (2.0 * unit_cube(random) - 1.0).reject_from_normalized(Vec3::AXES[random.usize(..3)]).normalize_or(Vec3::X);
    for direction in cells_beside(IVec3::ZERO).map(|step| step.as_vec3()).chain([across_a_face]) {
        let ray = Ray { max_distance: CELL_SIZE + stance.clearance, ..Ray::new(start, direction) };
        let along = match sight.cast(ray, chunk, &mut contacts) {
            Some(wall) if random.usize(..4) > 0 => wall.distance - stance.clearance,
            Some(wall) => (wall.distance - stance.clearance) * random.f32(),
            // The corner at the other end takes care of the rest.
            None if direction.max_element() > 0.0 => CELL_SIZE * random.f32(),
            None => 0.0,
        };
        let point =
            (along > 0.4).then(|| step_back(sight, start + direction * along, 0.9 * stance.clearance)).flatten();
        eyes.extend(point.and_then(|point| Eye::new(sight, point, false, cells, stance)));
    }
    eyes
}

/// The eye at the place of a sighting.
pub fn eye_of_sighting<'a>(
    sight: &'a Sight<'a>,
    at: Vec3,
    cells: &[SiteCell],
    stance: EyePlacement,
) -> Option<Eye<'a>> {
    // It was moved into one cell, and must still speak for the others.
    Eye::new(sight, at, true, cells, EyePlacement { margin: stance.margin + INSET / 2.0, ..stance })
}

/// Moves a point away from whatever is too near along an axis. `None` in a crack that no camera fits into.
pub fn step_back(sight: &Sight, mut point: Vec3, clearance: f32) -> Option<Vec3> {
    let (chunk, mut contacts) = (sight.level.chunk_at(point), Vec::new());
    for axis in Vec3::AXES {
        if sight.is_clear_between(point - axis * clearance, point + axis * clearance) {
            continue;
        }
        let [ahead, behind] = [axis, -axis].map(|direction| {
            let ray = Ray { max_distance: 2.0 * clearance, ..Ray::new(point, direction) };
            sight.cast(ray, chunk, &mut contacts).map_or(2.0 * clearance, |contact| contact.distance)
        });
        if ahead + behind < 2.0 * clearance {
            return None;
        }
        point += axis * ((clearance - behind).max(0.0) - (clearance - ahead).max(0.0));
    }
    Some(point)
}
