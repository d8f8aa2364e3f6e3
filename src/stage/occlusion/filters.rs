//! Brings the scene's other rules to the entities: layers, chunks, missions, distances and tints.

use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::stage::{CurrentScene, LevelObject, LevelSystems};
use crate::view::rules::{FilterKey, Hiding, Mark};

pub(in crate::stage) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, (filter, hide_far_objects, mark).chain().in_set(LevelSystems::Filter));
}

/// The tint of an object that is selected or otherwise pointed out.
#[derive(Component, Default, PartialEq)]
pub(in crate::stage) struct Marked(pub Option<Mark>);

fn filter(current: CurrentScene, mut last: Local<Option<FilterKey>>, mut objects: Query<(&LevelObject, &mut Hiding)>) {
    let Some(scene) = current.changed() else { return };
    if current.is_new(&mut last, scene.filter_key()) {
        for (object, mut hiding) in &mut objects {
            let kept = *hiding & (Hiding::OCCLUDED | Hiding::DISTANCE);
            hiding.set_if_neq(kept | scene.filtered(&scene.level.objects[object.ordinal]));
        }
    }
}

fn hide_far_objects(current: CurrentScene, mut had_any: Local<bool>, mut objects: Query<(&LevelObject, &mut Hiding)>) {
    let Some(scene) = current.changed() else { return };
    if std::mem::replace(&mut *had_any, scene.depends_on_distance()) || *had_any {
        for (object, mut hiding) in &mut objects {
            if hiding.contains(Hiding::DISTANCE) != scene.is_too_far(&scene.level.objects[object.ordinal]) {
                hiding.toggle(Hiding::DISTANCE);
            }
        }
    }
}

fn mark(
    current: CurrentScene,
    mut last: Local<Option<BTreeMap<usize, Mark>>>,
    mut objects: Query<(&LevelObject, &mut Marked)>,
) {
    let Some(scene) = current.changed() else { return };
    if current.is_new(&mut last, scene.marks())
        && let Some(marks) = &*last
    {
        for (object, mut marked) in &mut objects {
            marked.set_if_neq(Marked(marks.get(&object.ordinal).copied()));
        }
    }
}
