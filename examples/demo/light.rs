//! Bakes sun, shadow, sky light, one bounce and the lamps into the vertex colours.

use std::collections::HashMap;
use std::f32::consts::TAU;

use anyhow::Result;
use glam::{Vec2, Vec3, vec3};
use racview::internal::level::lighting::{Light, LightSet};
use racview::internal::level::ray::{Contact, Ray, RayScene};
use racview::internal::level::{Kind, Level};
use racview_pack::{LightSlot, Mesh};
use rayon::prelude::*;

use crate::GAME;

use crate::builder::Builder;
use crate::pattern::smooth;
use crate::sky::SUN;
use crate::textures::DIMMING;

/// A set that no level has.
pub const AMBIENT_ONLY: u16 = 15;
const SUNLIGHT: Vec3 = vec3(1.02, 0.73, 0.3);
const SKYLIGHT: Vec3 = vec3(0.52, 0.62, 1.0);
/// What comes back from a surface in the shade, and in the sun.
const SHADED_BOUNCE: Vec3 = vec3(0.42, 0.41, 0.64);
const SUNLIT_BOUNCE: Vec3 = vec3(0.74, 0.5, 0.48);
const LAMPLIGHT: Vec3 = vec3(1.0, 0.6, 0.2);
const LAMP_REACH: f32 = 9.0;

/// For shrubs and mobys, which blend from set 0 in the sun to set 1 in the shade.
pub fn sets() -> Vec<LightSet> {
    let sky = Light { colour: vec3(0.26, 0.3, 0.4), back: 0.0, direction: Vec3::NEG_Z };
    let sun = |strength: f32| Light { colour: SUNLIGHT * strength, back: -0.15, direction: -SUN };
    vec![LightSet([sun(1.05), sky]), LightSet([sun(0.15), sky])]
}

struct Lighter<'a> {
    level: &'a Level,
    rays: RayScene,
    lamps: &'a [Vec3],
    samples: usize,
}

impl Lighter<'_> {
    /// Mobys move, so their shadows are not baked.
    fn blocker(&self, origin: Vec3, direction: Vec3, max_distance: f32) -> Option<Contact> {
        let (mut nearest, mobys) = (None, self.level.range_of(Kind::Moby));
        self.rays.trace(
            self.level,
            Ray { origin, direction, max_distance },
            |object| !mobys.contains(&object),
            |contact| {
                if contact.is_solid {
                    nearest = Some(contact);
                }
                contact.is_solid
            },
        );
        nearest
    }

    /// Points spread evenly over the unit disc.
    fn disc(count: usize) -> impl Iterator<Item = Vec2> {
        (0..count).map(move |i| Vec2::from_angle(i as f32 * 0.381_966 * TAU) * ((i as f32 + 0.5) / count as f32).sqrt())
    }

    /// The share of a patch that the sun reaches. A vertex stands for its surroundings, so its shadows are soft.
    fn sunshine(&self, point: Vec3, normal: Vec3, patch: f32) -> f32 {
        let ((u, v), count) = (normal.any_orthonormal_pair(), self.samples / 4);
        let origins = Self::disc(count).map(|at| point + (u * at.x + v * at.y + normal * 0.35) * patch);
        origins.filter(|&origin| self.blocker(origin, SUN, 400.0).is_none()).count() as f32 / count as f32
    }

    fn ambient(&self, point: Vec3, normal: Vec3) -> Vec3 {
        let (u, v) = normal.any_orthonormal_pair();
        let gather = |at: Vec2| {
            let direction = u * at.x + v * at.y + normal * (1.0 - at.length_squared()).sqrt();
            let Some(hit) = self.blocker(point, direction, 60.0) else {
                return SKYLIGHT.lerp(SUNLIT_BOUNCE, 0.7 * smooth(0.4, 1.0, direction.dot(SUN)));
            };
            let is_sunlit = direction.dot(SUN) < 0.2
                && self.blocker(point + direction * (hit.distance - 0.1), SUN, 400.0).is_none();
            let bounce = if is_sunlit {
                SUNLIT_BOUNCE
            } else {
                SHADED_BOUNCE.lerp(SKYLIGHT, 0.6 * smooth(4.0, 40.0, hit.distance))
            };
            // A vertex that is buried must not blacken the part of its triangles that shows.
            if hit.is_back { SHADED_BOUNCE } else { bounce * (0.45 + 0.55 * smooth(0.0, 3.0, hit.distance)) }
        };
        let lamplight = |lamp: &Vec3| {
            let (direction, distance) = (*lamp - point).normalize_and_length();
            let is_lit = distance < LAMP_REACH && self.blocker(point, direction, (distance - 0.7).max(0.01)).is_none();
            f32::from(is_lit) * (1.0 - distance / LAMP_REACH).powi(2) * (0.5 + 1.1 * normal.dot(direction)).max(0.0)
        };
        Self::disc(self.samples).map(gather).sum::<Vec3>() / self.samples as f32
            + LAMPLIGHT * self.lamps.iter().map(lamplight).sum::<f32>().min(0.8)
    }

    fn surface(&self, point: Vec3, normal: Vec3, patch: f32) -> Vec3 {
        // The root lets so low a sun still warm the level ground.
        let facing = normal.dot(SUN).max(0.0).powf(0.6);
        let sun = if facing > 0.0 { facing * self.sunshine(point, normal, patch) } else { 0.0 };
        self.ambient(point + normal * 0.25 * patch, normal) * (1.0 - 0.25 * sun) + SUNLIGHT * sun
    }

    /// The ambient colour of a shrub or a moby, and how far it is in the shade.
    fn instance(&self, point: Vec3) -> ([u8; 3], u8) {
        let ambient = self.ambient(point, Vec3::Z) * 0.62 + vec3(0.14, 0.13, 0.08);
        (stored(ambient), (255.0 * (1.0 - self.sunshine(point, SUN, 1.5))) as u8)
    }
}

/// Where sun and lamps add up, the whole colour is dimmed, since clipping one channel would turn it yellow.
fn stored(light: Vec3) -> [u8; 3] {
    (light * (1.42 / light.max_element()).min(1.0) * 128.0 / DIMMING).to_array().map(|channel| channel as u8)
}

/// `samples` is the rays for each vertex's sky light. `ground_tint` takes a position and a normal.
pub fn bake(builder: &mut Builder, samples: usize, ground_tint: impl Fn(Vec3, Vec3) -> Vec3 + Sync) -> Result<()> {
    builder.drop_unused_classes();
    let loaded = builder.level.load(GAME)?;
    let lighter = Lighter { level: &loaded, rays: RayScene::new(&loaded), lamps: &builder.lamps, samples };
    let level = &mut builder.level;

    level.terrain.par_iter_mut().flat_map(|fragment| &mut fragment.lods).for_each(|mesh: &mut Mesh| {
        let mut known = HashMap::new();
        *mesh = std::mem::take(mesh).with_vertices(|vertex| {
            let (point, normal) = (vertex.position, vertex.normal);
            let light = || stored(lighter.surface(point, normal, 1.2) * ground_tint(point, normal));
            vertex.colour = *known.entry(point.to_array().map(f32::to_bits)).or_insert_with(light);
            vertex.light = AMBIENT_ONLY;
        });
    });

    let slots: HashMap<_, _> =
        level.tie_classes.par_iter().map(|class| (class.number, class.light_slots(GAME))).collect();
    level.ties.par_iter_mut().zip(&builder.tints).for_each(|(tie, &tint)| {
        let turn = tie.matrix.matrix3.inverse().transpose();
        let light = |slot: &LightSlot| {
            let (point, normal) = (tie.matrix.transform_point3(slot.position), (turn * slot.normal).normalize());
            stored(lighter.surface(point, normal, 0.4) * tint)
        };
        tie.ambient = slots[&tie.class].iter().map(light).collect();
    });

    let above = |kind, index: usize| {
        let object = &loaded.of_kind(kind)[index];
        object.bounds.centre().with_z(object.bounds.max.z + 0.1)
    };
    level.shrubs.par_iter_mut().enumerate().for_each(|(index, shrub)| {
        let (ambient, shade) = lighter.instance(above(Kind::Shrub, index));
        shrub.ambient = ambient;
        shrub.light = u16::from_le_bytes([0x10, shade]);
    });
    for (index, moby) in level.mobys.iter_mut().enumerate() {
        let (ambient, shade) = lighter.instance(above(Kind::Moby, index));
        moby.ambient = ambient;
        moby.light = [0, 1, shade];
    }
    Ok(())
}
