//! Makes occlusion from a level's geometry, with the audit's rays. Where rays cannot be sure, it errs toward visible.

mod cells;
mod merge;
mod seen;
mod share;

use anyhow::Result;
use glam::IVec3;

use super::closing::{Closer, Start};
use crate::base::progress::Progress;
use crate::format::occlusion::{ALWAYS_VISIBLE, MASK_BITS, Mask};
use crate::level::Level;
use crate::level::ray::RayScene;
use crate::tools::audit::{Masks, RayOptions};
use crate::tools::sight::{Aim, EyePlacement, Pass, Sight, Survey};
pub(super) use cells::{cells_above_ground, missing_floor_cells};
pub use merge::merge_masks;
use seen::Seen;

/// Retail levels use bits 0 to 1021.
pub const BITS: usize = 1022;
/// Past this many, neighbouring objects are joined before any ray is cast, which bounds the memory for each cell.
const MAX_GROUPS: usize = 8192;
/// The first pass finds most things, and the others look beside what it found.
const PASSES: usize = 3;

/// Masks from a first look, which still miss what shows through slits.
pub(super) struct Baked {
    pub masks: Masks,
    /// The cells that no ray was cast from.
    pub buried_cells: Vec<usize>,
}

/// Gives masks to `cells`, and bits to `groups`, each a list of objects that must share one.
pub fn bake(
    level: &Level,
    cells: &[IVec3],
    groups: Vec<Vec<usize>>,
    rays: RayOptions,
    progress: &Progress,
) -> Result<Masks> {
    let scene = RayScene::new(level);
    let sight = Sight::new(level, &scene, cells);
    let mut masks = first_look(&sight, groups, rays, &progress.part(0.0, 0.3))?.masks;
    Closer::new(rays, 0.0).close_all(&sight, &mut masks, Start::Baked, &progress.part(0.3, 1.0))?;
    Ok(masks)
}

pub(super) fn first_look(
    sight: &Sight,
    groups: Vec<Vec<usize>>,
    rays: RayOptions,
    progress: &Progress,
) -> Result<Baked> {
    let level = sight.level;
    let groups = share::join_neighbours(level, groups, MAX_GROUPS);
    let mut column_of = vec![None; level.scenery().len()];
    for (column, group) in (0..).zip(&groups) {
        for &object in group {
            column_of[object] = Some(column);
        }
    }
    let mut seen = Seen::new(sight.cells.len(), groups.len(), column_of);
    let buried_cells = look(sight, &mut seen, rays, &progress.part(0.0, 0.95))?;

    progress.part(0.95, 1.0).begin("Sharing bits", 1);
    let mut masks =
        Masks { of_cells: vec![Mask::NONE; sight.cells.len()], bits: vec![ALWAYS_VISIBLE; level.scenery().len()] };
    for (bit, shared) in (0..).zip(share::share_bits(level, groups, &seen)) {
        for &object in &shared.members {
            masks.bits[object] = bit;
        }
        for cell in shared.cells() {
            masks.of_cells[cell].set(bit);
        }
    }
    Ok(Baked { masks, buried_cells })
}

/// Sets the bit of whatever is in sight, and keeps each object's own bit. Returns the cells that no ray was cast from.
pub(super) fn add_to(sight: &Sight, masks: &mut Masks, rays: RayOptions, progress: &Progress) -> Result<Vec<usize>> {
    let column_of = masks.bits.iter().map(|&bit| (bit < ALWAYS_VISIBLE).then_some(bit.into()));
    let mut seen = Seen::new(sight.cells.len(), MASK_BITS, column_of.collect());
    for (cell, mask) in masks.of_cells.iter().enumerate() {
        bytemuck::cast_slice_mut(seen.row_mut(cell)).copy_from_slice(&mask.0);
    }
    let buried_cells = look(sight, &mut seen, rays, progress)?;
    for (cell, mask) in masks.of_cells.iter_mut().enumerate() {
        mask.0.copy_from_slice(bytemuck::cast_slice(seen.row(cell)));
    }
    Ok(buried_cells)
}

/// Returns the cells that no ray was cast from.
fn look(sight: &Sight, seen: &mut Seen, rays: RayOptions, progress: &Progress) -> Result<Vec<usize>> {
    let mut survey = Survey::new(sight);
    // The search for holes that follows makes better use of many rays.
    let density = rays.density_for(sight.cells.len()).min(1.0);
    let scaled = |rays: f32| ((rays * density) as usize).max(1);
    for number in 0..PASSES {
        let pass = Pass {
            title: "Baking",
            seed: !rays.seed.wrapping_mul(1000).wrapping_add(number as u64),
            placement: EyePlacement { enters_small_rooms: true, ..EyePlacement::CAMERA },
            aim: Aim::AtAll,
            even_rays: scaled(if number == 0 { 192.0 } else { 64.0 }),
            aimed_rays: scaled(600.0),
            rays_per_object: scaled(24.0).max(8),
            sweep_targets: 0,
            second_looks: 0,
        };
        // At first everything is new, and the next pass looks beside it anyway.
        seen.follows_leads = number > 0;
        survey.run(seen, &pass, &progress.nth_part(number, PASSES))?;
    }
    seen.fill_buried(sight, survey.is_open.clone());
    Ok((0..sight.cells.len()).filter(|&cell| !survey.is_open[cell]).collect())
}
