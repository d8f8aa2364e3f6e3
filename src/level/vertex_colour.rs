//! The lit colour of one vertex, worked out without a GPU.

use super::lighting::{NEUTRAL, normal_matrix};
use super::{Level, Lighting, Object};
use crate::format::mesh::Vertex;

impl Level {
    /// The lit colour of a vertex of this object's model in the bind pose. The vertex shader does the same.
    pub fn vertex_colour(&self, object: &Object, vertex: &Vertex) -> [u8; 3] {
        let glow = if vertex.light[0] == 1 { object.model.and_then(|model| self.models[model].glow) } else { None };
        let [red, green, blue, _] = match &object.lighting {
            Lighting::None => [NEUTRAL; 4],
            Lighting::Palette(range) => {
                let entries = vertex
                    .light
                    .map(|entry| self.colours[range.clone()].get(usize::from(entry)).copied().unwrap_or_default());
                std::array::from_fn(|channel| {
                    (entries.iter().map(|entry| u16::from(entry[channel])).sum::<u16>() / 4) as u8
                })
            }
            Lighting::PerVertex { ambient, lights } => glow.unwrap_or_else(|| {
                lights.shade(*ambient, (normal_matrix(&object.matrix) * vertex.normal).normalize_or_zero(), 255)
            }),
        };
        [red, green, blue]
    }
}
