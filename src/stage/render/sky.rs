//! The shells of the sky, which go with the camera and turn with time.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::math::Affine3A;
use bevy::prelude::*;

use super::assets::AssetCache;
use super::material::{Blend, Depth, Program, SCENE_SHADER};
use super::order::{DrawOrder, Pass};
use crate::format::animation::TICKS_PER_SECOND;
use crate::stage::current::{CurrentScene, any_changed};
use crate::stage::loader::meshes::{MeshKey, Piece};
use crate::stage::occlusion::shown_if;
use crate::stage::view::{Clock, Filters, ShownLayers, ViewCamera, ViewStyle};
use crate::stage::{Canvas, LevelSystems, SkyShell};
use crate::view::Layer;

pub(in crate::stage) fn plugin(app: &mut App) {
    let systems = (
        spawn.run_if(any_changed!(ViewStyle)),
        turn.run_if(any_changed!(ShellPart, Clock, ShownLayers)),
        show.run_if(any_changed!(ShownLayers, ViewStyle, ViewCamera, Filters, Canvas)),
    );
    app.add_systems(PostUpdate, systems.chain().in_set(LevelSystems::Dress));
}

/// On whatever shows and hides with the sky.
#[derive(Component)]
pub(in crate::stage) struct InTheSky;

/// One mesh of the shell with this number.
#[derive(Component)]
struct ShellPart(usize);

const PROGRAM: Program = Program {
    shader: SCENE_SHADER,
    vertex: "sky",
    fragment: "sky_shell",
    depth: Depth::Test,
    blend: Blend::Premultiplied,
};

/// Odd numbers, so that something can come between two shells.
pub(in crate::stage) fn order_of_shell(shell: usize) -> usize {
    2 * shell + 1
}

fn spawn(current: CurrentScene, old: Query<Entity, With<SkyShell>>, mut cache: AssetCache, mut commands: Commands) {
    let scene = current.get();
    for shell in &old {
        commands.entity(shell).despawn();
    }
    for number in 0..scene.level.sky.len() {
        let name = Name::new(format!("sky shell {number}"));
        let shell = commands
            .spawn((SkyShell(number), name, InTheSky, Visibility::Hidden, GlobalTransform::IDENTITY, current.parent()))
            .id();
        for (index, part) in cache.parts(scene.level, MeshKey::new(number, Piece::SkyShell)).iter().enumerate() {
            let material = cache.material(PROGRAM, part.binding, scene.view.style.filter);
            let order = DrawOrder::single(Pass::Sky, order_of_shell(number), index);
            let draw =
                (Mesh3d(part.mesh.clone()), MeshMaterial3d(material), order, ShellPart(number), NoFrustumCulling);
            if index == 0 {
                commands.entity(shell).insert(draw);
            } else {
                commands.spawn((Name::new("part"), draw, ChildOf(shell)));
            }
        }
    }
}

fn turn(current: CurrentScene, mut parts: Query<(&ShellPart, &mut GlobalTransform)>) {
    let scene = current.get();
    for (part, mut transform) in &mut parts {
        let turn = scene.level.sky[part.0].rotation(scene.view.time * TICKS_PER_SECOND);
        let turn = if scene.view.layers.has(Layer::SkyRotation) { turn } else { Mat3::IDENTITY };
        transform.set_if_neq(Affine3A::from_mat3(turn).into());
    }
}

pub(in crate::stage) fn show(
    current: CurrentScene,
    canvas: Res<Canvas>,
    mut shells: Query<&mut Visibility, With<InTheSky>>,
) {
    let scene = current.get();
    let is_shown = scene.view.layers.has(Layer::Sky) && scene.is_in_the_open() && !canvas.is_transparent;
    for mut visibility in &mut shells {
        visibility.set_if_neq(shown_if(is_shown));
    }
}
