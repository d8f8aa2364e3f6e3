//! The demo disc that is built in.

use std::io::Read;
use std::sync::LazyLock;

use glam::ivec3;
use racview::internal::disc::Source;
use racview::internal::format::occlusion::{Cell, cell_of};
use racview::internal::level::ray::RayScene;
use racview::internal::level::{Kind, Level, LevelCache, ObjectId};
use racview::internal::tools::audit::mappings::Fault;
use racview::internal::tools::audit::{Audit, RayOptions};
use racview::internal::tools::names::ClassNames;
use racview::internal::view::rules::Scene;
use racview::internal::view::{Switch, Views};

/// Not one that the baker uses.
const ANOTHER_SEED: u64 = 99;
const STREET_LAYER: i32 = 5;

static DEMO: LazyLock<Source> = LazyLock::new(|| Source::demo().unwrap());
static TOWN: LazyLock<Level> = LazyLock::new(|| DEMO.load(1).unwrap());
static SCHOOL: LazyLock<Level> = LazyLock::new(|| DEMO.load(2).unwrap());

fn audit(level: &Level, density: f32) -> Audit {
    let mut audit = Audit::of_data(level);
    let options = RayOptions { seed: ANOTHER_SEED, density: Some(density) };
    audit.cast_rays(level, &RayScene::new(level), options, &Default::default()).unwrap();
    audit
}

/// Of all the level's triangles, shrubs included.
fn share_culled(level: &Level, cell: Cell) -> f32 {
    let mask = level.occlusion.as_ref().unwrap().grid.masks[cell.mask];
    let hidden = level.scenery().iter().filter(|object| !mask.shows(object.bit()));
    hidden.map(|object| object.triangles).sum::<usize>() as f32 / level.counts().placed_triangles as f32
}

#[test]
fn it_is_small_and_loads_without_problems() {
    assert!(include_bytes!("../../../assets/demo.iso.gz").len() < 3_000_000);
    assert_eq!([TOWN.name(), SCHOOL.name()], ["Ember Canyon", "Occlusion School"]);
    let festival = DEMO.load_with_mission(1, Some(1)).unwrap();
    assert!(festival.counts().mobys > TOWN.counts().mobys);
    for level in [&*TOWN, &*SCHOOL, &festival] {
        assert_eq!(level.problems(), []);
        assert!(level.collision().faces().next().is_some());
    }
    assert_eq!(TOWN.effects.liquids.len(), 2);
    assert!((150_000..300_000).contains(&TOWN.counts().placed_triangles));
    assert!(TOWN.counts().ties > 300);
}

#[test]
fn every_class_has_a_name() {
    let names = ClassNames::default().for_source(&DEMO);
    let instances = TOWN.scenery().iter().chain(SCHOOL.scenery()).filter(|object| object.id.kind != Kind::Tfrag);
    for object in instances {
        assert!(names.of(DEMO.game(), object).is_some(), "{}", object.id);
    }
}

#[test]
fn the_ship_and_every_robot_cast_a_shadow() {
    let (names, town) = (ClassNames::default().for_source(&DEMO), LevelCache::new(DEMO.load(1).unwrap()));
    let tour = Views::built_in(&DEMO).all_usable().unwrap();
    let mut view = tour.into_iter().find(|stop| stop.name == "The ship").unwrap().view;
    view.occlusion.mode = Switch::Off;
    let casters =
        TOWN.scenery().iter().filter(|object| matches!(names.of(DEMO.game(), object), Some("Ship" | "Robot")));
    assert_eq!(Scene::new(&town, &view).shadows().len(), casters.count());
}

#[test]
fn only_the_tours_dive_is_under_water() {
    let town = LevelCache::new(DEMO.load(1).unwrap());
    let mut tour = Views::built_in(&DEMO).all_usable().unwrap();
    tour.retain(|stop| stop.view.level == Some(1) && Scene::new(&town, &stop.view).underwater().is_some());
    assert_eq!(tour.iter().map(|stop| stop.name.as_str()).collect::<Vec<_>>(), ["A pearl in the harbour"]);
}

#[test]
fn its_boot_file_is_a_stub_that_names_the_game() {
    let mut image = Vec::new();
    flate2::read::GzDecoder::new(&include_bytes!("../../../assets/demo.iso.gz")[..]).read_to_end(&mut image).unwrap();
    let stub = image.chunks(2048).find(|sector| sector.starts_with(b"\x7FELF")).unwrap();
    assert!(String::from_utf8_lossy(stub).contains("Deadlocked"));
}

#[test]
fn the_streets_cull_most_of_the_town_and_the_tour_shows_it() {
    let grid = &TOWN.occlusion.as_ref().unwrap().grid;
    let streets = grid.cells.iter().filter(|cell| cell.at.z == STREET_LAYER);
    let mut shares: Vec<f32> = streets.map(|&cell| share_culled(&TOWN, cell)).collect();
    shares.sort_by(f32::total_cmp);
    let median = shares[shares.len() / 2];
    assert!(median > 0.6, "{median}");

    let tour = Views::built_in(&DEMO).all_usable().unwrap();
    assert!(grid.find(cell_of(tour[0].view.camera.eye)).is_some());
    let street = tour.iter().find(|stop| stop.name == "Street").unwrap();
    let cell = grid.find(cell_of(street.view.camera.eye)).unwrap();
    println!("the median street cell culls {median}, the tour's {}", share_culled(&TOWN, cell));
    assert_eq!(cell.at.z, STREET_LAYER);
    assert!((share_culled(&TOWN, cell) - median).abs() < 0.1);
}

/// The whole grid is too slow for a test: `racview audit demo --level 1`.
#[test]
fn a_sample_of_the_town_has_no_hole_to_notice() {
    let mut town = DEMO.load(1).unwrap();
    let whole = Audit::of_data(&town).data;
    assert_eq!((whole.never_visible.ids().count(), whole.mapping_faults.len()), (0, 0));
    let cells = &mut town.occlusion.as_mut().unwrap().grid.cells;
    *cells = cells.iter().step_by(23).copied().collect();
    let worst = audit(&town, 2.0).rays.holes.first().copied();
    assert!(worst.is_none_or(|hole| hole.fill <= 0.001), "{worst:?}");
}

#[test]
fn the_school_has_exactly_its_planted_faults() {
    let (audit, tie) = (audit(&SCHOOL, 2.0), |index| ObjectId::new(Kind::Tie, index));
    let mut holes: Vec<_> = audit.rays.holes.iter().map(|hole| (hole.object(), hole.cell)).collect();
    holes.sort_by_key(|(_, cell)| cell.x);
    assert_eq!(holes, [(tie(0), ivec3(11, 9, 5)), (tie(0), ivec3(12, 9, 5))]);
    assert_eq!(audit.data.never_visible.ids().collect::<Vec<_>>(), [tie(1)]);
    let faults: Vec<_> = audit.data.mapping_faults.iter().map(|fault| (fault.fault, fault.object)).collect();
    assert_eq!(faults, [(Fault::Unmatched, Some(tie(2)))]);
    assert!(SCHOOL.occlusion.as_ref().unwrap().octants.is_some());
}
