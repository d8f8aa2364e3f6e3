//! What is really in sight from a cell, estimated with rays. The audit and the baker both ask this.
//!
//! Solid texels of terrain, ties and shrubs block a ray. Mobys move, so they are seen but block nothing. Only what the
//! cell's own chunk draws exists, and nothing blocks from beyond its draw distance.

use std::collections::BTreeMap;
use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use glam::{BVec3, IVec3, Quat, Vec2, Vec3, Vec4};

use super::Viewpoint;
use super::viewpoint::rounded;
use crate::format::mesh::Bounds;
use crate::format::occlusion::cell_bounds;
use crate::level::ray::{CollisionOptions, CollisionRays, Contact, Ray, RayScene};
use crate::level::{Kind, Level, Shape};

/// The game's frame: the tangents of half its width and height, its pixels across, and its far plane.
const HALF_FRAME: Vec2 = Vec2::new(0.63, 0.488);
const FRAME_PIXELS: f32 = 512.0;
const FAR_PLANE: f32 = 728.0;
/// The share of all directions that the frame takes in.
const FRAME_SHARE: f32 = 0.0752;

/// How hard to look from one cell. The same values always give the same answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sampling {
    pub seed: u64,
    /// Points to look from. The rays are shared among those that are not buried.
    pub eyes: usize,
    /// Rays spread evenly in all directions.
    pub sweep_rays: usize,
    /// Rays aimed at the objects that the sweep missed, and the most that one object gets.
    pub aimed_rays: usize,
    pub rays_per_object: usize,
}

impl Sampling {
    /// Density 1 is 8 eyes and at most 512 rays.
    pub fn new(seed: u64, density: f32) -> Self {
        let scaled = |count: f32, factor: f32| ((count * factor).round() as usize).max(1);
        Self {
            seed,
            eyes: scaled(8.0, density.sqrt()),
            sweep_rays: scaled(192.0, density),
            aimed_rays: scaled(320.0, density),
            rays_per_object: scaled(16.0, density),
        }
    }

    /// Each cell and each object has a stream of its own, so the order of the work does not matter.
    pub(super) fn random(&self, key: IVec3) -> Rng {
        let mix = |seed: u64, word: i32| Rng::with_seed(seed ^ u64::from(word as u32)).u64(..);
        Rng::with_seed(key.to_array().into_iter().fold(mix(self.seed, 0), mix))
    }
}

/// An object that rays reached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glimpse {
    /// Its place in the level's objects.
    pub object: usize,
    /// From an eye in the cell to a point of the object that is in sight from there.
    pub view: Viewpoint,
    /// A rough guess at the share of the game's frame that it fills; [`Sight::measure`] does better.
    pub fill: f32,
}

/// What a ray needs to know of an object, kept small because every cell reads all of them.
#[derive(Clone, Copy)]
struct Target {
    centre: Vec3,
    radius: f32,
    reach: f32,
    chunk: Option<u8>,
    blocks: bool,
}

pub struct Sight<'a> {
    level: &'a Level,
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
                reach: FAR_PLANE.min(object.draw_distance).max(0.0),
                chunk: level.chunk_needed_for(object),
                blocks: object.id.kind != Kind::Moby,
            })
        });
        Self { level, rays, collision: CollisionRays::new(level.collision()), targets: targets.collect() }
    }

    /// Every fragment, tie, shrub and moby in sight from a cell, however far, in the order of the level's objects.
    /// The cell need not be in the level's grid. `None` if all of it is buried.
    pub fn in_sight(&self, cell: IVec3, sampling: &Sampling) -> Option<Vec<Glimpse>> {
        let shrubs = self.level.range_of(Kind::Shrub);
        self.look(cell, sampling, |object| if shrubs.contains(&object) { 0.0 } else { 1.0 })
    }

    /// As [`Self::in_sight`], with the aimed rays shared out by `interest`. An object of no interest gets none.
    pub fn look(&self, cell: IVec3, sampling: &Sampling, interest: impl Fn(usize) -> f32) -> Option<Vec<Glimpse>> {
        let mut random = sampling.random(cell);
        let eyes = self.eyes(cell, sampling.eyes, &mut random);
        if eyes.is_empty() {
            return None;
        }
        let mut probe = self.probe(eyes[0]);
        let mut seen = BTreeMap::new();
        let ray_fill = (FRAME_SHARE * sampling.sweep_rays as f32).recip();
        let directions = spread_directions(sampling.sweep_rays, &mut random);
        for (direction, &eye) in directions.zip(eyes.iter().cycle()) {
            for contact in probe.cast(Ray::new(eye, direction)) {
                let glimpse = seen.entry(contact.object).or_insert_with(|| glimpse(contact, eye, direction, 0.0));
                glimpse.fill = (glimpse.fill + ray_fill).min(1.0);
            }
        }

        let centre = cell_bounds(cell).centre();
        let mut weights: Vec<(usize, f32)> = (self.targets.iter().enumerate())
            .filter_map(|(object, target)| Some((object, target.filter(|target| target.is_in(probe.chunk))?)))
            .map(|(object, target)| (object, interest(object), target))
            .filter(|&(_, interest, _)| interest > 0.0)
            .map(|(object, interest, target)| (object, interest * target.apparent_radius(centre)))
            .collect();
        weights.retain(|(object, _)| !seen.contains_key(object));
        let rays_per_weight = sampling.aimed_rays as f32 / weights.iter().map(|(_, weight)| weight).sum::<f32>();
        // Fractions of a ray are carried over, so that even the smallest object is tried from some cells.
        let mut owed = random.f32();
        for (object, weight) in weights {
            owed += weight * rays_per_weight;
            let tries = (owed as usize).min(sampling.rays_per_object);
            owed = owed.fract();
            for tried in 1..=tries {
                if seen.contains_key(&object) {
                    break;
                }
                let eye = eyes[random.usize(..eyes.len())];
                let point = self.rays.point_on(&self.level.objects[object], &mut random);
                let Some(ray) = point.and_then(|point| ray_to(eye, point)) else { break };
                for contact in probe.cast(ray) {
                    // The sweep missed it, so it is likely to be smaller than one of those rays stands for.
                    let fill = (self.unblocked_fill(contact.object, eye) / tried as f32).min(ray_fill / 2.0);
                    seen.entry(contact.object).or_insert_with(|| glimpse(contact, eye, ray.direction, fill));
                }
            }
        }
        Some(seen.into_values().collect())
    }

    /// One try at one object, from a random point of a cell.
    pub fn spot(&self, cell: IVec3, object: usize, random: &mut Rng) -> Option<Glimpse> {
        self.spot_at(cell, object, self.rays.point_on(&self.level.objects[object], random)?, random)
    }

    /// The same, at a point of the object.
    pub fn spot_at(&self, cell: IVec3, object: usize, point: Vec3, random: &mut Rng) -> Option<Glimpse> {
        let eye = self.eye(cell, random.usize(..8), random)?;
        let ray = ray_to(eye, point)?;
        let contact = *self.probe(eye).cast(ray).iter().find(|contact| contact.object == object)?;
        (!self.is_buried(eye)).then(|| glimpse(&contact, eye, ray.direction, self.unblocked_fill(object, eye)))
    }

    /// Whether the game would draw the object from here, occlusion aside.
    pub fn is_in_range(&self, object: usize, eye: Vec3) -> bool {
        self.targets[object].is_some_and(|target| target.reaches(eye))
    }

    /// Whether a glimpse is a few pixels of the game's frame wide, and not a ray that slipped through a crack.
    pub fn is_plain(&self, glimpse: &Glimpse) -> bool {
        let (mut probe, frame) = (self.probe(glimpse.view.eye), Frame::new(glimpse.view));
        let step = 3.0 * HALF_FRAME.x / FRAME_PIXELS;
        let around = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter();
        around.filter(|&side| probe.reaches(frame.ray(side * step), glimpse.object)).nth(1).is_some()
    }

    /// The share of the game's frame that the object fills from the glimpse's camera, by a grid of rays.
    pub fn measure(&self, glimpse: &Glimpse) -> f32 {
        const SIDE: u16 = 16;
        let (mut probe, frame) = (self.probe(glimpse.view.eye), Frame::new(glimpse.view));
        let (low, high) = frame.cover(self.level.objects[glimpse.object].bounds);
        let step = (high - low) / f32::from(SIDE);
        let points = (0..SIDE * SIDE).map(|i| low + step * (Vec2::new((i % SIDE).into(), (i / SIDE).into()) + 0.5));
        let hits = points.filter(|&point| probe.reaches(frame.ray(point), glimpse.object)).count();
        // The middle of the frame is known to show it, even if the grid misses.
        (hits as f32).max(0.25) * step.element_product() / (2.0 * HALF_FRAME).element_product()
    }

    /// Whether a point is under the ground or inside something, as far as the faces' outsides can tell.
    pub fn is_buried(&self, point: Vec3) -> bool {
        let mut probe = self.probe(point);
        let options = CollisionOptions { chunk: probe.chunk, ..CollisionOptions::default() };
        is_enclosed(point, |ray| Some(self.collision.cast(ray, &options)?.is_back))
            || is_enclosed(point, |ray| probe.blocker(ray).map(|contact| contact.is_back))
    }

    fn eyes(&self, cell: IVec3, count: usize, random: &mut Rng) -> Vec<Vec3> {
        // In this order the first two, and the first four, corners are well spread too.
        let corners = [7, 0, 4, 3, 5, 2, 6, 1].into_iter().cycle().take(count);
        corners.filter_map(|corner| self.eye(cell, corner, random)).filter(|&eye| !self.is_buried(eye)).collect()
    }

    /// A point in one eighth of a cell, more often near the outside, where the view differs most. A cell has one
    /// mask, so it has one chunk: that of its centre.
    fn eye(&self, cell: IVec3, corner: usize, random: &mut Rng) -> Option<Vec3> {
        const MARGIN: f32 = 0.05;
        let bounds = cell_bounds(cell);
        let outwards = Vec3::from_array([(); 3].map(|()| 1.0 - random.f32().powi(2))) * (bounds.size() / 2.0 - MARGIN);
        let sides = BVec3::from_array([1, 2, 4].map(|axis| corner & axis != 0));
        let eye = rounded(bounds.centre() + Vec3::select(sides, outwards, -outwards));
        (self.level.chunk_at(eye) == self.level.chunk_at(bounds.centre())).then_some(eye)
    }

    /// Things fill about a quarter of the circle around them.
    fn unblocked_fill(&self, object: usize, eye: Vec3) -> f32 {
        let radius = self.targets[object].map_or(0.0, |target| target.apparent_radius(eye));
        PI * radius * radius / 4.0 / (2.0 * HALF_FRAME).element_product()
    }

    fn probe(&self, eye: Vec3) -> Probe<'_> {
        Probe { sight: self, chunk: self.level.chunk_at(eye), contacts: Vec::new() }
    }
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

/// It ends just past the point.
fn ray_to(eye: Vec3, point: Vec3) -> Option<Ray> {
    Some(Ray { origin: eye, direction: (point - eye).try_normalize()?, max_distance: eye.distance(point) + 0.2 })
}

fn glimpse(contact: &Contact, eye: Vec3, direction: Vec3, fill: f32) -> Glimpse {
    let look_at = rounded(eye + direction * contact.distance.max(1.0));
    Glimpse { object: contact.object, view: Viewpoint::new(eye, look_at), fill }
}

/// Casts rays in one chunk, or in all where the level does not choose one.
struct Probe<'a> {
    sight: &'a Sight<'a>,
    chunk: Option<u8>,
    contacts: Vec<Contact>,
}

impl Probe<'_> {
    /// The objects in sight along a ray, once each.
    fn cast(&mut self, ray: Ray) -> &[Contact] {
        self.blocker(ray);
        self.contacts.sort_unstable_by(|a, b| a.object.cmp(&b.object).then(a.distance.total_cmp(&b.distance)));
        self.contacts.dedup_by_key(|contact| contact.object);
        &self.contacts
    }

    fn reaches(&mut self, ray: Ray, object: usize) -> bool {
        self.cast(ray).iter().any(|contact| contact.object == object)
    }

    /// What ends a ray.
    fn blocker(&mut self, ray: Ray) -> Option<Contact> {
        let (Sight { level, rays, targets, .. }, chunk) = (self.sight, self.chunk);
        let mut blocker = None;
        self.contacts.clear();
        let is_present = |object: usize| targets[object].is_some_and(|target| target.is_in(chunk));
        let end = rays.trace(level, ray, is_present, |contact| {
            self.contacts.push(contact);
            let target = targets[contact.object];
            let stops = contact.is_solid && target.is_some_and(|target| target.blocks && target.reaches(ray.origin));
            blocker = if stops { Some(contact) } else { blocker };
            stops
        });
        self.contacts.retain(|contact| contact.distance <= end);
        blocker
    }
}

/// `cast` tells whether the first face along a ray is met from behind. One such face proves little, since walls and
/// bridges often have one side only: it takes a ceiling with no headroom, no floor or three walls.
fn is_enclosed(point: Vec3, mut cast: impl FnMut(Ray) -> Option<bool>) -> bool {
    const HEADROOM: f32 = 1.0;
    // Under a shore, the water goes on beneath the ground and passes for a floor.
    if cast(Ray { max_distance: HEADROOM, ..Ray::new(point, Vec3::Z) }) == Some(true) {
        return true;
    }
    let mut meets_back = |direction| cast(Ray::new(point, direction));
    let (is_under_a_back, has_floor) = (meets_back(Vec3::Z) == Some(true), meets_back(Vec3::NEG_Z) == Some(false));
    let mut around = |lift: f32, is_back: bool| {
        let sides = [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y].into_iter();
        sides.filter(|side| meets_back(side.with_z(lift)) == Some(is_back)).count()
    };
    // Straight up or down may be the foot of something that is sunk into the ground, so slanting rays have a say.
    if has_floor {
        is_under_a_back && (around(0.0, true) >= 3 || around(-1.0, false) < 4)
    } else {
        is_under_a_back || around(0.7, true) >= 2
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

/// The game's camera at a viewpoint. Points of its picture are tangents from the middle.
struct Frame {
    eye: Vec3,
    right: Vec3,
    up: Vec3,
    forward: Vec3,
}

impl Frame {
    fn new(view: Viewpoint) -> Self {
        let forward = (view.look_at - view.eye).normalize_or(Vec3::Y);
        let right = forward.cross(Vec3::Z).normalize_or(Vec3::X);
        Self { eye: view.eye, right, up: right.cross(forward), forward }
    }

    fn ray(&self, point: Vec2) -> Ray {
        Ray::new(self.eye, self.forward + self.right * point.x + self.up * point.y)
    }

    /// The corners of the part of the picture that a box can appear in.
    fn cover(&self, bounds: Bounds) -> (Vec2, Vec2) {
        let (mut low, mut high) = (Vec2::ZERO, Vec2::ZERO);
        for corner in 0..8 {
            let sides = BVec3::from_array([1, 2, 4].map(|axis| corner & axis != 0));
            let offset = Vec3::select(sides, bounds.max, bounds.min) - self.eye;
            let depth = offset.dot(self.forward);
            if depth < 0.01 {
                return (-HALF_FRAME, HALF_FRAME);
            }
            let point = Vec2::new(offset.dot(self.right), offset.dot(self.up)) / depth;
            (low, high) = (low.min(point), high.max(point));
        }
        (low.max(-HALF_FRAME), high.min(HALF_FRAME))
    }
}
