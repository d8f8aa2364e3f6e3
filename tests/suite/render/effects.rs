//! The sky, reflections, glow, bangles, billboards, detail and animation.

use std::f32::consts::PI;

use glam::{Affine3A, Quat, Vec2, Vec3, vec3};
use racview::Game;
use racview::internal::format::animation::JointKey;
use racview::internal::format::gameplay::Settings;
use racview::internal::format::material::Paint;
use racview::internal::format::shrub::Billboard;
use racview::internal::level::{Bangles, Kind, ObjectId};
use racview::internal::view::rules::Scene;
use racview::internal::view::{Camera, Detail, Layer, Solo, View};
use racview_pack::{Frame, Joint, Level, Moby, MobyClass, Sequence, Shell, Shrub, ShrubClass, Texture, Tie, TieClass};

use super::{Loadable, MIDDLE, assert_near, from_above, middle, small, tile};

const RED: [u8; 3] = [200, 0, 0];
const GREEN: [u8; 3] = [0, 200, 0];
const BLUE: [u8; 3] = [0, 0, 200];
const BLACK: [u8; 3] = [0; 3];

fn coloured() -> Level {
    let textures = [RED, GREEN, BLUE].map(|[red, green, blue]| Texture::solid([red, green, blue, 255]));
    Level { textures: textures.into(), ..Level::default() }
}

fn with_moby(class: MobyClass) -> Level {
    Level { moby_classes: vec![class], mobys: vec![Moby::new(1, MIDDLE)], ..coloured() }
}

fn seen(
    level: &std::sync::Arc<racview::internal::level::LevelCache>,
    mut view: View,
    change: impl FnOnce(&mut View),
) -> [u8; 3] {
    change(&mut view);
    middle(&small(level, &view))
}

#[test]
fn shells_blend_in_order_over_the_background_and_turn() {
    let shell = |depth: f32, colour, alpha| {
        let mesh = tile(Vec3::Z * -depth, 8.0, 0).with_materials(|material| material.paint = Paint::Plain);
        Shell { mesh: mesh.with_vertices(|vertex| (vertex.colour, vertex.alpha) = (colour, alpha)), ..Shell::default() }
    };
    // The later shell is the farther, and is drawn on top all the same. It turns over in a second.
    let sky = vec![shell(10.0, GREEN, 64), Shell { spin: Vec3::X * PI / 60.0, ..shell(20.0, BLUE, 64) }];
    let level = Level { sky, settings: Settings { background: RED, ..Settings::default() }, ..coloured() };
    let level = level.loaded(Game::Rac3);
    assert_near(seen(&level, from_above(5.0), |_| {}), [50, 50, 100]);
    assert_near(seen(&level, from_above(5.0), |view| view.time = 1.0), [100, 100, 0]);
    assert_near(seen(&level, from_above(5.0), |view| view.layers.set(Layer::Sky, false)), RED);
}

#[test]
fn chrome_lies_over_the_mesh_and_at_the_games_detail_fades_with_distance() {
    let metal = tile(Vec3::ZERO, 2.0, 0).with_materials(|material| material.paint = Paint::Chrome);
    let level = with_moby(MobyClass { metal, ..MobyClass::new(1, tile(Vec3::ZERO, 2.0, 0)) });
    let chrome_map = Some(Texture::from_fn(128, 128, |_, _| [0, 0, 200, 128]));
    let level = Level { chrome_map, ..level }.loaded(Game::Rac1);
    assert_near(seen(&level, from_above(5.0), |_| {}), [100, 0, 100]);
    assert_near(seen(&level, from_above(16.0), |view| view.style.detail = Detail::Game), [150, 0, 50]);
    assert_near(seen(&level, from_above(5.0), |view| view.layers.set(Layer::Reflections, false)), RED);
}

#[test]
fn glow_replaces_lighting() {
    let mesh = tile(Vec3::ZERO, 2.0, 0).with_vertices(|vertex| vertex.glows = true);
    let level = with_moby(MobyClass { glow: Some([64, 64, 64]), ..MobyClass::new(1, mesh) }).loaded(Game::Rac2);
    assert_near(seen(&level, from_above(5.0), |_| {}), [100, 0, 0]);
    assert_near(seen(&level, from_above(5.0), |view| view.layers.set(Layer::Glow, false)), RED);
}

#[test]
fn a_bangle_on_no_joint_shows_only_when_all_are_asked_for() {
    let bangles = vec![[tile(Vec3::Z, 1.0, 1), Default::default()]];
    let level = with_moby(MobyClass { bangles, ..MobyClass::new(1, tile(Vec3::ZERO, 2.0, 0)) }).loaded(Game::Rac4);
    assert_near(seen(&level, from_above(5.0), |_| {}), RED);
    assert_near(seen(&level, from_above(5.0), |view| view.style.bangles = Bangles::All), GREEN);
}

#[test]
fn detail_is_fixed_or_goes_by_the_games_distances() {
    let lods = (0..3).map(|texture| tile(Vec3::ZERO, 20.0, texture)).collect();
    let class = TieClass { number: 1, lods, lod_distances: [10.0, 20.0, 40.0], ..TieClass::default() };
    let level =
        Level { tie_classes: vec![class], ties: vec![Tie::new(1, Affine3A::from_translation(MIDDLE))], ..coloured() };
    let level = level.loaded(Game::Rac2);
    for (detail, distance, expected) in [
        (Detail::Highest, 800.0, RED),
        (Detail::Middle, 5.0, GREEN),
        (Detail::Lowest, 5.0, BLUE),
        (Detail::Game, 5.0, RED),
        (Detail::Game, 30.0, GREEN),
        (Detail::Game, 50.0, BLUE),
        (Detail::Game, 800.0, BLACK),
    ] {
        assert_near(seen(&level, from_above(distance), |view| view.style.detail = detail), expected);
    }
}

#[test]
fn a_billboard_faces_the_camera_and_takes_over_from_its_distance() {
    let picture = Texture::from_fn(32, 32, |_, y| if y < 16 { [0, 200, 0, 255] } else { [0, 0, 200, 255] });
    let billboard = Some((Billboard { distance: 10.0, width: 4.0, height: 8.0, lower_edge: -2.0 }, picture));
    let class = ShrubClass { billboard, ..ShrubClass::new(1, racview_pack::Mesh::cuboid(-Vec3::ONE, Vec3::ONE, 0)) };
    let level = Level {
        shrub_classes: vec![class],
        shrubs: vec![Shrub::new(1, Affine3A::from_translation(MIDDLE))],
        ..coloured()
    };
    let level = level.loaded(Game::Rac1);
    let from = |offset: Vec3, aim: f32| {
        let mut view = View { camera: Camera::new(MIDDLE + offset, MIDDLE + Vec3::Z * aim), ..from_above(1.0) };
        view.style.detail = Detail::Game;
        view
    };
    assert_near(seen(&level, from(Vec3::X * 6.0, 0.0), |_| {}), RED);
    assert_near(seen(&level, from(Vec3::X * 18.0, 0.0), |_| {}), BLUE);
    assert_near(seen(&level, from(Vec3::Y * -19.0, 4.0), |_| {}), GREEN);
    assert_near(seen(&level, from(Vec3::X * 18.0, 0.0), |view| view.layers.set(Layer::Billboards, false)), RED);
}

#[test]
fn mobys_stand_at_rest_move_with_time_and_are_picked_where_they_are_drawn() {
    let frame = |x: f32| {
        let key =
            JointKey { rotation: Quat::IDENTITY, translation: Vec3::X * x, scale: Vec3::ONE, own_scale: Vec3::ONE };
        Frame { ticks: 60, key: vec![key] }
    };
    let sequence = |from, to| Sequence { frames: vec![frame(from), frame(to)], packed: false };
    let class = MobyClass {
        joints: vec![Joint::at(None, Vec3::ZERO)],
        sequences: vec![sequence(1.0, -1.0), sequence(2.0, 2.0)],
        ..MobyClass::new(1, tile(Vec3::ZERO, 0.4, 0))
    };
    for game in Game::ALL {
        let level = with_moby(class.clone()).loaded(game);
        type Change = fn(&mut View);
        let changes: [(Change, f32); 4] = [
            (|_| {}, 1.0),
            (|view| view.layers.set(Layer::Poses, false), 0.0),
            (|view| view.time = 1.0, -1.0),
            (|view| view.solo = Some(Solo { moby: 0, sequence: 1, time: 0.0 }), 2.0),
        ];
        for (change, x) in changes {
            let mut view = from_above(6.0);
            change(&mut view);
            let (image, size) = (small(&level, &view), Vec2::splat(65.0));
            let scene = Scene::new(&level, &view);
            for place in [-1.0, 0.0, 1.0, 2.0] {
                let pixel = view.camera.project(MIDDLE + vec3(place, 0.0, 0.0), size).unwrap();
                assert_eq!(image.get_pixel(pixel.x as u32, pixel.y as u32)[0] > 0, place == x, "{game} at {place}");
                let picked = scene.pick(pixel, size, 1.0).map(|pick| pick.id);
                assert_eq!(picked, (place == x).then_some(ObjectId::new(Kind::Moby, 0)), "{game} at {place}");
            }
        }
    }
}
