//! Flying, and moving about a map, by the keys, the pointer and a gamepad.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::input::ModifierKeysState;

use super::pointer::{Pointer, Tracking};
use crate::stage::LevelView;
use crate::viewer::actions::Action;
use crate::viewer::actions::keyboard::Keyboard;
use crate::viewer::camera::controls::Controls;
use crate::viewer::command::send;
use crate::viewer::viewport::Clocks;

const BOOST: f32 = 5.0;
/// A stick's full tilt turns the view as far in a second as this many points of dragging.
const STICK_POINTS: f32 = 600.0;
const DEAD_ZONE: f32 = 0.15;
/// The first frame of a flight follows a rest of any length, so it counts as this long.
const FIRST_STEP_SECONDS: f32 = 1.0 / 60.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Steering>().add_systems(Update, (steer.after(Tracking), press_buttons));
}

#[derive(Resource, Default)]
pub(super) struct Steering {
    /// Whether a key or a stick is held, so that frames must keep coming.
    pub is_moving: bool,
}

#[derive(SystemParam)]
struct Devices<'w, 's> {
    pointer: Res<'w, Pointer>,
    keys: Res<'w, ButtonInput<KeyCode>>,
    keyboard: Res<'w, Keyboard>,
    modifiers: Res<'w, ModifierKeysState>,
    gamepads: Query<'w, 's, &'static Gamepad>,
}

impl Devices<'_, '_> {
    /// Right, forward and up, by the keys' physical places.
    fn key_direction(&self) -> Vec3 {
        use KeyCode::*;
        let Self { keys, modifiers, .. } = self;
        let is_a_shortcut = modifiers.ctrl
            || modifiers.alt
            || modifiers.win
            || keys.any_just_released([ControlLeft, ControlRight, AltLeft, AltRight, SuperLeft, SuperRight]);
        if is_a_shortcut || !self.keyboard.is_for_flying() {
            return Vec3::ZERO;
        }
        // A tap can begin and end within one slow frame.
        let held = |codes: [KeyCode; 2]| f32::from(keys.any_pressed(codes) || keys.any_just_pressed(codes));
        let right = held([KeyD, ArrowRight]) - held([KeyA, ArrowLeft]);
        let forward = held([KeyW, ArrowUp]) - held([KeyS, ArrowDown]);
        Vec3::new(right, forward, held([KeyE, Space]) - held([KeyQ, KeyQ])).normalize_or_zero()
    }
}

fn steer(
    devices: Devices,
    (view, time): (Res<LevelView>, Res<Time<Real>>),
    mut contexts: EguiContexts,
    mut steering: ResMut<Steering>,
    mut commands: Commands,
) -> Result {
    let (mut direction, mut turn, mut is_fast) = (devices.key_direction(), Vec2::ZERO, devices.modifiers.shift);
    for gamepad in &devices.gamepads {
        let tilt = |stick: Vec2| if stick.length() > DEAD_ZONE { stick } else { Vec2::ZERO };
        let trigger = |button| gamepad.get(button).unwrap_or(0.0);
        direction += tilt(gamepad.left_stick())
            .extend(trigger(GamepadButton::RightTrigger2) - trigger(GamepadButton::LeftTrigger2));
        turn += tilt(gamepad.right_stick()) * Vec2::new(1.0, -1.0);
        is_fast |= gamepad.pressed(GamepadButton::RightTrigger);
    }
    let seconds = if steering.is_moving { Clocks::step(&time) } else { FIRST_STEP_SECONDS };
    steering.is_moving = direction != Vec3::ZERO || turn != Vec2::ZERO;

    let moves = &devices.pointer.moves;
    let mut controls = Controls {
        look: turn * STICK_POINTS * seconds,
        step: direction * seconds * if is_fast { BOOST } else { 1.0 },
        zoom: moves.pinch,
        wheel: moves.wheel,
        ..default()
    };
    match moves.drag {
        Some(drag) if view.0.camera.ortho.is_some() || drag.button == MouseButton::Middle => {
            controls.slide = drag.by / contexts.ctx_mut()?.zoom_factor();
        }
        Some(drag) => controls.look += drag.by,
        None => {}
    }
    if controls != Controls::default() {
        controls.is_holding = devices.pointer.is_pressed();
        commands.queue(move |world: &mut World| send(world, controls));
    }
    Ok(())
}

fn press_buttons(gamepads: Query<&Gamepad>, mut commands: Commands) {
    let actions = [
        (GamepadButton::South, Action::Occlusion),
        (GamepadButton::East, Action::Freeze),
        (GamepadButton::North, Action::Reveal),
        (GamepadButton::West, Action::Bookmark),
        (GamepadButton::Select, Action::Screenshot),
    ];
    for (button, action) in actions {
        if gamepads.iter().any(|gamepad| gamepad.just_pressed(button)) {
            commands.queue(move |world: &mut World| send(world, action));
        }
    }
}
