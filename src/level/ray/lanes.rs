//! Vectors of eight numbers, on whichever instructions the processor has.
//!
//! They have eight lanes everywhere, and no step fuses a multiplication with an addition. So a ray meets the same things
//! in the same order on every processor.
//!
//! fearless_simd's own loads and masks go through memory in a build with debug assertions, which halves the speed of a
//! ray. So tests are made with sign bits here.

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};
use glam::Vec3A;

/// How many boxes or triangles are tested at once.
pub const LANES: usize = 8;

/// Eight points or directions, one coordinate at a time.
pub type Points<S> = [f32x8<S>; 3];

#[inline(always)]
pub fn load<S: Simd>(simd: S, values: &[f32; LANES]) -> f32x8<S> {
    let mut vector = f32x8::splat(simd, 0.0);
    *vector = *values;
    vector
}

#[inline(always)]
pub fn load_points<S: Simd>(simd: S, [x, y, z]: &[[f32; LANES]; 3]) -> Points<S> {
    [load(simd, x), load(simd, y), load(simd, z)]
}

/// One point in every lane.
#[inline(always)]
pub fn splat<S: Simd>(simd: S, point: Vec3A) -> Points<S> {
    [f32x8::splat(simd, point.x), f32x8::splat(simd, point.y), f32x8::splat(simd, point.z)]
}

/// Each lane's own number.
#[inline(always)]
pub fn numbers<S: Simd>(simd: S) -> u32x8<S> {
    let mut vector = u32x8::splat(simd, 0);
    *vector = [0, 1, 2, 3, 4, 5, 6, 7];
    vector
}

/// All ones in the lanes whose sign bit is set, and zeros in the others.
#[inline(always)]
pub fn where_negative<S: Simd>(values: f32x8<S>) -> u32x8<S> {
    (values.bitcast::<i32x8<S>>() >> 31).bitcast()
}

/// A bit for each lane of all ones.
#[inline(always)]
pub fn as_bits<S: Simd>(lanes: u32x8<S>) -> u32 {
    let mut bits = lanes;
    *bits = [1, 2, 4, 8, 16, 32, 64, 128];
    (lanes & bits).reduce_sum()
}

#[inline(always)]
pub fn cross<S: Simd>(a: Points<S>, b: Points<S>) -> Points<S> {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

#[inline(always)]
pub fn dot<S: Simd>(a: Points<S>, b: Points<S>) -> f32x8<S> {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}
