//! The other reasons to hide an object: layers, chunks, missions and distances. Its tint is set here too.

use bevy::prelude::*;

use super::Marked;
use crate::stage::current::{CurrentScene, any_changed};
use crate::stage::loader::components::ObjectComponents;
use crate::stage::view::{
    Clock, DraftSize, Filters, HeldChunk, RunningMobys, Selection, ShownLayers, Tints, ViewCamera, ViewStyle,
};
use crate::stage::{DrawDistance, Hiding, InChunk, InMission, LevelObject, LevelSystems};

pub(in crate::stage) fn plugin(app: &mut App) {
    let filters_changed = any_changed!(ShownLayers, Filters, HeldChunk, RunningMobys, InChunk, InMission)
        .or_eager(any_component_removed::<InMission>);
    let limits_changed = any_changed!(ViewStyle, ShownLayers, DraftSize, DrawDistance).or_eager(distances_changed);
    app.add_systems(
        PostUpdate,
        (
            filter.run_if(filters_changed),
            hide_far_objects.run_if(limits_changed),
            mark.run_if(any_changed!(Selection, Tints)),
        )
            .in_set(LevelSystems::Filter),
    );
}

/// A run condition: the camera or an object has moved, and distance matters.
fn distances_changed(
    current: Option<CurrentScene>,
    camera: Res<ViewCamera>,
    clock: Res<Clock>,
    mobys: Res<RunningMobys>,
) -> bool {
    let has_moved = camera.is_changed() || clock.is_changed() || mobys.is_changed();
    has_moved && current.is_some_and(|current| current.get().depends_on_distance())
}

fn filter(current: CurrentScene, mut objects: Query<(ObjectComponents, &mut Hiding)>) {
    let scene = current.get();
    for (components, mut hiding) in &mut objects {
        let kept = *hiding & Hiding::OUT_OF_SIGHT;
        hiding.set_if_neq(kept | scene.filtered(&components.object(scene.level)));
    }
}

fn hide_far_objects(current: CurrentScene, mut objects: Query<(ObjectComponents, &mut Hiding)>) {
    let scene = current.get();
    for (components, mut hiding) in &mut objects {
        hiding.set_if_neq(hiding.with(Hiding::DISTANCE, scene.is_too_far(&components.object(scene.level))));
    }
}

fn mark(current: CurrentScene, mut objects: Query<(&LevelObject, &mut Marked)>) {
    let marks = current.get().marks();
    for (object, mut marked) in &mut objects {
        marked.set_if_neq(Marked(marks.get(&object.ordinal).copied()));
    }
}
