//! Models that are no object of the level: a class that is shown alone, and the mobys that a running game has made.

use bevy::math::Affine3A;
use bevy::prelude::*;

use super::assets::Workshop;
use super::dress::{Stance, Tailor, Worn};
use super::outfit::Outfit;
use super::{CurrentScene, LevelSystems};
use crate::scene::Scene;
use crate::view::Layer;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, dress_guests.in_set(LevelSystems::Dress));
}

#[derive(Component)]
struct Guest;

/// Each is a model, and where it stands.
fn wanted(scene: &Scene) -> Vec<(usize, Affine3A)> {
    if let Some(model) = scene.specimen() {
        return vec![(model, Affine3A::IDENTITY)];
    }
    let spawned =
        scene.live_mobys().filter(|_| scene.view.layers.has(Layer::Mobys)).into_iter().flat_map(|live| &live.spawned);
    spawned.filter(|moby| scene.mask().shows(moby.bit)).map(|moby| (moby.model, moby.matrix)).collect()
}

fn dress_guests(
    current: CurrentScene,
    mut guests: Query<(Entity, &mut Worn), With<Guest>>,
    mut workshop: Workshop,
    mut commands: Commands,
) {
    let Some(scene) = current.changed() else { return };
    let (specimens, mut guests) = (workshop.assets.specimens.clone(), guests.iter_mut());
    let mut tailor = Tailor { scene, commands: &mut commands, workshop: &mut workshop };
    for (model, matrix) in wanted(&scene) {
        let Some(specimen) = specimens.get(model).and_then(Option::as_ref) else { continue };
        let mut object = specimen.object.clone();
        object.bounds = object.bounds.transformed(matrix);
        // Its index is that of no moby, so a running game's list does not move it.
        object.id.index = usize::MAX;
        let Some(outfit) = Outfit::new(&scene, &object, specimen.row, false, None) else { continue };
        let stance = Stance::new(&scene, &scene.level.models[model], matrix);
        if let Some((entity, mut worn)) = guests.next() {
            worn.change_into(entity, outfit, stance, &mut tailor);
        } else {
            let (entity, mut worn) = (
                tailor.commands.spawn((Guest, Visibility::Inherited, GlobalTransform::IDENTITY, current.parent())).id(),
                Worn::default(),
            );
            worn.change_into(entity, outfit, stance, &mut tailor);
            tailor.commands.entity(entity).insert(worn);
        }
    }
    for (spare, _) in guests {
        commands.entity(spare).despawn();
    }
}
