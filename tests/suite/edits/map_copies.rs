//! Which files make up the copy of a custom map, and a source that changes while it is copied.

use std::fs;
use std::io::Write;

use racview::Game;
use racview::internal::disc::Source;
use racview::internal::platform::output::Replace;
use racview::internal::tools::repair::SourceCopy;
use racview_pack::wad;

use crate::analysis::walls;
use crate::outputs::Desk;

/// The quickest change that a copy can have.
const CHANGE: &str = "--grow --density 0.01 --reveal tie:1 --cells 4,4,2";

fn write_map(desk: &Desk, container: &str, world: &str) {
    let lumps = walls::sound().lumps(Game::Rac3).unwrap();
    desk.write(container, lumps.container());
    desk.write(world, wad::compress(&lumps.gameplay));
}

fn desk_with_map(stem: &str) -> Desk {
    let desk = Desk::new();
    write_map(&desk, &format!("{stem}.wad"), &format!("{stem}.world"));
    desk.write(&format!("{stem}.version"), [&[1, 0, 0, 0, 41, 0, 0, 0][..], &[0; 8], b"My Map", &[0; 26]].concat());
    desk
}

fn repair(source: &str, copy: &str) -> String {
    format!("repair {source} -o {copy} {CHANGE}")
}

#[track_caller]
fn assert_opens_whole(desk: &Desk, name: &str) {
    let source = Source::open(desk.path(name)).unwrap();
    let level = source.load(source.levels()[0].number).unwrap();
    assert_eq!(level.counts().ties, walls::sound().ties.len(), "{name}");
}

#[test]
fn a_copy_has_the_maps_own_files_and_no_others() {
    let desk = desk_with_map("map");
    let own = ["bg", "chunk1", "code", "dzo.glb", "dzo.json", "map", "pal.world", "sound", "thumb"];
    for ending in own.iter().chain(&["txt", "blend", "wad.bak", "1.wad", "2.wad", "old.wad", "glb", "json", "png"]) {
        desk.write(&format!("map.{ending}"), ending);
    }
    desk.run(&repair("map.wad", "fixed.wad")).success();
    let mut expected: Vec<_> =
        own.iter().chain(&["version", "wad", "world"]).map(|end| format!("fixed.{end}")).collect();
    expected.sort();
    assert_eq!(desk.names("fixed"), expected);
    assert_eq!(desk.read("fixed.dzo.json"), b"dzo.json");
}

#[test]
fn a_zip_holds_no_private_files() {
    let desk = desk_with_map("map");
    desk.write("map.txt", "private");
    desk.write("map.dzo.glb", "scene");
    desk.run(&repair("map.wad", "release.zip")).success();
    let zip = zip::ZipArchive::new(fs::File::open(desk.path("release.zip")).unwrap()).unwrap();
    assert_eq!(zip.file_names().collect::<Vec<_>>(), ["map.wad", "map.world", "map.version", "map.dzo.glb"]);
    desk.run(&repair("release.zip", "v2.0.wad")).success();
    assert_eq!(desk.names("v2"), ["v2.0.dzo.glb", "v2.0.version", "v2.0.wad", "v2.0.world"]);
}

#[test]
fn force_replaces_only_the_copys_own_files() {
    let desk = desk_with_map("map");
    for ending in ["txt", "blend"] {
        desk.write(&format!("map.{ending}"), "source");
        desk.write(&format!("fixed.{ending}"), "precious");
    }
    desk.run(&repair("map.wad", "fixed.wad --force")).success();
    assert_eq!([desk.read("fixed.txt"), desk.read("fixed.blend")], [b"precious"; 2]);
}

#[test]
fn a_file_of_an_older_map_does_not_become_part_of_the_copy() {
    let desk = desk_with_map("map");
    desk.write("fixed.code", "of another map");
    desk.assert_refused(&repair("map.wad", "fixed.wad --force"), "fixed.code would become part");
}

#[test]
fn a_name_may_hold_dots_as_source_and_as_copy() {
    let stems = ["arena_v1.0", "arena_v1.1", "arena_v1.2", "a.b.c", "Map.Final", "map.wad", "level7.0", "x.world"];
    for (source, copy) in stems.iter().zip(stems.iter().cycle().skip(3)) {
        let desk = desk_with_map(source);
        let source = Source::open(desk.path(&format!("{source}.wad"))).unwrap();
        let written = SourceCopy::create(&source, &desk.path(&format!("{copy}.wad")), Replace::Refuse).unwrap();
        written.finish(&Default::default()).unwrap();
        assert_opens_whole(&desk, &format!("{copy}.wad"));
        assert_eq!(Source::open(desk.path(&format!("{copy}.wad"))).unwrap().levels()[0].name, "My Map");
    }
}

#[test]
fn a_later_version_is_not_taken_for_a_part_of_an_earlier_one() {
    let desk = desk_with_map("v1.0");
    write_map(&desk, "v1.1.wad", "v1.1.world");
    write_map(&desk, "v1.2.wad", "v1.2.world");
    desk.run(&repair("v1.0.wad", "v2.0.wad")).success();
    assert_eq!(desk.names("v2"), ["v2.0.version", "v2.0.wad", "v2.0.world"]);
    fs::remove_file(desk.path("v1.0.world")).unwrap();
    let alone = Source::open(desk.path("v1.0.wad")).unwrap().load(41).unwrap();
    assert!(alone.warnings().concat().contains(".world file beside"));
}

#[test]
fn the_editors_numbered_files_keep_their_numbers_or_get_their_names() {
    let desk = Desk::new();
    write_map(&desk, "level46.0.wad", "level46.2.wad");
    desk.write("level46.1.wad", "sound");
    for (copy, names) in [
        ("level47.0.wad", ["level47.0.wad", "level47.1.wad", "level47.2.wad"]),
        ("fixed.wad", ["fixed.sound", "fixed.wad", "fixed.world"]),
        ("v1.0.wad", ["v1.0.sound", "v1.0.wad", "v1.0.world"]),
    ] {
        desk.run(&repair("level46.0.wad", copy)).success();
        assert_eq!(desk.names(copy.split('.').next().unwrap()), names);
        assert_opens_whole(&desk, copy);
    }
}

#[test]
fn a_gzipped_container_keeps_the_files_beside_it() {
    let desk = desk_with_map("map");
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&desk.read("map.wad")).unwrap();
    desk.write("map.wad.gz", gzip.finish().unwrap());
    fs::remove_file(desk.path("map.wad")).unwrap();
    desk.run(&repair("map.wad.gz", "fixed.wad")).success();
    assert_opens_whole(&desk, "fixed.wad");
}

#[test]
fn a_copy_cannot_have_the_name_of_one_of_its_other_files() {
    let desk = desk_with_map("map");
    for copy in ["fixed.world", "fixed.version", "fixed.pal.wad"] {
        desk.assert_refused(&repair("map.wad", copy), "ends in .wad");
    }
}

#[test]
fn the_window_can_ask_about_each_file_and_replaces_none_untold() {
    let desk = desk_with_map("map");
    let source = Source::open(desk.path("map.wad")).unwrap();
    let copy = desk.path("fixed.wad");
    assert!(SourceCopy::would_replace(&source, &copy).unwrap().is_empty());
    desk.write("fixed.txt", "mine");
    let existing = [desk.write("fixed.world", "old"), desk.write("fixed.wad", "old")];
    assert_eq!(SourceCopy::would_replace(&source, &copy).unwrap(), existing);
    assert!(SourceCopy::create(&source, &copy, Replace::Named).is_err());
    SourceCopy::create(&source, &copy, Replace::Yes).unwrap().finish(&Default::default()).unwrap();
    assert_opens_whole(&desk, "fixed.wad");
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_whole_of_the_old_copy() {
    let desk = desk_with_map("map");
    for ending in ["wad", "world", "version"] {
        desk.write(&format!("copy.{ending}"), "old");
    }
    // There is room for every file but the container.
    let kib = desk.read("map.world").len() / 1024 + 2;
    assert!(desk.read("map.wad").len() > 1024 * kib);
    let before = desk.contents();
    desk.run_with_room(kib, &repair("map.wad", "copy.wad --force")).code(1);
    assert_eq!(desk.contents(), before);
}

#[test]
fn nothing_is_written_if_any_file_of_the_source_was_rebuilt_meanwhile() {
    for (name, rebuilt) in
        [("game.iso", "game.iso"), ("map.wad", "map.wad"), ("map.wad", "map.world"), ("map.wad", "map.sound")]
    {
        let desk = desk_with_map("map");
        desk.write("map.sound", "sound");
        desk.write("game.iso", walls::sound().image(Game::Rac4).unwrap());
        let source = Source::open(desk.path(name)).unwrap();
        let copy = SourceCopy::create(&source, &desk.path("copy.wad"), Replace::Refuse).unwrap();
        desk.write(rebuilt, [desk.read(rebuilt), vec![0; 2048]].concat());
        let error = copy.finish(&Default::default()).unwrap_err().to_string();
        assert!(error.contains(&format!("{rebuilt} has changed")), "{error}");
        assert_eq!([desk.names("copy"), desk.names(".racview")].concat(), [""; 0]);
    }
}

#[cfg(unix)]
#[test]
fn a_rebuild_shows_even_if_it_keeps_the_size_and_the_date() {
    use std::os::unix::fs::MetadataExt;

    use racview::internal::platform::input::Stamp;
    let desk = Desk::new();
    let path = desk.write("game.iso", "old");
    let stamp = Stamp::of(&path);
    let before = path.metadata().unwrap();
    // The file system's time moves in steps, so this goes on until the next.
    while path.metadata().unwrap().ctime_nsec() == before.ctime_nsec()
        && path.metadata().unwrap().ctime() == before.ctime()
    {
        let mut file = fs::File::options().write(true).open(&path).unwrap();
        file.write_all(b"new").unwrap();
        file.set_modified(before.modified().unwrap()).unwrap();
    }
    assert!(stamp.is_outdated());
}
