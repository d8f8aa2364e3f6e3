//! New lumps in a level data container.

use anyhow::{Context, Result, ensure};

use crate::Game;
use crate::disc::header::{self, Extent};
use crate::disc::lumps::Lumps;
use crate::format::bytes::{Bytes, LumpId};
use crate::format::{core_index, wad, write};

const ALIGNMENT: usize = 0x40;

pub fn set_word(bytes: &mut [u8], at: usize, word: usize) {
    bytes[at..at + 4].copy_from_slice(&(word as u32).to_le_bytes());
}

/// A stream that the game's own decompressor is known to take.
pub fn compress(lump: &[u8]) -> Result<Vec<u8>> {
    let stream = write::wad::compress(lump);
    wad::check_for_the_game(&stream).context("racview made a stream that the game would not take")?;
    Ok(stream)
}

/// Puts into a container whatever differs between the `old` lumps that it holds and the `new` ones.
pub fn update(container: &mut Vec<u8>, old: &Lumps, new: &Lumps) -> Result<()> {
    let game = new.game;
    let changed = |id| Some(new.bytes(id).data()).filter(|&bytes| bytes != old.bytes(id).data());
    if let Some(data) = changed(LumpId::CoreData) {
        let (stream, mut index) = (compress(data)?, new.bytes(LumpId::CoreIndex).data().to_vec());
        set_word(&mut index, core_index::header::COMPRESSED_SIZE.offset(game).unwrap_or_default(), stream.len());
        if old.all.get(&LumpId::CoreIndex).is_some_and(|lump| lump.compressed) {
            index = compress(&index)?;
        }
        replace(container, game, game.pick(header::CORE_INDEX), &index)?;
        replace(container, game, game.pick(header::CORE_DATA), &stream)?;
    }
    if let Some(art) = changed(LumpId::ArtInstances) {
        replace(container, game, header::RAC4_ART_INSTANCES, &compress(art)?)?;
    }
    Ok(())
}

/// Replaces the lump whose range is at `at`, and moves the later ones up if it does not fit. An absent one stays so.
fn replace(container: &mut Vec<u8>, game: Game, at: usize, lump: &[u8]) -> Result<()> {
    let mut ranges = Vec::new();
    for place in (0..game.pick(header::CONTAINER_SIZE)).step_by(8) {
        let range = Extent::read(Bytes::new(LumpId::Header, container), place, 0, 1)?;
        ranges.extend(range.map(|range| (place, range.offset as usize..range.end() as usize)));
    }
    let Some((_, own)) = ranges.iter().find(|(place, _)| *place == at).cloned() else { return Ok(()) };
    let overlaps = ranges.iter().any(|(place, other)| *place != at && other.start < own.end && own.start < other.end);
    ensure!(own.end <= container.len() && !overlaps, "the lumps of its level data overlap or are cut off");
    ranges.retain(|(_, other)| other.start > own.start && other.start < container.len());

    container[own.clone()].fill(0);
    let end = own.start + lump.len();
    match ranges.iter().map(|(_, later)| later.start).min() {
        Some(next) if end > next => {
            let (shift, old_len) = ((end - next).next_multiple_of(ALIGNMENT), container.len());
            container.splice(next..next, vec![0; shift]);
            for (place, later) in &ranges {
                set_word(container, *place, later.start + shift);
            }
            // The padding after the last lump can take up some of the shift.
            let used = ranges.iter().map(|(_, later)| later.end + shift).fold(old_len, usize::max);
            container.truncate(used);
        }
        _ => container.resize(container.len().max(end), 0),
    }
    container[own.start..end].copy_from_slice(lump);
    set_word(container, at + 4, lump.len());
    Ok(())
}
