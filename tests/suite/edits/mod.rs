//! `repair`, `bake` and `diff`.

mod copies;
mod map_copies;
mod minimal;
mod streams;

use glam::{IVec3, Vec3};
use racview::internal::base::progress::Progress;
use racview::internal::disc::Source;
use racview::internal::format::gameplay::Section;
use racview::internal::format::occlusion::{Mask, Octants};
use racview::internal::level::ray::RayScene;
use racview::internal::level::{Level, ObjectId};
use racview::internal::tools::audit::{Audit, Hole, RayOptions};
use racview::internal::tools::repair::bake::merge_masks;
use racview::internal::tools::repair::{Edit, EditOptions, Method, edit};
use racview::{Game, OutsideRule};
use racview_pack::occlusion::mask_of;

use crate::analysis::walls::{self, Hall};

const USUAL: EditOptions = EditOptions { rays: RayOptions { seed: 0, density: None }, min_fill: 0.0, may_grow: false };
const ROOMY: EditOptions = EditOptions { may_grow: true, ..USUAL };

fn run(level: &Level, method: Method, options: EditOptions) -> Edit {
    edit(level, &method, options, &Progress::default()).unwrap()
}

fn audit(level: &Level, rays: RayOptions) -> Vec<Hole> {
    let mut audit = Audit::of_data(level);
    audit.cast_rays(level, &RayScene::new(level), rays, &Progress::default()).unwrap();
    audit.rays.holes
}

fn holes(level: &Level) -> usize {
    audit(level, RayOptions { seed: 9, density: Some(16.0) }).len()
}

fn shows(level: &Level, cell: IVec3, id: ObjectId) -> bool {
    level.mask_at(cell.as_vec3() * 4.0 + 2.0, OutsideRule::All, None).mask.shows(level.object(id).unwrap().bit())
}

#[test]
fn repair_closes_the_holes() {
    let (holed, planted) = walls::holed();
    let repaired = run(&holed.load(Game::Rac3).unwrap(), Method::Repair, ROOMY);
    assert_eq!((repaired.before.holes, repaired.after.holes, holes(&repaired.level)), (planted.len(), 0, 0));
}

#[test]
fn repair_leaves_sound_data_alone() {
    let sound = walls::sound().load(Game::Rac3).unwrap();
    let same = run(&sound, Method::Repair, USUAL);
    assert!(same.level.lumps.all.iter().all(|(&id, lump)| lump.bytes == sound.lumps.bytes(id).data()));
}

#[test]
fn repair_closes_the_teaching_levels_holes_for_at_most_two_percent() {
    let repaired = run(&Source::demo().unwrap().load(2).unwrap(), Method::Repair, USUAL);
    assert_eq!([repaired.before.holes, repaired.after.holes], [2, 0]);
    assert!(repaired.after.cost_percent(&repaired.before) <= 2.0, "{:?}", repaired.after);
}

#[test]
fn repair_never_hides_what_was_shown() {
    for (seed, game) in (0..8).zip(Game::ALL.into_iter().cycle()) {
        let (mut level, mut random) = (walls::sound(), fastrand::Rng::with_seed(seed));
        let masks: Vec<Mask> = (0..random.usize(1..9)).map(|_| mask_of((0..400).filter(|_| random.bool()))).collect();
        for (_, mask) in level.occlusion.as_mut().unwrap().cells.iter_mut() {
            *mask = masks[random.usize(..masks.len())];
        }
        for tie in level.ties.iter_mut() {
            tie.bit = [None, Some(-1), Some(random.i32(0..6)), tie.bit][random.usize(..4)];
        }
        if random.bool() {
            level.terrain[0].fields =
                racview_pack::Fields::new().with(racview::internal::format::tfrag::header::TRIANGLE_COUNT, 9);
        }
        let old = level.load(game).unwrap();
        let Edit { level: new, before, after, .. } = run(&old, Method::Repair, USUAL);
        for cell in &old.occlusion.as_ref().unwrap().grid.cells {
            let mut shown = old.scenery().iter().filter(|object| shows(&old, cell.at, object.id));
            assert!(shown.all(|object| shows(&new, cell.at, object.id)), "seed {seed}");
        }
        assert!(after.bytes <= before.bytes + 0x40, "seed {seed}");
        assert_eq!(Audit::of_data(&new).data.mapping_faults, [], "seed {seed}");
    }
}

#[test]
fn repair_adds_cells_above_bare_ground() {
    let mut level = walls::sound();
    level.occlusion.as_mut().unwrap().cells.retain(|(cell, _)| !Hall::Glass.cells(0).any(|lost| lost == *cell));
    let repaired = run(&level.load(Game::Rac2).unwrap(), Method::Repair, USUAL);
    assert!(repaired.after.cells > repaired.before.cells);
    assert_eq!((Audit::of_data(&repaired.level).data.uncovered_ground.len(), holes(&repaired.level)), (0, 0));
}

#[test]
fn bake_hides_what_a_wall_does_and_translates_the_override() {
    for game in Game::ALL {
        let mut level = walls::holed().0;
        let masks = [mask_of([walls::bit(Hall::Door.statue())]); 8];
        level.occlusion.as_mut().unwrap().octants = Some(Octants { centre: Vec3::ZERO, masks });
        let baked = run(&level.load(game).unwrap(), Method::Bake, USUAL).level;
        assert_eq!(holes(&baked), 0);
        assert!(!shows(&baked, Hall::Solid.cell(0, 0, 0), Hall::Solid.statue()));
        assert_eq!(baked.visible_from([500.0; 3], OutsideRule::Octant).ties, [Hall::Door.statue().index]);
    }
}

#[test]
fn bake_looks_from_inside_even_a_small_closed_box() {
    let baked = run(&crate::analysis::indoors::yard_with_a_box(1.9).load(Game::Rac4).unwrap(), Method::Bake, ROOMY);
    assert!(shows(&baked.level, IVec3::new(9, 9, 2), crate::analysis::indoors::INDOOR_STATUE));
}

#[test]
fn a_level_with_no_occlusion_grows_and_every_block_survives() {
    for game in Game::ALL {
        let mut level = crate::formats::small_level(1);
        level.occlusion = None;
        level.sections = vec![(Section::OcclusionMappings, Vec::new())];
        let old = level.load(game).unwrap();
        let baked = run(&old, Method::Bake, USUAL);
        assert!(baked.after.cells > 0);
        assert!(baked.warnings.iter().any(|warning| warning.contains("never checks")));
        assert_eq!(
            baked
                .level
                .check_everything()
                .iter()
                .filter(|problem| problem.severity() > racview::internal::base::problem::Severity::Note)
                .count(),
            0
        );
        assert_eq!(baked.level.counts().placed_triangles, old.counts().placed_triangles);
        assert_eq!(baked.level.collision().chunks[0].1.stored, old.collision().chunks[0].1.stored);
        assert!(baked.level.textures.iter().zip(&old.textures).all(|(new, old)| new.picture == old.picture));
    }
}

#[test]
fn one_object_can_be_shown_from_chosen_cells() {
    let (cell, object) = (Hall::Solid.cell(0, 0, 0), Hall::Solid.statue());
    let level =
        run(&walls::sound().load(Game::Rac1).unwrap(), Method::Reveal { object, cells: vec![cell] }, ROOMY).level;
    assert_eq!([cell, cell + IVec3::X].map(|cell| shows(&level, cell, object)), [true, false]);
    assert!(!shows(&level, cell, walls::LOST_STATUE));
}

#[test]
fn merging_joins_the_masks_that_add_the_fewest_triangles() {
    let mut triangles = [0; 1024];
    triangles[..4].copy_from_slice(&[1000, 1, 1, 1]);
    let mut masks = [mask_of([0]), mask_of([]), mask_of([1, 2, 3])];
    merge_masks(&[0, 1, 2].map(|x| IVec3::X * x), &mut masks, &triangles, 2);
    assert_eq!(masks, [mask_of([0]), mask_of([1, 2, 3]), mask_of([1, 2, 3])]);
}
