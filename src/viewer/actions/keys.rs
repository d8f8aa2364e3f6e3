//! From key presses to actions, on any keyboard layout.
//!
//! The keys that move the camera go by their position, and shortcuts by their letter. Where a layout puts a shortcut's
//! letter on a movement key, as French does with Z, that shortcut goes by its position on a US keyboard.

use std::collections::BTreeMap;

use bevy::prelude::Resource;
use egui::{Key, KeyboardShortcut};

use super::list::{Action, entries};

/// By their letters on a US keyboard.
const MOVEMENT: [char; 6] = ['W', 'A', 'S', 'D', 'Q', 'E'];
/// French and Belgian keyboards swap these.
const AZERTY: [(char, char); 4] = [('W', 'Z'), ('Z', 'W'), ('A', 'Q'), ('Q', 'A')];

/// Who the keyboard is for.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Audience {
    #[default]
    View,
    /// A text field or a menu, which leaves over the keys that cannot be meant for it.
    Field,
    Dialog,
}

/// The letters that differ from a US keyboard's, by the US letter of their key.
#[derive(Resource, Default)]
pub struct KeyLayout(BTreeMap<char, char>);

fn letter_of(key: Key) -> Option<char> {
    key.name().parse().ok().filter(char::is_ascii_alphabetic)
}

impl KeyLayout {
    /// Keys of other alphabets carry their US letters too, so those stay.
    pub fn learn(&mut self, us_letter: char, letter: char) {
        let letter = if letter.is_ascii_alphabetic() { letter.to_ascii_uppercase() } else { us_letter };
        if self.letter_at(us_letter) == letter {
            return;
        }
        if AZERTY.contains(&(us_letter, letter)) {
            self.0.extend(AZERTY);
        } else if AZERTY.contains(&(us_letter, self.letter_at(us_letter))) {
            self.0.clear();
        }
        self.0.insert(us_letter, letter);
    }

    pub fn letter_at(&self, us_letter: char) -> char {
        self.0.get(&us_letter).copied().unwrap_or(us_letter)
    }

    /// Such as `W A S D`.
    pub fn flying_keys(&self) -> String {
        ['W', 'A', 'S', 'D'].map(|us_letter| self.letter_at(us_letter).to_string()).join(" ")
    }

    fn is_on_a_movement_key(&self, letter: char) -> bool {
        MOVEMENT.iter().any(|&us_letter| self.letter_at(us_letter) == letter)
    }

    pub fn label(&self, context: &egui::Context, shortcut: KeyboardShortcut) -> String {
        match letter_of(shortcut.logical_key) {
            Some(letter) if shortcut.modifiers.is_none() && self.is_on_a_movement_key(letter) => {
                self.letter_at(letter).to_string()
            }
            _ => shortcut.format(&egui::ModifierNames::NAMES, context.os().is_mac()),
        }
    }

    /// The key that a press stands for among the shortcuts.
    fn meaning(&self, key: Key, position: Option<Key>, modifiers: egui::Modifiers) -> Option<KeyboardShortcut> {
        let bare_letter = if modifiers.is_none() { position.and_then(letter_of) } else { None };
        Some(match bare_letter {
            Some(us_letter) if MOVEMENT.contains(&us_letter) => return None,
            Some(us_letter) if self.is_on_a_movement_key(us_letter) => KeyboardShortcut::new(modifiers, position?),
            // Some layouts need Shift for a plus, and others for an equals sign.
            _ if matches!(key, Key::Plus | Key::Equals) => {
                KeyboardShortcut::new(egui::Modifiers { shift: false, ..modifiers }, Key::Plus)
            }
            _ => KeyboardShortcut::new(modifiers, key),
        })
    }

    /// The actions whose keys went down.
    pub(super) fn pressed(&self, context: &egui::Context, audience: Audience) -> Vec<Action> {
        let action = |event: &egui::Event| {
            let &egui::Event::Key { key, physical_key, pressed: true, repeat, modifiers } = event else {
                return None;
            };
            // A plus that is let go after Shift is released as another key, so its next press counts as a repeat.
            if repeat && !matches!(key, Key::Plus | Key::Equals | Key::Minus) {
                return None;
            }
            let KeyboardShortcut { modifiers, logical_key: key } = self.meaning(key, physical_key, modifiers)?;
            let is_it =
                |shortcut: KeyboardShortcut| shortcut.logical_key == key && modifiers.matches_exact(shortcut.modifiers);
            let entry = entries().find(|entry| entry.own_shortcut().is_some_and(is_it))?;

            let is_function_key = (Key::F1..=Key::F35).contains(&key);
            let is_heard = match audience {
                Audience::View => true,
                Audience::Field => {
                    is_function_key || (modifiers.command && !matches!(key, Key::A | Key::C | Key::Z | Key::Y))
                }
                Audience::Dialog => entry.action == Action::Quit,
            };
            is_heard.then_some(entry.action)
        };
        context.input(|input| input.events.iter().filter_map(action).collect())
    }
}

/// What was pasted in this frame.
pub(super) fn pasted(context: &egui::Context) -> Option<String> {
    let is_paste = |event: &egui::Event| matches!(event, egui::Event::Key { key: Key::V, pressed: true, modifiers, .. } if modifiers.command);
    context.input(|input| {
        input.events.iter().find_map(|event| match event {
            egui::Event::Paste(text) => Some(text.clone()),
            // This is how bevy_egui delivers a paste.
            egui::Event::Text(text) if input.events.iter().any(is_paste) => Some(text.clone()),
            _ => None,
        })
    })
}

/// Whether a key that moves the camera went down in this frame.
pub(super) fn is_flying_key_pressed(context: &egui::Context) -> bool {
    let flies = |event: &egui::Event| {
        let &egui::Event::Key { key, physical_key, pressed: true, .. } = event else { return false };
        letter_of(physical_key.unwrap_or(key)).is_some_and(|letter| MOVEMENT.contains(&letter))
    };
    context.input(|input| input.events.iter().any(flies))
}
