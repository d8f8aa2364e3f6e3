//! bevy_egui gives every key of a frame the modifiers that are down at its end. In a slow frame that turns a quick
//! Ctrl+O into O, so the modifiers are set here instead, as they were at the frame's first press.

use bevy::input::ButtonState;
use bevy::input::keyboard::Key;
use bevy::prelude::*;
use bevy::window::WindowEvent;
use bevy_egui::input::ModifierKeysState;
use bevy_egui::{EguiGlobalSettings, EguiInputSet};

pub(super) fn plugin(app: &mut App) {
    app.world_mut().resource_mut::<EguiGlobalSettings>().input_system_settings.run_write_modifiers_keys_state_system =
        false;
    app.add_systems(PreUpdate, track.in_set(EguiInputSet::InitReading));
}

fn track(mut events: MessageReader<WindowEvent>, mut held: Local<[bool; 4]>, mut state: ResMut<ModifierKeysState>) {
    const MODIFIERS: [Key; 4] = [Key::Shift, Key::Control, Key::Alt, Key::Super];
    let mut at_first_press = None;
    for event in events.read() {
        match event {
            WindowEvent::KeyboardInput(input) => match MODIFIERS.iter().position(|key| *key == input.logical_key) {
                Some(modifier) => held[modifier] = input.state.is_pressed(),
                None => at_first_press = at_first_press.or(input.state.is_pressed().then_some(*held)),
            },
            WindowEvent::MouseButtonInput(input) if input.state == ButtonState::Released => {
                at_first_press = at_first_press.or(Some(*held));
            }
            WindowEvent::KeyboardFocusLost(_) => *held = [false; 4],
            _ => {}
        }
    }
    [state.shift, state.ctrl, state.alt, state.win] = at_first_press.unwrap_or(*held);
}
