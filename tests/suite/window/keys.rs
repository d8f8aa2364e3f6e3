//! Who has the keyboard, and shortcuts on other keyboards than a US one.

use egui::{Key, Modifiers};
use racview::internal::viewer::actions::keyboard::Keyboard;
use racview::internal::viewer::actions::{Action, KeyLayout};
use racview::internal::viewer::command::ViewerState;

use super::{Window, in_the_halls};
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

    fn keys_fly(&self) -> bool {
        self.get::<Keyboard>().is_for_flying()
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

#[test]
fn after_tab_a_flying_key_still_flies_and_presses_no_button() {
    let (mut window, _folder) = in_the_halls(&walls::sound());
    window.key(Key::Tab);
    window.strike(Key::W, Key::W, Modifiers::NONE);
    assert!(window.keys_fly());
    assert_eq!(window.harness.ctx.memory(|memory| memory.focused()), None);
}

#[test]
fn typing_after_a_mistyped_path_does_not_fly() {
    let (mut window, folder) = in_the_halls(&walls::sound());
    window.ctrl(Key::L);
    window.enter_path(folder.path().join("typo.iso"));
    assert!(!window.keys_fly());
}

#[test]
fn the_arrows_in_a_list_do_not_fly_until_escape_leaves_it() {
    let (mut window, _folder) = in_the_halls(&walls::sound());
    window.click("Ties buildings");
    assert!(!window.keys_fly());
    window.key(Key::Escape);
    assert!(window.keys_fly());
}
