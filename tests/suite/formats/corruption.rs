//! Seeded cuts and corruptions of every parser's input. `RACVIEW_CORRUPTIONS=10000` makes each test that long.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use fastrand::Rng;
use racview::Game;
use racview::internal::format::bytes::LumpId;

use super::{harness, text_harness};
use crate::common::{disc, disc_bytes, levels, open_bytes};

/// Feeds bytes to some parsers, and tells whether they decoded cleanly.
type Harness = fn(&[u8]) -> bool;

/// Counts, offsets and floats at their extremes.
const WORDS: [u32; 14] = [
    0,
    1,
    0xFF,
    0x7FFF,
    0xFFFF,
    0x00FF_FFFF,
    0x1000_0000,
    0xFFFF_FFF0,
    0x7FFF_FFFF,
    0x8000_0000,
    0xFFFF_FFFF,
    0x7F80_0000,
    0x7FC0_0000,
    0x7F00_0000,
];

/// A number below `end`. A seed gives the same cases whatever the width of a `usize`.
fn below(rng: &mut Rng, end: usize) -> usize {
    rng.u64(..end as u64) as usize
}

/// A place in `len` bytes. Headers and tables come first, so every order of magnitude is as likely.
fn place(rng: &mut Rng, len: usize) -> usize {
    if rng.bool() { below(rng, len) } else { ((len as f64).powf(rng.f64()) as usize).min(len - 1) }
}

/// Changes a few places, at or after `start` and within `reach` of it.
fn corrupt(rng: &mut Rng, bytes: &mut Vec<u8>, start: usize, reach: usize) {
    let reach = reach.min(bytes.len().saturating_sub(start + 4));
    if reach == 0 {
        return;
    }
    if rng.u8(..12) == 0 {
        return bytes.truncate(start + place(rng, reach));
    }
    for _ in 0..rng.u64(1..6) {
        let (at, other) = (start + place(rng, reach), start + place(rng, reach));
        let word = start + (at - start) / 4 * 4;
        match rng.u8(..5) {
            0 => bytes[at] ^= 1 << rng.u8(..8),
            1 => bytes[at] = rng.u8(..),
            2 => bytes.copy_within(other..other + 4, word),
            _ => bytes[word..word + 4].copy_from_slice(&WORDS[below(rng, WORDS.len())].to_le_bytes()),
        }
    }
}

/// Runs numbered cases, each of which tells whether its input still decoded cleanly.
fn run(usual: u64, case: impl Fn(&mut Rng) -> bool) {
    let cases = std::env::var("RACVIEW_CORRUPTIONS").map_or(usual, |count| count.parse().unwrap());
    let (mut clean, mut slowest) = (0, Duration::ZERO);
    for seed in 0..cases {
        let start = Instant::now();
        let outcome = catch_unwind(AssertUnwindSafe(|| case(&mut Rng::with_seed(seed))));
        clean += u64::from(outcome.unwrap_or_else(|_| panic!("seed {seed} failed")));
        slowest = slowest.max(start.elapsed());
    }
    println!("{cases} cases, {} noticed, the slowest {slowest:.2?}", cases - clean);
    assert!(clean > 0, "the corruptions should reach the parsers, and not only their first checks");
    assert!(clean < cases, "some of the corruptions should be noticed");
}

fn run_harness(usual: u64, seeds: &[Vec<u8>], selectors: usize, harness: Harness) {
    run(usual, |rng| {
        let mut input = seeds[below(rng, seeds.len())].clone();
        // The parts of a disc each start on a sector, after one byte.
        let start = if input[0] == 0xD1 { 1 + 0x800 * below(rng, input.len() / 0x800) } else { selectors };
        corrupt(rng, &mut input, start, usize::MAX);
        harness(&input)
    });
}

#[test]
fn containers_tables_of_contents_and_level_files() {
    run_harness(1000, &harness::file_seeds(), 0, harness::file);
}

#[test]
fn classes_and_blocks() {
    run_harness(3000, &harness::block_seeds(), 2, harness::block);
}

#[test]
fn core_indices_and_gameplay_files() {
    run_harness(300, &harness::level_seeds(), 2, harness::level);
}

/// A third of the cases change the image where a lump is stored, and the rest a lump inside its compression.
#[test]
fn whole_discs() {
    let sources = Game::ALL.map(disc);
    run(120, |rng| {
        let level = &levels()[below(rng, levels().len())].0;
        let (game, number) = (level.game(), level.number());
        let mission = level.lumps.missions.first().copied();
        let mut lumps = sources[game as usize].read_lumps(number, mission).unwrap();
        let ids: Vec<_> = lumps.all.keys().copied().chain([LumpId::CoreData; 2]).collect();
        let id = ids[below(rng, ids.len())];
        let lump = lumps.all.get_mut(&id).unwrap();
        if rng.u8(..3) == 0 {
            let (mut iso, stored) = (disc_bytes(game).to_vec(), lump.stored.unwrap());
            let toc = game.pick([1500, 1001, 1001, 1001]) * 0x800;
            // What lists a lump lies just before the first one.
            let (start, reach) = if rng.u8(..4) == 0 { (toc, 0x14000) } else { (stored.offset - 0x80, stored.len) };
            corrupt(rng, &mut iso, start as usize, reach as usize);
            return open_bytes(iso).and_then(|source| source.read_lumps(number, mission)).is_ok_and(harness::examine);
        }
        let headers = level.models.iter().filter_map(|model| model.header).map(|header| header.span.offset);
        let blocks = [0x08, 0x0C, 0x10, 0x14].map(|at| super::core_word(level, at));
        let starts: Vec<_> = headers.chain(blocks).collect();
        let start = if id == LumpId::CoreData { starts[below(rng, starts.len())] } else { 0 };
        corrupt(rng, &mut lump.bytes, start, 0x20000);
        harness::examine(lumps)
    });
}

/// With 32-bit addresses, adding to such a word overflows. Random changes would reach a given one only by luck.
#[test]
fn the_greatest_word_in_each_place_of_each_header() {
    const HEADER_BYTES: usize = 0xC0;
    let harnesses: [(&str, Vec<Vec<u8>>, Harness); 2] =
        [("block", harness::block_seeds(), harness::block), ("level", harness::level_seeds(), harness::level)];
    let (mut noticed, mut panics) = (0, Vec::new());
    for (name, mut seeds, harness) in harnesses {
        // The first two bytes name the format and the game, and the shortest seed for each pair is enough.
        seeds.sort_by_key(|seed| (seed[0], seed[1], seed.len()));
        seeds.dedup_by_key(|seed| (seed[0], seed[1]));
        for seed in seeds {
            for at in (2..(seed.len() - 4).min(HEADER_BYTES)).step_by(4) {
                let mut input = seed.clone();
                input[at..at + 4].fill(0xFF);
                match catch_unwind(|| harness(&input)) {
                    Ok(is_clean) => noticed += usize::from(!is_clean),
                    Err(_) => panics.push(format!("{name} {:?} at {:#x}", &seed[..2], at - 2)),
                }
            }
        }
    }
    assert_eq!(panics, [""; 0]);
    assert!(noticed > 100, "only {noticed} changes reached a parser");
}

/// A slip of the hand, which leaves text readable more often than a changed byte does.
fn mistype(rng: &mut Rng, text: &mut Vec<u8>) {
    const SLIPS: [&str; 14] =
        ["", "0", "-", "e38", "99999999999", "0xFFFFFFFF", "[", "{", "}", "(", "*", "\"", "\n#", "é"];
    for _ in 0..rng.u8(1..3) {
        let at = below(rng, text.len());
        let end = (at + below(rng, 3)).min(text.len());
        text.splice(at..end, SLIPS[below(rng, SLIPS.len())].bytes());
    }
}

fn run_text_harness(seeds: &[Vec<u8>], harness: Harness) {
    for seed in seeds {
        assert!(harness(seed), "{}", String::from_utf8_lossy(seed));
    }
    run(300, |rng| {
        let mut text = seeds[below(rng, seeds.len())].clone();
        mistype(rng, &mut text);
        harness(&text)
    });
}

#[test]
fn routes() {
    run_text_harness(&text_harness::route_seeds(), text_harness::route);
}

#[test]
fn pvar_layouts() {
    run_text_harness(&text_harness::layout_seeds(), text_harness::layouts);
}

#[test]
fn cpp_headers() {
    run_text_harness(&text_harness::header_seeds(), text_harness::layouts);
}

#[test]
fn class_names() {
    run_text_harness(&text_harness::name_seeds(), text_harness::names);
}

#[test]
fn links() {
    run_text_harness(&text_harness::link_seeds(), text_harness::link);
}
