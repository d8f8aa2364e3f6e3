//! The table from which the scene shader slides terrain and ties towards their next level of detail.
//!
//! A model's part of it opens with the centre of its sphere. A vertex that slides names its entry, counted from there.

use bevy::prelude::*;

use crate::format::mesh::Vertex;
use crate::level::{DetailRule, Model, Morphs};

/// A vertex has 22 bits for its entry.
const MAX_ENTRIES: usize = 1 << 22;

/// What a model adds to the table, which is nothing unless it slides. Whole numbers are exact in a float.
pub fn entries(model: &Model) -> Vec<Vec4> {
    let mut entries = vec![model.detail_sphere.with_w(f32::from(matches!(model.morphs, Morphs::Terrain(_))))];
    match &model.morphs {
        Morphs::None => {}
        Morphs::Terrain(morphs) => entries.extend(morphs.iter().map(|morph| {
            let [first, second] = morph.parents;
            morph.position.extend(u32::from_le_bytes([first, second, morph.tier, 0]) as f32)
        })),
        Morphs::Tie(lods) => {
            for (lod, morphs) in (0..2).zip(lods) {
                entries.extend(morphs.iter().map(|morph| {
                    let [first, second] = morph.slots.unwrap_or([u8::MAX; 2]);
                    morph.shift.extend(u32::from_le_bytes([first, second, lod, 0]) as f32)
                }));
            }
        }
    }
    if entries.len() == 1 { Vec::new() } else { entries }
}

/// The entry of vertex `index` of one level of detail, or 0 if it stays where it is.
pub fn entry_of(model: &Model, lod: usize, index: usize, vertex: &Vertex) -> u32 {
    let within = match &model.morphs {
        Morphs::Terrain(morphs) => {
            let position = usize::from(vertex.light[0]);
            morphs.get(position).filter(|morph| morph.tier != 0).map(|_| position)
        }
        // The lowest detail has none to slide towards.
        Morphs::Tie(lods) if lod < 2 => {
            let morph = lods.get(lod).and_then(|morphs| morphs.get(index)).filter(|&&morph| morph != default());
            morph.map(|_| lods[..lod].iter().map(Vec::len).sum::<usize>() + index)
        }
        _ => None,
    };
    within.map(|within| within + 1).filter(|&entry| entry < MAX_ENTRIES).unwrap_or(0) as u32
}

/// The depths at which the first slide starts, at which it ends and the second starts, and at which that ends.
pub fn depths(model: &Model) -> [f32; 3] {
    let depths = match model.detail_rule {
        DetailRule::Terrain { base } => [2.0 * base, 4.0 * base, 6.0 * base],
        DetailRule::Tie { near, middle, far } => [near, middle, far],
        DetailRule::Fixed(_) | DetailRule::Moby { .. } => [0.0; 3],
    };
    if crate::base::limits::is_sane(depths.into()) { depths } else { [0.0; 3] }
}
