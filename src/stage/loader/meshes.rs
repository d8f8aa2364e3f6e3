//! Turns a model's mesh into Bevy meshes: one for each run of its triangles that can be drawn together.

use bevy::prelude::*;

use super::morphs;
use super::textures::Slot;
use crate::format::material::{Blend, Material, Paint};
use crate::format::mesh as decoded;
use crate::format::shrub::Billboard;
use crate::level::{Kind, Level, Model};
use crate::stage::render::mesh::{self, Vertex};

// The flags of a vertex's material, as the scene shader reads them.
const IGNORES_ALPHA: u32 = 1 << 16;
const ADDS: u32 = 1 << 17;
const GLOWS: u32 = 1 << 18;
const REFLECTS: u32 = 1 << 19;
const IS_MASKED: u32 = 1 << 20;

/// Names one mesh of a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MeshKey {
    /// Its place among the level's models, or for the sky among its shells.
    pub model: usize,
    pub piece: Piece,
    /// The mesh is the edges as lines.
    pub is_wire: bool,
}

/// Which of a model's meshes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Piece {
    Body { lod: u8 },
    Bangle { index: u8, is_low: bool },
    Metal,
    Sheen { index: u8 },
    Billboard,
    SkyShell,
}

impl MeshKey {
    pub fn new(model: usize, piece: Piece) -> Self {
        Self { model, piece, is_wire: false }
    }

    /// A number that rises in disc order.
    pub fn serial(self) -> u32 {
        let within = match self.piece {
            Piece::Body { lod } => lod,
            Piece::Bangle { index, is_low } => 4 + 2 * index + u8::from(is_low),
            Piece::Metal | Piece::Billboard | Piece::SkyShell => 64,
            Piece::Sheen { index } => index.saturating_add(64),
        };
        (self.model as u32) << 8 | u32::from(within)
    }
}

/// How a surface covers what is behind it. They are drawn, and so compare, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BlendKind {
    Opaque,
    /// Drawn twice, on either side of the alpha reference.
    Blended,
    /// Never writes depth.
    Layered,
}

/// The textures that a part binds, and how it samples them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Binding {
    pub array: u16,
    pub clamp: [bool; 2],
    /// The array of the texture that masks a sheen.
    pub mask_array: u16,
}

impl Binding {
    /// A number that compares as the binding does.
    pub fn serial(self) -> u32 {
        u32::from(self.array) << 16
            | u32::from(self.clamp[1]) << 15
            | u32::from(self.clamp[0]) << 14
            | u32::from(self.mask_array)
    }
}

/// Triangles that are drawn together. `M` is a `Mesh`, and later its handle.
#[derive(Clone)]
pub struct Part<M> {
    pub cover: BlendKind,
    pub binding: Binding,
    pub mesh: M,
}

/// How some triangles are painted.
#[derive(Clone, Copy)]
struct PartMaterial {
    cover: BlendKind,
    binding: Binding,
    material: u32,
}

/// The model that a lit mesh belongs to, and which of its levels of detail the mesh is.
#[derive(Clone, Copy)]
struct Owner<'a> {
    model: &'a Model,
    lod: usize,
}

/// What it takes to make any of a level's meshes.
#[derive(Clone, Copy)]
pub struct MeshMaker<'a> {
    pub level: &'a Level,
    pub slots: &'a [Slot],
}

impl MeshMaker<'_> {
    /// Makes the meshes that a key names.
    pub fn parts(self, key: MeshKey) -> Vec<Part<Mesh>> {
        let level = self.level;
        if key.piece == Piece::SkyShell {
            return split(&level.sky[key.model].mesh, None, false, |material| {
                let texture = match material.paint {
                    Paint::Slot(slot) => Some((*level.sky_textures.get(usize::from(slot))?)?),
                    _ => None,
                };
                Some(PartMaterial { cover: BlendKind::Layered, ..self.part_material(material, texture, Slot::WHITE) })
            });
        }
        let model = &level.models[key.model];
        let plain = if level.lumps.class_kind.is_some() { Slot::CLAY } else { Slot::GREY };
        let own_material =
            |material: Material| Some(self.part_material(material, level.texture_of(model, material.paint), plain));
        // With no map to reflect, a model is complete without that layer.
        let reflecting = |material: Material| {
            let paint = self.part_material(material, Some(level.texture_of(model, material.paint)?), plain);
            Some(PartMaterial { cover: BlendKind::Layered, material: paint.material | REFLECTS, ..paint })
        };
        match key.piece {
            Piece::Body { lod } => {
                split(&model.lods[usize::from(lod)], Some(Owner { model, lod: lod.into() }), key.is_wire, own_material)
            }
            Piece::Bangle { index, is_low } => {
                let bangle = &model.bangles[usize::from(index)];
                split(
                    if is_low { &bangle.low } else { &bangle.high },
                    Some(Owner { model, lod: 0 }),
                    key.is_wire,
                    own_material,
                )
            }
            Piece::Metal => split(&model.metal, Some(Owner { model, lod: 0 }), false, reflecting),
            Piece::Sheen { index } => {
                let sheen = &model.sheens[usize::from(index)];
                split(&sheen.mesh, None, false, |under| {
                    let (mut paint, mask) = (reflecting(sheen.material)?, own_material(under)?);
                    paint.binding = Binding { clamp: under.clamp, mask_array: mask.binding.array, ..paint.binding };
                    paint.material |= mask.material << 24 | if sheen.is_masked { IS_MASKED } else { 0 };
                    Some(paint)
                })
            }
            Piece::Billboard | Piece::SkyShell => model.billboard.map_or(Vec::new(), |(billboard, texture)| {
                split(&billboard_mesh(billboard), None, false, |material| {
                    Some(self.part_material(material, Some(texture), plain))
                })
            }),
        }
    }

    fn part_material(self, material: Material, texture: Option<usize>, plain: Slot) -> PartMaterial {
        let slot = texture.map_or(plain, |texture| self.slots[texture]);
        let is_opaque = texture.is_none_or(|texture| self.level.textures[texture].picture.opaque);
        let (cover, flags) = match material.blend {
            Blend::Alpha => (if is_opaque { BlendKind::Opaque } else { BlendKind::Blended }, 0),
            Blend::Opaque => (BlendKind::Opaque, IGNORES_ALPHA),
            Blend::Add(strength) => (BlendKind::Layered, ADDS | IGNORES_ALPHA | u32::from(strength) << 8),
            Blend::AddByAlpha => (BlendKind::Layered, ADDS | 0x80 << 8),
        };
        PartMaterial {
            cover,
            binding: Binding { array: slot.array, clamp: material.clamp, mask_array: 0 },
            material: flags | u32::from(slot.layer),
        }
    }
}

fn billboard_mesh(billboard: Billboard) -> decoded::Mesh {
    let corner = |uv: Vec2| {
        let height = (1.0 - uv.y) * billboard.height + billboard.lower_edge;
        decoded::Vertex { position: Vec3::new((uv.x - 0.5) * billboard.width, 0.0, height), uv, ..default() }
    };
    let mut mesh =
        decoded::Mesh { vertices: [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(corner).into(), parts: Vec::new() };
    mesh.push_strip(Material::clamped(Paint::Plain), &[0, 1, 2, 3], false);
    mesh
}

/// The material is part of the vertex, so that triangles with different textures of one size are one part.
fn split(
    source: &decoded::Mesh,
    owner: Option<Owner>,
    is_wire: bool,
    paint: impl Fn(Material) -> Option<PartMaterial>,
) -> Vec<Part<Mesh>> {
    let mut painted: Vec<(PartMaterial, &decoded::Part)> =
        source.parts.iter().filter_map(|part| Some((paint(part.material)?, part))).collect();
    // Only opaque triangles may change places.
    painted
        .sort_by_key(|(paint, _)| (paint.cover, (paint.cover == BlendKind::Opaque).then_some(paint.binding.serial())));

    let mut parts = Vec::new();
    for run in painted.chunk_by(|(a, _), (b, _)| is_wire || (a.cover, a.binding) == (b.cover, b.binding)) {
        let (mut vertices, mut indices) = (Vec::with_capacity(source.vertices.len()), Vec::new());
        // Each vertex's latest copy. One that was made for other triangles has their material, and is copied again.
        let mut copies = vec![None; source.vertices.len()];
        for (paint, part) in run {
            let first = vertices.len() as u32;
            indices.extend(part.triangles.as_flattened().iter().map(|&corner| {
                let copy = copies[corner as usize].filter(|&copy| copy >= first).unwrap_or_else(|| {
                    vertices.push(pack(source, corner as usize, paint.material, owner));
                    vertices.len() as u32 - 1
                });
                *copies[corner as usize].insert(copy)
            }));
        }
        if !indices.is_empty() {
            let mesh =
                if is_wire { mesh::lines(&vertices, edges(&indices)) } else { mesh::triangles(&vertices, indices) };
            parts.push(Part { cover: run[0].0.cover, binding: run[0].0.binding, mesh });
        }
    }
    parts
}

fn edges(triangles: &[u32]) -> Vec<u32> {
    let all = triangles.as_chunks().0.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let mut edges: Vec<[u32; 2]> = all.map(|[from, to]| [from.min(to), from.max(to)]).collect();
    edges.sort_unstable();
    edges.dedup();
    edges.into_flattened()
}

/// The words are the uv, the normal and the material. What the rest hold depends on the owner.
fn pack(mesh: &decoded::Mesh, index: usize, material: u32, owner: Option<Owner>) -> Vertex {
    let vertex = &mesh.vertices[index];
    let (more_words, glows) = match owner {
        None => (bytemuck::cast(vertex.light), false),
        Some(Owner { model, .. }) if model.kind == Kind::Moby => {
            (skin_words(vertex, model), model.glow.is_some() && vertex.light[0] == 1)
        }
        Some(Owner { model, lod }) => {
            let [a, b, c, d] = vertex.light.map(|entry| u32::from(entry.min(0x3FF)));
            let words = [a | b << 10 | c << 20, d | morphs::entry_of(model, lod, index, vertex) << 10];
            (words, model.glow.is_some() && usize::from(vertex.light[0]) == model.light_normals.len())
        }
    };
    let material = if glows { material | GLOWS } else { material };
    let normal = (vertex.normal * 127.0).round().extend(0.0).to_array().map(|part| part as i8);
    Vertex {
        position: vertex.position,
        words: [vertex.uv.x.to_bits(), vertex.uv.y.to_bits(), bytemuck::cast(normal), material],
        more_words,
    }
}

/// A moby vertex's joints, and their weights.
fn skin_words(vertex: &decoded::Vertex, model: &Model) -> [u32; 2] {
    // Each pose ends with an identity, for any joint that the skeleton lacks.
    let joint_count = model.rig.as_ref().map_or(0, |rig| rig.skeleton.joints.len());
    let joints = vertex.joints.map(|joint| usize::from(joint).min(joint_count) as u8);
    let [a, b, c, _] = vertex.weights.map(|weight| u32::from(weight.min(0x3FF)));
    [u32::from_le_bytes(joints), a | b << 10 | c << 20]
}
