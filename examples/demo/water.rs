//! The sea and the river, as RAC4's own classes for them: an ocean, and water along a path.

use glam::{Vec2, Vec3, vec2};
use racview::internal::format::effects::{ocean, path_water};
use racview_pack::{Fields, Moby, MobyClass, Path, Texture};

use crate::GAME;
use crate::builder::Builder;
use crate::land::{RIVER, WATER};
use crate::pattern::{bytes, clouds, noise, picture, rgb, smooth, stones};
use crate::sky::{self, HAZE, SUN};

pub const CLASSES: [(i32, &str); 2] = [(OCEAN, "Sea"), (PATH_WATER, "River")];
const OCEAN: i32 = 2871;
const PATH_WATER: i32 = 6576;
/// A pvar counts effect textures from after those that every level of the game has.
const COMMON_TEXTURES: usize = 98;
/// Rows of the river's strip for each leg of its course.
const ROWS: u8 = 4;

/// The sky as the sea mirrors it. Straight up is at the corners, and the horizon half a picture from them.
fn mirrored_sky() -> Texture {
    picture([128, 128], |at| {
        let flat = (2.0 * (at - at.round())).clamp_length_max(1.0);
        let direction = (2.0 * flat).extend(1.0 - flat.length_squared()) / (1.0 + flat.length_squared());
        // Water is a mirror at a glancing angle, and shows its own colour from above.
        let colour = rgb(0x0c6c84).lerp(sky::air(direction), 0.08 + 0.85 * (1.0 - direction.z).powi(4));
        let glare = smooth(0.975, 1.0, direction.dot(SUN)).powi(2) + 0.25 * smooth(0.8, 1.0, direction.dot(SUN));
        colour.lerp(rgb(0xfff0b8), glare.min(1.0)).extend(1.0)
    })
}

/// Bright threads on a dark ground.
fn ripples() -> Texture {
    picture([128, 128], |at| {
        let wave = stones(at + 0.09 * vec2(clouds(at, [4, 4], 145), clouds(at, [4, 4], 150)), [6, 9], 155);
        let glint = smooth(0.1, 0.0, wave.edge) * smooth(-0.3, 0.4, noise(at, [4, 4], 158));
        Vec3::splat(0.12 + 0.2 * clouds(at, [3, 7], 160) + 0.8 * glint).extend(0.6 + clouds(at, [3, 3], 170))
    })
}

/// Points on alternate banks. It falls a little on its way to the sea.
fn river() -> Path {
    let course: Vec<Vec3> = [(157.0, 203.0, 3.0)].iter().chain(&RIVER[..6]).map(|&point| point.into()).collect();
    let middles: Vec<Vec3> = course
        .windows(2)
        .flat_map(|leg| (0..ROWS).map(|row| leg[0].lerp(leg[1], f32::from(row) / f32::from(ROWS))))
        .collect();
    let mut points = Vec::new();
    for (row, middle) in middles.iter().enumerate() {
        let along = middles[(row + 1).min(middles.len() - 1)] - middles[row.saturating_sub(1)];
        let across: Vec2 = along.truncate().normalize().perp() * (middle.z + 2.0);
        let height = WATER + 0.04 + 0.2 * (1.0 - row as f32 / middles.len() as f32);
        points.extend([across, -across].map(|side| (middle.truncate() + side).extend(height)));
    }
    Path { points, closed: false }
}

pub fn add(builder: &mut Builder) {
    let level = &mut builder.level;
    level.effect_textures = vec![Texture::solid([255; 4]); COMMON_TEXTURES];
    level.effect_textures.extend([mirrored_sky(), ripples()]);

    let sea = {
        use ocean::pvar::*;
        Fields::new()
            .with(BASE_TEXTURE, 0)
            .with(BASE_COLOUR, [140, 140, 140, 124])
            .with(TOP_TEXTURE, 1)
            .with(TOP_COLOUR, [170, 200, 200, 17])
            .with(TOP_REPEAT, 15.0)
            .with(TOP_HEADING, 30.0)
            .with(TOP_SPEED, 0.4)
            .with(WAVE_SPEED, 1.6)
            .with(WAVE_STEEPNESS, 0.0055)
            .with(SHORT_WAVELENGTH, 2.3)
            .with(LONG_WAVELENGTH, 9.0)
            .with(WAVE_HEADING, 35.0)
            .with(HEADING_SPREAD, 0.7)
            .with(WAVELENGTH_SPREAD, 0.9)
            .with(SHIMMER, 1.0)
            .with(FOG_COLOUR, bytes(rgb(HAZE)))
            .with(FOG_PERCENT, [0, 100])
            .with(FOG_DISTANCES, [60.0, 900.0])
            .with(HEIGHT, WATER)
            .with(HIDING_CUBOIDS, [-1; 2])
            .with(SHOWING_CUBOID, -1)
            .bytes(&LAYOUT, GAME)
    };
    let stream = {
        use path_water::on_a_path::*;
        Fields::new()
            .with(PATH, level.paths.len() as i32)
            .with(TEXTURE, 1)
            .with(BASE_COLOUR, [10, 74, 82, 48])
            .with(LAYER_COLOUR, [128, 124, 104, 48])
            .with(SPEED, 1.2)
            .with(DRIFT, [0.03, 0.06])
            .with(END_FADES, [0, 7])
            .bytes(&LAYOUT, GAME)
    };
    level.paths.push(river());
    for (class, pvar, (x, y, _)) in [(OCEAN, sea, RIVER[6]), (PATH_WATER, stream, RIVER[0])] {
        level.moby_classes.push(MobyClass { number: class, ..MobyClass::default() });
        level.mobys.push(Moby { pvar, ..Moby::new(class, vec2(x, y).extend(WATER - 1.0)) });
    }
}
