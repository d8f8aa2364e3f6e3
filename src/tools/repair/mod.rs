//! Changes a level's occlusion, in memory and then in a copy of its source. Nothing else of the level changes.

pub mod bake;
mod container;
mod copy;
mod core_data;
mod image;
pub mod levels;
mod map_files;
mod mappings;

use anyhow::{Context, Result, bail, ensure};
use glam::IVec3;
use serde::Serialize;

use crate::base::progress::Progress;
use crate::format::occlusion::{ALWAYS_VISIBLE, EMPTY_CELL, Grid, MASK_BITS, Mask, cells_beside};
use crate::format::write;
use crate::level::bits::BitTable;
use crate::level::ray::RayScene;
use crate::level::{Level, ObjectId};
use crate::tools::audit::rays::usual_density;
use crate::tools::audit::{Audit, Hole, RayOptions};
use crate::tools::repair::bake::{Bake, Baked};
pub use copy::SourceCopy;
use core_data::CoreLayout;

/// How often the result gets the usual audit. Between two, the holes that it finds are closed.
const MAX_AUDITS: usize = 4;

/// What to do to a level's occlusion.
#[derive(Clone, Debug, PartialEq)]
pub enum Method {
    /// Closes holes, and hides nothing that was shown.
    Repair,
    /// Makes the masks and the mappings anew.
    Bake,
    /// Shows one object from these cells.
    Reveal { object: ObjectId, cells: Vec<IVec3> },
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct EditOptions {
    pub bake: Bake,
    /// The grid may take more of the console's memory than it did.
    pub may_grow: bool,
}

/// The measures of a level's occlusion that an edit changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Figures {
    pub cells: usize,
    pub masks: usize,
    /// Of the grid.
    pub bytes: usize,
    /// What the default audit finds.
    pub holes: usize,
    /// What the mean cell shows of terrain, ties and mobys. With no cells, all of it.
    pub mean_triangles: usize,
}

/// A changed level.
pub struct Edit {
    pub level: Level,
    pub before: Figures,
    pub after: Figures,
    /// What the user should know about the result.
    pub warnings: Vec<String>,
}

/// New occlusion, before it is fitted into the level.
struct Plan {
    cells: Vec<IVec3>,
    masks: Vec<Mask>,
    /// For each piece of scenery, if the mappings are to be written.
    bits: Option<Vec<u16>>,
}

impl Plan {
    fn of(grid: &Grid) -> Self {
        let (cells, masks) = grid.cells.iter().map(|cell| (cell.at, grid.masks[cell.mask])).unzip();
        Self { cells, masks, bits: None }
    }
}

pub fn edit(level: &Level, method: &Method, options: EditOptions, progress: &Progress) -> Result<Edit> {
    ensure!(level.lumps.class_kind.is_none(), "a class file has no occlusion");
    let mut editor = Editor { level, options, progress, layout: CoreLayout::read(&level.lumps)?, warnings: Vec::new() };
    let (before, holes) = measure(level, progress)?;
    let plan = match (method, &level.occlusion) {
        (Method::Bake, _) => editor.bake()?,
        (Method::Repair, Some(occlusion)) => editor.repair(&occlusion.grid, &holes)?,
        (Method::Reveal { object, cells }, Some(occlusion)) => editor.reveal(&occlusion.grid, *object, cells)?,
        (_, None) => {
            let warnings =
                vec!["it has no occlusion, so it hides nothing and is left as it is. `bake` makes some".to_owned()];
            return Ok(Edit { level: Level::from_lumps(level.lumps.clone())?, before, after: before, warnings });
        }
    };
    let mut edited = editor.apply(level, plan)?;
    let is_meant_to_be_whole = !matches!(method, Method::Reveal { .. });
    if *method == Method::Bake || (is_meant_to_be_whole && !holes.is_empty()) {
        let missed = editor.search_hard(&edited)?;
        edited = editor.close(edited, &missed)?;
    }
    let (mut after, mut holes) = measure(&edited, progress)?;
    for _ in 1..MAX_AUDITS {
        if holes.is_empty() || !is_meant_to_be_whole {
            break;
        }
        edited = editor.close(edited, &holes)?;
        (after, holes) = measure(&edited, progress)?;
    }
    Ok(Edit { level: edited, before, after, warnings: editor.warnings })
}

fn measure(level: &Level, progress: &Progress) -> Result<(Figures, Vec<Hole>)> {
    let mut audit = Audit::of_data(level);
    if level.occlusion.is_none() {
        return Ok((
            Figures { mean_triangles: BitTable::new(level).cost(&Mask::ALL).triangles, ..Figures::default() },
            Vec::new(),
        ));
    }
    audit.find_holes(level, &RayScene::new(level), RayOptions::default(), progress)?;
    let figures = Figures {
        cells: audit.data.cells,
        masks: audit.data.masks,
        bytes: CoreLayout::read(&level.lumps)?.grid_size,
        holes: audit.rays.hole_count,
        mean_triangles: audit.data.mean_cell.triangles,
    };
    Ok((figures, audit.rays.holes))
}

struct Editor<'a> {
    level: &'a Level,
    options: EditOptions,
    progress: &'a Progress,
    layout: CoreLayout,
    warnings: Vec<String>,
}

impl Editor<'_> {
    fn repair(&mut self, grid: &Grid, holes: &[Hole]) -> Result<Plan> {
        let (level, mut plan) = (self.level, Plan::of(grid));
        if mappings::need_mending(level) {
            // What has no usable record is always visible, and must stay so.
            plan.bits = Some(level.scenery().iter().map(|object| object.bit()).collect());
        }
        let missing = bake::missing_floor_cells(level, grid)?;
        let with_missing = [&plan.cells[..], &missing].concat();
        // New cells must not crowd out the masks of the old ones.
        if self.room_for_masks(&with_missing).is_ok_and(|room| room >= grid.masks.len().div_ceil(2)) {
            // The game shows there what the cells beside do.
            let beside = |&cell: &IVec3| {
                cells_beside(cell)
                    .filter_map(|at| grid.find(at))
                    .fold(Mask::NONE, |all, cell| all.union(&grid.masks[cell.mask]))
            };
            plan.masks.extend(missing.iter().map(beside));
            plan.cells = with_missing;
        } else if !missing.is_empty() {
            self.warnings.push(format!(
                "{} cells for ground that has none do not fit, and are left out. --grow makes room",
                missing.len()
            ));
        }
        for hole in holes {
            if let Some((cell, object)) = grid.index_of(hole.cell).zip(level.object(hole.object())) {
                plan.masks[cell].set(object.bit());
            }
        }
        // Masks with no hole are left exactly as they are.
        let first = if holes.is_empty() { grid.cells.len() } else { 0 };
        if first < plan.cells.len() {
            self.options.bake.add_to(
                level,
                &plan.cells[first..],
                &mut plan.masks[first..],
                grid.cells.len() - first,
                self.progress,
            )?;
        }
        Ok(plan)
    }

    fn bake(&mut self) -> Result<Plan> {
        let level = self.level;
        ensure!(
            mappings::have_a_file(level),
            "it has no gameplay file to hold the mappings. Put the map's .world file beside it"
        );
        let cells = match &level.occlusion {
            Some(occlusion) => occlusion.grid.cells.iter().map(|cell| cell.at).collect(),
            None => bake::camera_space(level)?,
        };
        ensure!(!cells.is_empty(), "it has no cells, and no ground to put any above");
        if level.occlusion.is_none() {
            self.options.may_grow = true;
        }
        self.room_for_masks(&cells)?;
        if self.layout.has_unknown_tables && level.occlusion.is_some() {
            self.warnings.push(
                "its core may hold further masks that racview cannot find, so each object keeps its bit".to_owned(),
            );
            let mut masks = vec![Mask::NONE; cells.len()];
            self.options.bake.add_to(level, &cells, &mut masks, 0, self.progress)?;
            return Ok(Plan { cells, masks, bits: None });
        }
        let Baked { masks, bits } = self.options.bake.anew(level, &cells, mappings::groups(level), self.progress)?;
        Ok(Plan { cells, masks, bits: Some(bits) })
    }

    fn reveal(&self, grid: &Grid, id: ObjectId, cells: &[IVec3]) -> Result<Plan> {
        let object = self.level.object(id).with_context(|| format!("the level has no {id}"))?;
        ensure!(object.bit() != ALWAYS_VISIBLE, "occlusion never hides {id}");
        let cells: Vec<usize> = cells.iter().filter_map(|&cell| grid.index_of(cell)).collect();
        ensure!(!cells.is_empty(), "none of those cells is in the grid");
        let mut plan = Plan::of(grid);
        cells.into_iter().for_each(|cell| plan.masks[cell].set(object.bit()));
        Ok(plan)
    }

    /// The holes that new masks still have. They are few, so an audit can spend all its rays on the likely places.
    fn search_hard(&self, level: &Level) -> Result<Vec<Hole>> {
        let (mut audit, Bake { seed, density }) = (Audit::of_data(level), self.options.bake);
        // Four times the usual for a large level, and eight times for a small one, which can afford it.
        let usual = usual_density(audit.data.cells);
        let density = density * usual * (4.0 + usual);
        audit.find_holes(
            level,
            &RayScene::new(level),
            RayOptions { seed: !seed, density: Some(density) },
            self.progress,
        )?;
        Ok(audit.rays.holes)
    }

    /// Shows each hole's object from its cell and from those beside it, since a hole seldom ends at a cell's border.
    fn close(&mut self, level: Level, holes: &[Hole]) -> Result<Level> {
        let Some(occlusion) = level.occlusion.as_ref().filter(|_| !holes.is_empty()) else { return Ok(level) };
        // Setting a bit in a shared mask makes no new mask, so it still fits.
        let mut grid = occlusion.grid.clone();
        for hole in holes {
            let bit = level.object(hole.object()).map_or(ALWAYS_VISIBLE, |object| object.bit());
            for cell in cells_beside(hole.cell).chain([hole.cell]) {
                if let Some(cell) = grid.find(cell) {
                    grid.masks[cell.mask].set(bit);
                }
            }
        }
        self.layout = CoreLayout::read(&level.lumps)?;
        self.apply(&level, Plan::of(&grid))
    }

    /// How many masks a grid of these cells can have.
    fn room_for_masks(&self, cells: &[IVec3]) -> Result<usize> {
        let tree = write::occlusion::tree_size(cells).context("the cells do not fit the game's limits")?;
        let most = usize::from(EMPTY_CELL);
        match self.layout.room.len().saturating_sub(tree) / size_of::<Mask>() {
            _ if self.options.may_grow => Ok(most),
            0 => bail!(
                "the cells alone need {tree} bytes, and the old grid has room for {}. --grow makes more",
                self.layout.room.len()
            ),
            room => Ok(room.min(most)),
        }
    }

    fn apply(&mut self, level: &Level, mut plan: Plan) -> Result<Level> {
        let old_bits: Vec<u16> = level.scenery().iter().map(|object| object.bit()).collect();
        let bits = plan.bits.as_ref().unwrap_or(&old_bits);
        let mut triangles = [0; MASK_BITS];
        level
            .scenery()
            .iter()
            .zip(bits)
            .for_each(|(object, &bit)| triangles[usize::from(bit)] += object.triangles as u64);
        triangles[usize::from(ALWAYS_VISIBLE)] = 0;
        bake::merge_masks(&plan.cells, &mut plan.masks, &triangles, self.room_for_masks(&plan.cells)?);

        let mut lumps = level.lumps.clone();
        if *bits != old_bits {
            self.layout.translate_tables(&mut lumps, &old_bits, bits);
        }
        let old = level.occlusion.as_ref().map(|occlusion| Plan::of(&occlusion.grid));
        if old.is_none_or(|old| old.cells != plan.cells || old.masks != plan.masks) {
            let cells = plan.cells.iter().copied().zip(plan.masks.iter().copied()).collect();
            let grown = self
                .layout
                .write_grid(&mut lumps, &write::occlusion::Occlusion { cells, octants: None }.unpadded_grid()?)?;
            if grown > 0 {
                self.warnings.push(format!(
                    "the level takes {grown} more bytes of the console's memory, and the game never checks that it fits"
                ));
            }
        }
        if let Some(bits) = &plan.bits {
            mappings::Records::new(level, bits).write_to_lumps(&mut lumps)?;
        }
        let edited = Level::from_lumps(lumps)?;
        let has_its_bit =
            edited.scenery().iter().zip(bits).all(|(object, &bit)| [bit, ALWAYS_VISIBLE].contains(&object.bit()));
        ensure!(edited.occlusion.is_some() && has_its_bit, "the new occlusion does not read back as it was written");
        Ok(edited)
    }
}
