//! One changed byte in a container never gives wrong level data in silence.

use racview::Game;
use racview::internal::disc::Source;

use super::{tool, write};
use crate::formats::small_level;

/// `None` if the user is told that something is wrong.
fn silent_lumps(path: &std::path::Path) -> Option<Vec<u32>> {
    let source = Source::open(path).ok()?;
    let lumps = source.read_lumps(source.levels()[0].number, None).ok().filter(|lumps| lumps.problems.is_empty())?;
    Some(lumps.all.values().map(|lump| crc32fast::hash(&lump.bytes)).collect())
}

#[test]
fn every_checksum_is_checked() {
    let folder = tempfile::tempdir().unwrap();
    let lumps = small_level(1).lumps(Game::Rac4).unwrap();
    write(folder.path(), "game.iso", small_level(1).image(Game::Rac4).unwrap());
    write(folder.path(), "map.wad", lumps.container());
    tool(
        folder.path(),
        "gzip -k game.iso map.wad && zip -q game.zip game.iso && zip -q map.zip map.wad && zip -q0 stored.zip map.wad",
    );
    tool(folder.path(), "chdman createraw -hs 4096 -us 2048 -c zlib,huff -i game.iso -o game.chd");
    let mut random = fastrand::Rng::with_seed(1);
    for name in ["game.iso.gz", "map.wad.gz", "game.zip", "map.zip", "stored.zip", "game.chd"] {
        let bytes = std::fs::read(folder.path().join(name)).unwrap();
        let right = silent_lumps(&folder.path().join(name)).unwrap();
        for _ in 0..120 {
            let (mut damaged, at) = (bytes.clone(), random.usize(..bytes.len()));
            damaged[at] ^= random.u8(1..);
            let read = silent_lumps(&write(folder.path(), "damaged", damaged));
            assert!(read.is_none_or(|read| read == right), "{name}, byte {at}");
        }
    }
}
