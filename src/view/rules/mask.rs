//! Which mask a view applies.

use glam::Vec3;

use crate::OutsideRule;
use crate::level::Level;
use crate::level::visibility::{ChosenMask, MaskSource};
use crate::view::View;

/// All that decides the mask, besides the camera's position.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MaskChoice {
    frozen_at: Option<Vec3>,
    outside: OutsideRule,
    came_from: Option<Vec3>,
}

impl MaskChoice {
    pub fn of(view: &View) -> Self {
        let occlusion = &view.occlusion;
        Self { frozen_at: occlusion.frozen_at, outside: occlusion.outside, came_from: occlusion.came_from }
    }

    /// The mask of the cell that holds the camera, or the frozen position. In no cell, the outside rule decides.
    pub fn mask_for(&self, level: &Level, camera: Vec3) -> ChosenMask {
        let position = self.frozen_at.unwrap_or(camera);
        let chosen = level.mask_at(position, self.outside, None);
        if chosen.source == MaskSource::Everything
            && let Some(earlier) = self.came_from
        {
            let previous = level.mask_at(earlier, self.outside, None);
            if previous.is_remembered() {
                return level.mask_at(position, self.outside, Some(&previous.mask));
            }
        }
        chosen
    }
}

/// The mask that the game would use for a view's standpoint.
pub fn active_mask(level: &Level, view: &View) -> ChosenMask {
    MaskChoice::of(view).mask_for(level, view.camera.eye)
}
