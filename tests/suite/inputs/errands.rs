//! What passes between a page and its workers must come out as it went in.

use std::sync::Arc;

use racview::Game;
use racview::internal::disc::errands::{OpenFile, Opened, ReadLumps};
use racview::internal::disc::{Hints, Source};
use racview::internal::level::{Level, LevelCache};
use racview::internal::platform::errand::{Errand, decode, encode};
use racview::internal::tools::audit::report::audit;
use racview::internal::tools::audit::{Audit, RayOptions};

use crate::common::{disc, disc_bytes, disc_file};

/// Does an errand as a worker would, with nothing but bytes passing either way.
fn elsewhere<E: Errand>(errand: E) -> anyhow::Result<E::Reply> {
    let reply = decode::<E>(&encode(&errand)?)?.perform(&Default::default())?;
    decode(&encode(&reply)?)
}

fn outline_of(path: &std::path::Path) -> Arc<Source> {
    let Opened(source) = elsewhere(OpenFile { path: path.to_owned(), hints: Hints::default() }).unwrap();
    source
}

#[test]
fn an_outline_tells_what_its_source_does() {
    let folder = tempfile::tempdir().unwrap();
    let told = |source: &Source| {
        let levels: Vec<_> = source.levels().iter().map(|level| (level.number, level.name.clone())).collect();
        (source.game(), source.serial().map(str::to_owned), source.identity(), source.is_disc(), levels)
    };
    for game in Game::ALL {
        assert_eq!(told(&outline_of(&disc_file(game, folder.path()))), told(&disc(game)));
    }
}

#[test]
fn lumps_that_were_read_elsewhere_make_the_same_level() {
    let folder = tempfile::tempdir().unwrap();
    for game in Game::ALL {
        let source = outline_of(&disc_file(game, folder.path()));
        let level = Level::from_lumps(elsewhere(ReadLumps { source, number: 1, mission: None }).unwrap()).unwrap();
        let direct = disc(game).load(1).unwrap();
        assert_eq!(level.counts(), direct.counts());
        assert_eq!(level.colours, direct.colours);
    }
}

#[test]
fn an_errand_refuses_a_file_that_has_become_another() {
    let folder = tempfile::tempdir().unwrap();
    let path = disc_file(Game::Rac2, folder.path());
    let source = outline_of(&path);
    std::fs::write(&path, disc_bytes(Game::Rac3)).unwrap();
    let error = elsewhere(ReadLumps { source, number: 1, mission: None }).unwrap_err();
    assert!(error.to_string().contains("has changed"), "{error}");
}

#[test]
fn a_level_and_its_audit_survive_the_journey() {
    let here = LevelCache::new(disc(Game::Rac4).load(1).unwrap());
    let there: LevelCache = decode(&encode(&here).unwrap()).unwrap();
    let audit_of = |loaded| audit(loaded, Some(RayOptions::default()), &Default::default()).unwrap();
    let mut expected = audit_of(&here);
    // The window's errand sends these beside the audit.
    expected.rays.holes_by_cell.clear();
    assert!(expected.rays.hole_count > 0);
    assert_eq!(decode::<Audit>(&encode(&audit_of(&there)).unwrap()).unwrap(), expected);
}
