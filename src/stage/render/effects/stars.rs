//! Draws RAC1's stars.

use std::collections::BTreeMap;
use std::f32::consts::FRAC_1_SQRT_2;

use bevy::asset::{load_internal_asset, uuid_handle};
use bevy::camera::visibility::NoFrustumCulling;
use bevy::prelude::*;

use super::{SpawnEffects, program};
use crate::level::effects::Star;
use crate::stage::current::CurrentScene;
use crate::stage::loader::textures;
use crate::stage::render::assets::AssetCache;
use crate::stage::render::mesh::{self, Vertex};
use crate::stage::render::order::{DrawOrder, Pass};
use crate::stage::render::sky::{InTheSky, order_of_shell};

const SHADER: Handle<Shader> = uuid_handle!("0c0e6f0a-6a51-4c55-8f0e-5b1d1d0a7a17");

pub(super) fn plugin(app: &mut App) {
    load_internal_asset!(app, SHADER, "../../../../shaders/stars.wgsl", Shader::from_wgsl);
    app.add_systems(PostUpdate, spawn.in_set(SpawnEffects));
}

fn spawn(current: CurrentScene, mut cache: AssetCache, mut commands: Commands) {
    let level = current.get().level;
    let Some(stars) = &level.effects.stars else { return };
    let mut by_texture: BTreeMap<usize, Vec<Vertex>> = BTreeMap::new();
    for (number, star) in (0..).zip(&stars.all) {
        by_texture
            .entry(star.texture)
            .or_default()
            .extend([[0, 0], [1, 0], [0, 1], [1, 1]].map(|uv| corner(star, number, uv)));
    }
    for (texture, vertices) in by_texture {
        let picture = &level.textures[texture].picture;
        let image = cache.images.add(textures::array([picture.width, picture.height], vec![picture.rgba()]));
        let material = cache.effect_material(program(SHADER, false), [image.clone(), image], Vec::new());
        let order = DrawOrder::single(Pass::Sky, order_of_shell(stars.before_shell) - 1, texture);
        let mesh = Mesh3d(cache.meshes.add(mesh::quads(&vertices)));
        commands.spawn((
            InTheSky,
            Name::new("stars"),
            mesh,
            MeshMaterial3d(material),
            order,
            NoFrustumCulling,
            current.parent(),
        ));
    }
}

fn corner(star: &Star, number: u32, [u, v]: [u32; 2]) -> Vertex {
    let diagonal = (2.0 * UVec2::new(u, v).as_vec2() - 1.0) * FRAC_1_SQRT_2 * star.half_diagonal;
    let offset = Vec2::from_angle(star.roll).rotate(diagonal);
    Vertex {
        position: star.position,
        words: [offset.x.to_bits(), offset.y.to_bits(), u, v],
        more_words: [number, star.alpha.into()],
    }
}
