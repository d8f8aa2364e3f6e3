//! Whether a camera could be at a point, or would be under the ground or inside something.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use fastrand::Rng;
use glam::Vec3;

use super::{Sight, spread_directions};
use crate::level::Kind;
use crate::level::ray::{CollisionOptions, Ray};

static DIRECTIONS: LazyLock<Vec<Vec3>> = LazyLock::new(|| spread_directions(24, &mut Rng::with_seed(0)).collect());

/// Of those directions, how many meet the backs of faces from behind the scenery.
const MAX_BACKS: usize = 4;

/// Which way to decide where the faces around a point do not tell clearly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WhenUnsure {
    /// For reporting: a false hole wastes a map maker's time.
    Buried,
    /// For making masks, which must hold wherever a report might look.
    Open,
}

impl Sight<'_> {
    /// Judged by which sides of the faces around it are turned to the point, so it needs no collision.
    pub fn is_buried(&self, point: Vec3, doubt: WhenUnsure) -> bool {
        let chunk = self.level.chunk_at(point);
        let options = CollisionOptions { chunk, ..CollisionOptions::default() };
        let mut contacts = Vec::new();
        let mut meets_back = |ray| self.cast(ray, chunk, &mut contacts).map(|contact| contact.is_back);
        if is_under_something(point, |ray| Some(self.collision.cast(ray, &options)?.is_back)) {
            return true;
        }
        let is_inside = |&object: &usize| self.blocks(object, point, chunk) && self.is_inside(object, point, doubt);
        if self.rays.around(self.level, point).iter().any(is_inside) {
            return true;
        }
        if doubt == WhenUnsure::Open {
            let is_walled_in =
                DIRECTIONS.iter().filter(|&&way| meets_back(Ray::new(point, way)) == Some(false)).nth(3).is_none();
            return is_walled_in && is_under_something(point, meets_back);
        }
        let mut backs: BTreeMap<usize, Vec<Vec3>> = BTreeMap::new();
        let (mut contacts, mut sees_underside) = (Vec::new(), false);
        for &direction in DIRECTIONS.iter() {
            let Some(contact) = self.cast(Ray::new(point, direction), chunk, &mut contacts) else { continue };
            let kind = self.level.objects[contact.object].id.kind;
            // Leaves have no inside.
            if contact.is_back && kind != Kind::Shrub {
                backs.entry(contact.object).or_default().push(direction * contact.distance);
                sees_underside |= kind == Kind::Tfrag && direction.z > 0.0;
            }
        }
        // Beside a wall with one side, up to half of all directions meet its back.
        let wall = backs.values().filter(|points| lie_in_a_plane(points)).map(Vec::len).max().unwrap_or(0);
        backs.values().map(Vec::len).sum::<usize>() - wall >= MAX_BACKS
            || (sees_underside && meets_back(Ray::new(point, Vec3::NEG_Z)) != Some(false))
            || is_under_something(point, meets_back)
    }

    /// Rocks overlap, and the outside of one can fill the inside of another, so each is asked alone.
    fn is_inside(&self, object: usize, point: Vec3, doubt: WhenUnsure) -> bool {
        let sides = self.rays.sides_met(self.level, object, point, &DIRECTIONS);
        let share = |side| sides.iter().filter(|&&met| met == Some(side)).count() as f32 / DIRECTIONS.len() as f32;
        let least = if doubt == WhenUnsure::Buried { 0.45 } else { 0.8 };
        share(true) - share(false) >= least
    }
}

fn lie_in_a_plane(points: &[Vec3]) -> bool {
    let normals = points.iter().skip(2).map(|&point| (points[1] - points[0]).cross(point - points[0]));
    let normal = normals.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default().normalize_or_zero();
    points.iter().all(|&point| (point - points[0]).dot(normal).abs() < 0.05)
}

/// `cast` tells whether the first face along a ray is met from behind. One such face proves little, since walls and
/// bridges often have one side only: it takes a ceiling with no headroom, no floor or three walls.
fn is_under_something(point: Vec3, mut cast: impl FnMut(Ray) -> Option<bool>) -> bool {
    const HEADROOM: f32 = 1.0;
    let is_under_a_back = cast(Ray::new(point, Vec3::Z)) == Some(true);
    // Under a shore, the water goes on beneath the ground and passes for a floor.
    if is_under_a_back && cast(Ray { max_distance: HEADROOM, ..Ray::new(point, Vec3::Z) }).is_some() {
        return true;
    }
    let has_floor = cast(Ray::new(point, Vec3::NEG_Z)) == Some(false);
    let mut around = |lift: f32, is_back: bool| {
        let sides = [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y].into_iter();
        sides.filter(|side| cast(Ray::new(point, side.with_z(lift))) == Some(is_back)).count()
    };
    // Straight up or down may be the foot of something that is sunk into the ground, so slanting rays have a say.
    if has_floor {
        is_under_a_back && (around(0.0, true) >= 3 || around(-1.0, false) < 4)
    } else {
        is_under_a_back || around(0.7, true) >= 2
    }
}
