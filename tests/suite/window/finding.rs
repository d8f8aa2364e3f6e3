//! The palette, the object tree, the asset browser and searches of the disc.

use egui::{Key, Modifiers};
use glam::vec3;
use racview::Game;
use racview::internal::level::{Kind, ObjectId};
use racview::internal::view::Layer;

use super::{in_the_halls, the_crate, with_disc};
use crate::analysis::walls::{self, Hall};

#[test]
fn the_palette_runs_a_command() {
    let (mut window, _folder) = in_the_halls(&walls::sound());
    window.ask("what is solid");
    assert!(window.view().layers.has(Layer::Collision));
}

#[test]
fn the_palette_goes_to_an_object_a_position_and_a_level() {
    let (mut window, _folder) = with_disc(Game::Rac1, 0);
    window.ask("moby:1");
    assert_eq!(window.view().selection, [ObjectId::new(Kind::Moby, 1)].into());
    window.ask("Vector3(17.5, 8, 43)");
    assert_eq!(window.view().camera.eye, vec3(17.5, 43.0, 8.0));
    window.ask("level 1");
    assert_eq!(window.view().level, Some(1));
}

#[test]
fn typing_is_no_shortcut() {
    let (mut window, _folder) = in_the_halls(&walls::sound());
    let before = window.view().clone();
    window.ctrl(Key::K);
    for key in [Key::O, Key::T, Key::C, Key::Escape] {
        window.key(key);
    }
    assert_eq!(*window.view(), before);
}

#[test]
fn the_filter_takes_numbers_fields_kinds_and_occlusion() {
    let (mut window, _folder) = in_the_halls(&walls::holed().0);
    let cases = [("0x1F4", 5), ("500", 5), ("Class=501", 1), ("tie:3", 1), ("mobys uid:2", 1), ("ties culled", 10)];
    for (filter, count) in cases {
        window.fill("Filter", filter);
        window.assert_shows(&format!("{count} found"));
    }
}

#[test]
fn the_next_of_a_class_is_one_key_away() {
    let (mut window, _folder) = in_the_halls(&walls::sound());
    window.click_at(the_crate());
    window.key(Key::Period);
    let next = *window.view().selection.first().unwrap();
    assert_ne!(next, Hall::Solid.crate_());
    assert_eq!(window.level().object(next).unwrap().class, Some(500));
}

#[test]
fn a_class_is_shown_alone_from_the_browser_and_escape_comes_back() {
    let (mut window, _folder) = in_the_halls(&walls::sound());
    let before = window.view().clone();
    window.ctrl(Key::T);
    window.click("Show Class 500");
    window.assert_shows("5 placed here");
    window.key(Key::Escape);
    assert_eq!(*window.view(), before);
}

#[test]
fn a_search_result_opens_its_level_at_the_object() {
    let (mut window, _folder) = with_disc(Game::Rac1, 0);
    let other = crate::common::disc(Game::Rac1).load(1).unwrap();
    let moby = other.of_kind(Kind::Moby).iter().find(|moby| moby.triangles > 0).unwrap();
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::F);
    window.enter(&format!("0x{:x}", moby.class.unwrap()));
    let is_its_row = |label: &String| label.starts_with("1 ") && label.contains(&moby.id.to_string());
    let row = window.labels().into_iter().find(is_its_row).unwrap_or_else(|| panic!("{:?}", window.labels()));
    window.click(&row);
    assert_eq!((window.view().level, &window.view().selection), (Some(1), &[moby.id].into()));
}
