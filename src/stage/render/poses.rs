//! What changes with time and is looked up by the scene shader: the joints of each class, and pulsing glows.

use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy::render::storage::ShaderBuffer;

use super::assets::LevelAssets;
use super::frame::AnimatedMoby;
use super::material::buffer;
use crate::level::Kind;
use crate::stage::loader::tables::NONE;
use crate::stage::{CurrentScene, LevelSystems};
use crate::view::rules::Scene;
use crate::view::{Layer, Solo};

pub(in crate::stage) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, write_poses.in_set(LevelSystems::Dress));
}

/// All that the buffer depends on.
#[derive(PartialEq)]
struct Moment {
    time: f32,
    solo: Option<Solo>,
    is_posed: bool,
    /// The models that are worth posing.
    models: Vec<usize>,
}

impl Moment {
    fn of(scene: &Scene) -> Self {
        let mobys = scene.level.of_kind(Kind::Moby).iter();
        // At rest a pose costs nothing to find, and leaving none out saves writing them again for each new mask.
        let mut models: Vec<usize> = if scene.view.time == 0.0 {
            mobys.filter_map(|moby| moby.model).collect()
        } else {
            mobys
                .filter(|moby| scene.shows_mesh(moby) || scene.view.selection.contains(&moby.id))
                .filter_map(|moby| moby.model)
                .collect()
        };
        models.extend(scene.previewed_model());
        models.extend(scene.live_mobys().into_iter().flat_map(|live| &live.spawned).map(|moby| moby.model));
        models.sort_unstable();
        models.dedup();
        Self { time: scene.view.time, solo: scene.view.solo, is_posed: scene.view.layers.has(Layer::Poses), models }
    }
}

fn write_poses(
    current: CurrentScene,
    assets: Res<LevelAssets>,
    mut last: Local<Option<Moment>>,
    mut buffers: ResMut<Assets<ShaderBuffer>>,
) -> Result {
    let Some(scene) = current.changed() else { return Ok(()) };
    let is_new = current.is_new(&mut last, Moment::of(&scene));
    let Some(moment) = last.as_ref().filter(|_| is_new) else { return Ok(()) };

    let mut entries = vec![Vec4::ZERO; assets.poses.length];
    for (entry, pulse) in entries.iter_mut().zip(&scene.level.effects.pulses) {
        *entry = Vec3::from_array(pulse.colour(moment.time).map(f32::from)).extend(128.0) / 128.0;
    }
    let mut write = |start: u32, model: usize, is_solo: bool| {
        let pose =
            scene.pose(&scene.level.models[model], is_solo).filter(|pose| start != NONE && !pose.skin.is_empty());
        if let Some(pose) = pose {
            let rows = [Vec4::ONE].into_iter().chain(pose.skin.iter().chain([&Affine3A::IDENTITY]).flat_map(rows_of));
            entries[start as usize..].iter_mut().zip(rows).for_each(|(entry, row)| *entry = row);
        }
    };
    for &model in &moment.models {
        write(assets.poses.starts[model], model, false);
    }
    if let Some(animated) = AnimatedMoby::of(&scene, &assets) {
        write(assets.poses.solo, animated.model, true);
    }
    Ok(buffers.insert(&assets.buffers.poses, buffer(bytemuck::cast_slice(&entries).to_vec()))?)
}

fn rows_of(matrix: &Affine3A) -> [Vec4; 3] {
    [0, 1, 2].map(|row| Mat4::from(*matrix).row(row))
}
