//! The grid from above, as SVG, with north (+Y) up.

use std::collections::BTreeMap;
use std::fmt::Write;

use glam::{IVec2, Vec2, Vec3};

use crate::format::occlusion::{CELL_SIZE, Grid};

/// Dark to bright, and readable without colour vision.
pub(super) const RAMP: [&str; 8] =
    ["#2d2a63", "#33488f", "#2c6b9a", "#218d93", "#2fad7c", "#72c95b", "#bfdd3a", "#fde93b"];

/// Each column of cells gets the colour of its greatest value; `marks` are numbered from 1. Also gives the values that
/// the ends of the ramp stand for. A value of 0 is grey.
pub(super) fn draw(grid: &Grid, values: &[usize], marks: &[Vec3]) -> (String, [usize; 2]) {
    let mut columns: BTreeMap<[i32; 2], usize> = BTreeMap::new();
    for (cell, &value) in grid.cells.iter().zip(values) {
        let greatest = columns.entry([cell.at.x, cell.at.y]).or_default();
        *greatest = value.max(*greatest);
    }
    let most = columns.values().copied().max().unwrap_or(0);
    let least = columns.values().copied().filter(|&value| value > 0).min().unwrap_or(0);
    let shade = |value: usize| ((value + 1).saturating_sub(least.max(1)) * RAMP.len()).div_ceil(most + 1 - least);
    let places = || columns.keys().map(|&place| IVec2::from(place));
    let (low, high) = (places().fold(IVec2::MAX, IVec2::min), places().fold(IVec2::ZERO, IVec2::max) + 1);
    let size = (high - low).as_vec2();
    let unit = size.max_element() / 40.0;

    let mut paths = vec![String::new(); 1 + RAMP.len()];
    for (&[x, y], &value) in &columns {
        let _ = write!(paths[shade(value)], "M{} {}h1v1h-1z", x - low.x, high.y - 1 - y);
    }
    let colours = ["#c9ccd4"].into_iter().chain(RAMP);
    let squares: String =
        colours.zip(paths).map(|(colour, path)| format!("<path fill=\"{colour}\" d=\"{path}\"/>")).collect();
    let mark = |(index, point): (usize, &Vec3)| {
        let Vec2 { x, y } = Vec2::new(point.x / CELL_SIZE - low.x as f32, high.y as f32 - point.y / CELL_SIZE);
        format!(
            "<circle cx=\"{x}\" cy=\"{y}\" r=\"{unit}\" stroke-width=\"{}\"/><text x=\"{x}\" y=\"{y}\">{}</text>",
            unit / 6.0,
            index + 1
        )
    };
    let marks: String = marks.iter().enumerate().rev().map(mark).collect();
    let (corner, view) = (-1.5 * unit, size + 3.0 * unit);
    let svg = format!(
        "<svg role=\"img\" viewBox=\"{corner} {corner} {} {}\" font-size=\"{}\">{squares}{marks}</svg>",
        view.x,
        view.y,
        1.3 * unit
    );
    (svg, [least, most])
}
