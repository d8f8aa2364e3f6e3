//! The components that say what an entity of the level is.

use bevy::prelude::*;

use crate::base::id::ObjectId;

/// The parent of all of a level's entities.
#[derive(Component)]
#[require(GlobalTransform, Visibility)]
pub struct LevelRoot;

/// A fragment, tie, shrub or moby.
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LevelObject {
    /// Its kind and its index in disc order, such as `tie:317`.
    pub id: ObjectId,
    /// At the highest detail.
    pub triangles: usize,
    /// Its position among the level's objects of all kinds.
    #[doc(hidden)]
    pub ordinal: usize,
}

/// A fragment of the terrain.
#[derive(Component)]
pub struct Tfrag;

/// A building or another large piece of scenery.
#[derive(Component)]
pub struct Tie;

/// A plant or another small piece of scenery.
#[derive(Component)]
pub struct Shrub;

/// Something that can move or be used.
#[derive(Component)]
pub struct Moby;

/// One layer of the sky, by its number.
#[derive(Component, Clone, Copy, Debug)]
pub struct SkyShell(pub usize);

/// The class number of a tie, shrub or moby.
#[derive(Component, Clone, Copy, Debug)]
pub struct Class(pub i32);

/// An object's bit in the occlusion masks. Shrubs have none, and bit 1023 is always set.
#[derive(Component, Clone, Copy, Debug)]
pub struct OcclusionBit(pub u16);

/// How far away the game still draws an object. Terrain has none.
#[derive(Component, Clone, Copy, Debug)]
pub struct DrawDistance(pub f32);

/// The chunk of the level that an object is in.
#[derive(Component, Clone, Copy, Debug)]
pub struct InChunk(pub u8);

/// The mission that a moby belongs to.
#[derive(Component, Clone, Copy, Debug)]
pub struct InMission(pub i32);
