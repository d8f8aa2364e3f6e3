//! The resources that say which level is shown, and how.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::level::LevelCache;
use crate::view::rules::{Extras, Scene};
use crate::view::{MAX_SECONDS, View};
use crate::{Level, OutsideRule};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<LevelView>().init_resource::<SceneExtras>().init_resource::<Canvas>();
}

/// The level that was sent last. It exists from then on.
#[derive(Resource)]
pub struct CurrentLevel {
    pub(super) loaded: Arc<LevelCache>,
    /// `None` while its meshes are on their way to the GPU.
    pub(super) root: Option<Entity>,
}

impl CurrentLevel {
    /// The level as it was decoded.
    pub fn level(&self) -> &Level {
        &self.loaded.level
    }

    /// Whether its entities exist yet.
    pub fn is_spawned(&self) -> bool {
        self.root.is_some()
    }

    #[doc(hidden)]
    pub fn loaded(&self) -> &Arc<LevelCache> {
        &self.loaded
    }
}

pub(super) fn is_spawned(current: Option<Res<CurrentLevel>>) -> bool {
    current.is_some_and(|current| current.is_spawned())
}

/// How the level is shown.
#[derive(Resource, Default, PartialEq)]
pub struct LevelView(#[doc(hidden)] pub View);

impl LevelView {
    /// Switches the game's occlusion on or off. It starts on.
    pub fn set_occlusion(&mut self, is_on: bool) {
        self.0.occlusion.mode = is_on.into();
    }

    /// Chooses the mask from this position instead of from the camera's, or with `None` follows the camera again.
    pub fn freeze_at(&mut self, position: Option<Vec3>) {
        self.0.occlusion.frozen_at = position;
    }

    /// Chooses what a camera sees that is in no cell.
    pub fn set_outside_rule(&mut self, rule: OutsideRule) {
        self.0.occlusion.outside = rule;
    }

    /// Sets the level's clock, which moves the sky, the water and the mobys.
    pub fn set_time(&mut self, seconds: f32) {
        self.0.time = if seconds.is_finite() { seconds.rem_euclid(MAX_SECONDS) } else { 0.0 };
    }
}

/// What the program adds to the view for the moment.
#[derive(Resource, Default, PartialEq)]
pub struct SceneExtras(pub Extras);

/// What the picture is drawn on.
#[derive(Resource, Clone, Copy, PartialEq)]
pub struct Canvas {
    /// Pixels in one point of a line's width.
    pub pixel_scale: f32,
    /// With no sky and no background.
    pub is_transparent: bool,
}

impl Default for Canvas {
    fn default() -> Self {
        Self { pixel_scale: 1.0, is_transparent: false }
    }
}

/// The rules of what shows, for this frame.
#[derive(SystemParam)]
pub struct CurrentScene<'w> {
    current: Res<'w, CurrentLevel>,
    view: Res<'w, LevelView>,
    extras: Res<'w, SceneExtras>,
    pub canvas: Res<'w, Canvas>,
}

impl CurrentScene<'_> {
    pub fn get(&self) -> Scene<'_> {
        Scene::new(&self.current.loaded, &self.view.0).with(&self.extras.0)
    }

    /// The scene, if anything about it has changed since this system last ran.
    pub fn changed(&self) -> Option<Scene<'_>> {
        (self.is_new_level() || self.view.is_changed() || self.extras.is_changed() || self.canvas.is_changed())
            .then(|| self.get())
    }

    pub fn is_new_level(&self) -> bool {
        self.current.is_changed()
    }

    /// Remembers what something depends on, and tells whether that or the level is new.
    pub(super) fn is_new<T: PartialEq>(&self, last: &mut Option<T>, key: T) -> bool {
        let is_new = self.is_new_level() || last.as_ref() != Some(&key);
        *last = Some(key);
        is_new
    }

    pub(super) fn parent(&self) -> ChildOf {
        ChildOf(self.current.root.unwrap_or(Entity::PLACEHOLDER))
    }
}
