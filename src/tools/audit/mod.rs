//! Faults in a level's occlusion data: those that the data shows by itself, and those that rays find.

pub mod data;
mod distances;
pub mod findings;
pub mod html;
mod map;
pub mod mappings;
mod masks;
pub mod raw;
pub mod rays;
pub mod report;
pub mod unchecked;
mod uncovered;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::Game;
use crate::base::progress::Progress;
use crate::level::Level;
use crate::level::ray::RayScene;
pub use data::DataAudit;
pub use findings::Topic;
pub use masks::Masks;
pub use rays::{Hole, RayAudit, RayOptions};

/// All that was found about one level's occlusion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Audit {
    pub game: Game,
    pub number: u32,
    pub name: String,
    /// Why finding no hole would prove nothing, one line for each reason.
    pub unchecked: Vec<String>,
    #[serde(flatten)]
    pub data: DataAudit,
    /// Empty, with no `sampling`, until rays have been cast.
    #[serde(flatten)]
    pub rays: RayAudit,
}

impl Audit {
    /// The quick part. A level with no occlusion has no cells and no findings.
    pub fn of_data(level: &Level) -> Self {
        let (game, number, name) = (level.game(), level.number(), level.name().to_owned());
        Self {
            game,
            number,
            name,
            unchecked: unchecked::reasons(level),
            data: DataAudit::new(level),
            rays: RayAudit::default(),
        }
    }

    /// Adds the slow part, which fails only when cancelled or past a limit.
    pub fn cast_rays(
        &mut self,
        level: &Level,
        scene: &RayScene,
        options: RayOptions,
        progress: &Progress,
    ) -> Result<()> {
        self.rays = RayAudit::new(level, scene, &self.data, options, progress)?;
        if let Some(sampling) = self.rays.sampling {
            self.unchecked = unchecked::reasons(level);
            self.unchecked.extend(unchecked::too_many_buried(sampling.buried_cells, self.data.cells));
        }
        Ok(())
    }
}
