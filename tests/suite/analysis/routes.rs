//! Routes, and what the game would draw along them.

use glam::{Vec3, vec3};
use racview::Game;
use racview::internal::level::bits::BitTable;
use racview::internal::tools::route::{Key, Route, Survey};
use racview::internal::view::Camera;

use super::walls::{self, Hall};
use crate::common::fixture;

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
    assert!((survey.length - 40.0).abs() < 0.01 && survey.seconds == 4.0);

    let crossing = &survey.moments[1];
    assert!((crossing.time - 0.6).abs() < 0.03, "{}", crossing.time);
    assert_eq!(
        (&crossing.appeared[..], &crossing.vanished[..]),
        (&[hall.floor(1), hall.statue()][..], &[hall.floor(0), hall.crate_()][..])
    );
    assert_eq!(survey.moments.last().unwrap().drawn, crossing.drawn);
}
