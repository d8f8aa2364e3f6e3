//! Flying, orbiting and moving about a map.

use bevy::input::ButtonState;
use bevy::input::mouse::MouseScrollUnit;
use bevy::prelude::*;
use bevy::window::WindowEvent;
use bevy_egui::EguiContexts;
use bevy_panorbit_camera::{ActiveCameraData, PanOrbitCamera, PanOrbitCameraPlugin};

use super::session::SPEED_RANGE;
use super::{Session, ViewerSystems};
use crate::view::Camera as ViewCamera;

const RADIANS_PER_POINT: f32 = 0.004;
/// A press that moves no further than this, in points, is a click.
const CLICK_SLACK: f32 = 6.0;
const BOOST: f32 = 5.0;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(PanOrbitCameraPlugin)
        .init_resource::<Pointer>()
        .add_systems(Startup, spawn_orbit)
        .add_systems(Update, (track_pointer, steer, lend_to_orbit).chain().in_set(ViewerSystems::Move))
        .add_systems(Last, follow_orbit.in_set(ViewerSystems::Follow));
}

#[derive(Resource, Default)]
struct Pointer {
    position: Vec2,
    is_over_view: bool,
    /// The button that went down in the view, and where. The place is forgotten once it is a drag.
    held: Option<(MouseButton, Option<Vec2>)>,
    /// This frame's.
    drag: Option<(MouseButton, Vec2)>,
    wheel: f32,
}

/// Events are taken in order, so that a move before a press is no drag even when a slow frame holds both.
fn track_pointer(
    mut events: MessageReader<WindowEvent>,
    mut pointer: ResMut<Pointer>,
    mut contexts: EguiContexts,
    session: Res<Session>,
) -> Result {
    let context = contexts.ctx_mut()?;
    (pointer.drag, pointer.wheel) = (None, 0.0);
    for event in events.read() {
        if let WindowEvent::CursorMoved(moved) = event {
            let from = std::mem::replace(&mut pointer.position, moved.position);
            let is_drag =
                |(_, start): &(_, Option<Vec2>)| start.is_none_or(|at| at.distance(moved.position) > CLICK_SLACK);
            if let Some((button, start)) = pointer.held.filter(is_drag) {
                let so_far = pointer.drag.map_or(Vec2::ZERO, |(_, by)| by);
                pointer.drag = Some((button, so_far + moved.position - start.unwrap_or(from)));
                pointer.held = Some((button, None));
            }
        }
        let point = egui::Pos2::from((pointer.position / session.settings.interface_scale()).to_array());
        let is_covered = context.layer_id_at(point).is_some_and(|layer| layer.order != egui::Order::Background);
        // The handles that resize the panels reach a little into the view.
        pointer.is_over_view = session.viewport.rect.shrink(5.0).contains(point) && !is_covered;
        match event {
            WindowEvent::MouseButtonInput(input) if input.state == ButtonState::Released => pointer.held = None,
            WindowEvent::MouseButtonInput(input) if pointer.is_over_view => {
                pointer.held = Some((input.button, Some(pointer.position)));
                context.memory_mut(|memory| memory.stop_text_input());
            }
            WindowEvent::MouseWheel(wheel) if pointer.is_over_view => {
                pointer.wheel += if wheel.unit == MouseScrollUnit::Line { wheel.y } else { wheel.y / 40.0 };
            }
            _ => {}
        }
    }
    Ok(())
}

/// Right, forward and up, by the keys' physical places.
fn wanted_direction(keys: &ButtonInput<KeyCode>) -> Vec3 {
    use KeyCode::*;
    let shortcuts = [ControlLeft, ControlRight, AltLeft, AltRight, SuperLeft, SuperRight];
    if keys.any_pressed(shortcuts) || keys.any_just_released(shortcuts) {
        return Vec3::ZERO;
    }
    // A tap can begin and end within one slow frame.
    let held = |codes: [KeyCode; 2]| f32::from(keys.any_pressed(codes) || keys.any_just_pressed(codes));
    Vec3::new(
        held([KeyD, ArrowRight]) - held([KeyA, ArrowLeft]),
        held([KeyW, ArrowUp]) - held([KeyS, ArrowDown]),
        held([KeyE, Space]) - held([KeyQ, KeyQ]),
    )
}

fn steer(
    mut session: ResMut<Session>,
    pointer: Res<Pointer>,
    keys: Res<ButtonInput<KeyCode>>,
    mut contexts: EguiContexts,
    time: Res<Time<Real>>,
) -> Result {
    let is_typing = contexts.ctx_mut()?.egui_wants_keyboard_input();
    let direction = if is_typing || session.stage.is_none() { Vec3::ZERO } else { wanted_direction(&keys) };
    // The time since the last frame is the whole of a rest, when there was one.
    let seconds = if session.is_flying { time.delta_secs().min(0.25) } else { 1.0 / 60.0 };
    let boost = if keys.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight]) { BOOST } else { 1.0 };
    let step = direction.normalize_or_zero() * seconds * boost;
    session.is_flying = direction != Vec3::ZERO;
    session.is_orbiting &= !session.is_flying;

    let mut camera = session.view.camera;
    let height = session.viewport.rect.height().max(1.0) * session.settings.interface_scale();
    let slide = |camera: ViewCamera, by: Vec2| {
        camera.moved(
            (camera.up() * by.y - camera.right() * by.x) * 2.0 * camera.half_height_at(camera.distance()) / height,
        )
    };
    if let Some(units) = camera.ortho {
        camera = slide(camera, pointer.drag.map_or(Vec2::ZERO, |(_, by)| by) + Vec2::new(-step.x, step.y) * height);
        camera = camera.moved(camera.forward() * -step.z * session.settings.speed());
        camera.ortho = Some(units * 0.85_f32.powf(pointer.wheel));
    } else if !session.is_orbiting {
        if pointer.wheel != 0.0 {
            let speed = session.settings.speed() * 1.25_f32.powf(pointer.wheel);
            session.settings.fly_speed = speed.clamp(*SPEED_RANGE.start(), *SPEED_RANGE.end());
        }
        camera = match pointer.drag {
            Some((MouseButton::Middle, by)) => slide(camera, by),
            Some((_, by)) => camera.turned(Vec2::new(by.x, -by.y) * RADIANS_PER_POINT * camera.fov / 60.0),
            None => camera,
        };
        camera = camera
            .moved((camera.right() * step.x + camera.forward() * step.y + Vec3::Z * step.z) * session.settings.speed());
    }
    session.move_camera(camera);
    Ok(())
}

/// Bevy has Y up. This and its inverse are the only places where its axes appear.
fn to_bevy(point: Vec3) -> Vec3 {
    Vec3::new(point.x, point.z, -point.y)
}

fn from_bevy(point: Vec3) -> Vec3 {
    Vec3::new(point.x, -point.z, point.y)
}

/// The orbit's targets as they were handed over this frame.
#[derive(Component, Default, PartialEq)]
struct Lent(Vec3, [f32; 3]);

impl Lent {
    fn of(orbit: &PanOrbitCamera) -> Self {
        Self(orbit.target_focus, [orbit.target_yaw, orbit.target_pitch, orbit.target_radius])
    }
}

/// It draws nothing: it only works out how the mouse moves an orbit.
fn spawn_orbit(mut commands: Commands) {
    let orbit = PanOrbitCamera {
        orbit_smoothness: 0.0,
        pan_smoothness: 0.0,
        zoom_smoothness: 0.0,
        orbit_sensitivity: 0.7,
        pitch_lower_limit: Some(-1.56),
        pitch_upper_limit: Some(1.56),
        button_pan: MouseButton::Middle,
        initialized: true,
        ..default()
    };
    commands.spawn((orbit, Lent::default(), Camera { is_active: false, ..default() }));
}

fn lend_to_orbit(
    session: Res<Session>,
    pointer: Res<Pointer>,
    orbit: Single<(Entity, &mut PanOrbitCamera, &mut Transform, &mut Lent)>,
    mut active: ResMut<ActiveCameraData>,
) {
    let ((entity, mut orbit, mut transform, mut lent), camera) = (orbit.into_inner(), session.view.camera);
    let size = Some(Vec2::from(<[f32; 2]>::from(session.viewport.rect.size())).max(Vec2::ONE));
    let is_wanted = session.is_orbiting && camera.ortho.is_none() && (pointer.drag.is_some() || pointer.wheel != 0.0);
    *active =
        ActiveCameraData { entity: is_wanted.then_some(entity), viewport_size: size, window_size: size, manual: true };

    let (focus, back) = (to_bevy(camera.look_at), to_bevy(-camera.forward()));
    *transform = Transform::from_translation(to_bevy(camera.eye)).looking_at(focus, Vec3::Y);
    (orbit.target_yaw, orbit.target_pitch) = (back.x.atan2(back.z), back.y.clamp(-1.0, 1.0).asin().clamp(-1.56, 1.56));
    (orbit.focus, orbit.target_focus, orbit.target_radius) =
        (focus, focus, camera.distance().max(orbit.zoom_lower_limit));
    (orbit.yaw, orbit.pitch, orbit.radius) =
        (Some(orbit.target_yaw), Some(orbit.target_pitch), Some(orbit.target_radius));
    orbit.button_orbit =
        if matches!(pointer.drag, Some((MouseButton::Left, _))) { MouseButton::Left } else { MouseButton::Right };
    *lent = Lent::of(&orbit);
}

fn follow_orbit(mut session: ResMut<Session>, orbit: Single<(&PanOrbitCamera, &Transform, &Lent)>) {
    let (orbit, transform, lent) = *orbit;
    if Lent::of(orbit) != *lent {
        let camera = ViewCamera {
            eye: from_bevy(transform.translation),
            look_at: from_bevy(orbit.focus),
            ..session.view.camera
        };
        session.move_camera(camera);
    }
}
