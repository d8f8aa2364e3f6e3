//! What a user comes to do, done by clicking.

use egui::{Key, Modifiers};
use glam::{Vec3, vec3};
use racview::level::{Kind, ObjectId};
use racview::view::saved::SavedView;
use racview::view::{Camera, GridView, Layer, Switch};
use racview::viewer::commands::{self, Command};
use racview::viewer::panels::Dialog;
use racview::viewer::session::Settings;
use racview::{Game, store};

use super::Window;
use crate::analysis::walls::{self, Hall};
use crate::common::{disc_file, fixture};

/// In the first hall's front room, facing its crate.
fn in_the_halls(folder: &std::path::Path, pixels_per_point: f32) -> Window {
    let path = folder.join("halls.iso");
    std::fs::write(&path, walls::holed().0.image(Game::Rac2).unwrap()).unwrap();
    let mut window = Window::new(folder, pixels_per_point);
    window.act(|session| session.open_any(&path));
    window.act(|session| session.jump(Camera::new(Hall::Solid.centre() + vec3(-7.0, 1.0, -1.0), the_crate())));
    window
}

fn the_crate() -> Vec3 {
    Hall::Solid.centre() + vec3(-4.0, 0.0, -3.0)
}

#[test]
fn a_typed_path_opens_and_a_bad_one_leaves_the_level_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::new(folder.path(), 1.0);
    window.fill("Type or paste a path", &format!("\"{}\"", disc_file(Game::Rac3, folder.path()).display()));
    assert_eq!(window.session().view.level, Some(1));
    window.click(" 2 ");
    assert_eq!(window.session().view.level, Some(2));

    window.press(Modifiers::COMMAND, Key::L);
    window.enter(folder.path().join("absent.iso").to_str().unwrap());
    assert!(window.shows("absent.iso") && window.session().view.level == Some(2));
    drop(window);
    assert!(Window::new(folder.path(), 1.0).shows("rac3.iso"), "it is among the recent files");
}

#[test]
fn the_last_level_asked_for_wins_and_the_old_one_is_freed() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::with_disc(folder.path(), Game::Rac1, 0);
    let old = std::sync::Arc::downgrade(&window.session().loaded().unwrap());
    window.act(|session| [1, 2].into_iter().for_each(|number| session.open_level(number)));
    assert_eq!((window.session().view.level, old.strong_count()), (Some(2), 0));
    assert!(window.shows("1 problem"));
    assert_eq!(window.session().patience(), None, "nothing keeps it awake");
}

#[test]
fn a_click_selects_at_any_scale_and_the_inspector_tells_where_the_bytes_are() {
    for pixels_per_point in [1.0, 1.5, 2.0] {
        let folder = tempfile::tempdir().unwrap();
        let mut window = in_the_halls(folder.path(), pixels_per_point);
        window.click_at(the_crate() + vec3(-1.0, 0.8, 0.8));
        assert_eq!(window.session().view.selection, [Hall::Solid.crate_()].into());
        assert!(window.shows("500 (0x1F4)") && window.shows("Why is it drawn?"));
        window.find("Position").click_accesskit();
        window.settle();
        let record = window.session().loaded().unwrap().level.object(Hall::Solid.crate_()).unwrap().origin.span;
        let offset = racview::format::gameplay::records::moby::POSITION.offset(Game::Rac2).unwrap();
        assert!(window.shows(&format!("gameplay+0x{:X} ", record.offset + offset)));
    }
}

#[test]
fn a_class_keeps_its_name_after_a_restart_and_is_found_by_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = in_the_halls(folder.path(), 1.0);
    window.click_at(the_crate());
    let before = window.session().view.clone();
    window.fill("Give it a name", "Wooden <b>crate</b>");
    assert_eq!(window.session().view, before, "typing is no shortcut");
    drop(window);

    let mut window = in_the_halls(folder.path(), 1.0);
    window.press(Modifiers::COMMAND, Key::F);
    window.enter("WOODEN");
    assert!(window.shows("5 found") && window.shows("Wooden <b>crate</b> (moby:0)"));
    window.click("4. moby:3");
    window.press(Modifiers::NONE, Key::F);
    let target = window.session().loaded().unwrap().level.object(Hall::Grille.crate_()).unwrap().position();
    assert!(window.session().view.camera.look_at.distance(target) < 0.01);
}

#[test]
fn the_filter_takes_numbers_fields_kinds_and_occlusion() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = in_the_halls(folder.path(), 1.0);
    window.press(Modifiers::NONE, Key::Z);
    for (filter, count) in [
        ("0x1F4", 5),
        ("500", 5),
        ("Class=501", 1),
        ("tie:3", 1),
        ("mobys uid:2", 1),
        ("ties drawn", 1),
        ("ties culled", 10),
    ] {
        window.press(Modifiers::COMMAND, Key::F);
        window.enter(filter);
        assert!(window.shows(&format!("{count} found")), "{filter}");
    }
}

#[test]
fn occlusion_can_be_switched_frozen_explained_and_audited() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = in_the_halls(folder.path(), 1.0);
    let culled = |window: &Window| window.session().scene().unwrap().shown.culled.len();
    let inside = culled(&window);
    assert!(inside > 0 && window.shows("of triangles culled") && window.shows("Cell (4, 5, 2)"));
    window.click("Frozen");
    window.act(|session| session.stand_at(vec3(100.0, 100.0, 100.0)));
    assert_eq!(culled(&window), inside);
    window.press(Modifiers::NONE, Key::O);
    assert!(culled(&window) == 0 && window.shows("Occlusion is off"));
    window.click("On");
    assert!(window.shows("Outside the grid") && window.shows(&format!("{inside} appeared")));

    window.click("←");
    window.act(|session| session.select(Hall::Glass.statue(), false));
    assert!(window.shows("Why is it hidden?"));
    window.click("Draw them");
    window.click("Go to the nearest");
    assert!(window.shows("Why is it drawn?") && window.session().view.occlusion.grid == GridView::Seeing);

    window.click("Audit");
    window.click("Look for holes");
    window.click(&format!("{}, cell", Hall::Solid.statue()));
    assert_eq!(window.session().view.selection, [Hall::Solid.statue()].into());
    let scene = window.session().scene().unwrap();
    assert!(scene.shown.is_culled(scene.level.object(Hall::Solid.statue()).unwrap()));
    window.click("Save");
    window.click("Report as a web page");
    window.enter(folder.path().join("audit.html").to_str().unwrap());
    assert!(std::fs::read_to_string(folder.path().join("audit.html")).unwrap().matches("<img").count() > 2);
}

#[test]
fn a_level_with_no_occlusion_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("plain.iso");
    std::fs::write(&path, racview::pack::Level { occlusion: None, ..walls::sound() }.image(Game::Rac1).unwrap())
        .unwrap();
    let mut window = Window::new(folder.path(), 1.0);
    window.act(|session| session.open_any(&path));
    for tab in ["Map", "Audit"] {
        assert!(window.shows("has no occlusion data"));
        window.click(tab);
    }
}

#[test]
fn two_clicks_measure_a_gap() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = in_the_halls(folder.path(), 1.0);
    window.press(Modifiers::NONE, Key::M);
    window.click_at(the_crate() + vec3(-1.0, 0.0, 0.0));
    window.click_at(the_crate() + vec3(0.0, 0.0, 1.0));
    assert!(window.shows("Distance 1.41    Across 1.00    Height +1.00    Slope 45.0°"));
    assert!(window.session().view.selection.is_empty());
}

#[test]
fn a_search_result_opens_its_level_at_the_object() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::with_disc(folder.path(), Game::Rac1, 0);
    let other = crate::common::disc(Game::Rac1).load(1).unwrap();
    let moby = other.of_kind(Kind::Moby).iter().rfind(|moby| moby.triangles > 0).unwrap();
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::F);
    window.enter(&format!("0x{:x}", moby.class.unwrap()));
    window.click(&format!("1 {}:", other.name()));
    window.click(&moby.id.to_string());
    let view = &window.session().view;
    assert_eq!((view.level, &view.selection), (Some(1), &[moby.id].into()));
    assert!(view.camera.look_at.distance(moby.bounds.centre()) < 0.01);
}

#[test]
fn a_bookmark_and_a_screenshot_each_bring_back_their_view() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::with_disc(folder.path(), Game::Rac1, 0);
    window.press(Modifiers::COMMAND, Key::G);
    window.enter("(-1.5; 2 9)");
    window.click("Layers");
    window.click("Shrubs");
    window.click("Bookmarks");
    window.fill("Name this view", "Porch");
    let view = window.session().view.clone();
    assert!(view.camera.eye == vec3(-1.5, 2.0, 9.0) && !view.layers.has(Layer::Shrubs));
    window.act(|session| session.settings.screenshot_folder = Some(folder.path().join("pictures")));
    window.press(Modifiers::NONE, Key::F12);
    drop(window);

    let mut window = Window::with_disc(folder.path(), Game::Rac1, 1);
    window.press(Modifiers::NONE, Key::F12);
    window.click("0: Porch");
    assert_eq!(window.session().view, view);
    window.press(Modifiers::NONE, Key::F12);
    let mut pictures: Vec<_> =
        folder.path().join("pictures").read_dir().unwrap().map(|file| file.unwrap().path()).collect();
    pictures.sort();
    assert_eq!(
        pictures.iter().map(|path| SavedView::read(path).unwrap().view.level).collect::<Vec<_>>(),
        [0, 0, 1].map(Some)
    );

    window.act(|session| session.open_any(&pictures[2]));
    assert_eq!(window.session().view.level, Some(1));
    window.act(|session| session.open_any(&disc_file(Game::Rac2, folder.path())));
    window.act(|session| session.open_any(&pictures[0]));
    assert!(window.shows("made from Ratchet & Clank (SCUS_971.99"));
}

#[test]
fn an_export_replaces_a_file_only_when_told_to_and_never_the_disc() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::with_disc(folder.path(), Game::Rac4, 1);
    let (path, disc) = (folder.path().join("level.glb"), folder.path().join("rac4.iso"));
    std::fs::write(&path, "precious").unwrap();
    window.press(Modifiers::COMMAND, Key::E);
    window.click("Export to");
    window.enter(path.to_str().unwrap());
    assert_eq!(std::fs::read(&path).unwrap(), b"precious");
    window.fill("Type or paste a path", disc.to_str().unwrap());
    window.click("Replace");
    assert!(window.shows("is the file being read"));
    window.fill("Type or paste a path", path.to_str().unwrap());
    window.click("Replace");
    assert!(std::fs::read(&path).unwrap().starts_with(b"glTF"));
}

#[test]
fn a_class_is_shown_alone_from_the_browser_and_escape_comes_back() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = in_the_halls(folder.path(), 1.0);
    let before = window.session().view.clone();
    window.press(Modifiers::COMMAND, Key::T);
    window.click("Textures");
    window.click("moby-0");
    assert!(window.shows("1 of 256 used") && window.shows("moby class 50"));
    window.click("Mobys");
    window.click("Show 500");
    assert!(window.shows("Moby class 500 (0x1F4)") && window.shows("5 in this level"));
    window.press(Modifiers::NONE, Key::Escape);
    assert_eq!(window.session().view, before);
}

#[test]
fn reloading_reads_the_changed_file_and_keeps_the_view() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = in_the_halls(folder.path(), 1.0);
    window.act(|session| {
        (session.view.occlusion.mode, session.view.selection) = (Switch::Off, [ObjectId::new(Kind::Moby, 5)].into())
    });
    let (before, mut edited) = (window.session().view.clone(), walls::sound());
    edited.mobys.truncate(2);
    std::fs::write(folder.path().join("halls.iso"), edited.image(Game::Rac2).unwrap()).unwrap();
    window.press(Modifiers::NONE, Key::F5);
    assert_eq!((window.session().loaded().unwrap().level.counts().mobys, &window.session().view), (2, &before));
}

/// Also in a window of no size.
#[test]
fn every_command_runs_and_no_two_share_a_shortcut() {
    let shortcuts: Vec<_> = commands::entries().filter_map(|entry| entry.shortcut).collect();
    assert_eq!(shortcuts.iter().collect::<std::collections::HashSet<_>>().len(), shortcuts.len());
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::with_disc(folder.path(), Game::Rac4, 1);
    window.act(|session| session.settings.screenshot_folder = Some(folder.path().to_owned()));
    // The desktop's own file dialog is not ours to open here.
    for entry in commands::entries().filter(|entry| !matches!(entry.command, Command::Open | Command::Demo)) {
        let (session, panels) = window.0.state_mut();
        session.select(ObjectId::new(Kind::Moby, 0), false);
        entry.command.run(session, panels);
        window.settle();
        assert_eq!(window.session().errors, [""; 0], "{}", entry.label);
        assert!(entry.command != Command::Show(Dialog::Verify) || window.shows("Copy the report"));
    }
    window.0.set_size(egui::Vec2::ZERO);
    window.settle();
}

#[test]
fn version_1_settings_open_whole_and_a_damaged_file_is_set_aside_with_a_message() {
    let path = fixture("stored/settings-1.json");
    let mut written: serde_json::Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    written.as_object_mut().unwrap().remove("version");
    assert_eq!(serde_json::to_value(store::read_from::<Settings>(&path).unwrap()).unwrap(), written);

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("bookmarks.json"), "{ half").unwrap();
    assert!(Window::new(folder.path(), 1.0).shows("bookmarks.damaged-1.json"));
}
