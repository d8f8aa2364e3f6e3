//! What changes with time and is looked up by the scene shader: the joints of each class, and pulsing glows.

use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy::render::storage::ShaderBuffer;

use super::assets::LevelAssets;
use super::frame::AnimatedMoby;
use super::material::buffer;
use crate::level::{Kind, Object};
use crate::stage::current::{CurrentScene, any_changed};
use crate::stage::loader::tables::NONE;
use crate::stage::view::{Clock, CulledLook, Filters, RunningMobys, Selection, ShownLayers};
use crate::stage::{Hiding, LevelSystems};

pub(in crate::stage) fn plugin(app: &mut App) {
    let choose = choose_models.run_if(any_changed!(Clock, Hiding, CulledLook, Selection, Filters, RunningMobys));
    let write = write_poses.run_if(any_changed!(PosedModels, Clock, ShownLayers, Filters));
    app.init_resource::<PosedModels>().add_systems(PostUpdate, (choose, write).chain().in_set(LevelSystems::Dress));
}

/// The models that are worth posing.
#[derive(Resource, Default, PartialEq)]
struct PosedModels(Vec<usize>);

fn choose_models(current: CurrentScene, mut posed: ResMut<PosedModels>) {
    let scene = current.get();
    // At rest a pose costs nothing to find, and leaving none out saves writing them again for each new mask.
    let is_wanted =
        |moby: &&Object| scene.view.time == 0.0 || scene.shows_mesh(moby) || scene.view.selection.contains(&moby.id);
    let mobys = scene.level.of_kind(Kind::Moby).iter().filter(is_wanted);
    let mut models: Vec<usize> = mobys.filter_map(|moby| moby.model).collect();
    models.extend(scene.previewed_model());
    if let Some(live) = scene.live_mobys() {
        models.extend(live.spawned.iter().map(|moby| moby.model));
    }
    models.sort_unstable();
    models.dedup();
    posed.set_if_neq(PosedModels(models));
}

fn write_poses(
    current: CurrentScene,
    posed: Res<PosedModels>,
    assets: Res<LevelAssets>,
    mut buffers: ResMut<Assets<ShaderBuffer>>,
) -> Result {
    let scene = current.get();
    let mut entries = vec![Vec4::ZERO; assets.poses.length];
    for (entry, pulse) in entries.iter_mut().zip(&scene.level.effects.pulses) {
        *entry = Vec3::from_array(pulse.colour(scene.view.time).map(f32::from)).extend(128.0) / 128.0;
    }
    let mut write = |start: u32, model: usize, is_solo: bool| {
        let pose =
            scene.pose(&scene.level.models[model], is_solo).filter(|pose| start != NONE && !pose.skin.is_empty());
        if let Some(pose) = pose {
            let rows = [Vec4::ONE].into_iter().chain(pose.skin.iter().chain([&Affine3A::IDENTITY]).flat_map(rows_of));
            for (entry, row) in entries[start as usize..].iter_mut().zip(rows) {
                *entry = row;
            }
        }
    };
    for &model in &posed.0 {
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
