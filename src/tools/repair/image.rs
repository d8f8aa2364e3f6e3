//! New ranges for a level, in a copy of its level file or disc image.

use std::io::Read;

use anyhow::{Context, Result};

use super::container::{self, compress};
use super::mappings::{Records, lump_of};
use crate::Game;
use crate::base::limits;
use crate::base::progress::Progress;
use crate::disc::header::{Extent, LevelHeader};
use crate::disc::image::{Image, SECTOR};
use crate::disc::iso::{DESCRIPTOR_SECTOR, Volume};
use crate::disc::lumps::Lumps;
use crate::disc::toc;
use crate::format::wad;
use crate::level::Level;
use crate::platform::output::OutputFile;

/// What a single-layer DVD holds.
pub const DVD_BYTES: u64 = 2_295_104 * SECTOR;

/// One of the ranges that a level header names.
struct Range {
    /// The offset of its entry in the header.
    field: usize,
    old: Extent,
    /// Its new content, unless it stays as it is.
    new: Option<Vec<u8>>,
}

impl Range {
    fn has_outgrown(&self) -> bool {
        self.new.as_ref().is_some_and(|new| new.len() as u64 > self.old.len)
    }
}

/// The copy, while it is being written.
pub struct ImageCopy<'a> {
    pub source: &'a Image,
    pub file: &'a OutputFile,
}

impl ImageCopy<'_> {
    /// Copies the source as it is.
    pub fn copy_all(&self, progress: &Progress) -> Result<()> {
        const STEP: usize = 4 << 20;
        progress.begin("Copying", self.source.size());
        for offset in (0..self.source.size()).step_by(STEP) {
            let bytes = self.source.read(offset, STEP)?;
            self.write(offset, &bytes)?;
            progress.advance(bytes.len() as u64)?;
        }
        Ok(())
    }

    /// Writes a changed level over the old one, or at the end if it has outgrown its sectors.
    pub fn replace_level(&self, header: &LevelHeader, is_disc: bool, old: &Lumps, new: &Level) -> Result<()> {
        let ranges = self.ranges(header, old, new)?;
        let has_outgrown = ranges.iter().any(Range::has_outgrown);
        if is_disc && has_outgrown {
            return self.move_level(header, old.game, &ranges);
        }
        let places = self.place(&ranges, header.base, header.base, false)?;
        if has_outgrown {
            self.set_ranges(header.at, &ranges, &places, header.base)?;
        }
        Ok(())
    }

    fn ranges(&self, header: &LevelHeader, old: &Lumps, new: &Level) -> Result<Vec<Range>> {
        let (game, form) = (old.game, header.form.context("the level has no header")?);
        let read = |extent: Extent| self.source.read(extent.offset, limits::as_length(extent.len));
        let data = header.data.context("its header names no level data")?;
        let mut updated = read(data)?;
        container::update(&mut updated, old, &new.lumps)?;
        let mut ranges = vec![Range { field: form.data, old: data, new: Some(updated) }];

        let has_new_mappings = old.bytes(lump_of(game)).data() != new.lumps.bytes(lump_of(game)).data();
        let records = has_new_mappings.then(|| Records::of(new)).transpose()?;
        let files = match game {
            Game::Rac4 => vec![(form.art_instances, header.art_instances)],
            _ => vec![(Some(form.gameplay), header.gameplay), (form.pal_gameplay, header.pal_gameplay)],
        };
        for (field, extent) in files.into_iter().filter_map(|(field, extent)| field.zip(extent)) {
            let change = |records: &Records| match game {
                // The spare copy can be stale, since mod tools leave it.
                Game::Rac4 => compress(new.lumps.bytes(lump_of(game)).data()),
                _ => {
                    let mut file = wad::decompress(&read(extent)?)?;
                    records.write_to(game, &mut file)?;
                    compress(&file)
                }
            };
            ranges.push(Range { field, old: extent, new: records.as_ref().map(change).transpose()? });
        }
        if let Some((field, extent)) = form.mappings.zip(header.mappings) {
            ranges.push(Range { field, old: extent, new: records.map(|records| records.section) });
        }
        Ok(ranges)
    }

    /// Writes the ranges of a level file that has moved from `old_base` to `base`. Those that have outgrown their
    /// sectors go to the end of the copy, and so do the rest if `all_move`. Ranges that were one stay one.
    fn place(&self, ranges: &[Range], old_base: u64, base: u64, all_move: bool) -> Result<Vec<Extent>> {
        let mut places: Vec<Extent> = Vec::new();
        for (number, range) in ranges.iter().enumerate() {
            let stays = Extent { offset: range.old.offset - old_base + base, ..range.old };
            places.push(match (ranges[..number].iter().position(|earlier| earlier.old == range.old), &range.new) {
                (Some(twin), _) => places[twin],
                (None, Some(new)) if all_move || range.has_outgrown() => self.append(new)?,
                (None, None) if all_move => {
                    self.append(&self.source.read(range.old.offset, limits::as_length(range.old.len))?)?
                }
                (None, Some(new)) => {
                    // A level file can end before its last range does.
                    let stored = range.old.len.min(self.source.size().saturating_sub(range.old.offset)) as usize;
                    self.write(stays.offset, &[&new[..], &vec![0; stored.saturating_sub(new.len())]].concat())?;
                    stays
                }
                (None, None) => stays,
            });
        }
        Ok(places)
    }

    /// Puts the level at the end of the disc, and tells every header and listing that names it.
    fn move_level(&self, header: &LevelHeader, game: Game, ranges: &[Range]) -> Result<()> {
        let listed = toc::read(self.source)?.into_iter().flat_map(|(_, headers)| headers);
        let twins: Vec<LevelHeader> = listed.filter(|other| other.data == header.data).collect();
        if game == Game::Rac1 {
            let places = self.place(ranges, 0, 0, true)?;
            for twin in &twins {
                self.set_ranges(twin.at, ranges, &places, 0)?;
            }
        } else {
            let records = Volume::read(self.source)
                .map_or(Vec::new(), |volume| volume.files_at(self.source, header.base / SECTOR));
            let listed_size =
                header.pair.map(|pair| self.read_word(pair + 4)).transpose()?.map_or(0, |sectors| sectors * SECTOR);
            let sizes = header
                .extents()
                .map(|extent| extent.end() - header.base)
                .chain(records.iter().map(|file| file.size as u64));
            let base = self
                .append(&self.source.read(header.base, limits::as_length(sizes.fold(listed_size, u64::max)))?)?
                .offset;
            let places = self.place(ranges, header.base, base, false)?;
            let size = self.end()? - base;
            self.set_ranges(base, ranges, &places, base)?;
            for twin in &twins {
                self.set_ranges(twin.at, ranges, &places, base)?;
                self.write(twin.at + 4, &((base / SECTOR) as u32).to_le_bytes())?;
                if let Some(pair) = twin.pair {
                    self.write(pair + 4, &((size / SECTOR) as u32).to_le_bytes())?;
                }
            }
            for file in records {
                self.write(file.record + 2, &[both_orders(base / SECTOR), both_orders(size)].concat())?;
            }
        }
        if Volume::read(self.source).is_some() {
            self.write(DESCRIPTOR_SECTOR * SECTOR + 0x50, &both_orders(self.end()? / SECTOR))?;
        }
        Ok(())
    }

    fn set_ranges(&self, header: u64, ranges: &[Range], places: &[Extent], base: u64) -> Result<()> {
        for (range, place) in ranges.iter().zip(places) {
            let sectors = [(place.offset - base) / SECTOR, place.len / SECTOR].map(|sectors| sectors as u32);
            self.write(header + range.field as u64, bytemuck::bytes_of(&sectors))?;
        }
        Ok(())
    }

    /// The first free sector's offset.
    pub fn end(&self) -> Result<u64> {
        Ok(self.file.size()?.next_multiple_of(SECTOR))
    }

    fn append(&self, bytes: &[u8]) -> Result<Extent> {
        let extent = Extent { offset: self.end()?, len: (bytes.len() as u64).next_multiple_of(SECTOR) };
        let mut padded = bytes.to_vec();
        padded.resize(limits::as_length(extent.len), 0);
        self.write(extent.offset, &padded)?;
        Ok(extent)
    }

    fn write(&self, offset: u64, bytes: &[u8]) -> Result<()> {
        self.file.write_at(offset, bytes)
    }

    fn read_word(&self, offset: u64) -> Result<u64> {
        let mut word = [0; 4];
        self.source.read(offset, 4)?.as_slice().read_exact(&mut word)?;
        Ok(u32::from_le_bytes(word).into())
    }
}

/// A number as ISO 9660 stores it.
fn both_orders(number: u64) -> Vec<u8> {
    [(number as u32).to_le_bytes(), (number as u32).to_be_bytes()].concat()
}
