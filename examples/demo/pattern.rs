//! Patterns that tile, over coordinates from 0 to 1, and the arithmetic that paints with them.

use glam::{IVec2, Vec2, Vec3, Vec4, ivec2, vec2};
use racview_pack::Texture;

pub fn rgb(hex: u32) -> Vec3 {
    Vec3::from_array([16, 8, 0].map(|shift| f32::from((hex >> shift) as u8) / 255.0))
}

pub fn bytes(colour: Vec3) -> [u8; 3] {
    (colour * 255.0).round().to_array().map(|channel| channel as u8)
}

/// 0 at `from` and 1 at `to`, easing between them.
pub fn smooth(from: f32, to: f32, value: f32) -> f32 {
    let part = ((value - from) / (to - from)).clamp(0.0, 1.0);
    part * part * (3.0 - 2.0 * part)
}

/// The colour at `at`, from stops in rising order.
pub fn gradient(stops: &[(f32, u32)], at: f32) -> Vec3 {
    let blend = |colour: Vec3, pair: &[(f32, u32)]| {
        colour.lerp(rgb(pair[1].1), ((at - pair[0].0) / (pair[1].0 - pair[0].0)).clamp(0.0, 1.0))
    };
    stops.windows(2).fold(rgb(stops[0].1), blend)
}

/// From 0 to 1.
pub fn hash(cell: IVec2, seed: i32) -> f32 {
    let mix = |state: u64, word: i32| fastrand::Rng::with_seed(state ^ word as u64).u64(..);
    fastrand::Rng::with_seed([cell.x, cell.y].into_iter().fold(seed as u64, mix)).f32()
}

/// From -0.5 to 0.5, with this many bumps across and down.
pub fn noise(at: Vec2, bumps: [i32; 2], seed: i32) -> f32 {
    let period = IVec2::from(bumps);
    let point = at * period.as_vec2();
    let [u, v] = (point - point.floor()).to_array().map(|part| smooth(0.0, 1.0, part));
    let corner = |x, y| hash((point.floor().as_ivec2() + ivec2(x, y)).rem_euclid(period), seed);
    let row = |y| corner(0, y) * (1.0 - u) + corner(1, y) * u;
    row(0) * (1.0 - v) + row(1) * v - 0.5
}

/// Four octaves of noise.
pub fn clouds(at: Vec2, bumps: [i32; 2], seed: i32) -> f32 {
    (0..4).map(|octave| noise(at, bumps.map(|count| count << octave), seed + octave) * 0.55f32.powi(octave)).sum()
}

/// One of the stones, bricks or leaves of a pattern.
pub struct Piece {
    /// From 0 to 1, and different for each piece.
    pub tone: f32,
    /// The distance to its edge, in pieces.
    pub edge: f32,
}

/// Irregular stones that fit together.
pub fn stones(at: Vec2, count: [i32; 2], seed: i32) -> Piece {
    let period = IVec2::from(count);
    let point = at * period.as_vec2();
    let mut near: [(f32, f32); 9] = std::array::from_fn(|i| {
        let cell = point.floor().as_ivec2() + ivec2(i as i32 % 3 - 1, i as i32 / 3 - 1);
        let random = |salt| hash(cell.rem_euclid(period), seed + salt);
        (point.distance(cell.as_vec2() + 0.15 + 0.7 * vec2(random(0), random(1))), random(2))
    });
    near.sort_by(|a, b| a.0.total_cmp(&b.0));
    Piece { tone: near[0].1, edge: (near[1].0 - near[0].0) / 2.0 }
}

/// Rows of blocks, each row shifted. The edge is in rows.
pub fn courses(at: Vec2, [across, down]: [i32; 2], seed: i32) -> Piece {
    let row = (at.y * down as f32).floor();
    let shift = row * 0.5 + 0.3 * hash(ivec2(0, (row as i32).rem_euclid(down)), seed);
    let point = vec2(at.x * across as f32 + shift, at.y * down as f32);
    let inside = 0.5 - (point - point.floor() - 0.5).abs();
    let tone = hash(point.floor().as_ivec2().rem_euclid(ivec2(across, down)), seed);
    Piece { tone, edge: inside.y.min(inside.x * down as f32 / across as f32) }
}

pub fn picture([width, height]: [usize; 2], paint: impl Fn(Vec2) -> Vec4) -> Texture {
    Texture::from_fn(width, height, |x, y| {
        let colour = paint((vec2(x as f32, y as f32) + 0.5) / vec2(width as f32, height as f32));
        (colour * 255.0).round().to_array().map(|channel| channel as u8)
    })
}
