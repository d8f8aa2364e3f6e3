//! The level core's index: the tables that say where classes, textures and blocks are in the core data.

use anyhow::{Context, Result};

use super::bytes::Bytes;
use super::record::{Field, Layout, Record, layout};
use crate::Game;
use crate::base::limits;

layout! {
    /// The index opens with this. A table is a count and an offset in the index.
    header, size 0xBC {
        /// What the game uploads to video memory once
        GS_RAM_TABLE: [u32; 2] = 0x00,
        /// Terrain block in the core data; 0 is a valid offset
        TERRAIN: u32 = 0x08,
        /// Occlusion grid in the core data; 0 none
        OCCLUSION: u32 = 0x0C,
        /// Sky block in the core data; 0 none
        SKY: u32 = 0x10,
        /// Collision block in the core data; 0 none
        COLLISION: u32 = 0x14,
        MOBY_CLASSES: [u32; 2] = 0x18,
        TIE_CLASSES: [u32; 2] = 0x20,
        SHRUB_CLASSES: [u32; 2] = 0x28,
        TERRAIN_TEXTURES: [u32; 2] = 0x30,
        MOBY_TEXTURES: [u32; 2] = 0x38,
        TIE_TEXTURES: [u32; 2] = 0x40,
        SHRUB_TEXTURES: [u32; 2] = 0x48,
        PARTICLE_TEXTURES: [u32; 2] = 0x50,
        EFFECT_TEXTURES: [u32; 2] = 0x58,
        /// Origin of pixel offsets in the core data
        TEXTURES_BASE: u32 = 0x60,
        PARTICLE_BANK: u32 = 0x64,
        EFFECT_BANK: u32 = 0x68,
        PARTICLE_DEFINITIONS: u32 = 0x6C,
        /// Table of 256 offsets in the core data; 0 none
        RATCHET_SEQUENCES: u32 = [0x78, 0x78, 0x78, _],
        /// End of the class geometry
        SCENE_VIEW_SIZE: u32 = 0x7C,
        GADGETS: [u32; 2] = [0x80, _, _, _],
        /// Stash entries that follow the GS RAM table
        STASH_ENTRIES: u32 = [_, 0x84, 0x84, 0x84],
        COMPRESSED_SIZE: u32 = 0x88,
        DECOMPRESSED_SIZE: u32 = 0x8C,
        /// Pixels and palette
        CHROME_MAP: [u32; 2] = 0x90,
        /// Pixels and palette
        GLASS_MAP: [u32; 2] = 0x98,
        /// Octant override in the core data; 0 none
        OCTANTS: u32 = 0xA8,
        /// List of the moby classes whose pixels are in the stash
        STASHED_CLASSES: u32 = [_, 0xAC, 0xAC, 0xAC],
    }
}

layout! {
    /// A moby or tie class. A shrub's entry starts the same way.
    class_entry, size 0x20 {
        /// The class in the core data; 0 means no model
        OFFSET: u32 = 0x00,
        CLASS: i32 = 0x04,
        /// On a moby, 1 for ship paint and 2 for Clank: the picture is bound at run time
        BOUND_PICTURE: i32 = 0x08,
        /// Indices into the texture table of the same kind; 255 empty
        TEXTURE_SLOTS: [u8; 16] = 0x10,
    }
}

layout! {
    /// It starts as a [`class_entry`] does.
    shrub_entry, size 0x30 {
        /// The class in the core data; 0 means no model
        OFFSET: u32 = 0x00,
        CLASS: i32 = 0x04,
        /// Indices into the shrub texture table; 255 empty
        TEXTURE_SLOTS: [u8; 16] = 0x10,
        /// Width and height of the far picture; 0 none
        BILLBOARD_SIZE: [i16; 2] = 0x20,
        /// In GS RAM, in units of 0x100 bytes
        BILLBOARD_PALETTE: u16 = 0x26,
        /// In GS RAM, in units of 0x100 bytes
        BILLBOARD_PIXELS: u16 = 0x28,
    }
}

layout! {
    texture_entry, size 0x10 {
        /// From the textures base, or from the stash's start
        PIXELS: u32 = 0x0,
        /// Width and height
        SIZE: [i16; 2] = 0x4,
        /// RAC1: mip levels. RAC3 and RAC4: bit 0 is clear when the pixels are stashed
        FLAGS: i16 = 0x8,
        /// In GS RAM, in units of 0x100 bytes
        PALETTE: u16 = 0xA,
        /// Levels 2 and 3 in GS RAM; -1 none
        MIPS: [i16; 2] = 0xC,
    }
}

layout! {
    gs_ram_entry, size 0x10 {
        FORMAT: i32 = 0x0,
        SIZE: [i16; 2] = 0x4,
        ADDRESS: u32 = 0x8,
        OFFSET: u32 = 0xC,
    }
}

layout! {
    /// A RAC1 hand item: a moby class compressed a second time.
    gadget_entry, size 0x10 {
        OFFSET: u32 = 0x0,
        CLASS: i32 = 0x4,
        SIZE: u32 = 0x8,
    }
}

/// A class's texture slot that is not in use.
pub const EMPTY_SLOT: u8 = 0xFF;
/// The unit of positions in GS RAM.
pub const GS_BLOCK: usize = 0x100;

/// The tables that say where each class and texture is in the core data.
#[derive(Clone, Copy)]
pub struct CoreIndex<'a> {
    pub game: Game,
    pub bytes: Bytes<'a>,
    pub header: Record<'a>,
}

impl<'a> CoreIndex<'a> {
    pub fn read(game: Game, bytes: Bytes<'a>) -> Result<Self> {
        Ok(Self { game, bytes, header: header::LAYOUT.read(game, bytes, 0).context("the core index is too short")? })
    }

    /// The entries of the table that a header field counts and points to.
    pub fn table(self, table: Field<[u32; 2]>, layout: &'static Layout) -> Result<Vec<Record<'a>>> {
        let [count, offset] = self.header.get(table);
        let count = limits::check("table entries", count as usize, limits::CLASSES)?;
        layout.read_table(self.game, self.bytes, offset as usize, count)
    }

    /// The block that a header word points to, where 0 means none.
    pub fn block<'d>(self, word: Field<u32>, data: Bytes<'d>) -> Result<Option<Bytes<'d>>> {
        let offset = self.header.usize(word);
        (offset != 0).then(|| data.tail(offset)).transpose()
    }

    /// The terrain, unless another block starts where it would.
    pub fn terrain<'d>(self, data: Bytes<'d>) -> Result<Option<Bytes<'d>>> {
        let offset = self.header.usize(header::TERRAIN);
        let others = [header::OCCLUSION, header::SKY, header::COLLISION].map(|word| self.header.usize(word));
        let is_empty = offset == data.len() || (offset != 0 && others.contains(&offset));
        (!is_empty).then(|| data.tail(offset)).transpose()
    }

    /// Where the stash starts in GS RAM.
    pub fn stash_base(self) -> Result<Option<usize>> {
        if self.header.get(header::STASH_ENTRIES) == 0 {
            return Ok(None);
        }
        let [count, offset] = self.header.get(header::GS_RAM_TABLE).map(|word| word as usize);
        let layout = &gs_ram_entry::LAYOUT;
        let first = layout.read(self.game, self.bytes.tail(offset)?, count.saturating_mul(layout.size(self.game)))?;
        Ok(Some(first.usize(gs_ram_entry::ADDRESS)))
    }

    /// The moby classes whose pixels are in the stash.
    pub fn stashed_classes(self) -> Result<Vec<i32>> {
        let list = self.block(header::STASHED_CLASSES, self.bytes)?;
        let numbers = list.into_iter().flat_map(Bytes::values::<i16>).take_while(|&class| class >= 0);
        Ok(numbers.take(limits::CLASSES).map(i32::from).collect())
    }

    /// Offsets of Ratchet's sequences in the core data, 0 for an empty slot.
    pub fn ratchet_sequences(self) -> Result<Vec<u32>> {
        self.block(header::RATCHET_SEQUENCES, self.bytes)?
            .map_or(Ok(Vec::new()), |table| Ok(table.array(0, 256)?.collect()))
    }
}
