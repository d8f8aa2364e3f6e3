//! Objects that vanish by their draw distance while they are still large. That blinks as a hole does.

use glam::Vec3;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::format::occlusion::{Grid, cell_bounds};
use crate::level::viewpoint::Viewpoint;
use crate::level::{Kind, Level, Object, ObjectId};

/// Of the picture's height.
const MIN_HEIGHT: f32 = 0.04;
/// The largest are listed.
const MAX_LISTED: usize = 500;

/// An object whose draw distance ends while it still looks large.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShortDistance {
    pub object: ObjectId,
    pub draw_distance: f32,
    /// Its share of the picture's height at that distance.
    pub height: f32,
    /// In the nearest cell that shows it and is too far away.
    pub camera: Viewpoint,
}

pub fn find(level: &Level, grid: &Grid) -> Vec<ShortDistance> {
    // The game's view is about as high as it is deep.
    let height = |object: &Object| object.bounds.size().max_element() / object.draw_distance;
    let objects = [Kind::Tie, Kind::Moby].into_iter().flat_map(|kind| level.of_kind(kind));
    let mut large: Vec<&Object> = objects
        .filter(|object| object.triangles > 0 && object.unseen.is_none() && height(object) >= MIN_HEIGHT)
        .collect();
    large.sort_by(|a, b| height(b).total_cmp(&height(a)));

    let around = level.playable_bounds().corners();
    large.retain(|object| around.iter().any(|corner| corner.distance(object.bounds.centre()) > object.draw_distance));
    large.truncate(MAX_LISTED);
    let short = |object: &&Object| {
        let centre = object.bounds.centre();
        let distance = |at| Vec3::distance(cell_bounds(at).centre(), centre);
        let beyond = grid
            .cells
            .iter()
            .filter(|cell| grid.masks[cell.mask].shows(object.bit()) && distance(cell.at) > object.draw_distance);
        let cell = beyond.min_by(|a, b| distance(a.at).total_cmp(&distance(b.at)))?;
        let camera = Viewpoint::from_cell(cell.at, centre);
        Some(ShortDistance {
            object: object.id,
            draw_distance: object.draw_distance,
            height: height(object).min(1.0),
            camera,
        })
    };
    large.par_iter().filter_map(short).collect()
}
