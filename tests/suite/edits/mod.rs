//! `repair`, `bake` and `diff`.

mod copies;
mod map_copies;
mod streams;

use glam::{IVec3, Vec3, vec3};
use racview::internal::base::progress::Progress;
use racview::internal::format::gameplay::Section;
use racview::internal::format::occlusion::{Mask, Octants};
use racview::internal::level::ray::RayScene;
use racview::internal::level::{Kind, ObjectId};
use racview::internal::tools::audit::{Audit, RayOptions};
use racview::internal::tools::repair::bake::{Bake, merge_masks};
use racview::internal::tools::repair::{Edit, EditOptions, Method, edit};
use racview::{Game, Level, OutsideRule, Source};
use racview_pack;
use racview_pack::occlusion::mask_of;

use crate::analysis::walls::{self, Hall};

const QUICK: EditOptions = EditOptions { bake: Bake { seed: 0, density: 0.1 }, may_grow: false };

fn run(level: &Level, method: Method, options: EditOptions) -> Edit {
    edit(level, &method, options, &Progress::default()).unwrap()
}

fn holes(level: &Level) -> usize {
    let mut audit = Audit::of_data(level);
    audit
        .find_holes(level, &RayScene::new(level), RayOptions { seed: 9, density: Some(16.0) }, &Progress::default())
        .unwrap();
    audit.rays.hole_count
}

fn shows(level: &Level, cell: IVec3, id: ObjectId) -> bool {
    level.mask_at(cell.as_vec3() * 4.0 + 2.0, OutsideRule::All, None).mask.shows(level.object(id).unwrap().bit())
}

#[test]
fn repair_closes_the_holes_and_leaves_sound_data_alone() {
    let (holed, planted) = walls::holed();
    let repaired = run(&holed.load(Game::Rac3).unwrap(), Method::Repair, EditOptions { may_grow: true, ..QUICK });
    assert_eq!((repaired.before.holes, repaired.after.holes, holes(&repaired.level)), (planted.len(), 0, 0));
    assert!(!shows(&repaired.level, Hall::Solid.cell(0, 0, 0), Hall::Solid.statue()));

    let sound = walls::sound().load(Game::Rac3).unwrap();
    let same = run(&sound, Method::Repair, QUICK);
    assert!(same.level.lumps.all.iter().all(|(&id, lump)| lump.bytes == sound.lumps.bytes(id).data()));
}

#[test]
fn repair_closes_the_teaching_levels_hole() {
    let repaired = run(&Source::demo().unwrap().load(2).unwrap(), Method::Repair, QUICK);
    assert!(repaired.before.holes > 0 && repaired.after.holes == 0, "{:?}", repaired.after);
}

#[test]
fn repair_never_hides_what_was_shown() {
    for (seed, game) in (0..8).zip(Game::ALL.into_iter().cycle()) {
        let (mut level, mut random) = (walls::sound(), fastrand::Rng::with_seed(seed));
        let masks: Vec<Mask> = (0..random.usize(1..9)).map(|_| mask_of((0..400).filter(|_| random.bool()))).collect();
        level
            .occlusion
            .as_mut()
            .unwrap()
            .cells
            .iter_mut()
            .for_each(|(_, mask)| *mask = masks[random.usize(..masks.len())]);
        level
            .ties
            .iter_mut()
            .for_each(|tie| tie.bit = [None, Some(-1), Some(random.i32(0..6)), tie.bit][random.usize(..4)]);
        if random.bool() {
            level.terrain[0].fields =
                racview_pack::Fields::new().with(racview::internal::format::tfrag::header::TRIANGLE_COUNT, 9);
        }
        let old = level.load(game).unwrap();
        let Edit { level: new, before, after, .. } = run(&old, Method::Repair, QUICK);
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
    let repaired = run(&level.load(Game::Rac2).unwrap(), Method::Repair, QUICK);
    assert!(repaired.after.cells > repaired.before.cells);
    assert_eq!((Audit::of_data(&repaired.level).data.uncovered_ground.len(), holes(&repaired.level)), (0, 0));
}

#[test]
fn bake_hides_what_a_wall_does_and_translates_the_override() {
    for game in Game::ALL {
        let mut level = walls::holed().0;
        let masks = [mask_of([walls::bit(Hall::Door.statue())]); 8];
        level.occlusion.as_mut().unwrap().octants = Some(Octants { centre: Vec3::ZERO, masks });
        let baked = run(&level.load(game).unwrap(), Method::Bake, QUICK).level;
        assert_eq!(holes(&baked), 0);
        assert!(!shows(&baked, Hall::Solid.cell(0, 0, 0), Hall::Solid.statue()));
        assert_eq!(baked.visible_from([500.0; 3], OutsideRule::Octant).ties, [Hall::Door.statue().index]);
    }
}

#[test]
fn a_level_with_no_occlusion_grows_and_every_block_survives() {
    for game in Game::ALL {
        let mut level = crate::formats::small_level(1);
        (level.occlusion, level.sections) = (None, vec![(Section::OcclusionMappings, Vec::new())]);
        let old = level.load(game).unwrap();
        let baked = run(&old, Method::Bake, QUICK);
        assert!(baked.after.cells > 0 && baked.warnings[0].contains("never checks"));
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
    let options = EditOptions { may_grow: true, ..QUICK };
    let level =
        run(&walls::sound().load(Game::Rac1).unwrap(), Method::Reveal { object, cells: vec![cell] }, options).level;
    assert_eq!([cell, cell + IVec3::X].map(|cell| shows(&level, cell, object)), [true, false]);
    assert!(!shows(&level, cell, ObjectId::new(Kind::Tie, 10)) && level.bounds().contains(vec3(20.0, 20.0, 7.75)));
}

#[test]
fn merging_joins_the_masks_that_add_the_fewest_triangles() {
    let mut triangles = [0; 1024];
    triangles[..4].copy_from_slice(&[1000, 1, 1, 1]);
    let mut masks = [mask_of([0]), mask_of([]), mask_of([1, 2, 3])];
    merge_masks(&[0, 1, 2].map(|x| IVec3::X * x), &mut masks, &triangles, 2);
    assert_eq!(masks, [mask_of([0]), mask_of([1, 2, 3]), mask_of([1, 2, 3])]);
}
