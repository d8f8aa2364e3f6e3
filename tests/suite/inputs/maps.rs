//! Horizon custom maps, loose and zipped.

use std::path::Path;

use racview::Game;
use racview::internal::disc::header::Extent;
use racview::internal::disc::{Hints, Source};

use super::{assert_says, headers, refusal, tool, write};
use crate::common::{disc, disc_bytes, fixture, open_bytes};

fn cut(game: Game, extent: Option<Extent>) -> &'static [u8] {
    &disc_bytes(game)[extent.unwrap().offset as usize..extent.unwrap().end() as usize]
}

fn container(game: Game) -> &'static [u8] {
    cut(game, headers(game)[0].data)
}

fn world() -> &'static [u8] {
    cut(Game::Rac3, headers(Game::Rac3)[0].gameplay)
}

fn version(base_level: u8, name: &[u8]) -> Vec<u8> {
    [&[3, 0, 0, 0, base_level, 0, 0, 0][..], &[0; 8], name, &[0; 64]].concat()
}

fn list(source: &Source) -> Vec<(u32, &str)> {
    source.levels().iter().map(|level| (level.number, level.name.as_str())).collect()
}

/// Every level of the source is the first level of the game's test disc.
#[track_caller]
fn assert_holds(source: &Source, game: Game) {
    for entry in source.levels() {
        let level = source.load(entry.number).unwrap();
        assert_eq!((level.game(), level.problems()), (game, &[][..]));
        assert_eq!(level.counts(), disc(game).load(1).unwrap().counts());
    }
}

fn open_as(path: &Path, game: Game) -> Source {
    Source::open_with(path, Hints { game: Some(game), kind: None }, &Default::default()).unwrap()
}

#[test]
fn a_bare_container_tells_its_game() {
    for game in Game::ALL {
        assert_eq!(open_bytes(container(game).to_vec()).unwrap().game(), game);
    }
    assert_holds(&open_bytes(container(Game::Rac4).to_vec()).unwrap(), Game::Rac4);
}

#[test]
fn a_rac3_map_opens_from_any_of_its_files() {
    let folder = tempfile::tempdir().unwrap();
    let wad = write(folder.path(), "My Map.wad", container(Game::Rac3));
    let alone = Source::open(&wad).unwrap();
    assert_eq!(list(&alone), [(0, "My Map")]);
    let level = alone.load(0).unwrap();
    assert_eq!((level.counts().tfrags, level.counts().ties), (5, 0));
    assert_says(&level.warnings().join("\n"), &[".world file beside"]);

    let world = write(folder.path(), "MY MAP.WORLD", world());
    let version = write(folder.path(), "my map.version", version(41, b"\x0CSnow\x1B Fort"));
    for path in [&wad, &world, &version] {
        let source = Source::open(path).unwrap();
        assert_eq!(list(&source), [(41, "Snow Fort")]);
        assert!([&wad, &world, &version].iter().all(|file| source.files().contains(file)));
        assert_holds(&source, Game::Rac3);
    }
    std::fs::remove_file(wad).unwrap();
    assert_says(&refusal(Source::open(world)), &["Open the map's .wad file"]);
}

#[test]
fn the_editor_s_numbered_files_and_pal_copies() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "a.version", version(44, b"Roofs"));
    for (wad, gameplay, entry) in
        [("level46.0.wad", "level46.2.wad", (46, "level46.0")), ("a.pal.wad", "a.pal.world", (44, "Roofs"))]
    {
        for path in [write(folder.path(), wad, container(Game::Rac3)), write(folder.path(), gameplay, world())] {
            let source = Source::open(path).unwrap();
            assert_eq!(list(&source), [entry]);
            assert_holds(&source, Game::Rac3);
        }
    }
}

#[test]
fn a_zip_gives_one_level_for_each_map() {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in [
        ("dl/one.wad", container(Game::Rac4)),
        ("dl/one.version", &version(42, b"First")),
        ("dl/one.sound", b"not needed"),
        ("dl/two.wad", container(Game::Rac4)),
        ("dl/two.version", &version(42, b"Second")),
        ("uya/Three.wad", container(Game::Rac3)),
        ("uya/Three.pal.wad", container(Game::Rac3)),
        ("uya/three.world", world()),
        ("__MACOSX/dl/._one.wad", b"\0\x05\x16\x07"),
    ] {
        write(folder.path(), name, bytes);
    }
    tool(folder.path(), "zip -1r dl.zip dl __MACOSX && zip -0r uya.zip uya && zip -1r both.zip dl uya");
    let [dl, uya] = ["dl.zip", "uya.zip"].map(|name| Source::open(folder.path().join(name)).unwrap());
    assert_eq!((list(&dl), list(&uya)), (vec![(42, "First"), (43, "Second")], vec![(0, "Three")]));
    assert_holds(&dl, Game::Rac4);
    assert_holds(&uya, Game::Rac3);

    let both = folder.path().join("both.zip");
    assert_says(&refusal(Source::open(&both)), &["two games", "--game"]);
    assert_holds(&open_as(&both, Game::Rac3), Game::Rac3);
    assert_holds(&open_as(&both, Game::Rac4), Game::Rac4);

    tool(
        folder.path(),
        "zip -P secret locked.zip dl/one.wad && zip other.zip dl/one.sound && head -c 9000 dl.zip >cut.zip",
    );
    for (name, words) in [("locked.zip", "Unpack it"), ("other.zip", "not a disc image"), ("cut.zip", "cut off")] {
        assert_says(&refusal(Source::open(folder.path().join(name))), &[words]);
    }
}

#[test]
fn a_zip_that_claims_too_much_is_refused_before_it_is_unpacked() {
    let mut zip = std::fs::read(fixture("containers/map.zip")).unwrap();
    assert_eq!(list(&open_bytes(zip.clone()).unwrap()), [(41, "Empty Map")]);
    let last_entry = zip.windows(4).rposition(|magic| magic == b"PK\x01\x02").unwrap();
    super::set_word(&mut zip, last_entry + 24, 3 << 30);
    assert_says(&refusal(open_bytes(zip)), &["past the limit"]);
}

#[test]
fn a_map_that_is_rebuilt_while_open_fails_to_load_until_it_is_opened_again() {
    let folder = tempfile::tempdir().unwrap();
    let path = write(folder.path(), "map.wad", container(Game::Rac4));
    let source = Source::open(&path).unwrap();
    std::fs::write(&path, &container(Game::Rac4)[..4096]).unwrap();
    assert_says(&refusal(source.load(0)), &["map.wad", "open it again"]);
    std::fs::write(&path, container(Game::Rac4)).unwrap();
    assert_holds(&Source::open(&path).unwrap(), Game::Rac4);
}
