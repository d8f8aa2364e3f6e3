//! A level as a Bevy scene, culled by the game's own occlusion for your camera.
//!
//! Add [`LevelPlugin`] after Bevy's `DefaultPlugins`, send a [`ShowLevel`], and spawn a [`LevelCamera`]:
//!
//! ```no_run
#![doc = include_str!("../../examples/embed.rs")]
//! ```
//!
//! The level stands at the origin with Z up, one at a time. Each fragment, tie, shrub and moby is an entity with a
//! [`LevelObject`], and a `Mesh3d` unless its class has no mesh. An object with several textures or passes has further
//! meshes as children. Its `GlobalTransform` is the disc's matrix, which can shear; changing its `Transform` moves
//! nothing. Changing its [`OcclusionBit`], [`InChunk`], [`InMission`] or [`DrawDistance`] changes when it is hidden.
//!
//! The [`OcclusionPlugin`] does the culling, and also works alone, on entities of your own.
//!
//! The camera blends gamma-encoded colours, as the console does, so a `StandardMaterial` looks dark through it.

// Systems take their resources by value and their queries by long types.
#![allow(clippy::type_complexity)]

mod camera;
mod current;
mod loader;
mod occlusion;
mod render;
pub(crate) mod view;

use bevy::camera::CameraUpdateSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;
pub use camera::LevelCamera;
pub(crate) use camera::{Tile, ViewDriven};
pub use current::CurrentLevel;
pub use loader::components::{
    Class, DrawDistance, InChunk, InMission, LevelObject, LevelRoot, Moby, Shrub, SkyShell, Tfrag, Tie,
};
pub use loader::{LevelSpawned, ShowLevel};
pub(crate) use loader::{UploadPace, close_level};
pub use occlusion::stats::{CullingStats, Tally};
pub use occlusion::{ActiveMask, OcclusionBit, OcclusionPlugin};
pub(crate) use render::draw_list::DrawList;
pub use render::material::LevelMaterial;
pub use view::LevelView;
pub(crate) use view::{Canvas, SceneExtras};

pub use crate::base::id::{Kind, ObjectId};
pub use crate::level::bits::Cost;
pub use crate::view::rules::Hiding;

/// Spawns the level of each [`ShowLevel`], draws it as the game does, and culls it for the [`LevelCamera`].
pub struct LevelPlugin;

/// The steps of a frame, in order. All run in `PostUpdate`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LevelSystems {
    /// Spawns a level that has been sent. This one runs before the transforms are propagated.
    Load,
    /// Finds the camera's cell, and sets the [`ActiveMask`].
    Locate,
    /// Sets each object's [`Hiding`].
    Filter,
    /// Turns that into its `Visibility`.
    Apply,
    /// Gives each object the meshes and materials that it needs.
    Dress,
    /// Updates the [`CullingStats`], after Bevy has found what is in frame.
    Count,
}

impl Plugin for LevelPlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<OcclusionPlugin>() {
            app.add_plugins(OcclusionPlugin);
        }
        app.add_plugins((loader::plugin, occlusion::filters::plugin, occlusion::stats::plugin, render::plugin));
    }
}

/// What both plugins stand on: the order of a frame, the view and the camera.
fn base_plugin(app: &mut App) {
    use LevelSystems::{Apply, Count, Dress, Filter, Load, Locate};
    app.configure_sets(
        PostUpdate,
        (
            Load.before(TransformSystems::Propagate).before(CameraUpdateSystems),
            (Locate, Filter, Apply, Dress.run_if(current::is_drawn_here))
                .chain()
                .run_if(current::is_spawned)
                .after(TransformSystems::Propagate)
                .before(bevy::asset::AssetEventSystems)
                .before(VisibilitySystems::VisibilityPropagate)
                .before(VisibilitySystems::CalculateBounds),
            Count.run_if(current::is_spawned).after(VisibilitySystems::MarkNewlyHiddenEntitiesInvisible),
        ),
    );
    app.add_plugins((view::plugin, camera::plugin));
}
