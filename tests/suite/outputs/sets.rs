//! Several files appear together or not at all.

use std::fs;

use racview::internal::platform::output::{FileKind, OutputFile, OutputFolder, OutputSet, Replace};

use super::Desk;

const PNG: &[u8] = b"\x89PNG\r\n\x1A\n";

fn set_of(desk: &Desk, names: &[&str]) -> OutputSet {
    let mut set = OutputSet::default();
    for name in names {
        set.add_bytes(OutputFile::create(&desk.path(name), &[]).unwrap(), b"new").unwrap();
    }
    set
}

#[test]
fn a_set_replaces_its_files_and_leaves_nothing_else() {
    let desk = Desk::new();
    desk.write("a", "old");
    desk.write("c", "old");
    set_of(&desk, &["a", "b", "c"]).finish().unwrap();
    assert_eq!(desk.contents(), ["a", "b", "c"].map(|name| (name.to_owned(), crc32fast::hash(b"new"))).into());
}

#[test]
fn the_old_files_come_back_if_a_later_one_cannot_get_its_name() {
    let desk = Desk::new();
    desk.write("a", "old");
    let before = desk.contents();
    fs::create_dir(desk.path("gone")).unwrap();
    let set = set_of(&desk, &["a", "b", "gone/c", "d"]);
    fs::remove_dir_all(desk.path("gone")).unwrap();
    assert!(set.finish().is_err());
    assert_eq!(desk.contents(), before);
}

#[test]
fn a_file_that_came_during_the_work_is_not_replaced() {
    let desk = Desk::new();
    let file = OutputFile::create_with(&desk.path("a.png"), &[], FileKind::PNG, Replace::SameKind).unwrap();
    desk.write("a.png", "mine");
    assert!(file.finish_with(PNG).is_err());
    assert_eq!(desk.read("a.png"), b"mine");
}

#[test]
fn a_folder_gets_none_of_its_files_if_one_cannot_be_written() {
    let desk = Desk::new();
    desk.write("out/a.png", PNG);
    desk.write("out/b.png/inside", "mine");
    let before = desk.contents();
    let folder = OutputFolder::create(&desk.path("out"), &[]).unwrap();
    for name in ["a.png", "b.png", "c.png"] {
        folder.add(name, b"new").unwrap();
    }
    assert!(folder.finish().is_err());
    assert_eq!(desk.contents(), before);
}

#[cfg(unix)]
#[test]
fn a_link_in_a_folder_stays_a_link() {
    let desk = Desk::new();
    fs::create_dir(desk.path("out")).unwrap();
    std::os::unix::fs::symlink(desk.write("elsewhere", PNG), desk.path("out/a.png")).unwrap();
    let folder = OutputFolder::create(&desk.path("out"), &[]).unwrap();
    folder.add("a.png", b"new").unwrap();
    folder.finish().unwrap();
    assert_eq!(desk.read("elsewhere"), b"new");
}

#[cfg(unix)]
#[test]
fn a_full_disk_changes_no_file_of_a_folder() {
    let desk = Desk::new();
    desk.write("disc.iso", crate::common::disc_bytes(racview::Game::Rac3));
    desk.run("export disc.iso --level 1 --format lumps -o lumps").success();
    let before = desk.contents();
    desk.run_with_room(64, "export disc.iso --level 2 --format lumps -o lumps").code(1);
    assert_eq!(desk.contents(), before);
}
