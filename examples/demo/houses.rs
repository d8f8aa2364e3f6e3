//! Town houses, each drawn from a seed.

use std::f32::consts::{FRAC_PI_2, PI};

use fastrand::Rng;
use glam::{Vec2, Vec3, vec2, vec3};
use racview_pack::Mesh;

use crate::shapes::{Place, ball, block, card, dome, floor, join, lathe, pole, sheet, walls};
use crate::textures::Tex;

pub const STOREY: f32 = 3.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Roof {
    Dome,
    Pergola,
    #[strum(to_string = "tiled roof")]
    Tiles,
    Tank,
    Turret,
}

pub fn house(roof: Roof, storeys: usize, rng: &mut Rng) -> Mesh {
    let half = vec2(3.0 + rng.f32() * 0.7, 2.8 + rng.f32() * 0.4);
    let footing = walls(half, &[(0.3, -7.0), (0.12, 0.0), (0.12, 0.6), (0.0, 0.65)], Tex::Masonry);
    let side = if rng.bool() { 1.0 } else { -1.0 };
    let top = match roof {
        Roof::Dome => join![
            lathe(&[(2.15, 0.0), (2.15, 1.2), (2.35, 1.25), (2.35, 1.5), (2.0, 1.5)], 12, Tex::Plaster),
            cupola(2.1).at(0.0, 0.0, 1.5),
        ],
        Roof::Pergola => join![
            storey_block(vec2(1.6, 2.2), 1, false, rng).at(side * (half.x - 2.0), 0.4, 0.0),
            pergola(cloth(rng)).at(-side * 1.5, -0.3, 0.0),
        ],
        Roof::Tiles => join![
            storey_block(half - 0.9, 1, false, rng),
            walls(half - 0.9, &[(0.0, 3.5), (0.7, 3.4), (-half.y + 0.9, 5.3)], Tex::RoofTile),
        ],
        Roof::Tank => join![
            lathe(&[(0.0, 1.2), (1.1, 1.2), (1.1, 3.0)], 10, Tex::Wood),
            lathe(&[(1.3, 2.95), (0.0, 3.8)], 10, Tex::Brass),
            pole(vec3(1.0, 0.0, 0.0), vec3(0.8, 0.0, 1.3), 0.09, Tex::Iron).ring(4),
            aerial().at(-side * 2.6, 0.0, 0.0),
        ]
        .at(side * 1.2, 0.8, 0.0),
        Roof::Turret => join![
            lathe(&[(1.5, 0.0), (1.4, 4.6), (1.7, 4.9), (1.7, 5.2), (1.3, 5.2)], 10, Tex::Plaster),
            window(true).at(0.0, -1.46, 2.6).ring(4),
            cupola(1.45).scaled(1.0, 1.0, 1.3).at(0.0, 0.0, 5.2),
        ]
        .at(side * (half.x - 1.9), -0.8, 0.0),
    };
    join![footing, storey_block(half, storeys, true, rng), top.at(0.0, 0.0, STOREY * storeys as f32)]
}

/// Plastered walls with a parapet and a flat roof.
pub fn storey_block(half: Vec2, storeys: usize, has_door: bool, rng: &mut Rng) -> Mesh {
    let height = STOREY * storeys as f32;
    let mut mesh = join![
        walls(half, &[(0.0, 0.0), (0.0, height + 0.25)], Tex::Plaster),
        walls(
            half,
            &[
                (0.0, height + 0.25),
                (0.14, height + 0.3),
                (0.1, height + 0.55),
                (-0.35, height + 0.55),
                (-0.35, height)
            ],
            Tex::Clay
        ),
        floor(half - 0.3, Tex::Paving).at(0.0, 0.0, height),
    ];
    for side in 0..4 {
        let front = facade(half[side % 2], storeys, side == 0 && has_door, rng);
        mesh.add(front.at(0.0, -half[1 - side % 2] - 0.04, 0.0).turned(FRAC_PI_2 * side as f32));
    }
    mesh
}

fn facade(half_width: f32, storeys: usize, is_front: bool, rng: &mut Rng) -> Mesh {
    let bays = if is_front { 3 } else { (half_width / 1.3) as usize };
    let across = |bay: usize, count: usize| ((bay as f32 + 0.5) / count as f32 * 2.0 - 1.0) * (half_width - 0.3);
    let (mut mesh, door) = (Mesh::default(), rng.usize(..3));
    for (storey, bay) in (0..storeys).flat_map(|storey| (0..bays).map(move |bay| (storey, bay))) {
        let part = match (is_front, storey) {
            (true, 0) if bay == door => {
                join![card(1.6, 2.6, Tex::Door).at(0.0, -0.12, 0.0), awning(2.4, 1.5, cloth(rng)).at(0.0, 0.0, 3.0)]
            }
            (true, 1) if bay == (door + 1) % 3 => balcony(),
            _ if rng.u8(..6) == 0 => continue,
            _ => window(rng.u8(..5) < 2).at(0.0, 0.0, 1.15),
        };
        mesh.add(part.at(across(bay, bays), 0.0, STOREY * storey as f32));
    }
    if is_front {
        for beam in 0..5 {
            mesh.add(block(0.22, 0.7, 0.22, Tex::Wood).at(across(beam, 5), -0.25, STOREY * storeys as f32 - 0.15));
        }
    }
    mesh
}

fn cloth(rng: &mut Rng) -> Tex {
    if rng.bool() { Tex::RedCloth } else { Tex::BlueCloth }
}

pub fn window(is_lit: bool) -> Mesh {
    let sill = sheet([1, 2], Tex::Clay, |u, v| vec3((u - 0.5) * 1.15, -0.24 * (v * PI).sin(), 0.2 * v - 0.16));
    join![if is_lit { card(0.95, 1.55, Tex::Window).glowing() } else { card(0.95, 1.55, Tex::Shutters) }, sill]
}

fn balcony() -> Mesh {
    join![
        card(1.2, 2.2, Tex::Window).glowing().at(0.0, 0.0, 0.3),
        block(2.0, 0.9, 0.9, Tex::Wood).at(0.0, -0.45, 0.1),
        card(1.1, 1.3, Tex::Rug).at(0.1, -0.94, -0.28),
    ]
}

/// A sagging cloth that hangs forward from the origin.
pub fn awning(width: f32, reach: f32, cloth: Tex) -> Mesh {
    let profile = [(1.0, -0.85), (1.0, -0.55), (0.5, -0.36), (0.0, 0.0)];
    sheet([2, 3], cloth, |u, v| {
        let (out, drop) = profile[(v * 3.0).round() as usize];
        vec3((u - 0.5) * width, -out * reach, drop)
    })
}

pub fn pergola(cloth: Tex) -> Mesh {
    let canopy =
        sheet([3, 3], cloth, |u, v| vec3(u * 3.0 - 1.5, v * 3.0 - 1.5, 2.7 - 0.25 * ((u * PI).sin() + (v * PI).sin())));
    join![pole(vec3(1.4, 1.4, 0.0), vec3(1.45, 1.45, 2.9), 0.08, Tex::Wood).ring(4), canopy]
}

/// A glazed dome with a brass finial.
pub fn cupola(radius: f32) -> Mesh {
    let finial = join![
        lathe(&[(0.16, -0.05), (0.05, 0.2), (0.0, 0.8)], 5, Tex::Brass),
        ball(0.1, 5, Tex::Brass).at(0.0, 0.0, 0.35)
    ];
    let size = radius.sqrt() * 1.2;
    join![
        dome(radius, if radius > 3.0 { 20 } else { 12 }, Tex::Glaze),
        finial.scaled(size, size, size).at(0.0, 0.0, radius)
    ]
}

fn aerial() -> Mesh {
    let dish = lathe(&[(0.0, 0.0), (0.5, 0.1), (0.85, 0.35)], 8, Tex::Enamel).tilted(1.0);
    join![pole(Vec3::ZERO, Vec3::Z * 4.6, 0.06, Tex::Iron), dish.at(0.0, -0.1, 2.8)]
}
