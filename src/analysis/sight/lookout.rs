//! Many lines of sight from one eye. Most end at the same few triangles, so those are remembered and tried first.

use glam::{Vec3, Vec4};

use super::Sight;
use crate::level::ray::{Ray, SAME_DEPTH};

const MOST_SHADOWS: usize = 96;

/// The space behind a triangle, as four planes: one for each edge, and the triangle's own.
#[derive(Clone, Copy)]
struct Shadow {
    /// Each plane's normal, one axis at a time, so that all four are tested at once.
    axes: [Vec4; 3],
    least: Vec4,
    object: usize,
}

impl Shadow {
    /// The corners count from the eye.
    fn new([a, b, c]: [Vec3; 3], object: usize) -> Option<Self> {
        let volume = a.cross(b).dot(c);
        let [first, second, third] = [a.cross(b), b.cross(c), c.cross(a)].map(|normal| normal * volume.signum());
        let face = first + second + third;
        let axes = [0, 1, 2].map(|axis| Vec4::new(first[axis], second[axis], third[axis], face[axis]));
        // Rounding must never hide what lies on the triangle itself.
        (volume.abs() > 1e-6).then(|| Self { axes, least: Vec4::W * volume.abs() * 1.001, object })
    }

    #[inline]
    fn holds(&self, offset: Vec3) -> bool {
        (self.axes[0] * offset.x + self.axes[1] * offset.y + self.axes[2] * offset.z).cmpge(self.least).all()
    }
}

/// One point from which rays are cast.
pub struct Lookout<'a> {
    sight: &'a Sight<'a>,
    pub eye: Vec3,
    pub chunk: Option<u8>,
    /// The most useful first.
    shadows: Vec<Shadow>,
}

impl<'a> Lookout<'a> {
    pub fn new(sight: &'a Sight<'a>, eye: Vec3) -> Self {
        Self { sight, eye, chunk: sight.level.chunk_at(eye), shadows: Vec::new() }
    }

    /// Whether nothing but the object itself is between the eye and one of its points.
    pub fn sees(&mut self, object: usize, point: Vec3) -> bool {
        let (sight, eye, chunk, offset) = (self.sight, self.eye, self.chunk, point - self.eye);
        if let Some(rank) = self.shadows.iter().position(|shadow| shadow.holds(offset) && shadow.object != object) {
            self.shadows.swap(rank, rank / 2);
            return false;
        }
        if !sight.is_present(object, chunk) {
            return false;
        }
        let ray = Ray { max_distance: offset.length() - SAME_DEPTH, ..Ray::new(eye, offset) };
        let is_in_the_way = |other| other != object && sight.blocks(other, eye, chunk);
        let Some(obstacle) = sight.rays.obstacle(sight.level, ray, is_in_the_way) else { return true };
        let corners = obstacle.solid_triangle.map(|corners| corners.map(|corner| corner - eye));
        if let Some(shadow) = corners.and_then(|corners| Shadow::new(corners, obstacle.object)) {
            self.shadows.truncate(MOST_SHADOWS - 1);
            self.shadows.insert(self.shadows.len() / 2, shadow);
        }
        false
    }
}
