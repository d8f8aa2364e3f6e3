//! What a cell costs, and why an object is drawn or not.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use glam::{Vec3, vec3};
use proptest::prelude::*;
use racview::internal::format::occlusion::{cell_bounds, cell_of};
use racview::internal::level::{Kind, LevelCache, ObjectId};
use racview::internal::tools::cost::{Breakdown, costliest_places};
use racview::internal::view::View;
use racview::internal::view::rules::{Answer, Scene, Verdict};
use racview::{Game, OutsideRule};
use serde_json::json;

use super::seeded;
use super::walls::{self, Hall};
use crate::common::{disc, json_of, racview};

/// A level with shrubs, mobys and many cells.
static TOWN: LazyLock<LevelCache> = LazyLock::new(|| LevelCache::new(disc(Game::Rac2).load(1).unwrap()));

fn breakdown(loaded: &LevelCache, at: Vec3) -> Breakdown {
    Breakdown::new(loaded, &Default::default(), at, &loaded.level.mask_at(at, OutsideRule::Octant, None))
}

fn answer(level: &racview_pack::Level, eye: Vec3, id: ObjectId) -> Answer {
    let loaded = LevelCache::new(level.load(Game::Rac3).unwrap());
    let mut view = View::default();
    view.occlusion.frozen_at = Some(eye);
    Scene::new(&loaded, &view).answer(loaded.level.object(id).unwrap())
}

fn front_room(hall: Hall) -> Vec3 {
    cell_bounds(hall.cell(0, 1, 1)).centre()
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_cell_costs_what_is_visible_from_it_and_the_shrubs(choice: prop::sample::Index, within: [u8; 3]) {
        let level = &*TOWN.level;
        let cell = *choice.get(&level.occlusion.as_ref().unwrap().grid.cells);
        let at = cell_bounds(cell.at).centre() + Vec3::from(within.map(|byte| f32::from(byte) / 85.0 - 1.5));
        let visible = level.visible_from(at.to_array(), OutsideRule::Octant);
        let shrubs = (0..level.counts().shrubs).collect();
        let listed = [(Kind::Tfrag, visible.tfrags), (Kind::Tie, visible.ties), (Kind::Moby, visible.mobys), (Kind::Shrub, shrubs)];
        let expected: BTreeSet<ObjectId> =
            listed.iter().flat_map(|(kind, indices)| indices.iter().map(|&index| ObjectId::new(*kind, index))).collect();
        let triangles: usize = expected.iter().map(|&id| level.object(id).unwrap().triangles).sum();

        let found = breakdown(&TOWN, at);
        prop_assert_eq!(found.objects.iter().map(|object| object.id()).collect::<BTreeSet<_>>(), expected);
        prop_assert_eq!(found.triangles, triangles);
        prop_assert_eq!(found.classes.iter().map(|class| class.triangles).sum::<usize>(), triangles);
        prop_assert_eq!(TOWN.mask_costs()[cell.mask].triangles, triangles);
    }
}

#[test]
fn the_level_of_that_property_has_shrubs() {
    assert!(TOWN.level.of_kind(Kind::Shrub).iter().any(|shrub| shrub.triangles > 0));
}

#[test]
fn places_are_ranked_with_the_costliest_cell_first() {
    let triangles: Vec<usize> = costliest_places(&TOWN, 10).iter().map(|place| place.triangles).collect();
    let grid = &TOWN.level.occlusion.as_ref().unwrap().grid;
    assert_eq!(triangles.first().copied(), grid.cells.iter().map(|cell| TOWN.mask_costs()[cell.mask].triangles).max());
    assert!(triangles.is_sorted_by(|a, b| a >= b));
}

#[test]
fn no_two_places_are_neighbours() {
    let places = costliest_places(&TOWN, 10);
    assert!(places.len() > 1);
    for (number, place) in places.iter().enumerate() {
        assert!(places[..number].iter().all(|other| (other.cell - place.cell).abs().max_element() > 6));
    }
}

#[test]
fn a_places_camera_stands_in_its_cell_and_looks_about_level() {
    for place in costliest_places(&TOWN, 10) {
        assert_eq!(cell_of(place.camera.eye), place.cell);
        assert!((place.camera.look_at - place.camera.eye).normalize().z.abs() < 0.25);
    }
}

#[test]
fn what_a_wall_hides_from_a_whole_cell_is_out_of_reach() {
    let mut level = walls::sound();
    for (_, mask) in &mut level.occlusion.as_mut().unwrap().cells {
        mask.set(walls::bit(Hall::Solid.statue()));
    }
    let found = breakdown(&LevelCache::new(level.load(Game::Rac3).unwrap()), front_room(Hall::Solid));
    let unreached: Vec<ObjectId> = found.objects.iter().filter(|own| !own.is_reached).map(|own| own.id()).collect();
    // The door has no bit, so it is drawn from every hall.
    assert_eq!(unreached, [Hall::Solid.statue(), ObjectId::new(Kind::Moby, 5)]);
}

#[test]
fn why_names_the_wall_that_hides_a_culled_object() {
    let answer = answer(&walls::sound(), front_room(Hall::Solid), Hall::Solid.statue());
    assert_eq!(answer.verdict, Verdict::Culled);
    assert_eq!(answer.reasons, ["tie:0 stands between it and the camera."]);
    let sight = answer.sight.unwrap();
    assert_eq!(sight.blockers.iter().map(|own| (own.id, own.share)).collect::<Vec<_>>(), [(Hall::Solid.shell(), 1.0)]);
    assert!((sight.blocked_at.unwrap().x - Hall::Solid.centre().x).abs() < 0.02);
}

#[test]
fn a_culled_object_behind_a_window_glass_bars_or_a_moby_is_a_hole() {
    let (level, _) = walls::holed();
    for hall in [Hall::Window, Hall::Glass, Hall::Grille, Hall::Door] {
        assert_eq!(answer(&level, front_room(hall), hall.statue()).verdict, Verdict::Hole);
    }
}

#[test]
fn an_object_in_sight_that_the_mask_shows_is_drawn() {
    let answer = answer(&walls::sound(), front_room(Hall::Solid), Hall::Solid.crate_());
    assert_eq!(answer.verdict, Verdict::Drawn);
    assert_eq!(answer.reasons, ["It is in sight of the camera."]);
}

#[test]
fn an_object_beyond_its_draw_distance_is_not_drawn_and_no_hole() {
    let answer = answer(&walls::sound(), vec3(900.0, 20.0, 12.0), walls::LOST_STATUE);
    assert_eq!(answer.verdict, Verdict::NotDrawn);
    assert!(answer.reasons[0].contains("beyond its draw distance"), "{:?}", answer.reasons);
}

#[test]
fn the_commands_give_the_documented_keys() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("halls.iso");
    std::fs::write(&path, walls::sound().image(Game::Rac3).unwrap()).unwrap();

    let asked = json_of(racview().arg("visible").arg(&path).args(["--at", "18,22,14", "--why", "tie:1"]));
    let expected = json!({
        "is_drawn": false,
        "reasons": ["tie:0 stands between it and the camera."],
        "is_in_sight": false,
        "is_hole": false,
        "blockers": [{"kind": "tie", "index": 0, "share": 1.0}],
    });
    assert_eq!(asked[0]["why"], expected);

    let cell = json_of(racview().arg("cost").arg(&path).args(["--at", "18,22,14"]));
    assert_eq!(cell["cell"], json!([4, 5, 3]));
    let terrain =
        json!({"kind": "tfrag", "class": null, "name": null, "objects": 1, "triangles": 2, "unreached_triangles": 0});
    assert!(cell["classes"].as_array().unwrap().contains(&terrain), "{cell}");

    let ranked = json_of(racview().arg("cost").arg(&path));
    let keys: Vec<&String> = ranked["places"][0].as_object().unwrap().keys().collect();
    assert_eq!(keys, ["cell", "triangles", "objects", "camera"]);
}
