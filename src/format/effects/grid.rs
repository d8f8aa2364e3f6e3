//! RAC1's sheets of sea, lava and mud, which lie in the level's overlay.

use anyhow::{Context, Result};
use glam::{UVec2, UVec4, Vec2, Vec3};

use super::coating::Coating;
use super::overlay::Overlay;
use super::{Colour, LiquidVertex, check_numbers};
use crate::Game;
use crate::base::limits::Budget;
use crate::format::bytes::{Bytes, QW};
use crate::format::gameplay::Fog;
use crate::format::mesh::RAW_UNITS;
use crate::format::record::{Record, layout};
use crate::format::vif;

layout! {
    record, size 0x40 {
        CORNER: [f32; 3] = 0x00,
        /// Squared
        DRAW_DISTANCE: f32 = 0x0C,
        CELL_SIZE: [f32; 2] = 0x10,
        /// Multiples of 7
        CELLS: [u16; 2] = 0x18,
        FOG_DISTANCES: [f32; 2] = 0x20,
        FOG_INTENSITIES: [f32; 2] = 0x28,
        FOG_COLOUR: [u8; 3] = 0x30,
        FRAMES_PER_PICTURE: u8 = 0x33,
        COLOURS: u32 = 0x34,
        /// A byte for each block; 0 leaves it out
        BLOCKS: u32 = 0x38,
        FIRST_PICTURE: u16 = 0x3C,
        PICTURE_COUNT: u8 = 0x3E,
    }
}

/// Cells along each side of a block, and the vertices of its strip.
const BLOCK_SIDE: u16 = 7;
const STRIP_LENGTH: usize = 124;
const COLOURS_SIZE: usize = 0x200;
const STRIP_UVS: usize = 0x110;
/// The largest on a retail disc has 49.
const MAX_BLOCKS: usize = 4096;
/// More look-alikes than any level has records.
const MAX_RECORDS: usize = 16;

/// What a class's code knows about its sheets.
pub struct GridClass {
    pub class: i32,
    pub level: u32,
    pub sheets: usize,
    /// `None` where they are of several sizes.
    pub cells: Option<[u16; 2]>,
    uv_scale: f32,
    opacity: u8,
    is_late: bool,
    /// How many cuboids its pvar opens with. It is hidden while the camera is in one.
    pub hiding_cuboids: usize,
}

const USUAL: GridClass = GridClass {
    class: 0,
    level: 0,
    sheets: 1,
    cells: Some([42, 35]),
    uv_scale: 2.0 / 3.0,
    opacity: 128,
    is_late: false,
    hiding_cuboids: 0,
};

/// Every class that draws grids.
pub const CLASSES: [GridClass; 8] = [
    GridClass { class: 854, level: 2, sheets: 7, cells: None, uv_scale: 1.0 / 6.0, ..USUAL },
    GridClass { class: 994, level: 3, opacity: 32, is_late: true, ..USUAL },
    GridClass { class: 879, level: 5, uv_scale: 1.0, hiding_cuboids: 8, ..USUAL },
    GridClass { class: 460, level: 7, cells: Some([14, 14]), uv_scale: 1.0, ..USUAL },
    GridClass { class: 1018, level: 7, hiding_cuboids: 1, ..USUAL },
    GridClass { class: 327, level: 8, is_late: true, ..USUAL },
    GridClass { class: 317, level: 9, cells: Some([49, 49]), uv_scale: 1.0, ..USUAL },
    GridClass { class: 1260, level: 14, opacity: 64, is_late: true, ..USUAL },
];

/// A level sheet of liquid.
pub struct Grid {
    pub coating: Coating,
    /// One triangle strip for each block.
    pub strips: Vec<Vec<LiquidVertex>>,
}

/// A record of the overlay that has a grid's structure.
pub struct Sheet<'a> {
    record: Record<'a>,
    colours: Bytes<'a>,
    blocks: Bytes<'a>,
}

/// Every record of the overlay that could be a grid.
pub fn find_sheets<'a>(overlay: &Overlay<'a>) -> Vec<Sheet<'a>> {
    let candidates = overlay.candidates(record::LAYOUT.size(Game::Rac1));
    candidates.filter_map(|bytes| Sheet::recognise(overlay, bytes)).take(MAX_RECORDS).collect()
}

/// The one table that gives the vertices of every block.
pub fn find_strip<'a>(overlay: &Overlay<'a>) -> Option<Bytes<'a>> {
    overlay.candidates(STRIP_UVS + 8 * STRIP_LENGTH).find(|table| {
        let mut corners = 0_u64;
        let are_corners = table.values::<u16>().take(STRIP_LENGTH).all(|entry| {
            corners |= 1 << (entry / 8 % 64);
            entry.is_multiple_of(8) && entry < 512
        });
        are_corners && corners == u64::MAX
    })
}

impl<'a> Sheet<'a> {
    fn recognise(overlay: &Overlay<'a>, bytes: Bytes<'a>) -> Option<Self> {
        let record = record::LAYOUT.read(Game::Rac1, bytes, 0).ok()?;
        let (cells, size) = (record.get(record::CELLS), record.get(record::CELL_SIZE));
        if cells.iter().any(|&count| count == 0 || !count.is_multiple_of(BLOCK_SIDE))
            || !size.iter().all(|&side| side > 0.0)
        {
            return None;
        }
        let count = cells.iter().map(|&count| usize::from(count / BLOCK_SIDE)).product::<usize>();
        if count > MAX_BLOCKS {
            return None;
        }
        let colours = overlay.at(record.get(record::COLOURS), COLOURS_SIZE * count)?;
        let blocks = overlay.at(record.get(record::BLOCKS), count)?;
        check_numbers(&[&record.get(record::CORNER)[..], &size].concat()).ok()?;

        let is_unpack = |&[_, _, length, command]: &[u8; 4]| {
            usize::from(length) == STRIP_LENGTH && command & 0x6F == vif::UNPACK | vif::V4_8
        };
        let has_header = |block: &[u8]| block[..QW].as_chunks().0.iter().any(is_unpack);
        // The colours of a block that is left out are never sent, so their header can hold anything.
        let mut drawn = colours.data().chunks(COLOURS_SIZE).zip(blocks.data()).filter(|(_, is_drawn)| **is_drawn != 0);
        let is_grid = drawn.clone().next().is_some() && drawn.all(|(block, _)| has_header(block));
        is_grid.then_some(Self { record, colours, blocks })
    }

    /// Whether it has the size that a class's code expects.
    pub fn fits(&self, class: &GridClass) -> bool {
        class.cells.is_none_or(|cells| cells == self.record.get(record::CELLS))
    }

    /// Without the level's `strip` table, each block becomes one square.
    pub fn read(&self, class: &GridClass, strip: Option<Bytes>, budget: &Budget) -> Result<Grid> {
        let record = self.record;
        let mut coating = self.coating(class)?;
        let mut corner = Vec3::from(record.get(record::CORNER));
        // This class's code writes the height into the record.
        if class.class == 879 {
            corner.z = 59.5;
            coating.bob = 0.25;
        }
        budget.spend(self.blocks.len() * STRIP_LENGTH * 4 * size_of::<LiquidVertex>())?;

        let across = u32::from(record.get(record::CELLS)[0] / BLOCK_SIDE);
        let mut strips = Vec::new();
        for (block, _) in (0_u32..).zip(self.blocks.data()).filter(|(_, is_drawn)| **is_drawn != 0) {
            let first_cell = UVec2::new(block % across, block / across) * u32::from(BLOCK_SIDE);
            let colours: Vec<Colour> = self.colours.array(block as usize * COLOURS_SIZE + QW, STRIP_LENGTH)?.collect();
            let corners = match strip {
                Some(table) => listed_corners(table, &colours)?,
                None => outer_corners(&colours),
            };
            let mut vertices = Vec::new();
            for BlockCorner { cell, uv, colour } in corners {
                let offset = (first_cell + cell).as_vec2() * Vec2::from(record.get(record::CELL_SIZE));
                let position = corner + offset.extend(0.0);
                check_numbers(&[position.x, position.y, uv.x, uv.y])?;
                vertices.push(LiquidVertex { position, uv: uv * class.uv_scale, colour });
            }
            strips.push(vertices);
        }
        Ok(Grid { coating, strips })
    }

    fn coating(&self, class: &GridClass) -> Result<Coating> {
        let record = self.record;
        let first = usize::from(record.get(record::FIRST_PICTURE));
        let usual = Coating { opacity: class.opacity, is_late: class.is_late, ..Coating::still(first) };
        // This class's code writes the pictures and the fog into its records.
        if class.class == 854 {
            let fog = Fog { colour: [15, 15, 25], distances: [0.0, 260_080.0 / RAW_UNITS], intensities: [255.0, 0.0] };
            return Ok(Coating { pictures: 40..104, frames_per_picture: Some(30), fog: Some(fog), ..usual });
        }
        let fog = Fog {
            colour: record.get(record::FOG_COLOUR),
            distances: record.get(record::FOG_DISTANCES).map(|raw| raw / RAW_UNITS),
            intensities: record.get(record::FOG_INTENSITIES).map(|intensity| intensity.clamp(0.0, 255.0)),
        };
        check_numbers(&[fog.distances, fog.intensities].concat()).context("its fog")?;
        Ok(Coating {
            pictures: first..first + record.usize(record::PICTURE_COUNT).max(1),
            frames_per_picture: Some(record.get(record::FRAMES_PER_PICTURE).max(1)),
            fog: Some(fog),
            ..usual
        })
    }
}

/// A vertex of one block's strip.
struct BlockCorner {
    /// Its column and row within the block.
    cell: UVec2,
    uv: Vec2,
    colour: Colour,
}

fn listed_corners(table: Bytes, colours: &[Colour]) -> Result<Vec<BlockCorner>> {
    let entries = table.values::<u16>().zip(table.array::<Vec2>(STRIP_UVS, STRIP_LENGTH)?).zip(colours);
    let cell = |entry: u16| UVec2::new(u32::from(entry / 8 % 8), u32::from(entry / 64));
    Ok(entries.map(|((entry, uv), &colour)| BlockCorner { cell: cell(entry), uv, colour }).collect())
}

/// Only the table tells which colour is whose, so these get the mean, and one repeat of the texture for each cell.
fn outer_corners(colours: &[Colour]) -> Vec<BlockCorner> {
    let sum: UVec4 = colours.iter().map(|colour| UVec4::from(colour.map(u32::from))).sum();
    let colour = (sum / colours.len() as u32).to_array().map(|channel| channel as u8);
    let cells = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|corner| corner * u32::from(BLOCK_SIDE));
    cells.into_iter().map(|cell| BlockCorner { cell, uv: cell.as_vec2(), colour }).collect()
}
