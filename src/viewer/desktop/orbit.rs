//! Orbiting. While it lasts the level's camera is a `PanOrbitCamera`, and the view follows it.

use bevy::prelude::*;
use bevy_panorbit_camera::{ActiveCameraData, PanOrbitCamera, PanOrbitCameraPlugin, PanOrbitCameraSystemSet};

use super::pointer::{Pointer, Tracking};
use crate::stage::{LevelCamera, LevelSystems, LevelView};
use crate::viewer::camera::controls::orbit_at;
use crate::viewer::camera::{Navigate, Navigation};
use crate::viewer::command::send;
use crate::viewer::viewport::Viewport;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(PanOrbitCameraPlugin).add_systems(Update, take_hold.after(Tracking)).add_systems(
        PostUpdate,
        follow_orbit
            .after(PanOrbitCameraSystemSet)
            .before(bevy_egui::EguiPostUpdateSet::EndPass)
            .before(LevelSystems::Load),
    );
}

/// The orbit has the camera from the start of a drag to its end, so that nothing else that moves the view can fight it.
fn take_hold(
    (view, navigation, pointer, viewport): (Res<LevelView>, Res<Navigation>, Res<Pointer>, Res<Viewport>),
    camera: Single<(Entity, Has<PanOrbitCamera>), With<LevelCamera>>,
    mut active: ResMut<ActiveCameraData>,
    mut commands: Commands,
) {
    let (entity, is_held) = *camera;
    let button = if navigation.is_orbiting() { pointer.turning_button() } else { None };
    match button {
        Some(button_orbit) if !is_held => {
            _ = commands.entity(entity).insert(PanOrbitCamera { button_orbit, ..orbit_at(view.0.camera) })
        }
        None if is_held => _ = commands.entity(entity).remove::<PanOrbitCamera>(),
        _ => {}
    }
    let size = Some(viewport.size());
    active.set_if_neq(ActiveCameraData {
        entity: button.map(|_| entity),
        viewport_size: size,
        window_size: size,
        manual: true,
    });
}

fn follow_orbit(
    view: Res<LevelView>,
    orbit: Single<(&PanOrbitCamera, &Transform), Changed<Transform>>,
    mut commands: Commands,
) {
    let (orbit, transform) = *orbit;
    let camera = crate::view::Camera { eye: transform.translation, look_at: orbit.focus, ..view.0.camera };
    if camera != view.0.camera {
        commands.queue(move |world: &mut World| send(world, Navigate::Steer(camera)));
    }
}
