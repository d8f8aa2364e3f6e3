//! Hides what the game would not draw from the camera's cell.

pub(in crate::stage) mod filters;
pub(in crate::stage) mod stats;

use bevy::prelude::*;

use super::{CurrentScene, LevelSystems, OcclusionBit};
use crate::format::occlusion::Mask;
use crate::level::visibility::{self, MaskSource};
use crate::stage::occlusion::filters::Marked;
use crate::view::Culled;
use crate::view::rules::Hiding;

pub(in crate::stage) fn plugin(app: &mut App) {
    app.add_plugins((filters::plugin, stats::plugin)).init_resource::<ActiveMask>().add_systems(
        PostUpdate,
        (
            locate.in_set(LevelSystems::Locate).after(super::camera::follow_camera),
            apply_mask.in_set(LevelSystems::Filter),
            set_visibility.in_set(LevelSystems::Apply),
        ),
    );
}

/// The 1,024-bit mask of the camera's cell, or of the octant override where it is in none.
#[derive(Resource, PartialEq)]
pub struct ActiveMask(visibility::ActiveMask);

impl Default for ActiveMask {
    fn default() -> Self {
        Self(visibility::ActiveMask::EVERYTHING)
    }
}

impl ActiveMask {
    /// The camera's cell, unless it is outside the grid. Cells are 4 units a side.
    pub fn cell(&self) -> Option<IVec3> {
        if let MaskSource::Cell(cell) = self.0.source { Some(cell.at) } else { None }
    }

    /// Whether the game draws the objects that have this bit, whether or not occlusion is on here.
    pub fn shows(&self, bit: OcclusionBit) -> bool {
        self.0.mask.shows(bit.0)
    }
}

fn locate(current: CurrentScene, mut active: ResMut<ActiveMask>) {
    if let Some(scene) = current.changed() {
        active.set_if_neq(ActiveMask(scene.active));
    }
}

fn apply_mask(
    current: CurrentScene,
    mut applied: Local<Option<Mask>>,
    mut objects: Query<(&OcclusionBit, &mut Hiding)>,
) {
    let Some(mask) = current.changed().map(|scene| scene.mask()) else { return };
    if current.is_new(&mut applied, mask) {
        for (bit, mut hiding) in &mut objects {
            if hiding.contains(Hiding::OCCLUDED) == mask.shows(bit.0) {
                hiding.toggle(Hiding::OCCLUDED);
            }
        }
    }
}

/// The only system that writes an object's `Visibility`.
fn set_visibility(
    current: CurrentScene,
    mut last: Local<Option<Culled>>,
    mut objects: Query<(Ref<Hiding>, Ref<Marked>, &mut Visibility)>,
) {
    let Some(look) = current.changed().map(|scene| scene.view.occlusion.culled) else { return };
    let is_new_look = current.is_new(&mut last, look);
    for (hiding, marked, mut visibility) in &mut objects {
        if is_new_look || hiding.is_changed() || marked.is_changed() {
            // A marked object shows as a ghost where it is not drawn: finding it is the point.
            let is_pointed_out = marked.0.is_some() && (*hiding - Hiding::OCCLUDED - Hiding::DISTANCE).is_empty();
            visibility.set_if_neq(shown_if(hiding.is_seen(look) || is_pointed_out));
        }
    }
}

pub(in crate::stage) fn shown_if(is_shown: bool) -> Visibility {
    if is_shown { Visibility::Inherited } else { Visibility::Hidden }
}
