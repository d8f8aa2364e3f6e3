//! The last step of loading: a decoded level becomes meshes, images and entities.

pub(in crate::stage) mod components;
pub mod meshes;
mod morphs;
pub mod tables;
pub mod textures;

use std::ops::Range;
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
use super::render::parts::{self, Applied};
use super::{
    Class, CurrentLevel, DrawDistance, InChunk, InMission, LevelObject, LevelRoot, LevelSystems, Moby, OcclusionBit,
    Shrub, Tfrag, Tie,
};
use crate::level::{Kind, LevelCache, Object};
use crate::view::rules::{Hiding, Scene};

/// What a mesh costs a frame besides its bytes, as bytes of [`UploadPace`].
const MESH_COST: usize = 8192;
/// The same for spawning an object with its parts, and for despawning them.
const SPAWN_COST: usize = 4096;
const DESPAWN_COST: usize = 2048;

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
    /// Whether the hidden objects get their meshes too, and not only when they first show.
    is_whole: bool,
}

/// Sent in the frame in which the last of a level's entities appear.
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
        // The other details, and the classes that nothing places, are made when they are first needed.
        let placed = loaded.level.scenery().iter().filter(|object| object.triangles > 0);
        let bodies = placed.filter_map(|object| Some((object.model?, 0))).collect();
        Self { is_whole: true, ..Self::with_bodies(loaded, bodies) }
    }

    /// Builds only the meshes that one scene shows. Any other is made in the frame that first needs it.
    pub(crate) fn for_scene(loaded: &Arc<LevelCache>, scene: &Scene) -> Self {
        let shown = scene.level.scenery().iter().filter(|object| object.triangles > 0 && scene.shows_mesh(object));
        let body = |object: &Object| {
            let model = object.model?;
            Some((model, scene.level.models[model].available_lod(scene.dress(object).lod.into()) as u8))
        };
        Self::with_bodies(loaded.clone(), shown.filter_map(body).collect())
    }

    /// Each body is a model and one of its levels of detail.
    fn with_bodies(loaded: Arc<LevelCache>, mut bodies: Vec<(usize, u8)>) -> Self {
        let level = &*loaded.level;
        let arrays = Arrays::plan(level);
        bodies.sort_unstable();
        bodies.dedup();
        let maker = MeshMaker { level, slots: &arrays.slots };
        let body = |&(model, lod): &(usize, u8)| {
            let key = MeshKey::new(model, Piece::Body { lod });
            (key, maker.parts(key))
        };
        let (meshes, (images, tables)) = rayon::join(
            || bodies.par_iter().map(body).collect(),
            || rayon::join(|| arrays.images(level), || Tables::new(level)),
        );
        Self { loaded, arrays, images, tables, meshes, is_whole: false }
    }

    /// Makes it the [`CurrentLevel`] at once, and not at the end of the frame. The old level's entities go over the
    /// next few frames, before the new ones come.
    pub(crate) fn show_now(self, world: &mut World) {
        if let Ok(root) = world.query_filtered::<Entity, With<LevelRoot>>().single(world) {
            world.entity_mut(root).remove::<LevelRoot>().insert(Leaving);
        }
        world.write_message(self);
        world.run_system_cached(begin).expect("the level plugin has been added");
    }
}

/// What has yet to go to the GPU, or to be spawned.
#[derive(Resource)]
struct Uploading {
    images: std::vec::IntoIter<Image>,
    meshes: std::vec::IntoIter<(MeshKey, Vec<Part<Mesh>>)>,
    /// By ordinal.
    objects: Range<usize>,
    root: Entity,
    is_whole: bool,
}

/// On the root of a level that has been replaced, while its entities are despawned.
#[derive(Component)]
struct Leaving;

/// Takes the level away. Its assets are freed in the next few frames.
pub(crate) fn close_level(world: &mut World) {
    let roots: Vec<Entity> = world.query_filtered::<Entity, With<LevelRoot>>().iter(world).collect();
    for root in roots {
        world.despawn(root);
    }
    world.remove_resource::<CurrentLevel>();
    world.remove_resource::<LevelAssets>();
    world.remove_resource::<Uploading>();
}

fn begin(mut requests: ResMut<Messages<ShowLevel>>, mut buffers: ResMut<Assets<ShaderBuffer>>, mut commands: Commands) {
    let Some(ShowLevel { loaded, arrays, images, tables, meshes, is_whole }) = requests.drain().last() else { return };
    commands.queue(close_level);
    let buffers = Buffers {
        frame: buffers.add(buffer(vec![0; size_of::<super::render::frame::Frame>()])),
        colours: buffers.add(buffer(tables.colours)),
        rows: buffers.add(buffer(bytemuck::cast_slice(&tables.rows).to_vec())),
        lights: buffers.add(buffer(bytemuck::cast_slice(&tables.lights).to_vec())),
        poses: buffers.add(buffer(vec![0; tables.poses.length * size_of::<Vec4>()])),
    };
    commands.insert_resource(LevelAssets::new(buffers, arrays.slots, tables.poses, tables.lone_instances));
    let root = commands.spawn((LevelRoot, Name::new(loaded.level.name().to_owned()))).id();
    let objects = 0..loaded.level.scenery().len();
    commands.insert_resource(CurrentLevel::of(loaded, LevelEntities::Uploading));
    commands.insert_resource(Uploading {
        images: images.into_iter(),
        meshes: meshes.into_iter(),
        objects,
        root,
        is_whole,
    });
}

/// Does one frame's share of the work: first the old entities, then the images and meshes, then the new entities.
fn upload(world: &mut World, leaving: &mut QueryState<(Entity, Option<&Children>), With<Leaving>>) {
    let Some(mut uploading) = world.remove_resource::<Uploading>() else { return };
    let mut budget = world.resource::<UploadPace>().0;
    while budget > 0
        && let Some((root, children)) = leaving.iter(world).next()
    {
        // A parent finds its last child soonest.
        world.despawn(children.and_then(|children| children.last().copied()).unwrap_or(root));
        budget = budget.saturating_sub(DESPAWN_COST);
    }
    world.resource_scope(|world, mut assets: Mut<LevelAssets>| {
        while budget > 0
            && let Some(image) = uploading.images.next()
        {
            budget = budget.saturating_sub(image.data.as_ref().map_or(0, Vec::len));
            assets.arrays.push(world.add_asset(image));
        }
        let mut meshes = world.resource_mut::<Assets<Mesh>>();
        while budget > 0
            && let Some((key, parts)) = uploading.meshes.next()
        {
            budget =
                budget.saturating_sub(parts.iter().map(|part| part.mesh.get_vertex_buffer_size() + MESH_COST).sum());
            assets.add_parts(key, parts, &mut meshes);
        }
    });

    let (loaded, root) = (world.resource::<CurrentLevel>().loaded().clone(), uploading.root);
    let ordinals = uploading.objects.by_ref().take(budget.div_ceil(SPAWN_COST));
    let spawned: Vec<Entity> =
        ordinals.map(|ordinal| spawn_object(world, root, ordinal, &loaded.level.objects[ordinal])).collect();
    if uploading.is_whole {
        world.run_system_cached_with(parts::dress_ahead, spawned).expect("the level plugin has been added");
    }
    if budget == 0 || !uploading.objects.is_empty() {
        return world.insert_resource(uploading);
    }
    world.resource_mut::<CurrentLevel>().entities = LevelEntities::Spawned(root);
    world.write_message(LevelSpawned { root });
}

fn spawn_object(world: &mut World, root: Entity, ordinal: usize, object: &Object) -> Entity {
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
    }
    .id()
}
