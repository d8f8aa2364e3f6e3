//! Tables of contents as other regions, other builds and modding tools leave them.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use racview::Game;
use racview::internal::disc::Source;
use racview::internal::disc::image::Image;
use racview::internal::format::bytes::LumpId;
use racview_pack::{self, wad};

use super::{SECTOR, assert_is_disc, assert_says, headers, lumps_of, refusal, set_word, word};
use crate::common::{disc, disc_bytes, json_of, open_bytes, racview};

const TOC: usize = 1001 * SECTOR;
const RAC1_TABLE: usize = 1500 * SECTOR + 0x28C8;

fn table(game: Game) -> usize {
    game.pick([RAC1_TABLE, TOC + 0x4FF8, TOC + 0x7400, TOC + 0xC430])
}

/// A test disc without its folders, so that only the table of contents can lead to a level.
fn bare(game: Game) -> Vec<u8> {
    let mut iso = disc_bytes(game).to_vec();
    iso[260 * SECTOR..264 * SECTOR].fill(0);
    iso
}

/// Where the table of contents keeps the header of the level in a slot.
fn header(iso: &[u8], game: Game, slot: usize) -> usize {
    SECTOR * word(iso, table(game) + game.pick([8, 24, 24, 24]) * slot + game.pick([0, 0, 8, 8]))
}

fn replace(iso: &mut [u8], old: &str, new: &str) {
    let places: Vec<_> = (0..1001 * SECTOR).filter(|&at| iso[at..].starts_with(old.as_bytes())).collect();
    assert!(!places.is_empty());
    for at in places {
        iso[at..][..new.len()].copy_from_slice(new.as_bytes());
    }
}

fn numbers(source: &Source) -> Vec<u32> {
    source.levels().iter().map(|level| level.number).collect()
}

#[test]
fn the_structure_tells_the_game_whatever_the_serial() {
    for game in Game::ALL {
        for serial in ["SLUS_123.45", game.pick(["SCUS_974.65", "SCUS_973.53", "SCUS_972.68", "SCUS_971.99"])] {
            let mut iso = bare(game);
            replace(&mut iso, disc(game).serial().unwrap(), serial);
            let source = open_bytes(iso).unwrap();
            assert_eq!((source.game(), source.serial()), (game, Some(serial)));
        }
    }
}

#[test]
fn a_volume_size_that_is_too_small_or_no_volume_at_all() {
    for game in Game::ALL {
        let mut iso = bare(game);
        set_word(&mut iso, 16 * SECTOR + 0x50, 300);
        assert_is_disc(&open_bytes(iso.clone()).unwrap(), game);
        iso[16 * SECTOR..264 * SECTOR].fill(0);
        assert_is_disc(&open_bytes(iso).unwrap(), game);
    }
}

#[test]
fn empty_slots_filler_and_partial_entries_are_passed_over() {
    let (mut iso, at) = (bare(Game::Rac3), table(Game::Rac3));
    let [first, second] = [1, 2].map(|slot| iso[at + 24 * slot..][..24].to_vec());
    iso[at + 48..at + 72].fill(0xCD);
    // Slot 38 has only audio, and slot 39 has none.
    iso[at + 24 * 38..][..8].copy_from_slice(&first[..8]);
    iso[at + 24 * 39 + 8..][..16].copy_from_slice(&second[8..]);
    assert_is_disc(&open_bytes(iso).unwrap(), Game::Rac3);

    let mut iso = bare(Game::Rac1);
    iso.copy_within(RAC1_TABLE + 8..RAC1_TABLE + 16, RAC1_TABLE + 8 * 18);
    iso[RAC1_TABLE + 8..RAC1_TABLE + 16].fill(0xCD);
    assert_is_disc(&open_bytes(iso).unwrap(), Game::Rac1);
}

#[test]
fn a_level_is_numbered_by_its_header_not_its_slot() {
    let mut iso = disc_bytes(Game::Rac2).to_vec();
    let at = header(&iso, Game::Rac2, 1);
    set_word(&mut iso, at + 8, 30);
    let source = open_bytes(iso).unwrap();
    assert_eq!((numbers(&source), source.levels()[1].name.as_str()), (vec![0, 30], "Insomniac Museum"));
}

#[test]
fn japanese_discs_have_their_table_further_on() {
    for (game, at, size, larger) in [(Game::Rac3, 0x690, 0xBF0, 0xC00), (Game::Rac4, 0x9A8, 0x228, 0x248)] {
        let mut iso = bare(game);
        assert_eq!(word(&iso, TOC + at), size);
        iso.copy_within(TOC + at + size..table(game) + 24 * 8, TOC + at + larger);
        set_word(&mut iso, TOC + at, larger);
        assert_is_disc(&open_bytes(iso).unwrap(), game);
    }
}

#[test]
fn a_table_is_found_when_nothing_leads_to_it() {
    for game in [Game::Rac2, Game::Rac3, Game::Rac4] {
        let mut iso = bare(game);
        set_word(&mut iso, TOC, 0);
        assert_is_disc(&open_bytes(iso).unwrap(), game);
    }
    let mut iso = bare(Game::Rac1);
    iso.copy_within(RAC1_TABLE..RAC1_TABLE + 24, RAC1_TABLE - 0x800);
    iso[RAC1_TABLE..RAC1_TABLE + 24].fill(0);
    assert_is_disc(&open_bytes(iso).unwrap(), Game::Rac1);
}

#[test]
fn level_files_that_the_table_does_not_list_are_found_in_the_folders() {
    let mut iso = disc_bytes(Game::Rac2).to_vec();
    iso[table(Game::Rac2) + 24..][..24].fill(0);
    assert_is_disc(&open_bytes(iso.clone()).unwrap(), Game::Rac2);
    iso[TOC..TOC + 25 * SECTOR].fill(0);
    assert_is_disc(&open_bytes(iso).unwrap(), Game::Rac2);
}

#[test]
fn a_level_file_s_own_header_is_not_needed_on_a_disc() {
    let mut iso = bare(Game::Rac4);
    for level in headers(Game::Rac4).iter() {
        set_word(&mut iso, level.base as usize + 4, 0);
    }
    assert_is_disc(&open_bytes(iso).unwrap(), Game::Rac4);
}

#[test]
fn bad_ranges_in_parts_that_are_not_needed() {
    let mut iso = bare(Game::Rac3);
    let (at, data) = (header(&iso, Game::Rac3, 2), headers(Game::Rac3)[1].data.unwrap().offset as usize);
    // The sound banks, the copy of the mappings, the code, the HUD, and Ratchet's mesh.
    for range in [at + 0x18, at + 0x28, at + 0x48, data, data + 0x18, data + 0x20, TOC + 0x1EB8] {
        iso[range..range + 8].fill(0x7F);
    }
    assert_is_disc(&open_bytes(iso).unwrap(), Game::Rac3);
}

#[test]
fn the_long_header_and_the_gameplay_of_the_disc_s_region() {
    for (game, pal_range) in [(Game::Rac1, 0x18), (Game::Rac2, 0x24)] {
        for is_pal in [false, true] {
            let lumps = racview_pack::Level::default().lumps(game).unwrap();
            let (ntsc, pal) = (lumps.gameplay.clone(), [&lumps.gameplay[..], b"PAL"].concat());
            let mut iso =
                racview_pack::Disc { is_pal, long_headers: true, ..racview_pack::Disc::new(game, vec![lumps]) }
                    .image()
                    .unwrap();
            let (at, stream) = (header(&iso, game, 0), wad::compress(&pal));
            let base = if game == Game::Rac1 { 0 } else { word(&iso, at + 4) };
            let copy = SECTOR * (base + word(&iso, at + pal_range));
            iso[copy..][..stream.len()].copy_from_slice(&stream);
            let read = |iso: &[u8]| {
                let source = open_bytes(iso.to_vec()).unwrap();
                assert_eq!(source.game(), game);
                source.read_lumps(0, None).unwrap().bytes(LumpId::Gameplay).data().to_vec()
            };
            assert_eq!(&read(&iso), if is_pal { &pal } else { &ntsc });
            // With its own copy absent, a disc uses the other.
            set_word(&mut iso, at + pal_range + 4 - if is_pal { 0 } else { 8 }, 0);
            assert_eq!(&read(&iso), if is_pal { &ntsc } else { &pal });
        }
    }
}

/// An image of 5 GiB that holds a small disc at its start and again at `FAR`, and counts what is read.
struct Huge {
    iso: Vec<u8>,
    position: u64,
    read: Arc<AtomicUsize>,
}

const FAR: u64 = 9 << 29;

impl Read for Huge {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        bytes.fill(0);
        let _ = self.iso.get((self.position % FAR) as usize..).unwrap_or_default().read(bytes)?;
        self.position += bytes.len() as u64;
        self.read.fetch_add(bytes.len(), Ordering::Relaxed);
        Ok(bytes.len())
    }
}

impl Seek for Huge {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = if let SeekFrom::Start(position) = to { position } else { 5 << 30 };
        Ok(self.position)
    }
}

#[test]
fn levels_past_4_gib_load_and_listing_them_reads_under_4_mib() {
    for game in Game::ALL {
        let mut iso = disc_bytes(game).to_vec();
        for slot in disc(game).levels().iter().map(|level| level.number as usize) {
            let at = header(&iso, game, slot);
            let sectors = if game == Game::Rac1 { vec![at + 8, at + 0x10, at + 0x18] } else { vec![at + 4] };
            for at in sectors {
                let moved = word(&iso, at) + FAR as usize / SECTOR;
                set_word(&mut iso, at, moved);
            }
        }
        let read = Arc::new(AtomicUsize::new(0));
        let image = Image::new(Huge { iso, position: 0, read: read.clone() }).unwrap();
        let source = Source::from_image(image, Default::default()).unwrap();
        assert!(read.load(Ordering::Relaxed) < 4 << 20, "{game}: {read:?}");
        assert_eq!(lumps_of(&source), lumps_of(&disc(game)));
        let lumps = source.read_lumps(source.levels()[0].number, None).unwrap();
        assert!(lumps.all[&LumpId::CoreData].stored.unwrap().offset > 4 << 30);
    }
}

#[test]
fn a_cut_off_image_opens_the_levels_that_it_holds_and_marks_the_others() {
    for game in Game::ALL {
        let whole = disc(game);
        let stored = whole.read_lumps(whole.levels()[1].number, None).unwrap().all[&LumpId::CoreData].stored.unwrap();
        let source = open_bytes(disc_bytes(game)[..(stored.offset + stored.len / 2) as usize].to_vec()).unwrap();
        assert_eq!(numbers(&source), numbers(&whole));
        let [kept, lost @ ..] = source.levels() else { panic!("it has no levels") };
        assert_eq!((&kept.unavailable, source.load(kept.number).unwrap().problems()), (&None, &[][..]));
        for level in lost {
            assert_says(level.unavailable.as_ref().unwrap(), &["cut off"]);
            assert_says(&refusal(source.load(level.number)), &["cut off"]);
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let end = headers(Game::Rac3)[1].base as usize + 9 * SECTOR;
    let file = super::write(folder.path(), "cut.iso", &disc_bytes(Game::Rac3)[..end]);
    let levels = &json_of(racview().arg("info").arg(&file))["levels"];
    assert!(levels[0]["unavailable"].is_null());
    assert!(levels[1]["unavailable"].is_string());
    racview().arg("info").arg(&file).args(["--level", "2"]).assert().code(1);
}

#[test]
fn a_level_that_has_lost_only_a_chunk_loads_and_says_so() {
    let end = headers(Game::Rac2)[1].chunks[2].unwrap().offset as usize;
    let level = open_bytes(disc_bytes(Game::Rac2)[..end].to_vec()).unwrap().load(1).unwrap();
    assert_eq!(level.chunks, [0, 1]);
    assert_says(&level.warnings().join("\n"), &["chunk 2 skipped", "cut off"]);
}
