//! What a user comes to do, done by clicking.

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use glam::vec3;
use racview::Game;
use racview::internal::level::{Kind, ObjectId};
use racview::internal::platform::store;
use racview::internal::view::saved::SavedView;
use racview::internal::view::{GridView, Layer, Switch};
use racview::internal::viewer::actions::list::{Action, entries, perform};
use racview::internal::viewer::commands::{Dialog, Navigate, Open, Select, send};
use racview::internal::viewer::files::request::AskPath;
use racview::internal::viewer::levels::loading::Opened;
use racview::internal::viewer::settings::stored::Settings;
use racview::stage::CullingStats;

use super::{Window, the_crate};
use crate::analysis::walls::{self, Hall};
use crate::common::{disc_file, fixture};

fn in_the_halls(folder: &std::path::Path, pixels_per_point: f32) -> Window {
    let mut window = Window::new(folder, pixels_per_point);
    window.open_level(folder, &walls::holed().0);
    window.face_the_crate();
    window
}

#[test]
fn a_typed_path_opens_and_a_bad_one_leaves_the_level_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::new(folder.path(), 1.0);
    window.fill("Type or paste a path", &format!("\"{}\"", disc_file(Game::Rac3, folder.path()).display()));
    assert_eq!(window.view().level, Some(1));
    window.click(" 2 ");
    assert_eq!(window.view().level, Some(2));

    window.press(Modifiers::COMMAND, Key::L);
    window.enter(folder.path().join("absent.iso").to_str().unwrap());
    assert!(window.shows("absent.iso") && window.view().level == Some(2));
    drop(window);
    assert!(Window::new(folder.path(), 1.0).shows("rac3.iso"), "it is among the recent files");
}

#[test]
fn the_last_level_asked_for_wins_and_the_old_one_is_freed() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::with_disc(folder.path(), Game::Rac1, 0);
    let old = std::sync::Arc::downgrade(window.get::<Opened>().loaded().unwrap());
    send(window.harness.state_mut().world_mut(), Open::Level(1));
    window.send(Open::Level(2));
    assert_eq!((window.view().level, old.strong_count()), (Some(2), 0));
    assert!(window.shows("1 problem"));
}

#[test]
fn a_click_selects_at_any_scale_and_the_inspector_tells_where_the_bytes_are() {
    for pixels_per_point in [1.0, 1.5, 2.0] {
        let folder = tempfile::tempdir().unwrap();
        let mut window = in_the_halls(folder.path(), pixels_per_point);
        window.click_at(the_crate() + vec3(-1.0, 0.8, 0.8));
        assert_eq!(window.view().selection, [Hall::Solid.crate_()].into());
        assert!(window.shows("500 (0x1F4)") && window.shows("Why is it drawn?"));
        window.find("Position").click_accesskit();
        window.settle();
        let record = window.level().object(Hall::Solid.crate_()).unwrap().origin.span;
        let offset = racview::internal::format::gameplay::records::moby::POSITION.offset(Game::Rac4).unwrap();
        assert!(window.shows(&format!("gameplay+0x{:X} ", record.offset + offset)));
    }
}

#[test]
fn a_class_keeps_its_name_after_a_restart_and_is_found_by_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = in_the_halls(folder.path(), 1.0);
    window.click_at(the_crate());
    let before = window.view().clone();
    window.fill("Give it a name", "Wooden <b>crate</b>");
    assert_eq!(*window.view(), before, "typing is no shortcut");
    drop(window);

    let mut window = in_the_halls(folder.path(), 1.0);
    window.press(Modifiers::COMMAND, Key::F);
    window.enter("WOODEN");
    assert!(window.shows("5 found") && window.shows("Wooden <b>crate</b> (moby:0)"));
    window.click("4. moby:3");
    window.press(Modifiers::NONE, Key::F);
    let target = window.level().object(Hall::Grille.crate_()).unwrap().position();
    assert!(window.view().camera.look_at.distance(target) < 0.01);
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
fn occlusion_can_be_switched_frozen_and_explained() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = in_the_halls(folder.path(), 1.0);
    let culled = |window: &Window| window.get::<CullingStats>().total().culled.objects;
    let inside = culled(&window);
    assert!(inside > 0 && window.shows("of triangles culled") && window.shows("Cell (4, 5, 2)"));
    window.click("Frozen");
    window.send(Navigate::StandAt(vec3(100.0, 100.0, 100.0)));
    assert!(culled(&window) == inside && window.shows("Frozen: Cell (4, 5, 2)     Camera: no cell"));
    window.press(Modifiers::NONE, Key::O);
    assert!(culled(&window) == 0 && window.shows("Occlusion is off"));
    window.click("On");
    assert!(window.shows("Outside the grid: everything shows") && window.shows(&format!("{inside} appeared")));

    window.click("←");
    window.send(Select::Only(Hall::Glass.statue()));
    assert!(window.shows("Why is it hidden?"));
    window.click("Draw them");
    window.click("Go to the nearest");
    assert!(window.shows("Why is it drawn?") && window.view().occlusion.grid == GridView::Seeing);
}

#[test]
fn a_level_with_no_occlusion_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("plain.iso");
    std::fs::write(&path, racview_pack::Level { occlusion: None, ..walls::sound() }.image(Game::Rac1).unwrap())
        .unwrap();
    let mut window = Window::new(folder.path(), 1.0);
    window.open(&path);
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
    assert!(window.view().selection.is_empty());
}

#[test]
fn a_search_result_opens_its_level_at_the_object() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::with_disc(folder.path(), Game::Rac1, 0);
    let other = crate::common::disc(Game::Rac1).load(1).unwrap();
    let moby = other.of_kind(Kind::Moby).iter().find(|moby| moby.triangles > 0).unwrap();
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::F);
    window.enter(&format!("0x{:x}", moby.class.unwrap()));
    let label = moby.id.to_string();
    let found = &window.get::<racview::internal::viewer::search::queries::Answers>().found().unwrap().0.placements;
    let row = found.iter().filter(|placed| placed.id == moby.id).position(|placed| placed.level == 1).unwrap();
    window.harness.query_all_by_label(&label).nth(row).unwrap().click();
    window.settle();
    let view = window.view();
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
    let view = window.view().clone();
    assert!(view.camera.eye == vec3(-1.5, 2.0, 9.0) && !view.layers.has(Layer::Shrubs));

    window.press(Modifiers::NONE, Key::F12);
    drop(window);

    let mut window = Window::with_disc(folder.path(), Game::Rac1, 1);
    window.press(Modifiers::NONE, Key::F12);
    window.click("0: Porch");
    assert_eq!(*window.view(), view);
    window.press(Modifiers::NONE, Key::F12);
    let mut pictures: Vec<_> =
        folder.path().join("pictures").read_dir().unwrap().map(|file| file.unwrap().path()).collect();
    pictures.sort();
    assert_eq!(
        pictures.iter().map(|path| SavedView::read(path).unwrap().value.view.level).collect::<Vec<_>>(),
        [0, 0, 1].map(Some)
    );

    window.open(&pictures[2]);
    assert_eq!(window.view().level, Some(1));
    window.open(&disc_file(Game::Rac2, folder.path()));
    window.open(&pictures[0]);
    assert!(window.shows("made from Ratchet & Clank, not"));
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
    let before = window.view().clone();
    window.press(Modifiers::COMMAND, Key::T);
    window.click("Textures");
    window.click("moby-0");
    assert!(window.shows("1 of 256 used") && window.shows("moby class 50"));
    window.click("Mobys");
    window.click("Show 500");
    assert!(window.shows("Moby class 500 (0x1F4)") && window.shows("5 in this level"));
    window.press(Modifiers::NONE, Key::Escape);
    assert_eq!(*window.view(), before);
}

#[test]
fn a_file_that_changes_is_read_again_and_the_view_stays() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = in_the_halls(folder.path(), 1.0);
    window
        .edit_view(|view| (view.occlusion.mode, view.selection) = (Switch::Off, [ObjectId::new(Kind::Moby, 1)].into()));
    let (before, mut edited) = (window.view().clone(), walls::sound());
    edited.mobys.truncate(2);
    std::fs::write(folder.path().join("level.iso"), edited.image(Game::Rac4).unwrap()).unwrap();
    window.until("the reload", |window| window.level().counts().mobys == 2);
    window.press(Modifiers::NONE, Key::F5);
    assert_eq!((window.level().counts().mobys, window.view()), (2, &before));
}

/// Also in a window of no size.
#[test]
fn every_action_runs_and_no_two_share_a_shortcut() {
    let shortcuts: Vec<_> = entries().filter_map(|entry| entry.shortcut).collect();
    assert_eq!(shortcuts.iter().collect::<std::collections::HashSet<_>>().len(), shortcuts.len());
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::with_disc(folder.path(), Game::Rac4, 1);
    // The emulator's usual socket is not ours to open here.
    for entry in entries().filter(|entry| !matches!(entry.action, Action::Demo | Action::FollowGame)) {
        window.send(Select::Only(ObjectId::new(Kind::Moby, 0)));
        perform(entry.action, window.harness.state_mut().world_mut());
        window.settle();
        window.send(AskPath::Cancel);
        assert_eq!(window.notices(), [""; 0], "{}", entry.label);
        assert!(entry.action != Action::Show(Dialog::Verify) || window.shows("Copy the report"));
        if let Action::Show(dialog @ Dialog::Assets) = entry.action {
            window.send(racview::internal::viewer::commands::ShowDialog::Close(dialog));
        }
    }
    window.harness.set_size(egui::Vec2::ZERO);
    for &tab in strum::VariantArray::VARIANTS {
        window.tab(tab);
    }
}

#[test]
fn version_1_settings_open_whole_and_a_damaged_file_is_set_aside_with_a_message() {
    let path = fixture("stored/settings-1.json");
    let mut written: serde_json::Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    written.as_object_mut().unwrap().remove("version");
    let read = serde_json::to_value(store::read_from::<Settings>(&path).unwrap().value).unwrap();
    written.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(read[key], *value, "{key}"));

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("bookmarks.json"), "{ half").unwrap();
    assert!(Window::new(folder.path(), 1.0).shows("bookmarks.damaged-1.json"));
}
