//! Views as values: stored, typed as flags, and applied to a level. None of this needs a GPU.

use clap::Parser;
use glam::{Vec2, Vec3, vec3};
use proptest::prelude::*;
use racview::level::Kind;
use racview::level::ray::RayScene;
use racview::scene::{Shown, place};
use racview::view::flags::{PictureFlags, ViewFlags, to_flags};
use racview::view::saved::{PictureOptions, SavedView, Views};
use racview::view::{Camera, Chunk, Switch, View};
use racview::{Game, OutsideRule, Source, store};

use crate::analysis::seeded;
use crate::analysis::walls::{self, Hall};
use crate::common::{disc, fixture, levels, list};

#[derive(Parser)]
struct Line {
    #[arg(long)]
    level: u32,
    #[command(flatten)]
    view: ViewFlags,
    #[command(flatten)]
    picture: PictureFlags,
}

/// The sample sets every key to something other than its default.
#[test]
fn version_1_bookmarks_open_whole_and_survive_a_trip_through_flags() {
    let path = fixture("stored/bookmarks-1.json");
    let views: Views = store::read_from(&path).unwrap();
    let written: serde_json::Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    assert_eq!(serde_json::to_value(&views).unwrap()["views"], written["views"]);

    let SavedView { view, picture: Some(picture), .. } = SavedView::read(&path).unwrap() else { panic!("no picture") };
    let line = Line::parse_from(["racview".to_owned()].into_iter().chain(to_flags(&view, &picture)));
    let (mut typed, mut options) =
        (View { game: view.game, level: Some(line.level), ..View::default() }, PictureOptions::default());
    line.view.apply(&mut typed).unwrap();
    line.picture.apply(&mut options);
    (typed.camera.eye, typed.camera.look_at) = (line.view.eye.unwrap(), line.view.look_at.unwrap());
    assert_eq!((typed, options), (view, picture));
}

#[test]
fn a_view_that_cannot_be_used_is_refused_with_its_cause() {
    for (text, cause) in [
        (r#"{"version": 2}"#, "newer racview"),
        (r#"{"level": 1}"#, "no version"),
        (r#"{"version": 1, "camera": {"eye": [1e30, 0, 0]}}"#, "within"),
        (r#"{"version": 1, "camera": {"ortho": 0}}"#, "orthographic"),
        (r#"{"version": 1, "time": -1}"#, "times"),
        (r#"{"version": 1, "layers": ["trees"]}"#, "trees"),
        (r#"{"version": 1, "views": []}"#, "no views"),
    ] {
        let error = format!("{:#}", SavedView::parse(text).unwrap_err());
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn the_demos_tour_is_usable() {
    let source = Source::demo().unwrap();
    for saved in Views::built_in(&source).views {
        saved.view.check().unwrap();
        assert!(source.levels().iter().any(|level| Some(level.number) == saved.view.level), "{}", saved.name);
    }
}

fn standing_at(eye: Vec3) -> View {
    View { camera: Camera::new(eye, eye + Vec3::Y), chunk: Chunk::All, ..View::default() }
}

#[test]
fn the_window_draws_what_the_discs_probes_expect_and_rebuilds_only_for_a_new_mask() {
    for (level, expected) in levels() {
        let mut shown = Shown::new(level, &View::default());
        for probe in list(&expected["probes"]).iter().filter(|probe| !probe["cell"].is_null()) {
            let view = standing_at(serde_json::from_value(probe["camera"].clone()).unwrap());
            shown.update(level, &view);
            for (kind, key) in Kind::CULLED.into_iter().zip(["tfrags", "ties", "mobys"]) {
                let ids = shown.drawn.iter().map(|&place| level.objects[place as usize].id);
                let drawn: Vec<_> = ids.filter(|id| id.kind == kind).map(|id| id.index).collect();
                assert_eq!(serde_json::json!(drawn), probe[key]);
            }
            let (total, generation) = (shown.total(), shown.generation);
            assert_eq!(total.drawn.triangles + total.culled.triangles, level.counts().placed_triangles);
            shown.update(level, &View { time: 3.0, ..view });
            assert_eq!(shown.generation, generation);
        }
    }
}

#[test]
fn the_games_rule_keeps_the_mask_of_the_place_that_the_camera_came_from() {
    let level = disc(Game::Rac1).load(1).unwrap();
    let inside = vec3(144.0, 180.0, 35.0);
    let mut away = standing_at(vec3(900.0, 900.0, 900.0));
    away.occlusion.outside = OutsideRule::Game;
    assert!(Shown::new(&level, &away).culled.is_empty());
    away.occlusion.came_from = Some(inside);
    let culled = Shown::new(&level, &standing_at(inside)).culled;
    assert!(!culled.is_empty());
    assert_eq!(Shown::new(&level, &away).culled, culled);
}

#[test]
fn terrain_follows_the_camera_through_the_chunk_planes() {
    let level = disc(Game::Rac3).load(2).unwrap();
    for (chunk, &(point, normal)) in (1..).zip(&level.settings.chunk_planes) {
        let mut view = View { chunk: Chunk::Follow, ..standing_at(point + normal) };
        view.occlusion.mode = Switch::Off;
        let drawn = Shown::new(&level, &view).drawn.into_iter().map(|place| &level.objects[place as usize]);
        let chunks: Vec<_> = drawn.filter(|object| object.id.kind == Kind::Tfrag).map(|object| object.chunk).collect();
        assert!(!chunks.is_empty() && chunks.iter().all(|&own| own == chunk));
    }
}

#[test]
fn every_level_opens_with_much_of_its_terrain_in_frame() {
    for (level, _) in levels() {
        let (camera, size) = (place::start(level, Camera::default(), 1.0), Vec2::splat(100.0));
        let terrain = level.of_kind(Kind::Tfrag).iter().filter(|fragment| fragment.chunk == 0);
        let points = terrain.clone().filter_map(|fragment| camera.project(fragment.position(), size));
        let in_frame = points.filter(|point| point.cmpge(Vec2::ZERO).all() && point.cmple(size).all()).count();
        assert!(4 * in_frame >= terrain.count(), "{} level {}", level.game(), level.number());
    }
}

#[test]
fn framing_goes_round_what_is_in_the_way() {
    let (level, hall) = (walls::sound().load(Game::Rac1).unwrap(), Hall::Solid);
    let (bounds, rays) = (level.object(hall.crate_()).unwrap().bounds, RayScene::new(&level));
    // From this side the camera would land under the hall's floor.
    let from = Camera { fov: 70.0, ..Camera::new(Vec3::ZERO, Vec3::Z) };
    let camera = place::close_up(&level, &rays, bounds, from, 1.0);
    let hit = rays.cast(&level, camera.ray(Vec2::ONE, Vec2::splat(2.0)), &Default::default()).unwrap();
    assert_eq!(level.objects[hit.object].id, hall.crate_());
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_pixels_ray_lands_on_that_pixel(
        direction in prop_oneof![Just([0.0, 0.0, -1.0]), prop::array::uniform3(-1.0_f32..1.0)],
        pixel in prop::array::uniform2(0.0_f32..400.0),
        fov in 10.0_f32..120.0,
        ortho in prop::option::of(10.0_f32..500.0),
    ) {
        let (eye, size) = (vec3(50.0, -20.0, 9.0), Vec2::new(640.0, 400.0));
        let camera = Camera { eye, look_at: eye + Vec3::from(direction), fov, ortho };
        let ray = camera.ray(pixel.into(), size);
        let landed = camera.project(ray.origin + ray.direction * 30.0, size).unwrap();
        prop_assert!(landed.distance(pixel.into()) < 0.05, "{landed}");
    }
}
