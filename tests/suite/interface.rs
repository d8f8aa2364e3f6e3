//! What has been released keeps working: the public Rust items, the flags, and the JSON keys.

use std::collections::BTreeSet;
use std::path::PathBuf;

use racview::{Counts, Game, Level, LevelEntry, OutsideRule, Source, Visible};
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
    let (game, serial, identity): (Game, Option<&str>, String) = (source.game(), source.serial(), source.identity());
    let LevelEntry { number, name, unavailable, .. } = &source.levels()[1];
    let (number, name, _): (&u32, &String, &Option<String>) = (number, name, unavailable);
    let level: Level = source.load(*number).unwrap();
    let _: anyhow::Result<Level> = source.load_with_mission(*number, None::<u8>);
    let _: (&str, &[racview::Problem]) = (game.title(), level.problems());
    assert!(
        (level.game(), level.number(), level.name()) == (game, *number, name)
            && serial.is_some()
            && !identity.is_empty()
    );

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

/// Such as `levels[].counts.ties`.
fn paths(value: &Value, path: &str, all: &mut BTreeSet<String>) {
    all.insert(path.to_owned());
    match value {
        Value::Object(fields) => {
            fields.iter().for_each(|(key, inner)| paths(inner, format!("{path}.{key}").trim_start_matches('.'), all))
        }
        Value::Array(items) => items.iter().for_each(|item| paths(item, &format!("{path}[]"), all)),
        _ => {}
    }
}

/// The file lists what each release had. Add to it, and never take from it.
#[test]
fn the_flags_and_the_json_keys() {
    let released: Value = serde_json::from_slice(&std::fs::read(fixture("stored/interface.json")).unwrap()).unwrap();
    let words = |line: &Value| line.as_str().unwrap().split(' ').map(str::to_owned).collect::<Vec<_>>();
    for entry in
        list(&released["flags"]).iter().filter(|entry| cfg!(feature = "viewer") || entry["needs_viewer"] == false)
    {
        let (help, _) = said(racview().args(words(&entry["command"])).assert().success());
        let offered: BTreeSet<&str> = help.split([' ', ',', '\n', ':', ']']).collect();
        words(&entry["words"])
            .iter()
            .for_each(|word| assert!(offered.contains(word.as_str()), "{} has lost {word}", entry["command"]));
    }

    let folder = tempfile::tempdir().unwrap();
    disc_file(Game::Rac1, folder.path());
    for entry in list(&released["keys"]) {
        let mut found = BTreeSet::new();
        let output = racview().current_dir(&folder).args(words(&entry["command"])).arg("--json").output().unwrap();
        paths(&serde_json::from_slice(&output.stdout).unwrap(), "", &mut found);
        words(&entry["paths"])
            .iter()
            .for_each(|path| assert!(found.contains(path), "{} has lost {path}", entry["command"]));
    }
}
