//! Flying, and moving about a map, by the keys, the pointer and a gamepad.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::input::ModifierKeysState;

use super::pointer::{Pointer, Tracking};
use crate::stage::LevelView;
use crate::viewer::actions::list::{Action, perform};
use crate::viewer::camera::controls::Controls;
use crate::viewer::camera::navigation::Navigation;
use crate::viewer::commands::{Bookmark, Navigate};
use crate::viewer::levels::loading::Opened;
use crate::viewer::settings::preferences::Preferences;
use crate::viewer::settings::stored::SPEED_RANGE;
use crate::viewer::viewport::size::Viewport;

const BOOST: f32 = 5.0;
/// A stick's full tilt turns the view as far in a second as this many points of dragging.
const STICK_POINTS: f32 = 600.0;
const DEAD_ZONE: f32 = 0.15;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Steering>().add_systems(Update, (steer.after(Tracking), press_buttons));
}

#[derive(Resource, Default)]
pub(super) struct Steering {
    is_moving: bool,
}

impl Steering {
    /// Whether a key or a stick is held, so that frames must keep coming.
    pub fn is_moving(&self) -> bool {
        self.is_moving
    }
}

/// Right, forward and up, by the keys' physical places.
fn wanted_direction(keys: &ButtonInput<KeyCode>) -> Vec3 {
    use KeyCode::*;
    if keys.any_just_released([ControlLeft, ControlRight, AltLeft, AltRight, SuperLeft, SuperRight]) {
        return Vec3::ZERO;
    }
    // A tap can begin and end within one slow frame.
    let held = |codes: [KeyCode; 2]| f32::from(keys.any_pressed(codes) || keys.any_just_pressed(codes));
    let direction = Vec3::new(
        held([KeyD, ArrowRight]) - held([KeyA, ArrowLeft]),
        held([KeyW, ArrowUp]) - held([KeyS, ArrowDown]),
        held([KeyE, Space]) - held([KeyQ, KeyQ]),
    );
    direction.normalize_or_zero()
}

fn steer(
    (opened, view, navigation, preferences, viewport): (
        Res<Opened>,
        Res<LevelView>,
        Res<Navigation>,
        Res<Preferences>,
        Res<Viewport>,
    ),
    (pointer, keys, modifiers, time): (
        Res<Pointer>,
        Res<ButtonInput<KeyCode>>,
        Res<ModifierKeysState>,
        Res<Time<Real>>,
    ),
    gamepads: Query<&Gamepad>,
    mut contexts: EguiContexts,
    mut steering: ResMut<Steering>,
    mut commands: Commands,
) -> Result {
    let context = contexts.ctx_mut()?;
    let takes_keys = !(context.egui_wants_keyboard_input() || modifiers.ctrl || modifiers.alt || modifiers.win);
    let (mut direction, mut turn, mut is_fast) =
        (if takes_keys { wanted_direction(&keys) } else { Vec3::ZERO }, Vec2::ZERO, modifiers.shift);
    for gamepad in &gamepads {
        let tilt = |stick: Vec2| if stick.length() > DEAD_ZONE { stick } else { Vec2::ZERO };
        let trigger = |button| gamepad.get(button).unwrap_or(0.0);
        direction += tilt(gamepad.left_stick())
            .extend(trigger(GamepadButton::RightTrigger2) - trigger(GamepadButton::LeftTrigger2));
        turn += tilt(gamepad.right_stick()) * Vec2::new(1.0, -1.0);
        is_fast |= gamepad.pressed(GamepadButton::RightTrigger);
    }
    // The time since the last frame is the whole of a rest, when there was one.
    let seconds = if steering.is_moving { time.delta_secs().min(0.25) } else { 1.0 / 60.0 };
    steering.is_moving = opened.loaded().is_some() && (direction != Vec3::ZERO || turn != Vec2::ZERO);
    if steering.is_moving && navigation.is_orbiting() {
        commands.trigger(Navigate::ToggleOrbit);
    }

    let is_flat = view.0.camera.ortho.is_some();
    // Precision touchpads send a pinch as the wheel with Ctrl.
    let (wheel, pinch) = if modifiers.ctrl || is_flat {
        (0.0, pointer.pinch + 0.16 * pointer.wheel)
    } else {
        (pointer.wheel, pointer.pinch)
    };
    let (mut controls, drag) = (Controls::default(), pointer.drag.filter(|_| !navigation.is_orbiting()));
    match drag {
        Some(drag) if is_flat || drag.button == MouseButton::Middle => controls.slide = drag.by / context.zoom_factor(),
        Some(drag) => controls.look = drag.by,
        None => {}
    }
    controls.look += turn * STICK_POINTS * seconds;
    controls.step = direction * seconds * if is_fast { BOOST } else { 1.0 };
    controls.zoom = if navigation.is_orbiting() { pointer.pinch } else { pinch };
    if wheel != 0.0 && !navigation.is_orbiting() {
        commands.trigger(preferences.changed(|settings| {
            settings.fly_speed =
                (settings.speed() * 1.25_f32.powf(wheel)).clamp(*SPEED_RANGE.start(), *SPEED_RANGE.end())
        }));
    }
    if controls != Controls::default() {
        commands.trigger(Navigate::Steer(controls.apply(
            view.0.camera,
            preferences.speed(),
            viewport.size().y,
            navigation.is_orbiting(),
        )));
    }
    Ok(())
}

fn press_buttons(gamepads: Query<&Gamepad>, mut commands: Commands) {
    let actions = [
        (GamepadButton::South, Action::Occlusion),
        (GamepadButton::East, Action::Freeze),
        (GamepadButton::North, Action::Reveal),
        (GamepadButton::Select, Action::Screenshot),
    ];
    for gamepad in &gamepads {
        for (_, action) in actions.into_iter().filter(|(button, _)| gamepad.just_pressed(*button)) {
            commands.queue(move |world: &mut World| perform(action, world));
        }
        if gamepad.just_pressed(GamepadButton::West) {
            commands.trigger(Bookmark::Add { name: String::new() });
        }
    }
}
