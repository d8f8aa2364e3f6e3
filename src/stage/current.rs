//! The level that is shown, and the rules of what shows of it in this frame.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::occlusion::ActiveMask;
use super::view::{HeldChunk, LevelView, SceneExtras};
use crate::Level;
use crate::level::LevelCache;
use crate::level::public::publish;
use crate::view::rules::Scene;

/// The level that was sent last. It exists from then on.
#[derive(Resource)]
pub struct CurrentLevel {
    loaded: Arc<LevelCache>,
    /// The same level, as other programs know it.
    level: Level,
    pub(super) entities: LevelEntities,
}

/// How far the loader has come with a level's entities.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LevelEntities {
    /// Its meshes are on their way to the GPU, and its entities are being spawned.
    Uploading,
    /// They are the children of this root.
    Spawned(Entity),
    /// The program spawns its own.
    Unmanaged,
}

impl CurrentLevel {
    /// For a program that draws the level itself, and uses only the [`OcclusionPlugin`](super::OcclusionPlugin).
    /// With the [`LevelPlugin`](super::LevelPlugin), send a [`ShowLevel`](super::ShowLevel) instead.
    pub fn new(level: impl Into<Arc<Level>>) -> Self {
        Self::of(Arc::new(LevelCache::new(level.into().0.clone())), LevelEntities::Unmanaged)
    }

    pub(super) fn of(loaded: Arc<LevelCache>, entities: LevelEntities) -> Self {
        Self { level: publish(loaded.level.clone()), loaded, entities }
    }

    /// The level as it was decoded.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// Whether all of its entities exist yet.
    pub fn is_spawned(&self) -> bool {
        self.entities != LevelEntities::Uploading
    }

    pub(crate) fn loaded(&self) -> &Arc<LevelCache> {
        &self.loaded
    }

    /// Makes an entity part of the level, so that it goes when the level does.
    pub(super) fn parent(&self) -> ChildOf {
        match self.entities {
            LevelEntities::Spawned(root) => ChildOf(root),
            LevelEntities::Uploading | LevelEntities::Unmanaged => ChildOf(Entity::PLACEHOLDER),
        }
    }
}

/// A run condition: there is a level to cull.
pub(super) fn is_spawned(current: Option<Res<CurrentLevel>>) -> bool {
    current.is_some_and(|current| current.is_spawned())
}

/// A run condition: there is a level whose meshes and materials are ours.
pub(super) fn is_drawn_here(current: Option<Res<CurrentLevel>>) -> bool {
    current.is_some_and(|current| matches!(current.entities, LevelEntities::Spawned(_)))
}

/// A run condition: the level is new, or one of these resources or components has changed.
macro_rules! any_changed {
    ($($part:ty),*) => {
        any_match_filter::<Or<(Changed<$crate::stage::CurrentLevel>, $(Changed<$part>,)*)>>
    };
}
pub(super) use any_changed;

/// Gives a system the rules of what shows. Its run condition names the parts of the view that it wakes for.
#[derive(SystemParam)]
pub(super) struct CurrentScene<'w> {
    level: Res<'w, CurrentLevel>,
    view: Res<'w, LevelView>,
    extras: Res<'w, SceneExtras>,
    mask: Res<'w, ActiveMask>,
    chunk: Res<'w, HeldChunk>,
}

impl CurrentScene<'_> {
    pub fn get(&self) -> Scene<'_> {
        Scene::located(&self.level.loaded, &self.view.0, self.mask.0, self.chunk.0).with(&self.extras.0)
    }

    /// Whether the level has been spawned since this system last ran.
    pub fn is_new_level(&self) -> bool {
        self.level.is_changed()
    }

    /// Makes an entity part of the level, so that it goes when the level does.
    pub fn parent(&self) -> ChildOf {
        self.level.parent()
    }
}
