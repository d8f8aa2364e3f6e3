//! Draws RAC1's grids of sea, lava and mud, its lava flows and its ice.

use bevy::asset::{load_internal_asset, uuid_handle};
use bevy::prelude::*;

use super::{Liquids, Look, SpawnEffects, program};
use crate::format::animation::TICKS_PER_SECOND;
use crate::format::effects::coating::Coating;
use crate::format::texture::palette_position;
use crate::level::effects::Form;
use crate::level::{Level, TextureTable};
use crate::stage::loader::textures;
use crate::stage::render::frame::fog_settings;

const SHADER: Handle<Shader> = uuid_handle!("0c0e6f0a-6a51-4c55-8f0e-5b1d1d0a7a13");
/// The pictures of a series have this many pixels a side.
const SIDE: usize = 64;

pub(super) fn plugin(app: &mut App) {
    load_internal_asset!(app, SHADER, "../../../../shaders/coating.wgsl", Shader::from_wgsl);
    app.add_systems(PostUpdate, spawn.in_set(SpawnEffects));
}

fn spawn(mut liquids: Liquids) {
    liquids.spawn(|form, palette| {
        let (Form::Grid(coating) | Form::LavaFlow(coating) | Form::StillLava(coating) | Form::Ice(coating)) = form
        else {
            return None;
        };
        let array = match coating.frames_per_picture {
            Some(_) => palette.images.add(textures::array([SIDE; 2], series(coating, palette.level))),
            None => palette.texture(Some(coating.pictures.start), 255),
        };
        Some(Look {
            programs: vec![program(SHADER, coating.opacity >= 128)],
            textures: [array.clone(), array],
            settings: settings(coating),
            is_late: coating.is_late,
        })
    });
}

/// `Coating` of the shader.
fn settings(coating: &Coating) -> Vec<f32> {
    let per_second = coating.frames_per_picture.map_or(0.0, |frames| TICKS_PER_SECOND / f32::from(frames));
    [
        &fog_settings(coating.fog)[..],
        &[f32::from(coating.opacity) / 128.0, coating.bob, per_second, coating.pictures.len() as f32],
        &[coating.flow, f32::from(coating.fog.is_some())],
    ]
    .concat()
}

/// The game blends these pictures itself, and so takes their palettes in the stored order. A missing one is white.
fn series(coating: &Coating, level: &Level) -> Vec<Vec<u8>> {
    let picture = |index| {
        let Some(texture) = level.find_texture(TextureTable::Effect, index) else { return vec![255; 4 * SIDE * SIDE] };
        let picture = &level.textures[texture].picture;
        let pixel = |i: usize| {
            picture.pixels[i / SIDE * picture.height / SIDE * picture.width + i % SIDE * picture.width / SIDE]
        };
        (0..SIDE * SIDE).flat_map(|i| picture.palette[palette_position(pixel(i).into())]).collect()
    };
    coating.pictures.clone().map(picture).collect()
}
