//! Every way in which work could be lost. Dropping a window gives it no last frame, just as a crash does.

use egui::{Key, Modifiers};
use glam::{Vec3, vec3};
use racview::Game;
use racview::internal::platform::store;
use racview::internal::view::Views;
use racview::internal::viewer::Start;
use racview::internal::viewer::camera::Navigate;
use racview::internal::viewer::levels::Open;
use racview::internal::viewer::objects::Select;
use racview::internal::viewer::route::RouteState;
use racview::internal::viewer::settings::Settings;
use racview::internal::viewer::shell::DesktopRequests;
use racview::internal::viewer::work::Work;

use super::problems::with_holes;
use super::{Window, in_the_halls, the_crate, with_disc};
use crate::analysis::walls::{self, Hall};
use crate::common::{disc_file, fixture};

impl Window {
    fn make_a_route(&mut self) {
        self.key(Key::K);
        self.send(Navigate::StandAt(self.view().camera.eye + 2.0 * Vec3::X));
        self.key(Key::K);
    }

    fn route_keys(&self) -> usize {
        self.get::<RouteState>().route().keys.len()
    }

    fn hide_the_crate(&mut self) {
        self.send(Select::Only(Hall::Solid.crate_()));
        self.key(Key::H);
    }

    fn undo(&mut self) {
        self.ctrl(Key::Z);
    }
}

#[test]
fn hiding_is_undone_and_redone() {
    let (mut window, _folder) = in_the_halls(&walls::sound());
    window.hide_the_crate();
    window.undo();
    assert!(window.view().hidden.is_empty());
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(window.view().hidden, [Hall::Solid.crate_()].into());
}

#[test]
fn a_route_and_a_tape_wait_in_their_level() {
    let (mut window, _folder) = with_disc(Game::Rac1, 0);
    window.make_a_route();
    window.edit_view(|view| view.tape = vec![Vec3::ONE, Vec3::X]);
    window.send(Open::Level(1));
    window.key(Key::K);
    assert_eq!((window.route_keys(), window.view().tape.len()), (1, 0));
    window.send(Open::Level(0));
    assert_eq!((window.route_keys(), window.view().tape.len()), (2, 2));
}

#[test]
fn undo_never_changes_another_level() {
    let (mut window, _folder) = with_disc(Game::Rac1, 0);
    window.make_a_route();
    window.send(Open::Level(1));
    window.undo();
    window.send(Open::Level(0));
    assert_eq!(window.route_keys(), 2);
}

#[test]
fn a_route_that_a_recording_replaced_comes_back() {
    let (mut window, _folder) = in_the_halls(&walls::sound());
    window.make_a_route();
    window.click("Record");
    window.until("some keys", |window| window.route_keys() > 3);
    window.undo();
    assert_eq!(window.route_keys(), 2);
}

#[test]
fn a_deleted_key_comes_back() {
    let (mut window, _folder) = in_the_halls(&walls::sound());
    window.make_a_route();
    window.click("Its keys");
    window.click("Delete key 2");
    assert_eq!(window.route_keys(), 1);
    window.undo();
    assert_eq!(window.route_keys(), 2);
}

#[test]
fn a_deleted_bookmark_comes_back_from_its_notice() {
    let (mut window, folder) = in_the_halls(&walls::sound());
    let kept = || store::load::<Views>(folder.path()).value.iter().count();
    window.key(Key::B);
    window.click("Places");
    window.click("Delete ");
    assert_eq!(kept(), 0);
    window.click("Undo that");
    assert_eq!(kept(), 1);
}

#[test]
fn a_repair_outlasts_a_reload_and_another_source() {
    let (mut window, folder) = with_holes();
    window.choose(&["Hole", &Hall::Solid.statue().to_string()]);
    window.click("Repair this one");
    window.key(Key::F5);
    assert!(!window.culls_the_statue());
    window.open(&disc_file(Game::Rac1, folder.path()));
    window.open(&folder.path().join("level.iso"));
    assert!(!window.culls_the_statue());
}

#[test]
fn a_discarded_repair_comes_back() {
    let (mut window, _folder) = with_holes();
    window.key(Key::N);
    window.click("Repair this one");
    window.click("Discard the repair");
    window.undo();
    window.assert_shows("Save a copy");
}

#[test]
fn after_a_crash_the_start_page_offers_the_work_back() {
    let (mut window, folder) = with_holes();
    window.key(Key::N);
    window.click("Repair this one");
    window.hide_the_crate();
    window.make_a_route();
    drop(window);

    let mut window = Window::cold(folder.path());
    window.choose(&["level.iso", "A repair", "a route", "1 hidden object"]);
    assert_eq!((window.route_keys(), &window.view().hidden), (2, &[Hall::Solid.crate_()].into()));
    window.click("Problems");
    window.assert_shows("Save a copy");
}

#[test]
fn after_quitting_the_last_view_is_offered() {
    let (mut window, folder) = in_the_halls(&walls::sound());
    window.ctrl(Key::Q);
    let camera = window.view().camera;
    drop(window);
    let mut window = Window::cold(folder.path());
    window.click("Continue in level.iso");
    assert_eq!(window.view().camera, camera);
}

#[test]
fn quitting_asks_only_when_work_cannot_be_kept() {
    let (mut window, folder) = in_the_halls(&walls::sound());
    window.make_a_route();
    window.ctrl(Key::Q);
    assert_eq!(window.get::<DesktopRequests>().0.len(), 1);

    let mut window = Window::start(Start::default(), 1.0);
    window.open(&folder.path().join("level.iso"));
    window.make_a_route();
    window.ctrl(Key::Q);
    assert!(window.get::<DesktopRequests>().0.is_empty());
    window.assert_shows("would lose a route");
}

#[test]
fn a_rebuild_that_renumbers_keeps_the_same_objects_selected_and_hidden() {
    let (mut window, folder) = in_the_halls(&walls::sound());
    let position_of = |window: &Window, id| window.level().object(id).unwrap().position();
    let (hidden, selected) = (Hall::Glass.crate_(), Hall::Grille.crate_());
    let before = [hidden, selected].map(|id| position_of(&window, id));
    window.edit_view(|view| view.hidden = [hidden].into());
    window.send(Select::Only(selected));

    let mut rebuilt = walls::sound();
    rebuilt.mobys.remove(0);
    std::fs::write(folder.path().join("level.iso"), rebuilt.image(Game::Rac4).unwrap()).unwrap();
    window.until("the reload", |window| window.level().counts().mobys == rebuilt.mobys.len());
    let now = [&window.view().hidden, &window.view().selection].map(|ids| position_of(&window, *ids.first().unwrap()));
    assert_eq!(now, before);
}

#[test]
fn a_rebuild_without_the_selected_object_selects_nothing() {
    let (mut window, folder) = in_the_halls(&walls::sound());
    window.click_at(the_crate());
    let (camera, mut rebuilt) = (window.view().camera, walls::sound());
    rebuilt.mobys.remove(Hall::Solid.crate_().index);
    std::fs::write(folder.path().join("level.iso"), rebuilt.image(Game::Rac4).unwrap()).unwrap();
    window.key(Key::F5);
    assert_eq!((window.view().selection.len(), window.view().camera), (0, camera));
}

#[test]
fn a_class_keeps_its_name_after_a_crash_and_is_found_by_it() {
    let (mut window, folder) = in_the_halls(&walls::sound());
    window.click_at(the_crate());
    window.click("Name its class");
    window.harness.event(egui::Event::Text("Wooden <b>crate</b>".to_owned()));
    window.settle();
    drop(window);
    let mut window = Window::in_the_halls(folder.path(), &walls::sound());
    window.fill("Filter", "WOODEN");
    window.assert_shows("5 found");
}

#[test]
fn two_windows_lose_nothing_of_each_others() {
    let (mut first, folder) = in_the_halls(&walls::sound());
    let mut second = Window::new(folder.path(), 1.0);
    second.open(&disc_file(Game::Rac1, folder.path()));
    first.key(Key::B);
    second.key(Key::B);
    first.edit_settings(|settings| settings.right_width = 333.0);
    second.edit_settings(|settings| settings.left_width = 200.0);
    let settings = store::load::<Settings>(folder.path()).value;
    assert_eq!((settings.right_width, settings.left_width, settings.recent.len()), (333.0, 200.0, 2));
    assert_eq!(store::load::<Views>(folder.path()).value.iter().count(), 2);
}

#[test]
fn version_1_of_the_kept_cameras_opens() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(fixture("stored/cameras-1.json"), folder.path().join("cameras.json")).unwrap();
    let mut window = Window::new(folder.path(), 1.0);
    window.click("Open the demo");
    window.send(Open::Level(2));
    assert_eq!(window.view().camera.eye, vec3(54.0, 42.0, 22.0));
}

#[test]
fn version_1_of_a_levels_work_opens_whole() {
    let read = store::read_from::<Work>(&fixture("stored/work-1.json")).unwrap();
    assert_eq!(read.warnings, [""; 0]);
    let work = read.value;
    assert_eq!((work.hidden.len(), work.route.keys.len(), work.callouts.len()), (1, 2, 1));
    assert_eq!(work.tape, [vec3(1.0, 2.0, 3.0), vec3(4.0, 5.0, 6.0)]);
    assert!(work.repair.is_some());
}
