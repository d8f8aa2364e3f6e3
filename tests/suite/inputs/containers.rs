//! Compressed and raw images give what the plain ISO gives.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::write::{DeflateEncoder, GzEncoder};
use racview::Game;
use racview::internal::base::progress::Progress;
use racview::internal::disc::Source;
use racview::internal::disc::image::Image;

use super::{SECTOR, assert_is_disc, assert_says, headers, refusal, set_word, tool, write};
use crate::common::{disc_bytes, disc_file, fixture, open_bytes};

/// What the samples in `tests/containers` hold: noise, patterns, and sectors that repeat.
fn sample_sectors() -> Vec<u8> {
    let mut state = 1u32;
    let byte = |at: usize| match (at / SECTOR, at % SECTOR) {
        (16, i) => b"\x01CD001".get(i).copied().unwrap_or(0),
        (5, _) => {
            state = state.wrapping_mul(1_103_515_245).wrapping_add(12345);
            (state >> 24) as u8
        }
        (sector, _) if sector % 3 == 0 => 0,
        (sector, i) => ((i / (sector % 8 + 1) + sector % 8 * 7) % 29) as u8,
    };
    (0..24 * SECTOR).map(byte).collect()
}

#[test]
fn samples_made_by_maxcso_and_chdman_read_back() {
    let plain = sample_sectors();
    for name in ["v1.cso", "v2.cso", "lz4.zso", "cd.chd", "dvd.chd"] {
        let image = Image::from_bytes(std::fs::read(fixture("containers").join(name)).unwrap()).into_sectors().unwrap();
        assert_eq!(image.size(), plain.len() as u64, "{name}");
        for (offset, len) in [(0, plain.len()), (1, 5000), (10_239, 2), (plain.len() - 7, 7)] {
            assert!(image.read(offset as u64, len).unwrap() == plain[offset..][..len], "{name} at {offset}");
        }
    }
}

#[test]
fn chd_in_its_dvd_form() {
    let folder = tempfile::tempdir().unwrap();
    disc_file(Game::Rac2, folder.path());
    tool(folder.path(), "chdman createraw -c none -hs 4096 -us 2048 -i rac2.iso -o stored.chd");
    tool(folder.path(), "chdman addmeta -i stored.chd -t 'DVD ' -vt ' '");
    tool(folder.path(), "chdman copy -i stored.chd -o packed.bin -c lzma,zlib,huff");
    for name in ["stored.chd", "packed.bin"] {
        assert_is_disc(&Source::open(folder.path().join(name)).unwrap(), Game::Rac2);
    }
    let mut bytes = std::fs::read(folder.path().join("packed.bin")).unwrap();
    bytes.truncate(bytes.len() / 2);
    assert_says(&refusal(open_bytes(bytes)), &["CHD is cut off"]);
    tool(folder.path(), "chdman copy -i stored.chd -op packed.bin -o child.chd -c zlib");
    assert_says(&refusal(Source::open(folder.path().join("child.chd"))), &["parent", "chdman copy"]);
}

/// Sectors of 2,352 bytes. The error correction is filler, which no reader of data looks at.
fn raw(iso: &[u8], mode: u8) -> Vec<u8> {
    let sector = |data: &[u8]| {
        let mut sector =
            [&[0][..], &[0xFF; 10], &[0, 0, 2, 0, mode], &[0; 8][..8 * usize::from(mode - 1)], data].concat();
        sector.resize(2352, 0x55);
        sector
    };
    iso.chunks(SECTOR).flat_map(sector).collect()
}

fn cue(file: &str) -> String {
    format!("FILE \"{file}\" BINARY\r\n  TRACK 01 MODE2/2352\r\n    INDEX 01 00:00:00\r\n")
}

#[test]
fn chd_in_its_cd_form_from_an_iso_and_from_a_cue_sheet() {
    let folder = tempfile::tempdir().unwrap();
    disc_file(Game::Rac1, folder.path());
    write(folder.path(), "raw.bin", raw(disc_bytes(Game::Rac1), 2));
    write(folder.path(), "raw.cue", cue("raw.bin"));
    tool(folder.path(), "chdman createcd -i rac1.iso -o a.chd -c cdlz && chdman createcd -i raw.cue -o b.chd -c cdzl");
    for name in ["a.chd", "b.chd"] {
        assert_is_disc(&Source::open(folder.path().join(name)).unwrap(), Game::Rac1);
    }
}

#[test]
fn a_damaged_cd_hunk_is_an_error() {
    let mut bytes = std::fs::read(fixture("containers/cd.chd")).unwrap();
    // The first hunk follows the header and the one entry of metadata. It opens with the length of its sectors.
    let first_hunk = 124 + 16 + usize::from(bytes[124 + 7]);
    bytes[first_hunk + 1] = 0xFF;
    assert_says(
        &refusal(Image::from_bytes(bytes).into_sectors().and_then(|image| image.read(0, SECTOR))),
        &["hunk 0 of the CHD is damaged"],
    );
}

#[test]
fn a_chd_map_with_too_many_codes_is_an_error() {
    let mut bytes = std::fs::read(fixture("containers/dvd.chd")).unwrap();
    let map = u64::from_be_bytes(bytes[40..48].try_into().unwrap()) as usize;
    bytes[map + 16..][..2].copy_from_slice(&[0x10, 0xF0]);
    assert_says(&refusal(open_bytes(bytes)), &["map is damaged"]);
}

#[test]
fn raw_images_with_and_without_a_cue_sheet() {
    let folder = tempfile::tempdir().unwrap();
    assert_is_disc(&open_bytes(raw(disc_bytes(Game::Rac3), 1)).unwrap(), Game::Rac3);
    let bin = write(folder.path(), "Game (USA).BIN", raw(disc_bytes(Game::Rac3), 2));
    for (name, text) in [
        ("plain.cue", cue("Game (USA).BIN")),
        ("case.txt", format!("\u{FEFF}REM made on Windows\r\n\r\n{}", cue("game (usa).bin").to_lowercase())),
        ("moved.cue", cue("D:\\Dumps\\Game (USA).BIN")),
        ("Game (USA).cue", cue("renamed since.bin")),
        ("bare.cue", "FILE Game (USA).BIN BINARY\nTRACK 1 MODE2/2352\n".to_owned()),
    ] {
        let sheet = write(folder.path(), name, text);
        let source = Source::open(&sheet).unwrap();
        assert_is_disc(&source, Game::Rac3);
        assert_eq!(source.files(), [sheet, bin.clone()], "no output may replace either");
    }
    let alone = write(folder.path(), "alone.cue", cue("lost.bin"));
    assert_says(&refusal(Source::open(alone)), &["alone.cue", "cue sheet", "\"lost.bin\", is missing", "beside it"]);
}

/// A CSO of version 1, or a ZSO, with its blocks aligned to `1 << shift` by a filler that is not zero.
fn cso(iso: &[u8], magic: &[u8; 4], block_size: usize, shift: u8) -> Vec<u8> {
    let mut file =
        [&magic[..], &[0x18, 0, 0, 0], &(iso.len() as u64).to_le_bytes(), &[0; 4], &[1, shift, 0, 0]].concat();
    set_word(&mut file, 0x10, block_size);
    file.resize(0x18 + 4 * (iso.len().div_ceil(block_size) + 1), 0);
    let mut deflater = DeflateEncoder::new(Vec::new(), Compression::fast());
    for (number, block) in iso.chunks(block_size).chain([&[][..]]).enumerate() {
        deflater.write_all(block).unwrap();
        let deflated = deflater.reset(Vec::new()).unwrap();
        let packed = if magic == b"ZISO" { lz4_flex::compress(block) } else { deflated };
        let is_stored = packed.len() >= block.len();
        file.resize(file.len().next_multiple_of(1 << shift), if block.is_empty() { 0 } else { b'X' });
        let entry = file.len() >> shift | usize::from(is_stored) << 31;
        set_word(&mut file, 0x18 + 4 * number, entry);
        file.extend(if is_stored { block } else { &packed });
    }
    file
}

#[test]
fn cso_and_zso_of_any_block_size_and_alignment() {
    for (magic, block_size, shift) in [(b"CISO", 2048, 0), (b"CISO", 16384, 2), (b"ZISO", 2048, 4), (b"ZISO", 65536, 1)]
    {
        assert_is_disc(&open_bytes(cso(disc_bytes(Game::Rac4), magic, block_size, shift)).unwrap(), Game::Rac4);
    }
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_cut_off_container_keeps_its_first_level() {
    let iso = disc_bytes(Game::Rac2);
    assert!(headers(Game::Rac2)[0].base < headers(Game::Rac2)[1].base);
    for (mut file, warnings) in [(cso(iso, b"CISO", 2048, 0), 0), (gzip(iso), 1)] {
        file.truncate(file.len() * 2 / 3);
        let source = open_bytes(file).unwrap();
        assert_eq!(source.load(0).unwrap().problems().len(), warnings);
        assert_says(&refusal(source.load(1)), &["cut off"]);
    }
}

#[test]
fn gzip_and_zip_made_by_their_own_tools() {
    assert_is_disc(&Source::open(fixture("discs/rac4.iso.gz")).unwrap(), Game::Rac4);
    let folder = tempfile::tempdir().unwrap();
    disc_file(Game::Rac1, folder.path());
    write(folder.path(), "readme.txt", "A disc");
    tool(folder.path(), "zip -1 disc.zip readme.txt rac1.iso && gzip -1 rac1.iso");
    for name in ["disc.zip", "rac1.iso.gz"] {
        assert_is_disc(&Source::open(folder.path().join(name)).unwrap(), Game::Rac1);
    }
}

#[test]
fn a_large_gzip_is_unpacked_with_progress_unless_it_is_the_wrong_file() {
    let (folder, zeros) = (tempfile::tempdir().unwrap(), gzip(&vec![0; 1 << 20]));
    let tail = [zeros.repeat(40), gzip(b"the end")].concat();
    let path = write(folder.path(), "big", [gzip(disc_bytes(Game::Rac3)), tail.clone()].concat());
    let progress = Progress::default();
    let source = Source::open_with(&path, Default::default(), &progress).unwrap();
    assert_is_disc(&source, Game::Rac3);
    assert_eq!(source.size() as usize, disc_bytes(Game::Rac3).len() + (40 << 20) + 7);
    assert_eq!((progress.activity(), progress.fraction()), ("Unpacking", 1.0));
    progress.cancel();
    assert_says(&refusal(Source::open_with(&path, Default::default(), &progress)), &["cancelled"]);

    let (bomb, progress) = (write(folder.path(), "bomb", zeros.repeat(1000)), Progress::default());
    assert_says(&refusal(Source::open_with(&bomb, Default::default(), &progress)), &["not a disc image"]);
    assert!(progress.fraction() < 0.1);
}

#[test]
fn damaged_and_oversized_containers_are_refused() {
    let mut flipped = gzip(disc_bytes(Game::Rac1));
    let middle = flipped.len() / 2;
    flipped[middle] ^= 0xFF;
    assert_says(&refusal(open_bytes(flipped)), &["damaged"]);
    for (name, at, bytes, words) in [
        ("v1.cso", 8, &[0xFF; 8][..], "bytes in a disc image is past the limit"),
        ("v1.cso", 0x10, &[0xFF; 4], "bytes in one block is past the limit"),
        ("v1.cso", 0x10, &[0; 4], "header is damaged"),
        ("dvd.chd", 32, &[0xFF; 8], "bytes in a disc image is past the limit"),
        ("dvd.chd", 56, &[0xFF; 4], "bytes in one block is past the limit"),
        ("dvd.chd", 15, &[4], "version 4"),
    ] {
        let mut file = Vec::new();
        std::fs::File::open(fixture("containers").join(name)).unwrap().read_to_end(&mut file).unwrap();
        file[at..][..bytes.len()].copy_from_slice(bytes);
        assert_says(&refusal(open_bytes(file)), &[words]);
    }
}
