//! Studying and documenting a level: records, pvars, bytes, routes and films.

use egui::Key;
use glam::vec3;
use racview::Game;
use racview::internal::format::gameplay::records::moby::POSITION;
use racview::internal::level::{Kind, ObjectId};
use racview::internal::tools::route::Route;
use racview::internal::viewer::actions::Action;
use racview::internal::viewer::objects::Select;
use racview::internal::viewer::route::RouteState;
use tempfile::TempDir;

use super::{Window, in_the_halls, the_crate};
use crate::analysis::pvars::with_pvars;
use crate::analysis::walls::Hall;

fn with_the_crate_selected() -> (Window, TempDir) {
    let (mut window, folder) = in_the_halls(&with_pvars());
    window.click_at(the_crate());
    (window, folder)
}

/// Ten units along X, facing the crate.
fn with_a_route() -> (Window, TempDir) {
    let (mut window, folder) = in_the_halls(&with_pvars());
    window.key(Key::K);
    window.look(window.view().camera.eye + vec3(10.0, 0.0, 0.0), the_crate());
    window.click("Add this view");
    (window, folder)
}

#[test]
fn a_field_tells_where_its_bytes_are() {
    let (mut window, _folder) = with_the_crate_selected();
    window.click("Record and bytes");
    window.click("Field Position");
    let record = window.level().object(Hall::Solid.crate_()).unwrap().origin.span;
    window.assert_shows(&format!("gameplay+0x{:X}", record.offset + POSITION.offset(Game::Rac4).unwrap()));
}

#[test]
fn a_pvar_is_named_and_followed() {
    let (mut window, _folder) = with_the_crate_selected();
    window.click("Pvars");
    window.click("0x04");
    window.click("Read as");
    window.click("path");
    window.fill("Name this field", "Track");
    window.click("path:0");
    window.click("Referred to by");
    window.assert_shows("Track");
}

#[test]
fn the_pvars_of_a_class_are_compared_and_copied() {
    let (mut window, _folder) = with_the_crate_selected();
    window.send(Action::ComparePvars);
    window.assert_shows("5 instances of class 500");
    window.click("Table");
    window.click("Copy as MediaWiki");
    assert!(window.clipboard.starts_with("{|"), "{}", window.clipboard);
}

#[test]
fn the_whole_lump_is_searched() {
    let (mut window, _folder) = with_the_crate_selected();
    let pvar = window.level().of_kind(Kind::Moby)[1].pvar.unwrap();
    window.send(Action::Bytes);
    let field = "Find F4 01, or \"text\"";
    window.fill(field, &racview::internal::tools::export::hex(&(2.0 * 1.234_567_9_f32).to_le_bytes()));
    window.assert_shows(&format!("{:07X}", pvar.offset & !15));
    window.fill(field, "no such text");
    window.assert_shows("does not hold that");
}

#[test]
fn a_route_plays_to_its_end() {
    let (mut window, _folder) = with_a_route();
    let end = window.view().camera.eye;
    window.click("Its keys");
    window.click("Key 1");
    assert!((window.view().camera.eye.distance(end) - 10.0).abs() < 1e-3);
    window.click("Play the route");
    window.until("the route's end", |window| !window.get::<RouteState>().is_playing());
    assert!(window.view().camera.eye.distance(end) < 1e-3);
}

#[test]
fn a_route_is_saved_and_filmed() {
    let (mut window, folder) = with_a_route();
    window.harness.set_size(egui::vec2(800.0, 600.0));
    window.settle();
    window.click("Save…");
    window.enter_path(folder.path().join("way.json"));
    assert_eq!(Route::read(&folder.path().join("way.json")).unwrap().value.keys.len(), 2);
    window.click("Film…");
    window.click("Film to");
    window.enter_path(folder.path().join("way.gif"));
    assert!(std::fs::read(folder.path().join("way.gif")).unwrap().starts_with(b"GIF89a"));
}

#[test]
fn a_route_follows_a_path() {
    let (mut window, _folder) = with_a_route();
    window.send(Select::Only(ObjectId::new(Kind::Path, 0)));
    window.click("More ways to make a route");
    window.click("Along the selected path");
    assert_eq!(window.get::<RouteState>().route().keys.len(), 3);
}
