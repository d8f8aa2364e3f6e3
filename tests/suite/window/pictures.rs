//! Screenshots, figures, maps and exports.

use egui::{Key, Modifiers};
use racview::Game;
use racview::internal::view::saved::{CalloutTarget, SavedView};
use racview::internal::viewer::objects::Select;

use super::{Window, first_start, in_the_halls, screenshots, with_disc};
use crate::analysis::pvars::with_pvars;
use crate::analysis::walls::{self, Hall};
use crate::common::disc_file;

#[test]
fn a_newcomer_takes_a_screenshot_and_is_told_where_it_is() {
    let (mut window, folder) = first_start();
    window.click("Screenshot");
    window.click("Save it");
    assert_eq!(SavedView::read(&screenshots(&folder)[0]).unwrap().value.view.camera, window.view().camera);
    window.assert_shows("Open the folder");
}

#[test]
fn a_quick_screenshot_leaves_the_selection_out() {
    let (mut window, folder) = in_the_halls(&walls::sound());
    window.send(Select::Only(Hall::Solid.statue()));
    window.key(Key::F12);
    assert!(SavedView::read(&screenshots(&folder)[0]).unwrap().value.view.selection.is_empty());
}

#[test]
fn a_bookmarks_pin_can_go_into_the_picture() {
    let (mut window, folder) = in_the_halls(&walls::sound());
    let camera = window.view().camera;
    window.key(Key::B);
    window.look(camera.eye - 3.0 * camera.forward(), camera.look_at);
    window.click("Screenshot");
    window.click("Add the bookmarks' pins");
    window.click("Save it");
    let picture = SavedView::read(&screenshots(&folder)[0]).unwrap().value.picture.unwrap();
    assert_eq!(picture.callouts[0].target, CalloutTarget::Point(camera.eye));
}

#[test]
fn a_screenshot_brings_back_its_level_but_not_on_another_game() {
    let (mut window, folder) = with_disc(Game::Rac1, 0);
    window.key(Key::F12);
    let view = window.view().clone();
    window.ask("level 1");
    window.open(&screenshots(&folder)[0]);
    assert_eq!(*window.view(), view);

    window.open(&disc_file(Game::Rac2, folder.path()));
    window.open(&screenshots(&folder)[0]);
    window.assert_shows("made from Ratchet & Clank, not");
}

#[test]
fn a_figure_is_made_saved_dropped_back_and_changed() {
    let (mut window, folder) = in_the_halls(&walls::sound());
    window.click("Screenshot");
    window.click("The preview");
    window.enter("A crate");
    window.click("Save it");
    drop(window);
    let other = tempfile::tempdir().unwrap();
    let mut window = Window::in_the_halls(other.path(), &walls::sound());
    window.open(&screenshots(&folder)[0]);
    window.click("Callout 1");
    window.enter("The same crate");
    window.click("Save it");

    let callouts = |folder| SavedView::read(&screenshots(folder)[0]).unwrap().value.picture.unwrap().callouts;
    let (first, second) = (callouts(&folder), callouts(&other));
    assert_eq!((&*first[0].text, &*second[0].text), ("A crate", "The same crate"));
    assert_eq!(first[0].target, second[0].target);
}

#[test]
fn a_marked_map_is_saved_with_its_georeference() {
    let (mut window, folder) = in_the_halls(&with_pvars());
    window.press(Modifiers::SHIFT, Key::F12);
    window.click("From above");
    window.fill("Dots on classes, such as 500, Crate", "499");
    window.assert_shows("places no class 499");
    window.fill("Dots on classes, such as 500, Crate", "500");
    window.click("Save as");
    window.enter_path(folder.path().join("map.png"));
    let saved = SavedView::read(&folder.path().join("map.png")).unwrap().value;
    assert_eq!(saved.picture.unwrap().marks.len(), 1);
    assert!(folder.path().join("map.map.json").exists());
}

#[test]
fn an_export_replaces_a_file_only_when_told_to_and_never_the_disc() {
    let (mut window, folder) = with_disc(Game::Rac4, 1);
    let (path, disc) = (folder.path().join("level.glb"), folder.path().join("rac4.iso"));
    std::fs::write(&path, "precious").unwrap();
    window.ctrl(Key::E);
    window.click("Export to");
    window.enter_path(&path);
    assert_eq!(std::fs::read(&path).unwrap(), b"precious");
    window.fill("Type or paste a path", disc.to_str().unwrap());
    window.click("Replace");
    window.assert_shows("is the file being read");
    window.fill("Type or paste a path", path.to_str().unwrap());
    window.click("Replace");
    assert!(std::fs::read(&path).unwrap().starts_with(b"glTF"));
}
