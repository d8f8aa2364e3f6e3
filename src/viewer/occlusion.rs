//! Each frame, finds the camera's mask and, if that has changed, hides what the game would not draw.

use bevy::prelude::*;

use super::{Session, ViewerSystems};
use crate::OutsideRule;
use crate::analysis::bits::Changes;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Last, (|mut session: ResMut<Session>| session.cull()).in_set(ViewerSystems::Cull));
}

impl Session {
    pub fn cull(&mut self) {
        let Some(stage) = &mut self.stage else { return };
        let (level, before) = (&stage.loaded.level, stage.shown.active.mask);
        stage.shown.update(level, &self.view);
        if stage.shown.active.mask != before {
            (stage.earlier_mask, stage.changes) = (Some(before), None);
        }
        if self.view.occlusion.outside != OutsideRule::Game {
            self.view.occlusion.came_from = None;
        } else if stage.shown.active.is_remembered() {
            self.view.occlusion.came_from = Some(self.view.standpoint());
        }
    }

    /// What the last step into another mask changed. It is worked out only when a panel asks.
    pub fn last_step(&mut self) -> Option<&Changes> {
        let stage = self.stage.as_mut()?;
        let before = stage.earlier_mask?;
        Some(
            stage
                .changes
                .get_or_insert_with(|| Changes::between(&stage.loaded.level, &before, &stage.shown.active.mask)),
        )
    }
}
