//! What is really in sight from a place, estimated with rays. The audit, the repair and the baker all ask this.
//!
//! Solid texels of terrain, ties and shrubs block a ray. Mobys move, so they are seen but block nothing. Only what the
//! eye's own chunk draws exists, and nothing blocks from beyond its draw distance.

mod aim_points;
mod camera_space;
mod edge_sweeps;
mod eyes;
mod frame;
mod goal;
mod ray_count;
mod ray_origin;
mod shadows;
mod surroundings;
mod survey;
mod visit;

use std::collections::HashMap;
use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{IVec3, Quat, Vec2, Vec3, Vec4};

use crate::level::ray::{CollisionRays, Contact, Obstacle, Ray, RayScene, SAME_DEPTH};
use crate::level::{Level, Shape};
use camera_space::CameraSpace;
pub use eyes::EyePlacement;
pub use frame::{Frame, NOTICEABLE_FILL};
pub use goal::{Goal, Sighting};
use ray_count::RayCount;
pub use ray_origin::RayOrigin;
pub use survey::{Aim, Pass, Survey};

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

/// A level and its cells, ready for questions of sight. Objects are named by their ordinals, and cells by their
/// indices in `cells`.
pub struct Sight<'a> {
    /// The level whose geometry the rays meet. Its own masks are never read.
    pub level: &'a Level,
    /// The cells that are looked from.
    pub cells: Vec<IVec3>,
    /// The level's scenery, ready for rays.
    pub rays: &'a RayScene,
    collision: CollisionRays,
    /// One for each piece of scenery that has a mesh.
    targets: Vec<Option<Target>>,
    cell_indices: HashMap<IVec3, usize, foldhash::fast::RandomState>,
    camera_space: CameraSpace,
    ray_count: RayCount,
}

impl<'a> Sight<'a> {
    /// Also works out where in these cells a camera can be.
    pub fn new(level: &'a Level, rays: &'a RayScene, cells: &[IVec3]) -> Self {
        rays.prepare_for_many(level);
        let targets = level.scenery().iter().map(|object| {
            (object.shape == Shape::Mesh && !object.bounds.is_empty()).then(|| Target {
                centre: object.bounds.centre(),
                radius: object.bounds.radius(),
                reach: level.far_plane.min(object.draw_distance).max(0.0),
                chunk: object.needed_chunk(),
                blocks: object.blocks_sight(),
            })
        });
        let mut sight = Self {
            level,
            cells: cells.to_vec(),
            rays,
            collision: CollisionRays::new(level.collision()),
            targets: targets.collect(),
            cell_indices: cells.iter().copied().zip(0..).collect(),
            camera_space: CameraSpace::default(),
            ray_count: RayCount::default(),
        };
        sight.camera_space = CameraSpace::find(&sight);
        sight
    }

    /// A cell's index in `cells`.
    pub fn index_of(&self, cell: IVec3) -> Option<usize> {
        self.cell_indices.get(&cell).copied()
    }

    /// How many rays have been cast at the scenery so far.
    pub fn rays_cast(&self) -> u64 {
        self.ray_count.total()
    }

    /// Whether an object is within its draw distance of an eye.
    pub fn is_in_range(&self, object: usize, eye: Vec3) -> bool {
        self.targets[object].is_some_and(|target| target.reaches(eye))
    }

    /// A random point of an object's surface, or `None` if this try met nothing that is drawn.
    pub fn point_on(&self, object: usize, random: &mut Rng) -> Option<Vec3> {
        self.rays.point_on(self.level, &self.level.objects[object], random)
    }

    /// Whether no solid scenery lies between two points.
    fn is_clear_between(&self, from: Vec3, to: Vec3) -> bool {
        let chunk = self.level.chunk_at(from);
        self.ray_count.add(1);
        self.rays.obstacle(self.level, Ray::between(from, to), |object| self.blocks(object, from, chunk)).is_none()
    }

    /// Something other than the object itself that is between an eye and one of its points.
    #[inline]
    fn obstacle(&self, eye: Vec3, chunk: Option<u8>, object: usize, point: Vec3) -> Option<Obstacle> {
        let ray = Ray { max_distance: eye.distance(point) - SAME_DEPTH, ..Ray::new(eye, point - eye) };
        self.ray_count.add(1);
        self.rays.obstacle(self.level, ray, |other| other != object && self.blocks(other, eye, chunk))
    }

    /// The same, but it finds what is near the point first. Seen from there, that hides the most.
    #[inline]
    fn obstacle_near_point(&self, eye: Vec3, chunk: Option<u8>, object: usize, point: Vec3) -> Option<Obstacle> {
        let ray = Ray::between(point.move_towards(eye, SAME_DEPTH), eye);
        self.ray_count.add(1);
        self.rays.obstacle(self.level, ray, |other| other != object && self.blocks(other, eye, chunk))
    }

    fn is_present(&self, object: usize, chunk: Option<u8>) -> bool {
        self.targets[object].is_some_and(|target| target.is_in(chunk))
    }

    #[inline]
    fn blocks(&self, object: usize, eye: Vec3, chunk: Option<u8>) -> bool {
        self.targets[object].is_some_and(|target| target.blocks && target.is_in(chunk) && target.reaches(eye))
    }

    /// The nearest solid scenery along a ray.
    fn first_solid(&self, ray: Ray) -> Option<Contact> {
        let chunk = self.level.chunk_at(ray.origin);
        let mut nearest: Option<Contact> = None;
        let blocks = |object| self.blocks(object, ray.origin, chunk);
        self.ray_count.add(1);
        self.rays.trace(self.level, ray, blocks, |contact| {
            if contact.is_solid && nearest.is_none_or(|nearest| contact.distance < nearest.distance) {
                nearest = Some(contact);
            }
            contact.is_solid
        });
        nearest
    }

    /// Puts all that is in sight along a ray into `contacts`.
    fn cast(&self, ray: Ray, chunk: Option<u8>, contacts: &mut Vec<Contact>) {
        contacts.clear();
        let is_present = |object| self.is_present(object, chunk);
        self.ray_count.add(1);
        let end = self.rays.trace(self.level, ray, is_present, |contact| {
            contacts.push(contact);
            contact.is_solid && self.blocks(contact.object, ray.origin, chunk)
        });
        contacts.retain(|contact| contact.distance <= end + SAME_DEPTH);
    }
}

/// The eight corners of a unit cube, with X in the lowest bit of their order.
fn cube() -> impl Iterator<Item = IVec3> {
    (0..8).map(|i| IVec3::new(i & 1, (i >> 1) & 1, i >> 2))
}

/// A Fibonacci spiral over the sphere, turned at random. Each direction is near the one before, which makes rays quicker.
fn spread_directions(count: usize, random: &mut Rng) -> impl Iterator<Item = Vec3> + use<> {
    const GOLDEN_TURN: f32 = 0.381_966;
    let turn = Vec4::from_array([(); 4].map(|()| random.f32() - 0.5)).normalize_or(Vec4::W);
    // Points of the spiral are neighbours if their numbers differ by a Fibonacci number that is about this large.
    let stride = [2, 3, 5, 8, 13, 21, 34, 55, 89].into_iter().find(|stride| stride * stride >= count).unwrap_or(144);
    (0..stride).flat_map(move |first| (first..count).step_by(stride)).map(move |i| {
        let height = 1.0 - (2 * i + 1) as f32 / count as f32;
        let around = Vec2::from_angle((i as f32 * GOLDEN_TURN).fract() * TAU) * (1.0 - height * height).sqrt();
        Quat::from_vec4(turn) * around.extend(height)
    })
}
