//! Boxes, mostly at the mouths of caves, across which one fog gives way to another.

use glam::{Affine3A, Vec3};

use crate::base::limits;
use crate::format::gameplay::records::transition;
use crate::format::gameplay::{self, Fog};
use crate::format::record::Record;

const BLENDS_FOG: u32 = 0x2;

/// A box across which the fog changes.
#[derive(Clone, Debug, PartialEq)]
pub struct FogZone {
    cube_from_world: Affine3A,
    /// At the cube's low and high X.
    sides: [Fog; 2],
}

impl FogZone {
    /// `None` for a transition that leaves the fog alone.
    pub fn read(record: Record) -> Option<Self> {
        let (colours, numbers) = (record.get(transition::FOG_COLOURS), record.get(transition::FOG));
        let is_usable = numbers.as_flattened().iter().all(|&number| limits::is_sane(Vec3::splat(number)));
        if record.get(transition::FLAGS) & BLENDS_FOG == 0 || !is_usable {
            return None;
        }
        let side = |side: usize| {
            let ([red, green, blue, _], [near, near_density, far, far_density]) = (colours[side], numbers[side]);
            let intensities = [near_density, far_density].map(|density| 255.0 * (1.0 - density.clamp(0.0, 1.0)));
            Fog { colour: [red, green, blue], distances: [near, far], intensities }
        };
        let cube_from_world = gameplay::matrix(record.get(transition::INVERSE_MATRIX)).ok()?;
        Some(Self { cube_from_world, sides: [side(0), side(1)] })
    }

    /// `None` outside the box.
    pub fn fog_at(&self, camera: Vec3) -> Option<Fog> {
        let inside =
            Some(self.cube_from_world.transform_point3(camera)).filter(|at| at.abs().cmple(Vec3::ONE).all())?;
        let ([first, second], share) = (self.sides, (inside.x + 1.0) / 2.0);
        let weight = (255.0 * share) as u16;
        let channel = |i: usize| {
            ((u16::from(second.colour[i]) * weight + u16::from(first.colour[i]) * (255 - weight)) >> 8) as u8
        };
        let between = |from: [f32; 2], to: [f32; 2]| [0, 1].map(|i| from[i] + (to[i] - from[i]) * share);
        Some(Fog {
            colour: [0, 1, 2].map(channel),
            distances: between(first.distances, second.distances),
            intensities: between(first.intensities, second.intensities),
        })
    }

    /// The last point of a straight move that is inside the box, if any is.
    pub fn last_point_inside(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        // A little smaller, so that rounding cannot put the point outside.
        const HALF_SIDE: f32 = 0.999;
        let [start, end] = [from, to].map(|point| self.cube_from_world.transform_point3(point));
        let [low, high] = [-HALF_SIDE, HALF_SIDE].map(|wall| (wall - start) / (end - start));
        let (enters, leaves) = (low.min(high).max_element().max(0.0), low.max(high).min_element().min(1.0));
        Some(from.lerp(to, leaves)).filter(|&point| enters <= leaves && self.fog_at(point).is_some())
    }
}
