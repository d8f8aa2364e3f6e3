//! What is really in sight from a place, estimated with rays. The audit, the repair and the baker all ask this.
//!
//! Solid texels of terrain, ties and shrubs block a ray. Mobys move, so they are seen but block nothing. Only what the
//! eye's own chunk draws exists, and nothing blocks from beyond its draw distance.

mod frame;
mod goal;
mod lookout;
mod open_air;
mod rails;
mod shadows;
mod site;
pub mod survey;
mod visit;

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{IVec3, Quat, Vec2, Vec3, Vec4};

use crate::level::ray::{CollisionRays, Contact, Obstacle, Ray, RayScene, SAME_DEPTH};
use crate::level::{Kind, Level, Shape};
pub use frame::Frame;
pub use lookout::RayOrigin;
pub use open_air::WhenUnsure;

/// A stream of random numbers for one piece of work, so that the order of the work does not matter.
pub fn random_for(seed: u64, key: IVec3) -> Rng {
    let mix = |seed: u64, word: i32| Rng::with_seed(seed ^ u64::from(word as u32)).u64(..);
    Rng::with_seed(key.to_array().into_iter().fold(mix(seed, 0), mix))
}

/// What a ray needs to know of an object, kept small because every eye reads many of them.
#[derive(Clone, Copy)]
struct Target {
    centre: Vec3,
    radius: f32,
    reach: f32,
    chunk: Option<u8>,
    blocks: bool,
}

impl Target {
    fn is_in(&self, chunk: Option<u8>) -> bool {
        chunk.zip(self.chunk).is_none_or(|(held, needed)| held == needed)
    }

    fn reaches(&self, eye: Vec3) -> bool {
        self.centre.distance_squared(eye) <= self.reach * self.reach
    }

    fn apparent_radius(&self, eye: Vec3) -> f32 {
        (self.radius / self.centre.distance(eye).max(0.01)).min(1.0)
    }
}

/// A level, ready for questions of sight. Objects are named by their slots.
pub struct Sight<'a> {
    pub level: &'a Level,
    rays: &'a RayScene,
    collision: CollisionRays,
    /// One for each piece of scenery that has a mesh.
    targets: Vec<Option<Target>>,
}

impl<'a> Sight<'a> {
    pub fn new(level: &'a Level, rays: &'a RayScene) -> Self {
        let targets = level.scenery().iter().map(|object| {
            (object.shape == Shape::Mesh && !object.bounds.is_empty()).then(|| Target {
                centre: object.bounds.centre(),
                radius: object.bounds.radius(),
                reach: level.far_plane.min(object.draw_distance).max(0.0),
                chunk: object.needed_chunk(),
                blocks: object.id.kind != Kind::Moby && object.unseen.is_none(),
            })
        });

        Self { level, rays, collision: CollisionRays::new(level.collision()), targets: targets.collect() }
    }

    /// Whether an object is within its draw distance of an eye.
    pub fn is_in_range(&self, object: usize, eye: Vec3) -> bool {
        self.targets[object].is_some_and(|target| target.reaches(eye))
    }

    /// A random point of an object's surface, or `None` if this try met nothing that is drawn.
    pub fn point_on(&self, object: usize, random: &mut Rng) -> Option<Vec3> {
        self.rays.point_on(self.level, &self.level.objects[object], random)
    }

    /// Whether a camera could move straight from one point to another.
    pub fn is_clear_between(&self, from: Vec3, to: Vec3) -> bool {
        let ray = Ray { max_distance: from.distance(to), ..Ray::new(from, to - from) };
        let chunk = self.level.chunk_at(from);
        self.rays.obstacle(self.level, ray, |object| self.blocks(object, from, chunk)).is_none()
    }

    /// Something other than the object itself that is between an eye and one of its points.
    #[inline]
    fn obstacle(&self, eye: Vec3, chunk: Option<u8>, object: usize, point: Vec3) -> Option<Obstacle> {
        let ray = Ray { max_distance: eye.distance(point) - SAME_DEPTH, ..Ray::new(eye, point - eye) };
        self.rays.obstacle(self.level, ray, |other| other != object && self.blocks(other, eye, chunk))
    }

    fn is_present(&self, object: usize, chunk: Option<u8>) -> bool {
        self.targets[object].is_some_and(|target| target.is_in(chunk))
    }

    #[inline]
    fn blocks(&self, object: usize, eye: Vec3, chunk: Option<u8>) -> bool {
        self.targets[object].is_some_and(|target| target.blocks && target.is_in(chunk) && target.reaches(eye))
    }

    /// Puts all that is in sight along a ray into `contacts`, and returns what ends the ray.
    fn cast(&self, ray: Ray, chunk: Option<u8>, contacts: &mut Vec<Contact>) -> Option<Contact> {
        let mut nearest: Option<Contact> = None;
        contacts.clear();
        let is_present = |object| self.is_present(object, chunk);
        let end = self.rays.trace(self.level, ray, is_present, |contact| {
            contacts.push(contact);
            let stops = contact.is_solid && self.blocks(contact.object, ray.origin, chunk);
            if stops && nearest.is_none_or(|nearest| contact.distance < nearest.distance) {
                nearest = Some(contact);
            }
            stops
        });
        contacts.retain(|contact| contact.distance <= end + SAME_DEPTH);
        nearest
    }
}

/// A Fibonacci spiral over the sphere, turned at random.
fn spread_directions(count: usize, random: &mut Rng) -> impl Iterator<Item = Vec3> + use<> {
    const GOLDEN_TURN: f32 = 0.381_966;
    let turn = Vec4::from_array([(); 4].map(|()| random.f32() - 0.5)).normalize_or(Vec4::W);
    (0..count).map(move |i| {
        let height = 1.0 - (2 * i + 1) as f32 / count as f32;
        let around = Vec2::from_angle((i as f32 * GOLDEN_TURN).fract() * TAU) * (1.0 - height * height).sqrt();
        Quat::from_vec4(turn) * around.extend(height)
    })
}
