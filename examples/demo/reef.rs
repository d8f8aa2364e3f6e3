//! What a diver finds in the harbour: a pearl in a giant clam, beside a wreck and under circling fish.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Quat, Vec2, Vec3, vec2, vec3};
use racview::internal::format::material::Paint;
use racview_pack::{Mesh, MobyClass};

use crate::actors::{Actor, animated, coat};
use crate::builder::{Builder, placed};
use crate::land::Land;
use crate::plants::Plant;
use crate::shapes::{Place, ball, join, pole, sheet, steps};
use crate::textures::Tex;
use crate::ties::Prop;

/// Where the clam lies.
pub const PEARL: Vec2 = vec2(113.0, 96.0);

pub fn add(builder: &mut Builder, land: &Land) {
    let bed = |x: f32, y: f32| land.ground(PEARL + vec2(x, y));
    builder.actor(Actor::Clam, bed(0.0, 0.0), -0.9);
    builder.actor(Actor::Fish, bed(0.4, 0.6) + Vec3::Z * 0.95, 0.0);
    builder.prop(Prop::Wreck, bed(0.2, 3.4), 0.25);
    builder.lamps.push(bed(-0.6, -0.6) + Vec3::Z);
    for (x, y, turn) in [(2.2, -0.2, 0.5), (-2.4, 2.0, 2.0)] {
        builder.tie(Prop::Jars as i32, placed(bed(x, y) - Vec3::Z * 0.1, turn, 0.55), Vec3::ONE);
    }
    for number in 0..26_u8 {
        let (turn, size) = (2.4 * f32::from(number), 0.45 + 0.08 * f32::from(number % 4));
        // The side from which the tour looks is left open.
        let out = Vec2::from_angle(-1.9 + 5.4 * (0.618 * f32::from(number)).fract()) * (1.5 + 0.15 * f32::from(number));
        let plant = [Plant::Fern, Plant::Grass, Plant::Bougainvillea][usize::from(number % 3)];
        builder.plant(plant, bed(out.x, out.y), turn, if plant == Plant::Bougainvillea { 0.6 * size } else { size });
    }
}

/// The keel and ribs of a boat, with its bow along X.
pub fn wreck() -> Mesh {
    let rib = |along: f32| {
        let (x, beam) = (6.0 * (along - 0.5), 0.5 + 0.9 * (PI * along).sin());
        sheet([1, 6], Tex::Wood, move |u, v| {
            let arc = Vec2::from_angle(PI * v);
            vec3(x + 0.22 * u, beam * arc.x, (1.0 - arc.y) * (0.85 + 0.3 * (9.0 * along + arc.x).sin()))
        })
    };
    let keel = pole(vec3(-3.4, 0.0, 0.05), vec3(3.3, 0.0, 0.05), 0.12, Tex::Wood);
    let stem = pole(vec3(3.3, 0.0, 0.05), vec3(4.0, 0.0, 1.2), 0.12, Tex::Wood);
    join![steps(8).map(rib).collect(), keel, stem]
}

/// It faces -Y, and slowly opens and closes its upper shell.
pub fn clam() -> MobyClass {
    let hinge = vec3(0.0, 0.45, 0.22);
    let shell = |depth: f32| {
        sheet([16, 4], Tex::Enamel, move |u, v| {
            let ridge = (8.0 * TAU * u).cos();
            let out = Vec2::from_angle(-PI * (0.08 + 0.84 * u)) * v * (0.95 + 0.05 * ridge);
            hinge + out.extend(depth * (PI * v * 0.9).sin() * (PI * u).sin().max(0.0).sqrt() + 0.04 * v * ridge)
        })
    };
    let pearl = ball(0.2, 12, Tex::Paper).glowing().at(0.0, -0.1, 0.28);
    let mesh = join![shell(-0.2), shell(0.2).on_joint(1), pearl.clone()];
    let class = animated(mesh, &[(None, Vec3::ZERO), (Some(0), hinge)], 24, |key, turn| {
        key[1].rotation = Quat::from_rotation_x(-0.85 - 0.25 * turn.cos());
    });
    MobyClass { metal: coat(&pearl, Paint::Glass), ..class }
}

/// A shoal that circles its origin.
pub fn fish() -> MobyClass {
    let body = ball(0.16, 6, Tex::RedCloth).scaled(0.35, 0.6, 1.0).tilted(FRAC_PI_2);
    let tail = sheet([1, 1], Tex::Brass, |u, v| vec3(0.0, -0.13 - 0.13 * u, (v - 0.5) * (0.02 + 0.18 * u)));
    let one = join![body, tail];
    let place = |number: u8| {
        let (radius, height) = (1.4 + 0.25 * f32::from(number * 3 % 5), 0.12 * f32::from(number * 2 % 7) - 0.4);
        one.clone().at(radius, 0.0, height).turned(0.47 * f32::from(number))
    };
    animated((0..13).map(place).collect(), &[(None, Vec3::ZERO)], 40, |key, turn| {
        key[0].rotation = Quat::from_rotation_z(turn);
    })
}
