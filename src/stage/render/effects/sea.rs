//! Draws the sea of RAC1 and RAC2.

use bevy::asset::{load_internal_asset, uuid_handle};
use bevy::prelude::*;

use super::{Liquids, Look, SpawnEffects, colour, program};
use crate::format::effects::sea::{BAND_TEXTURE, Sea};
use crate::level::effects::Form;
use crate::level::{Level, TextureTable};

const SHADER: Handle<Shader> = uuid_handle!("0c0e6f0a-6a51-4c55-8f0e-5b1d1d0a7a12");

pub(super) fn plugin(app: &mut App) {
    load_internal_asset!(app, SHADER, "../../../../shaders/sea.wgsl", Shader::from_wgsl);
    app.add_systems(PostUpdate, spawn.in_set(SpawnEffects));
}

fn spawn(mut liquids: Liquids) {
    liquids.spawn(|form, palette| {
        let Form::Sea(sea) = form else { return None };
        let textures = sea.ripple_textures.map(|texture| palette.texture(texture, 255));
        Some(Look {
            programs: vec![program(SHADER, false)],
            textures,
            settings: settings(sea, palette.level),
            is_late: sea.is_late,
        })
    });
}

/// `Sea` of the shader.
fn settings(sea: &Sea, level: &Level) -> Vec<f32> {
    let texture = level.find_texture(TextureTable::Effect, BAND_TEXTURE);
    let texel = texture.map_or([255; 4], |texture| level.textures[texture].picture.texel(Vec2::ZERO, [false; 2]));
    let texel = (Vec4::from_array(texel.map(f32::from)) / 255.0).with_w(1.0);
    let wall_top = sea.wall.map_or(sea.band[1], |wall| wall.top_colour);
    [
        [sea.band[0], sea.band[1], wall_top].map(|band| (Vec4::from(colour(band)) * texel).to_array()).as_flattened(),
        sea.ripples.map(colour).as_flattened(),
        &[sea.height, sea.bob, sea.behind, sea.reach],
        &[
            sea.tile_size,
            sea.ripple_fade.unwrap_or(0.0),
            sea.wall.map_or(0.0, |wall| wall.drop),
            f32::from(sea.has_fog),
        ],
    ]
    .concat()
}
