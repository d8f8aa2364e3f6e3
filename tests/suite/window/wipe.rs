//! The wipe between two pictures of the view.

use egui::Key;
use glam::vec3;
use racview::Game;
use racview::internal::viewer::ui::pictures::Thumbnails;

use super::problems::with_holes;
use super::{Window, in_the_halls};
use crate::analysis::walls::{self, Hall};

impl Window {
    /// Opens the wipe, and lets pictures be drawn as a real window does when its camera rests.
    fn open_the_wipe(&mut self) {
        self.click("Compare");
        self.harness.state_mut().world_mut().resource_mut::<Thumbnails>().may_draw = true;
        self.wait_for_the_wipe();
    }

    fn wait_for_the_wipe(&mut self) {
        self.until("both sides", |window| window.shows("The wipe's handle"));
    }

    /// From a cell that the holed level hides the statue from.
    fn face_the_statue_behind_the_window(&mut self) {
        self.look(Hall::Window.centre() + vec3(-6.0, 0.5, 0.5), Hall::Window.centre());
    }
}

#[test]
fn where_occlusion_is_right_both_sides_are_the_same_and_that_is_good() {
    let (mut window, _folder) = in_the_halls(&walls::sound());
    window.open_the_wipe();
    window.assert_shows("Both sides are the same. That is good");
}

#[test]
fn a_hole_makes_the_sides_differ() {
    let (mut window, _folder) = in_the_halls(&walls::holed().0);
    window.face_the_statue_behind_the_window();
    window.open_the_wipe();
    window.assert_shows("What shows only on the right is a hole");
}

#[test]
fn a_repair_is_compared_with_the_level_before_it() {
    let (mut window, _folder) = with_holes();
    window.click("Repair all");
    window.face_the_statue_behind_the_window();
    window.open_the_wipe();
    window.assert_shows("What shows only on the right was a hole");
    window.click("On and off");
    window.wait_for_the_wipe();
    window.assert_shows("Both sides are the same");
}

#[test]
fn an_older_source_is_compared_with_the_open_one() {
    let (mut window, folder) = in_the_halls(&walls::sound());
    let mut old = walls::sound();
    old.mobys[0].position.y -= 1.0;
    std::fs::write(folder.path().join("old.iso"), old.image(Game::Rac4).unwrap()).unwrap();
    window.ask("compare with");
    window.enter_path(folder.path().join("old.iso"));
    window.open_the_wipe();
    window.assert_shows("Drag the handle to see what has changed");
}

#[test]
fn escape_closes_the_wipe() {
    let (mut window, _folder) = in_the_halls(&walls::sound());
    window.key(Key::J);
    window.assert_shows("Close the wipe");
    window.key(Key::Escape);
    assert!(!window.shows("Close the wipe"));
}
