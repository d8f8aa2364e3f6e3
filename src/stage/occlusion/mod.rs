//! Hides what the game would not draw from the camera's cell.
//!
//! Each frame takes three steps: [`find_mask`] goes from the camera's position to the [`ActiveMask`], [`apply_mask`]
//! from that to each object's [`Hiding`], and [`set_visibility`] from that to its `Visibility`.

pub(super) mod filters;
pub(super) mod stats;

use bevy::prelude::*;

use super::current::any_changed;
use super::view::{AppliesMask, CulledLook, OcclusionSettings, SpreadView};
use super::{CurrentLevel, Hiding, LevelCamera, LevelSystems};
use crate::level::visibility::{ChosenMask, MaskSource};
use crate::view::rules::Mark;

/// Applies the mask of the [`LevelCamera`]'s cell to the `Visibility` of every entity with an [`OcclusionBit`].
///
/// The [`LevelPlugin`](super::LevelPlugin) adds it. Alone, it needs no renderer: insert a [`CurrentLevel`], and give
/// your own entities their bits. The [`LevelView`](super::LevelView) switches it off, or freezes the mask.
pub struct OcclusionPlugin;

impl Plugin for OcclusionPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(super::base_plugin).init_resource::<ActiveMask>();
        app.register_type::<OcclusionBit>().register_type::<Hiding>().add_systems(
            PostUpdate,
            (
                find_mask.in_set(LevelSystems::Locate).after(SpreadView),
                apply_mask.in_set(LevelSystems::Filter).run_if(any_changed!(ActiveMask, AppliesMask, OcclusionBit)),
                set_visibility.in_set(LevelSystems::Apply).run_if(any_changed!(CulledLook, Hiding, Marked)),
            ),
        );
    }
}

/// An object's bit in the occlusion masks. Shrubs have none, and bit 1023 is always set.
#[derive(Component, Reflect, Clone, Copy, Debug)]
#[reflect(Component)]
#[require(Hiding, Visibility)]
pub struct OcclusionBit(pub u16);

/// The 1,024-bit mask of the camera's cell, or of the octant override where it is in none.
#[derive(Resource, PartialEq)]
pub struct ActiveMask(pub(super) ChosenMask);

impl Default for ActiveMask {
    fn default() -> Self {
        Self(ChosenMask::EVERYTHING)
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

/// The tint of an object that is selected or otherwise pointed out.
#[derive(Component, Default, PartialEq)]
pub(super) struct Marked(pub Option<Mark>);

/// Looks up the camera's 4-unit cell, or the octant override where it is in none.
fn find_mask(
    camera: Single<&GlobalTransform, With<LevelCamera>>,
    level: Res<CurrentLevel>,
    settings: Res<OcclusionSettings>,
    mut active: ResMut<ActiveMask>,
) {
    active.set_if_neq(ActiveMask(settings.0.mask_for(&level.loaded().level, camera.translation())));
}

/// Notes on each object whether the mask hides it.
fn apply_mask(mask: Res<ActiveMask>, applies: Res<AppliesMask>, mut objects: Query<(&OcclusionBit, &mut Hiding)>) {
    for (&bit, mut hiding) in &mut objects {
        // A plain assignment would flag every object as changed.
        hiding.set_if_neq(hiding.with(Hiding::OCCLUDED, applies.0 && !mask.shows(bit)));
    }
}

/// The only system that writes an object's `Visibility`, from all the reasons to hide it.
fn set_visibility(look: Res<CulledLook>, mut objects: Query<(&Hiding, Option<&Marked>, &mut Visibility)>) {
    for (hiding, marked, mut visibility) in &mut objects {
        // A marked object shows as a ghost where it is not drawn, since finding it is the point.
        let is_pointed_out = marked.is_some_and(|marked| marked.0.is_some()) && hiding.is_only_out_of_sight();
        visibility.set_if_neq(shown_if(hiding.is_seen(look.0) || is_pointed_out));
    }
}

pub(super) fn shown_if(is_shown: bool) -> Visibility {
    if is_shown { Visibility::Inherited } else { Visibility::Hidden }
}
