//! Orbiting. The orbit's own camera draws nothing: it only works out how the mouse moves the view's.

use bevy::prelude::*;
use bevy_panorbit_camera::{ActiveCameraData, PanOrbitCamera, PanOrbitCameraPlugin, PanOrbitCameraSystemSet};

use super::pointer::{Pointer, Tracking};
use crate::stage::{LevelSystems, LevelView};
use crate::view;
use crate::viewer::camera::controls::{camera_of_orbit, orbit_at};
use crate::viewer::camera::navigation::Navigation;
use crate::viewer::commands::Navigate;
use crate::viewer::viewport::size::Viewport;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(PanOrbitCameraPlugin)
        .add_systems(Startup, |mut commands: Commands| {
            _ = commands.spawn((orbit_at(default()), Lent(None), Camera { is_active: false, ..default() }))
        })
        .add_systems(Update, lend.after(Tracking))
        .add_systems(PostUpdate, take_back.after(PanOrbitCameraSystemSet).before(LevelSystems::Load));
}

/// The camera that was handed to the orbit in this frame.
#[derive(Component)]
struct Lent(Option<view::Camera>);

fn lend(
    (view, navigation, pointer, viewport): (Res<LevelView>, Res<Navigation>, Res<Pointer>, Res<Viewport>),
    orbit: Single<(Entity, &mut PanOrbitCamera, &mut Transform, &mut Lent)>,
    mut active: ResMut<ActiveCameraData>,
) {
    let (entity, mut orbit, mut transform, mut lent) = orbit.into_inner();
    lent.0 =
        Some(view.0.camera).filter(|_| navigation.is_orbiting() && (pointer.drag.is_some() || pointer.wheel != 0.0));
    *active = ActiveCameraData {
        entity: lent.0.map(|_| entity),
        viewport_size: Some(viewport.size()),
        window_size: Some(viewport.size()),
        manual: true,
    };
    if let Some(camera) = lent.0 {
        (*orbit, *transform) = orbit_at(camera);
        orbit.button_orbit = pointer
            .drag
            .map(|drag| drag.button)
            .filter(|&button| button == MouseButton::Left)
            .unwrap_or(MouseButton::Right);
    }
}

fn take_back(orbit: Single<(&PanOrbitCamera, &Transform, &Lent)>, mut commands: Commands) {
    let (orbit, transform, lent) = *orbit;
    if let Some(camera) = lent.0.and_then(|camera| camera_of_orbit(orbit, transform, camera)) {
        commands.trigger(Navigate::Steer(camera));
    }
}
