//! The level core: its index, its data and the GS RAM lump.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::level::Level;
use super::lumps::Chunk;
use super::mesh::{distinct, index_of};
use super::sky;
use super::texture::{Indexed, Texture};
use racview::Game;
use racview::internal::format::bytes::QW;
use racview::internal::format::core_index::{
    EMPTY_SLOT, GS_BLOCK, class_entry, gadget_entry, gs_ram_entry, header, shrub_entry, texture_entry,
};
use racview::internal::format::record::{Field, Layout};
use racview::internal::format::write::out::{Fields, Out, fit};
use racview::internal::format::write::{occlusion, wad};

const BLOCK_ALIGNMENT: usize = 0x40;
const PALETTE_FORMAT: i32 = 0x00;
const IMAGE_FORMAT: i32 = 0x13;

/// A texture table's entry: one of the level's textures, and whether its pixels are in the stash.
type Use = (u16, bool);

pub(super) struct Core<'a> {
    game: Game,
    textures: &'a [Indexed],
    header: Fields,
    index: Out,
    data: Out,
    /// The part of the data that holds pixels, and where each texture is in it.
    pixels: Out,
    pixels_at: HashMap<Use, u32>,
    palettes_at: HashMap<u16, u16>,
    gs_ram: GsArea,
    stash: GsArea,
}

/// Bytes for video memory, with the format, size and offset of each item.
#[derive(Default)]
struct GsArea {
    bytes: Out,
    items: Vec<(i32, [i16; 2], u32)>,
}

impl GsArea {
    fn add(&mut self, format: i32, size: [i16; 2], bytes: &[u8]) -> u32 {
        let offset = self.bytes.block(GS_BLOCK, bytes);
        self.items.push((format, size, offset));
        offset
    }

    fn add_palette(&mut self, picture: &Indexed) -> u32 {
        self.add(PALETTE_FORMAT, [0; 2], &picture.palette)
    }

    fn add_image(&mut self, picture: &Indexed) -> u32 {
        self.add(IMAGE_FORMAT, picture.size, &picture.pixels)
    }
}

fn gs_blocks(offset: u32) -> Result<u16> {
    Ok(fit::<i16>("blocks of GS RAM", offset as usize / GS_BLOCK)? as u16)
}

/// A class, ready for its table.
struct Class {
    number: i32,
    /// Empty when it has no model here.
    bytes: Vec<u8>,
    slots: Vec<Use>,
    entry: Fields,
}

fn class(kind: &str, number: i32, bytes: Result<Vec<u8>>, slots: Vec<u16>, stashed: bool) -> Result<Class> {
    ensure!(slots.len() <= 16, "{kind} class {number} wears more than 16 textures");
    let slots = slots.into_iter().map(|texture| (texture, stashed)).collect();
    Ok(Class { number, bytes: bytes.with_context(|| format!("{kind} class {number}"))?, slots, entry: Fields::new() })
}

impl<'a> Core<'a> {
    /// The index, the data and GS RAM. The index still lacks the data's sizes.
    pub fn write(
        level: &Level,
        game: Game,
        textures: &'a [Indexed],
        terrain: &[u16],
        first: &Chunk,
    ) -> Result<[Vec<u8>; 3]> {
        let mut core = Self {
            game,
            textures,
            header: Fields::new(),
            index: Out::zeroed(header::LAYOUT.size(game)),
            data: Out(first.terrain.clone()),
            pixels: Out::default(),
            pixels_at: HashMap::new(),
            palettes_at: HashMap::new(),
            gs_ram: GsArea::default(),
            stash: GsArea::default(),
        };
        if let Some(grid) = &level.occlusion {
            core.add_block(header::OCCLUSION, &grid.grid().context("occlusion")?);
            if let Some(octants) = &grid.octants {
                core.add_block(header::OCTANTS, &occlusion::octants(octants));
            }
        }
        if !level.sky.is_empty() {
            core.add_block(header::SKY, &sky::block(game, &level.sky, textures).context("sky")?);
        }
        core.add_block(header::COLLISION, &first.collision);
        core.add_environment_maps(level)?;
        core.add_textures(
            header::TERRAIN_TEXTURES,
            &terrain.iter().map(|&texture| (texture, false)).collect::<Vec<_>>(),
        )?;
        core.add_ties(level)?;
        core.add_shrubs(level)?;
        core.add_mobys(level)?;
        core.add_block(header::SCENE_VIEW_SIZE, &[]);
        let pixels = std::mem::take(&mut core.pixels).0;
        core.add_block(header::TEXTURES_BASE, &pixels);
        core.add_effects(&level.effect_textures)?;
        Ok(core.finish(&level.core_fields))
    }

    fn set<T: bytemuck::Pod>(&mut self, field: Field<T>, value: T) {
        self.header = std::mem::take(&mut self.header).with(field, value);
    }

    fn add_block(&mut self, word: Field<u32>, bytes: &[u8]) {
        let offset = self.data.block(BLOCK_ALIGNMENT, bytes);
        self.set(word, offset);
    }

    fn add_table(&mut self, word: Field<[u32; 2]>, layout: &Layout, rows: &[Fields]) {
        let bytes: Vec<u8> = rows.iter().flat_map(|row| row.bytes(layout, self.game)).collect();
        let offset = self.index.block(QW, &bytes);
        self.set(word, [rows.len() as u32, offset]);
    }

    /// The sequels open the stash with these two.
    fn add_environment_maps(&mut self, level: &Level) -> Result<()> {
        for (word, map, side) in
            [(header::CHROME_MAP, &level.chrome_map, 128), (header::GLASS_MAP, &level.glass_map, 64)]
        {
            let picture =
                map.clone().unwrap_or_else(|| Texture::from_fn(side, side, |_, _| [128, 128, 128, 255])).indexed()?;
            ensure!(picture.size == [side as i16; 2], "the chrome map is 128 pixels a side, and the glass map 64");
            let palette = self.gs_ram.add_palette(&picture);
            let pixels = if self.game == Game::Rac1 { &mut self.gs_ram } else { &mut self.stash }.add_image(&picture);
            self.set(word, [pixels, palette]);
        }
        Ok(())
    }

    /// Tables share pixels and palettes. A texture that the level lacks gets an entry of no size.
    fn add_textures(&mut self, word: Field<[u32; 2]>, uses: &[Use]) -> Result<()> {
        let mut rows = Vec::new();
        for &(texture, stashed) in uses {
            let Some(picture) = self.textures.get(usize::from(texture)) else {
                rows.push(Fields::new());
                continue;
            };
            let pixels = *self.pixels_at.entry((texture, stashed)).or_insert_with(|| match stashed {
                true => self.stash.add_image(picture),
                false => self.pixels.block(GS_BLOCK, &picture.ordered(self.game == Game::Rac4)),
            });
            if !self.palettes_at.contains_key(&texture) {
                self.palettes_at.insert(texture, gs_blocks(self.gs_ram.add_palette(picture))?);
            }
            rows.push(
                Fields::new()
                    .with(texture_entry::PIXELS, pixels)
                    .with(texture_entry::SIZE, picture.size)
                    .with(texture_entry::FLAGS, (!stashed).into())
                    .with(texture_entry::PALETTE, self.palettes_at[&texture])
                    .with(texture_entry::MIPS, [-1; 2]),
            );
        }
        self.add_table(word, &texture_entry::LAYOUT, &rows);
        Ok(())
    }

    fn add_classes(
        &mut self,
        [table, textures]: [Field<[u32; 2]>; 2],
        layout: &Layout,
        classes: Vec<Class>,
    ) -> Result<()> {
        let all = classes.iter().flat_map(|class| class.slots.iter().copied());
        let uses = distinct(all.filter(|&(texture, _)| usize::from(texture) < self.textures.len()));
        ensure!(uses.len() <= EMPTY_SLOT.into(), "one kind of class wears more than 255 textures");
        self.add_textures(textures, &uses)?;
        let mut rows = Vec::new();
        for Class { number, bytes, slots, entry } in classes {
            let slot = |i| {
                slots.get(i).filter(|used| uses.contains(used)).map_or(EMPTY_SLOT, |used| index_of(&uses, used) as u8)
            };
            let offset = if bytes.is_empty() { 0 } else { self.data.block(BLOCK_ALIGNMENT, &bytes) };
            let entry = entry.with(class_entry::OFFSET, offset).with(class_entry::CLASS, number);
            rows.push(entry.with(class_entry::TEXTURE_SLOTS, std::array::from_fn(slot)));
        }
        self.add_table(table, layout, &rows);
        Ok(())
    }

    fn add_ties(&mut self, level: &Level) -> Result<()> {
        let game = self.game;
        let ties =
            level.tie_classes.par_iter().map(|tie| class("tie", tie.number, tie.bytes(game), tie.slots(), false));
        self.add_classes(
            [header::TIE_CLASSES, header::TIE_TEXTURES],
            &class_entry::LAYOUT,
            ties.collect::<Result<_>>()?,
        )
    }

    fn add_shrubs(&mut self, level: &Level) -> Result<()> {
        let mut classes = Vec::new();
        for shrub in &level.shrub_classes {
            let mut class = class("shrub", shrub.number, shrub.bytes(self.game), shrub.slots(), false)?;
            if let Some((_, texture)) = &shrub.billboard {
                let picture = texture.indexed()?;
                class.entry = Fields::new()
                    .with(shrub_entry::BILLBOARD_SIZE, picture.size)
                    .at(0x24, 1i16)
                    .with(shrub_entry::BILLBOARD_PALETTE, gs_blocks(self.gs_ram.add_palette(&picture))?)
                    .with(shrub_entry::BILLBOARD_PIXELS, gs_blocks(self.gs_ram.add_image(&picture))?);
            }
            classes.push(class);
        }
        self.add_classes([header::SHRUB_CLASSES, header::SHRUB_TEXTURES], &shrub_entry::LAYOUT, classes)
    }

    fn add_mobys(&mut self, level: &Level) -> Result<()> {
        let game = self.game;
        let (mut classes, mut gadgets, mut stashed) = (Vec::new(), Vec::new(), Vec::new());
        for moby in &level.moby_classes {
            let is_stashed = moby.stashed && game != Game::Rac1;
            let bytes = if moby.has_model() { moby.bytes(game) } else { Ok(Vec::new()) };
            let mut class = class("moby", moby.number, bytes, moby.slots(), is_stashed)?;
            stashed.extend(is_stashed.then_some(moby.number as i16));
            if moby.gadget && game == Game::Rac1 {
                let stream = wad::compress(&std::mem::take(&mut class.bytes));
                let entry = Fields::new().with(gadget_entry::OFFSET, self.data.block(BLOCK_ALIGNMENT, &stream));
                gadgets
                    .push(entry.with(gadget_entry::CLASS, moby.number).with(gadget_entry::SIZE, stream.len() as u32));
            }
            let sequences = moby.outside_sequences(game)?;
            if !sequences.is_empty() {
                let table: [u32; 256] = std::array::from_fn(|slot| {
                    let sequence = sequences.get(slot).filter(|bytes| !bytes.is_empty());
                    sequence.map_or(0, |bytes| self.data.block(BLOCK_ALIGNMENT, bytes))
                });
                let offset = self.index.block(QW, &table);
                self.set(header::RATCHET_SEQUENCES, offset);
            }
            classes.push(class);
        }
        self.add_table(header::GADGETS, &gadget_entry::LAYOUT, &gadgets);
        stashed.push(-1);
        let list = self.index.block(QW, &stashed);
        self.set(header::STASHED_CLASSES, list);
        self.add_classes([header::MOBY_CLASSES, header::MOBY_TEXTURES], &class_entry::LAYOUT, classes)
    }

    fn add_effects(&mut self, effects: &[Texture]) -> Result<()> {
        let (mut bank, mut rows) = (Out::default(), Vec::new());
        for effect in effects {
            let picture = effect.indexed()?;
            let palette = bank.block(GS_BLOCK, &picture.palette);
            let pixels = bank.block(GS_BLOCK, &picture.ordered(self.game == Game::Rac4));
            rows.push(Fields::new().at(0, [palette, pixels, effect.width as u32, effect.height as u32]));
        }
        self.add_table(header::EFFECT_TEXTURES, &texture_entry::LAYOUT, &rows);
        self.add_block(header::PARTICLE_BANK, &[]);
        self.add_block(header::EFFECT_BANK, &bank.0);
        Ok(())
    }

    fn finish(mut self, fields: &Fields) -> [Vec<u8>; 3] {
        let game = self.game;
        // No particles and no sounds, in tables of the usual form. The count tells RAC2's level files from RAC3's.
        let particles: u32 = game.pick([0x51, 0x6F, 0x81, 0x81]);
        let definitions = self.index.block(QW, &[particles, 0, 0x10 + 4 * particles, 0]);
        self.index.extend(vec![0u32; particles as usize]);
        self.set(header::PARTICLE_DEFINITIONS, definitions);
        let sound_remap = self.index.block(QW, &[12u16, 0, 12, 0, 12, 0]);
        self.header = self.header.at(0x70, sound_remap);
        if game == Game::Rac4 {
            self.header = self.header.at(0xB4, self.index.block(QW, &[0x14u32, 0x14, 0x14, 0x14, 0]));
        }

        let stash_base = self.gs_ram.bytes.block(GS_BLOCK, &self.stash.bytes.0);
        let ordinary = self.gs_ram.items.iter().map(|item| (item, 0));
        let table = self.index.align(QW);
        for (&(format, size, offset), base) in ordinary.chain(self.stash.items.iter().map(|item| (item, stash_base))) {
            let entry = Fields::new()
                .with(gs_ram_entry::FORMAT, format)
                .with(gs_ram_entry::SIZE, size)
                .with(gs_ram_entry::ADDRESS, base + offset)
                .with(gs_ram_entry::OFFSET, offset);
            self.index.extend(entry.bytes(&gs_ram_entry::LAYOUT, game));
        }
        let header = self
            .header
            .with(header::GS_RAM_TABLE, [self.gs_ram.items.len() as u32, table])
            .with(header::STASH_ENTRIES, self.stash.items.len() as u32);
        self.index.overwrite(0, &header.then(fields).bytes(&header::LAYOUT, game));
        [self.index.0, self.data.padded(BLOCK_ALIGNMENT), self.gs_ram.bytes.0]
    }
}
