//! RAC1's sheets of sea, lava and mud, which lie in the level's overlay.

use anyhow::{Context, Result};
use glam::{UVec2, Vec2, Vec3};

use super::overlay::Overlay;
use super::{Colour, check_numbers};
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
pub const STRIP_LENGTH: usize = 124;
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

/// A level sheet whose texture fades from each of its pictures to the next.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    /// Triangle strips of [`STRIP_LENGTH`] vertices, end to end.
    pub vertices: Vec<GridVertex>,
    /// How far it rises and falls.
    pub bob: f32,
    /// 128 is opaque, and writes depth.
    pub opacity: u8,
    pub fog: Fog,
    /// Indices into the effect textures.
    pub pictures: std::ops::Range<usize>,
    pub frames_per_picture: u8,
    pub is_late: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GridVertex {
    pub position: Vec3,
    pub uv: Vec2,
    pub colour: Colour,
}

/// Two of a grid's pictures, counted from its first, and how much of the second shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PictureBlend {
    pub pictures: [usize; 2],
    pub share: f32,
}

impl Grid {
    pub fn blend_at(&self, frame: f32) -> PictureBlend {
        let (steps, count) = (frame / f32::from(self.frames_per_picture.max(1)), self.pictures.len().max(1));
        PictureBlend { pictures: [steps as usize % count, (steps as usize + 1) % count], share: steps.fract() }
    }
}

/// A record of the overlay that has a grid's structure.
pub struct Sheet<'a> {
    record: Record<'a>,
    colours: Bytes<'a>,
    blocks: Bytes<'a>,
}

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
        let colours = overlay.at(record.get(record::COLOURS), COLOURS_SIZE * count).filter(|_| count <= MAX_BLOCKS)?;
        let blocks = overlay.at(record.get(record::BLOCKS), count)?;
        check_numbers(&[&record.get(record::CORNER)[..], &size].concat()).ok()?;

        let is_unpack = |&[_, _, length, command]: &[u8; 4]| {
            usize::from(length) == STRIP_LENGTH && command & 0x6F == vif::UNPACK | vif::V4_8
        };
        let has_header = |block: &[u8]| block[..QW].as_chunks().0.iter().any(is_unpack);
        colours.data().chunks(COLOURS_SIZE).all(has_header).then_some(Self { record, colours, blocks })
    }

    pub fn fits(&self, class: &GridClass) -> bool {
        class.cells.is_none_or(|cells| cells == self.record.get(record::CELLS))
    }

    pub fn read(&self, class: &GridClass, strip: Bytes, budget: &Budget) -> Result<Grid> {
        let record = self.record;
        let first = usize::from(record.get(record::FIRST_PICTURE));
        let mut grid = Grid {
            vertices: Vec::new(),
            bob: 0.0,
            opacity: class.opacity,
            fog: Fog {
                colour: record.get(record::FOG_COLOUR),
                distances: record.get(record::FOG_DISTANCES).map(|raw| raw / RAW_UNITS),
                intensities: record.get(record::FOG_INTENSITIES).map(|intensity| intensity.clamp(0.0, 255.0)),
            },
            pictures: first..first + record.usize(record::PICTURE_COUNT),
            frames_per_picture: record.get(record::FRAMES_PER_PICTURE),
            is_late: class.is_late,
        };
        let mut corner = Vec3::from(record.get(record::CORNER));
        // What these classes' code writes into the record.
        match class.class {
            854 => {
                (grid.pictures, grid.frames_per_picture) = (40..104, 30);
                grid.fog =
                    Fog { colour: [15, 15, 25], distances: [0.0, 260_080.0 / RAW_UNITS], intensities: [255.0, 0.0] };
            }
            879 => (corner.z, grid.bob) = (59.5, 0.25),
            _ => {}
        }
        check_numbers(&[grid.fog.distances, grid.fog.intensities].concat()).context("its fog")?;
        budget.spend(self.blocks.len() * STRIP_LENGTH * 4 * size_of::<GridVertex>())?;

        let across = u32::from(record.get(record::CELLS)[0] / BLOCK_SIDE);
        for (block, _) in (0_u32..).zip(self.blocks.data()).filter(|(_, is_used)| **is_used != 0) {
            let first_cell = UVec2::new(block % across, block / across) * u32::from(BLOCK_SIDE);
            let colours = self.colours.array::<Colour>(block as usize * COLOURS_SIZE + QW, STRIP_LENGTH)?;
            for ((entry, uv), colour) in
                strip.values::<u16>().zip(strip.array::<Vec2>(STRIP_UVS, STRIP_LENGTH)?).zip(colours)
            {
                let cell = first_cell + UVec2::new(u32::from(entry / 8 % 8), u32::from(entry / 64));
                let position = corner + (cell.as_vec2() * Vec2::from(record.get(record::CELL_SIZE))).extend(0.0);
                check_numbers(&[position.x, position.y, uv.x, uv.y])?;
                grid.vertices.push(GridVertex { position, uv: uv * class.uv_scale, colour });
            }
        }
        Ok(grid)
    }
}
