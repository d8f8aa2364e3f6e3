//! Finds out which letters are on the keys that move the camera: from X11 where it says, and else as they are pressed.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;

use crate::viewer::actions::KeyLayout;

/// Each with its letter on a US keyboard, and X11's number for it.
const PLACES: [(KeyCode, char, u8); 7] = [
    (KeyCode::KeyW, 'W', 25),
    (KeyCode::KeyA, 'A', 38),
    (KeyCode::KeyS, 'S', 39),
    (KeyCode::KeyD, 'D', 40),
    (KeyCode::KeyQ, 'Q', 24),
    (KeyCode::KeyE, 'E', 26),
    (KeyCode::KeyZ, 'Z', 52),
];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, learn);
    #[cfg(target_os = "linux")]
    app.add_systems(Update, ask_x11);
}

fn learn(mut inputs: MessageReader<KeyboardInput>, mut layout: ResMut<KeyLayout>) {
    for input in inputs.read() {
        let place = PLACES.iter().find(|(code, ..)| *code == input.key_code);
        if let (Some(&(_, place, _)), Key::Character(text)) = (place, &input.logical_key)
            && let Some(letter) = text.chars().next()
        {
            layout.learn(place, letter);
        }
    }
}

/// Again whenever the window gets the focus, since the layout may have been switched meanwhile.
#[cfg(target_os = "linux")]
fn ask_x11(
    mut focus: MessageReader<bevy::window::WindowFocused>,
    mut has_asked: Local<bool>,
    mut layout: ResMut<KeyLayout>,
) {
    use x11rb::protocol::xproto::ConnectionExt;
    if !focus.read().any(|change| change.focused) && std::mem::replace(&mut *has_asked, true) {
        return;
    }
    let Ok((connection, _)) = x11rb::connect(None) else { return };
    for (_, place, code) in PLACES {
        let symbols = connection
            .get_keyboard_mapping(code, 1)
            .ok()
            .and_then(|asked| asked.reply().ok())
            .map(|reply| reply.keysyms);
        // The symbols of Latin letters are their ASCII codes.
        if let Some(letter) = symbols.and_then(|symbols| u8::try_from(*symbols.first()?).ok()) {
            layout.learn(place, letter.into());
        }
    }
}
