//! The shapes that cast shadows, where their outlines land, and when a camera is under water.

use glam::{Quat, Vec3, vec3};
use racview::Game;
use racview::internal::format::Decoder;
use racview::internal::format::bytes::{Bytes, LumpId};
use racview::internal::format::mesh::Bounds;
use racview::internal::format::moby::collision::ClassFace;
use racview::internal::format::moby::shadow::{self, Cap, ShadowShape};
use racview::internal::level::LevelCache;
use racview::internal::level::effects::shadow::Shadow;
use racview::internal::view::rules::Scene;
use racview::internal::view::{Camera, Detail, Layer, View};
use racview_pack::{Frame, Level, Sequence};

use super::assert_at;
use super::plants::{self, Block, GROUND, MIDDLE, WATER, capsule, caster, collision, face, sphere};

/// The header and the shadow block of the example's class 270, whose skeleton would start at 0x80.
fn class_270() -> Block {
    Block::of(0x80)
        .with(0x08, 43_u8)
        .with(0x0F, 3_u8)
        .with(0x14, 0x80)
        .with(0x24, 0.416_667_f32)
        .with(0x50, [1_u8, 1, 0x30, 0])
        .with(0x54, [42_u16, 8])
        .with(0x6C, 368.64_f32)
        .with(0x7C, 245.76_f32)
}

fn read(class: &Block) -> anyhow::Result<Vec<ShadowShape>> {
    shadow::read(Bytes::new(LumpId::ClassFile, &class.0), &mut Decoder::new(Game::Rac4, &Default::default()))
}

#[test]
fn the_examples_block_is_one_capsule_with_flat_ends() {
    let shapes = read(&class_270()).unwrap();
    let ends = shapes[0].ends.map(|end| (end.joint, (end.radius * 1000.0).round(), end.cap));
    assert_eq!(ends, [(42, 150.0, Cap::Flat { overhang: 0.0 }), (8, 100.0, Cap::Flat { overhang: 0.0 })]);
}

#[test]
fn a_damaged_block_is_refused() {
    for class in [
        class_270().with(0x51, 0_u8),
        class_270().with(0x50, 2_u8),
        class_270().with(0x08, 42_u8),
        class_270().with(0x0F, 9_u8),
        class_270().with(0x6C, f32::NAN),
    ] {
        assert!(read(&class).is_err());
    }
}

fn shadows_in(level: &Level, game: Game, view: &View) -> Vec<Shadow> {
    Scene::new(&LevelCache::new(level.load(game).unwrap()), view).shadows()
}

/// The box around every outline, counted from the middle of the stage.
fn extent(level: &Level, view: &View) -> Bounds {
    let outlines = shadows_in(level, Game::Rac1, view).into_iter().flat_map(|shadow| shadow.outlines);
    Bounds::of(outlines.flat_map(|outline| outline.corners).map(|corner| corner - MIDDLE))
}

#[test]
fn an_end_lands_as_in_the_example_in_every_game() {
    for game in Game::ALL {
        for (class, along) in [(270, 0.17), (0, 0.823)] {
            let shadows = shadows_in(&caster(class, vec![capsule()]), game, &View::default());
            let corners = &shadows[0].outlines[0].corners;
            assert_at(corners[0].midpoint(corners[1]), MIDDLE + vec3(along, -1.0, 0.0));
        }
    }
}

#[test]
fn the_heading_is_that_of_the_mobys_first_light() {
    let mut level = caster(270, vec![sphere(Vec3::Z * 1.2, 0.5)]);
    level.lights[0].0[0].direction = vec3(0.0, -0.1, -0.9);
    assert_at(extent(&level, &View::default()).centre(), vec3(0.0, -0.17, 0.0));
}

#[test]
fn a_round_end_adds_its_radius_and_a_flat_one_its_overhang() {
    let mut shape = capsule();
    shape.ends[0].cap = Cap::Round;
    shape.ends[1].cap = Cap::Flat { overhang: 0.25 };
    let extent = extent(&caster(270, vec![shape]), &View::default());
    assert_at(vec3(extent.min.y, extent.max.y, 0.0), vec3(-1.15, 1.5, 0.0));
}

#[test]
fn the_instances_scale_applies() {
    let mut level = caster(270, vec![capsule()]);
    level.mobys[0].scale = 2.0;
    assert_at(extent(&level, &View::default()).size(), vec3(0.606, 4.0, 0.0));
}

#[test]
fn a_shape_goes_through_its_joints_posed_matrix() {
    let mut shape = sphere(Vec3::X, 0.1);
    shape.ends[0].joint = 2;
    shape.ends[1].joint = 2;
    let mut level = caster(270, vec![shape]);
    let mut key = level.moby_classes[0].rest_key();
    key[2].rotation = Quat::from_rotation_z(std::f32::consts::FRAC_PI_2);
    level.moby_classes[0].sequences = vec![Sequence { frames: vec![Frame { ticks: 30, key }], packed: false }];
    assert_at(extent(&level, &View::default()).centre(), vec3(0.17, 2.0, 0.0));
}

#[test]
fn there_is_none_without_collision_within_16_units() {
    for (offset, count) in [(Vec3::Z * 15.9, 1), (Vec3::Z * 16.1, 0), (Vec3::X * 13.0, 0)] {
        let mut level = caster(270, vec![capsule()]);
        level.mobys[0].position += offset;
        assert_eq!(shadows_in(&level, Game::Rac2, &View::default()).len(), count, "{offset}");
    }
}

#[test]
fn the_terrain_is_the_ground_of_a_level_with_no_collision_at_all() {
    let level = Level { collision: Vec::new(), ..caster(270, vec![capsule()]) };
    assert_at(shadows_in(&level, Game::Rac4, &View::default())[0].ground.point, MIDDLE);
}

#[test]
fn only_at_the_games_detail_does_it_shrink_from_16_to_24_units() {
    for (detail, distance, length) in
        [(Detail::Game, 15.0, 2.0), (Detail::Game, 20.0, 1.0), (Detail::Highest, 99.0, 2.0)]
    {
        let mut view = View { camera: Camera::new(MIDDLE + Vec3::Z * distance, MIDDLE), ..View::default() };
        view.style.detail = detail;
        assert!((extent(&caster(270, vec![capsule()]), &view).size().y - length).abs() < 0.01, "at {distance}");
    }
}

#[test]
fn a_hidden_moby_casts_none() {
    let mut view = View::default();
    view.layers.set(Layer::Mobys, false);
    assert_eq!(shadows_in(&caster(270, vec![capsule()]), Game::Rac1, &view), []);
}

fn is_under_water(level: &Level, game: Game, eye: Vec3) -> bool {
    let view = View { camera: Camera::new(eye, eye + Vec3::Y), ..View::default() };
    Scene::new(&LevelCache::new(level.load(game).unwrap()), &view).underwater().is_some()
}

/// Water at the middle, with a bridge above one side of it and a ledge below the other.
fn lake() -> Level {
    let faces = [
        face(MIDDLE, 12.0, WATER | 0x40),
        face(MIDDLE + vec3(6.0, 0.0, 5.0), 2.0, GROUND),
        face(MIDDLE - vec3(6.0, 0.0, 5.0), 2.0, GROUND),
    ];
    Level { collision: collision(faces), ..Level::default() }
}

#[test]
fn a_camera_is_under_water_when_the_nearest_face_above_it_is_water() {
    for (offset, expected) in [
        (vec3(0.5, 0.0, -60.0), true),
        (vec3(0.5, 0.0, 0.03), true),
        (vec3(0.5, 0.0, 0.05), false),
        (vec3(6.0, 0.0, -1.0), true),
        (vec3(6.0, 0.0, 1.0), false),
        (vec3(-6.0, 0.0, -6.0), false),
        (vec3(13.0, 0.0, -1.0), false),
    ] {
        assert_eq!(is_under_water(&lake(), Game::Rac2, MIDDLE + offset), expected, "{offset}");
    }
}

#[test]
fn rac3_has_no_view_under_water() {
    assert_eq!(Game::ALL.map(|game| is_under_water(&lake(), game, MIDDLE - Vec3::Z)), [true, true, false, true]);
}

#[test]
fn a_mobys_water_counts_at_the_height_of_its_pool() {
    let mut level = plants::square_pool(None);
    // It faces down, which makes no difference.
    let corners = [vec3(-4.0, -4.0, 0.0), vec3(0.0, 4.0, 0.0), vec3(4.0, -4.0, 0.0)];
    level.moby_classes[0].faces = vec![ClassFace { corners, surface: WATER }];
    let under = [19.0, 21.0].map(|height| is_under_water(&level, Game::Rac2, vec3(100.0, 50.0, height)));
    assert_eq!(under, [true, false]);
}
