//! `racview verify`.

use racview::internal::base::problem::Severity;
use racview::internal::base::progress::Progress;
use racview::internal::disc::{Boot, Source};
use racview::internal::format::bytes::LumpId;
use racview::internal::level::Kind;
use racview::internal::tools::verify::{Identity, LevelReport, Measure, Outcome, Report, Tally, Verdict, verify};
use racview::{Game, OutsideRule};

use super::{assert_says, refusal, write};
use crate::common::{disc, disc_bytes, disc_file, json_of, levels, list, racview};

fn report_on(source: &Source) -> Report {
    verify(source, None, &Progress::default()).unwrap()
}

#[test]
fn a_rebuilt_disc_is_different_not_broken() {
    let folder = tempfile::tempdir().unwrap();
    for game in [Game::Rac2, Game::Rac3, Game::Rac4] {
        let report = json_of(racview().arg("verify").arg(disc_file(game, folder.path())));
        assert_eq!((&report["verdict"], list(&report["levels"]).len()), (&"different".into(), 2));
        assert!(list(&report["figures"]).iter().all(|figure| figure["outcome"] != "fail"));
    }
    assert_eq!(report_on(&Source::demo().unwrap()).levels.iter().flat_map(|level| &level.problems).count(), 0);
}

#[test]
fn a_failed_self_check_fails_and_the_report_names_no_path() {
    let folder = tempfile::tempdir().unwrap();
    let stale = write(folder.path(), "private/rac1.iso", disc_bytes(Game::Rac1));
    let cut = write(folder.path(), "private/rac4.iso", &disc_bytes(Game::Rac4)[..5_000_000]);
    for (file, words) in [(&stale, "terrain mappings are stale"), (&cut, "cut off")] {
        let text = String::from_utf8(racview().arg("verify").arg(file).assert().code(1).get_output().stdout.clone());
        let text = text.unwrap();
        assert_says(&text, &["Problems of level 2", words, "Failed: problems in 1 of"]);
        assert!(!text.contains("private"), "{text}");
        assert!(!text.contains(".iso"), "{text}");
    }
    racview().arg("verify").arg(&stale).args(["--level", "1"]).assert().success();
}

#[test]
fn counts_agree_with_the_unpacker_and_with_asking_every_cell() {
    for (level, expected) in levels() {
        let (tally, grid) = (Tally::of(level), &level.occlusion.as_ref().unwrap().grid);
        let over_chunks =
            |key: &str| list(&expected["collision"]).iter().map(|chunk| chunk[key].as_u64().unwrap()).sum::<u64>();
        let collision =
            [Measure::CollisionCells, Measure::CollisionFaces, Measure::CollisionQuads, Measure::HeroGroups];
        let keys = ["cells", "stored_faces", "stored_quads", "hero_groups"];
        assert_eq!(collision.map(|measure| tally.get(measure)), keys.map(over_chunks));
        assert_eq!(tally.get(Measure::TerrainTextures), list(&expected["tfrag_textures"]).len() as u64);

        let mut times_seen = Kind::CULLED.map(|kind| vec![0; level.of_kind(kind).len()]);
        for cell in &grid.cells {
            let visible = level.visible_from((4.0 * cell.at.as_vec3() + 2.0).into(), OutsideRule::All);
            for (counts, shown) in times_seen.iter_mut().zip([visible.tfrags, visible.ties, visible.mobys]) {
                for index in shown {
                    counts[index] += 1;
                }
            }
        }
        let sums = [Measure::VisibleFragmentSum, Measure::VisibleTieSum, Measure::VisibleMobySum];
        assert_eq!(sums.map(|sum| tally.get(sum)), times_seen.each_ref().map(|counts| counts.iter().sum::<u64>()));
        let never = [Measure::NeverVisibleFragments, Measure::NeverVisibleTies, Measure::NeverVisibleMobys];
        let unseen = times_seen.map(|counts| counts.iter().filter(|&&count| count == 0).count() as u64);
        assert_eq!(never.map(|never| tally.get(never)), unseen);
    }
}

#[test]
fn the_mapping_figures_of_a_sequel() {
    let totals = report_on(&disc(Game::Rac3)).totals;
    assert_eq!(totals.get(Measure::FragmentIdIsTriangleCount), totals.get(Measure::Fragments));
    assert_eq!([Measure::TiesWithoutRecord, Measure::BitsOutOfRange].map(|measure| totals.get(measure)), [1, 2]);
    assert!(totals.get(Measure::ShownFromOwnCell) > 100);
    assert!(totals.get(Measure::HiddenFromOwnCell) == 0);
}

fn retail(game: Game, serial: &str, version: &str, size: u64, level_numbers: Vec<u32>) -> Identity {
    let boot = Some(Boot { serial: serial.to_owned(), version: version.to_owned(), is_pal: false });
    Identity { game, boot, size, is_rebuilt: false, level_numbers }
}

fn blank(number: u32) -> LevelReport {
    LevelReport { number, ..LevelReport::default() }
}

#[test]
fn exact_figures_pass_or_fail_and_loose_ones_only_show() {
    let mut disc =
        retail(Game::Rac2, "SCUS_972.68", "1.01", 3_828_350_976, (0..=20).chain(22..=26).chain([30]).collect());
    let judge = |disc: &Identity, mobys| {
        let counts = Tally([(Measure::Mobys, mobys), (Measure::Ties, 42_671), (Measure::Shrubs, 28_901)].into());
        Report::new(disc, vec![LevelReport { counts, ..blank(0) }], true)
    };
    assert_says(&judge(&disc, 17_422).to_string(), &["Passed", "All 3 exact figures match", "9442  loose"]);
    assert_eq!(judge(&disc, 17_421).verdict, Verdict::Failed);
    assert_says(&judge(&disc, 17_421).to_string(), &["17421       17422  FAIL"]);
    disc.size += 1 << 20;
    assert_eq!(judge(&disc, 17_421).verdict, Verdict::Different);
    disc.boot.as_mut().unwrap().version = "0.09".to_owned();
    assert_eq!((judge(&disc, 1).verdict, judge(&disc, 1).figures.len()), (Verdict::NotCompared, 0));
}

#[test]
fn a_retail_disc_that_lacks_a_level_fails_and_unknown_totals_do_not_pass() {
    let numbers = [0, 1, 2, 4, 5, 6, 7, 8, 10, 11, 13, 14, 15].into_iter().flat_map(|n| [n, n + 20, n + 40, n + 60]);
    let numbers: std::collections::BTreeSet<u32> = numbers.filter(|n| ![20, 40, 55, 60, 75].contains(n)).collect();
    let mut disc = retail(Game::Rac4, "SCES_532.85", "1.00", 1 << 32, numbers.into_iter().collect());
    let judge = |disc: &Identity, is_whole| Report::new(disc, vec![blank(0)], is_whole);
    assert_eq!((disc.level_numbers.len(), judge(&disc, true).verdict), (47, Verdict::NotCompared));
    assert_says(&judge(&disc, true).to_string(), &["not compared"]);
    assert_eq!(judge(&disc, false).verdict, Verdict::Passed);
    disc.level_numbers.pop();
    assert_eq!((judge(&disc, true).verdict, judge(&disc, true).missing_levels), (Verdict::Failed, vec![74]));
    assert_eq!(judge(&disc, false).verdict, Verdict::Different);
    disc.is_rebuilt = true;
    assert_eq!(judge(&disc, true).verdict, Verdict::Different);
}

#[test]
fn an_unmeasured_check_is_a_note_with_both_numbers() {
    for (game, severity) in [(Game::Rac1, Severity::Error), (Game::Rac2, Severity::Note)] {
        let mut level = crate::formats::small_level(10);
        level.terrain[0].fields =
            racview_pack::Fields::new().with(racview::internal::format::tfrag::header::POSITION_COUNT, 5);
        let report = report_on(&level.open(game).unwrap()).levels.remove(0);
        let [finding] = &report.findings[..] else { panic!("{report:?}") };
        assert_eq!((finding.severity(), finding.expected(), finding.found()), (severity, Some(5), Some(4)));
        assert_eq!((report.has_failed(), report.counts.get(Measure::TerrainTriangles)), (game == Game::Rac1, 2));
    }
}

#[test]
fn what_would_spoil_the_picture_is_noted() {
    use racview::internal::format::gameplay::Section;
    let mut level = crate::formats::small_level(2);
    level.ties.push(racview_pack::Tie::new(99, glam::Affine3A::IDENTITY));
    level.sections = vec![(Section::TieAmbient, Vec::new()), (Section::OcclusionMappings, Vec::new())];
    let plain = level.moby_classes[0].lods[0]
        .clone()
        .with_materials(|material| material.paint = racview::internal::format::material::Paint::Plain);
    level.moby_classes.push(racview_pack::MobyClass::new(501, plain));
    let report = report_on(&level.open(Game::Rac3).unwrap()).levels.remove(0);
    assert!(!report.has_failed());
    assert_says(
        &report.notes.join("\n"),
        &["tie:1: its class is not", "tie:0: it has no ambient", "no mappings", "501: it has only untextured"],
    );
}

#[test]
fn masks_that_fit_a_rival_rule_better_are_reported() {
    use racview::internal::format::gameplay::records::tie;
    let mut level = crate::formats::small_level(2);
    let middle = |i: i32| glam::vec3(2.0 + 8.0 * i as f32, 2.0, 2.0);
    level.ties = (0..20)
        .map(|i| racview_pack::Tie {
            bit: Some(i),
            ..racview_pack::Tie::new(7, glam::Affine3A::from_translation(middle(i)))
        })
        .collect();
    let cells = (0..20).map(|i| (glam::ivec3(2 * i, 0, 0), racview_pack::occlusion::mask_of([i as u16]))).collect();
    level.occlusion = Some(racview_pack::Occlusion { cells, octants: None });
    assert_eq!(report_on(&level.open(Game::Rac3).unwrap()).levels[0].notes, [""; 0]);
    for (i, own) in (0..).zip(&mut level.ties) {
        own.fields = racview_pack::Fields::new().with(tie::OCCLUSION_ID, 19 - i);
    }
    assert_says(
        &report_on(&level.open(Game::Rac3).unwrap()).to_string(),
        &["In doubt", "only 0%", "instead, it is 100%"],
    );
}

#[test]
fn the_published_figures_of_single_levels_add_up_to_the_published_totals() {
    let rac3_levels = (1..=55).filter(|number| ![15, 25, 37, 38].contains(number)).collect();
    for (disc, columns) in [
        (retail(Game::Rac1, "SCUS_971.99", "1.00", 2_057_664 * 2048, (0..19).collect()), 9),
        (retail(Game::Rac3, "SCUS_973.53", "1.00", 4_379_377_664, rac3_levels), 4),
    ] {
        let report = Report::new(&disc, disc.level_numbers.iter().copied().map(blank).collect(), true);
        assert_eq!(report.differences, [""; 0]);
        let mut checked = 0;
        for total in report.figures.iter().filter(|figure| figure.level.is_none()) {
            let parts =
                report.figures.iter().filter(|figure| figure.level.is_some() && figure.measure == total.measure);
            if parts.clone().count() == disc.level_numbers.len() {
                assert_eq!(parts.map(|figure| figure.published).sum::<u64>(), total.published, "{:?}", total.measure);
                checked += 1;
            }
        }
        assert_eq!(checked, columns);
        assert!(report.figures.iter().any(|figure| figure.outcome == Outcome::Fail));
    }
}

#[test]
fn faults_that_retail_discs_have_are_only_notes() {
    let check = |number, bad_fragments| {
        let mut level = crate::formats::small_level(number);
        level.terrain = vec![level.terrain[0].clone(); 3];
        let fields = racview_pack::Fields::new().with(racview::internal::format::tfrag::header::LIST_C, 0xFFFF);
        for fragment in level.terrain.iter_mut().take(bad_fragments) {
            fragment.fields = fields.clone();
        }
        let level = report_on(&level.open(Game::Rac3).unwrap()).levels.remove(0);
        (level.notes.len(), level.problems.len())
    };
    assert_eq!([check(23, 1), check(23, 2), check(22, 1)], [(1, 0), (1, 1), (0, 1)]);
}

#[test]
fn a_bad_later_chunk_is_a_note_only_where_retail_has_one() {
    for (number, notes_and_problems) in [(45, (2, 0)), (44, (0, 2))] {
        let mut level = crate::formats::small_level(number);
        let fields = racview_pack::Fields::new().with(racview::internal::format::tfrag::header::LIST_C, 0xFFFF);
        level.terrain.push(racview_pack::Fragment { chunk: 1, fields, ..level.terrain[0].clone() });
        let mut lumps = level.lumps(Game::Rac4).unwrap();
        lumps.chunks[1].collision.fill(0xCD);
        let level = report_on(&racview_pack::Disc::new(Game::Rac4, vec![lumps]).open().unwrap()).levels.remove(0);
        assert_eq!((level.notes.len(), level.problems.len()), notes_and_problems, "{level:?}");
    }
}

#[test]
fn it_finds_what_loading_leaves_for_later() {
    let mut level = crate::formats::small_level(2);
    level.missions =
        vec![racview_pack::Mission { number: 9, classes: level.moby_classes.clone(), mobys: level.mobys.clone() }];
    let loaded = level.load(Game::Rac4).unwrap();
    let second_sequence = loaded.models.iter().find_map(|model| model.rig.as_ref()).unwrap().sequences[1].start;
    let collision = super::word(loaded.lumps.bytes(LumpId::CoreIndex).data(), 0x14);
    let mut lumps = level.lumps(Game::Rac4).unwrap();
    super::set_word(&mut lumps.core_data, second_sequence + 0x1C, 0x7FFF_0000);
    super::set_word(&mut lumps.core_data, collision, 0x7FFF_0000);
    super::set_word(&mut lumps.missions[0].classes, 0x14, 0x7FFF_0000);
    let source = racview_pack::Disc::new(Game::Rac4, vec![lumps]).open().unwrap();
    assert_eq!(source.load(2).unwrap().problems(), []);
    let problems = report_on(&source).levels[0].problems.join("\n");
    assert_says(
        &problems,
        &["collision of chunk 0 skipped", "moby class 500, sequence 1", "mission 9: moby class 500"],
    );
}

#[test]
fn it_runs_on_a_pool_of_one_thread() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    assert_eq!(pool.install(|| report_on(&disc(Game::Rac2))).levels.len(), 2);
}

#[test]
fn it_reports_progress_and_can_be_cancelled() {
    let progress = Progress::default();
    verify(&disc(Game::Rac2), None, &progress).unwrap();
    assert_eq!(progress.fraction(), 1.0);
    progress.cancel();
    assert_says(&refusal(verify(&disc(Game::Rac2), None, &progress)), &["cancelled"]);
}
