//! What class code draws, held to the worked examples of the format. Pvars are laid out here byte by byte.

use glam::{Affine3A, Mat4, Vec2, Vec3, vec2, vec3};
use racview::Game;
use racview::internal::format::gameplay::records::transition;
use racview::internal::level::effects::{Form, Star};
use racview::internal::level::{Kind, ObjectId};
use racview::internal::view::rules::Scene;
use racview::internal::view::{Camera, Layer, View};
use racview_pack::{self, Fields, Fragment, Texture, Tie, TieClass};

use super::{Loadable, MIDDLE, assert_near, from_above, middle, small, tile};
use crate::effects::plants::{self, Block};

/// Red is u and green is v, so that a pixel tells where it was sampled.
pub fn ramp() -> Texture {
    Texture::from_fn(16, 16, |x, y| [16 * x as u8 + 8, 16 * y as u8 + 8, 0, 255])
}

pub fn ramp_at(uv: Vec2, strength: f32) -> [u8; 3] {
    (uv.rem_euclid(Vec2::ONE).extend(0.0) * 256.0 * strength).round().to_array().map(|channel| channel as u8)
}

/// One moby of a class with no mesh. Effect textures are white but for those given.
fn level_with(class: i32, pvar: Block, ramps: &[usize]) -> racview_pack::Level {
    let mut level = plants::with_moby(class, pvar);
    for &index in ramps {
        level.effect_textures[index] = ramp();
    }
    level
}

pub fn looking(eye: Vec3, at: Vec3, time: f32) -> View {
    let mut view = View { camera: Camera { fov: 10.0, ..Camera::new(eye, at) }, time, ..from_above(1.0) };
    view.layers.set(Layer::Markers, false);
    view
}

pub fn down_on(point: Vec3, height: f32, time: f32) -> View {
    looking(point + Vec3::Z * height, point, time)
}

#[track_caller]
pub fn assert_about(seen: [u8; 3], expected: [u8; 3]) {
    assert!(
        seen.iter().zip(expected).all(|(seen, expected)| seen.abs_diff(expected) <= 3),
        "{seen:?} is not {expected:?}"
    );
}

/// The example's, with no waves and with its layers to be chosen.
fn ocean(top: [u8; 4], base: [u8; 4]) -> Block {
    let waves =
        Block::of(0x70).with(0, [0, 1]).with(0x08, [2.0_f32, 0.0, 3.0, 12.0, 250.0, 0.3, 0.2, 12.0, 20.0, 0.25]);
    waves
        .with(0x30, [top, base])
        .with(0x3A, [180_u8, 195, 130, 0, 55])
        .with(0x40, [50.0_f32, 950.0, 1.0, 101.0])
        .with(0x54, [-1; 3])
}

#[test]
fn the_oceans_layers_fog_and_waves_are_as_in_the_example() {
    let on_it = vec3(24.0, 6.0, 101.0);
    for (game, first) in [(Game::Rac3, 100), (Game::Rac4, 98)] {
        let top = level_with(2871, ocean([128; 4], [0, 0, 0, 128]), &[first]).loaded(game);
        assert_about(middle(&small(&top, &down_on(on_it, 5.0, 4.0))), ramp_at(vec2(-0.472, 1.922), 1.0));
        let base = level_with(2871, ocean([0; 4], [128; 4]), &[first + 1]).loaded(game);
        assert!(
            middle(&small(&base, &looking(on_it + vec3(-5.0, 0.0, 5.0), on_it, 0.0)))[0].abs_diff(53) <= 3,
            "u is 0.207"
        );
    }
    let black = level_with(2871, ocean([0; 4], [0, 0, 0, 128]).with(0x0C, 0.005_f32), &[]).loaded(Game::Rac4);
    assert_near(middle(&small(&black, &down_on(on_it, 500.0, 0.0))), [50, 54, 36]);

    let Form::Ocean(read) = &black.level.effects.liquids[0].form else { panic!("no ocean") };
    let lengths = [12.0, 11.65, 11.3, 10.95, 3.525, 3.35, 3.175, 3.0];
    assert!(read.waves.iter().zip(lengths).all(|(wave, length)| (wave.length - length).abs() < 1e-3));
    assert!(
        vec3(read.waves[0].height, read.waves[0].heading, read.waves[0].frequency).distance(vec3(0.06, 202.75, 1.071))
            < 1e-3
    );
}

#[test]
fn an_ocean_is_a_layer_is_clicked_as_its_moby_and_hides_from_below_and_in_its_cuboids() {
    let (green, on_it) = ([0, 255, 0], vec3(900.0, -700.0, 101.0));
    let level = level_with(2871, ocean([0; 4], [0, 128, 0, 128]).with(0x54, 0), &[]);
    let level = racview_pack::Level { cuboids: vec![Affine3A::from_translation(on_it + Vec3::Z * 9.0)], ..level }
        .loaded(Game::Rac4);
    let (mut off, mut map) = (down_on(on_it, 5.0, 0.0), down_on(on_it, 5.0, 0.0));
    off.layers.set(Layer::Water, false);
    map.camera.ortho = Some(300.0);
    for (view, shows) in [
        (down_on(on_it, 5.0, 0.0), true),
        (map, true),
        (off, false),
        (down_on(on_it, -5.0, 0.0), false),
        (down_on(on_it, 9.0, 0.0), false),
    ] {
        assert_near(middle(&small(&level, &view)), if shows { green } else { [0; 3] });
        let picked = Scene::new(&level, &view).pick(Vec2::ONE, Vec2::splat(2.0), 0.1).map(|pick| pick.id);
        assert_eq!(picked, shows.then_some(ObjectId::new(Kind::Moby, 0)));
    }
}

#[test]
fn a_class_number_means_nothing_in_another_game_and_a_bad_pvar_costs_only_its_liquid() {
    let count = |class, pvar, game| {
        let level = level_with(class, pvar, &[]).load(game).unwrap();
        (level.effects.liquids.len(), level.problems().len())
    };
    assert_eq!(count(2871, ocean([0; 4], [128; 4]), Game::Rac2), (0, 0));
    assert_eq!(count(2366, Block::of(0x40).with(0x18, 32.0_f32), Game::Rac3), (0, 0));
    assert_eq!(count(2871, Block::of(0x60), Game::Rac3), (0, 1));
    assert_eq!(count(2871, ocean([0; 4], [128; 4]).with(0x4C, f32::NAN), Game::Rac4), (0, 1));
}

#[test]
fn the_seas_ripples_fade_with_distance_as_in_the_example() {
    let pvar = Block::of(0x38).with(0x14, [50.0_f32, 32.0]).with(0x20, -999.0_f32).with(0x30, [-1; 2]);
    let mut level = level_with(2583, pvar, &[]);
    level.effect_textures[22] = Texture::solid([0, 0, 0, 255]);
    level.effect_textures[64] = Texture::solid([0; 4]);
    // White times (96, 96, 16) / 128, added by 36 / 128.
    let view = looking(vec3(100.0, 100.0, 62.0), vec3(133.0, 101.0, 50.0), 0.0);
    assert_about(middle(&small(&level.loaded(Game::Rac2), &view)), [54, 54, 9]);
    // Its u is 3.5 there.
    level.effect_textures[63] =
        Texture::from_fn(16, 16, |x, _| [if (7..9).contains(&x) { 255 } else { 0 }, 255, 0, 255]);
    assert_about(middle(&small(&level.loaded(Game::Rac2), &view)), [54, 54, 0]);
}

#[test]
fn a_liquid_grid_is_found_by_its_structure_and_blends_its_pictures() {
    let mut level =
        racview_pack::Level { number: 8, overlay: plants::grid_overlay().0, ..level_with(327, Block::of(16), &[]) };
    level.effect_textures[49] = Texture::from_fn(64, 64, |_, _| [240, 0, 0, 255]);
    level.effect_textures[50] = Texture::from_fn(64, 64, |_, _| [0, 240, 0, 255]);
    let level = level.loaded(Game::Rac1);
    assert!(
        level.level.effects.liquids[0].surface.vertices.iter().any(|vertex| vertex.position == vec3(220.0, 20.0, 15.0))
    );
    assert_about(middle(&small(&level, &down_on(vec3(221.0, 22.0, 15.0), 5.0, 100.0 / 60.0))), [80, 160, 0]);
    assert_near(middle(&small(&level, &down_on(vec3(0.0, 20.0, 15.0), 5.0, 0.0))), [0; 3]);
}

#[test]
fn a_stream_is_found_by_its_structure_and_flows() {
    let at = plants::address;
    let record = Block::of(0x200)
        .with(0, [at(0x100), at(0x180), at(0x1C0), 4])
        .with(0x10, [0.007_f32; 2])
        .with(0x20, [-0.1_f32, 0.9, -0.1, 0.9]);
    let corners =
        [(-4.0, -4.0), (4.0, -4.0), (-4.0, 4.0), (4.0, 4.0)].map(|(x, y)| (MIDDLE + vec3(x, y, 0.0)).extend(200.0));
    let record = record
        .with(0x30, [128_u8; 4])
        .with(0x34, [43, 44])
        .with(0x3C, [128_u8, 0])
        .with(0x100, corners)
        .with(0x180, [Vec2::splat(0.5); 4]);
    let level = racview_pack::Level { number: 1, overlay: record.0, ..level_with(676, Block::of(16), &[43]) }
        .loaded(Game::Rac1);
    assert_about(middle(&small(&level, &down_on(MIDDLE, 5.0, 1.0))), ramp_at(vec2(0.5 - 0.042, 0.5 + 0.378), 1.0));
}

#[test]
fn water_along_a_path_drifts_as_in_the_example() {
    let pvar = Block::of(0xA0)
        .with(0x08, [128_u8, 128, 128, 128])
        .with(0x14, 1)
        .with(0x24, 1.0_f32)
        .with(0x54, [0.03_f32, 0.0]);
    let points = [(-20.0, -4.0), (-20.0, 4.0), (20.0, -4.0), (20.0, 4.0)].map(|(x, y)| MIDDLE + vec3(x, y, 0.0)).into();
    let level = racview_pack::Level {
        paths: vec![racview_pack::Path { points, closed: false }],
        ..level_with(6576, pvar, &[100])
    };
    let level = level.loaded(Game::Rac3);
    assert_about(middle(&small(&level, &down_on(MIDDLE + Vec3::X * 16.0, 5.0, 10.0))), ramp_at(vec2(1.2, 0.5), 1.0));
    assert_near(middle(&small(&level, &down_on(MIDDLE + Vec3::Y * 6.0, 5.0, 10.0))), [0; 3]);
}

#[test]
fn a_pools_sheen_and_water_are_as_in_the_example() {
    let on_it = vec3(10.0, 6.0, 20.0);
    let pool = |sheen: Texture, water: Texture| {
        let mut level = level_with(1158, Block::of(16), &[]);
        level.mobys[0].position = on_it;
        level.effect_textures[56] = sheen;
        level.effect_textures[57] = water;
        level.loaded(Game::Rac1)
    };
    let (black, grey) = (Texture::solid([0, 0, 0, 255]), 139.0 / 128.0);
    let from_the_west = |at: Vec3| looking(at + vec3(-5.0, 0.0, 5.0), at, 5.0);
    assert_about(
        middle(&small(&pool(ramp(), black.clone()), &from_the_west(on_it))),
        ramp_at(vec2(0.182, 0.5), grey * 28.0 / 128.0),
    );
    // A unit further on, since (2.02, 1.02) is where the ramp wraps.
    let seen = middle(&small(&pool(black, ramp()), &from_the_west(on_it + vec3(1.0, 1.0, 0.0))));
    assert_about(seen, ramp_at(vec2(2.27, 1.27), grey * 68.0 / 128.0 * 100.0 / 128.0));
}

#[test]
fn a_fog_zone_blends_as_in_the_example_and_its_fog_stays_after_it() {
    let zone = Affine3A::from_translation(MIDDLE + Vec3::Z * 145.0) * Affine3A::from_scale(Vec3::splat(4.0));
    let fields = Fields::new()
        .with(transition::INVERSE_MATRIX, Mat4::from(zone.inverse()).to_cols_array_2d())
        .with(transition::FLAGS, 2)
        .with(transition::FOG_COLOURS, [[5, 5, 15, 0], [105, 126, 179, 0]])
        .with(transition::FOG, [[0.0, 0.0, 50.0, 0.8], [0.0, 0.0, 240.0, 0.6]]);
    let level = racview_pack::Level {
        textures: vec![Texture::solid([0, 0, 0, 255])],
        terrain: vec![Fragment::new(tile(MIDDLE, 12.0, 0))],
        transitions: vec![(zone, fields)],
        ..racview_pack::Level::default()
    };
    let (level, mut view) = (level.loaded(Game::Rac1), from_above(145.0));
    // (54, 65, 96) by 1 - 76.5 / 255.
    assert_near(middle(&small(&level, &view)), [38, 45, 67]);
    view.fly_to(&level.level, from_above(160.0).camera);
    let kept: View = serde_json::from_value(serde_json::to_value(&view).unwrap()).unwrap();
    assert_near(middle(&small(&level, &kept)), [38, 45, 67]);
    assert_near(middle(&small(&level, &from_above(160.0))), [0; 3]);
}

fn with_a_tie(class: i32, pvar: Block) -> racview_pack::Level {
    let lamp = tile(Vec3::ZERO, 1.0, 0).with_vertices(|vertex| vertex.glows = true);
    let ties = vec![Tie::new(1, Affine3A::from_translation(MIDDLE + Vec3::X * 10.0))];
    racview_pack::Level {
        textures: vec![Texture::solid([128, 128, 128, 255])],
        tie_classes: vec![TieClass::new(1, lamp)],
        ties,
        tie_groups: vec![vec![0]],
        ..level_with(class, pvar, &[])
    }
}

#[test]
fn ties_turn_and_pulse_as_in_the_examples() {
    let turning = with_a_tie(3174, Block::of(0x20).with(0, [0, -1, -1]).with(0x18, 30.0_f32)).loaded(Game::Rac3);
    for (offset, is_there) in [(Vec3::Y, true), (Vec3::X, false)] {
        let view = down_on(MIDDLE + 10.0 * offset, 5.0, 3.0);
        assert_eq!(middle(&small(&turning, &view))[0] > 0, is_there);
        assert_eq!(Scene::new(&turning, &view).pick(Vec2::ONE, Vec2::splat(2.0), 0.1).is_some(), is_there);
    }
    let pulsing = with_a_tie(3305, Block::of(0x30).with(0x04, 30.0_f32).with(0x1C, 1).with(0x23, [255_u8, 128, 0]))
        .loaded(Game::Rac2);
    assert_eq!(pulsing.level.effects.pulses[0].colour(1.0), [188, 96, 0]);
}

#[test]
fn a_star_stands_as_in_the_example() {
    assert!(Star::position_at(0.0, std::f32::consts::FRAC_PI_2, false).distance(vec3(50.0, 0.0, 16.0)) < 1e-3);
}
