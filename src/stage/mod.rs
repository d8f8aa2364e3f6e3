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
//! nothing.
//!
//! The camera blends gamma-encoded colours, as the console does, so a `StandardMaterial` looks dark through it.

// Systems take their resources by value and their queries by long types.
#![allow(clippy::type_complexity)]

mod camera;
mod current;
mod loader;
mod occlusion;
mod render;

use bevy::camera::CameraUpdateSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;
pub use camera::LevelCamera;
#[doc(hidden)]
pub use camera::{Tile, ViewDriven};
#[doc(hidden)]
pub use current::{Canvas, CurrentScene, SceneExtras};
pub use current::{CurrentLevel, LevelView};
#[doc(hidden)]
pub use loader::UploadPace;
pub use loader::components::{
    Class, DrawDistance, InChunk, InMission, LevelObject, LevelRoot, Moby, OcclusionBit, Shrub, SkyShell, Tfrag, Tie,
};
pub use loader::{LevelSpawned, ShowLevel};
pub use occlusion::ActiveMask;
pub use occlusion::stats::{CullingStats, Tally};
pub use render::material::LevelMaterial;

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
        use LevelSystems::{Apply, Count, Dress, Filter, Load, Locate};
        app.configure_sets(
            PostUpdate,
            (
                Load.before(TransformSystems::Propagate).before(CameraUpdateSystems),
                (Locate, Filter, Apply, Dress)
                    .chain()
                    .after(TransformSystems::Propagate)
                    .before(bevy::asset::AssetEventSystems)
                    .before(VisibilitySystems::VisibilityPropagate)
                    .before(VisibilitySystems::CalculateBounds),
                Count.after(VisibilitySystems::MarkNewlyHiddenEntitiesInvisible),
            ),
        );
        for set in [Locate, Filter, Apply, Dress, Count] {
            app.configure_sets(PostUpdate, set.run_if(current::is_spawned));
        }
        app.add_plugins((current::plugin, loader::plugin, camera::plugin, occlusion::plugin, render::plugin));
    }
}
