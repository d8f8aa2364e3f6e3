//! The smaller rules: distances, what starts hidden, point lights, the turning sky and the first view on a sphere.

use glam::{Affine3A, Vec3, vec3};
use racview::Game;
use racview::internal::format::bytes::LumpId;
use racview::internal::format::gameplay::Section;
use racview::internal::format::gameplay::records::{moby, shrub, tie};
use racview::internal::level::{Kind, LevelCache, Unseen};
use racview::internal::view::rules::{Scene, framing};
use racview::internal::view::saved::SavedView;
use racview::internal::view::{Camera, Detail, Layer, View};
use racview_pack::{Fields, Level, Moby, MobyClass, Shell, Shrub, ShrubClass, Tie, TieClass};

use super::plants::{Block, MIDDLE, address, in_a_mission, stage, tile};

/// One moby with a mesh, on the stage.
fn with_mesh(class: i32, fields: Fields) -> Level {
    Level {
        moby_classes: vec![MobyClass::new(class, tile(Vec3::ZERO, 1.0, 0))],
        mobys: vec![Moby { fields, ..Moby::new(class, MIDDLE) }],
        ..stage()
    }
}

#[test]
fn a_rac1_point_light_stores_the_square_of_its_radius() {
    let table = Block::of(0x30).with(0, 1).with(0x10, [40.0_f32, 40.0, 9.0, 16.0]);
    let level = Level { sections: vec![(Section::PointLights, table.0)], ..stage() }.load(Game::Rac1).unwrap();
    assert_eq!(level.of_kind(Kind::PointLight)[0].bounds.size(), Vec3::splat(8.0));
}

/// The draw distances of a tie, a shrub and a moby whose records ask for 5,000.
fn longest_distances(game: Game, moby_class: i32) -> [f32; 3] {
    let (mesh, place) = (|| tile(Vec3::ZERO, 1.0, 0), Affine3A::from_translation(MIDDLE));
    let level = Level {
        tie_classes: vec![TieClass::new(1, mesh())],
        ties: vec![Tie { fields: Fields::new().with(tie::DRAW_DISTANCE, 5000), ..Tie::new(1, place) }],
        shrub_classes: vec![ShrubClass::new(1, mesh())],
        shrubs: vec![Shrub { fields: Fields::new().with(shrub::DRAW_DISTANCE, 5000.0), ..Shrub::new(1, place) }],
        ..with_mesh(moby_class, Fields::new().with(moby::DRAW_DISTANCE, 5000))
    };
    let level = level.load(game).unwrap();
    [Kind::Tie, Kind::Shrub, Kind::Moby].map(|kind| level.of_kind(kind)[0].draw_distance)
}

#[test]
fn only_rac1_has_rac1s_limits_on_draw_distances() {
    assert_eq!(longest_distances(Game::Rac1, 1), [720.0, 500.0, 500.0]);
    for game in [Game::Rac2, Game::Rac3, Game::Rac4] {
        assert_eq!(longest_distances(game, 1), [1024.0, 1024.0, 960.0]);
    }
}

#[test]
fn rac2s_distant_mountains_move_the_far_plane_out() {
    assert_eq!(longest_distances(Game::Rac2, 3148), [3000.0, 3000.0, 2936.0]);
    assert_eq!(longest_distances(Game::Rac3, 3148), [1024.0, 1024.0, 960.0]);
}

fn at_the_games_detail(distance: f32) -> View {
    let mut view = View { camera: Camera::new(MIDDLE + Vec3::Z * distance, MIDDLE), ..View::default() };
    view.style.detail = Detail::Game;
    view
}

#[test]
fn from_800_units_rac2_draws_terrain_and_a_moby_that_reaches_900_and_rac1_does_not() {
    for (game, is_drawn) in [(Game::Rac1, false), (Game::Rac2, true)] {
        let loaded = LevelCache::new(with_mesh(1, Fields::new().with(moby::DRAW_DISTANCE, 900)).load(game).unwrap());
        let view = at_the_games_detail(800.0);
        let drawn =
            [Kind::Tfrag, Kind::Moby].map(|kind| Scene::new(&loaded, &view).shows_mesh(&loaded.level.of_kind(kind)[0]));
        assert_eq!(drawn, [is_drawn; 2], "{game}");
    }
}

#[test]
fn a_placed_mobys_reflection_is_gone_at_8_units_in_rac2_alone() {
    let reflection = |game| {
        let loaded = LevelCache::new(with_mesh(1, Fields::new()).load(game).unwrap());
        Scene::new(&loaded, &at_the_games_detail(8.0)).dress(&loaded.level.of_kind(Kind::Moby)[0]).reflection
    };
    assert_eq!(Game::ALL.map(reflection), [255, 0, 255, 255]);
}

fn unseen(game: Game, class: i32, fields: Fields) -> Option<Unseen> {
    with_mesh(class, fields).load(game).unwrap().of_kind(Kind::Moby)[0].unseen
}

#[test]
fn a_class_whose_code_hides_its_mesh_starts_hidden_in_its_own_game_only() {
    for (game, other, classes) in
        [(Game::Rac1, Game::Rac2, [831, 982, 902, 971]), (Game::Rac2, Game::Rac1, [4606, 4783, 4788, 2900])]
    {
        for class in classes {
            assert_eq!([game, other].map(|game| unseen(game, class, Fields::new())), [Some(Unseen::Controller), None]);
        }
    }
}

#[test]
fn rac2_leaves_out_the_crates_of_rank_1_and_2_that_have_a_mission() {
    let ranked = |rank: i32| in_a_mission().at(0x24, rank);
    for class in [501, 512] {
        let hidden = [0, 1, 2, 3].map(|rank| unseen(Game::Rac2, class, ranked(rank)).is_some());
        assert_eq!(hidden, [false, true, true, false]);
    }
    assert_eq!(unseen(Game::Rac2, 501, Fields::new().at(0x24, 1)), None);
    assert_eq!(unseen(Game::Rac2, 500, ranked(1)), None);
    assert_eq!(unseen(Game::Rac3, 501, ranked(1)), None);
}

/// The function that turns a shell, which loads a pointer from 0x1A8F54, and code that stores a table's address there.
fn sky_code() -> Block {
    let load = [0x3C02_001B_u32, 0x8C42_8F54];
    let table = address(0x8100);
    Block::of(0x8200)
        .with(0x40, [0x27BD_FFC0_u32, 0x2403_000C, 0xFFB1_0018, 0x0083_8818])
        .with(0x40 + 20, load)
        .with(0x40 + 68, load)
        .with(0x40 + 104, load)
        .with(0x100, [0x3C02_0000 | (table + 0x8000) >> 16, 0, 0x2442_0000 | table & 0xFFFF, 0, 0xAF82_9F64])
        .with(0x8100 + 12, [0.0_f32, 0.001, -0.002])
}

fn spins(overlay: Block) -> Vec<Vec3> {
    let shell = Shell { mesh: tile(Vec3::Z * 9.0, 4.0, 0), ..Shell::default() };
    let level = Level { sky: vec![shell; 2], overlay: overlay.0, ..stage() }.load(Game::Rac2).unwrap();
    assert!(level.lumps.get(LumpId::Overlay).is_some());
    level.sky.iter().map(|shell| shell.spin).collect()
}

#[test]
fn rac2s_sky_turns_by_the_table_that_its_code_names() {
    assert_eq!(spins(sky_code()), [Vec3::ZERO, vec3(0.0, 0.001, -0.002)]);
}

#[test]
fn rac2s_sky_stands_still_when_the_code_or_the_table_is_in_doubt() {
    let second_table = sky_code().with(0x140, [0x3C02_0020_u32, 0x2442_0400, 0xAF82_9F74]).with(0x400, 0.01_f32);
    for overlay in [sky_code().with(0x44, 0), sky_code().with(0x8100, 7.0_f32), second_table] {
        assert_eq!(spins(overlay), [Vec3::ZERO; 2]);
    }
}

#[test]
fn the_first_view_of_a_spherical_world_is_level_wherever_ratchet_stands() {
    for up in [Vec3::Z, vec3(0.6, 0.0, 0.8), vec3(-0.48, 0.64, 0.6), Vec3::Y, vec3(0.0, 0.6, -0.8), Vec3::NEG_Z] {
        let mut level = with_mesh(0, Fields::new());
        level.mobys[0].position = MIDDLE + 50.0 * up;
        level.mobys[0].rotation.z = 1.0;
        level.settings.sphere_centre = Some(MIDDLE);
        let camera = framing::start(&level.load(Game::Rac2).unwrap(), Camera::default(), 1.0);
        let own_up = (camera.eye - MIDDLE).normalize();
        assert!(camera.right().dot(own_up).abs() < 1e-3, "the horizon is tilted for {up}");
        assert!(camera.up().dot(own_up) > 0.95, "the ground is not below for {up}");
    }
}

#[test]
fn a_view_from_before_the_layers_of_shadows_and_water_comes_back_without_them() {
    for (text, has_them) in [
        (r#"{"version": 1}"#, false),
        (r#"{"version": 2}"#, false),
        (r#"{"version": 2, "views": [{"view": {"level": 1}}]}"#, false),
        (r#"{"version": 3, "views": [{"view": {"version": 2, "layers": ["mobys"]}}]}"#, false),
        (r#"{"version": 3}"#, true),
    ] {
        let layers = SavedView::parse(text).unwrap().value.view.layers;
        assert_eq!([Layer::Shadows, Layer::Underwater].map(|layer| layers.has(layer)), [has_them; 2], "{text}");
    }
}
