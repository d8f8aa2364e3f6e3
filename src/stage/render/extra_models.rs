//! Models that are no object of the level: a class that is shown alone, and the mobys that a running game has made.

use bevy::math::Affine3A;
use bevy::prelude::*;

use super::appearance::Appearance;
use super::assets::AssetCache;
use super::parts::{Applied, DrawContext, Placing};
use crate::stage::current::{CurrentScene, any_changed};
use crate::stage::view::{AppliesMask, Clock, DraftSize, Filters, RunningMobys, ShownLayers, ViewCamera, ViewStyle};
use crate::stage::{ActiveMask, LevelSystems};
use crate::view::Layer;
use crate::view::rules::Scene;

pub(in crate::stage) fn plugin(app: &mut App) {
    let has_changed = any_changed!(
        Filters,
        RunningMobys,
        ActiveMask,
        AppliesMask,
        ShownLayers,
        ViewStyle,
        ViewCamera,
        Clock,
        DraftSize
    );
    app.add_systems(PostUpdate, show_extra_models.in_set(LevelSystems::Dress).run_if(has_changed));
}

#[derive(Component)]
struct ExtraModel;

/// One of the level's models, and where it stands.
struct Placed {
    model: usize,
    matrix: Affine3A,
}

fn wanted(scene: &Scene) -> Vec<Placed> {
    if let Some(model) = scene.previewed_model() {
        return vec![Placed { model, matrix: Affine3A::IDENTITY }];
    }
    match scene.live_mobys() {
        Some(live) if scene.view.layers.has(Layer::Mobys) => {
            let drawn = live.spawned.iter().filter(|moby| scene.mask().shows(moby.bit));
            drawn.map(|moby| Placed { model: moby.model, matrix: moby.matrix }).collect()
        }
        _ => Vec::new(),
    }
}

fn show_extra_models(
    current: CurrentScene,
    mut entities: Query<(Entity, &mut Applied), With<ExtraModel>>,
    mut cache: AssetCache,
    mut commands: Commands,
) {
    let scene = current.get();
    let lone_instances = cache.assets.lone_instances.clone();
    let mut spares = entities.iter_mut();
    let mut context = DrawContext { scene, commands: &mut commands, cache: &mut cache };
    for Placed { model, matrix } in wanted(&scene) {
        let Some(Some(lone)) = lone_instances.get(model) else { continue };
        let mut object = lone.object.clone();
        object.bounds = object.bounds.transformed(matrix);
        // Its index is that of no moby, so a running game's list does not move it.
        object.id.index = usize::MAX;
        let Some(appearance) = Appearance::new(&scene, &object, lone.row, false, None) else { continue };
        let placing = Placing::new(&scene, &scene.level.models[model], matrix);
        if let Some((entity, mut applied)) = spares.next() {
            applied.apply(entity, appearance, placing, &mut context);
        } else {
            let components = (ExtraModel, Name::new("extra model"), Visibility::Inherited, GlobalTransform::IDENTITY);
            let entity = context.commands.spawn((components, current.parent())).id();
            let mut applied = Applied::default();
            applied.apply(entity, appearance, placing, &mut context);
            context.commands.entity(entity).insert(applied);
        }
    }
    for (spare, _) in spares {
        commands.entity(spare).despawn();
    }
}
