//! The shrub classes. Occlusion never hides these, so they are light.

use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use glam::{Vec2, Vec3, vec2, vec3};
use racview::internal::format::shrub::Billboard;
use racview_pack::{Mesh, ShrubClass};

use crate::shapes::{Place, card, join, sheet};
use crate::textures::Tex;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "title_case")]
pub enum Plant {
    Palm = 2000,
    Fern,
    Grass,
    Bush,
    Bougainvillea,
}

impl Plant {
    pub fn class(self, seed: u64) -> ShrubClass {
        let rng = &mut Rng::with_seed(seed + self as u64);
        let mesh = match self {
            Self::Palm => {
                let spine = |up: f32| vec3(1.3 * up * up, 0.0, 8.5 * up - 0.5);
                let trunk = sheet([5, 4], Tex::Bark, |u, v| {
                    spine(v) + (Vec2::from_angle(u * TAU) * (0.34 - 0.15 * v.sqrt())).extend(0.0)
                });
                join![trunk, fronds(13, 4.0, rng).at(1.3, 0.0, 7.9)]
            }
            Self::Fern => fronds(6, 1.7, rng).at(0.0, 0.0, 0.3),
            Self::Grass => upward(card(1.5, 1.0, Tex::Grass).ring(3)),
            Self::Bush => clump(Tex::Leaves, rng),
            Self::Bougainvillea => clump(Tex::Blossom, rng),
        };
        let billboard = Billboard { distance: 90.0, width: 2.6, height: 2.6, lower_edge: -0.5 };
        ShrubClass {
            billboard: (self == Self::Bush).then(|| (billboard, Tex::Leaves.paint())),
            ..ShrubClass::new(self as i32, mesh)
        }
    }
}

/// Leaves are lit as the crown that they make, not as the cards that they are.
fn upward(mesh: Mesh) -> Mesh {
    mesh.with_vertices(|vertex| vertex.normal = (vertex.position.normalize_or_zero() + 0.7 * Vec3::Z).normalize())
}

fn fronds(count: usize, length: f32, rng: &mut Rng) -> Mesh {
    let frond = |number: usize| {
        let rise = 0.1 + 1.1 * (number % 3) as f32 / 2.0 + 0.2 * rng.f32();
        let leaf = sheet([2, 3], Tex::Frond, |u, v| {
            let rib = Vec2::from_angle(rise) * v - vec2(0.0, 0.55 * v * v);
            vec3((u - 0.5) * 0.42, rib.x + 0.15 * v * v, rib.y - 0.16 * (u - 0.5).abs()) * length
        });
        leaf.turned(number as f32 * 2.4)
    };
    upward((0..count).map(frond).collect())
}

fn clump(tex: Tex, rng: &mut Rng) -> Mesh {
    let spray = |number: usize| {
        card(2.2, 2.2, tex).at(0.0, -0.35, -1.1).tilted(-rng.f32() * PI * 0.4).turned(number as f32 * 2.4)
    };
    upward((0..7).map(spray).collect()).at(0.0, 0.0, 0.6)
}
