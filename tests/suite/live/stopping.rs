//! However racview stops, an emulator that answers it later does not die of it.

use std::io::{BufRead, BufReader, Lines, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Arc;

use racview::Game;
use racview::internal::tools::live::pine::LinkError;
use racview::internal::tools::live::{Follower, LinkStatus};

use super::mock::{SLOT, endpoint};
use crate::common::{disc, disc_file, eventually, fixture};

/// A process that leaves SIGPIPE alone, and answers one request late.
struct Emulator {
    process: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Emulator {
    fn start(folder: &Path, answered_at_once: usize) -> Self {
        let mut command = Command::new("python3");
        command.arg(fixture("live/fragile_emulator.py")).arg(folder.join(format!("pcsx2.sock.{SLOT}")));
        command.arg(answered_at_once.to_string()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().expect("scripts/test installs Python");
        let lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let mut emulator = Self { process, lines };
        emulator.wait_for("listening");
        emulator
    }

    #[track_caller]
    fn wait_for(&mut self, line: &str) {
        assert_eq!(self.lines.next().map(Result::unwrap).as_deref(), Some(line));
    }

    fn answer(&mut self) {
        writeln!(self.process.stdin.as_ref().unwrap()).unwrap();
    }
}

impl Drop for Emulator {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// Starts it in a process group of its own, as a shell does.
fn start_verify(folder: &Path) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_racview"));
    command.env("XDG_RUNTIME_DIR", folder).env("TMPDIR", folder).current_dir(folder).process_group(0);
    command.arg("verify").arg(disc_file(Game::Rac1, folder)).args(["--live", "--slot", &SLOT.to_string()]);
    command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn the_emulator_dies_of_a_client_that_just_leaves() {
    let folder = tempfile::tempdir().unwrap();
    let mut emulator = Emulator::start(folder.path(), 0);
    let mut client = std::os::unix::net::UnixStream::connect(folder.path().join(format!("pcsx2.sock.{SLOT}"))).unwrap();
    client.write_all(&[5, 0, 0, 0, 0x0F]).unwrap();
    emulator.wait_for("asked");
    client.shutdown(std::net::Shutdown::Both).unwrap();
    emulator.answer();
    assert_eq!(std::os::unix::process::ExitStatusExt::signal(&emulator.process.wait().unwrap()), Some(13));
}

#[test]
fn the_emulator_outlives_any_signal() {
    // The first request is the smallest, and the fourth is larger than a socket holds.
    for (signal, answered) in [("INT", 0), ("INT", 3), ("TERM", 1), ("HUP", 4), ("QUIT", 0), ("ABRT", 0), ("KILL", 0)] {
        let folder = tempfile::tempdir().unwrap();
        let mut emulator = Emulator::start(folder.path(), answered);
        let mut racview = start_verify(folder.path());
        emulator.wait_for("asked");
        let kill = format!("kill -{signal} -{}", racview.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        racview.wait().unwrap();
        emulator.answer();
        emulator.wait_for("survived");
    }
}

#[test]
fn verify_says_that_it_waits_and_takes_a_late_answer() {
    let folder = tempfile::tempdir().unwrap();
    let mut emulator = Emulator::start(folder.path(), 0);
    let mut racview = start_verify(folder.path());
    let mut said = BufReader::new(racview.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(said.next().unwrap().contains("Another tool may hold its link"));
    emulator.answer();
    assert!(said.last().unwrap().contains("is in that memory"));
    racview.wait().unwrap();
    emulator.wait_for("asked");
    emulator.wait_for("survived");
}

#[test]
fn the_emulator_outlives_a_follower_that_tires_of_its_silence() {
    let folder = tempfile::tempdir().unwrap();
    let mut emulator = Emulator::start(folder.path(), 0);
    let source = Arc::new(disc(Game::Rac1));
    let follower = Follower::start(source.clone(), endpoint(folder.path()), || {});
    emulator.wait_for("asked");
    eventually("the silence", || (follower.latest().status == LinkStatus::Failed(LinkError::Silent)).then_some(()));
    drop(follower);
    eventually("its thread to end", || (Arc::strong_count(&source) == 1).then_some(()));
    emulator.answer();
    emulator.wait_for("survived");
}
