//! Whether one object can be seen from one point, and what stands in the way.

use std::collections::BTreeMap;

use glam::Vec3;

use super::ray::{Contact, Ray, RayScene, SAME_DEPTH};
use super::{Level, Object, ObjectId, Shape};

/// Rays for an object that some of them reach. They place the line, and tell the shares of what is in the way.
const USUAL_RAYS: usize = 256;
/// Rays before an object counts as out of sight. They find a gap that shows a thousandth of it, in a few milliseconds.
const MAX_RAYS: usize = 4096;

/// What rays from one eye to the surface of one object met.
#[derive(Clone, Debug, PartialEq)]
pub struct SightLine {
    pub eye: Vec3,
    /// A point of the object near its middle: one that is in sight, or else one that the first blocker hides.
    pub target: Vec3,
    /// Where the line to the target is stopped. `None` if the object is in sight.
    pub blocked_at: Option<Vec3>,
    /// The one that stops the most rays comes first.
    pub blockers: Vec<Blocker>,
}

/// An object that stands between an eye and another object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blocker {
    pub id: ObjectId,
    /// The share of the rays that meet this before anything else, from 0 to 1.
    pub share: f32,
}

/// What can hide an object from one eye: the solid texels of the terrain, ties and shrubs that the game draws there.
pub struct Occluders<'a> {
    level: &'a Level,
    rays: &'a RayScene,
    eye: Vec3,
    chunk: Option<u8>,
}

impl<'a> Occluders<'a> {
    pub fn new(level: &'a Level, rays: &'a RayScene, eye: Vec3) -> Self {
        Self { level, rays, eye, chunk: level.chunk_at(eye) }
    }

    fn blocks(&self, ordinal: usize) -> bool {
        let object = &self.level.objects[ordinal];
        object.blocks_sight()
            && self.chunk.is_none_or(|held| held == object.chunk)
            && object.bounds.centre().distance(self.eye) <= object.draw_distance.min(self.level.far_plane)
    }

    fn ray_to(&self, point: Vec3) -> Ray {
        Ray { max_distance: self.eye.distance(point) - SAME_DEPTH, ..Ray::new(self.eye, point - self.eye) }
    }

    /// Whether another object stands between the eye and a point of the object with this ordinal.
    pub fn hide(&self, ordinal: usize, point: Vec3) -> bool {
        self.rays.obstacle(self.level, self.ray_to(point), |other| other != ordinal && self.blocks(other)).is_some()
    }

    /// The nearest such object, which takes longer to find.
    fn nearest(&self, ordinal: usize, point: Vec3) -> Option<Contact> {
        let mut nearest: Option<Contact> = None;
        let is_wanted = |other| other != ordinal && self.blocks(other);
        self.rays.trace(self.level, self.ray_to(point), is_wanted, |contact| {
            if contact.is_solid && nearest.is_none_or(|nearest| contact.distance < nearest.distance) {
                nearest = Some(contact);
            }
            contact.is_solid
        });
        nearest
    }
}

/// One ray to a point of the object.
#[derive(Clone, Copy)]
struct Sample {
    point: Vec3,
    stopped_by: Option<Contact>,
}

impl SightLine {
    /// The same eye and object always give the same answer.
    pub fn cast(level: &Level, rays: &RayScene, eye: Vec3, ordinal: usize) -> Self {
        let object = &level.objects[ordinal];
        let occluders = Occluders::new(level, rays, eye);
        let mut samples = Vec::new();
        let mut is_in_sight = false;
        for point in points_on(level, rays, object, MAX_RAYS) {
            let stopped_by = occluders.nearest(ordinal, point);
            is_in_sight |= stopped_by.is_none();
            samples.push(Sample { point, stopped_by });
            if is_in_sight && samples.len() >= USUAL_RAYS {
                break;
            }
        }

        let mut counts: BTreeMap<usize, usize> = BTreeMap::new();
        for contact in samples.iter().filter_map(|sample| sample.stopped_by) {
            *counts.entry(contact.object).or_default() += 1;
        }
        let share = |count: usize| count as f32 / samples.len() as f32;
        let mut blockers: Vec<Blocker> = counts
            .iter()
            .map(|(&other, &count)| Blocker { id: level.objects[other].id, share: share(count) })
            .collect();
        blockers.sort_by(|a, b| b.share.total_cmp(&a.share));

        let wanted = if is_in_sight { None } else { blockers.first().map(|blocker| blocker.id) };
        let from_middle = |sample: &&Sample| sample.point.distance(object.bounds.centre());
        let shown = samples
            .iter()
            .filter(|sample| sample.stopped_by.map(|contact| level.objects[contact.object].id) == wanted)
            .min_by(|a, b| from_middle(a).total_cmp(&from_middle(b)));
        let target = shown.map_or(object.position(), |sample| sample.point);
        let stop = shown.and_then(|sample| sample.stopped_by);
        let blocked_at = stop.map(|contact| eye + (target - eye).normalize_or_zero() * contact.distance);
        Self { eye, target, blocked_at, blockers }
    }

    pub fn is_in_sight(&self) -> bool {
        self.blocked_at.is_none()
    }
}

/// Up to `count` points spread over an object's surface, always the same. One with no surface gives its position.
pub fn points_on(level: &Level, rays: &RayScene, object: &Object, count: usize) -> impl Iterator<Item = Vec3> {
    let mut random = fastrand::Rng::with_seed(0);
    let tries = if object.shape == Shape::Mesh { count } else { 0 };
    let mut points = (0..tries).filter_map(move |_| rays.point_on(level, object, &mut random));
    std::iter::once(points.next().unwrap_or(object.position())).chain(points)
}
