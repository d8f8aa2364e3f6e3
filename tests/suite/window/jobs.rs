//! Three users' jobs, each from its start to its result.

use egui::accesskit::Role;
use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use glam::{Vec3, vec3};
use racview::internal::view::saved::SavedView;
use racview::internal::view::{CollisionColours, Culled, Layer};
use racview::internal::viewer::Start;
use racview::internal::viewer::commands::{Compare, Open, Select};
use racview::internal::viewer::levels::loading::Opened;
use racview::internal::viewer::problems::audit::AuditState;
use racview::internal::viewer::problems::compare::Comparison;
use racview::internal::viewer::problems::repair::Edits;
use racview::internal::viewer::settings::stored::RightTab;
use racview::stage::CullingStats;
use racview::{Game, OutsideRule, Source};

use super::Window;
use crate::analysis::flaws::yard;
use crate::analysis::walls::{self, Hall};

#[test]
fn a_newcomer_sees_what_is_culled_comes_back_takes_the_tour_and_is_offered_the_last_view() {
    let folder = tempfile::tempdir().unwrap();
    let start = || Window::start(Start { folder: Some(folder.path().to_owned()), ..Start::default() }, 1.0);
    let mut window = start();
    assert!(
        window.shows("racview's own demo world")
            && ["terrain", "buildings", "actors"].iter().all(|word| window.shows(word))
    );
    let before = window.view().clone();

    window.click("See what is culled");
    let view = window.view();
    assert_eq!((view.occlusion.frozen_at, view.occlusion.culled), (Some(before.camera.eye), Culled::Ghosted));
    assert!(view.camera.eye.distance(before.camera.eye) > 30.0 && view.camera.forward().z < -0.3);
    assert!(window.get::<CullingStats>().total().culled.objects > 100);
    window.click("Back to the game's view");
    assert_eq!(*window.view(), before);

    window.click("Take the tour");
    assert!(window.view().camera != before.camera && window.shows("Picture of Market"));
    window.click("Got it");

    // As the real window does when it closes.
    let (last, camera) =
        (serde_json::to_string(&window.get::<Opened>().saved_view(window.view())).ok(), window.view().camera);
    window.edit_settings(|settings| {
        (settings.last_source, settings.last_view, settings.left_tab) = (Some("demo".into()), last, Default::default())
    });
    drop(window);
    let mut window = start();
    window.click("Continue in demo");
    assert_eq!(window.view().camera, camera);
}

#[test]
fn a_map_maker_goes_from_a_hole_to_its_editor_and_to_a_repaired_copy() {
    let (folder, statue) = (tempfile::tempdir().unwrap(), Hall::Solid.statue());
    let mut window = Window::in_the_halls(folder.path(), &walls::holed().0);
    window.click("Audit");
    window.click("Look for holes");
    window.click(&format!("{statue}, cell"));
    assert!(window.view().selection.is_empty() && window.scene().is_culled(window.level().object(statue).unwrap()));
    window.click("Vector3(");
    assert_eq!(window.clipboard, "Vector3(28, 11.5, 20)");

    window.fill("Filter the findings", "moby");
    assert!(!window.shows(&format!("{statue}, cell")) && window.shows(&format!("{}, cell", Hall::Glass.crate_())));
    window.click("Dismiss hole moby");
    window.press(Modifiers::NONE, Key::F5);
    assert!(
        window.get::<AuditState>().result().unwrap().audit.rays.hole_count > 0
            && window.shows("Bring back 1 dismissed")
    );

    for (label, name, wanted) in [
        ("Web page", "audit.html", "<img"),
        ("JSON", "audit.json", "class_names"),
        ("CSV", "audit.csv", "Vector3(28, 11.5, 20)"),
    ] {
        window.click("Report");
        window.click(label);
        window.enter_path(folder.path().join(name));
        assert!(std::fs::read_to_string(folder.path().join(name)).unwrap().contains(wanted), "{name}");
    }

    window.click("May grow");
    window.click("Repair");
    let is_culled = |window: &Window| window.scene().is_culled(window.level().object(statue).unwrap());
    assert!(!is_culled(&window) && window.get::<Edits>().get().unwrap().after.holes == 0);
    window.click("Before");
    assert!(is_culled(&window));
    window.click("Save a copy");
    window.enter_path(folder.path().join("copy.iso"));
    let copy = Source::open(folder.path().join("copy.iso")).unwrap().load(0).unwrap();
    assert!(copy.visible_from(window.view().camera.eye.into(), OutsideRule::All).ties.contains(&statue.index));

    window.press(Modifiers::COMMAND, Key::G);
    window.enter("Vector3(178.76, 80, 435.37)");
    assert_eq!(window.view().camera.eye, vec3(178.76, 435.37, 80.0));
    window.press(Modifiers::COMMAND, Key::F);
    window.enter(&format!(
        "ties id:{}",
        racview::internal::tools::export::forge::occlusion_id(window.level(), window.level().object(statue).unwrap())
            .unwrap()
    ));
    assert_eq!(window.view().selection, [statue].into());
}

#[test]
fn a_map_maker_forces_an_object_visible_and_compares_with_the_last_build() {
    let (folder, statue) = (tempfile::tempdir().unwrap(), Hall::Solid.statue());
    let mut window = Window::in_the_halls(folder.path(), &walls::sound());
    window.send(Select::Only(statue));
    window.click("Force it visible");
    window.click("Show it from 1 more cell");
    assert!(window.shows("Why is it drawn?") && window.shows("The changed occlusion"), "{:?}", window.notices());
    window.tab(RightTab::Audit);
    window.click("Discard");

    let mut old = walls::sound();
    old.mobys[3].position.x -= 2.0;
    std::fs::write(folder.path().join("old.iso"), old.image(Game::Rac4).unwrap()).unwrap();
    window.tab(RightTab::Changes);
    window.click("Compare with");
    window.enter_path(folder.path().join("old.iso"));
    window.click("moby:3");
    let (camera, position) =
        (window.view().camera, |window: &Window| window.level().object(Hall::Grille.crate_()).unwrap().position());
    assert!(camera.look_at.distance(position(&window)) < 0.1);
    window.click("Old");
    assert_eq!((position(&window), window.view().camera), (old.mobys[3].position, camera));
}

#[test]
fn a_comparison_goes_on_in_the_next_level_and_ends_with_the_source() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::with_disc(folder.path(), Game::Rac2, 0);
    let compared_level = |window: &Window| window.get::<Comparison>().get().map(|compared| compared.old.level.number());
    window.send(Compare::With(crate::common::fixture("discs/rac2.iso.gz")));
    assert_eq!(compared_level(&window), Some(0));
    window.send(Open::Level(1));
    assert_eq!(compared_level(&window), Some(1));
    window.open(&crate::common::fixture("discs/rac3.iso.gz"));
    assert_eq!(compared_level(&window), None);
}

#[test]
fn a_speedrunner_finds_a_crack_measures_it_and_keeps_it_in_a_bookmark() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::with_level(folder.path(), &yard(true));
    window.press(Modifiers::NONE, Key::C);
    assert!(window.view().layers.has(Layer::HeroCollision));
    window.tab(RightTab::Collision);
    window.click("Colour by");
    window.click("Slope");
    window.click("■ 0x08");
    assert_eq!(
        (window.view().collision.colours, window.view().collision.only_surface),
        (CollisionColours::Slope, Some(8))
    );
    window.click("Show all");
    window.click("Without the scenery");
    window.click("Search for flaws");
    assert!(window.shows("Flipped face (1)") && window.shows("Floor not solid (1)"));
    window.click("4 units at 4");
    assert!(window.view().camera.look_at.distance(vec3(44.0, 26.0, 10.0)) < 2.1);

    window.look(vec3(42.0, 26.0, 22.0), vec3(42.0, 26.1, 10.0));
    window.press(Modifiers::NONE, Key::M);
    let corners = [vec3(40.0, 24.0, 10.0), vec3(43.75, 24.0, 10.0), vec3(43.75, 28.0, 10.0)];
    for corner in corners {
        window.click_at(corner.move_towards(vec3(42.0, 26.0, 10.0), 0.03));
    }
    assert!(window.view().tape == corners && window.shows("Total 7.75 in 2 legs"), "{:?}", window.view().tape);
    window.click("Copy the points");
    assert!(window.clipboard.starts_with("40,24,10\n43.75,24,10    Distance 3.75"), "{}", window.clipboard);
    window.click("Done");

    window.press(Modifiers::NONE, Key::F12);
    let picture = folder.path().join("pictures").read_dir().unwrap().next().unwrap().unwrap().path();
    assert_eq!(SavedView::read(&picture).unwrap().value.view.tape, corners);

    window.click("Bookmarks");
    window.fill("Name this view", "Seam");
    window.click("Edit");
    window.harness.get_by_role(Role::MultilineTextInput).focus();
    window.harness.run_steps(2);
    window.enter("Jump from the left");
    window.click("Keep");
    window.click("🗑");
    assert!(!window.shows("Jump from the left"));
    window.click("Undo deleting");
    window.click("Clear");
    window.send(Open::Reload);
    window.look(Vec3::splat(30.0), vec3(42.0, 26.0, 22.0));
    window.click("Pin of Seam");
    assert!(window.view().tape == corners && window.shows("Jump from the left"));
}
