//! Draws the ocean of RAC3 and RAC4.

use std::f32::consts::TAU;

use bevy::asset::{load_internal_asset, uuid_handle};
use bevy::prelude::*;

use super::{Liquids, Look, SpawnEffects, colour, program};
use crate::format::effects::ocean::{Ocean, Wave};
use crate::level::effects::Form;
use crate::stage::render::frame::fog_settings;

const SHADER: Handle<Shader> = uuid_handle!("0c0e6f0a-6a51-4c55-8f0e-5b1d1d0a7a11");

pub(super) fn plugin(app: &mut App) {
    load_internal_asset!(app, SHADER, "../../../../shaders/ocean.wgsl", Shader::from_wgsl);
    app.add_systems(PostUpdate, spawn.in_set(SpawnEffects));
}

fn spawn(mut liquids: Liquids) {
    liquids.spawn(|form, palette| {
        let Form::Ocean(ocean) = form else { return None };
        // With no texture a layer has its own colour, which a grey of 128 leaves as it is.
        let textures =
            [ocean.base.texture, ocean.top.and_then(|top| top.texture)].map(|texture| palette.texture(texture, 128));
        Some(Look {
            programs: vec![program(SHADER, ocean.top.is_some())],
            textures,
            settings: settings(ocean),
            is_late: true,
        })
    });
}

/// `Ocean` of the shader.
fn settings(ocean: &Ocean) -> Vec<f32> {
    let per_unit = |wave: &Wave| Vec2::from_angle(wave.heading.to_radians()) * TAU / wave.length.max(1e-3);
    let steepest = ocean.waves.iter().map(|wave| (per_unit(wave) * wave.height).abs()).sum::<Vec2>().length();
    let top = ocean.top.map_or([0; 4], |top| top.colour);
    let room_to_brighten = (f32::from(255 - top[0].max(top[1]).max(top[2])) / 128.0).min(1.0);
    let shimmer = if steepest > 0.0 { ocean.shimmer * room_to_brighten / steepest } else { 0.0 };
    [
        &colour(ocean.base.colour)[..],
        &colour(top),
        &fog_settings(Some(ocean.fog)),
        &[ocean.top_drift.x, ocean.top_drift.y, ocean.top_scale, f32::from(ocean.top_is_added)],
        &[ocean.height, shimmer, 0.0, 0.0],
        ocean.waves.map(|wave| [per_unit(&wave).x, per_unit(&wave).y, wave.frequency, wave.height]).as_flattened(),
    ]
    .concat()
}
