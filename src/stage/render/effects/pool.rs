//! Draws the pools of RAC1 and RAC2.

use bevy::asset::{load_internal_asset, uuid_handle};
use bevy::prelude::*;

use super::{Liquids, Look, SpawnEffects, colour, program};
use crate::level::effects::Form;

const SHADER: Handle<Shader> = uuid_handle!("0c0e6f0a-6a51-4c55-8f0e-5b1d1d0a7a15");
/// Repeats a second.
const DRIFT: f32 = 0.096;

pub(super) fn plugin(app: &mut App) {
    load_internal_asset!(app, SHADER, "../../../../shaders/pool.wgsl", Shader::from_wgsl);
    app.add_systems(PostUpdate, spawn.in_set(SpawnEffects));
}

fn spawn(mut liquids: Liquids) {
    liquids.spawn(|form, palette| {
        let Form::Pool(pool) = form else { return None };
        let ([red, green, blue], layers) = (pool.colour, [pool.water, pool.sheen]);
        let [water, sheen] = layers.map(|layer| f32::from(layer.opacity) / 128.0);
        let settings =
            [colour([red, green, blue, 128]), [water, sheen, if pool.is_frozen { 0.0 } else { DRIFT }, 0.0]].concat();
        let textures = layers.map(|layer| palette.texture(layer.texture, 255));
        Some(Look { programs: vec![program(SHADER, false)], textures, settings, is_late: true })
    });
}
