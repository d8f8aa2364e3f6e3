//! Faults in a level's occlusion data: those that the data shows by itself, and those that rays find.

pub mod data;
mod distances;
pub mod findings;
pub mod html;
mod map;
pub mod mappings;
pub mod raw;
pub mod rays;
pub mod report;
mod uncovered;

use anyhow::Result;
use serde::Serialize;

use crate::Game;
use crate::base::progress::Progress;
use crate::level::Level;
use crate::level::ray::RayScene;
pub use data::DataAudit;
pub use findings::{Finding, Section, Topic};
pub use rays::{Hole, RayAudit, RayOptions};
pub use uncovered::Uncovered;

/// All that was found about one level's occlusion.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Audit {
    pub game: Game,
    pub number: u32,
    pub name: String,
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
        Self { game, number, name, data: DataAudit::new(level), rays: RayAudit::default() }
    }

    /// Adds the slow part, which fails only when cancelled or past a limit.
    pub fn cast_rays(
        &mut self,
        level: &Level,
        scene: &RayScene,
        options: RayOptions,
        progress: &Progress,
    ) -> Result<()> {
        self.rays = RayAudit::new(level, scene, &self.data, options, rays::Depth::Full, progress)?;
        Ok(())
    }

    /// Only finds the holes: their sizes are guesses, and waste is not looked for.
    pub fn find_holes(
        &mut self,
        level: &Level,
        scene: &RayScene,
        options: RayOptions,
        progress: &Progress,
    ) -> Result<()> {
        self.rays = RayAudit::new(level, scene, &self.data, options, rays::Depth::HolesOnly, progress)?;
        Ok(())
    }
}
