//! The Problems tab: holes, repairs, collision flaws and comparisons.

use egui::Key;
use glam::vec3;
use racview::internal::disc::Source;
use racview::internal::tools::audit::RayOptions;
use racview::internal::view::rules::{Mark, places};
use racview::internal::viewer::levels::Open;
use racview::internal::viewer::objects::Select;
use racview::internal::viewer::problems::{Check, Compare, Comparison, ProblemList};
use racview::{Game, OutsideRule};
use tempfile::TempDir;

use super::{Window, in_the_halls, with_disc};
use crate::analysis::flaws::yard;
use crate::analysis::walls::{self, Hall};
use crate::common::fixture;

/// The halls, with their holes listed.
pub fn with_holes() -> (Window, TempDir) {
    let (mut window, folder) = in_the_halls(&walls::holed().0);
    window.send(Check::Holes(RayOptions { density: Some(0.1), ..RayOptions::default() }));
    (window, folder)
}

impl Window {
    pub(super) fn culls_the_statue(&self) -> bool {
        self.scene().is_culled(self.level().object(Hall::Solid.statue()).unwrap())
    }

    /// Clicks the row of the problem whose text has all these words.
    #[track_caller]
    pub(super) fn choose(&mut self, words: &[&str]) {
        let row = self.labels().into_iter().find(|label| words.iter().all(|word| label.contains(word)));
        let Some(row) = row else { panic!("no {words:?} among {:?}", self.labels()) };
        self.click(&row);
    }
}

#[test]
fn a_hole_is_shown_from_where_it_is_seen_and_repaired_alone() {
    let (mut window, _folder) = in_the_halls(&walls::holed().0);
    window.click("Problems");
    window.click("Look for holes");
    window.choose(&["Hole", &Hall::Solid.statue().to_string()]);
    assert!(window.culls_the_statue());
    window.click("Repair this one");
    assert!(!window.culls_the_statue());
    window.click("Before");
    assert!(window.culls_the_statue());
}

#[test]
fn the_chosen_hole_is_red_although_it_is_selected() {
    let (mut window, _folder) = with_holes();
    window.choose(&["Hole", &Hall::Solid.statue().to_string()]);
    let marks = window.scene().marks();
    assert_eq!(marks[&window.level().ordinal_of(Hall::Solid.statue()).unwrap()], Mark::Hole);
}

#[test]
fn no_hole_is_shown_with_the_nose_against_a_wall() {
    let (mut window, _folder) = with_holes();
    for _ in 0..window.get::<ProblemList>().problems().len() {
        window.key(Key::N);
        if window.shows("Repair this one") {
            assert!(places::openness(window.scene().loaded, window.view().camera) > 0.5);
        }
    }
    window.click("Leave this problem");
    assert_eq!(window.view().occlusion.frozen_at, None);
}

#[test]
fn a_key_steps_through_the_problems_and_leaving_restores_the_looks() {
    let (mut window, _folder) = with_holes();
    let before = window.view().clone();
    window.key(Key::N);
    window.key(Key::N);
    window.assert_shows("2 of ");
    window.click("Leave this problem");
    assert_eq!((window.view().occlusion.culled, window.view().layers), (before.occlusion.culled, before.layers));
}

#[test]
fn the_inspector_is_there_whichever_tab_is_open() {
    let (mut window, _folder) = in_the_halls(&walls::sound());
    window.send(Select::Only(Hall::Solid.crate_()));
    for tab in ["Problems", "Route", "Occlusion"] {
        window.click(tab);
        window.assert_shows("Record and bytes");
    }
}

#[test]
fn a_repaired_copy_shows_what_was_missing() {
    let (mut window, folder) = with_holes();
    window.choose(&["Hole", &Hall::Solid.statue().to_string()]);
    window.click("Repair all");
    window.click("Save a copy");
    window.enter_path(folder.path().join("copy.iso"));
    let copy = Source::open(folder.path().join("copy.iso")).unwrap().load(0).unwrap();
    let visible = copy.visible_from(window.view().standpoint().into(), OutsideRule::All);
    assert!(visible.ties.contains(&Hall::Solid.statue().index));
}

#[test]
fn a_dismissed_problem_stays_away_after_a_reload() {
    let (mut window, _folder) = with_holes();
    let listed = window.get::<ProblemList>().problems().len();
    window.key(Key::N);
    window.click("Dismiss it");
    window.key(Key::F5);
    assert_eq!(window.get::<ProblemList>().problems().len(), listed - 1);
}

#[test]
fn the_audit_is_saved_as_a_web_page() {
    let (mut window, folder) = with_holes();
    window.click("More checks");
    window.click("Save the audit");
    window.click("As Web page");
    window.enter_path(folder.path().join("audit.html"));
    assert!(std::fs::read_to_string(folder.path().join("audit.html")).unwrap().contains("<img"));
}

#[test]
fn an_object_is_forced_visible() {
    let (mut window, _folder) = in_the_halls(&walls::sound());
    window.send(Select::Only(Hall::Solid.statue()));
    window.click("Cell, mask and bit");
    window.click("Show it from 1 more cell");
    assert!(!window.culls_the_statue());
}

#[test]
fn a_crack_in_the_collision_is_found_and_gone_to() {
    let (mut window, _folder) = in_the_halls(&yard(true));
    window.click("Problems");
    window.click("Look for collision flaws");
    window.choose(&["Crack", "4.00"]);
    assert!(window.view().camera.look_at.distance(vec3(44.0, 26.0, 10.0)) < 2.1);
}

#[test]
fn a_level_with_no_collision_is_not_said_to_be_free_of_flaws() {
    let (mut window, _folder) = in_the_halls(&racview_pack::Level { collision: Default::default(), ..yard(false) });
    window.click("Problems");
    window.click("Look for collision flaws");
    window.assert_shows("the level has no collision");
    assert!(!window.shows("were found"));
}

#[test]
fn a_change_since_the_last_build_is_flipped_from_one_camera() {
    let (mut window, folder) = in_the_halls(&walls::sound());
    let mut old = walls::sound();
    old.mobys[3].position.x -= 2.0;
    std::fs::write(folder.path().join("old.iso"), old.image(Game::Rac4).unwrap()).unwrap();
    window.ask("compare with");
    window.enter_path(folder.path().join("old.iso"));
    window.choose(&["Changed", "moby:3"]);
    let camera = window.view().camera;
    window.click("Old");
    let position = window.level().object(Hall::Grille.crate_()).unwrap().position();
    assert_eq!((position, window.view().camera), (old.mobys[3].position, camera));
}

#[test]
fn a_comparison_goes_on_in_the_next_level_and_ends_with_the_source() {
    let (mut window, _folder) = with_disc(Game::Rac2, 0);
    let compared_level = |window: &Window| window.get::<Comparison>().get().map(|compared| compared.old.level.number());
    window.send(Compare::With(fixture("discs/rac2.iso.gz")));
    window.send(Open::Level(1));
    assert_eq!(compared_level(&window), Some(1));
    window.open(&fixture("discs/rac3.iso.gz"));
    assert_eq!(compared_level(&window), None);
}
