//! The parked ship.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3, vec3};
use racview::Game;
use racview::internal::disc::Source;
use racview::internal::format::material::Paint;
use racview::internal::level::{Kind, Level, LevelCache, Object, ObjectId, Unseen};
use racview::internal::tools::verify;
use racview::internal::view::rules::{Scene, framing};
use racview::internal::view::{Camera, View};
use racview_pack::{Fragment, Frame, Joint, Mesh, Moby, MobyClass, Sequence, Texture, wad};

use super::plants::{Block, GROUND, collision, face, in_a_mission, tile};
use super::{assert_at, notes};
use crate::common::open_bytes;

const SECTOR: usize = 0x800;
const PAD: Vec3 = vec3(150.0, 120.0, 40.0);

/// A box with the example's point (2, 0, 1) as a corner. Its sequence 0 lifts it by 5, and its sequence 1 does not.
fn hull(class: i32) -> MobyClass {
    let class = MobyClass {
        joints: vec![Joint::at(None, Vec3::ZERO)],
        ..MobyClass::new(class, Mesh::cuboid(vec3(-2.0, -1.0, 0.0), vec3(2.0, 0.0, 1.0), 0))
    };
    let lifted = |height| {
        let mut key = class.rest_key();
        key[0].translation.z = height;
        Sequence { frames: vec![Frame { ticks: 30, key }], packed: false }
    };
    MobyClass { sequences: vec![lifted(5.0), lifted(0.0)], ..class }
}

fn picture(red: u8) -> Vec<u8> {
    Block::of(0x420 + 256 * 256).with(0, *b"2FIP").with(8, [256, 256, 0x13]).with(0x20, [red, 0, 0, 0x80]).0
}

/// RAC1's file of a ship, whose blocks lie in the usual order.
fn ship_file(red: u8) -> Vec<u8> {
    let class = hull(0).bytes(Game::Rac1).unwrap();
    let list = 0x20 + class.len() as u32;
    let head = Block::of(0x10).with(0, [0x10, list, list - 0x10, list + 0x10 + picture(red).len() as u32]);
    [head.0, class, vec![0; 0x10], Block::of(0x10).with(0, [1, 0x10]).0, picture(red), vec![0; 0x10]].concat()
}

/// A level with one moby, whose ship is turned a quarter over ground at 39.2.
fn pad(number: u32) -> racview_pack::Level {
    let mut level = racview_pack::Level {
        number,
        textures: vec![Texture::solid([9, 9, 9, 255])],
        terrain: vec![Fragment::new(tile(PAD.with_z(39.2), 12.0, 0))],
        collision: collision([face(PAD.with_z(39.2), 12.0, GROUND)]),
        moby_classes: vec![MobyClass::new(7, tile(Vec3::ZERO, 0.1, 0))],
        mobys: vec![Moby::new(7, PAD + Vec3::X * 9.0)],
        ..Default::default()
    };
    level.settings.ship = Some((PAD, FRAC_PI_2));
    level
}

/// Adds a file to an image, and writes its range of sectors at `range`.
fn with_file(mut image: Vec<u8>, range: usize, base: usize, file: Vec<u8>) -> Vec<u8> {
    let sectors = [image.len() / SECTOR - base, file.len().div_ceil(SECTOR)].map(|sectors| sectors as u32);
    image.extend(file);
    image.resize(image.len().next_multiple_of(SECTOR), 0);
    Block(image).with(range, sectors).0
}

/// The three ships are painted with the last two digits of their classes. The second is compressed.
fn rac1_disc(level: &racview_pack::Level) -> Source {
    let mut image = level.image(Game::Rac1).unwrap();
    for (range, file) in [(0x12D0, ship_file(31)), (0x12D8, wad::compress(&ship_file(32))), (0x12E0, ship_file(33))] {
        image = with_file(image, 1500 * SECTOR + range, 0, file);
    }
    open_bytes(image).unwrap()
}

fn rac1(level: &racview_pack::Level) -> Level {
    rac1_disc(level).load(level.number).unwrap()
}

/// The class table does not list the hull.
fn rac2(level: &racview_pack::Level) -> Level {
    let (mut image, toc) = (level.image(Game::Rac2).unwrap(), 1001 * SECTOR);
    let base = image.len() / SECTOR;
    let hull = MobyClass { sequences: Vec::new(), ..hull(3412) };
    image = with_file(image, toc + 0x48D8, base, hull.bytes(Game::Rac2).unwrap());
    image = with_file(image, toc + 0x48F0, base, picture(30));
    open_bytes(Block(image).with(toc + 0x3E24, base as u32).0).unwrap().load(level.number).unwrap()
}

fn ship(level: &Level) -> &Object {
    level.of_kind(Kind::Moby).last().filter(|moby| moby.is_parked_ship()).expect("a parked ship")
}

fn paint(level: &Level) -> u8 {
    let texture = level.texture_of(level.mesh_model(ship(level)).unwrap(), Paint::Slot(0)).unwrap();
    level.textures[texture].picture.rgba()[0]
}

#[test]
fn rac1_takes_the_class_and_the_file_that_go_with_the_level() {
    for (number, class) in [(0, 531), (7, 531), (8, 532), (9, 532), (13, 532), (14, 533), (18, 533)] {
        let level = rac1(&pad(number));
        assert_eq!((ship(&level).class, i32::from(paint(&level))), (Some(class), class - 500), "level {number}");
        assert_eq!(notes(&level), [""; 0]);
    }
}

#[test]
fn rac1_parks_it_as_in_the_example() {
    assert_at(ship(&rac1(&pad(9))).matrix.transform_point3(vec3(2.0, 0.0, 1.0)), vec3(150.0, 122.0, 41.0));
}

#[test]
fn rac2_sets_it_over_the_ground_as_in_the_example() {
    assert_at(ship(&rac2(&pad(1))).matrix.transform_point3(vec3(2.0, 0.0, 1.0)), vec3(150.0, 122.0, 40.6));
}

#[test]
fn rac2_paints_a_hull_that_its_class_table_lacks() {
    assert_eq!(paint(&rac2(&pad(1))), 30);
}

#[test]
fn rac1_prefers_the_levels_own_class() {
    let mut level = pad(9);
    level.moby_classes.push(hull(532));
    assert_eq!(paint(&rac1(&level)), 9);
}

#[test]
fn a_click_meets_it_in_sequence_1_and_names_the_moby_after_the_last() {
    let loaded = LevelCache::new(rac1(&pad(9)));
    for time in [0.0, 0.3] {
        let target = vec3(150.5, 121.0, 41.0);
        let view = View { camera: Camera::new(target + Vec3::Z * 20.0, target), time, ..View::default() };
        let pick = Scene::new(&loaded, &view).pick(Vec2::ONE, Vec2::splat(2.0), 0.1).unwrap();
        assert_eq!(pick.id, ObjectId::new(Kind::Moby, 1));
        assert_at(pick.position, target);
    }
}

#[test]
fn its_record_is_the_level_settings() {
    let level = rac1(&pad(9));
    assert_eq!(ship(&level).origin.span, level.settings.origin.unwrap().span);
}

#[test]
fn verify_counts_the_same_with_it_as_without() {
    let counts = |source: &Source| verify::verify(source, None, &Default::default()).unwrap().levels.remove(0).counts;
    let (mut with, mut without) = (counts(&rac1_disc(&pad(9))), counts(&pad(9).open(Game::Rac1).unwrap()));
    for tally in [&mut with, &mut without] {
        tally.0.remove(&verify::Measure::AllTextures);
    }
    assert_eq!(with, without);
}

#[test]
fn it_starts_hidden_where_another_moby_withholds_it() {
    let with = |class, fields| {
        let mut level = pad(9);
        level.mobys.push(Moby { fields, ..Moby::new(class, PAD) });
        level
    };
    assert_eq!(ship(&rac1(&with(730, in_a_mission()))).unseen, Some(Unseen::ShipWithheld));
    assert_eq!(ship(&rac1(&with(790, in_a_mission()))).unseen, Some(Unseen::ShipWithheld));
    assert_eq!(ship(&rac2(&with(3646, Default::default()))).unseen, Some(Unseen::ShipWithheld));
    assert_eq!(ship(&rac1(&with(730, Default::default()))).unseen, None);
    assert_eq!(ship(&rac1(&with(3646, Default::default()))).unseen, None);
}

#[test]
fn a_level_with_no_position_for_it_has_none() {
    let mut level = pad(9);
    level.settings.ship = None;
    assert_eq!(rac1(&level).counts().mobys, 1);
}

#[test]
fn a_missing_or_damaged_file_costs_only_notes() {
    let image = pad(9).image(Game::Rac1).unwrap();
    let damaged = |file| with_file(image.clone(), 1500 * SECTOR + 0x12D8, 0, file);
    let bad_class = Block(ship_file(1)).with(0x10, u32::MAX).0;
    for image in [image.clone(), damaged(vec![0xFF; 64]), damaged(b"WAD\xFF\xFF\0\0".to_vec()), damaged(bad_class)] {
        let level = open_bytes(image).unwrap().load(9).unwrap();
        assert_eq!((level.counts().mobys, level.problems().len()), (1, 0));
        assert!(notes(&level).iter().any(|note| note.starts_with("parked ships")), "{:?}", notes(&level));
    }
}

#[test]
fn the_first_view_is_not_from_inside_the_hull() {
    let mut level = pad(9);
    // He faces along X with his back to the ship, and the usual place behind him is inside it.
    level.moby_classes.push(MobyClass::new(532, Mesh::cuboid(vec3(-3.0, -3.0, 0.0), Vec3::splat(3.0), 0)));
    level.mobys.push(Moby::new(0, vec3(154.5, 120.0, 39.2)));
    let level = rac1(&level);
    let eye = framing::start(&level, Camera::default(), 1.0).eye;
    assert_at(eye, vec3(154.5, 115.5, 41.6));
}
