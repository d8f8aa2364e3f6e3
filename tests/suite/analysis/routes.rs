//! Routes, and what the game would draw along them.

use glam::{Vec3, vec3};
use racview::Game;
use racview::internal::level::bits::BitTable;
use racview::internal::platform::store::Stored;
use racview::internal::tools::route::{Key, Route, Survey};
use racview::internal::view::Camera;
use serde_json::json;

use super::walls::{self, Hall};
use crate::common::{disc, disc_bytes, fixture};
use crate::outputs::Desk;

#[test]
fn a_version_1_route_opens_whole_and_passes_through_its_keys() {
    let path = fixture("stored/route-1.json");
    let route = Route::read(&path).unwrap().value;
    let mut written: serde_json::Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    written.as_object_mut().unwrap().remove("version");
    assert_eq!(serde_json::to_value(&route).unwrap(), written);
    for key in &route.keys {
        let camera = route.camera_at(key.time).unwrap();
        assert!(camera.eye.distance(key.eye) + camera.look_at.distance(key.look_at) < 1e-3);
    }
    assert!(route.camera_at(1.25).unwrap().eye.distance(vec3(6.0, 2.0, 3.0)) < 1e-3);
}

#[test]
fn keys_out_of_order_or_out_of_range_are_refused() {
    let key = |time, x| Key::new(time, Camera::new(Vec3::X * x, Vec3::Y));
    for keys in [vec![key(1.0, 1.0), key(0.5, 2.0)], vec![key(0.0, 1.0), key(f32::NAN, 2.0)], vec![key(0.0, 1e30)]] {
        assert!(Route { keys, ..Route::default() }.check().is_err());
    }
}

#[test]
fn a_survey_lists_where_things_appear_and_keeps_the_last_mask_outside_the_grid() {
    let (level, hall) = (walls::sound().load(Game::Rac2).unwrap(), Hall::Solid);
    let key =
        |time, x| Key::new(time, Camera::new(hall.centre() + vec3(x, 1.0, 1.0), hall.centre() + vec3(99.0, 1.0, 1.0)));
    let route = Route { keys: vec![key(0.0, -6.0), key(4.0, 34.0)], ..Route::in_level(&level) };
    let survey = Survey::new(&level, &BitTable::new(&level), &route);
    assert!((survey.length - 40.0).abs() < 0.01);
    assert!(survey.seconds == 4.0);

    let crossing = &survey.moments[1];
    assert!((crossing.time - 0.6).abs() < 0.03, "{}", crossing.time);
    assert_eq!(
        (&crossing.appeared[..], &crossing.vanished[..]),
        (&[hall.floor(1), hall.statue()][..], &[hall.floor(0), hall.crate_()][..])
    );
    assert_eq!(survey.moments.last().unwrap().drawn, crossing.drawn);
}

#[test]
fn a_route_is_written_with_a_key_to_a_line_and_reads_back() {
    let route = Route::read(&fixture("stored/route-1.json")).unwrap().value;
    let text = route.encode(None).unwrap();
    assert_eq!(text.lines().filter(|line| line.contains("\"eye\"")).count(), route.keys.len());
    assert_eq!(Route::decode(&text).unwrap().value, route);
}

/// A route that crosses the solid hall's wall once between each key and the next.
fn to_and_fro(crossings: u16, seconds_each: f32) -> Route {
    let key = |number: u16| {
        let eye = Hall::Solid.centre() + vec3(if number.is_multiple_of(2) { -1.0 } else { 1.0 }, 1.0, 1.0);
        Key::new(f32::from(number) * seconds_each, Camera::new(eye, eye + Vec3::Y))
    };
    Route { keys: (0..=crossings).map(key).collect(), ..Route::default() }
}

#[test]
fn a_long_route_has_every_change() {
    let level = walls::sound().load(Game::Rac2).unwrap();
    let survey = Survey::new(&level, &BitTable::new(&level), &to_and_fro(24_000, 0.0625));
    assert_eq!(survey.moments.len(), 24_001);
}

#[test]
fn a_route_of_hours_is_still_looked_at_in_every_frame() {
    let level = walls::sound().load(Game::Rac2).unwrap();
    let mut route = to_and_fro(100, 0.02);
    route.keys.push(Key { time: 9000.0, ..route.keys[100] });
    let with_wait = Survey::new(&level, &BitTable::new(&level), &route);
    assert_eq!(with_wait.moments.len(), 101);
}

#[test]
fn a_route_is_refused_in_another_level() {
    let desk = Desk::new();
    desk.write("disc.iso", disc_bytes(Game::Rac3));
    desk.write("way.json", r#"{"version":1,"level":1,"keys":[{"time":0,"eye":[20,20,6],"look_at":[0,0,0]}]}"#);
    desk.write("two.wad", racview_pack::Level { number: 2, ..walls::sound() }.file(Game::Rac3).unwrap());
    let refusal = "a route in level 1, not in level 2";
    desk.assert_refused("route disc.iso --route way.json --level 2", refusal);
    desk.assert_refused("route two.wad --route way.json", refusal);
    #[cfg(feature = "viewer")]
    desk.assert_refused("film disc.iso --route way.json --level 2 -o a.gif", refusal);
    desk.run("route disc.iso --route way.json --level 1").success();
}

#[test]
fn a_views_file_gives_the_views_of_the_level_that_was_asked_for() {
    let view = |level, x| json!({ "view": { "level": level, "camera": { "eye": [x, 0, 0], "look_at": [0, 9, 0] } } });
    let desk = Desk::new();
    let path =
        desk.write("views.json", json!({ "version": 2, "views": [view(1, 1), view(2, 2), view(2, 3)] }).to_string());
    let route = Route::read_for(&path, &disc(Game::Rac3), Some(2)).unwrap().value;
    assert_eq!(route.keys.iter().map(|key| key.eye.x).collect::<Vec<_>>(), [2.0, 3.0]);
}
