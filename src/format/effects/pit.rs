//! RAC2's pits of lava, each a small grid between four mobys that mark its corners.

use anyhow::Result;
use glam::{Vec2, Vec3};

use super::{LiquidVertex, Pvar, check_numbers};
use crate::format::animation::TICKS_PER_SECOND;
use crate::format::record::layout;

layout! {
    pvar, size 0x50 {
        /// Frames that it stays up
        FRAMES_UP: i32 = 0x0C,
        /// Frames that it stays down
        FRAMES_DOWN: i32 = 0x10,
        /// How far it rises
        RISE: f32 = 0x18,
        /// Frames that a rise or a fall takes
        FRAMES_MOVING: i32 = 0x1C,
        /// Repeats of the texture for each cell
        REPEATS: f32 = 0x28,
        /// In frames
        WAVE_PERIOD: f32 = 0x30,
        WAVE_HEIGHT: f32 = 0x34,
        /// In turns, for each column and for each row
        WAVE_PHASES: [f32; 2] = 0x38,
        /// 0: every pit of the level takes the period and the phases of its waves from this one
        FOLLOWS_WAVES: i32 = 0x40,
        /// It is drawn only while Ratchet is inside; -1 never
        SHOWING_CUBOID: i32 = 0x44,
        TEXTURE: i32 = 0x48,
        /// 1 and 2 still outer columns and rows, 4 not drawn, 16 no waves, 32 one texture for each cell, 64 one colour
        FLAGS: u32 = 0x4C,
    }
}

layout! {
    corner, size 0x18 {
        /// Which corner of its group's pit it marks, from 0 to 3
        CORNER: u32 = 0x14,
    }
}

const STILL_OUTER_COLUMNS: u32 = 0x01;
const STILL_OUTER_ROWS: u32 = 0x02;
const NOT_DRAWN: u32 = 0x04;
const NO_WAVES: u32 = 0x10;
const TEXTURE_FOR_EACH_CELL: u32 = 0x20;
const ONE_COLOUR: u32 = 0x40;
/// Cells along each side.
const CELLS: u8 = 7;

/// An opaque sheet that waves run across. It is shown at the bottom of its rise, where it starts.
#[derive(Clone, Debug, PartialEq)]
pub struct Pit {
    pub texture: Option<usize>,
    /// Repeats of the texture for each cell.
    pub repeats: f32,
    pub wave_height: f32,
    pub rhythm: Rhythm,
    /// Whether every pit of the level takes this one's rhythm.
    pub leads: bool,
    pub is_drawn: bool,
    flags: u32,
}

/// How the waves of a pit run, in turns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rhythm {
    pub per_second: f32,
    /// For each column, and for each row.
    pub per_cell: Vec2,
}

impl Pit {
    pub fn read(block: Pvar) -> Result<Self> {
        let record = block.record(&pvar::LAYOUT)?;
        let [repeats, period, height] = [pvar::REPEATS, pvar::WAVE_PERIOD, pvar::WAVE_HEIGHT].map(|at| record.get(at));
        let per_cell = Vec2::from(record.get(pvar::WAVE_PHASES));
        check_numbers(&[repeats, period, height, per_cell.x, per_cell.y])?;
        let flags = record.get(pvar::FLAGS);
        Ok(Self {
            texture: block.effect_texture(record.get(pvar::TEXTURE)),
            repeats: if flags & TEXTURE_FOR_EACH_CELL == 0 { repeats } else { 1.0 },
            wave_height: if flags & NO_WAVES == 0 { height } else { 0.0 },
            rhythm: Rhythm { per_second: if period.abs() < 1.0 { 0.0 } else { TICKS_PER_SECOND / period }, per_cell },
            leads: record.get(pvar::FOLLOWS_WAVES) == 0,
            // A free camera is not Ratchet, so any other cuboid is ignored.
            is_drawn: flags & NOT_DRAWN == 0 && record.get(pvar::SHOWING_CUBOID) != -1,
            flags,
        })
    }

    /// The game varies green and blue at random around these.
    pub fn colour(&self) -> [u8; 3] {
        if self.flags & ONE_COLOUR == 0 { [128, 80, 80] } else { [128; 3] }
    }

    /// One triangle strip for each row of cells. A vertex's uv is its column and row, and its alpha is 0 if it is still.
    pub fn strips(&self, corners: [Vec3; 4]) -> impl Iterator<Item = Vec<LiquidVertex>> {
        let [red, green, blue] = self.colour();
        let vertex = move |column: u8, row: u8| {
            let uv = Vec2::new(column.into(), row.into());
            let share = uv / f32::from(CELLS);
            let [first, last] = [(0, 1), (3, 2)].map(|(from, to)| corners[from].lerp(corners[to], share.x));
            let is_still = |flag: u32, line: u8| self.flags & flag != 0 && (line == 0 || line == CELLS);
            let waving = if is_still(STILL_OUTER_COLUMNS, column) || is_still(STILL_OUTER_ROWS, row) { 0 } else { 128 };
            let position = first.lerp(last, share.y).with_z(corners[0].z);
            LiquidVertex { position, uv, colour: [red, green, blue, waving] }
        };
        (0..CELLS)
            .map(move |row| (0..=CELLS).flat_map(|column| [vertex(column, row), vertex(column, row + 1)]).collect())
    }
}

/// Which corner of a pit a moby marks.
pub fn corner_number(block: Pvar) -> Result<usize> {
    let number = block.record(&corner::LAYOUT)?.usize(corner::CORNER);
    Ok(if number > 3 { 0 } else { number })
}
