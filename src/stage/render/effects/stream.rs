//! Draws RAC1's streams.

use bevy::asset::{load_internal_asset, uuid_handle};
use bevy::prelude::*;

use super::{Liquids, Look, SpawnEffects, program};
use crate::level::effects::Form;

const SHADER: Handle<Shader> = uuid_handle!("0c0e6f0a-6a51-4c55-8f0e-5b1d1d0a7a16");

pub(super) fn plugin(app: &mut App) {
    load_internal_asset!(app, SHADER, "../../../../shaders/stream.wgsl", Shader::from_wgsl);
    app.add_systems(PostUpdate, spawn.in_set(SpawnEffects));
}

fn spawn(mut liquids: Liquids) {
    liquids.spawn(|form, palette| {
        let Form::Stream(stream) = form else { return None };
        let [first, second] = stream.layers;
        let settings = [
            first.flow.to_array(),
            second.flow.to_array(),
            stream.layers.map(|layer| f32::from(layer.opacity) / 128.0),
        ]
        .concat();
        let textures = stream.layers.map(|layer| palette.texture(Some(layer.texture), 255));
        Some(Look { programs: vec![program(SHADER, false)], textures, settings, is_late: true })
    });
}
