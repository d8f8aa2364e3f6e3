//! Fits new occlusion into a level's lumps.

use anyhow::{Context, Result, bail, ensure};
use glam::IVec3;

use super::bake::merge_masks;
use super::core_data::CoreLayout;
use super::mappings;
use crate::format::occlusion::{ALWAYS_VISIBLE, EMPTY_CELL, MASK_BITS, Mask};
use crate::format::write;
use crate::level::Level;
use crate::tools::audit::Masks;

/// New occlusion, before it is fitted into the level.
pub struct Plan {
    pub cells: Vec<IVec3>,
    pub masks: Masks,
    /// Whether the mappings are written anew.
    pub writes_mappings: bool,
}

impl Plan {
    /// The occlusion that a level has.
    pub fn of(level: &Level) -> Self {
        let cells = level.occlusion.iter().flat_map(|occlusion| &occlusion.grid.cells);
        Self { cells: cells.map(|cell| cell.at).collect(), masks: Masks::of(level), writes_mappings: false }
    }
}

/// A level, and the room that it has for a grid.
pub struct Fitter<'a> {
    pub level: &'a Level,
    pub layout: CoreLayout,
    pub may_grow: bool,
}

impl Fitter<'_> {
    /// How many masks a grid of these cells can have.
    pub fn room_for_masks(&self, cells: &[IVec3]) -> Result<usize> {
        let tree = write::occlusion::tree_size(cells).context("the cells do not fit the game's limits")?;
        let most = usize::from(EMPTY_CELL);
        let room = self.layout.room.len();
        match room.saturating_sub(tree) / size_of::<Mask>() {
            _ if self.may_grow => Ok(most),
            0 => bail!("the cells alone need {tree} bytes, and the old grid has room for {room}. --grow makes more"),
            masks => Ok(masks.min(most)),
        }
    }

    /// The level with a plan's occlusion. Masks that do not fit are merged.
    pub fn apply(&self, plan: Plan, warnings: &mut Vec<String>) -> Result<Level> {
        let level = self.level;
        let Plan { cells, masks: Masks { of_cells: mut masks, bits }, writes_mappings } = plan;
        let mut triangles = [0; MASK_BITS];
        for (object, &bit) in level.scenery().iter().zip(&bits) {
            triangles[usize::from(bit)] += object.triangles as u64;
        }
        triangles[usize::from(ALWAYS_VISIBLE)] = 0;
        merge_masks(&cells, &mut masks, &triangles, self.room_for_masks(&cells)?);

        let old = Plan::of(level);
        let mut lumps = level.lumps.clone();
        if bits != old.masks.bits {
            self.layout.translate_tables(&mut lumps, &old.masks.bits, &bits);
        }
        if cells != old.cells || masks != old.masks.of_cells {
            let cells = cells.into_iter().zip(masks).collect();
            let grown = self
                .layout
                .write_grid(&mut lumps, &write::occlusion::Occlusion { cells, octants: None }.unpadded_grid()?)?;
            if grown > 0 {
                warnings.push(format!(
                    "the level takes {grown} more bytes of the console's memory, and the game never checks that it fits"
                ));
            }
        }
        if writes_mappings {
            mappings::Records::new(level, &bits).write_to_lumps(&mut lumps)?;
        }
        let edited = Level::from_lumps(lumps)?;
        let has_its_bit =
            edited.scenery().iter().zip(bits).all(|(object, bit)| [bit, ALWAYS_VISIBLE].contains(&object.bit()));
        ensure!(edited.occlusion.is_some() && has_its_bit, "the new occlusion does not read back as it was written");
        Ok(edited)
    }
}
