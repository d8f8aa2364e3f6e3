//! Flaws that the collision shows by itself, in how its faces meet along their edges.

use std::collections::HashMap;

use glam::{IVec3, Vec3};
use rayon::prelude::*;

use super::{Flaw, FlawKind};
use crate::base::groups::Groups;
use crate::base::id::{Kind, ObjectId};
use crate::format::collision::{Face, UNITS};
use crate::format::mesh::triangle_area;
use crate::level::Level;
use crate::level::ray::{CollisionOptions, CollisionRays, Ray};

const WIDEST_CRACK: f32 = 0.5;
/// A narrower gap is only the rounding of a point that lies on an edge.
const NARROWEST_CRACK: f32 = 0.004;
/// An edge is closed off if its face passes through another within this distance.
const DEEPEST_OVERLAP: f32 = 2.0;
/// The side of the cubes in which nearby edges are looked up.
const BUCKET: f32 = 2.0;
/// Bounds the work where a hostile level piles up edges.
const MAX_IN_A_BUCKET: usize = 64;

/// One side of one face, going counter-clockwise.
#[derive(Clone, Copy)]
struct Edge {
    face: usize,
    from: Vec3,
    to: Vec3,
}

/// What lies beyond an edge that only one face has.
#[derive(Clone, Copy, PartialEq)]
enum Beyond {
    Solid,
    Nothing,
    Gap { width: f32, to_edge: usize },
}

/// The faces of one chunk.
struct Shell<'a> {
    chunk: u8,
    faces: &'a [Face],
    /// The index of its first face among all the level's.
    first_face: usize,
    rays: &'a CollisionRays,
}

pub(super) fn find(level: &Level, rays: &CollisionRays) -> Vec<Flaw> {
    let (mut flaws, mut first_face) = (Vec::new(), 0);
    for (chunk, collision) in &level.collision().chunks {
        let shell = Shell { chunk: *chunk, faces: &collision.faces, first_face, rays };
        let mut edges: Vec<Edge> = (0..shell.faces.len()).flat_map(|face| shell.edges_of(face)).collect();
        edges.par_sort_by_cached_key(Edge::key);
        let meetings: Vec<&[Edge]> = edges.chunk_by(|a, b| a.key() == b.key()).collect();
        let lone: Vec<Edge> = meetings.iter().filter(|edges| edges.len() == 1).map(|edges| edges[0]).collect();
        flaws.extend(shell.flipped(&meetings));
        flaws.extend(shell.open(&lone));
        first_face += shell.faces.len();
    }
    flaws
}

fn exact(point: Vec3) -> [i32; 3] {
    (point * UNITS).round().as_ivec3().to_array()
}

fn bucket(point: Vec3) -> IVec3 {
    (point / BUCKET).floor().as_ivec3()
}

impl Edge {
    /// The same for both directions.
    fn key(&self) -> [[i32; 3]; 2] {
        let (from, to) = (exact(self.from), exact(self.to));
        [from.min(to), from.max(to)]
    }

    fn length(self) -> f32 {
        self.from.distance(self.to)
    }

    fn direction(self) -> Vec3 {
        (self.to - self.from).normalize_or_zero()
    }

    fn nearest_to(self, point: Vec3) -> Vec3 {
        self.from + self.direction() * (point - self.from).dot(self.direction()).clamp(0.0, self.length())
    }
}

impl Shell<'_> {
    fn edges_of(&self, face: usize) -> impl Iterator<Item = Edge> + use<> {
        let (corners, has_area) = (self.faces[face].corners, self.area(face) > 0.0);
        (0..4)
            .map(move |i| Edge { face, from: corners[i], to: corners[(i + 1) % 4] })
            .filter(move |edge| has_area && edge.from != edge.to)
    }

    fn area(&self, face: usize) -> f32 {
        self.faces[face].triangles().map(triangle_area).sum()
    }

    fn flaw(&self, kind: FlawKind, size: f32, edges: &[Edge]) -> Flaw {
        let face = edges.iter().map(|edge| edge.face).min().unwrap_or_default();
        let facing = self.faces[face].normal() * if kind == FlawKind::FlippedFace { -1.0 } else { 1.0 };
        let lines = edges.iter().map(|edge| [edge.from, edge.to]).collect();
        Flaw::new(kind, size, self.chunk, ObjectId::new(Kind::Collision, self.first_face + face), lines, facing)
    }

    /// Two faces that agree run along their common edge in opposite directions. Patches of faces that agree are
    /// flipped if they are smaller than a patch that they disagree with, which is not flipped itself.
    fn flipped(&self, meetings: &[&[Edge]]) -> Vec<Flaw> {
        let mut patches = Groups::new(self.faces.len());
        let mut conflicts = Vec::new();
        for meeting in meetings {
            match meeting {
                [a, b] if a.from == b.to => patches.join(a.face, b.face),
                // A face that is stored twice, with two types, is no conflict.
                [a, b] if self.faces[a.face].corners != self.faces[b.face].corners => conflicts.push([a.face, b.face]),
                _ => {}
            }
        }
        let mut rivals: HashMap<usize, Vec<usize>> = HashMap::new();
        for faces in conflicts {
            let [a, b] = faces.map(|face| patches.root(face));
            rivals.entry(a).or_default().push(b);
            rivals.entry(b).or_default().push(a);
        }
        let area = |patch: &[usize]| patch.iter().map(|&face| self.area(face)).sum::<f32>();
        let mut disputed: Vec<(f32, Vec<usize>)> = Vec::new();
        for patch in patches.split(0..self.faces.len()).into_iter().filter(|patch| rivals.contains_key(&patch[0])) {
            disputed.push((area(&patch), patch));
        }
        disputed.sort_by(|a, b| b.0.total_cmp(&a.0));

        let (mut is_flipped, mut flaws) = (HashMap::new(), Vec::new());
        for (area, patch) in disputed {
            let verdict = rivals[&patch[0]].iter().any(|rival| is_flipped.get(rival) == Some(&false));
            is_flipped.insert(patch[0], verdict);
            if verdict {
                let edges: Vec<Edge> = patch.iter().flat_map(|&face| self.edges_of(face)).collect();
                flaws.push(self.flaw(FlawKind::FlippedFace, area, &edges));
            }
        }
        flaws
    }

    fn open(&self, lone: &[Edge]) -> Vec<Flaw> {
        let mut buckets: HashMap<IVec3, Vec<usize>> = HashMap::new();
        for (number, edge) in lone.iter().enumerate() {
            let steps = (edge.length() / WIDEST_CRACK).ceil().min(256.0);
            for step in 0..=steps as u16 {
                let others = buckets.entry(bucket(edge.from.lerp(edge.to, f32::from(step) / steps))).or_default();
                if others.last() != Some(&number) && others.len() < MAX_IN_A_BUCKET {
                    others.push(number);
                }
            }
        }
        let beyond: Vec<Beyond> = lone.par_iter().map(|&edge| self.beyond(edge, lone, &buckets)).collect();

        let mut at_corner: HashMap<[i32; 3], Vec<usize>> = HashMap::new();
        for number in (0..lone.len()).filter(|&number| beyond[number] != Beyond::Solid) {
            for corner in [lone[number].from, lone[number].to] {
                at_corner.entry(exact(corner)).or_default().push(number);
            }
        }
        // The short edges at a crack's ends belong to it.
        let mut is_crack: Vec<bool> = beyond.iter().map(|beyond| matches!(beyond, Beyond::Gap { .. })).collect();
        for meeting in
            at_corner.values().filter(|meeting| meeting.iter().any(|&edge| matches!(beyond[edge], Beyond::Gap { .. })))
        {
            for &edge in meeting {
                is_crack[edge] |= lone[edge].length() <= WIDEST_CRACK;
            }
        }
        let mut groups = Groups::new(lone.len());
        for meeting in at_corner.values() {
            for kind in [true, false] {
                let alike: Vec<usize> = meeting.iter().copied().filter(|&edge| is_crack[edge] == kind).collect();
                for pair in alike.windows(2) {
                    groups.join(pair[0], pair[1]);
                }
            }
        }
        for (edge, &beyond) in beyond.iter().enumerate() {
            if let Beyond::Gap { to_edge, .. } = beyond
                && is_crack[to_edge]
            {
                groups.join(edge, to_edge);
            }
        }

        let flaw = |group: Vec<usize>| {
            let edges: Vec<Edge> = group.iter().map(|&edge| lone[edge]).collect();
            let width = |&edge: &usize| if let Beyond::Gap { width, .. } = beyond[edge] { Some(width) } else { None };
            match group.iter().filter_map(width).reduce(f32::max) {
                Some(gap) => {
                    let sides: f32 =
                        group.iter().filter(|edge| width(edge).is_some()).map(|&edge| lone[edge].length()).sum();
                    Flaw {
                        gap: Some((gap * 1000.0).round() / 1000.0),
                        ..self.flaw(FlawKind::Crack, sides / 2.0, &edges)
                    }
                }
                None => self.flaw(FlawKind::OpenEdge, edges.iter().map(|edge| edge.length()).sum(), &edges),
            }
        };
        groups.split((0..lone.len()).filter(|&edge| beyond[edge] != Beyond::Solid)).into_iter().map(flaw).collect()
    }

    /// The worst of three points along an edge.
    fn beyond(&self, edge: Edge, lone: &[Edge], buckets: &HashMap<IVec3, Vec<usize>>) -> Beyond {
        let normal = self.faces[edge.face].normal();
        let outward = edge.direction().cross(normal);
        let options = CollisionOptions { chunk: Some(self.chunk), ..CollisionOptions::default() };
        let meets_another = |origin: Vec3, direction: Vec3, max_distance: f32| {
            let hit = self.rays.cast(Ray { origin, direction, max_distance }, &options);
            hit.is_some_and(|hit| hit.id.index != self.first_face + edge.face)
        };
        let at = |point: Vec3| {
            let past = point + outward * NARROWEST_CRACK;
            if meets_another(past + normal * 0.01, -normal, 0.02)
                || meets_another(past + normal * 0.002, -outward, 0.03)
            {
                return Beyond::Solid;
            }
            if let Some(gap) = nearest_facing_edge(edge, point, outward, lone, buckets) {
                return gap;
            }
            if meets_another(past + normal * 0.002, -outward, DEEPEST_OVERLAP) {
                Beyond::Solid
            } else {
                Beyond::Nothing
            }
        };
        let found = [0.21, 0.52, 0.79].map(|share| at(edge.from.lerp(edge.to, share)));
        let count = |wanted: Beyond| found.iter().filter(|&&beyond| beyond == wanted).count();
        let width = |beyond: &Beyond| if let Beyond::Gap { width, .. } = beyond { *width } else { 0.0 };
        match found.into_iter().max_by(|a, b| width(a).total_cmp(&width(b))) {
            Some(gap @ Beyond::Gap { .. }) if count(Beyond::Nothing) < 2 => gap,
            _ if count(Beyond::Nothing) > 0 => Beyond::Nothing,
            _ => Beyond::Solid,
        }
    }
}

/// The other side of a crack: a lone edge close by that runs the other way, and is not behind this one.
fn nearest_facing_edge(
    edge: Edge,
    point: Vec3,
    outward: Vec3,
    lone: &[Edge],
    buckets: &HashMap<IVec3, Vec<usize>>,
) -> Option<Beyond> {
    let mut best: Option<(f32, usize)> = None;
    let corners = crate::format::mesh::Bounds::around(point, Vec3::splat(1.5 * WIDEST_CRACK)).corners();
    for &number in corners.iter().filter_map(|&corner| buckets.get(&bucket(corner))).flatten() {
        let other = lone[number];
        let step = other.nearest_to(point) - point;
        let width = step.length();
        let faces_it = other.face != edge.face
            && other.direction().dot(edge.direction()) < -0.9
            && step.dot(outward) >= -0.1 * width;
        let is_across = step.dot(edge.direction()).abs() <= 0.5 * width;
        if faces_it && is_across && width <= best.map_or(WIDEST_CRACK, |(least, _)| least) {
            best = Some((width, number));
        }
    }
    best.map(|(width, to_edge)| if width < NARROWEST_CRACK { Beyond::Solid } else { Beyond::Gap { width, to_edge } })
}
