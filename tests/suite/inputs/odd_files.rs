//! Images as people really have them.

use racview::Game;
use racview::internal::disc::Source;

use super::{SECTOR, assert_is_disc, assert_says, refusal, tool, write};
use crate::common::{disc_bytes, open_bytes};

const GAME: Game = Game::Rac2;

fn raw_sectors(gap: usize, with_checksums: bool) -> Vec<u8> {
    let image = [&vec![0; gap * SECTOR], disc_bytes(GAME)].concat();
    let sector = |data: &[u8]| {
        let mut sector = [&[0; 24], data].concat();
        let checksum = crc::Crc::<u32>::new(&crc::CRC_32_CD_ROM_EDC).checksum(&sector[16..]);
        sector.extend(if with_checksums { checksum.to_le_bytes() } else { [0; 4] });
        sector.resize(2352, 0);
        sector
    };
    image.chunks(SECTOR).flat_map(sector).collect()
}

#[test]
fn padding_gaps_and_parts_change_nothing() {
    let (folder, disc) = (tempfile::tempdir().unwrap(), disc_bytes(GAME));
    write(folder.path(), "game.iso", disc);
    tool(
        folder.path(),
        "gzip -1 -c game.iso > padded.gz && head -c 512 /dev/zero >> padded.gz && split -n 3 -d -a 3 game.iso split.iso.",
    );
    write(folder.path(), "game.nrg", [&vec![0; 150 * SECTOR], disc, b"NER5\0\0\0\0\0\0\0\0"].concat());
    write(folder.path(), "gap.bin", raw_sectors(150, false));
    for name in ["padded.gz", "split.iso.000", "split.iso.002", "game.nrg", "gap.bin"] {
        assert_is_disc(&Source::open(folder.path().join(name)).unwrap(), GAME);
    }
    std::fs::remove_file(folder.path().join("split.iso.001")).unwrap();
    assert_says(&refusal(Source::open(folder.path().join("split.iso.000"))), &["part 1 is missing"]);
}

#[test]
fn a_cue_sheet_in_another_encoding_finds_its_image() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "Рэтчет.bin", raw_sectors(0, false));
    let text = "FILE \"Рэтчет.bin\" BINARY\r\n  TRACK 01 MODE2/2352\r\n";
    let wide: Vec<u8> = "\u{FEFF}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for sheet in [encoding_rs::WINDOWS_1251.encode(text).0.into_owned(), wide] {
        assert_is_disc(&Source::open(write(folder.path(), "game.cue", sheet)).unwrap(), GAME);
    }
}

#[test]
fn a_raw_sector_with_a_wrong_checksum_is_refused() {
    let mut image = raw_sectors(0, true);
    let sector = super::headers(GAME)[0].data.unwrap().offset as usize / SECTOR;
    assert_is_disc(&open_bytes(image.clone()).unwrap(), GAME);
    image[sector * 2352 + 100] ^= 1;
    assert_says(&refusal(open_bytes(image).and_then(|source| source.load(0))), &["checksum is wrong"]);
}

#[test]
fn what_cannot_be_chosen_or_read_is_named() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["usa.iso", "europe.iso"] {
        _ = write(folder.path(), name, disc_bytes(GAME));
    }
    tool(folder.path(), "zip -q1 both.zip usa.iso europe.iso");
    assert_says(&refusal(Source::open(folder.path().join("both.zip"))), &["usa.iso", "europe.iso"]);
    assert_says(
        &refusal(Source::open(write(folder.path(), "game.dax", [&b"DAX\0"[..], &[7; 99]].concat()))),
        &["DAX", "maxcso"],
    );
}

#[test]
fn a_boot_file_is_read_as_mods_write_it() {
    let disc = disc_bytes(GAME);
    let record = memchr::memmem::find(&disc.to_ascii_uppercase(), b"SYSTEM.CNF;1").unwrap() - 0x21;
    let long = format!("PARAM2 = {}\r\nBOOT2 = cdrom0:\\SCES_123.45;1\r\nVMODE = PAL\r\n", "0".repeat(300));
    for text in [long.as_str(), "\u{FEFF}boot2=cdrom0:/SCES_123.45\n"] {
        let (mut image, start) = (disc.to_vec(), super::word(disc, record + 2) * SECTOR);
        image[start..][..text.len()].copy_from_slice(text.as_bytes());
        super::set_word(&mut image, record + 10, text.len());
        let source = open_bytes(image).unwrap();
        assert_eq!((source.serial(), source.boot().unwrap().is_pal), (Some("SCES_123.45"), true));
    }
}
