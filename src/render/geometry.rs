//! Every mesh of a level in one vertex buffer and one index buffer. Instances share them.

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::Gpu;
use super::pipelines::Stage;
use super::textures::Slot;
use crate::Level;
use crate::format::material::{Blend, Material, Paint};
use crate::format::mesh::{self, Mesh};
use crate::format::shrub::Billboard;
use crate::level::{Kind, Model};

// The flags of `Vertex::material`, as the scene shader reads them.
const IGNORES_ALPHA: u32 = 1 << 16;
const ADDS: u32 = 1 << 17;
const GLOWS: u32 = 1 << 18;
const REFLECTS: u32 = 1 << 19;

/// The material is part of the vertex, so that parts with different textures of one size are one draw.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Vertex {
    position: Vec3,
    uv: Vec2,
    normal: [i8; 4],
    light: [u16; 4],
    material: u32,
    joints: [u8; 4],
    weights: [u16; 4],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cover {
    Opaque,
    /// Drawn twice, on either side of the alpha reference.
    Blended,
    /// Never writes depth.
    Layered,
}

#[derive(Clone, Copy)]
pub(super) struct Part {
    pub cover: Cover,
    pub binding: u16,
    pub first_index: u32,
    pub index_count: u32,
}

pub(super) struct DrawnMesh {
    /// The games draw terrain, ties, shrubs, billboards and mobys, in that order.
    pub order: (Kind, Stage),
    pub parts: Vec<Part>,
    pub base_vertex: i32,
}

/// Places in [`Geometry::meshes`].
#[derive(Default)]
pub(super) struct ModelMeshes {
    pub lods: Vec<u32>,
    /// High and low detail, and whether it is worn.
    pub bangles: Vec<([u32; 2], bool)>,
    pub metal: Option<u32>,
    pub billboard: Option<u32>,
}

pub(super) struct Geometry {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    /// In disc order, which is therefore the order of blending.
    pub meshes: Vec<DrawnMesh>,
    pub models: Vec<ModelMeshes>,
    pub sky: Vec<u32>,
}

struct Prepared {
    order: (Kind, Stage),
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    parts: Vec<Part>,
}

enum Wanted<'a> {
    Surface(&'a Model, &'a Mesh),
    Metal(&'a Model),
    Billboard(Billboard, usize),
    Sky(&'a Mesh),
}

impl Geometry {
    pub fn upload(gpu: &Gpu, level: &Level, slots: &[Slot]) -> Result<Self> {
        let mut wanted = Vec::new();
        let mut want = |mesh| {
            wanted.push(mesh);
            wanted.len() as u32 - 1
        };
        let mut models = Vec::new();
        for model in &level.models {
            let lods = model.lods.iter().map(|mesh| want(Wanted::Surface(model, mesh))).collect();
            let mut bangles = Vec::new();
            for bangle in &model.bangles {
                let high = want(Wanted::Surface(model, &bangle.high));
                let low = if bangle.low.parts.is_empty() { high } else { want(Wanted::Surface(model, &bangle.low)) };
                bangles.push(([high, low], bangle.is_worn));
            }
            let metal = (!model.metal.parts.is_empty()).then(|| want(Wanted::Metal(model)));
            let billboard = model.billboard.map(|(billboard, texture)| want(Wanted::Billboard(billboard, texture)));
            models.push(ModelMeshes { lods, bangles, metal, billboard });
        }
        let sky = level.sky.iter().map(|shell| want(Wanted::Sky(&shell.mesh))).collect();

        let prepared: Vec<_> = wanted.par_iter().map(|wanted| wanted.prepare(level, slots)).collect();
        let vertices = gpu.buffer(prepared.iter().map(|mesh| &mesh.vertices[..]), wgpu::BufferUsages::VERTEX)?;
        let indices = gpu.buffer(prepared.iter().map(|mesh| &mesh.indices[..]), wgpu::BufferUsages::INDEX)?;
        let (mut meshes, mut base_vertex, mut first_index) = (Vec::new(), 0, 0);
        for mut mesh in prepared {
            mesh.parts.iter_mut().for_each(|part| part.first_index += first_index);
            meshes.push(DrawnMesh { order: mesh.order, parts: mesh.parts, base_vertex });
            base_vertex += mesh.vertices.len() as i32;
            first_index += mesh.indices.len() as u32;
        }
        Ok(Self { vertices, indices, meshes, models, sky })
    }
}

/// How one part of a mesh is painted.
#[derive(Clone, Copy)]
struct Coat {
    cover: Cover,
    binding: u16,
    material: u32,
}

impl Wanted<'_> {
    fn prepare(&self, level: &Level, slots: &[Slot]) -> Prepared {
        let coat = |material: Material, texture: Option<usize>, plain: Slot| {
            let slot = texture.map_or(plain, |texture| slots[texture]);
            let is_opaque = texture.is_none_or(|texture| level.textures[texture].picture.opaque);
            let (cover, flags) = match material.blend {
                Blend::Alpha => (if is_opaque { Cover::Opaque } else { Cover::Blended }, 0),
                Blend::Opaque => (Cover::Opaque, IGNORES_ALPHA),
                Blend::Add(strength) => (Cover::Layered, ADDS | IGNORES_ALPHA | u32::from(strength) << 8),
                Blend::AddByAlpha => (Cover::Layered, ADDS | 0x80 << 8),
            };
            Coat { cover, binding: slot.binding(material.clamp), material: flags | u32::from(slot.layer) }
        };
        match *self {
            Self::Surface(model, mesh) => {
                let plain = if level.lumps.class_kind.is_some() { Slot::CLAY } else { Slot::GREY };
                let coat = |material: Material| Some(coat(material, level.texture_of(model, material.paint), plain));
                let stage = if model.kind == Kind::Moby { Stage::Moby } else { Stage::Scenery };
                prepare(mesh, (model.kind, stage), Some(model), coat)
            }
            // With no map to reflect, the model is complete without this layer.
            Self::Metal(model) => prepare(&model.metal, (Kind::Moby, Stage::Moby), Some(model), |material| {
                let coat = coat(material, Some(level.texture_of(model, material.paint)?), Slot::GREY);
                Some(Coat { cover: Cover::Layered, material: coat.material | REFLECTS, ..coat })
            }),
            Self::Billboard(billboard, texture) => {
                let coat = |material| Some(coat(material, Some(texture), Slot::GREY));
                prepare(&billboard_mesh(billboard), (Kind::Shrub, Stage::Billboard), None, coat)
            }
            Self::Sky(mesh) => prepare(mesh, (Kind::Tfrag, Stage::Sky), None, |material| {
                let texture = match material.paint {
                    Paint::Slot(slot) => Some((*level.sky_textures.get(usize::from(slot))?)?),
                    _ => None,
                };
                Some(Coat { cover: Cover::Layered, ..coat(material, texture, Slot::WHITE) })
            }),
        }
    }
}

fn billboard_mesh(billboard: Billboard) -> Mesh {
    let corner = |uv: Vec2| {
        let height = (1.0 - uv.y) * billboard.height + billboard.lower_edge;
        mesh::Vertex { position: Vec3::new((uv.x - 0.5) * billboard.width, 0.0, height), uv, ..Default::default() }
    };
    let mut mesh = Mesh { vertices: [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(corner).into(), parts: Vec::new() };
    mesh.push_strip(Material::clamped(Paint::Plain), &[0, 1, 2, 3], false);
    mesh
}

fn prepare(
    mesh: &Mesh,
    order: (Kind, Stage),
    model: Option<&Model>,
    coat: impl Fn(Material) -> Option<Coat>,
) -> Prepared {
    let mut coated: Vec<_> = mesh.parts.iter().filter_map(|part| Some((coat(part.material)?, part))).collect();
    // Only opaque parts may change places.
    coated.sort_by_key(|(coat, _)| (coat.cover, if coat.cover == Cover::Opaque { coat.binding } else { 0 }));
    let mut out =
        Prepared { order, vertices: Vec::with_capacity(mesh.vertices.len()), indices: Vec::new(), parts: Vec::new() };
    // Each vertex's latest copy. One from an earlier part has that part's material, and is copied again.
    let mut copies = vec![None; mesh.vertices.len()];
    for (coat, part) in coated {
        let (first_vertex, first_index) = (out.vertices.len() as u32, out.indices.len() as u32);
        for &corner in part.triangles.as_flattened() {
            let copy = copies[corner as usize].filter(|&copy| copy >= first_vertex).unwrap_or_else(|| {
                out.vertices.push(Vertex::new(&mesh.vertices[corner as usize], coat.material, model));
                out.vertices.len() as u32 - 1
            });
            copies[corner as usize] = Some(copy);
            out.indices.push(copy);
        }
        let index_count = out.indices.len() as u32 - first_index;
        match out.parts.last_mut() {
            Some(last) if (last.cover, last.binding) == (coat.cover, coat.binding) => last.index_count += index_count,
            _ => out.parts.push(Part { cover: coat.cover, binding: coat.binding, first_index, index_count }),
        }
    }
    out
}

impl Vertex {
    fn new(vertex: &mesh::Vertex, material: u32, model: Option<&Model>) -> Self {
        let glows = model.filter(|model| model.glow.is_some()).is_some_and(|model| {
            usize::from(vertex.light[0]) == if model.kind == Kind::Moby { 1 } else { model.light_normals.len() }
        });
        // Each pose ends with an identity, for any joint that the skeleton lacks.
        let joint_count = model.and_then(|model| model.rig.as_ref()).map_or(0, |rig| rig.skeleton.joints.len());
        Self {
            position: vertex.position,
            uv: vertex.uv,
            normal: (vertex.normal * 127.0).round().extend(0.0).to_array().map(|part| part as i8),
            light: vertex.light,
            material: material | if glows { GLOWS } else { 0 },
            joints: vertex.joints.map(|joint| usize::from(joint).min(joint_count) as u8),
            weights: vertex.weights,
        }
    }
}
