//! Studying and documenting a level: pvars, bytes, maps, routes and films.

use egui::{Key, Modifiers};
use glam::vec3;
use racview::internal::level::{Kind, ObjectId};
use racview::internal::tools::route::Route;
use racview::internal::viewer::commands::{Dialog, Select, ShowDialog};
use racview::internal::viewer::route::state::RouteState;

use super::{Window, the_crate};
use crate::analysis::pvars::with_pvars;

#[test]
fn a_field_is_named_followed_filtered_by_and_compared() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::in_the_halls(folder.path(), &with_pvars());
    window.click_at(the_crate());
    assert!(window.shows("1.2345679") && window.shows("moby:5"));
    window.click("0x04");
    assert!(window.shows("path:0") && window.shows("cuboid:0"));
    window.click("Read as");
    window.click("path");
    window.fill("Name this field", "Track");
    window.click("path:0");
    assert!(window.shows("Referred to by") && window.shows("Track"));

    drop(window);
    let mut window = Window::in_the_halls(folder.path(), &with_pvars());
    window.press(Modifiers::COMMAND, Key::F);
    window.enter("track=0 0x00>3");
    assert!(window.shows("3 found"));
    window.click("Compare all of its class");
    assert!(window.shows("5 instances of class 500") && window.shows("Only the 2 fields that vary"));
    window.click("Table");
    window.click("Copy as MediaWiki");
    assert!(window.clipboard.starts_with("{|") && window.clipboard.contains("Track"), "{}", window.clipboard);
}

#[test]
fn the_whole_lump_can_be_read_by_section_offset_and_search() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::in_the_halls(folder.path(), &with_pvars());
    window.send(Select::Only(ObjectId::new(Kind::Moby, 1)));
    let pvar = window.level().of_kind(Kind::Moby)[1].pvar.unwrap();
    let row = |offset: usize| format!("{:07X}  ", offset & !15);
    window.send(ShowDialog::Bytes(pvar));
    assert!(
        window.shows(&row(pvar.offset))
            && racview::internal::tools::search::sections::landmarks(window.level(), pvar.lump)
                .iter()
                .any(|landmark| landmark.name == "Pvar Data")
    );
    window.fill("Go to 0x…", "0");
    assert!(window.shows(&row(0)) && !window.shows(&row(pvar.offset)));
    window.fill(
        "Find F4 01, or \"text\"",
        &racview::internal::tools::export::hex(&(2.0 * 1.234_567_9_f32).to_le_bytes()),
    );
    assert!(window.shows(&row(pvar.offset)));
    window.fill("Find F4 01, or \"text\"", "no such text");
    assert!(window.shows("does not hold that"));
}

#[test]
fn a_marked_map_is_previewed_and_saved_with_its_table() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::in_the_halls(folder.path(), &with_pvars());
    window.send(ShowDialog::Open(Dialog::Screenshot));
    window.click("A map");
    window.fill("500, tie:12, Crate", "499");
    assert!(window.shows("this level places no 499"));
    window.fill("500, tie:12, Crate", "500");
    window.click("Fit to");
    window.click("The dots");
    assert!(window.shows("Preview of the map"));
    window.click("Table");
    window.click("Copy as Markdown");
    assert_eq!(window.clipboard.matches("moby:").count(), 5);
    window.click("Save as");
    window.enter_path(folder.path().join("map.png"));
    let saved = racview::internal::view::saved::SavedView::read(&folder.path().join("map.png")).unwrap().value;
    assert!(
        saved.view.camera.ortho.is_some()
            && saved.picture.unwrap().marks.len() == 1
            && folder.path().join("map.map.json").exists()
    );
}

#[test]
fn a_route_is_made_scrubbed_played_saved_and_filmed() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::in_the_halls(folder.path(), &with_pvars());
    let first = window.view().camera;
    window.press(Modifiers::NONE, Key::K);
    window.look(first.eye + vec3(10.0, 0.0, 0.0), the_crate());
    window.click("Add this view");
    assert!(window.shows("10.0 units") && window.shows("2 appear, 2 vanish"));
    window.click("Key 1");
    assert!(window.view().camera.eye.distance(first.eye) < 1e-3);
    window.click("Play the route");
    window.until("the route's end", |window| !window.get::<RouteState>().is_playing());
    assert!((window.view().camera.eye.x - first.eye.x - 10.0).abs() < 1e-3);

    window.click("Save…");
    window.enter_path(folder.path().join("way.json"));
    assert_eq!(Route::read(&folder.path().join("way.json")).unwrap().value.keys.len(), 2);
    window.click("Film…");
    window.click("Film to");
    window.enter_path(folder.path().join("way.gif"));
    assert!(std::fs::read(folder.path().join("way.gif")).unwrap().starts_with(b"GIF89a"));

    window.send(Select::Only(ObjectId::new(Kind::Path, 0)));
    window.click("From the path");
    assert_eq!(window.get::<RouteState>().route().keys.len(), 3);
    window.click("Record");
    window.until("some keys", |window| window.get::<RouteState>().route().keys.len() > 3);
    window.click("Stop");
    assert!(window.shows("Play the route"));
}
