//! The reader's own files, whose names in the manual start with `my-`, and the reader's emulator.

use std::io::{Cursor, Write};
use std::path::Path;

use racview::Game;
use racview::internal::level::Kind;
use racview::internal::tools::export::picture::rgba_png;
use racview_pack::Disc;
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

use crate::analysis::walls;
use crate::common::{disc, disc_bytes};
use crate::formats::small_level;
use crate::live::mock::Mock;
use crate::live::{Image, light};

/// The game that is running, on a page that needs one. Its test disc is then the reader's.
const RUNNING_GAME: Game = Game::Rac3;

/// A folder with each file that some commands read.
pub struct Examples {
    _emulator: Option<Mock>,
    folder: TempDir,
}

impl Examples {
    pub fn for_commands(commands: &[Vec<String>]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
        std::fs::create_dir_all(folder.path().join("docs/pictures")).unwrap();
        std::fs::copy(docs.join("route.json"), folder.path().join("docs/route.json")).unwrap();

        let words = commands.concat();
        let memory = words.iter().any(|word| word == "--live" || word == "--memory").then(|| {
            let mut image = Image::of(RUNNING_GAME, 1);
            light(RUNNING_GAME, &mut image);
            image.bytes
        });
        for name in &words {
            let path = folder.path().join(name);
            if name.starts_with("my-")
                && !path.exists()
                && let Some(bytes) = example(name, memory.as_deref())
            {
                std::fs::write(path, bytes).unwrap();
            }
        }
        let emulator = memory.map(|memory| {
            let mock = Mock::start(folder.path(), memory);
            std::os::unix::fs::symlink(&mock.socket, folder.path().join("pcsx2.sock")).unwrap();
            mock
        });
        Self { _emulator: emulator, folder }
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }
}

/// The content of a file that a command reads. Any other name is one that a command writes.
fn example(name: &str, memory: Option<&[u8]>) -> Option<Vec<u8>> {
    Some(match name {
        "my-game.iso" if memory.is_some() => disc_bytes(RUNNING_GAME).to_vec(),
        // RAC1's level 3 is Kerwan. Under a retail serial, `verify` would miss the other levels.
        "my-game.iso" => {
            let levels = [1, 3].map(|number| small_level(number).lumps(Game::Rac1).unwrap());
            Disc { serial: "TEST_000.00".to_owned(), ..Disc::new(Game::Rac1, levels.into()) }.image().unwrap()
        }
        "my-map.wad" => walls::sound().lumps(Game::Rac4).unwrap().container(),
        "my-state.p2s" => save_state(memory?),
        "my-core.bin" => moby_class(),
        "my-views.json" => br#"{"version": 2, "views": [{"name": "Start", "view": {"level": 3}}]}"#.to_vec(),
        "my-list.txt" => b"01F4=Crate\n".to_vec(),
        "my-pvar_overlay.json" => {
            br#"[{"RCVersion": 4, "OClass": 500, "Overlay": [{"Name": "Speed", "DataType": "Float", "Offset": 8}]}]"#
                .to_vec()
        }
        _ => return None,
    })
}

fn save_state(memory: &[u8]) -> Vec<u8> {
    let screenshot = rgba_png(&image::RgbaImage::new(64, 48)).unwrap();
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in [("eeMemory.bin", memory), ("Screenshot.png", &screenshot)] {
        zip.start_file(name, SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored)).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn moby_class() -> Vec<u8> {
    let level = disc(Game::Rac4).load(2).unwrap();
    let model = level.models.iter().find(|model| model.kind == Kind::Moby && model.triangle_count() > 0).unwrap();
    let span = model.header.unwrap().span;
    level.lumps.bytes(span.lump).data()[span.offset..].to_vec()
}
