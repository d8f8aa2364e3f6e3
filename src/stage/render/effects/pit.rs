//! Draws RAC2's pits of lava.

use bevy::asset::{load_internal_asset, uuid_handle};
use bevy::prelude::*;

use super::{Liquids, Look, SpawnEffects, program};
use crate::level::effects::Form;

const SHADER: Handle<Shader> = uuid_handle!("0c0e6f0a-6a51-4c55-8f0e-5b1d1d0a7a18");

pub(super) fn plugin(app: &mut App) {
    load_internal_asset!(app, SHADER, "../../../../shaders/pit.wgsl", Shader::from_wgsl);
    app.add_systems(PostUpdate, spawn.in_set(SpawnEffects));
}

fn spawn(mut liquids: Liquids) {
    liquids.spawn(|form, palette| {
        let Form::Pit(pit) = form else { return None };
        let (texture, rhythm) = (palette.texture(pit.texture, 255), pit.rhythm);
        Some(Look {
            programs: vec![program(SHADER, true)],
            textures: [texture.clone(), texture],
            settings: vec![rhythm.per_cell.x, rhythm.per_cell.y, rhythm.per_second, pit.wave_height, pit.repeats],
            is_late: false,
        })
    });
}
