//! Keeps each object's meshes, materials and matrix as the scene wants them.

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::math::Affine3A;
use bevy::prelude::*;

use super::appearance::Appearance;
use super::assets::AssetCache;
use crate::level::Model;
use crate::stage::occlusion::filters::Marked;
use crate::stage::{CurrentScene, LevelObject, LevelSystems};
use crate::view::rules::{Hiding, Scene};
use crate::view::{Culled, Layers, Style};

pub(in crate::stage) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, dress_objects.in_set(LevelSystems::Dress));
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
            for &drawn in [&entity].into_iter().chain(&self.parts).filter(|_| has_moved) {
                commands.entity(drawn).insert(placing.components());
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
            match self.parts.get(number) {
                Some(&part) => _ = commands.entity(part).insert((draw, placing.components())),
                None => self
                    .parts
                    .push(commands.spawn((draw, placing.components(), Visibility::Inherited, ChildOf(entity))).id()),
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

/// What every object's appearance and placing depend on.
#[derive(PartialEq)]
struct Common {
    style: Style,
    layers: Layers,
    culled: Culled,
    is_animated: bool,
    depends_on_distance: bool,
    has_live_mobys: bool,
}

fn dress_objects(
    current: CurrentScene,
    mut last: Local<Option<Common>>,
    mut objects: Query<(Entity, &LevelObject, Ref<Hiding>, Ref<Marked>, &Visibility, &mut Applied)>,
    mut cache: AssetCache,
    mut commands: Commands,
) {
    let Some(scene) = current.changed() else { return };
    let common = Common {
        style: scene.view.style,
        layers: scene.view.layers,
        culled: scene.view.occlusion.culled,
        is_animated: is_animated(&scene),
        depends_on_distance: scene.depends_on_distance(),
        has_live_mobys: scene.live_mobys().is_some(),
    };
    let some_move = common.has_live_mobys || (common.is_animated && !scene.level.effects.turns.is_empty());
    let is_all_new = current.is_new(&mut last, common);
    let mut context = DrawContext { scene, commands: &mut commands, cache: &mut cache };

    for (entity, object, hiding, marked, visibility, mut applied) in &mut objects {
        // A hidden object can wait until it shows again, unless it has no mesh yet.
        if *visibility == Visibility::Hidden && !current.is_new_level() {
            continue;
        }
        let (row, object) = (object.ordinal as u32, &scene.level.objects[object.ordinal]);
        let moved = some_move.then(|| scene.moved(object)).flatten();
        if !(is_all_new || hiding.is_changed() || marked.is_changed() || moved.is_some() || scene.depends_on_distance())
        {
            continue;
        }
        let appearance = Appearance::new(&scene, object, row, hiding.contains(Hiding::OCCLUDED), marked.0);
        if let Some((appearance, model)) = appearance.zip(scene.level.mesh_model(object)) {
            applied.apply(
                entity,
                appearance,
                Placing::new(&scene, model, moved.unwrap_or(object.matrix)),
                &mut context,
            );
        }
    }
}
