//! The test discs, which another project's tool packed, and what is expected of them.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use racview::Game;
use racview::internal::disc::Source;
use racview::internal::level::Level;
use serde_json::Value;

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(name)
}

pub fn gunzip(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    flate2::read::GzDecoder::new(std::fs::File::open(path).unwrap()).read_to_end(&mut bytes).unwrap();
    bytes
}

/// The plain image of a game's test disc.
pub fn disc_bytes(game: Game) -> &'static [u8] {
    static DISCS: LazyLock<[Vec<u8>; 4]> =
        LazyLock::new(|| Game::ALL.map(|game| gunzip(&fixture(&format!("discs/{game}.iso.gz")))));
    &DISCS[game as usize]
}

/// Writes a game's test disc into a folder.
pub fn disc_file(game: Game, folder: &Path) -> PathBuf {
    let path = folder.join(format!("{game}.iso"));
    std::fs::write(&path, disc_bytes(game)).unwrap();
    path
}

pub fn open_bytes(bytes: Vec<u8>) -> anyhow::Result<Source> {
    Source::from_image(racview::internal::disc::image::Image::from_bytes(bytes), Default::default())
}

pub fn disc(game: Game) -> Source {
    open_bytes(disc_bytes(game).to_vec()).unwrap()
}

pub fn expected(game: Game) -> Value {
    serde_json::from_slice(&gunzip(&fixture(&format!("discs/{game}.expected.json.gz")))).unwrap()
}

/// Every level of the four discs, with its expected values.
pub fn levels() -> &'static [(Level, Value)] {
    static LEVELS: LazyLock<Vec<(Level, Value)>> = LazyLock::new(|| {
        let of_game = |game| {
            let source = disc(game);
            list(&expected(game)["levels"])
                .iter()
                .map(|level| (source.load(level["number"].as_u64().unwrap() as u32).unwrap(), level.clone()))
                .collect::<Vec<_>>()
        };
        Game::ALL.into_iter().flat_map(of_game).collect()
    });
    &LEVELS
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is not a list"))
}

/// The program, with a settings folder that holds nothing.
pub fn racview() -> assert_cmd::Command {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_racview"));
    command.env("RACVIEW_CONFIG_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("no-settings"));
    command
}

/// Runs a command that must succeed, and parses what it prints.
pub fn json_of(command: &mut assert_cmd::Command) -> Value {
    serde_json::from_slice(&command.arg("--json").assert().success().get_output().stdout).unwrap()
}

/// Tries until there is a value. Only a hang takes as long as this waits.
#[track_caller]
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = std::time::Instant::now();
    loop {
        if let Some(value) = attempt() {
            return value;
        }
        assert!(started.elapsed().as_secs() < 120, "gave up waiting for {what}");
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}
