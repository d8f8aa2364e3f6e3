//! Draws RAC2's square pools.

use bevy::asset::{load_internal_asset, uuid_handle};
use bevy::prelude::*;

use super::{Liquids, Look, SpawnEffects, colour, program};
use crate::format::effects::square_pool::{BOB, BOB_SPEED};
use crate::level::effects::Form;

const SHADER: Handle<Shader> = uuid_handle!("0c0e6f0a-6a51-4c55-8f0e-5b1d1d0a7a19");

pub(super) fn plugin(app: &mut App) {
    load_internal_asset!(app, SHADER, "../../../../shaders/square_pool.wgsl", Shader::from_wgsl);
    app.add_systems(PostUpdate, spawn.in_set(SpawnEffects));
}

fn spawn(mut liquids: Liquids) {
    liquids.spawn(|form, palette| {
        let Form::SquarePool(pool) = form else { return None };
        let sheen = if pool.sheen_texture.is_some() { pool.sheen_colour } else { [0; 4] };
        Some(Look {
            programs: vec![program(SHADER, false)],
            textures: [pool.water_texture, pool.sheen_texture].map(|texture| palette.texture(texture, 255)),
            settings: [&colour(pool.water_colour)[..], &colour(sheen), &[BOB, BOB_SPEED]].concat(),
            is_late: true,
        })
    });
}
