//! Joins triangles into strips, and strips into packets.

use std::collections::HashMap;
use std::hash::Hash;

use anyhow::Result;

use super::mesh::{Triangle, Vertex, distinct};
use racview::internal::format::material::Material;

/// Short enough for any packet to hold one.
const LONGEST: usize = 24;

#[derive(Clone)]
pub struct Strip<V> {
    pub material: Material,
    /// Three or an even number, as in retail terrain. The first triangle keeps its winding, the second is reversed.
    pub vertices: Vec<V>,
}

/// Corners that `store` makes equal are one vertex. Strips come grouped by material.
pub fn join<'a, V: Copy + Eq + Hash>(
    triangles: impl IntoIterator<Item = &'a Triangle>,
    mut store: impl FnMut(&Vertex) -> Result<V>,
) -> Result<Vec<Strip<V>>> {
    let mut stored = Vec::new();
    for Triangle { material, corners: [a, b, c] } in triangles {
        stored.push((*material, [store(a)?, store(b)?, store(c)?]));
    }
    let mut strips = Vec::new();
    for material in distinct(stored.iter().map(|(material, _)| *material)) {
        let faces = stored.iter().filter(|(own, [a, b, c])| *own == material && a != b && b != c && a != c);
        let faces: Vec<_> = faces.map(|(_, corners)| *corners).collect();
        strips.extend(join_faces(&faces).into_iter().map(|vertices| Strip { material, vertices }));
    }
    Ok(strips)
}

fn join_faces<V: Copy + Eq + Hash>(faces: &[[V; 3]]) -> Vec<Vec<V>> {
    let turns = |[a, b, c]: [V; 3]| [[a, b, c], [b, c, a], [c, a, b]];
    let mut across: HashMap<(V, V), Vec<(usize, V)>> = HashMap::new();
    for (number, &face) in faces.iter().enumerate() {
        for [from, to, opposite] in turns(face) {
            across.entry((from, to)).or_default().push((number, opposite));
        }
    }
    let mut taken = vec![false; faces.len()];
    let mut strips = Vec::new();
    for (first, &face) in faces.iter().enumerate() {
        if taken[first] {
            continue;
        }
        let grow = |start: [V; 3]| {
            let (mut strip, mut members) = (start.to_vec(), vec![first]);
            while strip.len() < LONGEST {
                let (p, q) = (strip[strip.len() - 2], strip[strip.len() - 1]);
                let mut candidates =
                    across.get(&if strip.len() % 2 == 0 { (p, q) } else { (q, p) }).into_iter().flatten();
                let Some(&(number, next)) = candidates.find(|(number, _)| !taken[*number] && !members.contains(number))
                else {
                    break;
                };
                strip.push(next);
                members.push(number);
            }
            if strip.len() > 3 && strip.len() % 2 == 1 {
                strip.pop();
                members.pop();
            }
            (strip, members)
        };
        let (strip, members) =
            turns(face).map(grow).into_iter().max_by_key(|(strip, _)| strip.len()).unwrap_or_default();
        for number in members {
            taken[number] = true;
        }
        strips.push(strip);
    }
    strips
}

/// Cuts the strips into runs that are each as long as `fits` allows.
pub fn packets<V>(mut strips: &[Strip<V>], fits: impl Fn(&[Strip<V>]) -> bool) -> Vec<&[Strip<V>]> {
    let mut packets = Vec::new();
    while !strips.is_empty() {
        let count = (2..=strips.len()).take_while(|&count| fits(&strips[..count])).last().unwrap_or(1);
        let (packet, rest) = strips.split_at(count);
        packets.push(packet);
        strips = rest;
    }
    packets
}

pub fn by_material<V>(strips: &[Strip<V>]) -> impl Iterator<Item = &[Strip<V>]> {
    strips.chunk_by(|a, b| a.material == b.material)
}

pub fn vertices<V: Copy>(strips: &[Strip<V>]) -> impl Iterator<Item = V> {
    strips.iter().flat_map(|strip| strip.vertices.iter().copied())
}

pub fn triangle_count<V>(strips: &[Strip<V>]) -> usize {
    strips.iter().map(|strip| strip.vertices.len() - 2).sum()
}

/// Quadwords of a tie's or a shrub's output buffer: a tag takes one and a vertex three.
pub fn output_size<V>(strips: &[Strip<V>], material_size: usize) -> usize {
    material_size * by_material(strips).count() + strips.iter().map(|strip| 1 + 3 * strip.vertices.len()).sum::<usize>()
}
