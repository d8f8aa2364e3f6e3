//! The last step of loading: a decoded level becomes meshes, images and entities.

pub(in crate::stage) mod components;
pub mod meshes;
mod morphs;
pub mod tables;
pub mod textures;

use std::sync::Arc;

use bevy::prelude::*;
use bevy::render::storage::ShaderBuffer;
use rayon::prelude::*;

use self::meshes::{MeshKey, MeshMaker, Part, Piece};
use self::tables::Tables;
use self::textures::Arrays;
use super::current::LevelEntities;
use super::occlusion::Marked;
use super::render::assets::LevelAssets;
use super::render::material::{Buffers, buffer};
use super::render::parts::Applied;
use super::{
    Class, CurrentLevel, DrawDistance, InChunk, InMission, LevelObject, LevelRoot, LevelSystems, Moby, OcclusionBit,
    Shrub, Tfrag, Tie,
};
use crate::level::{Kind, LevelCache, Object};
use crate::view::rules::Hiding;

pub(in crate::stage) fn plugin(app: &mut App) {
    app.add_plugins(components::plugin);
    app.add_message::<ShowLevel>().add_message::<LevelSpawned>().init_resource::<UploadPace>().add_systems(
        PostUpdate,
        (begin, upload.run_if(resource_exists::<Uploading>)).chain().in_set(LevelSystems::Load),
    );
}

/// Replaces the level that is shown.
#[derive(Message)]
pub struct ShowLevel {
    loaded: Arc<LevelCache>,
    arrays: Arrays,
    images: Vec<Image>,
    tables: Tables,
    meshes: Vec<(MeshKey, Vec<Part<Mesh>>)>,
}

/// Sent in the frame in which a level's entities appear.
#[derive(Message)]
#[non_exhaustive]
pub struct LevelSpawned {
    /// The entity with the [`LevelRoot`].
    pub root: Entity,
}

/// How many bytes of meshes and images go to the GPU in one frame, so that a window keeps answering.
#[derive(Resource)]
pub struct UploadPace(pub usize);

impl Default for UploadPace {
    fn default() -> Self {
        Self(4 << 20)
    }
}

impl ShowLevel {
    /// Builds the level's meshes and images, which takes about as long as decoding it. Any thread can do that.
    pub fn new(level: impl Into<Arc<crate::Level>>) -> Self {
        Self::of(Arc::new(LevelCache::new(level.into().0.clone())))
    }

    pub(crate) fn of(loaded: Arc<LevelCache>) -> Self {
        let level = &*loaded.level;
        let arrays = Arrays::plan(level);
        // The other details, and the classes that nothing places, are made when they are first needed.
        let mut placed: Vec<usize> =
            level.scenery().iter().filter(|object| object.triangles > 0).filter_map(|object| object.model).collect();
        placed.sort_unstable();
        placed.dedup();
        let maker = MeshMaker { level, slots: &arrays.slots };
        let body = |&model: &usize| {
            let key = MeshKey::new(model, Piece::Body { lod: 0 });
            (key, maker.parts(key))
        };
        let (meshes, (images, tables)) = rayon::join(
            || placed.par_iter().map(body).collect(),
            || rayon::join(|| arrays.images(level), || Tables::new(level)),
        );
        Self { loaded, arrays, images, tables, meshes }
    }

    /// Makes it the [`CurrentLevel`] at once, and not at the end of the frame.
    pub(crate) fn show_now(self, world: &mut World) {
        world.write_message(self);
        world.run_system_cached(begin).expect("the level plugin has been added");
    }
}

/// What has yet to go to the GPU.
#[derive(Resource)]
struct Uploading {
    images: std::vec::IntoIter<Image>,
    meshes: std::vec::IntoIter<(MeshKey, Vec<Part<Mesh>>)>,
}

fn begin(
    mut requests: ResMut<Messages<ShowLevel>>,
    old: Query<Entity, With<LevelRoot>>,
    mut buffers: ResMut<Assets<ShaderBuffer>>,
    mut commands: Commands,
) {
    let Some(ShowLevel { loaded, arrays, images, tables, meshes }) = requests.drain().last() else { return };
    for root in &old {
        commands.entity(root).despawn();
    }
    let buffers = Buffers {
        frame: buffers.add(buffer(vec![0; size_of::<super::render::frame::Frame>()])),
        colours: buffers.add(buffer(tables.colours)),
        rows: buffers.add(buffer(bytemuck::cast_slice(&tables.rows).to_vec())),
        lights: buffers.add(buffer(bytemuck::cast_slice(&tables.lights).to_vec())),
        poses: buffers.add(buffer(vec![0; tables.poses.length * size_of::<Vec4>()])),
    };
    commands.insert_resource(LevelAssets::new(buffers, arrays.slots, tables.poses, tables.lone_instances));
    commands.insert_resource(CurrentLevel::of(loaded, LevelEntities::Uploading));
    commands.insert_resource(Uploading { images: images.into_iter(), meshes: meshes.into_iter() });
}

fn upload(world: &mut World) {
    let Some(mut uploading) = world.remove_resource::<Uploading>() else { return };
    let pace = world.resource::<UploadPace>().0;
    let mut bytes = 0;
    world.resource_scope(|world, mut assets: Mut<LevelAssets>| {
        while bytes < pace
            && let Some(image) = uploading.images.next()
        {
            bytes += image.data.as_ref().map_or(0, Vec::len);
            assets.arrays.push(world.add_asset(image));
        }
        let mut meshes = world.resource_mut::<Assets<Mesh>>();
        while bytes < pace
            && let Some((key, parts)) = uploading.meshes.next()
        {
            // Each mesh costs about as much again as a few thousand bytes do.
            bytes += parts.iter().map(|part| part.mesh.get_vertex_buffer_size() + 8192).sum::<usize>();
            assets.add_parts(key, parts, &mut meshes);
        }
    });
    if bytes >= pace {
        return world.insert_resource(uploading);
    }

    let loaded = world.resource::<CurrentLevel>().loaded().clone();
    let root = world.spawn((LevelRoot, Name::new(loaded.level.name().to_owned()))).id();
    for (ordinal, object) in loaded.level.scenery().iter().enumerate() {
        spawn_object(world, root, ordinal, object);
    }
    world.resource_mut::<CurrentLevel>().entities = LevelEntities::Spawned(root);
    world.write_message(LevelSpawned { root });
}

fn spawn_object(world: &mut World, root: Entity, ordinal: usize, object: &Object) {
    let common = (
        LevelObject { id: object.id, triangles: object.triangles, ordinal },
        (Name::new(object.id.to_string()), InChunk(object.chunk)),
        (Hiding::empty(), Marked::default(), Applied::default(), Visibility::Hidden),
        (GlobalTransform::from(object.matrix), ChildOf(root)),
    );
    let bit = OcclusionBit(object.bit());
    let instance = (Class(object.class.unwrap_or_default()), DrawDistance(object.draw_distance));
    match (object.id.kind, object.mission) {
        (Kind::Tfrag, _) => world.spawn((common, Tfrag, bit)),
        (Kind::Tie, _) => world.spawn((common, Tie, bit, instance)),
        (Kind::Shrub, _) => world.spawn((common, Shrub, instance)),
        (_, None) => world.spawn((common, Moby, bit, instance)),
        (_, Some(mission)) => world.spawn((common, Moby, bit, instance, InMission(mission))),
    };
}
