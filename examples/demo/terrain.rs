//! Turns the land into fragments and collision, by surface nets.

use std::collections::HashMap;

use glam::{IVec3, Vec2, Vec3, ivec3, vec3};
use racview::internal::format::mesh::triangle_area;
use racview_pack::collision::ORDINARY;
use racview_pack::{Collision, Face, Fragment, Mesh, Triangle, Vertex};
use rayon::prelude::*;

use crate::land::{self, FLOOR, Land};
use crate::shapes::projected;
use crate::textures::Tex;

/// RAC4's surfaces.
const NOT_WALKABLE: u8 = 0x08;
const SWIMMABLE: u8 = 0x00;

/// Even steps between two places, and ever longer ones on both sides of them.
fn axis(from: f32, to: f32, step: f32, outer_steps: i32) -> Vec<f32> {
    let count = ((to - from) / step) as i32;
    let beyond = |steps: i32| (1..=steps).map(|i| (step * 1.3f32.powi(i)).min(22.0)).sum::<f32>();
    let place = |i: i32| from + step * i.clamp(0, count) as f32 - beyond(-i) + beyond(i - count);
    (-outer_steps..=count + outer_steps).map(place).collect()
}

/// One quad for each edge of the lattice that crosses the surface, counter-clockwise from the air.
fn quads(rock: impl Fn(Vec3) -> f32 + Sync, axes: &[Vec<f32>; 3]) -> Vec<[Vec3; 4]> {
    let size = IVec3::from_array(axes.each_ref().map(|axis| axis.len() as i32));
    let point = |at: IVec3| Vec3::from_array([0, 1, 2].map(|axis| axes[axis][at[axis] as usize]));
    let node = |i: i32| ivec3(i % size.x, i / size.x % size.y, i / (size.x * size.y));
    let depths: Vec<f32> = (0..size.element_product()).into_par_iter().map(|i| rock(point(node(i)))).collect();
    let depth = |at: IVec3| depths[(at.x + size.x * (at.y + size.y * at.z)) as usize];

    let (mut crossings, mut rings) = (HashMap::<IVec3, Vec<Vec3>>::new(), Vec::new());
    for (from, axis) in (0..size.element_product()).flat_map(|i| (0..3).map(move |axis| (node(i), axis))) {
        let [along, u, v] = [0, 1, 2].map(|turn| IVec3::AXES[(axis + turn) % 3]);
        let to = from + along;
        if to[axis] == size[axis] || (depth(from) > 0.0) == (depth(to) > 0.0) {
            continue;
        }
        let crossing = point(from).lerp(point(to), depth(from) / (depth(from) - depth(to)));
        let mut ring = [from - u - v, from - v, from, from - u];
        for cell in ring {
            crossings.entry(cell).or_default().push(crossing);
        }
        if depth(to) > 0.0 {
            ring.reverse();
        }
        rings.push(ring);
    }
    let middle = |cell: IVec3| mean(&crossings[&cell]);
    let is_inside = |cell: &IVec3| cell.min_element() >= 0 && cell.cmplt(size - 1).all();
    rings.into_iter().filter(|ring| ring.iter().all(is_inside)).map(|ring| ring.map(middle)).collect()
}

fn facing([a, b, c, d]: [Vec3; 4]) -> Vec3 {
    (c - a).cross(d - b).normalize_or(Vec3::Z)
}

/// The box whose vertices become one. Boxes grow with the distance from the streets; next to them there are none.
fn cluster(point: Vec3) -> Option<(u8, IVec3)> {
    let flat = point.truncate();
    let distance =
        land::outside_canyon(flat).max(110.0 - 0.7 * flat.element_sum()).min(land::outside(&land::TUNNELS, flat) + 6.0);
    let is_high = point.z > FLOOR + 24.0;
    let (tier, size) = match distance {
        56.0.. => (2, vec3(15.0, 15.0, 5.7)),
        30.0.. if !is_high => (1, vec3(7.8, 7.8, 3.8)),
        13.0.. => (0, vec3(5.2, 5.2, 3.8)),
        _ => return None,
    };
    Some((tier, (point / size).floor().as_ivec3()))
}

/// On a coarse lattice, positions compress better.
fn mean(points: &[Vec3]) -> Vec3 {
    (points.iter().sum::<Vec3>() / points.len() as f32 * 16.0).round() / 16.0
}

pub fn fragments(land: &Land) -> Vec<Fragment> {
    let axes = [axis(30.0, 290.0, 2.6, 14), axis(60.0, 284.0, 2.6, 14), axis(FLOOR - 4.9, FLOOR + 64.0, 1.9, 0)];
    let quads = quads(|point| land.rock(point), &axes);
    let mut clusters = HashMap::<_, Vec<Vec3>>::new();
    for &point in quads.as_flattened() {
        if let Some(key) = cluster(point) {
            clusters.entry(key).or_default().push(point);
        }
    }
    let merged = |point: Vec3| cluster(point).map_or(point, |key| mean(&clusters[&key]));
    let pieces: Vec<Mesh> = quads.into_par_iter().map(|corners| textured(land, corners.map(merged))).collect();
    cut(pieces.into_iter().collect())
}

/// Some of the corners may have become one.
fn textured(land: &Land, corners: [Vec3; 4]) -> Mesh {
    let (normal, middle) = (facing(corners), mean(&corners));
    let flat = middle.truncate();
    let is_street = land::outside(&[land::HARBOUR, land::OLD_TOWN, land::WORKS], flat) < -1.0
        || land::outside(&land::TUNNELS, flat) < 0.0;
    let tex = match normal.z {
        0.97.. if is_street && land::outside_water(flat) > 2.0 && middle.z < FLOOR + 13.0 => Tex::Paving,
        0.78.. => Tex::Sand,
        _ => Tex::Rock,
    };
    let plane = if tex == Tex::Rock && normal.z > -0.8 { normal.with_z(0.0) } else { Vec3::Z };
    let vertex = |position| Vertex {
        position,
        normal: land.normal(position, 1.3),
        uv: projected(position, plane, tex),
        ..Vertex::default()
    };
    let mut mesh = Mesh::default();
    mesh.push_quad(tex.material(), corners.map(vertex));
    mesh.triangles.retain(|triangle| triangle_area(triangle.corners.map(|corner| corner.position)) > 0.0);
    mesh
}

/// Cuts a mesh into fragments, bringing each one's texture coordinates into the format's range.
pub fn cut(mut mesh: Mesh) -> Vec<Fragment> {
    let (size, count) = (mesh.bounds().size(), mesh.triangles.len());
    if count > 170 || (size.max_element() > 63.0 && count > 2) {
        let axis = size.max_position();
        let along = |triangle: &Triangle| triangle.corners[0].position[axis] + triangle.corners[2].position[axis];
        mesh.triangles.sort_by(|a, b| along(a).total_cmp(&along(b)));
        let upper = Mesh { triangles: mesh.triangles.split_off((count / 4).max(1) * 2) };
        let (lower, upper) = rayon::join(|| cut(mesh), || cut(upper));
        return [lower, upper].concat();
    }
    let middle = |triangle: &Triangle| triangle.corners[0].uv;
    let mut origins: Vec<Vec2> = Vec::new();
    for triangle in &mut mesh.triangles {
        let fits =
            |origin: &Vec2| triangle.corners.iter().all(|corner| (corner.uv - *origin - 2.0).abs().max_element() < 5.9);
        let origin = origins.iter().copied().find(fits).unwrap_or_else(|| {
            origins.push(middle(triangle).round() - 2.0);
            origins[origins.len() - 1]
        });
        for corner in &mut triangle.corners {
            corner.uv = ((corner.uv - origin) * 256.0).round() / 256.0;
        }
    }
    Fragment::split(mesh)
}

/// A coarser surface, wherever a player could get to.
pub fn collision(land: &Land) -> Collision {
    let axes = [axis(20.0, 300.0, 4.0, 0), axis(40.0, 296.0, 4.0, 0), axis(FLOOR - 5.0, FLOOR + 66.0, 3.0, 0)];
    // It stands off the cliffs, which keeps a camera out of the finer rock that is drawn.
    let padded = |point: Vec3| {
        [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y]
            .map(|side| land.rock(point + side))
            .into_iter()
            .fold(f32::MIN, f32::max)
    };
    let is_near = |point: Vec2| land::outside_canyon(point).min(land::outside(&land::TUNNELS, point)) < 14.0;
    let mut faces = Vec::new();
    for corners in quads(padded, &axes).into_iter().filter(|corners| is_near(corners[0].truncate())) {
        let is_level = facing(corners).z >= 0.7;
        faces.push(Face { corners: corners.into(), surface: if is_level { ORDINARY } else { NOT_WALKABLE } });
        // The water's surface is a face too, by which the view under water is told.
        if is_level && corners.iter().any(|corner| corner.z < land::WATER) {
            faces.push(Face { corners: corners.map(|corner| corner.with_z(land::WATER)).into(), surface: SWIMMABLE });
        }
    }
    Collision { faces, ..Collision::default() }
}
