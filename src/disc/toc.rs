//! Tables of contents. Builds move them about, so they are found, and the game is told, by structure.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use super::header::{self, Extent, LevelHeader};
use super::image::{Image, SECTOR};
use super::iso::Volume;
use crate::Game;
use crate::base::limits;
use crate::format::bytes::{Bytes, LumpId};

pub const RAC1_SECTOR: u64 = 1500;
pub const RAC1_SIZE: usize = 0x2960;
pub const RAC1_LEVEL_TABLE: usize = 0x28C8;
pub const SEQUEL_SECTOR: u64 = 1001;
/// RAC3's headers run to sector 1462.
const SEQUEL_SIZE: usize = 0x20_0000;
const LEVEL_SIZES: [usize; 3] = [0x60, 0x68, 0xC68];
/// The level header of RAC4's public beta.
pub const BETA_LEVEL_SIZE: usize = 0xC70;
/// Audio and scene headers.
pub const OTHER_SIZES: [usize; 7] = [0x1018, 0x1818, 0x2A0, 0x1000, 0x137C, 0x26F0, 0x2420];

/// The game and its levels, or `None` if the image is of none of the four.
pub fn read(image: &Image) -> Result<Option<(Game, Vec<LevelHeader>)>> {
    let of_rac1 = rac1_levels(image)?;
    let (game, levels) = if of_rac1.is_empty() { sequel_levels(image)? } else { (Game::Rac1, of_rac1) };
    Ok((!levels.is_empty()).then_some((game, levels)))
}

fn rac1_levels(image: &Image) -> Result<Vec<LevelHeader>> {
    let head = image.read(RAC1_SECTOR * SECTOR, 8)?;
    let Ok([1, size]) = Bytes::new(LumpId::Header, &head).get::<[u32; 2]>(0) else { return Ok(Vec::new()) };
    let table = image.read(RAC1_SECTOR * SECTOR, (size as usize).min(0x10000))?;
    let levels_from = |first: usize| {
        let entries = Bytes::new(LumpId::Header, table.get(first..).unwrap_or_default()).values::<[u32; 2]>();
        let sectors: BTreeSet<u64> = entries.map(|[sector, _]| sector.into()).filter(|&sector| sector != 0).collect();
        let read = |sector: u64| {
            let bytes = image.read(sector * SECTOR, 0x28).ok()?;
            let bytes = Bytes::new(LumpId::Header, &bytes);
            let level = (bytes.u32(4).ok()? == header::RAC1.size).then(|| header::RAC1.read(bytes, 0).ok())??;
            Some(LevelHeader { at: sector * SECTOR, ..level })
        };
        sectors.into_iter().filter_map(read).collect::<Vec<_>>()
    };
    // Trying every entry costs a seek each, so the retail place comes first.
    let mut usual = Vec::new();
    if table.len() == RAC1_SIZE {
        usual = levels_from(RAC1_LEVEL_TABLE);
        usual.extend(lost_rac1_levels(&table[RAC1_LEVEL_TABLE..], image.size()));
    }
    Ok(if usual.is_empty() { levels_from(8) } else { usual })
}

/// RAC1's headers lie with their levels, so a cut-off image loses both. Such a level is known only by its slot.
fn lost_rac1_levels(table: &[u8], image_size: u64) -> impl Iterator<Item = LevelHeader> {
    let slots = Bytes::new(LumpId::Header, table).values::<[u32; 2]>().zip(0..);
    slots.filter_map(move |([sector, _], number)| {
        let header = Extent { offset: u64::from(sector) * SECTOR, len: SECTOR };
        let is_lost = header.end() > image_size && header.offset < limits::IMAGE_BYTES;
        is_lost.then(|| LevelHeader { number, data: Some(header), ..LevelHeader::default() })
    })
}

fn sequel_levels(image: &Image) -> Result<(Game, Vec<LevelHeader>)> {
    let bytes = image.read(SEQUEL_SECTOR * SECTOR, SEQUEL_SIZE)?;
    let toc = SequelToc { bytes: Bytes::new(LumpId::Header, &bytes), image };
    let is_level = |header: &Listed| LEVEL_SIZES.contains(&header.size);
    let mut headers = toc.headers(toc.after_global_headers());
    if !headers.iter().any(is_level) {
        headers = toc.scan().map_or(headers, |table| toc.headers(table));
    }
    let has_size = |sizes: &[usize]| headers.iter().any(|header| sizes.contains(&header.size));
    ensure!(!has_size(&[BETA_LEVEL_SIZE]), BETA);
    let level_is_first = || headers.iter().find(|header| is_level(header)).is_some_and(|header| header.number % 3 == 0);
    let lists_rac2_file = || Volume::read(image).is_some_and(|volume| volume.has("RC2.HDR"));
    let game = if has_size(&[0xC68]) {
        Game::Rac4
    } else if has_size(&[0x68, 0x1018, 0x137C])
        || (!has_size(&[0x1818, 0x26F0]) && (level_is_first() || lists_rac2_file()))
    {
        Game::Rac2
    } else {
        Game::Rac3
    };
    let read = |listed: &Listed| {
        let bytes = image.read(listed.sector * SECTOR, listed.size).ok()?;
        let bytes = Bytes::new(LumpId::Header, &bytes);
        // A pair can name the copy that opens the level's file, which need not say where that is.
        let file_sector = Some(bytes.u32(4).ok()? as u64).filter(|&sector| sector != 0).unwrap_or(listed.sector);
        let level = header::of_size(listed.size)?.read(bytes, file_sector * SECTOR).ok()?;
        Some(LevelHeader {
            at: listed.sector * SECTOR,
            pair: Some(SEQUEL_SECTOR * SECTOR + listed.pair as u64),
            ..level
        })
    };
    Ok((game, headers.iter().filter(|header| is_level(header)).filter_map(read).collect()))
}

/// Global headers, then pairs of a header's sector and its file's size, then those headers.
#[derive(Clone, Copy)]
struct SequelToc<'a> {
    bytes: Bytes<'a>,
    image: &'a Image,
}

/// A header that the level table lists.
struct Listed {
    /// The number of its pair in the table, and the pair's offset in the table of contents.
    number: usize,
    pair: usize,
    sector: u64,
    size: usize,
}

impl SequelToc<'_> {
    /// The size of the header that the pair at this offset points to, if that is among the bytes read.
    fn near_header(self, pair: usize) -> Option<usize> {
        let sectors = self.bytes.u32(pair).ok()?.checked_sub(SEQUEL_SECTOR as usize).filter(|&sectors| sectors > 0)?;
        header_size(self.bytes.tail(sectors.checked_mul(SECTOR as usize)?).ok()?)
    }

    /// The same, anywhere in the image: enlarged images have headers near their end.
    fn header(self, pair: usize) -> Option<usize> {
        let offset = self.bytes.u32(pair).ok()? as u64 * SECTOR;
        if offset < SEQUEL_SECTOR * SECTOR + self.bytes.len() as u64 {
            return self.near_header(pair);
        }
        header_size(Bytes::new(LumpId::Header, &self.image.read(offset, 8).ok()?))
    }

    /// RAC2's table opens with a sector number that could pass for one more header size, hence the second test.
    fn after_global_headers(self) -> usize {
        let mut at = 0;
        while let Ok(size @ 8..=0xFFFF) = self.bytes.u32(at) {
            if self.header(at + 8).is_some() && self.header(at).is_some() {
                break;
            }
            at += size;
        }
        at
    }

    /// Six good pairs in a row: RAC4's global headers hold an accidental run of three. Partial entries can come before.
    fn scan(self) -> Option<usize> {
        let is_run = |at: &usize| (0..6).all(|pair| self.near_header(at + 8 * pair).is_some());
        let run = (0..self.bytes.len()).step_by(4).find(is_run)?;
        Some(run - 24 * (run / 24).min(4))
    }

    /// Slots can be empty or filler anywhere in the table.
    fn headers(self, table: usize) -> Vec<Listed> {
        let (mut headers, mut end) = (Vec::new(), self.bytes.len());
        for number in 0..300 {
            let pair = table + 8 * number;
            if let Some(size) = (pair < end).then(|| self.header(pair)).flatten() {
                let sector = self.bytes.u32(pair).unwrap_or_default() as u64;
                end = end.min(limits::as_length((sector - SEQUEL_SECTOR) * SECTOR));
                headers.push(Listed { number, pair, sector, size });
            }
        }
        headers
    }
}

fn header_size(header: Bytes) -> Option<usize> {
    let [size, _] = header.get::<[u32; 2]>(0).ok()?.map(|word| word as usize);
    (LEVEL_SIZES.contains(&size) || OTHER_SIZES.contains(&size) || size == BETA_LEVEL_SIZE).then_some(size)
}

pub const BETA: &str =
    "it is from the public beta of Ratchet: Deadlocked, whose levels have an earlier format. Open the released game";
