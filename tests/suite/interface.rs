//! What the released docs show keeps working: the documented Rust items, the flags in `--help`, and the JSON keys.

use std::collections::BTreeSet;
use std::path::PathBuf;

use racview::internal::disc::Source;
use racview::internal::level::Level;
use racview::{Counts, Game, LevelEntry, OutsideRule, Visible};
use serde_json::Value;

use crate::analysis::said;
use crate::common::{disc_file, fixture, list, racview};

fn is_plain_data<T: Clone + std::fmt::Debug + PartialEq + serde::Serialize + Send + Sync>() {}
fn can_be_shared<T: Send + Sync>() {}

/// Most of it is checked by compiling.
#[test]
fn the_rust_interface() {
    let _: fn(PathBuf) -> anyhow::Result<Source> = Source::open;
    let source: Source = Source::demo().unwrap();
    let (game, serial): (Game, Option<&str>) = (source.game(), source.serial());
    let LevelEntry { number, name, unavailable, .. } = &source.levels()[1];
    let (number, name, _): (&u32, &String, &Option<String>) = (number, name, unavailable);
    let level: Level = source.load(*number).unwrap();
    let _: anyhow::Result<Level> = source.load_with_mission(*number, None::<u8>);
    let _: (&str, &[racview::Problem]) = (game.title(), level.problems());
    assert_eq!((level.game(), level.number(), level.name()), (game, *number, name.as_str()));
    assert!(serial.is_some());

    let Counts {
        tfrags,
        ties,
        shrubs,
        mobys,
        tie_classes,
        shrub_classes,
        moby_classes,
        sky_shells,
        chunks,
        occlusion_cells,
        occlusion_masks,
        placed_triangles,
        ..
    } = level.counts();
    let counts: [usize; 12] = [
        tfrags,
        ties,
        shrubs,
        mobys,
        tie_classes,
        shrub_classes,
        moby_classes,
        sky_shells,
        chunks,
        occlusion_cells,
        occlusion_masks,
        placed_triangles,
    ];
    assert!(!counts.contains(&0));
    for rule in [OutsideRule::Octant, OutsideRule::Game, OutsideRule::All] {
        let Visible { at, cell, tfrags, ties, mobys, .. } = level.visible_from([46.0, 38.0, 22.0], rule);
        let _: [Vec<usize>; 3] = [tfrags, ties, mobys];
        assert_eq!((at, cell), ([46.0_f32, 38.0, 22.0], Some([11_i32, 9, 5])));
    }
    assert_eq!(Game::ALL, [Game::Rac1, Game::Rac2, Game::Rac3, Game::Rac4]);
    let _ = [
        is_plain_data::<Game>,
        is_plain_data::<OutsideRule>,
        is_plain_data::<Counts>,
        is_plain_data::<Visible>,
        can_be_shared::<Source>,
        can_be_shared::<Level>,
    ];
}

/// Adds the path of every key, such as `levels[].counts.ties`.
fn paths(value: &Value, path: &str, all: &mut BTreeSet<String>) {
    all.insert(path.to_owned());
    match value {
        Value::Object(fields) => {
            for (key, inner) in fields {
                paths(inner, format!("{path}.{key}").trim_start_matches('.'), all);
            }
        }
        Value::Array(items) => {
            for item in items {
                paths(item, &format!("{path}[]"), all);
            }
        }
        _ => {}
    }
}

/// What the docs of a release showed. Take nothing from that file without an entry in the changelog.
fn released() -> Value {
    serde_json::from_slice(&std::fs::read(fixture("stored/interface.json")).unwrap()).unwrap()
}

fn words(line: &Value) -> impl Iterator<Item = &str> {
    line.as_str().unwrap().split(' ')
}

#[test]
fn the_flags() {
    for entry in list(&released()["flags"]) {
        if entry["needs_viewer"] == true && !cfg!(feature = "viewer") {
            continue;
        }
        let (help, _) = said(racview().args(words(&entry["command"])).assert().success());
        let offered: BTreeSet<&str> = help.split([' ', ',', '\n', ':', ']']).collect();
        for word in words(&entry["words"]) {
            assert!(offered.contains(word), "{} has lost {word}", entry["command"]);
        }
    }
}

#[test]
fn the_json_keys() {
    let folder = tempfile::tempdir().unwrap();
    disc_file(Game::Rac1, folder.path());
    for entry in list(&released()["keys"]) {
        let mut found = BTreeSet::new();
        let output = racview().current_dir(&folder).args(words(&entry["command"])).arg("--json").output().unwrap();
        paths(&serde_json::from_slice(&output.stdout).unwrap(), "", &mut found);
        for path in words(&entry["paths"]) {
            assert!(found.contains(path), "{} has lost {path}", entry["command"]);
        }
    }
}
