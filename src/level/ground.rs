//! The collision that a player could stand on, and what lies straight above or below a point.

use std::ops::RangeInclusive;

use anyhow::Result;
use glam::{Vec2, Vec3};

use super::collision::block_of;
use crate::base::limits::Budget;
use crate::disc::lumps::Lumps;
use crate::format::collision::{self, Crossing, Face, is_standable};
use crate::level::Level;

/// The upward part of the normal of the steepest ground: about 45 degrees.
pub const MIN_UPWARD: f32 = 0.7;
/// Where a camera that follows a player can be.
pub const CAMERA_HEIGHTS: [f32; 2] = [1.0, 4.0];

/// A search for the ground starts this far up, so that what stands right on it does not fall through.
pub const CLEARANCE: f32 = 0.5;

/// Whether a face is level enough to stand on, and does not kill.
pub fn is_walkable(level: &Level, face: &Face) -> bool {
    face.normal().z >= MIN_UPWARD
        && level.settings.death_height.is_none_or(|height| face.corners[0].z > height)
        && is_standable(level.game(), face.surface)
}

/// The triangles of every walkable face.
pub fn walkable_triangles(level: &Level) -> impl Iterator<Item = [Vec3; 3]> {
    level.collision().faces().filter(|(_, face)| is_walkable(level, face)).flat_map(|(_, face)| face.triangles())
}

/// Where a vertical line meets a chunk's collision between two heights. It reads only that column of the grid.
pub(super) fn crossings(
    lumps: &Lumps,
    chunk: u8,
    point: Vec2,
    heights: RangeInclusive<f32>,
    budget: &Budget,
) -> Result<Vec<Crossing>> {
    let Some(block) = block_of(lumps, chunk)? else { return Ok(Vec::new()) };
    let mut found = Vec::new();
    for face in collision::column(block, point, heights.clone(), budget)? {
        found.extend(face.triangles().filter_map(|corners| Crossing::of(corners, face.surface, point)));
    }
    found.retain(|crossing| heights.contains(&crossing.height));
    Ok(found)
}

/// The nearest upward face within `reach` below a point.
pub(super) fn below(lumps: &Lumps, chunk: u8, point: Vec3, reach: f32, budget: &Budget) -> Result<Option<Crossing>> {
    let all = crossings(lumps, chunk, point.truncate(), point.z - reach..=point.z + CLEARANCE, budget)?;
    Ok(all.into_iter().filter(|crossing| crossing.normal.z > 0.0).max_by(|a, b| a.height.total_cmp(&b.height)))
}
