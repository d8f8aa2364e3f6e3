//! Menus, prompts, notices, the layout and the settings.

use egui::Key;
use racview::Game;
use racview::internal::disc::Source;
use racview::internal::level::{Kind, ObjectId};
use racview::internal::platform::store;
use racview::internal::tools::picture::flags::ViewFlags;
use racview::internal::view::saved::SavedView;
use racview::internal::view::{Detail, Filter};
use racview::internal::viewer::Start;
use racview::internal::viewer::actions::{Action, entries};
use racview::internal::viewer::files::{Answer, PathPrompt};
use racview::internal::viewer::levels::{OpenSource, title};
use racview::internal::viewer::objects::Select;
use racview::internal::viewer::settings::{LeftTab, RightTab, Settings};
use racview::internal::viewer::shell::dialogs::ShowDialog;
use racview::internal::viewer::viewport::Viewport;

use super::{Window, in_the_halls, with_disc};
use crate::analysis::walls;
use crate::common::{disc_file, fixture};

fn start_in_the_demo(folder: &std::path::Path, flags: ViewFlags) -> Window {
    let source = Some(OpenSource::new(Source::demo().unwrap().into(), "demo".as_ref(), Default::default()));
    Window::start(Start { source, flags, folder: Some(folder.to_owned()), ..Start::default() }, 1.0)
}

#[test]
fn an_error_goes_with_the_next_success() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::new(folder.path(), 1.0);
    window.open(&folder.path().join("level.iso"));
    assert_eq!(window.complaints().len(), 1);
    window.open_level(folder.path(), &walls::sound());
    assert_eq!(window.complaints(), [""; 0]);
    assert!(title(window.world()).contains("level.iso"));
}

#[test]
fn a_flag_lasts_one_run() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = start_in_the_demo(folder.path(), ViewFlags { detail: Some(Detail::Game), ..ViewFlags::default() });
    assert_eq!(window.view().style.detail, Detail::Game);
    window.edit_view(|view| view.style.filter = Filter::Nearest);
    let stored = store::load::<Settings>(folder.path()).value.style;
    assert_eq!((stored.detail, stored.filter), (Detail::Highest, Filter::Nearest));
}

#[test]
fn a_flag_selects_all_of_a_class() {
    let folder = tempfile::tempdir().unwrap();
    let flags = ViewFlags { select: vec!["class:1000".parse().unwrap()], ..ViewFlags::default() };
    let window = start_in_the_demo(folder.path(), flags);
    let instances = window.level().objects.iter().filter(|object| object.class == Some(1000));
    assert_eq!(window.view().selection, instances.map(|object| object.id).collect());
}

#[test]
fn the_path_prompt_outlasts_a_mistake_and_completes() {
    let (mut window, folder) = in_the_halls(&walls::sound());
    disc_file(Game::Rac2, folder.path());
    window.ctrl(Key::L);
    window.enter_path(folder.path().join("typo.iso"));
    window.assert_shows("annot open");
    window.harness.event(egui::Event::Text(folder.path().join("RAC").display().to_string()));
    window.settle();
    window.key(Key::Tab);
    window.key(Key::Enter);
    assert_eq!(window.level().game(), Game::Rac2);
    assert!(!window.get::<PathPrompt>().is_open());
}

#[test]
fn an_open_menu_follows_the_pointer() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::new(folder.path(), 1.0);
    window.click("File");
    window.find("Help").hover();
    window.settle();
    window.assert_shows("About racview");
    assert!(!window.shows("Quit"));
}

#[test]
fn a_class_file_that_starts_like_json_is_no_view() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("class.bin"), [&b"{\0\0\0"[..], &[0; 200]].concat()).unwrap();
    assert!(!SavedView::recognise(&folder.path().join("class.bin")));
}

#[test]
fn a_small_window_leaves_no_trace() {
    let (mut window, _folder) = in_the_halls(&walls::sound());
    let roomy = window.get::<Viewport>().rect;
    for size in [egui::vec2(500.0, 400.0), egui::Vec2::ZERO, egui::vec2(1400.0, 2000.0)] {
        window.harness.set_size(size);
        window.settle();
    }
    assert_eq!(window.get::<Viewport>().rect, roomy);
}

#[test]
fn a_small_window_keeps_most_of_its_width_for_the_view_and_its_buttons_in_reach() {
    let (mut window, _folder) = in_the_halls(&walls::sound());
    window.harness.set_size(egui::vec2(800.0, 500.0));
    window.send(Action::PictureDialog);
    assert!(window.get::<Viewport>().rect.width() > 480.0);
    assert!(window.harness.ctx.content_rect().contains_rect(window.find("Save as").rect()));
}

#[test]
fn between_two_panels_in_a_small_window_nothing_in_the_view_overlaps_or_spills_out() {
    let (mut window, _folder) = super::problems::with_holes();
    window.harness.set_size(egui::vec2(800.0, 500.0));
    window.settle();
    window.key(Key::F2);
    window.key(Key::N);
    let view = window.get::<Viewport>().rect;
    let floating = window.harness.ctx.memory(|memory| {
        ["tools", "switches", "problem"].map(|name| memory.area_rect(egui::Id::new(("overlay", name))).unwrap())
    });
    for (index, rect) in floating.iter().enumerate() {
        assert!(view.contains_rect(*rect), "{rect} is not within {view}");
        assert!(floating[..index].iter().all(|other| !other.intersects(*rect)), "{floating:?}");
    }
}

#[test]
fn a_search_that_finds_nothing_is_no_error_and_moves_nothing() {
    let (mut window, _folder) = in_the_halls(&walls::sound());
    let view = window.get::<Viewport>().rect;
    window.ctrl(Key::F);
    window.enter("no such thing");
    assert_eq!(window.complaints(), [""; 0]);
    assert_eq!(window.get::<Viewport>().rect, view);
}

#[test]
fn no_two_actions_share_a_shortcut() {
    let shortcuts: Vec<_> = entries().filter_map(|entry| entry.shortcut).collect();
    assert_eq!(shortcuts.iter().collect::<std::collections::HashSet<_>>().len(), shortcuts.len());
}

#[test]
fn no_two_actions_share_a_shortcut_in_a_page() {
    let shortcuts: Vec<_> = entries().filter_map(|entry| entry.page_shortcut).collect();
    assert_eq!(shortcuts.iter().collect::<std::collections::HashSet<_>>().len(), shortcuts.len());
}

#[test]
fn a_page_leaves_the_browser_its_keys() {
    use egui::Key;
    for shortcut in entries().filter_map(|entry| entry.page_shortcut) {
        let (key, held) = (shortcut.logical_key, shortcut.modifiers);
        assert!(!(Key::F1..=Key::F35).contains(&key), "{shortcut:?}");
        assert!(!held.alt, "{shortcut:?}");
        // Selecting all, copying and undoing are a page's own business.
        assert!(!held.command || [Key::A, Key::C, Key::Z].contains(&key), "{shortcut:?}");
    }
}

#[test]
fn every_action_runs() {
    let (mut window, _folder) = with_disc(Game::Rac4, 1);
    // The emulator's usual socket is not a test's to open, and the other two would leave the disc.
    let is_left_out = |action| matches!(action, Action::FollowGame | Action::Demo | Action::Tour);
    for &action in <Action as strum::VariantArray>::VARIANTS.iter().filter(|&&action| !is_left_out(action)) {
        window.send(Select::Only(ObjectId::new(Kind::Moby, 0)));
        window.send(action);
        window.send(Answer::Cancel);
        window.send(ShowDialog::Close);
        assert_eq!(window.complaints(), [""; 0], "{}", action.entry().label);
    }
}

#[test]
fn settings_of_every_version_open() {
    for version in [1, 2] {
        let read = store::read_from::<Settings>(&fixture(&format!("stored/settings-{version}.json"))).unwrap();
        assert_eq!(read.warnings, [""; 0], "version {version}");
        let settings = read.value;
        assert_eq!((settings.left_tab, settings.right_tab), (LeftTab::Places, RightTab::Occlusion));
        assert_eq!((settings.recent.len(), settings.scale, settings.style.filter), (2, 1.25, Filter::Nearest));
    }
}

#[test]
fn a_damaged_file_is_set_aside_with_a_message() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("bookmarks.json"), "{ half").unwrap();
    Window::new(folder.path(), 1.0).assert_shows("bookmarks.damaged-1.json");
}
