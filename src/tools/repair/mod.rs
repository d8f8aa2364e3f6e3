//! Changes a level's occlusion, in memory and then in a copy of its source. Nothing else of the level changes.

pub mod bake;
mod closing;
mod container;
mod copy;
mod core_data;
mod editor;
mod fitting;
mod focus;
mod image;
pub mod levels;
mod map_files;
mod mappings;
pub mod patch;

use anyhow::{Result, bail, ensure};
use glam::IVec3;
use serde::Serialize;

use crate::base::phrases::count;
use crate::base::progress::Progress;
use crate::format::occlusion::Mask;
use crate::level::bits::BitTable;
use crate::level::ray::RayScene;
use crate::level::{Level, ObjectId};
use crate::tools::audit::{Hole, RayOptions, unchecked};
pub use copy::SourceCopy;
use core_data::CoreLayout;
use editor::Editor;

/// What to do to a level's occlusion.
#[derive(Clone, Debug, PartialEq)]
pub enum Method {
    /// Closes holes, and hides nothing that was shown.
    Repair,
    /// Makes the masks and the mappings anew.
    Bake,
    /// Shows one object from some cells.
    Reveal {
        /// What to show.
        object: ObjectId,
        /// Where to show it from. Those that the grid lacks are passed over.
        cells: Vec<IVec3>,
    },
    /// Closes some of the holes that an audit found. It casts no ray, so it is quick.
    Close {
        /// The holes to close, each once.
        holes: Vec<Hole>,
        /// How many of the audit's holes were still open. The figures count down from this.
        hole_count: usize,
    },
}

/// How an edit looks for holes, and what it may cost.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct EditOptions {
    /// The audit whose holes are closed first. Other samples follow it.
    pub rays: RayOptions,
    /// A repair leaves the holes that fill less of the view than this, from 0 to 1.
    pub min_fill: f32,
    /// The grid may take more of the console's memory than it did.
    pub may_grow: bool,
}

/// The measures of a level's occlusion that an edit changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Figures {
    /// The number of cells in the grid.
    pub cells: usize,
    /// The number of masks that they share.
    pub masks: usize,
    /// The size of the grid.
    pub bytes: usize,
    /// Before an edit, what its audit finds. After a repair or a bake, what a sample finds that closed nothing.
    pub holes: usize,
    /// What the mean cell shows of terrain, ties and mobys. With no cells, all of it.
    pub mean_triangles: usize,
}

impl Figures {
    fn of(level: &Level, holes: usize) -> Result<Self> {
        let bits = BitTable::new(level);
        let Some(grid) = level.occlusion.as_ref().map(|occlusion| &occlusion.grid) else {
            return Ok(Self { mean_triangles: bits.cost(&Mask::ALL).triangles, ..Self::default() });
        };
        let costs = bits.mask_costs(level);
        let total: u64 = grid.cells.iter().map(|cell| costs[cell.mask].triangles as u64).sum();
        Ok(Self {
            cells: grid.cells.len(),
            masks: grid.masks.len(),
            bytes: CoreLayout::read(&level.lumps)?.grid_size,
            holes,
            mean_triangles: (total / grid.cells.len().max(1) as u64) as usize,
        })
    }

    /// How many more triangles the mean cell shows than it did `before`, in percent to two places. It can be negative.
    pub fn cost_percent(&self, before: &Self) -> f64 {
        let added = self.mean_triangles as f64 - before.mean_triangles as f64;
        (10_000.0 * added / before.mean_triangles.max(1) as f64).round() / 100.0
    }

    /// The cost as a sentence, such as "The mean cell shows 0.45% more triangles."
    pub fn cost_sentence(&self, before: &Self) -> String {
        match self.cost_percent(before) {
            0.0 => format!("The mean cell still shows {}.", count(self.mean_triangles, "triangle")),
            more @ 0.0.. => format!("The mean cell shows {more}% more triangles."),
            fewer => format!("The mean cell shows {}% fewer triangles.", -fewer),
        }
    }
}

/// A changed level.
pub struct Edit {
    /// The level with its new occlusion.
    pub level: Level,
    /// The figures of the level that was given.
    pub before: Figures,
    /// The figures of the new one.
    pub after: Figures,
    /// What the user should know about the result.
    pub warnings: Vec<String>,
}

impl Edit {
    /// A level with no occlusion, left as it is.
    fn unchanged(level: &Level) -> Result<Self> {
        let figures = Figures::of(level, 0)?;
        let warnings = match unchecked::reasons(level).first() {
            Some(reason) => vec![format!("it is left as it is, and was not checked: {reason}")],
            None => vec!["it has no occlusion, so it hides nothing and is left as it is. `bake` makes some".to_owned()],
        };
        Ok(Self { level: Level::from_lumps(level.lumps.clone())?, before: figures, after: figures, warnings })
    }
}

/// Makes a new level in memory. The progress only moves forwards.
pub fn edit(level: &Level, method: &Method, options: EditOptions, progress: &Progress) -> Result<Edit> {
    ensure!(level.lumps.class_kind.is_none(), "a class file has no occlusion");
    if level.occlusion.is_none() && *method != Method::Bake {
        if let Some(reason) = unchecked::reasons(level).first() {
            bail!("its occlusion cannot be checked: {reason}");
        }
        return Edit::unchanged(level);
    }
    Editor::new(level, &RayScene::new(level), options)?.run(method, progress)
}
