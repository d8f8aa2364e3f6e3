//! Views as values: stored, typed as flags, and applied to a level. None of this needs a GPU.

mod links;

use clap::Parser;
use glam::{Vec2, Vec3, vec3};
use proptest::prelude::*;
use racview::internal::cli::flags::{PictureArgs, ViewArgs};
use racview::internal::disc::Source;
use racview::internal::level::ray::RayScene;
use racview::internal::level::{Kind, LevelCache};
use racview::internal::platform::store;
use racview::internal::tools::picture::command::{Shell, shot_words, to_flags};
use racview::internal::view::rules::{Scene, framing};
use racview::internal::view::saved::{PictureOptions, SavedView};
use racview::internal::view::{Camera, Chunk, Switch, View, Views};
use racview::{Game, OutsideRule};

use crate::analysis::seeded;
use crate::analysis::walls::{self, Hall};
use crate::common::{disc, fixture, levels};

#[derive(Parser)]
struct Line {
    #[arg(long)]
    level: u32,
    #[command(flatten)]
    view: ViewArgs,
    #[command(flatten)]
    picture: PictureArgs,
}

/// Each sample sets every key of its version to something other than the default.
#[test]
fn bookmarks_of_every_version_open_whole_and_survive_a_trip_through_flags() {
    for version in 1..=racview::internal::view::VERSION {
        let path = fixture(&format!("stored/bookmarks-{version}.json"));
        let read = store::read_from::<Views>(&path).unwrap();
        let mut written =
            serde_json::from_slice::<serde_json::Value>(&std::fs::read(&path).unwrap()).unwrap()["views"][0].take();
        if version == 1 {
            // It had no layer for water, which is on unless it is switched off.
            written["view"]["layers"].as_array_mut().unwrap().insert(2, "water".into());
        }
        if version < 3 {
            // Pictures then had one typeface.
            written["picture"]["typeface"] = "mono".into();
        }
        written["view"]["version"] = racview::internal::view::VERSION.into();
        assert_eq!((serde_json::to_value(read.value.iter().next()).unwrap(), read.warnings), (written, Vec::new()));

        let SavedView { view, picture: Some(picture), .. } = SavedView::read(&path).unwrap().value else {
            panic!("no picture")
        };
        let line = Line::parse_from(["racview".to_owned()].into_iter().chain(to_flags(&view, &picture)));
        let (mut typed, mut options) =
            (View { game: view.game, level: Some(line.level), ..View::default() }, PictureOptions::default());
        let flags = line.view.flags().unwrap();
        flags.apply(&mut typed).unwrap();
        line.picture.flags().apply(&mut options, Game::Rac4, &Default::default()).unwrap();
        typed.camera.eye = flags.eye.unwrap();
        typed.camera.look_at = flags.look_at.unwrap();
        typed.previewed_class = flags.class.map(|class| class.all(Game::Rac4, &Default::default()).unwrap()[0]);
        assert_eq!((typed, options), (view, picture));
    }
}

#[test]
fn what_is_not_understood_in_a_view_is_named() {
    for (text, word) in
        [(r#"{"version": 1, "layers": ["trees"]}"#, "trees"), (r#"{"version": 1, "camra": {}}"#, "camra")]
    {
        assert!(SavedView::parse(text).unwrap().warnings.concat().contains(word), "{text}");
    }
    let error = format!("{:#}", SavedView::parse("{\"version\": 1,\n\"camera\": {\"fov\": \"wide\"}}").err().unwrap());
    assert!(error.contains("camera.fov"), "{error}");
    assert!(error.contains("line 2"), "{error}");
}

#[test]
fn a_value_that_starts_with_a_dash_survives_a_printed_command() {
    let class = "-1".parse().unwrap();
    let view = View { level: Some(1), previewed_class: Some(class), mission_filter: Some(-1), ..View::default() };
    for title in ["-", "--", "-o", "--trim", "- Kerwan's roofs -", "-a=b"] {
        let picture = PictureOptions { title: title.to_owned(), marks: vec![class], ..PictureOptions::default() };
        let typed = shlex::split(&format!("racview {}", Shell::Posix.command(&to_flags(&view, &picture)))).unwrap();
        let mut read = PictureOptions::default();
        Line::try_parse_from(typed).unwrap().picture.flags().apply(&mut read, Game::Rac1, &Default::default()).unwrap();
        assert_eq!(read, picture);
    }
}

#[cfg(unix)]
#[test]
fn a_source_that_starts_with_a_dash_is_printed_as_a_path() {
    let words =
        shot_words("-a.iso".as_ref(), Default::default(), &View::default(), &Default::default(), "a.png".as_ref());
    assert_eq!(words[2], "./-a.iso");
}

#[test]
fn a_printed_command_suits_its_shell() {
    let words = ["racview", "shot", "C:\\My Games\\it's.iso", "--eye", "1,2,3"].map(str::to_owned);
    assert_eq!(shlex::split(&Shell::Posix.command(&words)).unwrap(), words);
    assert!(Shell::Windows.command(&words).starts_with("racview shot \"C:\\My Games\\it's.iso\" --eye "));
}

#[test]
fn a_view_that_cannot_be_used_is_refused_with_its_cause() {
    for (text, cause) in [
        (r#"{"version": 4}"#, "newer racview"),
        (r#"{"level": 1}"#, "no version"),
        (r#"{"version": 1, "camera": {"eye": [1e30, 0, 0]}}"#, "within"),
        (r#"{"version": 1, "camera": {"ortho": 0}}"#, "orthographic"),
        (r#"{"version": 1, "time": -1}"#, "times"),
        (r#"{"version": 1, "views": []}"#, "no views"),
    ] {
        let error = format!("{:#}", SavedView::parse(text).err().unwrap());
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn the_demos_tour_is_usable() {
    let source = Source::demo().unwrap();
    for saved in Views::built_in(&source).all_usable().unwrap() {
        saved.view.check().unwrap();
        assert!(source.levels().iter().any(|level| Some(level.number) == saved.view.level), "{}", saved.name);
    }
}

fn standing_at(eye: Vec3) -> View {
    View { camera: Camera::new(eye, eye + Vec3::Y), chunk: Chunk::All, ..View::default() }
}

fn drawn<'a>(loaded: &'a LevelCache, view: &View) -> Vec<&'a racview::internal::level::Object> {
    loaded.level.scenery().iter().filter(|object| Scene::new(loaded, view).hiding(object).is_empty()).collect()
}

#[test]
fn the_games_rule_keeps_the_mask_of_the_place_that_the_camera_came_from() {
    let loaded = LevelCache::new(disc(Game::Rac1).load(1).unwrap());
    let (mut view, away) = (standing_at(vec3(144.0, 180.0, 35.0)), standing_at(vec3(900.0, 900.0, 900.0)).camera);
    view.occlusion.outside = OutsideRule::Game;
    let inside = drawn(&loaded, &view).len();
    view.fly_to(&loaded.level, away);
    assert_eq!(drawn(&loaded, &view).len(), inside);
    view.jump_to(away);
    assert!(drawn(&loaded, &view).len() > inside);
}

#[test]
fn terrain_follows_the_camera_through_the_chunk_planes() {
    let loaded = LevelCache::new(disc(Game::Rac3).load(2).unwrap());
    for (chunk, &(point, normal)) in (1..).zip(&loaded.level.settings.chunk_planes) {
        let mut view = View { chunk: Chunk::Follow, ..standing_at(point + normal) };
        view.occlusion.mode = Switch::Off;
        let chunks: Vec<_> = drawn(&loaded, &view)
            .into_iter()
            .filter(|object| object.id.kind == Kind::Tfrag)
            .map(|object| object.chunk)
            .collect();
        assert!(!chunks.is_empty());
        assert!(chunks.iter().all(|&own| own == chunk));
    }
}

#[test]
fn every_level_opens_with_much_of_its_terrain_in_frame() {
    for (level, _) in levels() {
        let (camera, size) = (framing::start(level, Camera::default(), 1.0), Vec2::splat(100.0));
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
    let camera = framing::close_up(&level, &rays, bounds, from, 1.0);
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
