//! The components that say what an entity of the level is.

use std::borrow::Cow;

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use crate::base::id::ObjectId;
use crate::level::{Level, Object};

pub(super) fn plugin(app: &mut App) {
    app.register_type::<(LevelRoot, LevelObject, Tfrag, Tie, Shrub, Moby, SkyShell)>();
    app.register_type::<(Class, DrawDistance, InChunk, InMission)>();
}

/// The parent of all of a level's entities.
#[derive(Component, Reflect)]
#[reflect(Component)]
#[require(GlobalTransform, Visibility)]
pub struct LevelRoot;

/// A fragment, tie, shrub or moby.
#[derive(Component, Reflect, Clone, Copy, Debug)]
#[reflect(Component)]
#[non_exhaustive]
pub struct LevelObject {
    /// Its kind and its index in disc order, such as `tie:317`.
    pub id: ObjectId,
    /// At the highest detail.
    pub triangles: usize,
    /// Its position among the level's objects of all kinds.
    pub(crate) ordinal: usize,
}

/// A fragment of the terrain.
#[derive(Component, Reflect)]
#[reflect(Component)]
pub struct Tfrag;

/// A building or another large piece of scenery.
#[derive(Component, Reflect)]
#[reflect(Component)]
pub struct Tie;

/// A plant or another small piece of scenery.
#[derive(Component, Reflect)]
#[reflect(Component)]
pub struct Shrub;

/// Something that can move or be used.
#[derive(Component, Reflect)]
#[reflect(Component)]
pub struct Moby;

/// One layer of the sky, by its number.
#[derive(Component, Reflect, Clone, Copy, Debug)]
#[reflect(Component)]
pub struct SkyShell(pub usize);

/// The class number of a tie, shrub or moby.
#[derive(Component, Reflect, Clone, Copy, Debug)]
#[reflect(Component)]
pub struct Class(pub i32);

/// How far away the game still draws an object. It counts at the game's own detail. Terrain has none.
#[derive(Component, Reflect, Clone, Copy, Debug)]
#[reflect(Component)]
pub struct DrawDistance(pub f32);

/// The chunk of the level that an object is in.
#[derive(Component, Reflect, Clone, Copy, Debug)]
#[reflect(Component)]
pub struct InChunk(pub u8);

/// The mission that a moby belongs to.
#[derive(Component, Reflect, Clone, Copy, Debug)]
#[reflect(Component)]
pub struct InMission(pub i32);

/// The components that the rules of what shows depend on.
#[derive(QueryData)]
pub(in crate::stage) struct ObjectComponents {
    pub object: &'static LevelObject,
    chunk: &'static InChunk,
    mission: Option<&'static InMission>,
    draw_distance: Option<&'static DrawDistance>,
}

impl ObjectComponentsItem<'_, '_> {
    /// The level's record of the object, with whatever a program has changed in these components.
    pub fn object<'a>(&self, level: &'a Level) -> Cow<'a, Object> {
        let stored = &level.objects[self.object.ordinal];
        let chunk = self.chunk.0;
        let mission = self.mission.map(|mission| mission.0);
        let draw_distance = self.draw_distance.map_or(stored.draw_distance, |distance| distance.0);
        if (chunk, mission, draw_distance) == (stored.chunk, stored.mission, stored.draw_distance) {
            Cow::Borrowed(stored)
        } else {
            Cow::Owned(Object { chunk, mission, draw_distance, ..stored.clone() })
        }
    }
}
