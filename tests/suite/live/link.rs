//! The link to a running emulator.

use std::os::unix::net::UnixStream;
use std::sync::Arc;

use pine_ipc::{PINE, PINEBatch, PINECommand, PINEResponse};
use racview::Game;
use racview::internal::tools::live::pine::{Client, LinkError};
use racview::internal::tools::live::{Follower, LinkStatus};

use super::Image;
use super::mock::{Fault, Mock, SLOT, endpoint};
use crate::common::{disc, disc_file, eventually, list, racview};

#[test]
fn a_client_that_others_wrote_agrees_with_the_mock() {
    let folder = tempfile::tempdir().unwrap();
    let mock = Mock::start(folder.path(), (0..0x20_0000_u32).map(|address| address as u8).collect());
    let (mut witness, mut batch) = (PINE::from_stream(UnixStream::connect(&mock.socket).unwrap()), PINEBatch::new());
    let mem = 0x15_ED80;
    use PINECommand::*;
    for command in [
        MsgRead8 { mem },
        MsgRead16 { mem },
        MsgRead32 { mem },
        MsgRead64 { mem },
        MsgVersion,
        MsgTitle,
        MsgID,
        MsgUUID,
        MsgGameVersion,
        MsgStatus,
    ] {
        batch.add(command);
    }
    let replies = witness.send(&mut batch).unwrap();
    assert!(matches!(
        replies[..4],
        [
            PINEResponse::ResRead8 { val: 0x80 },
            PINEResponse::ResRead16 { val: 0x8180 },
            PINEResponse::ResRead32 { val: 0x8382_8180 },
            PINEResponse::ResRead64 { val: 0x8786_8584_8382_8180 }
        ]
    ));
    let rest = format!("{:?}", &replies[4..]);
    for text in ["v2.6.3", "A Game", "SCUS-97199", "ce4933d0", "1.00", "Running"] {
        assert!(rest.contains(text), "{rest}");
    }

    for (command, count) in [(MsgUnimplemented, 1), (MsgRead64 { mem }, 56_250)] {
        let mut batch = PINEBatch::new();
        for _ in 0..count {
            batch.add(command);
        }
        assert!(witness.send(&mut batch).is_err());
    }
}

#[test]
fn each_way_that_the_link_fails_has_its_own_message() {
    let folder = tempfile::tempdir().unwrap();
    let status = |keeps_waiting: bool| Client::connect(&endpoint(folder.path()), |_| keeps_waiting)?.is_paused();
    assert_eq!(status(true), Err(LinkError::NotListening));
    let mock = Mock::start(folder.path(), Vec::new());
    assert_eq!(status(true), Err(LinkError::NoGame));

    mock.emulator().memory = vec![0; 16];
    mock.emulator().fault = Fault::ShortReply;
    assert_eq!(status(true), Err(LinkError::Garbled));
    mock.emulator().fault = Fault::Silent;
    assert_eq!(status(false), Err(LinkError::Silent));
    mock.emulator().fault = Fault::None;
    assert_eq!(status(true), Ok(false));
    let _other_tool = UnixStream::connect(&mock.socket).unwrap();
    assert_eq!(status(false), Err(LinkError::Silent));
}

#[test]
fn a_status_may_be_longer_than_its_word_and_memory_may_not() {
    let folder = tempfile::tempdir().unwrap();
    let mock = Mock::start(folder.path(), vec![0; 16]);
    mock.emulator().fault = Fault::LongReply;
    let mut client = Client::connect(&endpoint(folder.path()), |_| true).unwrap();
    assert_eq!(client.is_paused(), Ok(false));
    assert_eq!(client.read_everything().err(), Some(LinkError::Garbled));
}

#[test]
fn the_advice_to_switch_the_link_on_says_to_restart() {
    assert!(LinkError::NotListening.to_string().contains("restart PCSX2"));
}

#[test]
fn following_outlasts_a_late_start_a_load_and_a_quit() {
    let (folder, image) = (tempfile::tempdir().unwrap(), Image::of(Game::Rac2, 1));
    let follower = Follower::start(Arc::new(disc(Game::Rac2)), endpoint(folder.path()), || {});
    let until =
        |status: LinkStatus| eventually(&status.to_string(), || (follower.latest().status == status).then_some(()));
    let until_at =
        |eye| eventually("the camera", || follower.latest().game?.1.camera.filter(|camera| camera.eye == eye));
    until(LinkStatus::Failed(LinkError::NotListening));

    let mock = Mock::start(folder.path(), image.bytes.clone());
    until_at(image.vector("eye"));
    let moved = image.vector("eye") + 0.5;
    mock.emulator().memory[image.address("eye_address")..][..12].copy_from_slice(bytemuck::bytes_of(&moved));
    until_at(moved);
    mock.emulator().is_paused = true;
    until(LinkStatus::Paused);

    let loaded = Image::of(Game::Rac2, 2);
    mock.emulator().memory.clone_from(&loaded.bytes);
    until_at(loaded.vector("eye"));
    drop(mock);
    until(LinkStatus::Failed(LinkError::NotListening));
}

#[test]
fn verify_compares_with_the_running_game() {
    let (folder, image) = (tempfile::tempdir().unwrap(), Image::of(Game::Rac3, 3));
    let _mock = Mock::start(folder.path(), image.bytes);
    let mut command = racview();
    command
        .env("XDG_RUNTIME_DIR", folder.path())
        .env("TMPDIR", folder.path())
        .arg("verify")
        .arg(disc_file(Game::Rac3, folder.path()));
    let output = command.args(["--live", "--slot", &SLOT.to_string(), "--json"]).output().unwrap();
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(list(&report["memory"]["checks"])[..5].iter().all(|check| check["outcome"] == "agrees"), "{report}");
}
