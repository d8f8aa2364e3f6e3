//! How the level is shown.
//!
//! A program writes the whole [`LevelView`], which is also the form that is stored. Each frame it is spread over the
//! small resources below, so that Bevy can tell a system whether its own part has changed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bevy::ecs::component::Mutable;
use bevy::prelude::*;

use super::{CurrentLevel, LevelSystems};
use crate::OutsideRule;
use crate::base::id::ObjectId;
use crate::view::rules::{self, Extras, LiveMobys, Mark, MaskChoice};
use crate::view::{self, Chunk, ClassId, CollisionView, Culled, Layers, MAX_SECONDS, Solo, Style, View};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<LevelView>().init_resource::<SceneExtras>().init_resource::<Canvas>();
    let systems = (
        spread(|view| ViewCamera { camera: view.camera, fog_from: view.fog_from }),
        spread(|view| OcclusionSettings(MaskChoice::of(view))),
        spread(|view| AppliesMask(view.occlusion.mode.is_on())),
        spread(|view| CulledLook(view.occlusion.culled)),
        spread(|view| ShownLayers(view.layers)),
        spread(Filters::of),
        spread(|view| ViewStyle(view.style)),
        spread(|view| CollisionStyle(view.collision)),
        spread(|view| Clock { time: view.time, solo: view.solo }),
        spread(|view| Selection(view.selection.clone())),
        spread_extras,
        hold_chunk,
    );
    app.init_resource::<ViewCamera>()
        .init_resource::<OcclusionSettings>()
        .init_resource::<AppliesMask>()
        .init_resource::<CulledLook>()
        .init_resource::<ShownLayers>()
        .init_resource::<Filters>()
        .init_resource::<ViewStyle>()
        .init_resource::<CollisionStyle>()
        .init_resource::<Clock>()
        .init_resource::<Selection>()
        .init_resource::<Tints>()
        .init_resource::<RunningMobys>()
        .init_resource::<DraftSize>()
        .init_resource::<HeldChunk>()
        .add_systems(PostUpdate, systems.in_set(SpreadView).in_set(LevelSystems::Locate));
}

/// Brings the small resources up to date.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct SpreadView;

/// How the level is shown.
#[derive(Resource, Default, PartialEq)]
pub struct LevelView(pub(crate) View);

/// All of the view, of which other programs can change only a part.
pub fn whole_view(view: &mut LevelView) -> &mut View {
    &mut view.0
}

impl LevelView {
    /// Switches the game's occlusion on or off. It starts on.
    pub fn set_occlusion(&mut self, is_on: bool) {
        self.0.occlusion.mode = is_on.into();
    }

    /// Chooses the mask from this position instead of from the camera's, or with `None` follows the camera again.
    pub fn freeze_at(&mut self, position: Option<Vec3>) {
        self.0.unfreeze();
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
pub(crate) struct SceneExtras(pub Extras);

/// What the picture is drawn on.
#[derive(Resource, Clone, Copy, PartialEq)]
pub(crate) struct Canvas {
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

/// Where the picture is taken from, and the fog that the camera has brought along.
#[derive(Resource, Default, PartialEq)]
pub(super) struct ViewCamera {
    pub camera: view::Camera,
    pub fog_from: Option<Vec3>,
}

/// How the mask is chosen.
#[derive(Resource, Default, PartialEq)]
pub(super) struct OcclusionSettings(pub MaskChoice);

/// Whether occlusion is on.
#[derive(Resource, Default, PartialEq)]
pub(super) struct AppliesMask(pub bool);

/// How the objects that occlusion hides are shown.
#[derive(Resource, Default, PartialEq)]
pub(super) struct CulledLook(pub Culled);

#[derive(Resource, Default, PartialEq)]
pub(super) struct ShownLayers(pub Layers);

/// What the user has chosen to leave out, besides whole layers.
#[derive(Resource, Default, PartialEq)]
pub(super) struct Filters {
    chunk: Chunk,
    mission: Option<i32>,
    hidden: BTreeSet<ObjectId>,
    isolated: BTreeSet<ObjectId>,
    previewed_class: Option<ClassId>,
}

impl Filters {
    fn of(view: &View) -> Self {
        Self {
            chunk: view.chunk,
            mission: view.mission_filter,
            hidden: view.hidden.clone(),
            isolated: view.isolated.clone(),
            previewed_class: view.previewed_class,
        }
    }
}

#[derive(Resource, Default, PartialEq)]
pub(super) struct ViewStyle(pub Style);

#[derive(Resource, Default, PartialEq)]
pub(super) struct CollisionStyle(pub CollisionView);

/// The level's time, and the one moby that has a time of its own.
#[derive(Resource, Default, PartialEq)]
pub(super) struct Clock {
    pub time: f32,
    pub solo: Option<Solo>,
}

#[derive(Resource, Default, PartialEq)]
pub(super) struct Selection(pub BTreeSet<ObjectId>);

/// The objects that the program points out, by ordinal.
#[derive(Resource, Default, PartialEq)]
pub(super) struct Tints(Arc<BTreeMap<usize, Mark>>);

/// The mobys of a running game, while one is followed.
#[derive(Resource, Default, PartialEq)]
pub(super) struct RunningMobys(Option<Arc<LiveMobys>>);

/// See [`Extras::draft`].
#[derive(Resource, Default, PartialEq)]
pub(super) struct DraftSize(Option<f32>);

/// The chunk whose terrain and collision are shown, unless all are.
#[derive(Resource, Default, PartialEq)]
pub(super) struct HeldChunk(pub Option<u8>);

/// Makes a system that keeps one resource equal to its part of the view.
fn spread<Part>(part_of: fn(&View) -> Part) -> impl Fn(Res<LevelView>, ResMut<Part>)
where
    Part: Resource<Mutability = Mutable> + PartialEq,
{
    move |view, mut part| {
        if view.is_changed() {
            part.set_if_neq(part_of(&view.0));
        }
    }
}

fn spread_extras(
    extras: Res<SceneExtras>,
    mut tints: ResMut<Tints>,
    mut mobys: ResMut<RunningMobys>,
    mut draft: ResMut<DraftSize>,
) {
    if extras.is_changed() {
        tints.set_if_neq(Tints(extras.0.marks.clone()));
        mobys.set_if_neq(RunningMobys(extras.0.live_mobys.clone()));
        draft.set_if_neq(DraftSize(extras.0.draft));
    }
}

fn hold_chunk(level: Res<CurrentLevel>, view: Res<LevelView>, mut chunk: ResMut<HeldChunk>) {
    chunk.set_if_neq(HeldChunk(rules::held_chunk(&level.loaded().level, &view.0)));
}
