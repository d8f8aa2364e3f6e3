//! The reflection that some packets of RAC3's and RAC4's ties draw over themselves.

use anyhow::{Context, Result, ensure};
use glam::Vec3;

use crate::format::bytes::{Bytes, QW};
use crate::format::material::{Blend, Material, TIE_MATERIAL_SIZE};
use crate::format::mesh::{Mesh, Vertex};

/// Packet flags. The other pass that has a bit of its own keeps no normals.
pub const HAS_NORMALS: u8 = 0x02;
const IS_MASKED: u8 = 0x08;

/// Some of a tie's faces again, added to the picture with a texture that follows their normals.
#[derive(Clone, Debug, PartialEq)]
pub struct Sheen {
    /// Its vertices have the tint as their `light`. Its parts keep the materials of the faces under them.
    pub mesh: Mesh,
    pub material: Material,
    /// It shows as strongly as the alpha of the texture under it.
    pub is_masked: bool,
}

impl Sheen {
    /// Reads the reflection of one packet, with its vertices and no faces yet.
    pub fn read(block: Bytes, flags: u8, vertices: &[Vertex], materials: &[Material]) -> Result<Self> {
        let mut material = *materials.get(block.u32(0)? / TIE_MATERIAL_SIZE).context("it has no material")?;
        if !matches!(material.blend, Blend::Add(_)) {
            material.blend = Blend::Add(0x80);
        }
        ensure!(
            block.u32(2 * QW)?.saturating_add(block.u32(2 * QW + 4)?) == vertices.len(),
            "it counts other vertices than its packet"
        );
        let light = block.get::<[u32; 4]>(QW)?.map(|channel| channel.min(255) as u16);
        let normals = block.array::<i32>(3 * QW, vertices.len())?.map(unpack_normal);
        let vertices =
            vertices.iter().zip(normals).map(|(vertex, normal)| Vertex { normal, light, ..*vertex }).collect();
        Ok(Self { mesh: Mesh { vertices, parts: Vec::new() }, material, is_masked: flags & IS_MASKED != 0 })
    }

    /// Adds it to the one of `all` that is drawn alike, or else to the list.
    pub fn join(self, all: &mut Vec<Self>) {
        let Some(alike) =
            all.iter_mut().find(|other| (other.material, other.is_masked) == (self.material, self.is_masked))
        else {
            return all.push(self);
        };
        let first = alike.mesh.vertices.len() as u32;
        alike.mesh.vertices.extend(self.mesh.vertices);
        for part in self.mesh.parts {
            let triangles = part.triangles.iter().map(|triangle| triangle.map(|corner| corner + first));
            alike.mesh.triangles_for(part.material).extend(triangles);
        }
    }
}

/// Eleven bits each for x and y, and ten for z.
pub fn unpack_normal(word: i32) -> Vec3 {
    Vec3::new((word << 21 >> 21) as f32 / 1024.0, (word << 10 >> 21) as f32 / 1024.0, (word >> 22) as f32 / 512.0)
}
