//! bevy_egui gives every key of a frame the modifiers that are down at its end. In a slow frame that turns a quick
//! Ctrl+O into O. So the modifiers are set here, and a key with different ones waits for the next frame.

use std::collections::VecDeque;

use bevy::input::InputSystems;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;
use bevy::window::{RequestRedraw, WindowEvent};
use bevy_egui::EguiGlobalSettings;
use bevy_egui::input::ModifierKeysState;

const MODIFIERS: [Key; 4] = [Key::Shift, Key::Control, Key::Alt, Key::Super];

pub(super) fn plugin(app: &mut App) {
    app.world_mut().resource_mut::<EguiGlobalSettings>().input_system_settings.run_write_modifiers_keys_state_system =
        false;
    app.add_systems(PreUpdate, pace.before(InputSystems));
}

#[derive(Default)]
struct Keyboard {
    held: [bool; 4],
    /// `None` is a click, which is not delayed but has modifiers too.
    waiting: VecDeque<Option<KeyboardInput>>,
}

fn pace(
    mut events: MessageReader<WindowEvent>,
    mut keyboard: Local<Keyboard>,
    mut keys: ResMut<Messages<KeyboardInput>>,
    mut state: ResMut<ModifierKeysState>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let Keyboard { held, waiting } = &mut *keyboard;
    let mut has_lost_focus = false;
    for event in events.read() {
        match event {
            WindowEvent::KeyboardInput(input) => waiting.push_back(Some(input.clone())),
            WindowEvent::MouseButtonInput(input) if !input.state.is_pressed() => waiting.push_back(None),
            WindowEvent::KeyboardFocusLost(_) => has_lost_focus = true,
            _ => {}
        }
    }
    keys.clear();
    let mut of_this_frame = None;
    while let Some(input) = waiting.front() {
        let is_press = input.as_ref().is_none_or(|input| input.state.is_pressed());
        match input.as_ref().and_then(|input| MODIFIERS.iter().position(|key| *key == input.logical_key)) {
            Some(modifier) => held[modifier] = is_press,
            None if is_press && of_this_frame.get_or_insert(*held) != held => break,
            None => {}
        }
        keys.write_batch(waiting.pop_front().flatten());
    }
    // No release will come for what is down or waiting.
    if has_lost_focus {
        *held = [false; 4];
        waiting.clear();
    }
    [state.shift, state.ctrl, state.alt, state.win] = of_this_frame.unwrap_or(*held);
    if !waiting.is_empty() {
        redraw.write(RequestRedraw);
    }
}
