//! What could not be checked does not pass `--strict`.

use std::path::Path;

use racview::Game;
use racview::internal::format::gameplay::Section;
use racview_pack::occlusion::mappings;

use super::{said, walls};
use crate::common::{json_of, racview};

fn with_mappings(section: Vec<u8>) -> racview_pack::Level {
    let mut level = walls::sound();
    level.sections.push((Section::OcclusionMappings, section));
    level
}

fn unreadable_mappings() -> racview_pack::Level {
    with_mappings([100_000, 0, 0, 0].map(i32::to_le_bytes).concat())
}

fn save(level: &racview_pack::Level, folder: &Path) -> std::path::PathBuf {
    let path = folder.join("level.iso");
    std::fs::write(&path, level.image(Game::Rac3).unwrap()).unwrap();
    path
}

/// What a strict run says as it fails.
fn complaint(command: &str, source: &Path) -> String {
    said(racview().arg(command).arg(source).arg("--strict").assert().code(1)).1
}

#[test]
fn damaged_mappings_fail_a_strict_audit() {
    let terrain: Vec<[i32; 2]> = (0..10).map(|index| [index, 2]).collect();
    let ties: Vec<[i32; 2]> = (0..11).map(|index| [100 + index, index]).collect();
    let wild: Vec<[i32; 2]> = (0..11).map(|index| [70_000, index]).collect();
    for (level, reason) in [
        (unreadable_mappings(), "occlusion skipped"),
        (with_mappings(Vec::new()), "no mappings"),
        (with_mappings(mappings([&terrain[1..], &ties, &[]])), "do not fit its fragments"),
        (with_mappings(mappings([&terrain, &[], &[]])), "no tie has a mapping"),
        (with_mappings(mappings([&terrain, &wild, &[]])), "11 objects a bit that no mask has"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let complaint = complaint("audit", &save(&level, folder.path()));
        let last_line = complaint.lines().last().unwrap();
        assert!(last_line.contains(reason), "{complaint}");
    }
}

#[test]
fn a_map_without_its_world_file_fails_both_strict_checks() {
    let folder = tempfile::tempdir().unwrap();
    let map = folder.path().join("map.wad");
    std::fs::write(&map, walls::sound().lumps(Game::Rac3).unwrap().container()).unwrap();
    assert!(complaint("audit", &map).contains("not everything could be checked"));
    let report = json_of(racview().arg("collision").arg(&map));
    assert!(report["unchecked"][0].as_str().unwrap().contains(".world"));
}

#[test]
fn a_level_with_no_collision_fails_a_strict_search_of_it() {
    let folder = tempfile::tempdir().unwrap();
    let level = racview_pack::Level { collision: Vec::new(), ..walls::sound() };
    assert!(complaint("collision", &save(&level, folder.path())).contains("could not be checked"));
}

#[test]
fn repair_refuses_occlusion_that_it_cannot_read() {
    let folder = tempfile::tempdir().unwrap();
    let (source, copy) = (save(&unreadable_mappings(), folder.path()), folder.path().join("copy.iso"));
    racview().arg("repair").arg(source).arg("-o").arg(&copy).assert().code(1);
    assert!(!copy.exists());
}
