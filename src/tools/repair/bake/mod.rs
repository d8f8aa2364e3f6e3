//! Makes occlusion from a level's geometry, with the audit's rays. Where rays cannot be sure, it errs toward visible.

mod cells;
mod merge;
mod seen;
mod share;

use anyhow::Result;
use glam::IVec3;

use crate::base::progress::Progress;
use crate::format::occlusion::{ALWAYS_VISIBLE, MASK_BITS, Mask};
use crate::level::Level;
use crate::level::ray::RayScene;
use crate::tools::sight::survey::{EyePlacement, Pass, Survey};
use crate::tools::sight::{Sight, WhenUnsure};
pub use cells::{camera_space, missing_floor_cells};
pub use merge::merge_masks;
use seen::Seen;

/// Retail levels use bits 0 to 1021.
pub const BITS: usize = 1022;
/// Past this many, neighbouring objects are joined before any ray is cast, which bounds the memory for each cell.
const MAX_GROUPS: usize = 8192;

/// How hard to look.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bake {
    pub seed: u64,
    /// Scales the number of rays.
    pub density: f32,
}

impl Default for Bake {
    fn default() -> Self {
        Self { seed: 0, density: 1.0 }
    }
}

/// New masks, and the bits that go with them.
pub struct Baked {
    /// One for each cell.
    pub masks: Vec<Mask>,
    /// One for each piece of scenery.
    pub bits: Vec<u16>,
}

impl Bake {
    /// Gives bits to `groups`, each a list of objects that must share one, and masks to `cells`.
    pub fn anew(&self, level: &Level, cells: &[IVec3], groups: Vec<Vec<usize>>, progress: &Progress) -> Result<Baked> {
        let groups = share::join_neighbours(level, groups, MAX_GROUPS);
        let mut column_of = vec![None; level.scenery().len()];
        for (column, group) in (0..).zip(&groups) {
            group.iter().for_each(|&object| column_of[object] = Some(column));
        }
        let mut seen = Seen::new(cells.len(), groups.len(), column_of);
        self.look(level, cells, &mut seen, 0, progress)?;

        progress.begin("Sharing bits", 1);
        let mut baked =
            Baked { masks: vec![Mask::NONE; cells.len()], bits: vec![ALWAYS_VISIBLE; level.scenery().len()] };
        for (bit, shared) in (0..).zip(share::share_bits(level, groups, &seen)) {
            shared.members.iter().for_each(|&object| baked.bits[object] = bit);
            shared.cells().for_each(|cell| baked.masks[cell].set(bit));
        }
        Ok(baked)
    }

    /// Sets the bit of whatever is in sight, and keeps each object's own bit. The first `settled` cells have masks
    /// that are worth keeping where the cell is buried.
    pub fn add_to(
        &self,
        level: &Level,
        cells: &[IVec3],
        masks: &mut [Mask],
        settled: usize,
        progress: &Progress,
    ) -> Result<()> {
        let column_of =
            level.scenery().iter().map(|object| (object.bit() < ALWAYS_VISIBLE).then_some(object.bit().into()));
        let mut seen = Seen::new(cells.len(), MASK_BITS, column_of.collect());
        for (cell, mask) in masks.iter().enumerate() {
            bytemuck::cast_slice_mut(seen.row_mut(cell)).copy_from_slice(&mask.0);
        }
        self.look(level, cells, &mut seen, settled, progress)?;
        for (cell, mask) in masks.iter_mut().enumerate() {
            mask.0.copy_from_slice(bytemuck::cast_slice(seen.row(cell)));
        }
        Ok(())
    }

    fn look(&self, level: &Level, cells: &[IVec3], seen: &mut Seen, settled: usize, progress: &Progress) -> Result<()> {
        const TITLES: [&str; 4] = ["Looking, 1 of 4", "Looking, 2 of 4", "Looking, 3 of 4", "Looking, 4 of 4"];
        let rays = RayScene::new(level);
        let sight = Sight::new(level, &rays);
        let mut survey = Survey::new(&sight, cells);
        // A small level can afford more, and its audit looks harder too.
        let density = self.density * (2_000.0 / cells.len() as f32).sqrt().clamp(0.2, 2.0);
        let scaled = |rays: f32| ((rays * density) as usize).max(1);
        for (number, title) in (0..).zip(TITLES) {
            // What barely shows from a cell's corner is plain to see from a little beyond it.
            let margin = if number == 0 { 0.0 } else { 0.7 };
            let pass = Pass {
                title,
                seed: !self.seed.wrapping_mul(1000).wrapping_add(number),
                stance: EyePlacement { margin, clearance: 0.1, doubt: WhenUnsure::Open },
                sweep_rays: scaled(if number == 0 { 192.0 } else { 64.0 }),
                aimed_rays: scaled(600.0),
                rays_per_object: scaled(24.0).max(8),
                // Slits are left to the audit that follows, which then has far less to look for.
                beacons: 0,
                second_looks: 0,
            };
            // At first everything is new, and the next pass looks beside it anyway.
            seen.follows_leads = number > 0;
            survey.run(seen, &pass, progress)?;
        }
        progress.begin("Adding a margin", 1);
        seen.add_margin(&sight, cells, |cell| survey.index_of(cell));
        let mut is_known = survey.is_open.clone();
        is_known[..settled].fill(true);
        seen.fill_buried(cells, |cell| survey.index_of(cell), is_known);
        Ok(())
    }
}
