//! The collision that a player could stand on.

use glam::Vec3;

use crate::format::collision::{Face, is_standable};
use crate::level::Level;

/// The upward part of the normal of the steepest ground: about 45 degrees.
pub const MIN_UPWARD: f32 = 0.7;
/// Where a camera that follows a player can be.
pub const CAMERA_HEIGHTS: [f32; 2] = [1.0, 4.0];

pub fn is_walkable(level: &Level, face: &Face) -> bool {
    face.normal().z >= MIN_UPWARD
        && level.settings.death_height.is_none_or(|height| face.corners[0].z > height)
        && is_standable(level.game(), face.surface)
}

pub fn walkable_triangles(level: &Level) -> impl Iterator<Item = [Vec3; 3]> {
    level.collision().faces().filter(|(_, face)| is_walkable(level, face)).flat_map(|(_, face)| face.triangles())
}
