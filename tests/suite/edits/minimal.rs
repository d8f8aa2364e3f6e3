//! A repair closes what the audit finds, adds little else, and says what that costs.

use glam::{Affine3A, IVec3, vec3};
use racview::Game;
use racview::internal::base::progress::Progress;
use racview::internal::level::{Level, ObjectId};
use racview::internal::tools::audit::{Hole, RayOptions};
use racview::internal::tools::diff::LevelDiff;
use racview::internal::tools::repair::{EditOptions, Method, edit};
use racview_pack::Mesh;
use serde_json::json;

use super::{ROOMY, audit, run};
use crate::analysis::walls::{self, Hall};
use crate::analysis::{indoors, said};
use crate::common::{json_of, racview};

fn holed() -> Level {
    walls::holed().0.load(Game::Rac3).unwrap()
}

fn sorted(pairs: impl IntoIterator<Item = (IVec3, ObjectId)>) -> Vec<([i32; 3], ObjectId)> {
    let mut pairs: Vec<_> = pairs.into_iter().map(|(cell, id)| (cell.into(), id)).collect();
    pairs.sort();
    pairs
}

fn places(holes: &[Hole]) -> Vec<([i32; 3], ObjectId)> {
    sorted(holes.iter().map(|hole| (hole.cell, hole.object())))
}

/// Each cell and object that the new level shows and the old one did not.
fn now_shown(old: &Level, new: &Level) -> Vec<([i32; 3], ObjectId)> {
    let changes = LevelDiff::new(old, new).now_shown;
    sorted(changes.iter().flat_map(|change| change.cells.iter().map(|&cell| (cell, change.id()))))
}

#[test]
fn a_repair_shows_exactly_what_the_holes_hid() {
    let old = holed();
    assert_eq!(now_shown(&old, &run(&old, Method::Repair, ROOMY).level), sorted(walls::holed().1));
}

#[test]
fn a_repair_starts_from_the_audit_with_its_seed_and_density() {
    let level = indoors::yard_with_a_box(6.0).load(Game::Rac4).unwrap();
    for seed in 0..3 {
        // So few rays find only some of the holes, and other ones with each seed.
        let rays = RayOptions { seed, density: Some(0.01) };
        let repaired = run(&level, Method::Repair, EditOptions { rays, ..ROOMY });
        assert_eq!(repaired.before.holes, audit(&level, rays).len());
        assert_eq!(audit(&repaired.level, rays), []);
    }
}

#[test]
fn few_rays_do_not_make_a_false_all_clear() {
    let rays = RayOptions { seed: 0, density: Some(0.01) };
    let repaired = run(&holed(), Method::Repair, EditOptions { rays, ..ROOMY });
    assert_eq!(audit(&repaired.level, RayOptions { seed: 5, density: None }), []);
}

#[test]
fn min_fill_closes_the_large_holes_and_counts_the_rest() {
    const MIN_FILL: f32 = 0.15;
    let old = holed();
    let large: Vec<Hole> =
        audit(&old, RayOptions::default()).into_iter().filter(|hole| hole.fill >= MIN_FILL).collect();
    let repaired = run(&old, Method::Repair, EditOptions { min_fill: MIN_FILL, ..ROOMY });
    let closed = now_shown(&old, &repaired.level);
    assert!(!large.is_empty());
    assert!(places(&large).iter().all(|hole| closed.contains(hole)));
    assert!(!closed.contains(&(Hall::Glass.cell(3, 0, 0).into(), Hall::Glass.crate_())));
    assert_eq!(repaired.after.holes, repaired.before.holes - closed.len());
}

#[test]
fn chosen_holes_can_be_closed_alone() {
    let old = holed();
    let holes = audit(&old, RayOptions::default());
    let closed = run(&old, Method::Close { holes: holes[..2].to_vec(), hole_count: holes.len() }, ROOMY);
    assert_eq!(now_shown(&old, &closed.level), places(&holes[..2]));
    assert_eq!(closed.after.holes, holes.len() - 2);
}

#[test]
fn the_top_of_a_wall_gets_no_cells() {
    let mut level = indoors::yard_with_a_box(1.9);
    let mut collision = racview_pack::Collision::default();
    collision.add_mesh(&indoors::floor(), 0x1F);
    let wall = Mesh::cuboid(vec3(-1.9, -1.9, -1.0), vec3(1.9, 1.9, 9.0), 0);
    collision.add_mesh(&wall.transformed(Affine3A::from_translation(indoors::MIDDLE)), 0x1F);
    level.collision = vec![collision];
    let repaired = run(&level.load(Game::Rac4).unwrap(), Method::Repair, ROOMY);
    assert_eq!(repaired.after.cells, repaired.before.cells);
}

#[test]
fn a_small_pocket_that_can_hold_a_camera_is_found_inside_a_rock() {
    let mut level = indoors::yard_with_a_box(1.9);
    // Only the space above this patch of walkable collision counts as open. One edge of the grid passes through it.
    let patch = [(1.1, -0.1), (1.35, -0.1), (1.35, 0.1), (1.1, 0.1)].map(|(x, y)| indoors::MIDDLE + vec3(x, y, 0.0));
    let mut collision = racview_pack::Collision::default();
    collision.add_mesh(&Mesh::quad(patch, 0), 0x1F);
    level.collision = vec![collision];
    let old = level.load(Game::Rac4).unwrap();
    let shown = now_shown(&old, &run(&old, Method::Repair, ROOMY).level);
    for cell in [[10, 9, 2], [10, 10, 2], [10, 9, 3], [10, 10, 3]] {
        assert!(shown.contains(&(cell, indoors::INDOOR_STATUE)), "{cell:?}");
    }
}

#[test]
fn progress_never_runs_backwards() {
    let level = holed();
    for method in [Method::Repair, Method::Bake] {
        let progress = Progress::default();
        std::thread::scope(|scope| {
            let job = scope.spawn(|| edit(&level, &method, ROOMY, &progress).unwrap());
            let mut last = 0.0;
            while !job.is_finished() {
                let now = progress.fraction();
                assert!(now >= last, "{now} follows {last}");
                last = now;
                std::thread::yield_now();
            }
        });
        assert!(progress.fraction() > 0.3);
    }
}

#[test]
fn the_command_gives_the_cost_and_diff_names_what_now_shows() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("old.iso"), walls::holed().0.image(Game::Rac3).unwrap()).unwrap();
    let command = |line: &str| {
        let mut command = racview();
        command.current_dir(&folder).args(line.split(' '));
        command
    };
    let figures = json_of(&mut command("repair old.iso -o new.iso --grow --min-fill 0%"));
    let [before, after] = ["before", "after"].map(|when| figures[when]["mean_triangles"].as_f64().unwrap());
    assert!(after > before);
    assert!((figures["cost_percent"].as_f64().unwrap() - 100.0 * (after / before - 1.0)).abs() < 0.01);

    let first = &json_of(&mut command("diff old.iso new.iso --level 0"))["now_shown"][0];
    assert_eq!([&first["kind"], &first["index"], &first["cell_count"]], [&json!("tie"), &json!(1), &json!(8)]);
    let table = said(command("diff old.iso new.iso --level 0").assert().success()).0;
    let row = table.lines().find(|row| row.contains("tie:3 ")).unwrap();
    assert!(row.ends_with("1 cell: (4, 9, 3)"), "{row}");

    for wrong in ["-1", "101", "nan"] {
        command(&format!("repair old.iso -o other.iso --min-fill {wrong}")).assert().code(2);
    }
}
