//! How much of the game's picture changes when one object is left out.

use std::f32::consts::PI;

use glam::{UVec2, Vec2, Vec3};

use super::{RayOrigin, Sight};
use crate::format::occlusion::Mask;
use crate::level::Kind;
use crate::level::ray::{Contact, Ray, SAME_DEPTH};
use crate::level::viewpoint::Viewpoint;

/// The tangents of half the picture's width and height, and its pixels across.
const HALF_FRAME: Vec2 = Vec2::new(0.63, 0.488);
const FRAME_PIXELS: f32 = 512.0;

/// The share of the view from which a hole is noticed.
pub const NOTICEABLE_FILL: f32 = 0.001;
/// What an exact measure would be off by if its rays fell at random. They are spread evenly, so it is off by less.
const RELATIVE_ERROR: f32 = 0.125;
/// A small object gets this many rays, so that small holes are in order too.
const MIN_EXACT_RAYS: u32 = 256;
/// Steps of this share of a square (Roberts's R2 sequence) cover it evenly at any count, and form no rows that a thin
/// slit could lie between.
const PLASTIC_STEP: UVec2 = UVec2::new(0xC13F_A9A9, 0x91E1_0DA5);

/// The rays that have been cast at a part of the picture.
struct Tally {
    /// That part's share of the picture.
    covered: f32,
    rays: u32,
    hits: u32,
}

impl Tally {
    fn share_of_a_ray(&self) -> f32 {
        self.covered / self.rays as f32
    }

    /// The middle of the frame is known to show the object, even if every ray misses.
    fn fill(&self) -> f32 {
        (self.hits as f32).max(0.05) * self.share_of_a_ray()
    }
}

/// The game's camera with an object in the middle. Points of its picture are tangents from there.
pub struct Frame<'a> {
    sight: &'a Sight<'a>,
    object: usize,
    /// What is drawn when the object is not.
    mask: &'a Mask,
    /// The bit of each piece of scenery.
    bits: &'a [u16],
    eye: Vec3,
    right: Vec3,
    up: Vec3,
    forward: Vec3,
    contacts: Vec<Contact>,
}

impl<'a> Frame<'a> {
    /// The picture from `view`, which must face the object.
    pub fn new(sight: &'a Sight<'a>, object: usize, mask: &'a Mask, bits: &'a [u16], view: Viewpoint) -> Self {
        let forward = (view.look_at - view.eye).normalize_or(Vec3::Y);
        let right = forward.cross(Vec3::Z).normalize_or(Vec3::X);
        Self {
            sight,
            object,
            mask,
            bits,
            eye: view.eye,
            right,
            up: right.cross(forward),
            forward,
            contacts: Vec::new(),
        }
    }

    /// Whether the change is a few pixels wide, and not a ray that slipped through a crack.
    pub fn is_plain(&mut self) -> bool {
        let step = 3.0 * HALF_FRAME.x / FRAME_PIXELS;
        let around = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter();
        around.filter(|&side| self.changes(side * step)).nth(1).is_some()
    }

    /// A rough guess at [`Self::fill`] that casts no ray. Things fill about a quarter of the circle around them.
    pub fn fill_if_unblocked(&self) -> f32 {
        let radius = self.sight.targets[self.object].map_or(0.0, |target| target.apparent_radius(self.eye));
        PI * radius * radius / 4.0 / (2.0 * HALF_FRAME).element_product()
    }

    /// The share of the picture that changes, by this many rays.
    pub fn fill(&mut self, rays: u32) -> f32 {
        self.fill_until(|tally| tally.rays >= rays)
    }

    /// The same, by as many rays as it takes to be right within about a tenth, or within a tenth of 0.1% of the view.
    pub fn exact_fill(&mut self) -> f32 {
        self.fill_until(|tally| {
            let error = (tally.hits as f32 + 1.0).sqrt() * tally.share_of_a_ray();
            tally.rays >= MIN_EXACT_RAYS && error <= RELATIVE_ERROR * tally.fill().max(NOTICEABLE_FILL)
        })
    }

    fn fill_until(&mut self, is_enough: impl Fn(&Tally) -> bool) -> f32 {
        let (low, high) = self.cover();
        let covered = (high - low).element_product() / (2.0 * HALF_FRAME).element_product();
        let mut tally = Tally { covered, rays: 0, hits: 0 };
        let mut origin = RayOrigin::new(self.sight, self.eye);
        let mut place = UVec2::splat(1 << 31);
        while tally.rays == 0 || !is_enough(&tally) {
            place = place.wrapping_add(PLASTIC_STEP);
            let point = low + (high - low) * place.as_vec2() / u32::MAX as f32;
            tally.rays += 1;
            tally.hits += u32::from(self.may_change(point, &mut origin) && self.changes(point));
        }
        tally.fill()
    }

    fn ray_through(&self, point: Vec2) -> Ray {
        Ray::new(self.eye, self.forward + self.right * point.x + self.up * point.y)
    }

    /// Most rays miss the object, or end in the same few shadows, and this finds that out quickly.
    fn may_change(&self, point: Vec2, origin: &mut RayOrigin) -> bool {
        let ray = self.ray_through(point);
        self.sight.rays.distance_to(self.sight.level, self.object, ray).is_some_and(|distance| {
            origin.sees(self.object, self.eye + ray.direction.normalize() * (distance - 2.0 * SAME_DEPTH))
        })
    }

    fn changes(&mut self, point: Vec2) -> bool {
        let (level, object) = (self.sight.level, self.object);
        let ray = self.ray_through(point);
        self.sight.cast(ray, level.chunk_at(self.eye), &mut self.contacts);
        let own = self.contacts.iter().filter(|contact| contact.object == object);
        let Some(&Contact { distance, is_back, .. }) = own.min_by(|a, b| a.distance.total_cmp(&b.distance)) else {
            return false;
        };
        // A player never sees the underside of the ground.
        if is_back && level.objects[object].id.kind == Kind::Tfrag && ray.direction.z > 0.0 {
            return false;
        }
        // A copy in the same place looks the same, and of two surfaces in one place the later is drawn.
        let stands_in = |contact: &Contact| {
            let other = &level.objects[contact.object];
            let is_drawn = self.mask.shows(self.bits[contact.object]) && other.unseen.is_none();
            let is_copy = other.model == level.objects[object].model;
            is_drawn
                && contact.is_solid
                && (is_copy || contact.object > object)
                && (contact.distance - distance).abs() <= SAME_DEPTH
        };
        !self.contacts.iter().any(stands_in)
    }

    /// The corners of the part of the picture that the object can appear in.
    fn cover(&self) -> (Vec2, Vec2) {
        let (mut low, mut high) = (Vec2::ZERO, Vec2::ZERO);
        for corner in self.sight.level.objects[self.object].bounds.corners() {
            let offset = corner - self.eye;
            let depth = offset.dot(self.forward);
            if depth < 0.01 {
                return (-HALF_FRAME, HALF_FRAME);
            }
            let point = Vec2::new(offset.dot(self.right), offset.dot(self.up)) / depth;
            low = low.min(point);
            high = high.max(point);
        }
        (low.max(-HALF_FRAME), high.min(HALF_FRAME))
    }
}
