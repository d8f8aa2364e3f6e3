//! Things that must not stick, mislead or get lost.

use egui::{Key, Modifiers};
use glam::Vec3;
use racview::internal::level::{Kind, ObjectId};
use racview::internal::platform::store;
use racview::internal::tools::picture::flags::ViewFlags;
use racview::internal::view::Views;
use racview::internal::view::saved::SavedView;
use racview::internal::view::{Culled, Detail, GridView, Layer, Shading, View};
use racview::internal::viewer::Start;
use racview::internal::viewer::camera::navigation::Navigation;
use racview::internal::viewer::commands::{Dialog, Open, Select, ShowDialog};
use racview::internal::viewer::files::request::PathPrompt;
use racview::internal::viewer::levels::loading::{OpenSource, Opened};
use racview::internal::viewer::settings::stored::{RightTab, Settings};
use racview::internal::viewer::viewport::size::Viewport;
use racview::{Game, Source};

use super::{Window, the_crate};
use crate::analysis::walls::{self, Hall};
use crate::common::disc_file;

#[test]
fn an_error_goes_with_the_next_success_and_the_title_names_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::new(folder.path(), 1.0);
    window.open(&folder.path().join("level.iso"));
    assert_eq!(window.notices().len(), 1);
    window.open_level(folder.path(), &walls::sound());
    assert!(window.notices().is_empty() && window.get::<Opened>().title().contains("level.iso"));
}

#[test]
fn every_mode_shows_in_the_view_and_can_be_left_from_there() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::in_the_halls(folder.path(), &walls::sound());
    window.tab(RightTab::Level);
    type Enter = fn(&mut View);
    let modes: [(Enter, &str, &str); 9] = [
        (|view| view.occlusion.grid = GridView::Seeing, "Cells of the grid: seeing", "Hide them"),
        (|view| view.occlusion.culled = Culled::XRay, "Culled objects: x-ray", "Hide them"),
        (|view| view.occlusion.frozen_at = Some(Vec3::ONE), "Occlusion is frozen", "Thaw"),
        (|view| view.style.detail = Detail::Game, "Detail: game", "Reset"),
        (|view| view.style.shading = Shading::Normals, "Shading: normals", "Reset"),
        (|view| view.layers.set(Layer::Ties, false), "Without ties", "Show them"),
        (|view| view.layers.set(Layer::Paths, true), "With paths", "Hide"),
        (|view| view.mission_filter = Some(3), "Only the mobys of mission 3", "Show all"),
        (|view| view.hidden = [Hall::Solid.statue()].into(), "1 hidden", "Show all"),
    ];
    let plain = window.view().clone();
    for (enter, text, way_out) in modes {
        window.edit_view(enter);
        assert!(window.shows(text), "{text}");
        window.click(way_out);
        assert_eq!(*window.view(), plain, "{text}");
    }

    window.press(Modifiers::NONE, Key::C);
    window.tab(RightTab::Collision);
    window.click("Without the scenery");
    window.press(Modifiers::NONE, Key::C);
    assert_eq!(*window.view(), plain);

    window.edit_view(|view| view.occlusion.grid = GridView::Seeing);
    window.open(&disc_file(Game::Rac1, folder.path()));
    assert_eq!(window.view().occlusion.grid, GridView::Off);
}

#[test]
fn a_flag_lasts_one_run_and_a_mission_needs_no_level() {
    let folder = tempfile::tempdir().unwrap();
    let source = Some(OpenSource::new(Source::demo().unwrap(), "demo".as_ref(), Default::default()));
    let flags = ViewFlags { detail: Some(Detail::Game), mission: Some(1), ..ViewFlags::default() };
    let mut window =
        Window::start(Start { source, flags, folder: Some(folder.path().to_owned()), ..Start::default() }, 1.0);
    assert_eq!((window.view().style.detail, window.level().lumps.mission), (Detail::Game, Some(1)));
    window.edit_view(|view| view.style.filter = racview::internal::view::Filter::Nearest);
    let stored = store::load::<Settings>(folder.path()).value.style;
    assert_eq!((stored.detail, stored.filter), (Detail::Highest, racview::internal::view::Filter::Nearest));

    window.edit_view(|view| {
        (view.hidden, view.isolated) = ([ObjectId::new(Kind::Moby, 60)].into(), [ObjectId::new(Kind::Moby, 61)].into())
    });
    window.send(Open::Mission(None));
    assert!(window.view().hidden.is_empty() && window.view().isolated.is_empty());

    window.press(Modifiers::COMMAND, Key::G);
    window.enter("path:0");
    let camera = window.view().camera;
    assert!(window.view().selection.len() == 1 && camera.eye.z > camera.look_at.z, "{camera:?} is under the ground");
}

#[test]
fn the_path_prompt_has_the_keyboard_each_time_completes_and_outlasts_a_mistake() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::in_the_halls(folder.path(), &walls::sound());
    disc_file(Game::Rac2, folder.path());
    for _ in 0..2 {
        window.press(Modifiers::NONE, Key::Escape);
        window.press(Modifiers::COMMAND, Key::L);
        window.enter_path(folder.path().join("typo.iso"));
        assert!(window.get::<PathPrompt>().error().is_some_and(|error| error.contains("typo.iso")));
    }
    window.harness.event(egui::Event::Text(folder.path().join("RAC").display().to_string()));
    window.settle();
    window.press(Modifiers::NONE, Key::Tab);
    window.press(Modifiers::NONE, Key::Enter);
    assert!(window.level().game() == Game::Rac2 && window.get::<PathPrompt>().request().is_none());
}

#[test]
fn a_screenshot_has_no_tint_a_matrix_has_four_rows_and_orbit_and_map_exclude_each_other() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::in_the_halls(folder.path(), &walls::sound());
    window.send(Select::Only(Hall::Solid.statue()));
    assert!(window.shows("    0.000    1.000    0.000") && window.shows("   28.000   20.000   11.500"));
    window.press(Modifiers::NONE, Key::F12);
    let picture = folder.path().join("pictures").read_dir().unwrap().next().unwrap().unwrap().path();
    assert!(SavedView::read(&picture).unwrap().value.view.selection.is_empty());

    for key in [Key::R, Key::T, Key::R] {
        window.press(Modifiers::NONE, key);
        assert_eq!(
            (window.get::<Navigation>().is_orbiting(), window.view().camera.ortho.is_some()),
            (key == Key::R, key == Key::T)
        );
    }
}

#[test]
fn an_open_menu_follows_the_pointer() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::new(folder.path(), 1.0);
    window.click("File");
    window.find("Help").hover();
    window.settle();
    assert!(window.shows("About racview") && !window.shows("Quit"));
}

#[test]
fn a_class_file_that_starts_like_json_is_no_view() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("class.bin"), [&b"{\0\0\0"[..], &[0; 200]].concat()).unwrap();
    assert!(!SavedView::recognise(&folder.path().join("class.bin")));
}

#[test]
fn large_text_and_a_small_window_leave_the_view_and_the_buttons_in_reach_and_no_trace() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::in_the_halls(folder.path(), &walls::sound());
    let roomy = window.get::<Viewport>().rect;
    window.harness.set_size(egui::vec2(500.0, 400.0));
    window.settle();
    window.harness.set_size(egui::vec2(1400.0, 2000.0));
    window.settle();
    assert_eq!(window.get::<Viewport>().rect, roomy);

    // What is left of 1280 by 720 at the largest text that it allows.
    window.harness.set_size(egui::vec2(1280.0, 720.0) / 1.625);
    window.send(ShowDialog::Open(Dialog::Screenshot));
    assert!(
        window.get::<Viewport>().rect.width() > 250.0
            && window.harness.ctx.content_rect().contains_rect(window.find("Save as").rect())
    );
}

#[test]
fn bookmarks_outlast_a_rebuild_and_two_windows_lose_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (mut first, mut second) =
        (Window::in_the_halls(folder.path(), &walls::sound()), Window::new(folder.path(), 1.0));
    second.open(&disc_file(Game::Rac1, folder.path()));
    for window in [&mut first, &mut second] {
        window.press(Modifiers::NONE, Key::B);
    }
    first.click_at(the_crate());
    first.fill("Give it a name", "箱");
    first.edit_settings(|settings| settings.fly_speed = 5.0);
    second.edit_settings(|settings| settings.left_width = 200.0);
    let settings = store::load::<Settings>(folder.path()).value;
    assert_eq!((settings.fly_speed, settings.left_width, settings.recent.len()), (5.0, 200.0, 2));
    assert_eq!(store::load::<Views>(folder.path()).value.iter().count(), 2);

    let camera = first.view().camera;
    drop(first);
    let mut rebuilt = Window::with_level(folder.path(), &walls::holed().0);
    rebuilt.click("Bookmarks");
    rebuilt.click("Picture of");
    assert_eq!(rebuilt.view().camera, camera);
}
