//! A place to put the camera so that a finding is in the middle of the picture.

use glam::{IVec3, Vec3};
use serde::Serialize;

use crate::format::mesh::Bounds;
use crate::format::occlusion::cell_bounds;

/// Where to stand and what to face.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Viewpoint {
    pub eye: Vec3,
    /// Never the eye itself.
    pub look_at: Vec3,
}

impl Viewpoint {
    pub fn new(eye: Vec3, look_at: Vec3) -> Self {
        Self { eye, look_at: if eye.distance(look_at) < 0.01 { eye + Vec3::Y } else { look_at } }
    }

    /// From outside and above, far enough to take in the whole box. An empty box has none.
    pub fn framing(bounds: Bounds) -> Option<Self> {
        let away = Vec3::new(-0.5, -0.7, 0.5) * 2.5 * bounds.radius().max(1.0);
        (!bounds.is_empty()).then(|| Self::new(rounded(bounds.centre() + away), rounded(bounds.centre())))
    }

    pub fn from_cell(cell: IVec3, look_at: Vec3) -> Self {
        Self::new(cell_bounds(cell).centre(), rounded(look_at))
    }
}

/// To hundredths of a unit, so that a position is short to print and exact to type again.
pub fn rounded(point: Vec3) -> Vec3 {
    (point * 100.0).round() / 100.0
}
