//! Tints the whole picture while the camera is under water. The fog there is part of the frame.

use bevy::asset::{load_internal_asset, uuid_handle};
use bevy::camera::visibility::NoFrustumCulling;
use bevy::prelude::*;

use super::{SpawnEffects, program};
use crate::stage::LevelSystems;
use crate::stage::current::{CurrentScene, any_changed};
use crate::stage::occlusion::shown_if;
use crate::stage::render::assets::AssetCache;
use crate::stage::render::material::{Blend, Depth, Program};
use crate::stage::render::mesh::{self, Vertex};
use crate::stage::render::order::{DrawOrder, Pass};
use crate::stage::view::{Filters, ShownLayers, ViewCamera, ViewStyle};

const SHADER: Handle<Shader> = uuid_handle!("0c0e6f0a-6a51-4c55-8f0e-5b1d1d0a7a1a");

pub(super) fn plugin(app: &mut App) {
    load_internal_asset!(app, SHADER, "../../../../shaders/underwater.wgsl", Shader::from_wgsl);
    let show = show.run_if(any_changed!(ViewCamera, ShownLayers, ViewStyle, Filters));
    app.add_systems(PostUpdate, (spawn.in_set(SpawnEffects), show.in_set(LevelSystems::Dress).after(SpawnEffects)));
}

#[derive(Component)]
struct UnderwaterTint;

fn spawn(current: CurrentScene, mut cache: AssetCache, mut commands: Commands) {
    let Some(underwater) = &current.get().level.effects.underwater else { return };
    let [red, green, blue, share] = underwater.look.tint.map(f32::from);
    let program = Program { depth: Depth::Ignore, blend: Blend::Tint, ..program(SHADER, false) };
    let material = cache.untextured_material(program, vec![red / 255.0, green / 255.0, blue / 255.0, share / 128.0]);
    let corners = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]];
    let screen = mesh::quads(&corners.map(|[x, y]| Vertex { position: Vec3::new(x, y, 0.0), ..default() }));
    commands.spawn((
        (UnderwaterTint, Name::new("tint under water"), Visibility::Hidden, current.parent()),
        (Mesh3d(cache.meshes.add(screen)), MeshMaterial3d(material), NoFrustumCulling),
        DrawOrder::single(Pass::Tint, 0, 0),
    ));
}

fn show(current: CurrentScene, mut tint: Single<&mut Visibility, With<UnderwaterTint>>) {
    tint.set_if_neq(shown_if(current.get().underwater().is_some()));
}
