//! Where the core data keeps masks, and how a new grid gets its place there.

use std::ops::Range;

use anyhow::{Context, Result, ensure};

use super::container::set_word;
use crate::Game;
use crate::disc::lumps::Lumps;
use crate::format::bytes::{LumpId, QW};
use crate::format::core_index::{CoreIndex, class_entry, gadget_entry, header, shrub_entry};
use crate::format::occlusion::{ALWAYS_VISIBLE, Grid, Mask};

const ALIGNMENT: usize = 0x40;
// Words of the core index.
const GRID: usize = 0x0C;
const SKY: usize = 0x10;
const COLLISION: usize = 0x14;
const TEXTURES: usize = 0x60;
const UNKNOWN: usize = 0x74;
const SEQUENCES: usize = 0x78;
const DATA_SIZE: usize = 0x8C;
const OCTANTS: usize = 0xA8;
const RADIAL_TABLES: [usize; 2] = [0xB0, 0xB8];
const RADIAL_MASKS: usize = 32 * 64;

/// A run of masks outside the grid.
struct MaskTable {
    offset: usize,
    masks: usize,
}

/// Where the grid lies in the core data, and what must move if it grows.
pub struct CoreLayout {
    /// What a grid may fill. With no grid it is empty, and lies where one would go.
    pub room: Range<usize>,
    pub grid_size: usize,
    /// Bytes that are not zero follow the grid, and nothing says what they are.
    has_strange_end: bool,
    /// The places in the index that hold offsets into the data.
    pointers: Vec<usize>,
    tables: Vec<MaskTable>,
    /// The index may name masks that cannot be found, and that new bits would make wrong.
    pub has_unknown_tables: bool,
}

impl CoreLayout {
    pub fn read(lumps: &Lumps) -> Result<Self> {
        let (index, data) = (lumps.bytes(LumpId::CoreIndex), lumps.bytes(LumpId::CoreData));
        let pointers = pointers(CoreIndex::read(lumps.game, index)?)?;
        let offsets: Vec<usize> = pointers.iter().map(|&at| index.u32(at)).collect::<Result<_>>()?;
        let next_after =
            |start: usize| offsets.iter().copied().filter(|&offset| offset > start).fold(data.len(), usize::min);

        let mut room = 0..0;
        let mut grid_size = 0;
        let mut has_strange_end = false;
        match index.u32(GRID)? {
            0 => {
                let after_terrain = [SKY, COLLISION, TEXTURES]
                    .map(|at| index.u32(at).unwrap_or(0))
                    .into_iter()
                    .find(|&offset| offset != 0);
                let start =
                    after_terrain.filter(|&start| start <= data.len()).context("its core has no place for a grid")?;
                room = start..start;
            }
            start => {
                let block = data.tail(start)?;
                let masks = Grid::read(block)?.masks.len();
                grid_size = if masks == 0 { 8 } else { block.u32(0)? + masks * size_of::<Mask>() };
                let (end, next) = (start + grid_size, next_after(start));
                ensure!(end <= next, "its grid overlaps the block after it");
                let zeros = data.data()[end..next].iter().take_while(|&&byte| byte == 0).count();
                has_strange_end = end + zeros < next;
                // Some of the zeros may be the start of whatever follows.
                room.start = start;
                room.end = if has_strange_end { end } else { next };
            }
        }

        let (mut tables, mut has_unknown_tables) = (Vec::new(), false);
        let size = |masks: usize| QW + masks * size_of::<Mask>();
        if let Some(offset) =
            Some(index.u32(OCTANTS)?).filter(|&offset| offset != 0 && offset.saturating_add(size(8)) <= data.len())
        {
            tables.push(MaskTable { offset: offset + QW, masks: 8 });
        }
        let radial_tables = if lumps.game == Game::Rac1 { &[][..] } else { &RADIAL_TABLES };
        for &at in radial_tables {
            let offset = index.u32(at)?;
            let space = next_after(offset).saturating_sub(offset);
            if offset >= room.end && (size(RADIAL_MASKS)..size(RADIAL_MASKS) + 0x1000).contains(&space) {
                tables.push(MaskTable { offset: offset + QW, masks: RADIAL_MASKS });
            } else {
                has_unknown_tables |= offset != 0;
            }
        }
        tables.dedup_by_key(|table| table.offset);
        Ok(Self { room, grid_size, has_strange_end, pointers, tables, has_unknown_tables })
    }

    /// Sets a new bit wherever any of its objects had its old bit set.
    pub fn translate_tables(&self, lumps: &mut Lumps, old_bits: &[u16], new_bits: &[u16]) {
        let mut pairs: Vec<(u16, u16)> = old_bits.iter().copied().zip(new_bits.iter().copied()).collect();
        pairs.sort_unstable();
        pairs.dedup();
        pairs.retain(|&(_, new)| new != ALWAYS_VISIBLE);
        let data = lumps.bytes_mut(LumpId::CoreData);
        for table in &self.tables {
            for mask in
                bytemuck::cast_slice_mut::<u8, Mask>(&mut data[table.offset..][..table.masks * size_of::<Mask>()])
            {
                let old = std::mem::replace(mask, Mask::NONE);
                for &(old_bit, new_bit) in &pairs {
                    if old.shows(old_bit) {
                        mask.set(new_bit);
                    }
                }
            }
        }
    }

    /// Tells by how many bytes the data had to grow.
    pub fn write_grid(&self, lumps: &mut Lumps, grid: &[u8]) -> Result<usize> {
        let (Range { start, end }, old_size) = (self.room.clone(), lumps.bytes(LumpId::CoreData).len());
        let growth = grid.len().saturating_sub(end - start).next_multiple_of(ALIGNMENT);
        if growth > 0 {
            let index = lumps.bytes(LumpId::CoreIndex);
            let moves = |at: usize| index.u32(at).is_ok_and(|offset| (end..=old_size).contains(&offset));
            ensure!(
                !self.has_strange_end && !moves(UNKNOWN),
                "its core holds something unknown that a larger grid would have to move"
            );
            let moved = self.pointers.iter().filter(|&&at| moves(at)).map(|&at| Ok((at, index.u32(at)? + growth)));
            let mut words: Vec<(usize, usize)> = moved.collect::<Result<_>>()?;
            words.extend([(GRID, start), (DATA_SIZE, old_size + growth)]);
            for (at, word) in words {
                set_word(lumps.bytes_mut(LumpId::CoreIndex), at, word);
            }
        }
        let mut block = grid.to_vec();
        block.resize(end - start + growth, 0);
        lumps.bytes_mut(LumpId::CoreData).splice(start..end, block);
        Ok(growth)
    }
}

fn pointers(core: CoreIndex) -> Result<Vec<usize>> {
    let mut pointers = vec![SKY, COLLISION, TEXTURES, 0x64, 0x68, 0x7C, 0xA0, 0xA4, OCTANTS];
    pointers.extend(match core.game {
        Game::Rac1 => &[][..],
        Game::Rac2 | Game::Rac3 => &[0xB0, 0xB4, 0xB8],
        Game::Rac4 => &[SEQUENCES, 0xB0, 0xB8],
    });
    if let Some(table) = Some(core.bytes.u32(SEQUENCES)?).filter(|&table| table != 0 && core.game != Game::Rac4) {
        pointers.extend((0..256).map(|entry| table.saturating_add(4 * entry)));
    }
    for (table, layout) in [
        (header::MOBY_CLASSES, &class_entry::LAYOUT),
        (header::TIE_CLASSES, &class_entry::LAYOUT),
        (header::SHRUB_CLASSES, &shrub_entry::LAYOUT),
        (header::GADGETS, &gadget_entry::LAYOUT),
    ] {
        // Each entry opens with its offset.
        pointers.extend(core.table(table, layout)?.iter().map(|entry| entry.origin().span.offset));
    }
    Ok(pointers)
}
