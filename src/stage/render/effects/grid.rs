//! Draws RAC1's sheets of sea, lava and mud.

use bevy::asset::{load_internal_asset, uuid_handle};
use bevy::prelude::*;

use super::{Liquids, Look, SpawnEffects, program};
use crate::format::animation::TICKS_PER_SECOND;
use crate::format::effects::grid::Grid;
use crate::format::texture::palette_position;
use crate::level::effects::Form;
use crate::level::{Level, TextureTable};
use crate::stage::loader::textures;
use crate::stage::render::frame::fog_settings;

const SHADER: Handle<Shader> = uuid_handle!("0c0e6f0a-6a51-4c55-8f0e-5b1d1d0a7a13");
const SIDE: usize = 64;

pub(super) fn plugin(app: &mut App) {
    load_internal_asset!(app, SHADER, "../../../../shaders/grid.wgsl", Shader::from_wgsl);
    app.add_systems(PostUpdate, spawn.in_set(SpawnEffects));
}

fn spawn(mut liquids: Liquids) {
    liquids.spawn(|form, palette| {
        let Form::Grid(grid) = form else { return None };
        let layers = pictures(grid, palette.level);
        let per_second = TICKS_PER_SECOND / f32::from(grid.frames_per_picture.max(1));
        let settings = [
            &fog_settings(Some(grid.fog))[..],
            &[f32::from(grid.opacity) / 128.0, grid.bob, per_second, layers.len() as f32],
        ]
        .concat();
        let array = palette.images.add(textures::array([SIDE; 2], layers));
        Some(Look {
            programs: vec![program(SHADER, grid.opacity >= 128)],
            textures: [array.clone(), array],
            settings,
            is_late: grid.is_late,
        })
    });
}

/// At least one. The game blends them itself, and so takes their palettes in the stored order.
fn pictures(grid: &Grid, level: &Level) -> Vec<Vec<u8>> {
    let picture = |index| {
        let Some(texture) = level.find_texture(TextureTable::Effect, index) else { return vec![255; 4 * SIDE * SIDE] };
        let picture = &level.textures[texture].picture;
        let pixel = |i: usize| {
            picture.pixels[i / SIDE * picture.height / SIDE * picture.width + i % SIDE * picture.width / SIDE]
        };
        (0..SIDE * SIDE).flat_map(|i| picture.palette[palette_position(pixel(i).into())]).collect()
    };
    (grid.pictures.start..grid.pictures.end.max(grid.pictures.start + 1)).map(picture).collect()
}
