//! Every picture of a level, from wherever its table keeps it.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::Level;
use super::loader::Loader;
use crate::Game;
use crate::base::limits;
use crate::base::problem::{Complaint, Fault, Severity, Subject};
use crate::format::Decoder;
use crate::format::bytes::{Bytes, LumpId};
use crate::format::core_index::{CoreIndex, GS_BLOCK, class_entry, header, shrub_entry, texture_entry};
use crate::format::record::Record;
use crate::format::sky::Sky;
use crate::format::texture::{Picture, PixelOrder};

/// Which of a level's lists a texture is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum TextureTable {
    Chrome,
    Glass,
    Terrain,
    Tie,
    Shrub,
    Moby,
    /// Indexed like the shrub class table.
    Billboard,
    Sky,
    Effect,
    Particle,
    /// The pictures of a mission's classes, in order.
    Mission,
    /// What the disc keeps outside the level for Ratchet, the wrench, Clank and the ship.
    Global,
}

/// A picture, and the entry that it came from.
#[derive(Clone, Debug)]
pub struct Texture {
    pub table: TextureTable,
    /// Its index in that table.
    pub index: usize,
    pub picture: Picture,
}

impl Texture {
    /// Such as `tie-12`; unique in a level, and fit for a file name.
    pub fn name(&self) -> String {
        format!("{}-{}", self.table, self.index)
    }
}

/// What each entry of the tables that meshes use names in the level's textures.
#[derive(Default)]
pub(super) struct Tables {
    pub terrain: Arc<[Option<usize>]>,
    pub tie: Vec<Option<usize>>,
    pub shrub: Vec<Option<usize>>,
    pub moby: Vec<Option<usize>>,
    pub billboard: Vec<Option<usize>>,
}

/// Decodes the `count` entries of a table. `read` gives `None` for one that is empty by design.
pub(super) fn add_table(
    level: &mut Level,
    loader: &Loader,
    table: TextureTable,
    count: usize,
    read: impl Fn(usize, &Decoder) -> Result<Option<Picture>> + Sync,
) -> Vec<Option<usize>> {
    let first = level.textures.iter().rfind(|texture| texture.table == table).map_or(0, |texture| texture.index + 1);
    let decode = |index| {
        let subject = Subject::Texture { table: table.into(), index: first + index };
        loader.or_empty(subject, |decoder| read(index, decoder))
    };
    let pictures: Vec<_> = (0..count).into_par_iter().map(decode).collect();
    let keep = |(picture, index): (Option<Picture>, usize)| {
        level.textures.push(Texture { table, index, picture: picture? });
        Some(level.textures.len() - 1)
    };
    pictures.into_iter().zip(first..).map(keep).collect()
}

pub(super) fn add_all(level: &mut Level, loader: &Loader, core: CoreIndex, sky: Option<&Sky>) -> Tables {
    let is_rac4 = loader.game == Game::Rac4;
    let store = Store {
        core,
        data: loader.lumps.bytes(LumpId::CoreData),
        gs_ram: loader.lumps.bytes(LumpId::GsRam),
        stash: loader.or_empty("texture stash", |_| core.stash_base()),
        data_order: if is_rac4 { PixelOrder::Swizzled } else { PixelOrder::Rows },
        gs_order: if is_rac4 { PixelOrder::Disputed { swizzled: false } } else { PixelOrder::Rows },
    };
    for (table, word, side) in
        [(TextureTable::Chrome, header::CHROME_MAP, 128), (TextureTable::Glass, header::GLASS_MAP, 64)]
    {
        add_table(level, loader, table, 1, |_, decoder| {
            Ok(store.environment_map(core.header.get(word), side, decoder))
        });
    }
    let entries = |table: TextureTable, word| {
        loader.or_empty(Subject::TextureTable(<&str>::from(table)), |_| core.table(word, &texture_entry::LAYOUT))
    };
    let mut add_mesh_table = |table: TextureTable, word| {
        let entries = entries(table, word);
        for (index, _) in entries.iter().enumerate().filter(|(_, entry)| size(entry.get(texture_entry::SIZE)).is_none())
        {
            let complaint = Complaint::new(Fault::Missing, Severity::Note, "it has no size");
            loader.report(complaint.about(Subject::Texture { table: table.into(), index }));
        }
        let stashed = if table == TextureTable::Moby {
            loader.or_empty("stashed classes", |_| store.stashed(&entries))
        } else {
            Vec::new()
        };
        add_table(level, loader, table, entries.len(), |index, decoder| {
            store.mesh_texture(entries[index], stashed.get(index) == Some(&true), decoder)
        })
    };
    let mut tables = Tables {
        terrain: add_mesh_table(TextureTable::Terrain, header::TERRAIN_TEXTURES).into(),
        tie: add_mesh_table(TextureTable::Tie, header::TIE_TEXTURES),
        shrub: add_mesh_table(TextureTable::Shrub, header::SHRUB_TEXTURES),
        moby: add_mesh_table(TextureTable::Moby, header::MOBY_TEXTURES),
        billboard: Vec::new(),
    };
    let shrubs = core.table(header::SHRUB_CLASSES, &shrub_entry::LAYOUT).unwrap_or_default();
    tables.billboard = add_table(level, loader, TextureTable::Billboard, shrubs.len(), |index, decoder| {
        store.billboard(shrubs[index], decoder)
    });
    if let Some(sky) = sky {
        level.sky_textures = add_table(level, loader, TextureTable::Sky, sky.texture_count, |index, decoder| {
            sky.has_texture(index).then(|| sky.texture(index, decoder)).transpose()
        });
    }
    for (table, word) in
        [(TextureTable::Effect, header::EFFECT_TEXTURES), (TextureTable::Particle, header::PARTICLE_TEXTURES)]
    {
        let [count, offset] = core.header.get(word).map(|word| word as usize);
        let count = loader.or_empty(Subject::TextureTable(<&str>::from(table)), |_| {
            limits::check("table entries", count, limits::CLASSES)
        });
        add_table(level, loader, table, count, |index, decoder| {
            store.bank_texture(table, core.bytes.tail(offset)?.get(16 * index)?, decoder)
        });
    }
    tables
}

/// The places that pixels and palettes are kept.
struct Store<'a> {
    core: CoreIndex<'a>,
    data: Bytes<'a>,
    gs_ram: Bytes<'a>,
    stash: Option<usize>,
    data_order: PixelOrder,
    gs_order: PixelOrder,
}

fn size(sides: [i16; 2]) -> Option<[usize; 2]> {
    sides.iter().all(|&side| side > 0).then(|| sides.map(|side| side as usize))
}

impl Store<'_> {
    /// For each moby texture, whether its pixels are in the stash. The classes that use it decide; failing that, its flag.
    fn stashed(&self, entries: &[Record]) -> Result<Vec<bool>> {
        if self.stash.is_none() || self.core.header.get(header::STASHED_CLASSES) == 0 {
            return Ok(Vec::new());
        }
        let listed: HashSet<i32> = self.core.stashed_classes()?.into_iter().collect();
        let mut by_class = [None; 255];
        for class in self.core.table(header::MOBY_CLASSES, &class_entry::LAYOUT)? {
            for slot in class.get(class_entry::TEXTURE_SLOTS) {
                if let Some(verdict) = by_class.get_mut(usize::from(slot)) {
                    *verdict = (*verdict).max(Some(listed.contains(&class.get(class_entry::CLASS))));
                }
            }
        }
        let by_flag = |entry: &Record| self.core.game >= Game::Rac3 && entry.get(texture_entry::FLAGS) & 1 == 0;
        Ok(entries
            .iter()
            .enumerate()
            .map(|(index, entry)| by_class.get(index).copied().flatten().unwrap_or_else(|| by_flag(entry)))
            .collect())
    }

    fn mesh_texture(&self, entry: Record, stashed: bool, decoder: &Decoder) -> Result<Option<Picture>> {
        let Some(size) = size(entry.get(texture_entry::SIZE)) else { return Ok(None) };
        let (base, order) = match self.stash {
            Some(stash) if stashed => (self.gs_ram.tail(stash)?, self.gs_order),
            _ => (self.data.tail(self.core.header.usize(header::TEXTURES_BASE))?, self.data_order),
        };
        let palette = self.gs_ram.tail(GS_BLOCK * entry.usize(texture_entry::PALETTE))?;
        Picture::read(base.tail(entry.usize(texture_entry::PIXELS))?, palette, size, order, decoder.budget).map(Some)
    }

    fn billboard(&self, entry: Record, decoder: &Decoder) -> Result<Option<Picture>> {
        let Some(size) = size(entry.get(shrub_entry::BILLBOARD_SIZE)) else { return Ok(None) };
        let at = |field| self.gs_ram.tail(GS_BLOCK * entry.usize(field));
        Picture::read(
            at(shrub_entry::BILLBOARD_PIXELS)?,
            at(shrub_entry::BILLBOARD_PALETTE)?,
            size,
            self.gs_order,
            decoder.budget,
        )
        .map(Some)
    }

    /// A level need not have these, and nothing says so, so a failure is not a problem: the faces are drawn grey.
    fn environment_map(&self, [pixels, palette]: [u32; 2], side: usize, decoder: &Decoder) -> Option<Picture> {
        let base = if self.core.game == Game::Rac1 { 0 } else { self.stash? };
        let (pixels, palette) =
            (self.gs_ram.tail(base.saturating_add(pixels as usize)).ok()?, self.gs_ram.tail(palette as usize).ok()?);
        Picture::read(pixels, palette, [side; 2], self.gs_order, decoder.budget).ok()
    }

    fn bank_texture(&self, table: TextureTable, entry: [i32; 4], decoder: &Decoder) -> Result<Option<Picture>> {
        let (bank, fields) = match entry {
            [palette, _, pixels, side] if table == TextureTable::Particle => {
                (header::PARTICLE_BANK, [palette, pixels, side, side])
            }
            fields => (header::EFFECT_BANK, fields),
        };
        if fields[2] <= 0 || fields[3] <= 0 {
            return Ok(None);
        }
        let [palette, pixels, width, height] = fields.map(|field| field as u32 as usize);
        let bank = self.data.tail(self.core.header.usize(bank)).context("its bank")?;
        Picture::read(bank.tail(pixels)?, bank.tail(palette)?, [width, height], self.data_order, decoder.budget)
            .map(Some)
    }
}
