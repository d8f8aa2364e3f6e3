//! Save states and dumps.

use std::path::Path;
use std::process::Command;

use racview::Game;
use racview::internal::format::tfrag::header;
use racview::internal::level::{Kind, Lighting};
use racview::internal::tools::live::{Located, Memory, SaveState};
use serde_json::{Value, json};

use super::Image;
use crate::analysis::said;
use crate::common::{disc, disc_file, list, racview};

const PROMISED: [&str; 5] = ["cell", "mask", "tfrag_bits", "tie_bits", "moby_bits"];

/// The report's `memory`, and the exit status.
fn verify(game: Game, memory: &[u8]) -> (Value, i32) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("memory.bin"), memory).unwrap();
    let output = racview()
        .current_dir(&folder)
        .arg("verify")
        .arg(disc_file(game, folder.path()))
        .args(["--memory", "memory.bin", "--json"])
        .output()
        .unwrap();
    (serde_json::from_slice::<Value>(&output.stdout).unwrap()["memory"].take(), output.status.code().unwrap())
}

fn differences(report: &Value) -> Vec<(&str, &Value)> {
    list(&report["checks"])
        .iter()
        .filter(|check| check["outcome"] == "differs")
        .map(|check| (check["check"].as_str().unwrap(), &check["differing"]))
        .collect()
}

/// The script cannot light the terrain, so racview's colours go where the game would keep its own.
pub fn light(game: Game, image: &mut Image) -> Vec<usize> {
    let (level, mut addresses) = (disc(game).load(image.level).unwrap(), Vec::new());
    for fragment in level.of_kind(Kind::Tfrag).iter().filter(|fragment| fragment.chunk == 0) {
        let Lighting::Palette(range) = &fragment.lighting else { panic!("unlit") };
        let address = image.address("terrain")
            + level.lumps.field(fragment, header::DATA) as usize
            + usize::from(level.lumps.field(fragment, header::COLOURS));
        let colours = &level.colours[range.clone()][..level.lumps.field(fragment, header::POSITION_COUNT).into()];
        image.bytes[address..address + 4 * colours.len()].copy_from_slice(colours.as_flattened());
        addresses.push(address);
    }
    addresses
}

#[test]
fn each_games_memory_agrees_and_one_flipped_bit_word_or_colour_is_reported_exactly() {
    for (game, seed) in Game::ALL.into_iter().zip(1..) {
        let mut image = Image::of(game, seed);
        let colours = light(game, &mut image);
        let (report, status) = verify(game, &image.bytes);
        assert_eq!(
            (&report["level"], &report["camera"]["eye"], status),
            (&json!(image.level), &json!(image.vector("eye")), 0),
            "{game}: {report}"
        );
        for name in PROMISED.into_iter().chain(["tfrag_colours"]) {
            assert!(
                list(&report["checks"]).iter().any(|check| check["check"] == name && check["outcome"] == "agrees"),
                "{game} {name}: {report}"
            );
        }

        // Moby 1 is missing, so slot 4 holds moby 5.
        let words = [
            image.address("terrain") + 3 * 0x40 + 0x3A,
            image.address("ties") + 7 * 0x20 + 0x18,
            image.address("mobys") + 4 * 0x100 + game.pick([0x36, 0x36, 0x36, 0x2E]),
        ];
        for word in words {
            image.bytes[word + 1] ^= 1;
        }
        let mask = image.address("mask");
        image.bytes[mask + 2] ^= 1 << 5;
        image.bytes[colours[6]] ^= 0x20;
        let (report, status) = verify(game, &image.bytes);
        let wanted = [
            ("mask", &json!([21])),
            ("tfrag_bits", &json!([3])),
            ("tie_bits", &json!([7])),
            ("moby_bits", &json!([5])),
            ("tfrag_colours", &json!([6])),
        ];
        assert_eq!((differences(&report), status), (wanted.into(), 1), "{game}");
    }
}

#[test]
fn zeros_and_another_games_memory_are_not_found() {
    let mut other = Image::of(Game::Rac1, 5).bytes;
    other.rotate_left(2);
    for memory in [vec![0; 32 << 20], other] {
        let (report, status) = verify(Game::Rac2, &memory);
        assert_eq!((&report["level"], differences(&report).len(), status), (&Value::Null, 0, 1));
    }
}

#[test]
fn mobys_are_where_the_game_has_them_now() {
    let memory = Memory::new(Image::of(Game::Rac3, 6).bytes);
    let located = Located::find(&disc(Game::Rac3), &memory, None, &Default::default()).unwrap().unwrap();
    let (level, sample) = (&located.loaded.level, located.sample(&memory));
    let (live, mobys) = (sample.mobys.unwrap(), level.of_kind(Kind::Moby));
    let shift = |index: Option<usize>, from: usize| {
        live.iter().find(|moby| moby.index == index).map(|moby| (moby.position() - mobys[from].position()).round().x)
    };
    assert_eq!(
        [shift(Some(0), 0), shift(Some(1), 1), shift(Some(2), 2), shift(None, 0)],
        [Some(0.0), None, Some(3.0), Some(7.0)]
    );
}

/// Python's writer makes the archive, and the `zstd` program its stream.
fn pack_state(folder: &Path, method: &str) -> Vec<u8> {
    let script = "import struct, subprocess, sys, zipfile, zlib
method, memory = sys.argv[1], open('eeMemory.bin', 'rb').read()
is_zstd = method.startswith('-')
body = subprocess.check_output(['zstd', '-q', *method.split()], input=memory) if is_zstd else memory
with zipfile.ZipFile('state.p2s', 'w', 0 if is_zstd else int(method)) as state:
    state.writestr('eeMemory.bin', body)
data = bytearray(open('state.p2s', 'rb').read())
for at in [8, data.rfind(b'PK\\1\\2') + 10] * is_zstd:
    struct.pack_into('<H4xI4xI', data, at, 93, zlib.crc32(memory), len(memory))
    struct.pack_into('<I', data, at + 10, len(body))
sys.stdout.buffer.write(data)";
    let output = Command::new("python3").current_dir(folder).args(["-c", script, method]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

#[test]
fn states_of_every_method_open_and_damaged_ones_get_a_message() {
    let folder = tempfile::tempdir().unwrap();
    let mut memory = vec![0; 32 << 20];
    fastrand::Rng::with_seed(1).fill(&mut memory[0x15_0000..0x19_0000]);
    std::fs::write(folder.path().join("eeMemory.bin"), &memory).unwrap();
    let read = |bytes: &[u8]| {
        std::fs::write(folder.path().join("x.p2s"), bytes).unwrap();
        SaveState::read(&folder.path().join("x.p2s")).map(|state| state.memory.bytes(0x15_0000, 0x4000).to_vec())
    };
    for method in ["0", "8", "-3", "--ultra -22"] {
        let state = pack_state(folder.path(), method);
        assert!(read(&state).unwrap() == memory[0x15_0000..0x15_4000], "{method}");

        let (mut flipped, mut false_size) = (state.clone(), state.clone());
        flipped[memchr::memmem::find(&state, &memory[0x15_2000..0x15_2008]).unwrap_or(state.len() / 4)] ^= 0x10;
        let directory = memchr::memmem::rfind(&state, b"PK\x01\x02").unwrap();
        false_size[directory + 24..directory + 28].copy_from_slice(&0xF000_0000_u32.to_le_bytes());
        for damaged in [&state[..state.len() / 2], &flipped, &false_size] {
            assert!(format!("{:#}", read(damaged).expect_err(method)).contains("x.p2s"));
        }
    }
    let (_, error) =
        said(racview().current_dir(&folder).args(["verify", "demo", "--memory", "x.p2s"]).assert().code(1));
    assert!(error.contains("x.p2s"), "{error}");
    assert!(!error.contains("panicked"), "{error}");
}

#[cfg(feature = "viewer")]
#[test]
fn a_shot_of_a_moment_has_its_level_and_camera() {
    let (folder, image) = (tempfile::tempdir().unwrap(), Image::of(Game::Rac2, 7));
    std::fs::write(folder.path().join("memory.bin"), &image.bytes).unwrap();
    racview()
        .current_dir(&folder)
        .arg("shot")
        .arg(disc_file(Game::Rac2, folder.path()))
        .args("--memory memory.bin --size 32x24 -o x.png".split(' '))
        .assert()
        .success();
    let view = racview::internal::view::saved::SavedView::read(&folder.path().join("x.png")).unwrap().value.view;
    assert_eq!((view.level, view.camera.eye), (Some(image.level), image.vector("eye")));
    assert!(view.camera.forward().distance(image.vector("forward")) < 1e-3);
}
