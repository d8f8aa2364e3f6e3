//! Which of the objects that a cell draws can be seen from it. The rest is the audit's waste, and `cost`'s "unreached".

use glam::{IVec3, Vec3};

use crate::format::occlusion::cell_bounds;
use crate::level::Level;
use crate::level::ray::RayScene;
use crate::level::sight_line::{Occluders, points_on};

/// Rays to an object before it counts as out of reach: two from the middle of the cell and from each corner.
const RAYS_PER_OBJECT: usize = 18;

/// Some eyes in one cell.
pub struct Reach<'a> {
    level: &'a Level,
    rays: &'a RayScene,
    from_eyes: Vec<Occluders<'a>>,
}

impl<'a> Reach<'a> {
    /// The middle of a cell, and a point just inside each corner.
    pub fn eyes_in(cell: IVec3) -> impl Iterator<Item = Vec3> {
        let bounds = cell_bounds(cell);
        [bounds.centre()].into_iter().chain(bounds.corners().map(|corner| corner.lerp(bounds.centre(), 0.03)))
    }

    pub fn new(level: &'a Level, rays: &'a RayScene, eyes: impl IntoIterator<Item = Vec3>) -> Self {
        Self { level, rays, from_eyes: eyes.into_iter().map(|eye| Occluders::new(level, rays, eye)).collect() }
    }

    /// Whether a ray from one of the eyes gets to the object with this ordinal.
    pub fn reaches(&self, ordinal: usize) -> bool {
        let points = points_on(self.level, self.rays, &self.level.objects[ordinal], RAYS_PER_OBJECT);
        points.zip(self.from_eyes.iter().cycle()).any(|(point, occluders)| !occluders.hide(ordinal, point))
    }
}
