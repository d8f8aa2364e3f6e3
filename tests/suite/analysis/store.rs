//! What is kept between runs is never silently lost.

use std::fs;

use racview::Game;
use racview::level::Kind;
use racview::names::ClassNames;
use racview::store::{self, Stored};

use crate::common::fixture;

fn sample() -> ClassNames {
    let mut names = ClassNames::default();
    names.set(Game::Rac1, Kind::Moby, 500, "Crate");
    names.set(Game::Rac1, Kind::Tie, 500, "Tower");
    names
}

#[test]
fn a_sample_of_every_version_reads_and_the_newest_is_what_is_written() {
    let path = |version| fixture(&format!("stored/class-names-{version}.json"));
    for version in 1..=ClassNames::VERSION {
        assert_eq!(store::read_from::<ClassNames>(&path(version)).unwrap(), sample());
    }
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("not/made/yet");
    assert_eq!(store::load_in(&folder), (ClassNames::default(), None));
    store::save_in(&folder, &sample()).unwrap();
    assert_eq!(fs::read(folder.join(ClassNames::FILE)).unwrap(), fs::read(path(ClassNames::VERSION)).unwrap());
    assert_eq!(store::load_in(&folder), (sample(), None));
}

#[test]
fn each_damaged_file_is_set_aside_with_a_message() {
    let folder = tempfile::tempdir().unwrap();
    for (number, damaged) in
        (1..).zip(["", "{\"version\": 1, \"ga", "{\"games\": {}}", "{\"version\": 1, \"games\": 3}"])
    {
        fs::write(folder.path().join(ClassNames::FILE), damaged).unwrap();
        let (names, warning) = store::load_in::<ClassNames>(folder.path());
        let aside = format!("class-names.damaged-{number}.json");
        assert!(names == ClassNames::default() && warning.unwrap().contains(&aside));
        assert_eq!(fs::read_to_string(folder.path().join(aside)).unwrap(), damaged);
        store::save_in(folder.path(), &sample()).unwrap();
    }
}

#[test]
fn a_newer_version_is_left_as_it_is() {
    let (folder, newer) = (tempfile::tempdir().unwrap(), "{\"version\": 999}");
    fs::write(folder.path().join(ClassNames::FILE), newer).unwrap();
    assert!(store::load_in::<ClassNames>(folder.path()).1.unwrap().contains("a newer racview"));
    assert!(store::save_in(folder.path(), &sample()).is_err());
    assert_eq!(fs::read_to_string(folder.path().join(ClassNames::FILE)).unwrap(), newer);
}
