//! Many lines of sight from one eye.

use glam::Vec3;

use super::Sight;
use super::shadows::Shadows;

/// One point from which rays are cast.
pub struct RayOrigin<'a> {
    sight: &'a Sight<'a>,
    /// Where the rays start.
    pub eye: Vec3,
    /// The chunk that the game holds there.
    pub chunk: Option<u8>,
    shadows: Shadows,
}

impl<'a> RayOrigin<'a> {
    /// An origin that knows of no obstacle yet.
    pub fn new(sight: &'a Sight<'a>, eye: Vec3) -> Self {
        Self { sight, eye, chunk: sight.level.chunk_at(eye), shadows: Shadows::default() }
    }

    /// Whether nothing but the object itself is between the eye and one of its points.
    pub fn sees(&mut self, object: usize, point: Vec3) -> bool {
        if self.shadows.over(point - self.eye, object).is_some() || !self.sight.is_present(object, self.chunk) {
            return false;
        }
        let Some(obstacle) = self.sight.obstacle(self.eye, self.chunk, object, point) else { return true };
        self.shadows.add(self.eye, &obstacle);
        false
    }
}
