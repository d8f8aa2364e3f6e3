//! Which mobys cast shadows, and how large those are.

use std::collections::HashMap;

use super::Scene;
use crate::level::effects::shadow::{Ground, Shadow};
use crate::level::{Kind, Object};
use crate::view::{Culled, Detail, Layer, Shading};

/// Retail levels have a few hundred characters, and all their shadows are worked out anew whenever they move.
const MAX_SHADOWS: usize = 1024;
/// At the game's detail a shadow shrinks to nothing between these distances from the camera.
const SHRINKS_BETWEEN: [f32; 2] = [16.0, 24.0];

impl Scene<'_> {
    /// Whether this object has a shadow wherever it is drawn.
    pub fn casts_shadow(&self, object: &Object) -> bool {
        let view = self.view;
        view.layers.has(Layer::Shadows)
            && view.style.shading == Shading::Game
            && view.occlusion.culled != Culled::Alone
            && self.draft().is_none()
            && self.level.mesh_model(object).is_some_and(|model| !model.shadow.is_empty())
    }

    /// The shadow of every moby that is drawn and has ground below it.
    pub fn shadows(&self) -> Vec<Shadow> {
        let mobys = self.level.of_kind(Kind::Moby).iter();
        let casters = mobys.filter(|moby| self.casts_shadow(moby) && self.hiding(moby).is_empty());
        let (mut shadows, mut poses) = (Vec::new(), HashMap::new());
        for moby in casters.take(MAX_SHADOWS).map(|moby| self.current(moby)) {
            let size = self.shadow_size(&moby);
            if size > 0.0
                && let Some(model) = self.level.mesh_model(&moby)
                && let Some(ground) = Ground::below(self.loaded, &moby)
            {
                let is_solo = self.plays_solo(&moby);
                let pose = poses.entry((moby.model, is_solo)).or_insert_with(|| self.pose(model, is_solo));
                shadows.push(Shadow::cast(&moby, model, pose.as_deref(), ground, size));
            }
        }
        shadows
    }

    fn shadow_size(&self, moby: &Object) -> f32 {
        if self.view.style.detail != Detail::Game {
            return 1.0;
        }
        let [whole, gone] = SHRINKS_BETWEEN;
        ((gone - moby.position().distance(self.view.camera.eye)) / (gone - whole)).clamp(0.0, 1.0)
    }
}
