//! The file that ties a map's pixels to the game's coordinates.

use std::path::{Path, PathBuf};

use anyhow::Result;
use glam::UVec2;
use serde_json::{Value, json};

use crate::platform::output::OutputFile;
use crate::view::View;

/// Writes `NAME.map.json` beside the picture `NAME.png`, if that is a map.
pub fn write_beside(picture: &Path, view: &View, size: [u32; 2], inputs: &[PathBuf]) -> Result<Option<PathBuf>> {
    let Some(value) = georeference(view, size) else { return Ok(None) };
    let path = picture.with_extension("map.json");
    OutputFile::create(&path, inputs)?.finish_with(format!("{value:#}\n").as_bytes())?;
    Ok(Some(path))
}

/// For a picture taken straight down with an orthographic camera.
fn georeference(view: &View, size: [u32; 2]) -> Option<Value> {
    let camera = view.camera;
    let looks_straight_down = camera.eye.truncate() == camera.look_at.truncate() && camera.forward().z < 0.0;
    if !looks_straight_down {
        return None;
    }
    let height = camera.ortho?;
    let pixels = UVec2::from(size).as_dvec2();
    let units_per_pixel = f64::from(height) / pixels.y;
    let half = pixels / 2.0 * units_per_pixel;
    Some(json!({
        "version": 1,
        "game": view.game,
        "level": view.level,
        "size": size,
        "top_left": [f64::from(camera.eye.x) - half.x, f64::from(camera.eye.y) + half.y],
        "units_per_pixel": units_per_pixel,
        "top_z": camera.eye.z,
        "formula": "x = top_left[0] + column * units_per_pixel, y = top_left[1] - row * units_per_pixel",
    }))
}
