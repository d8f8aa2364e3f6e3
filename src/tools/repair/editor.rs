//! The ways of changing a level's occlusion.

use anyhow::{Context, Result, ensure};
use glam::IVec3;

use super::closing::{Closer, Found, Start};
use super::core_data::CoreLayout;
use super::fitting::{Fitter, Plan};
use super::{Edit, EditOptions, Figures, Method, bake, mappings};
use crate::base::phrases::count;
use crate::base::progress::Progress;
use crate::format::occlusion::{ALWAYS_VISIBLE, Grid, Mask, cells_beside};
use crate::level::ray::RayScene;
use crate::level::{Level, ObjectId};
use crate::tools::audit::findings::percent;
use crate::tools::audit::rays::{Holes, check_size};
use crate::tools::audit::{Hole, Masks, unchecked};
use crate::tools::sight::Sight;

/// A plan, and the holes that were found without it and with it.
struct Outcome {
    plan: Plan,
    holes_before: usize,
    holes_after: usize,
}

/// One edit of one level.
pub struct Editor<'a> {
    level: &'a Level,
    /// Only masks and bits change, so one scene serves every sample of rays.
    scene: &'a RayScene,
    options: EditOptions,
    fitter: Fitter<'a>,
    warnings: Vec<String>,
}

impl<'a> Editor<'a> {
    pub fn new(level: &'a Level, scene: &'a RayScene, options: EditOptions) -> Result<Self> {
        let may_grow = options.may_grow || level.occlusion.is_none();
        let fitter = Fitter { level, layout: CoreLayout::read(&level.lumps)?, may_grow };
        Ok(Self { level, scene, options, fitter, warnings: Vec::new() })
    }

    pub fn run(mut self, method: &Method, progress: &Progress) -> Result<Edit> {
        let Outcome { plan, holes_before, holes_after } = match method {
            Method::Repair => self.repair(progress)?,
            Method::Bake => self.bake(progress)?,
            Method::Reveal { object, cells } => self.reveal(*object, cells, progress)?,
            Method::Close { holes, hole_count } => self.close(holes, *hole_count)?,
        };
        let edited = self.fitter.apply(plan, &mut self.warnings)?;
        for reason in unchecked::reasons(&edited) {
            self.warnings.push(format!("holes may remain that could not be looked for: {reason}"));
        }
        Ok(Edit {
            before: Figures::of(self.level, holes_before)?,
            after: Figures::of(&edited, holes_after)?,
            level: edited,
            warnings: self.warnings,
        })
    }

    fn grid(&self) -> Result<&'a Grid> {
        Ok(&self.level.occlusion.as_ref().context("it has no occlusion")?.grid)
    }

    fn sight(&self, cells: &[IVec3]) -> Result<Sight<'a>> {
        check_size(self.level, cells.len())?;
        Ok(Sight::new(self.level, self.scene, cells))
    }

    fn count_holes(&self, sight: &Sight, masks: &Masks, progress: &Progress) -> Result<usize> {
        Ok(Holes::find(sight, masks, self.options.rays.sample(sight.cells.len()), progress)?.count())
    }

    fn repair(&mut self, progress: &Progress) -> Result<Outcome> {
        let mut plan = Plan::of(self.level);
        // What has no usable record is always visible, and the new records keep it so.
        plan.writes_mappings = mappings::need_mending(self.level);
        let mut sight = self.sight(&plan.cells)?;
        let mut closer = Closer::new(self.options.rays, self.options.min_fill);
        let before = closer.close_audited(&sight, &mut plan.masks, &progress.part(0.0, 0.1))?;
        let has_new_cells = self.add_missing_cells(&mut plan, &progress.part(0.1, 0.15))?;
        if has_new_cells {
            sight = self.sight(&plan.cells)?;
        }
        let start = if !before.to_close.is_empty() || has_new_cells { Start::Mended } else { Start::Clean };
        let after = closer.close_all(&sight, &mut plan.masks, start, &progress.part(0.15, 1.0))?;
        self.warn_of(&after, plan.cells.len());
        Ok(Outcome { plan, holes_before: before.holes, holes_after: after.holes })
    }

    /// Gives cells to the ground that has none, and tells whether any were added.
    fn add_missing_cells(&mut self, plan: &mut Plan, progress: &Progress) -> Result<bool> {
        let grid = self.grid()?;
        let missing = bake::missing_floor_cells(self.level, grid)?;
        if missing.is_empty() {
            return Ok(false);
        }
        let all = [&plan.cells[..], &missing].concat();
        // New cells must not crowd out the masks of the old ones.
        if !self.fitter.room_for_masks(&all).is_ok_and(|room| room >= grid.masks.len().div_ceil(2)) {
            let cells = count(missing.len(), "cell");
            self.warnings.push(format!("there is no room for {cells} above ground that has none. --grow makes room"));
            return Ok(false);
        }
        // Until now the game showed there what the cells beside do.
        let beside = |&cell: &IVec3| {
            let neighbours = cells_beside(cell).filter_map(|at| grid.find(at));
            neighbours.fold(Mask::NONE, |all, cell| all.union(&grid.masks[cell.mask]))
        };
        let mut added = Masks { of_cells: missing.iter().map(beside).collect(), bits: plan.masks.bits.clone() };
        bake::add_to(&self.sight(&missing)?, &mut added, self.options.rays, progress)?;
        plan.cells = all;
        plan.masks.of_cells.extend(added.of_cells);
        Ok(true)
    }

    fn bake(&mut self, progress: &Progress) -> Result<Outcome> {
        let level = self.level;
        ensure!(
            mappings::have_a_file(level),
            "it has no gameplay file to hold the mappings. Put the map's .world file beside it"
        );
        let old = Plan::of(level);
        let has_cells = !old.cells.is_empty();
        let cells = if has_cells { old.cells } else { bake::cells_above_ground(level)? };
        ensure!(!cells.is_empty(), "it has no cells, and no ground to put any above");
        self.fitter.room_for_masks(&cells)?;
        let sight = self.sight(&cells)?;
        let holes_before = if has_cells { self.count_holes(&sight, &old.masks, &progress.part(0.0, 0.08))? } else { 0 };

        let keeps_bits = has_cells && self.fitter.layout.has_unknown_tables;
        let looking = progress.part(0.08, 0.3);
        let bake::Baked { mut masks, buried_cells } = if keeps_bits {
            let warning = "its core may hold further masks that racview cannot find, so each object keeps its bit";
            self.warnings.push(warning.to_owned());
            let mut masks = Masks { of_cells: vec![Mask::NONE; cells.len()], bits: old.masks.bits.clone() };
            let buried_cells = bake::add_to(&sight, &mut masks, self.options.rays, &looking)?;
            bake::Baked { masks, buried_cells }
        } else {
            bake::first_look(&sight, mappings::groups(level), self.options.rays, &looking)?
        };
        if has_cells {
            // No ray was cast from these, so nothing says that what they showed is out of sight.
            for cell in buried_cells {
                for object in (0..masks.bits.len()).filter(|&object| old.masks.shows(cell, object)) {
                    masks.show(cell, object);
                }
            }
        }
        let mut closer = Closer::new(self.options.rays, self.options.min_fill);
        let after = closer.close_all(&sight, &mut masks, Start::Baked, &progress.part(0.3, 1.0))?;
        self.warn_of(&after, cells.len());
        Ok(Outcome {
            plan: Plan { cells, masks, writes_mappings: !keeps_bits },
            holes_before,
            holes_after: after.holes,
        })
    }

    fn reveal(&self, id: ObjectId, cells: &[IVec3], progress: &Progress) -> Result<Outcome> {
        let grid = self.grid()?;
        let mut plan = Plan::of(self.level);
        let object = self.level.ordinal_of(id).with_context(|| format!("the level has no {id}"))?;
        ensure!(self.level.objects[object].bit() != ALWAYS_VISIBLE, "occlusion never hides {id}");
        let cells: Vec<usize> = cells.iter().filter_map(|&cell| grid.index_of(cell)).collect();
        ensure!(!cells.is_empty(), "none of those cells is in the grid");
        let sight = self.sight(&plan.cells)?;
        let holes_before = self.count_holes(&sight, &plan.masks, &progress.part(0.0, 0.5))?;
        for cell in cells {
            plan.masks.show(cell, object);
        }
        let holes_after = self.count_holes(&sight, &plan.masks, &progress.part(0.5, 1.0))?;
        Ok(Outcome { plan, holes_before, holes_after })
    }

    fn close(&self, holes: &[Hole], hole_count: usize) -> Result<Outcome> {
        let grid = self.grid()?;
        let mut plan = Plan::of(self.level);
        for hole in holes {
            let place = grid.index_of(hole.cell).zip(self.level.ordinal_of(hole.object()));
            let (cell, object) = place.with_context(|| format!("the hole of {} is not this level's", hole.object()))?;
            plan.masks.show(cell, object);
        }
        Ok(Outcome { plan, holes_before: hole_count, holes_after: hole_count.saturating_sub(holes.len()) })
    }

    fn warn_of(&mut self, last: &Found, cells: usize) {
        if !last.to_close.is_empty() {
            let holes = count(last.to_close.len(), "hole");
            let size = percent(last.largest);
            self.warnings.push(format!("the last sample still found {holes}; the largest fills {size} of the view"));
        }
        if let Some(reason) = unchecked::too_many_buried(last.buried_cells, cells) {
            self.warnings.push(format!("holes may remain that could not be looked for: {reason}"));
        }
    }
}
