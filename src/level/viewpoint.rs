//! A place to put the camera so that a finding is in the middle of the picture.

use std::f32::consts::TAU;

use glam::{IVec3, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::format::mesh::Bounds;
use crate::format::occlusion::{Mask, cell_bounds};
use crate::level::Level;

/// The directions that are compared, round the horizon.
const BEARINGS: u8 = 32;
/// Half the width of a picture, in radians. The load within it counts for a direction.
const HALF_VIEW: f32 = 0.7;
/// The steepest that the camera looks up or down, as a slope. A steeper one would show only ground or sky.
const MAX_SLOPE: f32 = 0.25;

/// Where to stand and what to face.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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

    /// Looks along a direction, at a point far enough away to keep that when it is rounded.
    pub fn facing(eye: Vec3, direction: Vec3) -> Self {
        Self::new(eye, rounded(eye + 16.0 * direction))
    }

    pub fn from_cell(cell: IVec3, look_at: Vec3) -> Self {
        Self::new(cell_bounds(cell).centre(), rounded(look_at))
    }
}

/// To hundredths of a unit, so that a position is short to print and exact to type again.
pub fn rounded(point: Vec3) -> Vec3 {
    (point * 100.0).round() / 100.0
}

/// The direction, about level, in which most of the triangles that a mask shows lie from an eye.
pub fn way_to_the_load(level: &Level, eye: Vec3, mask: &Mask) -> Vec3 {
    let drawn = level.scenery().iter().filter(|object| object.triangles > 0 && mask.shows(object.bit()));
    let loads: Vec<Vec3> =
        drawn.map(|object| (object.bounds.centre() - eye).normalize_or_zero() * object.triangles as f32).collect();
    let least_cosine = HALF_VIEW.cos();
    let load_towards = |bearing: u8| -> Vec3 {
        let way = Vec2::from_angle(TAU * f32::from(bearing) / f32::from(BEARINGS));
        loads.iter().filter(|load| load.truncate().dot(way) > least_cosine * load.truncate().length()).sum()
    };
    let heaviest = (0..BEARINGS).map(load_towards).max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
    let slope = heaviest.z / heaviest.truncate().length().max(1e-6);
    heaviest.truncate().normalize_or(Vec2::Y).extend(slope.clamp(-MAX_SLOPE, MAX_SLOPE)).normalize()
}
