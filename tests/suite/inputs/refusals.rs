//! What cannot be opened is refused with its cause and a way out.

use std::path::Path;

use racview::Game;

use super::{SECTOR, assert_says, set_word, tool, write};
use crate::common::{disc_bytes, racview};

#[track_caller]
fn assert_refused(path: &Path, words: &[&str]) {
    let output = racview().arg("info").arg(path).timeout(std::time::Duration::from_secs(60)).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), output.stdout.len(), message.lines().count()), (Some(1), 0, 1), "{message}");
    assert_says(&message, &[path.file_name().unwrap().to_str().unwrap()]);
    assert_says(&message, words);
}

#[test]
fn discs_that_hold_no_levels() {
    let boot = |serial: &str| format!("BOOT2 = cdrom0:\\{serial};1\r\nVER = 1.00\r\nVMODE = NTSC\r\n");
    for (file, text, words) in [
        ("SYSTEM.CNF", boot("SCUS_971.24"), ["another PS2 game", "SCUS_971.24"]),
        ("SYSTEM.CNF", boot("SCES_516.07"), ["remade from copied files", "whole disc"]),
        ("SYSTEM.CNF", boot("SCUS_974.87"), ["public beta", "released game"]),
        ("PS3_GAME/PARAM.SFO", String::new(), ["PS3", "PS2 disc"]),
        ("photo.jpg", String::new(), ["not of a PS2 game", "Open"]),
    ] {
        let folder = tempfile::tempdir().unwrap();
        write(&folder.path().join("files"), file, text);
        tool(folder.path(), "genisoimage -quiet -o game.iso files");
        assert_refused(&folder.path().join("game.iso"), &words);
    }
}

#[test]
fn the_beta_is_told_by_its_headers_too() {
    let (folder, mut iso) = (tempfile::tempdir().unwrap(), disc_bytes(Game::Rac4).to_vec());
    for sector in [1027, 1035] {
        set_word(&mut iso, sector * SECTOR, 0xC70);
    }
    assert_refused(&write(folder.path(), "level.wad", &iso[1027 * SECTOR..1029 * SECTOR]), &["public beta"]);
    assert_refused(&write(folder.path(), "beta.iso", iso), &["public beta"]);
}

#[test]
fn files_that_are_something_else() {
    let folder = tempfile::tempdir().unwrap();
    let padded = |start: &[u8]| [start, &[0x11; 5000]].concat();
    for (bytes, words) in [
        (Vec::new(), ["empty", "again"]),
        (padded(b"7z\xBC\xAF\x27\x1C\0\x04"), ["7z", "Unpack"]),
        (padded(b"Rar!\x1A\x07\x01\0"), ["RAR", "Unpack"]),
        (padded(b"\x7FPKG"), ["PS3", "PS2 disc"]),
        (padded(b"\x7FELF"), ["program", "whole disc"]),
        (padded(b"\x18\x18\0\0"), ["audio or cutscenes", "LEVEL1.WAD"]),
        (padded(b"<html>"), ["not a disc image", "ISO"]),
        (vec![0; 3 << 20], ["not a disc image", "ISO"]),
        (disc_bytes(Game::Rac1)[..1 << 20].to_vec(), ["cut off", "1048576 of 3907584 bytes"]),
        (disc_bytes(Game::Rac3)[..1 << 20].to_vec(), ["cut off", "again"]),
    ] {
        assert_refused(&write(folder.path(), "game.iso", bytes), &words);
    }
    tool(folder.path(), "tar czf game.tar.gz game.iso");
    assert_refused(&folder.path().join("game.tar.gz"), &["tar", "Unpack"]);
}

#[test]
fn what_is_no_file() {
    let folder = tempfile::tempdir().unwrap();
    assert_refused(&folder.path().join("absent.iso"), &["no such file"]);
    assert_refused(folder.path(), &["folder", "Open a file"]);
    write(folder.path(), "copied/SYSTEM.CNF", "");
    assert_refused(&folder.path().join("copied"), &["copying loses the levels"]);
    write(folder.path(), "level1/engine.ps3", "");
    assert_refused(&folder.path().join("level1"), &["PS3"]);
    #[cfg(unix)]
    {
        tool(folder.path(), "mkfifo queue");
        assert_refused(&folder.path().join("queue"), &["pipe", "Save it to a file"]);
    }
}

#[test]
fn a_save_state_or_a_dump_is_called_what_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let dump = super::write(folder.path(), "eeMemory.bin", vec![0; 32 << 20]);
    super::tool(folder.path(), "zip -1 state.p2s eeMemory.bin");
    assert_says(
        &super::refusal(racview::internal::disc::Source::open(folder.path().join("state.p2s"))),
        &["save state", "--memory"],
    );
    assert_says(
        &super::refusal(racview::internal::disc::Source::open(dump)),
        &["dump of the console's memory", "--memory"],
    );
}
