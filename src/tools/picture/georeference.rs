//! What ties a map's pixels to the game's coordinates.

use glam::UVec2;
use serde::Serialize;

use crate::Game;
use crate::view::View;

/// The content of `NAME.map.json`.
#[derive(Serialize)]
pub struct Georeference {
    version: u32,
    game: Option<Game>,
    level: Option<u32>,
    size: [u32; 2],
    top_left: [f64; 2],
    units_per_pixel: f64,
    top_z: f64,
    formula: &'static str,
}

impl Georeference {
    /// Only a picture that is taken straight down with an orthographic camera has one.
    pub fn of(view: &View, size: [u32; 2]) -> Option<Self> {
        let camera = view.camera;
        if camera.eye.truncate() != camera.look_at.truncate() || camera.forward().z >= 0.0 {
            return None;
        }
        let pixels = UVec2::from(size).as_dvec2();
        let units_per_pixel = f64::from(camera.ortho?) / pixels.y;
        let half = pixels / 2.0 * units_per_pixel;
        Some(Self {
            version: 1,
            game: view.game,
            level: view.level,
            size,
            top_left: [f64::from(camera.eye.x) - half.x, f64::from(camera.eye.y) + half.y],
            units_per_pixel,
            top_z: camera.eye.z.into(),
            formula: "x = top_left[0] + column * units_per_pixel, y = top_left[1] - row * units_per_pixel",
        })
    }
}
