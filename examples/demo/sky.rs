//! The sunset: a graded dome, a ringed planet, the sun, two drifting bands of cloud and far mesas.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Vec2, Vec3, Vec4, vec2, vec3};
use racview::internal::format::material::Paint;
use racview_pack::{Mesh, Shell};

use crate::pattern::{bytes, clouds, gradient, noise, rgb, smooth};
use crate::shapes::{Place, ball, sheet};
use crate::textures::Tex;

/// Towards the sun.
pub const SUN: Vec3 = vec3(-0.812, -0.45, 0.372);
/// The colour of the horizon, and so of the fog.
pub const HAZE: u32 = 0xf0aa94;
const RADIUS: f32 = 24.0;

fn direction(turn: f32, elevation: f32) -> Vec3 {
    (Vec2::from_angle(-turn * TAU) * elevation.cos()).extend(elevation.sin()) * RADIUS
}

pub fn air(direction: Vec3) -> Vec3 {
    let away = [(0.0, HAZE), (0.1, 0xffc08c), (0.22, 0xf09a94), (0.36, 0xa878b4), (0.55, 0x5c58a8), (1.0, 0x283070)];
    let towards = [(0.0, HAZE), (0.08, 0xffd890), (0.3, 0xffc078), (0.55, 0xd88c98), (0.8, 0x6058a0), (1.0, 0x283070)];
    gradient(&away, direction.z).lerp(gradient(&towards, direction.z), smooth(0.1, 1.0, direction.dot(SUN)))
}

fn painted(mesh: Mesh, colour: impl Fn(Vec3) -> Vec3) -> Mesh {
    mesh.with_materials(|material| material.paint = Paint::Plain)
        .with_vertices(|vertex| vertex.colour = bytes(colour(vertex.position.normalize())))
}

fn picture_at(towards: Vec3, size: f32, tex: Tex) -> Mesh {
    let right = towards.cross(Vec3::Z).normalize();
    sheet([2, 2], tex, |u, v| (towards + (right * (u - 0.5) + right.cross(towards) * (v - 0.5)) * size) * RADIUS / 2.0)
}

pub fn shells() -> Vec<Shell> {
    let still = |mesh| Shell { mesh, ..Shell::default() };
    // Rows crowd towards the horizon, where the colour changes fastest.
    let dome = sheet([24, 20], Tex::Pane, |u, v| {
        direction(u, FRAC_PI_2 * ((v - 0.1) / if v < 0.1 { 0.1 } else { 0.9 }).powi(2).copysign(v - 0.1))
    });
    let cloud_ring = |copies: usize, low: f32, high: f32, speed: f32| Shell {
        mesh: sheet([8, 3], Tex::Clouds, |u, v| direction(u / copies as f32, low + (high - low) * v)).ring(copies),
        spin: Vec3::Z * speed * TAU / 65536.0,
        ..Shell::default()
    };
    let mesas = |seed: i32, height: f32, colour: u32| {
        let skyline = |u: f32| {
            let land = clouds(vec2(u, 0.0), [22, 1], seed);
            height * (0.25 + 0.2 * land + 0.45 * smooth(0.0, 0.12, land) + 0.3 * smooth(0.25, 0.32, land))
        };
        let range = sheet([240, 1], Tex::Pane, |u, v| direction(u, v * skyline(u)));
        still(painted(range, |at| rgb(HAZE).lerp(rgb(colour), smooth(0.0, height * 0.8, at.z))))
    };
    let disc = ball(0.75, 12, Tex::Pane).at(SUN.x * RADIUS, SUN.y * RADIUS, SUN.z * RADIUS);
    vec![
        still(painted(dome, air)),
        still(picture_at(vec3(0.02, 0.9, 0.44).normalize(), 0.62, Tex::Planet)),
        still(painted(disc, |_| rgb(0xfffae0))),
        Shell { bloom: true, ..still(picture_at(SUN, 1.1, Tex::Halo)) },
        cloud_ring(2, 0.22, 0.75, 2.0),
        cloud_ring(3, 0.03, 0.33, 1.0),
        mesas(200, 0.075, 0xdc9890),
        mesas(210, 0.045, 0xd08880),
    ]
}

/// Long clouds, lit from below.
pub fn cloud_band(at: Vec2) -> Vec4 {
    let density = |at: Vec2| {
        let drift = at + vec2(0.03, 0.05) * clouds(at, [10, 5], 220);
        clouds(drift, [5, 7], 225) + 0.1 * noise(drift, [60, 40], 229) - 0.6 * smooth(0.25, 0.5, (at.y - 0.5).abs())
    };
    let underside = density(at) - density(at + vec2(0.0, 0.035));
    let colour = gradient(&[(-0.2, 0xa06c9c), (0.0, 0xf09c98), (0.2, 0xffe0a8)], underside);
    colour.extend(0.85 * smooth(0.08, 0.38, density(at)) * smooth(0.5, 0.42, (at.y - 0.5).abs()))
}

pub fn planet(at: Vec2) -> Vec4 {
    const SIZE: f32 = 0.21;
    let point = Vec2::from_angle(0.35).rotate(at - 0.5) / SIZE;
    let normal = point.extend((1.0 - point.length_squared()).max(0.0).sqrt());
    let day = smooth(-0.35, 0.7, normal.dot(vec3(-0.85, 0.1, 0.5)));
    let bands = clouds(vec2(point.x * 0.1, (point.y - 0.22 * normal.z) * 0.5), [3, 7], 230);
    let globe = rgb(0x8068b0).lerp(gradient(&[(-0.4, 0xf0a890), (0.1, 0xffe0c0), (0.4, 0xfff4e0)], bands), day);
    let cover = smooth(1.0, 0.975, point.length()) * (0.72 + 0.28 * day);
    let across = vec2(point.x, point.y / 0.22).length();
    let grooves = 0.62 + 0.2 * (across * 7.0 * PI).sin() - 0.4 * smooth(0.07, 0.02, (across - 1.9).abs());
    let is_behind = point.y < 0.0 && point.length() < 1.0;
    let ring = smooth(1.35, 1.45, across) * smooth(2.3, 2.2, across) * grooves * f32::from(!is_behind);
    let alpha = ring + cover * (1.0 - ring);
    let ring_colour = rgb(0xffe4c8);
    (if cover > 0.0 { globe.lerp(ring_colour, ring / alpha) } else { ring_colour }).extend(alpha)
}
