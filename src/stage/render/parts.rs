//! Keeps each object's meshes, materials and matrix as the scene wants them.

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::prelude::*;

use super::appearance::Appearance;
use super::assets::AssetCache;
use crate::level::{Kind, Model};
use crate::stage::current::{CurrentScene, any_changed};
use crate::stage::loader::components::ObjectComponents;
use crate::stage::occlusion::Marked;
use crate::stage::view::{Clock, CulledLook, DraftSize, RunningMobys, Selection, ShownLayers, ViewCamera, ViewStyle};
use crate::stage::{DrawDistance, LevelObject, LevelSystems};
use crate::view::rules::{Hiding, Scene};

pub(in crate::stage) fn plugin(app: &mut App) {
    let looks_changed =
        any_changed!(ViewStyle, ShownLayers, CulledLook, DraftSize, Selection, Hiding, Marked, DrawDistance);
    let places_changed = any_changed!(ViewCamera, Clock, RunningMobys);
    app.add_systems(
        PostUpdate,
        dress_objects.in_set(LevelSystems::Dress).run_if(looks_changed.or_eager(places_changed)),
    );
}

/// What an entity was last given, so that nothing is written twice.
#[derive(Component, Default)]
pub(in crate::stage) struct Applied {
    appearance: Option<Appearance>,
    placing: Option<Placing>,
    /// The children that hold all of its draws but the first.
    parts: Vec<Entity>,
}

/// Where a model stands.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::stage) struct Placing {
    matrix: Affine3A,
    bounds: Aabb,
}

impl Placing {
    pub fn new(scene: &Scene, model: &Model, matrix: Affine3A) -> Self {
        let mut half = model.bounds.size() / 2.0;
        // A sequence can reach well outside the box of the rest pose.
        if model.rig.is_some() && is_animated(scene) {
            half += 2.0 * half.length();
        }
        // Bevy first tests a sphere through one corner, which under shear need not be the farthest.
        let reach = |signs: Vec3| matrix.transform_vector3(half * signs).length();
        let others = [Vec3::new(-1.0, 1.0, 1.0), Vec3::new(1.0, -1.0, 1.0), Vec3::new(1.0, 1.0, -1.0)].map(reach);
        half *= (Vec3::from(others).max_element() / reach(Vec3::ONE).max(1e-6)).max(1.0);
        Self { matrix, bounds: Aabb { center: model.bounds.centre().into(), half_extents: half.into() } }
    }

    fn components(self) -> impl Bundle {
        (
            GlobalTransform::from(self.matrix),
            Transform::from_translation(self.matrix.translation.into()),
            self.bounds,
            NoAutoAabb,
        )
    }
}

fn is_animated(scene: &Scene) -> bool {
    scene.view.time > 0.0 || scene.view.solo.is_some()
}

impl Applied {
    pub fn apply(&mut self, entity: Entity, appearance: Appearance, placing: Placing, context: &mut DrawContext) {
        let has_moved = self.placing.replace(placing) != Some(placing);
        let commands = &mut *context.commands;
        if self.appearance.replace(appearance) == Some(appearance) {
            if has_moved {
                for &drawn in [&entity].into_iter().chain(&self.parts) {
                    commands.entity(drawn).insert(placing.components());
                }
            }
            return;
        }
        let mut draws = appearance.draws(context.scene.level, context.cache).into_iter();
        match draws.next() {
            Some(draw) => commands.entity(entity).insert((draw, placing.components())),
            None => commands.entity(entity).remove::<Mesh3d>(),
        };
        for spare in self.parts.split_off(draws.len().min(self.parts.len())) {
            commands.entity(spare).despawn();
        }
        for (number, draw) in draws.enumerate() {
            if let Some(&part) = self.parts.get(number) {
                commands.entity(part).insert((draw, placing.components()));
            } else {
                let part = (Name::new("part"), draw, placing.components(), Visibility::Inherited, ChildOf(entity));
                self.parts.push(commands.spawn(part).id());
            }
        }
    }
}

/// What it takes to give an entity its draws.
pub(in crate::stage) struct DrawContext<'a, 'w, 's, 'assets> {
    pub scene: Scene<'a>,
    pub commands: &'a mut Commands<'w, 's>,
    pub cache: &'a mut AssetCache<'assets>,
}

/// The parts of the view that can change the draws of many objects at once.
#[derive(SystemParam)]
struct SharedInputs<'w> {
    style: Res<'w, ViewStyle>,
    layers: Res<'w, ShownLayers>,
    culled: Res<'w, CulledLook>,
    draft: Res<'w, DraftSize>,
    selection: Res<'w, Selection>,
    camera: Res<'w, ViewCamera>,
    clock: Res<'w, Clock>,
    running_mobys: Res<'w, RunningMobys>,
}

impl SharedInputs<'_> {
    fn changes_all(&self, scene: &Scene) -> bool {
        self.style.is_changed()
            || self.layers.is_changed()
            || self.culled.is_changed()
            || self.draft.is_changed()
            || self.selection.is_changed()
            || (self.camera.is_changed() && scene.depends_on_distance())
            || (self.clock.is_changed() && !scene.level.effects.turns.is_empty())
    }

    fn changes_mobys(&self) -> bool {
        self.clock.is_changed() || self.running_mobys.is_changed()
    }
}

/// Gives objects their usual draws while the level is still being spawned, so that no one frame has to do that for all.
pub(in crate::stage) fn dress_ahead(
    In(entities): In<Vec<Entity>>,
    current: CurrentScene,
    mut objects: Query<(&LevelObject, &mut Applied)>,
    mut cache: AssetCache,
    mut commands: Commands,
) {
    let scene = current.get();
    let mut context = DrawContext { scene, commands: &mut commands, cache: &mut cache };
    for entity in entities {
        let Ok((&LevelObject { ordinal, .. }, mut applied)) = objects.get_mut(entity) else { continue };
        let object = &scene.level.objects[ordinal];
        let appearance = Appearance::new(&scene, object, ordinal as u32, false, None);
        if let (Some(appearance), Some(model)) = (appearance, scene.level.mesh_model(object)) {
            applied.apply(entity, appearance, Placing::new(&scene, model, object.matrix), &mut context);
        }
    }
}

fn dress_objects(
    current: CurrentScene,
    inputs: SharedInputs,
    mut objects: Query<(
        Entity,
        ObjectComponents,
        (Ref<Hiding>, Ref<Marked>, Option<Ref<DrawDistance>>),
        &Visibility,
        &mut Applied,
    )>,
    mut cache: AssetCache,
    mut commands: Commands,
) {
    let scene = current.get();
    let is_all_new = current.is_new_level() || inputs.changes_all(&scene);
    let are_mobys_new = inputs.changes_mobys();
    let mut context = DrawContext { scene, commands: &mut commands, cache: &mut cache };

    for (entity, components, (hiding, marked, distance), visibility, mut applied) in &mut objects {
        // A hidden object can wait until it shows.
        if *visibility == Visibility::Hidden {
            continue;
        }
        let has_changed = hiding.is_changed() || marked.is_changed() || distance.is_some_and(|own| own.is_changed());
        if !(is_all_new || has_changed || (are_mobys_new && components.object.id.kind == Kind::Moby)) {
            continue;
        }
        let object = components.object(scene.level);
        let row = components.object.ordinal as u32;
        let appearance = Appearance::new(&scene, &object, row, hiding.contains(Hiding::OCCLUDED), marked.0);
        if let (Some(appearance), Some(model)) = (appearance, scene.level.mesh_model(&object)) {
            let can_move = scene.live_mobys().is_some() || is_animated(&scene);
            let moved = if can_move { scene.moved(&object) } else { None };
            applied.apply(
                entity,
                appearance,
                Placing::new(&scene, model, moved.unwrap_or(object.matrix)),
                &mut context,
            );
        }
    }
}
