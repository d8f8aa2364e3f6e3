//! The audit, on a level with a known right answer and on the test discs.

use std::collections::BTreeSet;

use glam::{IVec3, Vec3, ivec3, vec3};
use racview::Game;
use racview::internal::base::progress::Progress;
use racview::internal::format::gameplay::Section;
use racview::internal::format::gameplay::records::tie;
use racview::internal::format::occlusion::{Mask, cell_of};
use racview::internal::level::ray::RayScene;
use racview::internal::level::{Kind, Level, ObjectId};
use racview::internal::tools::audit::mappings::Fault;
use racview::internal::tools::audit::{Audit, RayOptions, Topic, html};
use racview::internal::tools::names::ClassNames;
use racview::internal::tools::sight::Sight;
use racview_pack::occlusion::mappings;
use racview_pack::{self, Fields, Fragment, Mesh};
use serde_json::{Value, json};

use super::said;
use super::walls::{self, Hall, LOST_STATUE, bit};
use crate::common::{disc_file, json_of, levels, list, racview};

fn audit_with(level: &Level, options: RayOptions) -> Audit {
    let mut audit = Audit::of_data(level);
    audit.cast_rays(level, &RayScene::new(level), options, &Progress::default()).unwrap();
    audit
}

fn audit(level: &racview_pack::Level) -> Audit {
    audit_with(&level.load(Game::Rac3).unwrap(), RayOptions::default())
}

fn set(holes: impl IntoIterator<Item = (IVec3, ObjectId)>) -> BTreeSet<([i32; 3], ObjectId)> {
    holes.into_iter().map(|(cell, id)| (cell.into(), id)).collect()
}

fn holes(audit: &Audit) -> BTreeSet<([i32; 3], ObjectId)> {
    set(audit.rays.holes.iter().map(|hole| (hole.cell, hole.object())))
}

fn cells(level: &mut racview_pack::Level) -> &mut Vec<(IVec3, Mask)> {
    &mut level.occlusion.as_mut().unwrap().cells
}

#[test]
fn every_planted_hole_is_found_and_no_other() {
    let (holed, planted) = walls::holed();
    for game in Game::ALL {
        let options = RayOptions { seed: game as u64, density: None };
        assert_eq!(holes(&audit_with(&walls::sound().load(game).unwrap(), options)), set([]));
        let audit = audit_with(&holed.load(game).unwrap(), options);
        assert_eq!((holes(&audit), audit.rays.hole_count), (set(planted.clone()), planted.len()));
        assert!(audit.rays.holes.is_sorted_by_key(|hole| (hole.looks_buried, -hole.fill)));
        assert!(audit.rays.holes.iter().all(|hole| cell_of(hole.camera.eye) == hole.cell));
    }
}

#[test]
fn a_hole_fills_as_much_of_the_view_as_a_count_of_pixels_says() {
    let level = walls::holed().0.load(Game::Rac1).unwrap();
    let (audit, rays) = (audit_with(&level, RayOptions::default()), RayScene::new(&level));
    for hole in
        audit.rays.holes.iter().filter(|hole| [Hall::Solid.statue(), Hall::Window.statue()].contains(&hole.object()))
    {
        let world_from_view = glam::Mat3::look_at_rh(hole.camera.eye, hole.camera.look_at, Vec3::Z).transpose();
        let pixels =
            (0..10_000).map(|i| vec3((i % 100) as f32 - 49.5, (i / 100) as f32 - 49.5, -50.0) * vec3(0.63, 0.488, 1.0));
        let cast = |pixel| {
            rays.cast(
                &level,
                racview::internal::level::ray::Ray::new(hole.camera.eye, world_from_view * pixel),
                &Default::default(),
            )
        };
        let share =
            pixels.filter_map(cast).filter(|hit| level.objects[hit.object].id == hole.object()).count() as f32 / 1e4;
        assert!((hole.fill / share - 1.0).abs() < 0.2, "{hole:?} fills {share}");
    }
}

#[test]
fn the_rays_that_were_cast_are_counted() {
    let level = walls::holed().0.load(Game::Rac1).unwrap();
    let [thin, dense] = [1.0, 8.0]
        .map(|density| audit_with(&level, RayOptions { seed: 0, density: Some(density) }).rays.sampling.unwrap());
    assert_eq!(thin.rays_per_cell, thin.rays / 80);
    assert!(dense.rays > 2 * thin.rays);
    // Where the masks show everything there is nothing to aim at.
    let mut open = walls::sound();
    for (_, mask) in cells(&mut open) {
        *mask = Mask::ALL;
    }
    let idle = audit_with(&open.load(Game::Rac1).unwrap(), RayOptions { seed: 0, density: Some(8.0) });
    assert!(idle.rays.sampling.unwrap().rays < dense.rays);
}

#[test]
fn each_object_that_no_cell_shows_gets_its_verdict() {
    let audit = audit(&walls::holed().0);
    assert_eq!(audit.data.never_visible.ids().collect::<Vec<_>>(), [Hall::Solid.statue(), LOST_STATUE]);
    let [statue, lost] = audit.rays.verdicts[..] else { panic!("{:?}", audit.rays.verdicts) };
    assert!(Hall::Solid.cells(1).any(|cell| Some(cell) == statue.in_sight_from));
    assert_eq!(lost.in_sight_from, None);
}

#[test]
fn waste_is_what_a_mask_shows_behind_walls() {
    let mut level = walls::sound();
    cells(&mut level).retain(|(cell, _)| Hall::Solid.cells(0).any(|own| own == *cell));
    assert_eq!(audit(&level).rays.waste.share, 0.0);
    cells(&mut level)
        .iter_mut()
        .for_each(|(_, mask)| [LOST_STATUE, Hall::Solid.floor(1)].into_iter().for_each(|id| mask.set(bit(id))));
    let waste = audit(&level).rays.waste;
    assert_eq!(
        waste.cells.iter().map(|cell| (cell.unseen.objects, cell.unseen.triangles)).collect::<Vec<_>>(),
        [(2, 14); 8]
    );
    assert_eq!(waste.share, 14.0 / (14.0 + 14.0 + 2.0 + 12.0));
}

#[test]
fn an_eye_just_under_a_shore_is_buried_though_water_lies_below() {
    let mut level = walls::sound();
    let corners = [(135.0, 35.0), (165.0, 35.0), (165.0, 65.0), (135.0, 65.0)];
    let [water, shore] = [9.0, 12.0].map(|z| Fragment::new(Mesh::quad(corners.map(|(x, y)| vec3(x, y, z)), 0)));
    level.terrain.extend([water, shore]);
    let level = level.load(Game::Rac1).unwrap();
    let rays = RayScene::new(&level);
    let sight = Sight::new(&level, &rays, &[]);
    assert_eq!([10.0, 11.5, 12.5].map(|z| sight.looks_buried(vec3(150.0, 50.0, z))), [false, true, false]);
}

#[test]
fn buried_cells_are_left_out() {
    let mut level = walls::sound();
    level.collision[0].add_mesh(&Mesh::cuboid(vec3(59.0, 19.0, 11.0), vec3(65.0, 25.0, 17.0), 0), 0x1F);
    let corners = [(58.0, 6.0), (90.0, 6.0), (90.0, 38.0), (58.0, 38.0)];
    level.terrain.push(Fragment::new(Mesh::quad(corners.map(|(x, y)| vec3(x, y, 20.0)), 0)));
    let sunk_into_it = Mesh::cuboid(vec3(71.9, 19.9, 19.0), vec3(76.1, 24.1, 25.0), 0);
    level.terrain.push(Fragment::new(sunk_into_it));
    level.terrain.push(Fragment::new(Mesh::cuboid(vec3(79.9, 19.9, 5.0), vec3(84.1, 24.1, 7.0), 0)));
    let (over_a_sunken_rock, under_a_bridge) = (ivec3(20, 5, 3), ivec3(20, 20, 3));
    for height in [11.0, 20.0] {
        level.terrain.push(Fragment::new(Mesh::quad(corners.map(|(x, y)| vec3(x + 8.0, y + 60.0, height)), 0)));
    }
    level.terrain.push(Fragment::new(Mesh::quad(corners.map(|(x, y)| vec3(x / 4.0 + 28.0, y / 4.0 + 16.0, 11.0)), 0)));
    let (in_the_block, under_the_ground, in_the_open) = (ivec3(15, 5, 3), ivec3(18, 5, 3), ivec3(11, 5, 3));
    *cells(&mut level) = [in_the_block, under_the_ground, over_a_sunken_rock, under_a_bridge, in_the_open]
        .map(|cell| (cell, Mask::NONE))
        .into();
    let audit = audit(&level);
    assert_eq!(audit.rays.sampling.unwrap().buried_cells, 3);
    assert_eq!(
        holes(&audit).into_iter().map(|(cell, _)| cell.into()).collect::<std::collections::HashSet<IVec3>>(),
        [in_the_open, under_a_bridge].into()
    );
}

#[test]
fn another_chunk_neither_blocks_nor_counts() {
    let (mut level, planted) = walls::holed();
    let across =
        [(-5.0, -5.0), (5.0, -5.0), (5.0, 5.0), (-5.0, 5.0)].map(|(y, z)| Hall::Window.centre() + vec3(0.5, y, z));
    level.terrain.push(Fragment { chunk: 1, bit: Some(900), ..Fragment::new(Mesh::quad(across, 0)) });
    level.settings.chunk_planes = vec![(vec3(100.0, 0.0, 0.0), Vec3::X)];
    assert_eq!(holes(&audit(&level)), set(planted));
    // The statues now are in another chunk, so the game drops them.
    level.settings.chunk_planes[0].0.x = 27.0;
    assert!(!holes(&audit(&level)).iter().any(|&(cell, id)| cell[0] == 4 && id.kind == Kind::Tie));
}

#[test]
fn an_object_beyond_its_draw_distance_is_no_hole() {
    let (mut level, planted) = walls::holed();
    level.ties[Hall::Glass.statue().index].fields = Fields::new().with(tie::DRAW_DISTANCE, 5);
    assert_eq!(holes(&audit(&level)), set(planted.into_iter().filter(|&(_, id)| id != Hall::Glass.statue())));
}

#[test]
fn a_hole_that_shows_only_through_a_slit_is_found_by_every_seed() {
    let class = |number, size: Vec3| racview_pack::TieClass::new(number, Mesh::cuboid(-size / 2.0, size / 2.0, 0));
    let tie = |class, at| racview_pack::Tie::new(class, glam::Affine3A::from_translation(at));
    // The slit is 0.1 wide, at x = 41.3. The pillar is in sight from a twentieth of the cell's width.
    let (cell, pillar) = (ivec3(10, 10, 10), ObjectId::new(Kind::Tie, 0));
    let level = racview_pack::Level {
        textures: vec![racview_pack::Texture::solid([90, 90, 90, 255])],
        tie_classes: vec![class(1, vec3(0.4, 0.4, 20.0)), class(2, vec3(30.0, 0.2, 60.0))],
        ties: vec![
            racview_pack::Tie { bit: Some(0), ..tie(1, vec3(41.3, 66.0, 42.0)) },
            tie(2, vec3(26.25, 46.0, 42.0)),
            tie(2, vec3(56.35, 46.0, 42.0)),
        ],
        occlusion: Some(racview_pack::Occlusion { cells: vec![(cell, Mask::NONE)], octants: None }),
        ..Default::default()
    };
    let level = level.load(Game::Rac4).unwrap();
    for seed in 0..10 {
        assert_eq!(
            holes(&audit_with(&level, RayOptions { seed, density: Some(1.0) })),
            set([(cell, pillar)]),
            "{seed}"
        );
    }
}

#[test]
fn hiding_an_exact_copy_of_what_is_shown_is_no_hole() {
    let mut level = walls::sound();
    let copy = racview_pack::Tie { bit: Some(900), ..level.ties[Hall::Glass.statue().index].clone() };
    level.ties.push(copy.clone());
    assert_eq!(audit(&level).rays.hole_count, 0);
    level.ties.last_mut().unwrap().matrix.translation.y += 2.0;
    assert!(audit(&level).rays.hole_count > 0);
}

#[test]
fn the_inside_of_overlapping_rocks_is_buried_with_no_collision() {
    let rock = |at| racview_pack::Tie::new(1, glam::Affine3A::from_translation(at));
    let level = racview_pack::Level {
        textures: vec![racview_pack::Texture::solid([90, 90, 90, 255])],
        tie_classes: vec![racview_pack::TieClass::new(1, Mesh::cuboid(Vec3::splat(-5.0), Vec3::splat(5.0), 0))],
        // The others reach into the first from above and below, so that it has a floor and a ceiling that face in.
        ties: [20.0, 12.0, 28.0].map(|z| rock(vec3(20.0, 20.0, z))).into(),
        ..Default::default()
    };
    let level = level.load(Game::Rac4).unwrap();
    let rays = RayScene::new(&level);
    let sight = Sight::new(&level, &rays, &[]);
    assert_eq!([20.0, 28.0].map(|x| sight.looks_buried(vec3(x, 20.0, 20.0))), [true, false]);
}

#[test]
fn a_seed_gives_one_report_on_any_number_of_threads() {
    let level = &levels()[0].0;
    let run = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| audit_with(level, RayOptions { seed, density: Some(0.2) }))
    };
    assert_eq!(run(1, 5), run(3, 5));
    assert_ne!(run(1, 5).rays.holes, run(1, 6).rays.holes);
    let cancelled = Progress::default();
    cancelled.cancel();
    assert!(Audit::of_data(level).cast_rays(level, &RayScene::new(level), RayOptions::default(), &cancelled).is_err());
}

#[test]
fn the_data_alone_shows_its_faults() {
    let mut level = walls::sound();
    cells(&mut level).retain(|(cell, _)| !Hall::Door.cells(1).any(|own| own == *cell));
    let terrain: Vec<[i32; 2]> = (0..10).map(|index| [index, if index == 3 { 77 } else { 2 }]).collect();
    let ties: Vec<[i32; 2]> = (1..11).map(|index| [100 + index, index]).chain([[5000, 2], [7, 99]]).collect();
    level.sections.push((Section::OcclusionMappings, mappings([&terrain, &ties, &[]])));
    let faults = |game| {
        let faults = Audit::of_data(&level.load(game).unwrap()).data.mapping_faults.into_iter();
        let faults = faults.filter(|fault| fault.kind != Kind::Moby);
        faults
            .map(|fault| (fault.fault, fault.object.map(String::from).unwrap_or_default(), fault.record))
            .collect::<Vec<_>>()
    };
    let fault = |fault, object: &str, record| (fault, object.to_owned(), record);
    let (unmatched, unused) = (fault(Fault::Unmatched, "tie:0", None), fault(Fault::Unused, "", Some(11)));
    // The first record with an id wins in RAC1, and the last in the sequels.
    let first = [
        fault(Fault::Stale, "tfrag:3", Some(3)),
        unmatched.clone(),
        fault(Fault::Repeated, "tie:2", Some(10)),
        unused.clone(),
    ];
    assert_eq!(faults(Game::Rac1), first);
    let (too_high, lost) = (fault(Fault::OutOfRange, "tie:2", Some(10)), fault(Fault::Repeated, "tie:2", Some(1)));
    assert_eq!(faults(Game::Rac4), [first[0].clone(), unmatched, too_high, lost, unused]);

    let ground = Audit::of_data(&level.load(Game::Rac1).unwrap()).data.uncovered_ground;
    assert_eq!(ground.iter().map(|patch| patch.area).collect::<Vec<_>>(), [49.0]);
    assert!(Hall::Door.cells(1).any(|cell| cell == ground[0].cell));
}

#[test]
fn masks_and_bits_are_counted() {
    let mut level = walls::sound().load(Game::Rac1).unwrap();
    level.occlusion.as_mut().unwrap().grid.masks.push(Mask::ALL);
    let data = Audit::of_data(&level).data;
    assert_eq!((data.cells, data.masks, &data.unused_masks), (80, 7, &vec![6]));
    assert_eq!(data.never_visible.ids().collect::<Vec<_>>(), [LOST_STATUE], "an unused mask shows nothing");
    assert_eq!((data.bit_use.used, data.bit_use.shared, data.bit_use.always_visible_objects), (26, 0, 1));
    // The window takes four quads; then come the shell, two floors, the statue, the crate and the door.
    let costliest = data.costliest_cells[0];
    assert_eq!((costliest.cell, costliest.cost.triangles), (Hall::Window.cell(0, 0, 0), 8 + 12 + 4 + 12 + 12 + 2));
}

#[test]
fn no_object_that_a_probe_of_the_test_discs_sees_is_never_visible() {
    for (level, expected) in levels() {
        let audit = Audit::of_data(level);
        let is_stale = audit.data.mapping_faults.iter().any(|fault| fault.fault == Fault::Stale);
        assert_eq!(
            json!([audit.data.cells, is_stale]),
            json!([expected["counts"]["occlusion_cells"], expected["stale_terrain_mappings"]])
        );
        let grid = &level.occlusion.as_ref().unwrap().grid;
        for kind in Kind::CULLED {
            let bits = list(&expected[format!("{kind}s")])
                .iter()
                .map(|object| object["occlusion_bit"].as_u64().unwrap() as u16);
            let hidden =
                bits.enumerate().filter(|&(_, bit)| grid.cells.iter().all(|cell| !grid.masks[cell.mask].shows(bit)));
            assert_eq!(
                json!(audit.data.never_visible)[format!("{kind}s")],
                hidden.map(|(index, _)| index).collect::<Value>()
            );
        }
        let placed = audit.sections(level).into_iter().flat_map(|section| section.findings);
        assert!(
            placed
                .filter(|finding| finding.object.is_some() || finding.cell.is_some())
                .all(|finding| finding.camera.is_some())
        );
    }
}

#[test]
fn the_page_holds_its_pictures_and_keeps_names_as_text() {
    let level = walls::holed().0.load(Game::Rac1).unwrap();
    let (audit, mut names) = (audit_with(&level, RayOptions::default()), ClassNames::default());
    names.set(Game::Rac1, Kind::Tie, 100, "<script>alert(1)</script>");
    let pictured = html::pictured_holes(&audit);
    let pair = |_| html::Pair { on: image::RgbaImage::new(2, 2), off: image::RgbaImage::new(2, 2) };
    let part = html::level_part(&level, &audit, &names, Ok(pictured.iter().map(pair).collect()));
    let page = html::page("a <b> title", &[part]);
    assert_eq!(pictured[0], audit.rays.holes[0]);
    assert_eq!((page.matches("src=\"data:image/png").count(), page.matches("<svg").count()), (10, 2));
    assert!(page.contains("&lt;script&gt;"));
    assert!(!["<script", "a <b>", "http", "href"].iter().any(|text| page.contains(text)));
    assert!(
        html::level_part(&level, &audit, &names, Err(anyhow::anyhow!("no adapter")))
            .contains("no pictures: no adapter")
    );
    assert_eq!(audit.sections(&level)[0].topic, Topic::Hole);
}

#[test]
fn the_command_reports_in_each_form_and_strict_fails_on_a_hole() {
    let (folder, (holed, planted)) = (tempfile::tempdir().unwrap(), walls::holed());
    for (name, level) in [
        ("holed", holed),
        ("sound", walls::sound()),
        ("open", racview_pack::Level { occlusion: None, ..walls::sound() }),
    ] {
        std::fs::write(folder.path().join(name), level.image(Game::Rac2).unwrap()).unwrap();
    }
    let run = |flags: &str| racview().current_dir(&folder).arg("audit").args(flags.split(' ')).assert();
    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(said(run("sound --strict").success()).0.contains("estimates"));
    assert!(said(run("open --strict").success()).0.contains("no occlusion data"));
    let (report, complaint) = said(run("holed --strict --json").code(1));
    assert!(complaint.contains("15 holes"));
    let report: Value = serde_json::from_str(&report).unwrap();
    assert_eq!(report["never_visible"], json!({ "tfrags": [], "ties": [1, 10], "mobys": [] }));
    let listed = |hole: &Value| {
        (
            serde_json::from_value(hole["cell"].clone()).unwrap(),
            format!("{}:{}", hole["kind"].as_str().unwrap(), hole["index"]).parse().unwrap(),
        )
    };
    assert_eq!(set(list(&report["holes"]).iter().map(listed)), set(planted));

    run("holed -o report.csv --raw raw").success().stdout("");
    assert_eq!(read("report.csv").lines().filter(|line| line.starts_with("0,hole,")).count(), 15);
    assert_eq!(["cells", "mappings"].map(|name| read(&format!("raw/level-0-{name}.csv")).lines().count()), [81, 27]);
    assert!(read("raw/level-0-cells.csv").starts_with("x,y,z,mask\n4,4,2,0\n"));
    // Mask 0 shows bit 0, the floor; bit 100, the shell; and bit 300, the crate.
    let bytes = format!("0x01{}10{}10{}", "00".repeat(11), "00".repeat(24), "00".repeat(90));
    assert_eq!(read("raw/level-0-masks.csv").lines().nth(1).unwrap(), format!("0,4,30,{bytes}"));
    run("sound -o report.html").success();
    assert!(read("report.html").starts_with("<!DOCTYPE html>"));
    for wrong in ["--density 0", "--density nan", "--no-rays --strict", "-o report.pdf"] {
        run(&format!("sound {wrong}")).code(2);
    }
    run("sound -o missing/report.json").code(1);
}

#[test]
fn without_a_level_every_level_is_audited() {
    let folder = tempfile::tempdir().unwrap();
    let disc = disc_file(Game::Rac1, folder.path());
    let report = json_of(racview().arg("audit").arg(&disc).arg("--no-rays"));
    assert_eq!(
        list(&report["levels"]).iter().map(|level| level["number"].clone()).collect::<Value>(),
        json!([0, 1, 2])
    );
    let csv = said(racview().arg("audit").arg(&disc).args(["--no-rays", "--format", "csv"]).assert().success()).0;
    assert_eq!(csv.matches("level,finding").count(), 1);
}
