//! Odd paths, and outputs that cannot be written.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::process::{Command, Stdio};

use racview::Game;
use racview::internal::platform::output::OutputFile;

use super::{assert_says, refusal, write};
use crate::common::{disc_bytes, disc_file, json_of, racview};

#[test]
fn any_name_in_a_read_only_folder() {
    let mut names =
        vec![OsStr::new("with spaces & (brackets).iso"), OsStr::new("Français/ラチェット"), OsStr::new("-x.png")];
    #[cfg(target_os = "linux")]
    names.push(std::os::unix::ffi::OsStrExt::from_bytes(b"caf\xE9/\xFF.iso"));
    let folder = tempfile::tempdir().unwrap();
    let paths: Vec<_> = names.iter().map(|name| write(folder.path(), name, disc_bytes(Game::Rac1))).collect();
    let writable = fs::metadata(folder.path()).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(folder.path(), read_only).unwrap();
    for path in paths {
        assert_eq!(json_of(racview().arg("info").arg(&path).args(["--level", "0"]))["counts"]["tfrags"], 5);
        assert!(fs::read(path).unwrap() == disc_bytes(Game::Rac1));
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), names.len(), "nothing is left beside the image");
    fs::set_permissions(folder.path(), writable).unwrap();
}

#[cfg(target_os = "linux")]
#[test]
fn a_cue_sheet_in_a_windows_code_page() {
    use std::os::unix::ffi::OsStrExt;
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), OsStr::from_bytes(b"caf\xE9.bin"), disc_bytes(Game::Rac2));
    write(folder.path(), "a.cue", b"FILE \"caf\xE9.bin\" BINARY\nTRACK 01 MODE1/2048\n");
    assert_eq!(json_of(racview().current_dir(folder.path()).args(["info", "a.cue"]))["game"], "rac2");
}

/// The exit status, and what went to standard error.
fn run_into(arguments: &[&OsStr], stdout: impl Into<Stdio>) -> (Option<i32>, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_racview")).args(arguments).stdout(stdout).output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[cfg(target_os = "linux")]
#[test]
fn a_closed_pipe_is_no_error_and_a_full_disk_is_one() {
    let folder = tempfile::tempdir().unwrap();
    let [sound, stale] = [Game::Rac3, Game::Rac1].map(|game| disc_file(game, folder.path()));
    let closed = || std::io::pipe().unwrap().1;
    for command in ["info", "info --json", "verify", "visible --level 1 --at 0,0,0"] {
        let arguments: Vec<_> = command.split(' ').map(OsStr::new).chain([sound.as_os_str()]).collect();
        assert_eq!(run_into(&arguments, closed()), (Some(0), String::new()), "{command}");
        let (status, message) = run_into(&arguments, File::create("/dev/full").unwrap());
        assert_eq!((status, message.lines().count()), (Some(1), 1), "{command}");
        assert_says(&message, &["No space left"]);
    }
    assert_eq!(run_into(&[OsStr::new("verify"), stale.as_os_str()], closed()).0, Some(1));
}

#[test]
fn an_output_is_whole_or_absent_and_never_the_input() {
    let folder = tempfile::tempdir().unwrap();
    let (input, old) = (write(folder.path(), "disc.iso", "disc"), write(folder.path(), "out.glb", "old"));
    let inputs = [input.clone()];
    let fills_up = |out: &mut dyn std::io::Write| {
        out.write_all(&[0; 100_000])?;
        Err(std::io::Error::from(ErrorKind::StorageFull).into())
    };
    assert_says(
        &refusal(OutputFile::create(&old, &inputs).unwrap().finish(fills_up)),
        &["out.glb", "no storage space"],
    );
    assert_eq!((fs::read(&old).unwrap(), fs::read_dir(folder.path()).unwrap().count()), (b"old".to_vec(), 2));
    assert_says(&refusal(OutputFile::create(&folder.path().join("./disc.iso"), &inputs)), &["being read"]);
    assert_says(&refusal(OutputFile::create(&folder.path().join("no/such.glb"), &inputs)), &["folder that exists"]);
    OutputFile::create(&old, &inputs).unwrap().finish_with(b"new").unwrap();
    assert_eq!(fs::read(old).unwrap(), b"new");
}
