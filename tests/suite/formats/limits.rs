//! Input that would multiply the work, or put unusable numbers in a level, is refused by name.

use std::io::{self, Read, Seek, SeekFrom};

use glam::{Affine3A, Vec3};
use racview::internal::base::limits::{Budget, DECODED_BYTES};
use racview::internal::disc::image::Image;
use racview::internal::format::bytes::{Bytes, LumpId};
use racview::internal::format::gameplay::Section;
use racview::internal::format::gameplay::records::{moby, settings};
use racview::internal::format::{Decoder, collision, occlusion, wad};
use racview::internal::level::{Kind, Level, Shape};
use racview::{Fault, Game, Severity};
use racview_pack::{self, Fields};

use super::examples::stream;
use super::{assert_one_problem, bytes_of, core_word, edited, harness, set, small_level, sound};

fn message<T>(result: anyhow::Result<T>) -> String {
    format!("{:#}", result.err().expect("it should be refused"))
}

#[test]
fn a_stream_that_expands_too_far() {
    let bomb = |packets| stream(&[&b"\x01ABCD"[..], &b"\x20\xFF\0\0".repeat(packets)].concat());
    assert_eq!(wad::decompress_within(&bomb(3000), 1 << 20).unwrap().len(), 4 + 288 * 3000);
    assert_eq!(message(wad::decompress(&bomb(1 << 20))), "it expands past the limit of 256 MiB");
}

#[test]
fn grids_whose_nodes_all_point_at_one_node() {
    let node = |slot: u16| [vec![0, 4000], vec![slot; 4000]].concat();
    let block = bytes_of(&[vec![0, 0], node(2002), node(4003), node(0)].concat());
    let refusal = message(occlusion::Grid::read(Bytes::new(LumpId::CoreData, &block)));
    assert!(refusal.contains("occlusion grid slots is past the limit"), "{refusal}");

    let wide_node = |slot: u32| bytes_of(&[vec![4000 << 16], vec![slot; 4000]].concat());
    let block = [bytes_of(&[8, 0]), bytes_of(&node(2001)), wide_node(24_008), wide_node(0)].concat();
    let refusal = message(collision::read(
        Bytes::new(LumpId::CoreData, &block),
        &mut Decoder::new(Game::Rac1, &Budget::default()),
    ));
    assert!(refusal.contains("collision grid slots is past the limit"), "{refusal}");
}

/// Replaces a table of the core index with copies of its first entry.
fn with_copies(level: &Level, table: usize, size: usize, count: usize, change: fn(&mut [u8])) -> Level {
    edited(level, LumpId::CoreIndex, |index| {
        let mut entry = index[core_word(level, table + 4)..][..size].to_vec();
        change(&mut entry);
        let words = [count as u32, index.len() as u32];
        set(index, table, words);
        index.extend(entry.repeat(count));
    })
}

#[test]
fn thousands_of_entries_on_one_large_block() {
    let whole = edited(&sound(&small_level(1), Game::Rac1), LumpId::CoreData, |data| data.resize(8 << 20, 0));
    let level = with_copies(&whole, 0x30, 0x10, 8000, |entry| set(entry, 4, [2048i16; 2]));
    assert!(level.textures.len() <= 2 + DECODED_BYTES / (16 << 20));
    assert!(
        level
            .warnings()
            .iter()
            .any(|problem| problem.contains("limit of 768 MiB") && problem.ends_with("more like it)"))
    );
    assert!(level.warnings().len() < 20, "{:?}", level.warnings());
}

#[test]
fn every_decoder_of_classes_charges_for_its_output() {
    for block in harness::blocks_of(&crate::common::levels()[1].0).iter().skip(4) {
        let (budget, bytes) = (Budget::default(), Bytes::new(LumpId::CoreData, &block[2..]));
        budget.spend(DECODED_BYTES - 100).unwrap();
        let decoder = &mut Decoder::new(Game::Rac1, &budget);
        let refusal = match block[0] {
            0 => message(racview::internal::format::tie::read(bytes, decoder)),
            1 => message(racview::internal::format::shrub::read(bytes, decoder)),
            _ => message(racview::internal::format::moby::read(bytes, decoder)),
        };
        assert!(refusal.contains("limit of 768 MiB"), "{refusal}");
    }
}

#[test]
fn counts_and_sizes_past_their_limits() {
    let whole = sound(&small_level(1), Game::Rac2);
    assert_one_problem(with_copies(&whole, 0x20, 0x20, 9000, |_| ()).warnings(), "past the limit of 8192");
    assert_one_problem(
        with_copies(&whole, 0x30, 0x10, 1, |entry| set(entry, 4, 4096i16)).warnings(),
        "past the limit of 2048",
    );
    let sections = vec![(Section::Ties, bytes_of(&[i32::MAX, 0, 0, 0]))];
    assert_one_problem(
        racview_pack::Level { sections, ..small_level(1) }.load(Game::Rac2).unwrap().warnings(),
        "past the limit of 200000",
    );
}

#[test]
fn every_table_of_a_gameplay_file_on_one_run_of_zeros() {
    let level = edited(&sound(&small_level(1), Game::Rac2), LumpId::Gameplay, |file| {
        *file = [bytes_of(&[0x100u32; 0x40]), bytes_of(&[40_000u32]), vec![0; 6 << 20]].concat();
        // No ties, shrubs or mobys, whose limit is higher.
        for pointer in [0x34, 0x40, 0x4C] {
            set(file, pointer, 0u32);
        }
    });
    assert!(level.objects.len() < 10);
    assert!(
        level.warnings().iter().any(|problem| problem.starts_with("Cuboids") && problem.contains("limit of 32768"))
    );
}

#[test]
fn groups_that_all_share_one_long_list() {
    let section = [bytes_of(&[4000, 8000, 0, 0]), vec![0; 4 * 4000 + 8000]].concat();
    let level = racview_pack::Level { sections: vec![(Section::MobyGroups, section)], ..small_level(1) }
        .load(Game::Rac2)
        .unwrap();
    assert_one_problem(level.warnings(), "limit of 768 MiB");
}

#[test]
fn numbers_that_are_not_finite_or_are_huge_reach_nothing() {
    for bad in [f32::NAN, f32::INFINITY, -1e30] {
        let mut level = small_level(1);
        let matrix = Affine3A::from_translation(Vec3::ONE.with_y(bad));
        let moby = |fields| racview_pack::Moby { fields, ..racview_pack::Moby::new(500, Vec3::ONE) };
        level.mobys =
            [Fields::new().with(moby::POSITION, [bad; 3]), Fields::new().with(moby::SCALE, bad)].map(moby).into();
        level.ties[0].matrix = matrix;
        level.shrubs = vec![racview_pack::Shrub::new(1, matrix)];
        level.paths = vec![racview_pack::Path { points: vec![Vec3::ONE, Vec3::splat(bad)], closed: false }];
        level.settings_fields = Fields::new()
            .with(settings::FOG_COLOUR, [1; 3])
            .with(settings::FOG_DISTANCES, [bad; 2])
            .with(settings::DEATH_HEIGHT, bad)
            .with(settings::SHIP_POSITION, [1.0, bad, 1.0]);
        let level = level.load(Game::Rac1).unwrap();
        harness::assert_drawable(&level);
        assert_eq!(level.warnings().len(), 5, "{:?}", level.warnings());
        assert!(level.objects.iter().all(|object| object.id.kind == Kind::Tfrag || object.shape == Shape::Broken));
        assert_eq!((level.settings.fog, level.settings.death_height, level.settings.ship), (None, None, None));
    }
}

#[test]
fn many_problems_of_one_kind_become_one_line() {
    let ties = vec![racview_pack::Tie::new(7, Affine3A::from_translation(Vec3::NAN)); 120];
    let level = racview_pack::Level { ties, ..small_level(1) }.load(Game::Rac3).unwrap();
    assert_one_problem(level.warnings(), "(and 119 more like it)");
    assert!(level.warnings()[0].starts_with("tie:0 skipped"));
}

#[test]
fn a_program_gets_each_problem_as_a_value() {
    let ties = vec![racview_pack::Tie::new(7, Affine3A::from_translation(Vec3::NAN)); 120];
    let level = racview_pack::Level { ties, ..small_level(1) }.load(Game::Rac3).unwrap();
    assert_eq!(level.problems().len(), 120);
    let last = &level.problems()[119];
    assert_eq!(
        (last.subject().as_str(), last.fault(), last.severity()),
        ("tie:119", Fault::Unreadable, Severity::Error)
    );
    assert_eq!(last.to_string(), format!("tie:119 skipped: {}", last.detail()));
}

#[test]
fn a_spent_budget_stays_spent() {
    let budget = Budget::default();
    for _ in 0..4 {
        assert!(budget.spend_each(usize::MAX / 2 + 1, 2).is_err());
    }
    assert!(budget.spend(1).is_err());
}

/// An image of any size that takes no room: each byte is the number of the gigabyte that it is in.
struct Gigabytes {
    size: u64,
    position: u64,
}

impl Read for Gigabytes {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        for byte in &mut *bytes {
            *byte = (self.position >> 30) as u8;
            self.position += 1;
        }
        Ok(bytes.len())
    }
}

impl Seek for Gigabytes {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = if let SeekFrom::Start(position) = to { position } else { self.size };
        Ok(self.position)
    }
}

#[test]
fn a_read_is_whole_4_gib_before_the_end_of_an_image() {
    let image = Image::new(Gigabytes { size: 5 << 30, position: 0 }).unwrap();
    let joined = Image::joined(vec![image.clone(), Image::from_bytes(Vec::new())]);
    let at = (1 << 30) - 2;
    assert_eq!(image.read(at, 4).unwrap(), [0, 0, 1, 1]);
    assert_eq!(joined.read(at, 4).unwrap(), [0, 0, 1, 1]);
    let (mut reader, mut bytes) = (image.reader(), [9; 4]);
    reader.seek(SeekFrom::Start(at)).unwrap();
    reader.read_exact(&mut bytes).unwrap();
    assert_eq!(bytes, [0, 0, 1, 1]);
}

#[test]
fn a_cso_holds_more_than_4_gib() {
    // The blocks between the first and the last are empty, and cannot be read.
    const BLOCK: usize = 1 << 20;
    let blocks = 4097;
    let start = 0x18 + 4 * (blocks as u32 + 1);
    let stored_at = |block: u32| (start + block * BLOCK as u32) | 1 << 31;
    let index = [vec![stored_at(0)], vec![stored_at(1); blocks - 1], vec![stored_at(2)]].concat();
    let size = blocks as u64 * BLOCK as u64;
    let header = [&b"CISO\x18\0\0\0"[..], &size.to_le_bytes(), &bytes_of(&[BLOCK as u32, 1])].concat();
    let image =
        Image::from_bytes([header, bytes_of(&index), vec![0; BLOCK], vec![7; BLOCK]].concat()).into_sectors().unwrap();
    assert_eq!(image.size(), size);
    assert_eq!(image.read(1 << 32, 3).unwrap(), [7; 3]);
}
