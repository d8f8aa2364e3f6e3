//! Whether a camera is under water, and the fog and tint that it sees there.

use glam::{Affine3A, Vec3};

use super::{Form, Liquid};
use crate::Game;
use crate::base::limits::Budget;
use crate::format::collision::{Crossing, is_water};
use crate::format::gameplay::Fog;
use crate::format::mesh::Bounds;
use crate::level::{Level, Shape, Unseen, ground};

/// The game counts a camera this far above the surface as under it.
const SURFACE_SLACK: f32 = 0.04;
/// The faces of mobys that one test looks at. Real classes have about 40 each.
const MAX_MOBY_FACES: usize = 100_000;
const BLUE: [u8; 3] = [24, 48, 144];

/// What replaces the level's fog under water, and the colour that the whole picture is then mixed with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UnderwaterLook {
    pub fog: Fog,
    /// Its alpha is the share of it, where 128 is all.
    pub tint: [u8; 4],
}

/// What it takes to tell whether a point of one level is under water.
#[derive(Clone, Debug)]
pub struct Underwater {
    pub look: UnderwaterLook,
    solids: Vec<Solid>,
}

/// A moby with faces of its own, which can be water or a roof.
#[derive(Clone, Debug)]
struct Solid {
    model: usize,
    chunk: u8,
    matrix: Affine3A,
    /// Around those faces, in world space.
    bounds: Bounds,
}

impl Underwater {
    /// RAC4's look is not known, so it gets that of the first two games. RAC3's surface numbers are not known either.
    pub(super) fn of(level: &Level, liquids: &[Liquid]) -> Option<Self> {
        let fog = match (level.game(), level.number()) {
            (Game::Rac3, _) => return None,
            (Game::Rac1, 5) => Fog { colour: [0, 11, 62], distances: [0.0, 20.0], intensities: [255.0, 26.0] },
            _ => Fog { colour: BLUE, distances: [0.0, 32.0], intensities: [255.0, 48.0] },
        };
        let [red, green, blue] = BLUE;
        Some(Self { look: UnderwaterLook { fog, tint: [red, green, blue, 64] }, solids: solids(level, liquids) })
    }

    /// The look, if the nearest face straight above the camera is water.
    ///
    /// The game changes its mind only as the camera passes through a surface. A free camera can jump, or come in from
    /// the side, and a saved view must show the same picture again. This rule is wrong only below an overhang.
    pub fn look_at(&self, level: &Level, camera: Vec3) -> Option<UnderwaterLook> {
        let (point, lowest) = (camera.truncate(), camera.z - SURFACE_SLACK);
        let chunk = level.chunk_at(camera).unwrap_or(level.main_chunk());
        // Decoding the whole collision reports whatever is wrong with it.
        let mut crossings =
            ground::crossings(&level.lumps, chunk, point, lowest..=f32::MAX, &Budget::default()).unwrap_or_default();
        let is_overhead =
            |solid: &&Solid| solid.chunk == chunk && solid.bounds.contains(camera.with_z(solid.bounds.max.z));
        let faces =
            self.solids.iter().filter(is_overhead).flat_map(|solid| {
                level.models[solid.model].collision.faces.iter().map(move |face| (solid.matrix, face))
            });
        for (matrix, face) in faces.take(MAX_MOBY_FACES) {
            let corners = face.corners.map(|corner| matrix.transform_point3(corner));
            crossings.extend(Crossing::of(corners, face.surface, point));
        }
        let above = crossings.into_iter().filter(|crossing| crossing.height > lowest);
        let nearest = above.min_by(|a, b| a.height.total_cmp(&b.height))?;
        is_water(nearest.surface).then_some(self.look)
    }
}

fn solids(level: &Level, liquids: &[Liquid]) -> Vec<Solid> {
    let class_bounds: Vec<Bounds> = level
        .models
        .iter()
        .map(|model| Bounds::of(model.collision.faces.iter().flat_map(|face| face.corners)))
        .collect();
    let mut solids = Vec::new();
    for moby in level.listed_mobys() {
        let Some(model) = moby.model.filter(|&model| !class_bounds[model].is_empty()) else { continue };
        if moby.shape == Shape::Broken || matches!(moby.unseen, Some(Unseen::AfterMission | Unseen::CrateRank)) {
            continue;
        }
        let mut matrix = moby.matrix;
        // A pool's moby rises and sinks with its water.
        match liquids.iter().find(|liquid| liquid.owner == moby.id).map(|liquid| &liquid.form) {
            Some(Form::Pool(pool)) => matrix.translation.z = pool.height,
            Some(Form::SquarePool(pool)) => matrix.translation.z = pool.height,
            _ => {}
        }
        solids.push(Solid { model, chunk: moby.chunk, matrix, bounds: class_bounds[model].transformed(matrix) });
    }
    solids
}
