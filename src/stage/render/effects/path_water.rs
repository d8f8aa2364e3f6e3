//! Draws the water along paths of RAC3 and RAC4.

use bevy::asset::{load_internal_asset, uuid_handle};
use bevy::prelude::*;

use super::{Liquids, Look, SpawnEffects, colour, program};
use crate::level::effects::Form;
use crate::stage::render::material::{Blend, Program};

const SHADER: Handle<Shader> = uuid_handle!("0c0e6f0a-6a51-4c55-8f0e-5b1d1d0a7a14");

pub(super) fn plugin(app: &mut App) {
    load_internal_asset!(app, SHADER, "../../../../shaders/path_water.wgsl", Shader::from_wgsl);
    app.add_systems(PostUpdate, spawn.in_set(SpawnEffects));
}

fn spawn(mut liquids: Liquids) {
    liquids.spawn(|form, palette| {
        let Form::PathWater(water) = form else { return None };
        let step = |fragment, blend| Program { fragment, blend, ..program(SHADER, false) };
        let programs = if water.is_inverted {
            vec![
                step("base", Blend::Premultiplied),
                step("taken_away", Blend::Subtract),
                step("brightening", Blend::Brighten),
            ]
        } else {
            vec![step("whole", Blend::Premultiplied)]
        };
        let layers = if water.texture.is_some() { water.layers } else { 0 };
        let settings = [
            colour(water.base_colour),
            colour(water.layer_colour),
            [water.drift.x, water.drift.y, water.speed, layers.into()],
        ]
        .concat();
        let texture = palette.texture(water.texture, 255);
        Some(Look { programs, textures: [texture.clone(), texture], settings, is_late: true })
    });
}
