//! Models that are no object of the level: a class that is shown alone, and the mobys that a running game has made.

use bevy::math::Affine3A;
use bevy::prelude::*;

use super::appearance::Appearance;
use super::assets::AssetCache;
use super::parts::{Applied, DrawContext, Placing};
use crate::stage::{CurrentScene, LevelSystems};
use crate::view::Layer;
use crate::view::rules::Scene;

pub(in crate::stage) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, show_extra_models.in_set(LevelSystems::Dress));
}

#[derive(Component)]
struct ExtraModel;

/// Each is a model, and where it stands.
fn wanted(scene: &Scene) -> Vec<(usize, Affine3A)> {
    if let Some(model) = scene.previewed_model() {
        return vec![(model, Affine3A::IDENTITY)];
    }
    let spawned =
        scene.live_mobys().filter(|_| scene.view.layers.has(Layer::Mobys)).into_iter().flat_map(|live| &live.spawned);
    spawned.filter(|moby| scene.mask().shows(moby.bit)).map(|moby| (moby.model, moby.matrix)).collect()
}

fn show_extra_models(
    current: CurrentScene,
    mut extra_models: Query<(Entity, &mut Applied), With<ExtraModel>>,
    mut cache: AssetCache,
    mut commands: Commands,
) {
    let Some(scene) = current.changed() else { return };
    let (lone_instances, mut extra_models) = (cache.assets.lone_instances.clone(), extra_models.iter_mut());
    let mut context = DrawContext { scene, commands: &mut commands, cache: &mut cache };
    for (model, matrix) in wanted(&scene) {
        let Some(lone) = lone_instances.get(model).and_then(Option::as_ref) else { continue };
        let mut object = lone.object.clone();
        object.bounds = object.bounds.transformed(matrix);
        // Its index is that of no moby, so a running game's list does not move it.
        object.id.index = usize::MAX;
        let Some(appearance) = Appearance::new(&scene, &object, lone.row, false, None) else { continue };
        let placing = Placing::new(&scene, &scene.level.models[model], matrix);
        if let Some((entity, mut applied)) = extra_models.next() {
            applied.apply(entity, appearance, placing, &mut context);
        } else {
            let (entity, mut applied) = (
                context
                    .commands
                    .spawn((ExtraModel, Visibility::Inherited, GlobalTransform::IDENTITY, current.parent()))
                    .id(),
                Applied::default(),
            );
            applied.apply(entity, appearance, placing, &mut context);
            context.commands.entity(entity).insert(applied);
        }
    }
    for (spare, _) in extra_models {
        commands.entity(spare).despawn();
    }
}
