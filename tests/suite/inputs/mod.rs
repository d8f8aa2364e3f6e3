//! Every form of file that opens, every one that is refused, and `verify`.

mod containers;
mod contents;
mod damage;
mod errands;
mod level_files;
mod maps;
mod odd_files;
mod paths;
mod refusals;
mod verify;

use std::path::{Path, PathBuf};
use std::process::Command;

use racview::Game;
use racview::internal::disc::header::LevelHeader;
use racview::internal::disc::image::Image;
use racview::internal::disc::{Source, toc};

use crate::common::{disc, disc_bytes};

const SECTOR: usize = 0x800;

/// The checksum of each lump of each level.
fn lumps_of(source: &Source) -> Vec<(u32, Vec<u32>)> {
    let sums = |number| {
        let lumps = source.read_lumps(number, None).unwrap();
        assert_eq!(lumps.problems, []);
        lumps.all.values().map(|lump| crc32fast::hash(&lump.bytes)).collect()
    };
    source.levels().iter().map(|level| (level.number, sums(level.number))).collect()
}

#[track_caller]
fn assert_is_disc(source: &Source, game: Game) {
    let plain = disc(game);
    assert_eq!((source.game(), source.serial(), source.identity()), (game, plain.serial(), plain.identity()));
    assert_eq!(lumps_of(source), lumps_of(&plain));
}

fn write(folder: &Path, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, bytes).unwrap();
    path
}

/// Runs one of the outside tools that `scripts/test` installs.
#[track_caller]
fn tool(folder: &Path, line: &str) {
    let output = Command::new("sh").args(["-c", line]).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
}

#[track_caller]
fn refusal<T>(result: anyhow::Result<T>) -> String {
    format!("{:#}", result.err().expect("it should be refused"))
}

#[track_caller]
fn assert_says(message: &str, words: &[&str]) {
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} should say {words:?}");
}

fn word(bytes: &[u8], at: usize) -> usize {
    u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize
}

fn set_word(bytes: &mut [u8], at: usize, value: usize) {
    bytes[at..at + 4].copy_from_slice(&(value as u32).to_le_bytes());
}

fn headers(game: Game) -> Vec<LevelHeader> {
    toc::read(&Image::from_bytes(disc_bytes(game).to_vec())).unwrap().unwrap().1
}
