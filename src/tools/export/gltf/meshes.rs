//! A model's geometry, written once however many objects use it.

use anyhow::Result;
use glam::{Affine3A, Vec3, Vec4};
use gltf::json::mesh::Semantic;
use gltf::json::{Accessor, Index};

use super::axes;
use super::document::{Attributes, Document};
use crate::format::material::Material;
use crate::format::mesh::{Mesh, Vertex};

/// What a primitive needs, but for its material and any vertex colours.
pub struct Geometry {
    /// The vertices, in the order that they were written.
    pub vertices: Vec<Vertex>,
    pub attributes: Attributes,
    pub parts: Vec<(Material, Index<Accessor>)>,
}

/// Whether a moby's pose is baked into its mesh, or left to a skeleton.
#[derive(Clone, Copy)]
pub enum Posing<'a> {
    /// Fixed in the pose that these skinning matrices give.
    Posed(&'a [Affine3A]),
    /// Bound to this many joints.
    Skinned(usize),
}

impl Geometry {
    /// `mesh` must have a triangle.
    pub fn new(document: &mut Document, mesh: &Mesh, posing: Posing) -> Result<Self> {
        let (mut vertices, mut parts) = (Vec::with_capacity(mesh.vertices.len()), Vec::new());
        // A mesh also holds the vertices of its other levels of detail.
        let mut places = vec![None; mesh.vertices.len()];
        for part in mesh.parts.iter().filter(|part| !part.triangles.is_empty()) {
            let mut place = |index: u32| {
                *places[index as usize].get_or_insert_with(|| {
                    vertices.push(posed(mesh.vertices[index as usize], posing));
                    vertices.len() as u32 - 1
                })
            };
            let triangles: Vec<[u32; 3]> =
                part.triangles.iter().map(|&triangle| outwards(mesh, triangle).map(&mut place)).collect();
            parts.push((part.material, document.indices(triangles.as_flattened())?));
        }
        let each = || vertices.iter();
        let normals: Vec<_> = each().map(|vertex| axes::vector(vertex.normal.normalize_or(Vec3::Z))).collect();
        let mut attributes = vec![
            document.positions(each().map(|vertex| vertex.position))?,
            document.attribute(Semantic::Normals, &normals)?,
            document.attribute(Semantic::TexCoords(0), &each().map(|vertex| vertex.uv).collect::<Vec<_>>())?,
        ];
        if let Posing::Skinned(count) = posing {
            let (joints, weights): (Vec<_>, Vec<_>) = each().map(|vertex| influences(vertex, count)).unzip();
            attributes.push(document.attribute(Semantic::Joints(0), &joints)?);
            attributes.push(document.attribute(Semantic::Weights(0), &weights)?);
        }
        Ok(Self { vertices, attributes, parts })
    }
}

fn posed(vertex: Vertex, posing: Posing) -> Vertex {
    let Posing::Posed(skin @ [_, ..]) = posing else { return vertex };
    let matrix = vertex.skin(skin);
    Vertex {
        position: matrix.transform_point3(vertex.position),
        normal: matrix.transform_vector3(vertex.normal),
        ..vertex
    }
}

/// Stored winding is arbitrary, and a face that is wound against its normals is lit from the wrong side.
fn outwards(mesh: &Mesh, [i, j, k]: [u32; 3]) -> [u32; 3] {
    let [a, b, c] = mesh.corners([i, j, k]);
    let facing = (b.position - a.position).cross(c.position - a.position).dot(a.normal + b.normal + c.normal);
    if facing < 0.0 { [i, k, j] } else { [i, j, k] }
}

/// glTF wants each joint once, and weights that add up to 1.
fn influences(vertex: &Vertex, joint_count: usize) -> ([u8; 4], Vec4) {
    let (mut joints, mut weights, mut used) = ([0; 4], Vec4::ZERO, 0);
    for (joint, weight) in vertex.joints.into_iter().zip(vertex.weights) {
        if weight > 0 && usize::from(joint) < joint_count {
            let slot = joints[..used].iter().position(|&earlier| earlier == joint).unwrap_or(used);
            joints[slot] = joint;
            used = used.max(slot + 1);
            weights[slot] += f32::from(weight);
        }
    }
    (joints, if used == 0 { Vec4::X } else { weights / weights.element_sum() })
}

/// Vertex colours in glTF are linear and stop at 1, which `full` stands for here.
pub fn linear_colour([red, green, blue]: [u8; 3], full: f32, alpha: f32) -> [u16; 4] {
    let linear = |channel: u8| (f32::from(channel) / full).powf(2.2);
    [linear(red), linear(green), linear(blue), alpha].map(|value| (value.min(1.0) * 65535.0).round() as u16)
}
