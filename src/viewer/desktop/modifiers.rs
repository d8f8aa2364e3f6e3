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
    /// What the desktop last said is down, until the waiting keys have caught up with it.
    reported: Option<[bool; 4]>,
    /// `None` is a click, which is not delayed but has modifiers too.
    waiting: VecDeque<Option<KeyboardInput>>,
}

fn pace(
    mut events: MessageReader<WindowEvent>,
    mut raw_events: MessageReader<bevy::winit::RawWinitWindowEvent>,
    mut keyboard: Local<Keyboard>,
    mut keys: ResMut<Messages<KeyboardInput>>,
    mut state: ResMut<ModifierKeysState>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let Keyboard { held, waiting, reported } = &mut *keyboard;
    let mut has_lost_focus = false;
    for event in events.read() {
        match event {
            WindowEvent::KeyboardInput(input) => waiting.push_back(Some(input.clone())),
            WindowEvent::MouseButtonInput(input) if !input.state.is_pressed() => waiting.push_back(None),
            WindowEvent::KeyboardFocusLost(_) => has_lost_focus = true,
            WindowEvent::WindowFocused(change) if !change.focused => has_lost_focus = true,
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
        keys.write_batch(
            waiting.pop_front().flatten().map(|input| if held[1] || held[3] { as_latin(input) } else { input }),
        );
    }
    // No release will come for what is down or waiting.
    if has_lost_focus {
        *held = [false; 4];
        waiting.clear();
    }
    // The desktop swallows some releases, as in Alt+Tab, but it always says what is down.
    for raw in raw_events.read() {
        if let winit::event::WindowEvent::ModifiersChanged(modifiers) = &raw.event {
            let down = modifiers.state();
            *reported = Some([down.shift_key(), down.control_key(), down.alt_key(), down.super_key()]);
        }
    }
    if waiting.is_empty() {
        *held = reported.take().unwrap_or(*held);
    }
    [state.shift, state.ctrl, state.alt, state.win] = of_this_frame.unwrap_or(*held);
    if !waiting.is_empty() {
        redraw.write(RequestRedraw);
    }
}

/// With Ctrl, a key of another alphabet stands for the Latin letter that shares it, so that copying and pasting work.
fn as_latin(mut input: KeyboardInput) -> KeyboardInput {
    let latin =
        [(KeyCode::KeyA, "a"), (KeyCode::KeyC, "c"), (KeyCode::KeyV, "v"), (KeyCode::KeyX, "x"), (KeyCode::KeyZ, "z")];
    let is_foreign = matches!(&input.logical_key, Key::Character(text) if !text.is_ascii());
    if let Some((_, letter)) = latin.iter().find(|(code, _)| is_foreign && *code == input.key_code) {
        input.logical_key = Key::Character((*letter).into());
    }
    input
}
