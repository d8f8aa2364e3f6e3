//! What a level's code draws. Each effect is a plugin with a shader of its own.

mod coating;
mod ocean;
mod path_water;
mod pit;
mod pool;
mod sea;
mod shadows;
mod square_pool;
mod stars;
mod stream;
mod underwater;

use std::f32::consts::TAU;

use bevy::asset::{load_internal_asset, uuid_handle};
use bevy::camera::visibility::NoFrustumCulling;
use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::assets::AssetCache;
use super::material::{Blend, Depth, Program};
use super::mesh::{self, Vertex};
use super::order::{DrawOrder, Pass};
use crate::format::effects::{Colour, LiquidVertex};
use crate::level::effects::Form;
use crate::level::{Level, TextureTable};
use crate::stage::LevelSystems;
use crate::stage::current::{CurrentScene, any_changed};
use crate::stage::loader::textures;
use crate::stage::occlusion::shown_if;
use crate::stage::view::{CulledLook, Filters, HeldChunk, ShownLayers, ViewCamera, ViewStyle};

const LIQUID_SHADER: Handle<Shader> = uuid_handle!("0c0e6f0a-6a51-4c55-8f0e-5b1d1d0a7a10");

pub(super) fn plugin(app: &mut App) {
    load_internal_asset!(app, LIQUID_SHADER, "../../../../shaders/liquid.wgsl", Shader::from_wgsl);
    let spawning = SpawnEffects
        .in_set(LevelSystems::Dress)
        .before(super::sky::show)
        .run_if(on_message::<crate::stage::LevelSpawned>);
    let show = show_liquids.run_if(any_changed!(ShownLayers, Filters, CulledLook, ViewStyle, ViewCamera, HeldChunk));
    app.configure_sets(PostUpdate, spawning)
        .add_systems(PostUpdate, show.in_set(LevelSystems::Dress).after(SpawnEffects))
        .add_plugins((
            ocean::plugin,
            sea::plugin,
            coating::plugin,
            pit::plugin,
            square_pool::plugin,
            path_water::plugin,
            pool::plugin,
            stream::plugin,
            stars::plugin,
            shadows::plugin,
            underwater::plugin,
        ));
}

/// Runs once for each level.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct SpawnEffects;

/// One draw of the level's liquid with this index.
#[derive(Component)]
struct LiquidDraw(usize);

/// How a liquid is drawn.
struct Look {
    /// They are drawn in this order.
    programs: Vec<Program>,
    textures: [Handle<Image>; 2],
    settings: Vec<f32>,
    is_late: bool,
}

/// A program with the usual entry points.
fn program(shader: Handle<Shader>, writes_depth: bool) -> Program {
    let depth = if writes_depth { Depth::Write } else { Depth::Test };
    Program { shader, vertex: "vertex", fragment: "fragment", depth, blend: Blend::Premultiplied }
}

/// A stored colour as the shaders take it, with 1.0 for 128.
fn colour(colour: Colour) -> [f32; 4] {
    colour.map(|channel| f32::from(channel) / 128.0)
}

/// What it takes to spawn the draws of the liquids.
#[derive(SystemParam)]
struct Liquids<'w, 's> {
    current: CurrentScene<'w>,
    cache: AssetCache<'w>,
    commands: Commands<'w, 's>,
}

/// Makes each texture of a liquid once.
struct Palette<'a> {
    level: &'a Level,
    images: &'a mut Assets<Image>,
    made: HashMap<Option<usize>, Handle<Image>>,
}

impl Palette<'_> {
    /// The effect texture with this index, or else one plain texel of this grey.
    fn texture(&mut self, effect: Option<usize>, grey: u8) -> Handle<Image> {
        let found = effect.and_then(|index| self.level.find_texture(TextureTable::Effect, index));
        let made = self.made.entry(found).or_insert_with(|| {
            self.images.add(match found.map(|texture| &self.level.textures[texture].picture) {
                Some(picture) => textures::array([picture.width, picture.height], vec![picture.rgba()]),
                None => textures::array([1, 1], vec![vec![grey, grey, grey, 255]]),
            })
        });
        made.clone()
    }
}

impl Liquids<'_, '_> {
    /// Spawns each liquid that `look` knows how to draw.
    fn spawn(&mut self, look: impl Fn(&Form, &mut Palette) -> Option<Look>) {
        let (level, mut made) = (self.current.get().level, HashMap::new());
        for (index, liquid) in level.effects.liquids.iter().enumerate() {
            let mut palette = Palette { level, images: &mut self.cache.images, made };
            let look = look(&liquid.form, &mut palette);
            made = palette.made;
            let Some(look) = look else { continue };
            let surface = &liquid.surface;
            if surface.triangles.is_empty() {
                continue;
            }
            let mesh = self.cache.meshes.add(match liquid.form.endless_height() {
                Some(_) => rings(),
                None => {
                    mesh::triangles(&surface.vertices.iter().map(pack).collect::<Vec<_>>(), surface.triangles.concat())
                }
            });
            // A sea lies under the rivers that run into it.
            let rank = if liquid.form.endless_height().is_some() { index } else { index + level.effects.liquids.len() };
            for (step, program) in look.programs.into_iter().enumerate() {
                let material = self.cache.effect_material(program, look.textures.clone(), look.settings.clone());
                let order =
                    DrawOrder::single(if look.is_late { Pass::LateLiquid } else { Pass::EarlyLiquid }, rank, step);
                let draw = (Mesh3d(mesh.clone()), MeshMaterial3d(material), order, NoFrustumCulling);
                let name = Name::new(format!("liquid of {}", liquid.owner));
                self.commands.spawn((LiquidDraw(index), name, draw, self.current.parent()));
            }
        }
    }
}

fn pack(vertex: &LiquidVertex) -> Vertex {
    let words = [vertex.uv.x.to_bits(), vertex.uv.y.to_bits(), u32::from_le_bytes(vertex.colour), 0];
    Vertex { position: vertex.position, words, ..default() }
}

/// A disc out to the horizon. One huge quad would lose the nearby water to rounding.
fn rings() -> Mesh {
    const SIDES: u8 = 8;
    const RADII: [f32; 7] = [0.0, 32.0, 192.0, 1024.0, 6144.0, 32_768.0, 200_000.0];
    let corner = |radius: f32, side: u8| {
        let direction = Vec2::from_angle(TAU * f32::from(side % SIDES) / f32::from(SIDES));
        Vertex { position: (direction * radius).extend(0.0), ..default() }
    };
    let mut vertices = Vec::new();
    for ring in RADII.windows(2) {
        for side in 0..SIDES {
            vertices.extend([
                corner(ring[0], side),
                corner(ring[0], side + 1),
                corner(ring[1], side),
                corner(ring[1], side + 1),
            ]);
        }
    }
    mesh::quads(&vertices)
}

fn show_liquids(current: CurrentScene, mut draws: Query<(&LiquidDraw, &mut Visibility)>) {
    let scene = current.get();
    for (draw, mut visibility) in &mut draws {
        visibility.set_if_neq(shown_if(scene.shows_liquid(&scene.level.effects.liquids[draw.0])));
    }
}
