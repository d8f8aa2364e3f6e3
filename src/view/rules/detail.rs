//! In what form an object's mesh is drawn: its detail, its fading, and its tint.

use std::collections::BTreeMap;

use super::Scene;
use super::colours::{self, Rgb};
use crate::Game;
use crate::level::{Kind, Model, Object};
use crate::view::{Detail, Layer, Shading};

/// A tint that points an object out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::VariantArray)]
pub enum Mark {
    Selection,
    Hover,
    Culled,
    Added,
    Removed,
    Changed,
    /// Culled although it is in sight. It is outlined and red, so that it stands out among what else is culled.
    Hole,
}

impl Mark {
    /// Whether the object gets the selection's outline.
    pub fn is_outlined(self) -> bool {
        matches!(self, Self::Selection | Self::Hole)
    }

    pub fn colour(self) -> Rgb {
        match self {
            Self::Selection => colours::SELECTION,
            Self::Hover => colours::HOVER,
            Self::Culled => colours::CULLED,
            Self::Added => [60, 230, 110],
            Self::Removed | Self::Hole => [255, 70, 70],
            Self::Changed => [255, 225, 40],
        }
    }
}

/// Opacities run from 0 to 255.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DetailAndFade {
    /// 0 is the highest detail.
    pub lod: u8,
    pub opacity: u8,
    pub billboard_opacity: u8,
    /// Of a moby's chrome and glass, or a tie's sheen.
    pub reflection: u8,
}

impl DetailAndFade {
    pub fn is_invisible(self) -> bool {
        self.opacity == 0 && self.billboard_opacity == 0
    }
}

impl Scene<'_> {
    /// How far ahead of the camera an object's middle is.
    pub fn depth_of(&self, object: &Object) -> f32 {
        (self.current(object).bounds.centre() - self.view.camera.eye).dot(self.view.camera.forward())
    }

    pub fn dress(&self, object: &Object) -> DetailAndFade {
        let Some(model) = self.level.mesh_model(object) else { return DetailAndFade::default() };
        let (layers, style) = (self.view.layers, self.view.style);
        let billboard = if layers.has(Layer::Billboards) { model.billboard } else { None };
        let switch = billboard.map(|(billboard, _)| billboard.distance);
        let mut reflection = f32::from(layers.has(Layer::Reflections) && style.shading == Shading::Game);
        if let Some(least) = self.draft() {
            let camera = self.view.camera;
            let distance = camera.ortho.unwrap_or(object.bounds.centre().distance(camera.eye));
            if object.bounds.radius() < least * distance {
                return DetailAndFade::default();
            }
        }
        let (lod, [opacity, billboard_opacity]) =
            match if self.draft().is_some() { Detail::Lowest } else { style.detail } {
                Detail::Highest => (0, [1.0, 0.0]),
                Detail::Middle => (1, [1.0, 0.0]),
                Detail::Lowest => (2, if switch.is_some() { [0.0, 1.0] } else { [1.0, 0.0] }),
                Detail::Game => {
                    let depth = self.depth_of(object);
                    if object.id.kind == Kind::Moby {
                        // RAC2 gives the mobys that a level places a shorter reach.
                        let is_short = self.level.game() == Game::Rac2 && !object.is_parked_ship();
                        reflection *= ((if is_short { 8.0 } else { 24.0 } - depth) / 16.0).min(1.0);
                    }
                    (self.games_lod(object, model), fade(object, depth, switch, self.level.far_plane))
                }
            };
        let byte = |share: f32| (share.min(1.0) * 255.0).round() as u8;
        DetailAndFade {
            lod,
            opacity: byte(opacity),
            billboard_opacity: byte(billboard_opacity),
            reflection: byte(reflection * opacity.min(1.0)),
        }
    }

    /// The level of detail that the game picks, by the depth of the model's own sphere.
    fn games_lod(&self, object: &Object, model: &Model) -> u8 {
        let (matrix, camera) = (self.moved(object).unwrap_or(object.matrix), self.view.camera);
        let depth = (matrix.transform_point3(model.detail_sphere.truncate()) - camera.eye).dot(camera.forward());
        model.detail_rule.lod(depth, model.detail_sphere.w * matrix.x_axis.length()) as u8
    }

    /// The tinted objects, by ordinal.
    pub fn marks(&self) -> BTreeMap<usize, Mark> {
        let mut marks = self.extras.map(|extras| BTreeMap::clone(&extras.marks)).unwrap_or_default();
        for ordinal in self.selected() {
            if marks.get(&ordinal).is_none_or(|mark| !mark.is_outlined()) {
                marks.insert(ordinal, Mark::Selection);
            }
        }
        marks
    }
}

/// The game's opacity for an object's mesh and for its billboard, which takes over from the depth `switch`.
fn fade(object: &Object, depth: f32, switch: Option<f32>, far_plane: f32) -> [f32; 2] {
    let left = object.draw_distance - depth;
    match (object.id.kind, switch) {
        (Kind::Tfrag, _) => [f32::from(depth - object.bounds.radius() <= far_plane), 0.0],
        (Kind::Tie, _) => [f32::from(left >= 0.0), 0.0],
        (Kind::Shrub, None) => [left / 8.0, 0.0],
        (Kind::Shrub, Some(switch)) if switch > 0.0 && depth < switch + 8.0 => {
            [(switch + 8.0 - depth) / 8.0, (depth - switch) / 8.0]
        }
        (Kind::Shrub, Some(_)) => [0.0, left / 16.0],
        _ => [left / 16.0, 0.0],
    }
}
