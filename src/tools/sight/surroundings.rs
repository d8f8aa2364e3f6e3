//! What the faces around a point suggest: open air, or a place under the ground or inside something.
//!
//! These are guesses. A hall whose normals point outwards looks just like a rock.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use fastrand::Rng;
use glam::Vec3;

use super::{Sight, spread_directions};
use crate::level::Kind;
use crate::level::ray::{CollisionHit, CollisionOptions, Ray};

static DIRECTIONS: LazyLock<Vec<Vec3>> = LazyLock::new(|| spread_directions(24, &mut Rng::with_seed(0)).collect());

/// A point is behind the scenery if this many of those directions meet the backs of faces.
const MAX_BACKS: usize = 4;
/// A point is inside an object if this share more of the directions meet its back than its front. Rocks are often
/// open below, so it is under a half.
const INSIDE_SHARE: f32 = 0.45;

impl Sight<'_> {
    /// Whether the scenery turns its backs to a point. Vertex normals tell a face's outside.
    pub fn looks_buried(&self, point: Vec3) -> bool {
        let chunk = self.level.chunk_at(point);
        let is_inside = |&object: &usize| self.blocks(object, point, chunk) && self.is_inside(object, point);
        if self.rays.around(self.level, point).iter().any(is_inside) {
            return true;
        }
        let mut backs: BTreeMap<usize, Vec<Vec3>> = BTreeMap::new();
        let mut sees_underside = false;
        for &direction in DIRECTIONS.iter() {
            let Some(contact) = self.first_solid(Ray::new(point, direction)) else { continue };
            let kind = self.level.objects[contact.object].id.kind;
            // Leaves have no inside.
            if contact.is_back && kind != Kind::Shrub {
                backs.entry(contact.object).or_default().push(direction * contact.distance);
                sees_underside |= kind == Kind::Tfrag && direction.z > 0.0;
            }
        }
        // Beside a wall with one side, up to half of all directions meet its back.
        let wall = backs.values().filter(|points| lie_in_a_plane(points)).map(Vec::len).max().unwrap_or(0);
        let meets_back = |ray| self.first_solid(ray).map(|contact| contact.is_back);
        backs.values().map(Vec::len).sum::<usize>() - wall >= MAX_BACKS
            || (sees_underside && meets_back(Ray::new(point, Vec3::NEG_Z)) != Some(false))
            || is_under_something(point, meets_back)
    }

    /// Whether the collision turns its backs to a point.
    pub(super) fn is_inside_collision(&self, point: Vec3) -> bool {
        is_under_something(point, |ray| Some(self.first_collision(ray)?.is_back))
    }

    /// Whether the back of a collision face is straight above a point.
    pub(super) fn is_under_collision(&self, point: Vec3) -> bool {
        self.first_collision(Ray::new(point, Vec3::Z)).is_some_and(|ceiling| ceiling.is_back)
    }

    /// Whether the underside of the terrain is straight above a point.
    pub(super) fn is_under_terrain(&self, point: Vec3) -> bool {
        let ceiling = self.first_solid(Ray::new(point, Vec3::Z));
        ceiling.is_some_and(|ceiling| ceiling.is_back && self.level.objects[ceiling.object].id.kind == Kind::Tfrag)
    }

    pub(super) fn first_collision(&self, ray: Ray) -> Option<CollisionHit> {
        let options = CollisionOptions { chunk: self.level.chunk_at(ray.origin), ..CollisionOptions::default() };
        self.collision.cast(ray, &options)
    }

    /// Rocks overlap, and the outside of one can fill the inside of another, so each is asked alone.
    fn is_inside(&self, object: usize, point: Vec3) -> bool {
        self.ray_count.add(DIRECTIONS.len());
        let sides = self.rays.sides_met(self.level, object, point, &DIRECTIONS);
        let share = |side| sides.iter().filter(|&&met| met == Some(side)).count() as f32 / DIRECTIONS.len() as f32;
        share(true) - share(false) >= INSIDE_SHARE
    }
}

fn lie_in_a_plane(points: &[Vec3]) -> bool {
    let normals = points.iter().skip(2).map(|&point| (points[1] - points[0]).cross(point - points[0]));
    let normal = normals.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default().normalize_or_zero();
    points.iter().all(|&point| (point - points[0]).dot(normal).abs() < 0.05)
}

/// `meets_back` tells whether the first face along a ray is met from behind. One such face proves little, since walls
/// and bridges often have one side only: it takes a ceiling with no headroom, no floor or three walls.
fn is_under_something(point: Vec3, meets_back: impl Fn(Ray) -> Option<bool>) -> bool {
    const HEADROOM: f32 = 1.0;
    let is_under_a_back = meets_back(Ray::new(point, Vec3::Z)) == Some(true);
    // Under a shore, the water goes on beneath the ground and passes for a floor.
    if is_under_a_back && meets_back(Ray { max_distance: HEADROOM, ..Ray::new(point, Vec3::Z) }).is_some() {
        return true;
    }
    let has_floor = meets_back(Ray::new(point, Vec3::NEG_Z)) == Some(false);
    let around = |lift: f32, is_back: bool| {
        let sides = [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y].into_iter();
        sides.filter(|side| meets_back(Ray::new(point, side.with_z(lift))) == Some(is_back)).count()
    };
    // Straight up or down may be the foot of something that is sunk into the ground, so slanting rays have a say.
    if has_floor {
        is_under_a_back && (around(0.0, true) >= 3 || around(-1.0, false) < 4)
    } else {
        is_under_a_back || around(0.7, true) >= 2
    }
}
