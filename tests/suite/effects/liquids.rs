//! Where the pools, pits, lava and ice are, and what a search that fails costs.

use glam::{Vec3, vec2, vec3};
use racview::Game;
use racview::internal::format::mesh::Bounds;
use racview::internal::format::moby::collision::ClassFace;
use racview::internal::level::Level;
use racview::internal::level::effects::{Form, Liquid};
use racview::internal::tools::verify;

use super::plants::{self, Block, GRID_COLOURS, GRID_STRIP, GROUND, WATER, collision, face, with_moby};
use super::{assert_at, notes};

fn planted(number: u32, class: i32, pvar: Block, overlay: Block) -> racview_pack::Level {
    racview_pack::Level { number, overlay: overlay.0, ..with_moby(class, pvar) }
}

fn rac1(number: u32, class: i32, overlay: Block) -> Level {
    planted(number, class, Block::of(0x20), overlay).load(Game::Rac1).unwrap()
}

fn only(level: &Level) -> &Liquid {
    let [liquid] = &level.effects.liquids[..] else { panic!("{} liquids", level.effects.liquids.len()) };
    liquid
}

fn triangles(level: &Level) -> Vec<usize> {
    level.effects.liquids.iter().map(|liquid| liquid.surface.triangles.len()).collect()
}

#[test]
fn a_grid_survives_junk_in_the_header_of_a_block_that_is_left_out() {
    assert_eq!(triangles(&rac1(8, 327, plants::grid_overlay().with(GRID_COLOURS, [0xEE_u8; 16]))), [98]);
}

#[test]
fn junk_in_the_header_of_a_drawn_block_means_that_it_is_no_grid() {
    let level = rac1(8, 327, plants::grid_overlay().with(GRID_COLOURS + 8 * 0x200, [0xEE_u8; 16]));
    assert_eq!(triangles(&level), [0; 0]);
}

#[test]
fn a_grid_is_drawn_when_there_are_fewer_than_expected_and_that_costs_a_note() {
    let level = rac1(2, 854, plants::grid_overlay());
    assert_eq!(triangles(&level), [98]);
    assert_eq!(notes(&level), ["liquid grids: the search found another number (expected 7, found 1)"]);
}

#[test]
fn a_grid_with_no_strip_table_still_covers_its_blocks() {
    let level = rac1(2, 854, plants::grid_overlay().with(GRID_STRIP, [[0_u8; 31]; 8]));
    assert_eq!(only(&level).surface.bounds(), Bounds { min: vec3(160.0, -10.0, 15.0), max: vec3(370.0, 200.0, 15.0) });
}

#[test]
fn level_1s_pools_are_drawn_where_the_levels_water_is_and_whole_where_it_has_none() {
    let faces = [face(vec3(100.0, 200.0, 30.0), 4.0, WATER | 0x20), face(vec3(100.0, 200.0, 28.0), 8.0, GROUND)];
    let level =
        racview_pack::Level { collision: collision(faces), ..planted(1, 751, Block::of(16), plants::pool_overlay(21)) };
    let level = level.load(Game::Rac1).unwrap();
    let bounds: Vec<_> = level.effects.liquids.iter().map(|liquid| liquid.surface.bounds()).collect();
    assert_eq!(bounds.len(), 21);
    assert_eq!(bounds[0], Bounds { min: vec3(96.0, 196.0, 30.0), max: vec3(104.0, 204.0, 30.0) });
    assert_eq!(bounds[1], Bounds { min: vec3(112.0, 192.0, 30.0), max: vec3(128.0, 208.0, 30.0) });
}

/// A moby at a height of 30 that draws pool 2, whose high is 36 and whose low is 25.
fn filling(number: u32, [full, flood, link]: [i32; 3]) -> racview_pack::Level {
    let (class, records) = if number == 5 { (831, 48) } else { (949, 36) };
    let pvar = Block::of(0x18).with(0, [36.0_f32, 25.0]).with(8, [full, flood, link, 2]);
    let mut level = planted(number, class, pvar, plants::pool_overlay(records));
    level.mobys[0].position = vec3(141.0, 201.0, 30.0);
    level
}

#[test]
fn the_pools_of_levels_5_and_7_start_at_the_heights_that_their_pvars_give() {
    for (number, words, height) in [
        (5, [1, 0, -1], 34.5),
        (5, [0, 0, -1], 30.0),
        (5, [1, 0, 4], 25.0),
        (5, [1, 1, -1], 30.0),
        (7, [1, 0, -1], 36.0),
        (7, [0, 0, 4], 25.0),
        (7, [1, 1, 4], 30.0),
    ] {
        let level = filling(number, words).load(Game::Rac1).unwrap();
        assert_eq!(only(&level).surface.bounds().centre(), vec3(140.0, 200.0, height), "level {number}, {words:?}");
    }
}

#[test]
fn a_flood_at_its_lowest_is_dry() {
    let mut level = filling(5, [0, 1, -1]);
    level.mobys[0].position.z = 25.0;
    assert_eq!(triangles(&level.load(Game::Rac1).unwrap()), [0; 0]);
}

#[test]
fn level_7_mixes_both_layers_by_half() {
    let level = filling(7, [1, 0, -1]).load(Game::Rac1).unwrap();
    let Form::Pool(pool) = &only(&level).form else { panic!("no pool") };
    assert_eq!([pool.water.opacity, pool.sheen.opacity], [64; 2]);
}

#[test]
fn a_pool_with_a_moby_of_its_own_takes_its_outline_from_that_class() {
    let mut level = filling(5, [0, 0, -1]);
    // Its box reaches into four parts, but its long side misses the fourth.
    let corners = [vec2(0.0, 0.0), vec2(5.0, 0.0), vec2(0.0, 5.0)].map(|corner| corner.extend(0.0));
    level.moby_classes[0].faces = vec![ClassFace { corners, surface: WATER }];
    assert_eq!(triangles(&level.load(Game::Rac1).unwrap()), [3 * 2]);
}

#[test]
fn level_13s_pools_are_at_their_mobys_height() {
    let level = planted(13, 1393, Block::of(0x14).with(0x10, 3), plants::pool_overlay(22)).load(Game::Rac1).unwrap();
    assert_eq!(only(&level).surface.bounds().centre(), vec3(160.0, 200.0, plants::MIDDLE.z));
}

#[test]
fn a_run_of_pools_of_another_length_costs_a_note() {
    for count in [20, 22] {
        let level = rac1(1, 751, plants::pool_overlay(count));
        assert_eq!(triangles(&level), [0; 0]);
        assert_eq!(
            notes(&level),
            [format!("pool records: the search found another number (expected 21, found {count})")]
        );
    }
}

#[test]
fn a_moby_that_names_a_missing_pool_costs_a_warning() {
    let level = planted(13, 1263, Block::of(0x14).with(0x10, 22), plants::pool_overlay(22)).load(Game::Rac1).unwrap();
    assert_eq!((triangles(&level).len(), level.problems().len()), (0, 1));
}

#[test]
fn a_lava_flow_has_the_examples_six_triangles_and_still_lava_its_eight() {
    assert_eq!(triangles(&rac1(9, 317, plants::mesh_overlay(108, 10))), [108 * 6, 10 * 8]);
}

#[test]
fn ice_is_found_in_levels_12_and_14() {
    for (number, class, records, texture) in [(12, 293, 47, 44), (14, 1418, 19, 46)] {
        let level = rac1(number, class, plants::mesh_overlay(0, records));
        let Form::Ice(coating) = &only(&level).form else { panic!("no ice") };
        assert_eq!((triangles(&level)[0], coating.pictures.start), (8 * records, texture));
    }
}

#[test]
fn a_mesh_outside_its_sphere_breaks_the_run() {
    let level = rac1(14, 1418, plants::mesh_overlay(0, 19).with(0x110 + 5 * 0x20 + 12, 3.5_f32));
    assert_eq!(triangles(&level), [0; 0]);
    assert_eq!(notes(&level), ["ice meshes: the search found another number (expected 19, found 13)"]);
}

#[test]
fn a_pit_lies_between_its_corners_as_in_the_example() {
    let level = plants::pit(plants::pit_pvar()).load(Game::Rac2).unwrap();
    let point = only(&level).surface.vertices.iter().find(|vertex| vertex.uv == vec2(2.0, 3.0)).unwrap();
    assert_at(point.position, vec3(4.0, 12.0, 50.0));
}

#[test]
fn a_pit_that_is_switched_off_is_not_drawn() {
    for pvar in [plants::pit_pvar().with(0x44, -1), plants::pit_pvar().with(0x4C, 4)] {
        assert_eq!(triangles(&plants::pit(pvar).load(Game::Rac2).unwrap()), [0; 0]);
    }
}

#[test]
fn a_pit_needs_a_group_of_exactly_itself_and_four_corners() {
    let (mut twice, mut crowded) = (plants::pit(plants::pit_pvar()), plants::pit(plants::pit_pvar()));
    twice.mobys[1].pvar = twice.mobys[2].pvar.clone();
    crowded.mobys.push(racview_pack::Moby::new(1, Vec3::ONE));
    crowded.moby_groups[0].push(5);
    for level in [twice, crowded].map(|level| level.load(Game::Rac2).unwrap()) {
        assert_eq!((triangles(&level).len(), level.problems().len()), (0, 1));
    }
}

#[test]
fn every_pit_takes_the_rhythm_of_the_leading_one() {
    let mut level = plants::pit(plants::pit_pvar().with(0x40, 1));
    let leader = plants::pit_pvar().with(0x30, 30.0_f32).with(0x38, [0.5_f32, 0.25]).with(0x4C, 4);
    level.mobys.push(racview_pack::Moby { pvar: leader.0, ..level.mobys[0].clone() });
    let level = level.load(Game::Rac2).unwrap();
    let Form::Pit(pit) = &only(&level).form else { panic!("no pit") };
    assert_eq!((pit.rhythm.per_second, pit.rhythm.per_cell), (2.0, vec2(0.5, 0.25)));
}

#[test]
fn a_square_pool_lies_and_bobs_as_in_the_example() {
    let level = plants::square_pool(None).load(Game::Rac2).unwrap();
    let pool = only(&level);
    assert_eq!(pool.surface.bounds(), Bounds { min: vec3(88.0, 38.0, 20.0), max: vec3(112.0, 62.0, 20.0) });
    assert!((pool.form.rise(5.0) - 0.014).abs() < 1e-3);
}

#[test]
fn verify_notes_what_each_search_found_and_does_not_fail() {
    let level = planted(9, 317, Block::of(16), plants::mesh_overlay(108, 9));
    let report = verify::verify(&level.open(Game::Rac1).unwrap(), None, &Default::default()).unwrap().levels.remove(0);
    assert_eq!(report.problems, [""; 0]);
    for note in [
        "lava flows: as expected (expected 108, found 108)",
        "lava meshes: the search found another number (expected 10, found 9)",
        "liquid grids: the search found another number (expected 1, found 0)",
    ] {
        assert!(report.notes.iter().any(|own| own == note), "{note} is not among {:?}", report.notes);
    }
}
