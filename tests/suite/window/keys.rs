//! Shortcuts on other keyboards than a US one.

use egui::{Key, Modifiers};
use racview::internal::viewer::actions::{Action, KeyLayout};
use racview::internal::viewer::command::ViewerState;

use super::Window;
use crate::analysis::walls;

impl Window {
    /// `key` is what is printed on it, and `position` what a US keyboard has there.
    fn strike(&mut self, key: Key, position: Key, modifiers: Modifiers) {
        for pressed in [true, false] {
            self.harness.event(egui::Event::Key {
                key,
                physical_key: Some(position),
                pressed,
                repeat: false,
                modifiers,
            });
        }
        self.settle();
    }

    fn is_frozen(&self) -> bool {
        self.view().occlusion.frozen_at.is_some()
    }
}

#[test]
fn on_a_german_keyboard_letters_and_plus_go_by_what_is_printed() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::in_the_halls(folder.path(), &walls::sound());
    window.strike(Key::Y, Key::Z, Modifiers::NONE);
    assert!(!window.is_frozen());
    window.strike(Key::Z, Key::Y, Modifiers::NONE);
    assert!(window.is_frozen());
    window.strike(Key::Plus, Key::CloseBracket, Modifiers::COMMAND);
    window.strike(Key::Equals, Key::Num0, Modifiers::COMMAND | Modifiers::SHIFT);
    assert_eq!(window.world().settings().scale, 1.25);
}

#[test]
fn on_a_french_keyboard_flying_wins_and_freezing_moves_over() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::in_the_halls(folder.path(), &walls::sound());
    window.harness.state_mut().world_mut().resource_mut::<KeyLayout>().learn('W', 'z');
    window.strike(Key::Z, Key::W, Modifiers::NONE);
    assert!(!window.is_frozen());
    window.strike(Key::W, Key::Z, Modifiers::NONE);
    assert!(window.is_frozen());
    window.press(Modifiers::NONE, Key::F1);
    window.assert_shows("Z Q S D");
    assert_eq!(window.get::<KeyLayout>().label(&window.harness.ctx, Action::Freeze.entry().shortcut.unwrap()), "W");
}

#[test]
fn a_russian_keyboard_keeps_its_latin_labels_and_a_mac_says_cmd() {
    let (mut layout, context) = (KeyLayout::default(), egui::Context::default());
    layout.learn('W', 'ц');
    assert_eq!(layout.flying_keys(), "W A S D");
    context.set_os(egui::os::OperatingSystem::Mac);
    assert_eq!(layout.label(&context, Action::Open.entry().shortcut.unwrap()), "Cmd+O");
}

#[test]
fn a_plus_that_is_let_go_after_shift_works_again() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::in_the_halls(folder.path(), &walls::sound());
    for (key, pressed) in [(Key::Plus, true), (Key::Equals, false)].repeat(2) {
        let modifiers = Modifiers::COMMAND;
        window.harness.event(egui::Event::Key {
            key,
            physical_key: Some(Key::Equals),
            pressed,
            repeat: false,
            modifiers,
        });
        window.settle();
    }
    assert_eq!(window.world().settings().scale, 1.25);
}
