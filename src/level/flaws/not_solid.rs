//! Terrain and ties that are drawn where the collision has nothing.

use std::collections::{HashMap, HashSet};

use glam::{IVec3, Vec3};
use rayon::prelude::*;

use super::{Flaw, FlawKind, MAX_EDGES};
use crate::base::groups::Groups;
use crate::format::collision::CELL_SIZE;
use crate::format::material::Blend;
use crate::format::mesh::{Bounds, triangle_area};
use crate::level::ray::{CollisionOptions, CollisionRays, Ray};
use crate::level::{Kind, Level, Object};

/// Collision is simpler than what is drawn, so it counts from this far away.
const SLACK: f32 = 1.0;
/// Smaller triangles are ornament, and so are smaller patches.
const MIN_TRIANGLE: f32 = 0.1;
const MIN_AREA: f32 = 2.0;
/// A face is a floor if its normal rises at least this much.
const FLOOR: f32 = 0.7;
/// Triangles to try in all. A level with more is sampled.
const MAX_TRIANGLES: usize = 8_000_000;

/// The triangles of one object and kind that are not solid.
struct Patch<'a> {
    object: &'a Object,
    kind: FlawKind,
    area: f32,
    is_in_reach: bool,
    normal: Vec3,
    edges: Vec<[Vec3; 2]>,
}

fn cell(point: Vec3) -> IVec3 {
    (point / CELL_SIZE).floor().as_ivec3()
}

pub(super) fn find(level: &Level, rays: &CollisionRays) -> Vec<Flaw> {
    let reach = cells_in_reach(level);
    let around = Bounds::of(reach.iter().flat_map(|&at| [at, at + 1]).map(|at| at.as_vec3() * CELL_SIZE));
    let objects = [Kind::Tfrag, Kind::Tie].into_iter().flat_map(|kind| level.of_kind(kind));
    let objects: Vec<&Object> =
        objects.filter(|object| object.unseen.is_none() && object.bounds.gap(around) == 0.0).collect();
    let step = objects.iter().map(|object| object.triangles).sum::<usize>().div_ceil(MAX_TRIANGLES).max(1);
    let patches: Vec<Patch> =
        objects.par_iter().flat_map_iter(|object| patches(level, object, rays, &reach, step)).collect();

    // A missing floor can span several fragments.
    let (mut groups, mut corners) = (Groups::new(patches.len()), HashMap::new());
    for (number, patch) in patches.iter().enumerate().filter(|(_, patch)| patch.object.id.kind == Kind::Tfrag) {
        for corner in patch.edges.as_flattened() {
            let other =
                *corners.entry((patch.kind, patch.object.chunk, (*corner * 16.0).round().as_ivec3())).or_insert(number);
            groups.join(number, other);
        }
    }
    let flaw = |group: Vec<usize>| {
        let (first, all) = (&patches[group[0]], || group.iter().map(|&number| &patches[number]));
        let area: f32 = all().map(|patch| patch.area).sum();
        let edges = all().flat_map(|patch| patch.edges.iter().copied()).collect();
        (area >= MIN_AREA && all().any(|patch| patch.is_in_reach))
            .then(|| Flaw::new(first.kind, area, first.object.chunk, first.object.id, edges, first.normal))
    };
    groups.split(0..patches.len()).into_iter().filter_map(flaw).collect()
}

/// The cells on and beside walkable collision. Scenery further off is backdrop.
fn cells_in_reach(level: &Level) -> HashSet<IVec3> {
    let floors = level.collision().faces().filter(|(_, face)| face.normal().z >= FLOOR);
    let ground: HashSet<IVec3> =
        floors.flat_map(|(_, face)| face.triangles()).flat_map(|corners| samples(corners, 2.0).map(cell)).collect();
    let steps = || (0..18).map(|i| IVec3::new(i % 3 - 1, i / 3 % 3 - 1, i / 9));
    ground.iter().flat_map(|&at| steps().map(move |step| at + step)).collect()
}

/// Points spread evenly over a triangle, about `spacing` apart.
fn samples([a, b, c]: [Vec3; 3], spacing: f32) -> impl Iterator<Item = Vec3> + Clone {
    let rows = ((2.0 * triangle_area([a, b, c])).sqrt() / spacing).ceil().clamp(1.0, 12.0) as u8;
    let share = move |step: u8| (f32::from(step) + 1.0 / 3.0) / f32::from(rows);
    (0..rows).flat_map(move |i| (0..rows - i).map(move |j| a + (b - a) * share(i) + (c - a) * share(j)))
}

fn patches<'a>(
    level: &Level,
    object: &'a Object,
    rays: &CollisionRays,
    reach: &HashSet<IVec3>,
    step: usize,
) -> Vec<Patch<'a>> {
    let Some((model, mesh)) = level.mesh_model(object).and_then(|model| Some((model, model.lods.first()?))) else {
        return Vec::new();
    };
    let options = CollisionOptions { hero_groups: true, ..CollisionOptions::default() };
    let mut patches = [FlawKind::FloorNotSolid, FlawKind::WallNotSolid].map(|kind| Patch {
        object,
        kind,
        area: 0.0,
        is_in_reach: false,
        normal: Vec3::Z,
        edges: Vec::new(),
    });
    for part in &mesh.parts {
        // Leaves, glass and beams of light are not expected to be solid.
        let is_opaque =
            level.texture_of(model, part.material.paint).is_none_or(|texture| level.textures[texture].picture.opaque);
        if !(part.material.blend == Blend::Opaque || (part.material.blend == Blend::Alpha && is_opaque)) {
            continue;
        }
        for &triangle in part.triangles.iter().step_by(step) {
            let vertices = mesh.corners(triangle);
            let corners = vertices.map(|vertex| object.matrix.transform_point3(vertex.position));
            let area = triangle_area(corners);
            if area < MIN_TRIANGLE {
                continue;
            }
            // Winding means nothing, so the vertices' normals tell a floor from a ceiling.
            let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize();
            let lit_side = object.matrix.transform_vector3(vertices.iter().map(|vertex| vertex.normal).sum());
            let normal = normal * normal.dot(lit_side.try_normalize().unwrap_or(Vec3::Z)).signum();
            let points = samples(corners, 2.0);
            let is_in_reach = points.clone().any(|point| reach.contains(&cell(point)));
            if normal.z <= -FLOOR || !(is_in_reach || (object.id.kind == Kind::Tfrag && normal.z >= FLOOR)) {
                continue;
            }
            let is_solid = |&point: &Vec3| {
                rays.cast(Ray { origin: point + normal * SLACK, direction: -normal, max_distance: 2.0 * SLACK }, &options).is_some()
                    // What is buried under a floor cannot be reached.
                    || rays.cast(Ray::new(point, Vec3::Z), &options).is_some_and(|hit| hit.is_back)
            };
            let share = points.clone().filter(|point| !is_solid(point)).count() as f32 / points.count() as f32;
            if share > 0.0 {
                let patch = &mut patches[usize::from(normal.z < FLOOR)];
                patch.area += area * share * step as f32;
                patch.is_in_reach |= is_in_reach;
                patch.normal = normal;
                if patch.edges.len() < MAX_EDGES {
                    patch.edges.extend([0, 1, 2].map(|i| [corners[i], corners[(i + 1) % 3]]));
                }
            }
        }
    }
    patches.into_iter().filter(|patch| patch.area > 0.0).collect()
}
