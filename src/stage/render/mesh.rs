//! The one vertex layout of all of a level's meshes.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, MeshVertexAttribute, PrimitiveTopology, VertexFormat};
use bevy::prelude::*;

const WORDS: MeshVertexAttribute = MeshVertexAttribute::new("Words", 0x7261_6301, VertexFormat::Uint32x4);
const MORE_WORDS: MeshVertexAttribute = MeshVertexAttribute::new("MoreWords", 0x7261_6302, VertexFormat::Uint32x2);
/// Bevy packs a vertex's attributes in the order of their numbers.
pub(super) const VERTEX_FORMATS: [VertexFormat; 3] = [Mesh::ATTRIBUTE_POSITION.format, WORDS.format, MORE_WORDS.format];

/// Each shader says what the words hold. Bevy copies a mesh one attribute of one vertex at a time, so few are quick.
#[derive(Clone, Copy, Default)]
pub(in crate::stage) struct Vertex {
    pub position: Vec3,
    pub words: [u32; 4],
    pub more_words: [u32; 2],
}

pub(in crate::stage) fn triangles(vertices: &[Vertex], indices: Vec<u32>) -> Mesh {
    build(PrimitiveTopology::TriangleList, vertices, indices)
}

pub(in crate::stage) fn lines(vertices: &[Vertex], indices: Vec<u32>) -> Mesh {
    build(PrimitiveTopology::LineList, vertices, indices)
}

/// Each four vertices are a strip of two triangles.
pub(in crate::stage) fn quads(vertices: &[Vertex]) -> Mesh {
    let firsts = (0..vertices.len() as u32).step_by(4);
    triangles(vertices, firsts.flat_map(|first| [0, 1, 2, 2, 1, 3].map(|corner| first + corner)).collect())
}

fn build(topology: PrimitiveTopology, vertices: &[Vertex], indices: Vec<u32>) -> Mesh {
    use bevy::mesh::VertexAttributeValues::{Float32x3, Uint32x2, Uint32x4};
    let indices = match u16::try_from(vertices.len()) {
        Ok(_) => Indices::U16(indices.into_iter().map(|index| index as u16).collect()),
        Err(_) => Indices::U32(indices),
    };
    Mesh::new(topology, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_POSITION,
            Float32x3(vertices.iter().map(|vertex| vertex.position.into()).collect()),
        )
        .with_inserted_attribute(WORDS, Uint32x4(vertices.iter().map(|vertex| vertex.words).collect()))
        .with_inserted_attribute(MORE_WORDS, Uint32x2(vertices.iter().map(|vertex| vertex.more_words).collect()))
        .with_inserted_indices(indices)
}
