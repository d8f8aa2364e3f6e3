//! The tie classes: buildings, bridges and street furniture.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use fastrand::Rng;
use glam::{Vec2, Vec3, vec2, vec3};
use racview_pack::{Mesh, TieClass};
use strum::VariantArray;

use crate::houses::{Roof, STOREY, awning, cupola, house, pergola, storey_block, window};
use crate::shapes::{Place, ball, block, card, dome, hoop, join, lathe, panel, pole, sheet, span, steps, walls};
use crate::textures::Tex;

pub const HOUSES: usize = 15;
const FIRST_HOUSE: i32 = 1100;
/// The length of one garland, wall, or bay of the aqueduct.
pub const BAY: f32 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, VariantArray)]
#[strum(serialize_all = "title_case")]
pub enum Prop {
    Lighthouse = 1000,
    Rotunda,
    BellTower,
    Aqueduct,
    Footbridge,
    Gate,
    Wall,
    Stairs,
    Fountain,
    RedStall,
    BlueStall,
    Pergola,
    LampPost,
    Garland,
    Jars,
    Barrels,
    Bench,
    Boat,
    Boulder,
    WaterTower = 1020,
    Mast,
    LandingPad,
    Storehouse,
    Obelisk,
    Wreck,
}

pub fn house_class(design: usize) -> i32 {
    FIRST_HOUSE + (design % HOUSES) as i32
}

fn storeys(design: usize) -> usize {
    [1, 2, 2][design / 5]
}

/// The box that stands for a building in the collision.
pub fn solid_size(class: i32) -> Option<Vec3> {
    match Prop::VARIANTS.iter().find(|&&prop| prop as i32 == class) {
        None => Some(vec3(6.8, 6.2, STOREY * storeys((class - FIRST_HOUSE) as usize) as f32)),
        Some(Prop::Wall) => Some(vec3(12.6, 1.6, 8.4)),
        Some(Prop::Storehouse) => Some(vec3(6.2, 6.2, 4.2)),
        Some(Prop::BellTower) => Some(vec3(4.8, 4.8, 14.6)),
        Some(Prop::Lighthouse) => Some(vec3(6.0, 6.0, 23.0)),
        Some(Prop::Rotunda) => Some(vec3(10.0, 10.0, 10.4)),
        Some(_) => None,
    }
}

/// Every class, with its name.
pub fn classes(seed: u64) -> Vec<(String, TieClass)> {
    let class = |number, mesh: Mesh| {
        let glow = mesh.vertices().any(|vertex| vertex.glows).then_some([140, 132, 120]);
        // Round numbers compress better.
        let mesh = mesh.with_vertices(|vertex| {
            vertex.position = (vertex.position * 64.0).round() / 64.0;
            vertex.uv = (vertex.uv * 128.0).round() / 128.0;
        });
        TieClass { glow, ..TieClass::new(number, mesh) }
    };
    let rng = |number: i32| Rng::with_seed(seed + number as u64);
    let props =
        Prop::VARIANTS.iter().map(|&prop| (prop.to_string(), class(prop as i32, prop.mesh(&mut rng(prop as i32)))));
    let houses = (0..HOUSES).map(|design| {
        let (roof, storeys, number) = (Roof::VARIANTS[design % 5], storeys(design), house_class(design));
        (format!("House {} with {roof}", design + 1), class(number, house(roof, storeys, &mut rng(number))))
    });
    props.chain(houses).collect()
}

impl Prop {
    fn mesh(self, rng: &mut Rng) -> Mesh {
        match self {
            Self::Lighthouse => lighthouse(),
            Self::Rotunda => rotunda(),
            Self::BellTower => join![
                walls(Vec2::splat(2.2), &[(0.6, -6.0), (0.4, 0.0), (0.0, 5.0)], Tex::Masonry),
                storey_block(Vec2::splat(2.2), 3, false, rng).at(0.0, 0.0, 5.0),
                archway(3.8, 1.3, 2.0, 3.9, 0.5, Tex::Plaster).at(0.0, -1.65, 14.6).ring(4),
                lathe(&[(0.8, 16.0), (0.5, 16.5), (0.4, 17.3), (0.0, 17.6)], 8, Tex::Brass),
                walls(Vec2::splat(2.0), &[(-2.0, 18.4), (0.5, 18.5), (0.5, 18.8), (-2.0, 18.9)], Tex::Clay),
                cupola(2.0).scaled(1.0, 1.0, 1.35).at(0.0, 0.0, 18.8),
            ],
            Self::Aqueduct => aqueduct(),
            Self::Footbridge => footbridge(),
            Self::Gate => join![
                archway(BAY, 3.0, 3.2, 8.5, 2.0, Tex::Masonry),
                walls(vec2(6.0, 1.0), &[(0.0, 8.4), (0.5, 8.5), (-1.0, 9.6)], Tex::RoofTile),
                join![card(1.4, 3.4, Tex::Rug).at(0.0, -1.06, 4.2), lantern().at(0.0, -1.35, 3.2)]
                    .at(4.5, 0.0, 0.0)
                    .ring(2),
                join![card(1.4, 3.4, Tex::Rug).at(0.0, -1.06, 4.2), lantern().at(0.0, -1.35, 3.2)]
                    .at(-4.5, 0.0, 0.0)
                    .ring(2),
            ],
            Self::Wall => join![
                walls(vec2(6.2, 0.6), &[(0.2, -2.0), (0.15, 0.0), (0.15, 1.2), (0.0, 1.3)], Tex::Masonry),
                walls(vec2(6.2, 0.6), &[(0.0, 1.3), (0.0, 8.4)], Tex::Plaster),
                walls(vec2(6.2, 0.6), &[(0.0, 8.3), (0.4, 8.4), (-0.6, 9.2)], Tex::RoofTile),
            ],
            Self::Stairs => (0..12)
                .map(|step| block(3.4, 0.8, 1.5 + 0.5 * step as f32, Tex::Masonry).at(0.0, 0.8 * step as f32, -1.0))
                .collect(),
            Self::Fountain => join![
                lathe(&[(3.6, -0.3), (3.6, 0.2), (3.1, 0.2), (3.1, 0.9), (2.7, 0.9), (2.7, 0.5)], 16, Tex::Masonry),
                lathe(&[(2.7, 0.65), (0.0, 0.65)], 16, Tex::Water),
                lathe(&[(0.7, 0.6), (0.35, 1.6), (1.3, 2.2), (1.3, 2.35), (0.3, 2.3), (0.15, 3.0)], 10, Tex::Glaze),
            ],
            Self::RedStall => stall(Tex::RedCloth),
            Self::BlueStall => stall(Tex::BlueCloth),
            Self::Pergola => {
                join![pergola(Tex::RedCloth), sheet([1, 1], Tex::Rug, |u, v| vec3(u * 2.4 - 1.2, v * 2.4 - 1.2, 0.08))]
            }
            Self::LampPost => join![
                lathe(&[(0.22, -0.5), (0.2, 0.5), (0.07, 0.8), (0.06, 3.9)], 5, Tex::Iron),
                pole(vec3(0.0, 0.2, 3.6), vec3(0.0, -0.9, 3.9), 0.05, Tex::Iron),
                lantern().at(0.0, -0.8, 3.4),
            ],
            Self::Garland => garland(),
            Self::Jars => join![jar(1.0), jar(0.7).at(0.85, 0.2, 0.0), jar(0.55).at(0.3, -0.7, 0.0)],
            Self::Barrels => join![
                barrel(),
                barrel().at(1.05, 0.3, 0.0),
                block(1.0, 1.0, 1.0, Tex::Crate).turned(0.4).at(0.2, 1.2, 0.0)
            ],
            Self::Bench => join![
                block(2.2, 0.7, 0.14, Tex::Wood).at(0.0, 0.0, 0.5),
                block(0.3, 0.6, 0.7, Tex::Masonry).at(0.8, 0.0, -0.2).ring(2)
            ],
            Self::Boat => boat(),
            Self::Boulder => {
                let lumpy = |at: Vec3| at * (1.0 + 0.16 * (at.x * 4.0 + 1.0).sin() * (at.y * 3.0 + at.z * 5.0).cos());
                ball(1.0, 8, Tex::Rock).with_vertices(|vertex| {
                    vertex.position = lumpy(vertex.position);
                    vertex.uv *= vec2(1.0, 2.0);
                })
            }

            Self::WaterTower => join![
                pole(vec3(2.6, 0.0, -1.0), vec3(1.7, 0.0, 9.0), 0.2, Tex::Iron).ring(4),
                join![
                    pole(vec3(2.5, 0.0, 0.5), vec3(0.0, 2.1, 5.0), 0.08, Tex::Iron),
                    pole(vec3(2.1, 0.0, 5.0), vec3(0.0, 1.7, 9.0), 0.08, Tex::Iron)
                ]
                .ring(4),
                lathe(&[(0.0, 8.2), (2.0, 8.6), (2.7, 9.4), (2.7, 12.4)], 14, Tex::Enamel),
                hoop(2.75, 0.14, 14, Tex::Brass).at(0.0, 0.0, 9.5),
                lathe(&[(2.7, 12.4), (3.2, 12.3), (0.0, 14.3)], 14, Tex::RoofTile),
            ],
            Self::Mast => join![
                lathe(&[(1.5, -4.0), (1.2, 0.0), (0.9, 3.0), (0.4, 3.4)], 8, Tex::Masonry),
                lathe(&[(0.45, 3.3), (0.25, 12.0)], 6, Tex::Enamel),
                ball(0.6, 8, Tex::Brass).scaled(1.0, 2.0, 1.0).at(0.0, 0.0, 12.0),
            ],
            Self::LandingPad => join![
                lathe(&[(8.5, -1.0), (8.0, 0.8), (7.0, 0.8)], 20, Tex::Masonry),
                lathe(&[(7.0, 0.8), (0.0, 0.8)], 20, Tex::Iron),
                hoop(5.0, 0.2, 20, Tex::Brass).at(0.0, 0.0, 0.75),
                dome(0.3, 6, Tex::Paper).glowing().at(7.5, 0.0, 0.8).ring(10),
            ],
            Self::Wreck => crate::reef::wreck(),
            Self::Storehouse => join![
                block(6.0, 6.0, 5.0, Tex::Masonry).at(0.0, 0.0, -1.0),
                walls(Vec2::splat(3.0), &[(0.0, 3.9), (0.6, 3.9), (-3.0, 6.0)], Tex::RoofTile),
                card(1.8, 2.8, Tex::Door).at(0.0, -3.05, 0.0),
            ],
            Self::Obelisk => join![
                block(2.0, 2.0, 0.8, Tex::Masonry),
                lathe(&[(0.9, 0.8), (0.55, 6.0)], 4, Tex::Glaze).turned(PI / 4.0),
                lathe(&[(0.55, 6.0), (0.0, 7.0)], 4, Tex::Brass).turned(PI / 4.0),
            ],
        }
    }

    /// Where it holds a lamp.
    pub fn lamps(self) -> Vec<Vec3> {
        match self {
            Self::LampPost => vec![vec3(0.0, -0.8, 2.8)],
            Self::Gate => vec![vec3(4.5, -2.2, 3.2), vec3(-4.5, -2.2, 3.2), vec3(4.5, 2.2, 3.2), vec3(-4.5, 2.2, 3.2)],
            Self::RedStall | Self::BlueStall => vec![vec3(0.0, -0.9, 1.9)],
            _ => Vec::new(),
        }
    }
}

/// A wall with a round arch through it, which springs at one height and is capped at another.
fn archway(width: f32, radius: f32, spring: f32, top: f32, depth: f32, tex: Tex) -> Mesh {
    let under = |part: f32| Vec2::from_angle(PI * (1.0 - part)) * radius + Vec2::Y * spring;
    let pier = block(width / 2.0 - radius, depth, top + 1.0, tex).at((width / 2.0 + radius) / 2.0, 0.0, -1.0);
    join![span(depth, 10, under, |part| vec2(under(part).x, top), tex), pier.ring(2)]
}

fn lantern() -> Mesh {
    let halo = card(2.4, 2.4, Tex::Halo).at(0.0, 0.0, -1.2);
    join![
        join![ball(0.28, 6, Tex::Paper).scaled(1.0, 1.0, 1.25), halo.clone(), halo.turned(FRAC_PI_2)].glowing(),
        lathe(&[(0.26, 0.26), (0.0, 0.48)], 6, Tex::Iron),
    ]
}

fn lighthouse() -> Mesh {
    let gallery = |radius: f32, z: f32| {
        lathe(
            &[
                (radius - 1.2, z - 1.2),
                (radius, z),
                (radius, z + 0.9),
                (radius - 0.25, z + 0.9),
                (radius - 0.25, z + 0.1),
                (0.0, z + 0.1),
            ],
            14,
            Tex::Clay,
        )
    };
    let halo = card(16.0, 16.0, Tex::Halo).at(0.0, 0.0, 17.4);
    join![
        lathe(&[(4.6, -8.0), (4.2, 0.0), (3.6, 4.0), (3.3, 4.2)], 14, Tex::Masonry),
        lathe(&[(3.3, 4.2), (2.8, 13.0), (2.2, 23.0)], 14, Tex::Plaster),
        lathe(&[(2.66, 16.5), (2.5, 19.0)], 14, Tex::Glaze),
        gallery(4.0, 12.5),
        gallery(3.4, 23.0),
        window(true).at(0.0, -3.16, 7.5).ring(5),
        window(true).at(0.0, -2.42, 19.8).ring(4),
        pole(vec3(1.9, 0.0, 23.0), vec3(1.9, 0.0, 27.2), 0.14, Tex::Brass).ring(8),
        join![ball(1.7, 10, Tex::Paper).at(0.0, 0.0, 25.6), halo.clone(), halo.turned(FRAC_PI_2)].glowing(),
        lathe(&[(0.0, 27.1), (2.7, 27.1), (2.2, 27.5)], 14, Tex::Brass),
        cupola(2.2).scaled(1.0, 1.0, 1.3).at(0.0, 0.0, 27.4),
    ]
}

fn rotunda() -> Mesh {
    join![
        lathe(&[(8.6, -7.0), (8.4, 0.0), (8.4, 0.4), (5.5, 0.4)], 16, Tex::Masonry),
        lathe(&[(5.5, 0.4), (5.5, 9.6), (6.0, 9.9), (6.0, 10.4), (5.3, 10.4)], 16, Tex::Plaster),
        lathe(&[(0.4, 0.4), (0.3, 4.4), (0.5, 4.8)], 6, Tex::Plaster).at(7.4, 0.0, 0.0).ring(12),
        lathe(&[(5.5, 4.8), (8.2, 4.8), (8.2, 5.1), (5.5, 6.4)], 16, Tex::RoofTile),
        window(true).scaled(1.2, 1.0, 1.3).at(0.0, -5.56, 7.1).ring(12),
        card(2.0, 3.4, Tex::Window).glowing().at(0.0, -5.56, 0.4).ring(6),
        cupola(5.5).scaled(1.0, 1.0, 1.12).at(0.0, 0.0, 10.4),
    ]
}

/// One bay, with its deck at the origin.
fn aqueduct() -> Mesh {
    let under = |part: f32| Vec2::from_angle(PI * (1.0 - part)) * 4.9 - Vec2::Y * 6.4;
    let arcade = steps(2).map(|part| archway(4.0, 1.4, 1.7, 3.7, 1.6, Tex::Plaster).at(8.0 * part - 4.0, 0.0, 0.0));
    join![
        span(3.0, 12, under, |part| vec2(under(part).x, 0.0), Tex::Masonry),
        block(2.2, 3.2, 32.0, Tex::Masonry).at(6.0, 0.0, -32.0),
        block(BAY, 3.8, 0.4, Tex::Clay).at(0.0, 0.0, -0.2),
        arcade.collect(),
        panel(vec3(-6.0, -1.5, 3.6), Vec3::X * BAY, vec3(0.0, 1.5, 1.0), Tex::RoofTile).ring(2),
        card(1.7, 4.6, Tex::Rug).at(6.0, -1.68, -5.4).ring(2),
    ]
}

fn footbridge() -> Mesh {
    let deck = |part: f32| vec2(18.0 * (part - 0.5), 2.6 * (part * PI).sin() - 0.1);
    let under = |part: f32| vec2(deck(part).x, -2.0 + 3.7 * (1.0 - ((part - 0.5) / 0.36).powi(2)).max(0.0).sqrt());
    let rail = join![
        span(0.4, 14, deck, |part| deck(part) + Vec2::Y * 0.8, Tex::Plaster),
        span(0.6, 14, |part| deck(part) + Vec2::Y * 0.8, |part| deck(part) + Vec2::Y, Tex::Clay),
        join![block(0.8, 0.8, 2.4, Tex::Masonry).at(0.0, 0.0, -1.0), lantern().at(0.0, 0.0, 1.75)]
            .at(9.0, 0.0, 0.0)
            .ring(2),
    ];
    join![span(4.2, 18, under, deck, Tex::Masonry), rail.at(0.0, 1.85, 0.0).ring(2)]
}

fn stall(cloth: Tex) -> Mesh {
    join![
        awning(3.6, 1.5, cloth).at(0.0, 0.0, 3.2).ring(2),
        pole(vec3(1.6, 1.3, -0.3), vec3(1.6, 1.3, 2.7), 0.07, Tex::Wood).ring(2),
        pole(vec3(-1.6, 1.3, -0.3), vec3(-1.6, 1.3, 2.7), 0.07, Tex::Wood).ring(2),
        block(3.0, 1.2, 0.9, Tex::Wood).at(0.0, -0.6, 0.0),
        dome(0.6, 8, Tex::Fruit).scaled(1.1, 0.9, 0.6).at(0.72, 0.0, 0.9).ring(2).at(0.0, -0.6, 0.0),
        block(0.8, 0.8, 0.8, Tex::Crate).turned(0.3).at(2.1, -0.6, 0.0),
    ]
}

/// Flags and paper lanterns on a line from the origin along X.
fn garland() -> Mesh {
    let line = |part: f32| vec3(part * BAY, 0.0, -1.1 * (part * PI).sin());
    let flags = sheet([8, 1], Tex::Bunting, |u, v| line(u) + Vec3::Z * 0.6 * (v - 1.0))
        .with_vertices(|vertex| vertex.uv.y = f32::from(vertex.uv.y > 0.9))
        .with_materials(|material| material.clamp[1] = true);
    let lamps = [0.25, 0.5, 0.75].map(line).map(|at| ball(0.2, 5, Tex::Paper).glowing().at(at.x, 0.0, at.z - 0.25));
    join![flags, lamps.into_iter().collect()]
}

fn jar(size: f32) -> Mesh {
    lathe(&[(0.25, 0.0), (0.48, 0.45), (0.45, 0.85), (0.2, 1.15), (0.3, 1.3), (0.0, 1.1)], 7, Tex::Clay)
        .scaled(size, size, size)
}

fn barrel() -> Mesh {
    lathe(&[(0.42, 0.0), (0.52, 0.4), (0.52, 0.8), (0.42, 1.2), (0.0, 1.15)], 8, Tex::Wood)
}

fn boat() -> Mesh {
    let hull = sheet([8, 4], Tex::Wood, |u, v| {
        let (beam, section) = ((u * PI).sin().max(0.0).powf(0.6), Vec2::from_angle(v * PI));
        vec3(5.4 * (u - 0.5), -0.9 * beam * section.x, 0.55 + 0.3 * (u * TAU).cos().max(0.0) - 0.5 * beam * section.y)
    });
    let sail = sheet([3, 3], Tex::RedCloth, |u, v| {
        vec3(0.8 - 3.0 * u * (1.0 - 0.92 * v), 0.45 * (u * PI).sin() * (1.0 - v), 1.2 + 3.8 * v)
    });
    join![hull, sail, pole(vec3(0.85, 0.0, 0.1), vec3(0.85, 0.0, 5.3), 0.06, Tex::Wood)]
}
