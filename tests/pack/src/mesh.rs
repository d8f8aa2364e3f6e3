//! The loose triangles that every geometry writer starts from.

use std::f32::consts::TAU;

use anyhow::Result;
use glam::{Affine3A, Vec2, Vec3, vec2, vec3};

use racview::internal::format::material::{Material, Paint};
use racview::internal::format::mesh::{Bounds, FULL_WEIGHT, UV_UNITS};
use racview::internal::format::write::out::word;

/// Each format takes the fields that it can store.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    /// Terrain: the ambient colour, in steps of 8, where 128 is 1.0. Untextured sky: the colour, where 255 is full.
    pub colour: [u8; 3],
    /// Sky: 128 is opaque.
    pub alpha: u8,
    /// Terrain: the light selector.
    pub light: u16,
    /// Ties: how far it slides on the way to the next level of detail.
    pub morph: Vec3,
    /// Ties and mobys: it takes the class's glow colour. A moby's triangle glows when all its corners do.
    pub glows: bool,
    /// Mobys: joints and their weights, which sum to 256.
    pub skin: [(u8, u16); 3],
}

impl Default for Vertex {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            normal: Vec3::Z,
            uv: Vec2::ZERO,
            colour: [128; 3],
            alpha: 128,
            light: 0,
            morph: Vec3::ZERO,
            glows: false,
            skin: Self::rigid(0),
        }
    }
}

impl Vertex {
    /// The skin of a vertex that follows one joint.
    pub fn rigid(joint: u8) -> [(u8, u16); 3] {
        [(joint, FULL_WEIGHT), (0, 0), (0, 0)]
    }

    pub(super) fn uv_words(&self) -> Result<[i16; 2]> {
        let stored = self.uv * UV_UNITS;
        Ok([word("a texture coordinate", stored.x)?, word("a texture coordinate", stored.y)?])
    }
}

/// In its material, `Paint::Slot` is an index into the level's textures; past their end it is an empty slot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle {
    pub material: Material,
    /// Counter-clockwise from the front.
    pub corners: [Vertex; 3],
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub triangles: Vec<Triangle>,
}

impl Mesh {
    /// A flat quad that shows a texture once. The corners are its bottom left, bottom right, top right and top left.
    pub fn quad(corners: [Vec3; 4], texture: u16) -> Self {
        let normal = (corners[2] - corners[0]).cross(corners[3] - corners[1]).normalize_or(Vec3::Z);
        let uvs = [vec2(0.0, 1.0), vec2(1.0, 1.0), vec2(1.0, 0.0), vec2(0.0, 0.0)];
        let mut mesh = Self::default();
        mesh.push_quad(
            Material::new(Paint::Slot(texture)),
            [0, 1, 2, 3].map(|i| Vertex { position: corners[i], normal, uv: uvs[i], ..Vertex::default() }),
        );
        mesh
    }

    /// A box that shows a texture once on each side.
    pub fn cuboid(min: Vec3, max: Vec3, texture: u16) -> Self {
        let corner = |i: u8| min + (max - min) * vec3((i & 1).into(), (i >> 1 & 1).into(), (i >> 2).into());
        let sides = [[0, 1, 5, 4], [1, 3, 7, 5], [3, 2, 6, 7], [2, 0, 4, 6], [4, 5, 7, 6], [2, 3, 1, 0]];
        sides.into_iter().map(|side| Self::quad(side.map(corner), texture)).collect()
    }

    pub fn push_quad(&mut self, material: Material, [a, b, c, d]: [Vertex; 4]) {
        self.triangles.extend([[a, b, c], [a, c, d]].map(|corners| Triangle { material, corners }));
    }

    pub fn add(&mut self, other: Self) {
        self.triangles.extend(other.triangles);
    }

    pub fn vertices(&self) -> impl Iterator<Item = &Vertex> {
        self.triangles.iter().flat_map(|triangle| &triangle.corners)
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.vertices().map(|vertex| vertex.position))
    }

    #[must_use]
    pub fn with_vertices(mut self, mut change: impl FnMut(&mut Vertex)) -> Self {
        for corner in self.triangles.iter_mut().flat_map(|triangle| &mut triangle.corners) {
            change(corner);
        }
        self
    }

    #[must_use]
    pub fn with_materials(mut self, mut change: impl FnMut(&mut Material)) -> Self {
        for material in self.triangles.iter_mut().map(|triangle| &mut triangle.material) {
            change(material);
        }
        self
    }

    #[must_use]
    pub fn transformed(self, matrix: Affine3A) -> Self {
        let turn = matrix.matrix3.inverse().transpose();
        self.with_vertices(|vertex| {
            vertex.position = matrix.transform_point3(vertex.position);
            vertex.normal = (turn * vertex.normal).normalize_or(Vec3::Z);
        })
    }
}

impl FromIterator<Mesh> for Mesh {
    fn from_iter<T: IntoIterator<Item = Mesh>>(meshes: T) -> Self {
        Self { triangles: meshes.into_iter().flat_map(|mesh| mesh.triangles).collect() }
    }
}

/// Each value once, in order of first appearance.
pub(super) fn distinct<T: Copy + Eq + std::hash::Hash>(values: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = std::collections::HashSet::new();
    values.into_iter().filter(|value| seen.insert(*value)).collect()
}

/// The position of a value that is known to be in a list.
pub(super) fn index_of<T: PartialEq>(list: &[T], value: &T) -> usize {
    list.iter().position(|other| other == value).expect("the list was made from these values")
}

pub(super) fn materials<'a>(meshes: impl IntoIterator<Item = &'a Mesh>) -> Vec<Material> {
    distinct(meshes.into_iter().flat_map(|mesh| &mesh.triangles).map(|triangle| triangle.material))
}

/// The level's textures that these meshes wear, rising.
pub(super) fn textures<'a>(meshes: impl IntoIterator<Item = &'a Mesh>) -> Vec<u16> {
    let mut used = distinct(materials(meshes).into_iter().filter_map(texture_of));
    used.sort_unstable();
    used
}

pub(super) fn texture_of(material: Material) -> Option<u16> {
    if let Paint::Slot(texture) = material.paint { Some(texture) } else { None }
}

/// The finest class scale at which these points fit 16 bits. A power of two keeps round numbers exact.
pub(super) fn class_scale(points: impl IntoIterator<Item = Vec3>) -> f32 {
    let reach = points.into_iter().fold(1.0f32, |reach, point| reach.max(point.abs().max_element()));
    (reach / 31.0).log2().ceil().exp2()
}

pub(super) fn sphere(points: impl IntoIterator<Item = Vec3>, scale: f32) -> [f32; 4] {
    let bounds = Bounds::of(points);
    if bounds.is_empty() { [0.0; 4] } else { (bounds.centre().extend(bounds.radius()) * scale).to_array() }
}

/// Azimuth and elevation, in 256ths of a turn.
pub(super) fn normal_angles(normal: Vec3) -> [u8; 2] {
    [normal.y.atan2(normal.x), normal.z.atan2(normal.truncate().length())]
        .map(|angle| (angle / TAU * 256.0).round() as i32 as u8)
}

pub(super) fn normal_words(normal: Vec3) -> [i16; 4] {
    (normal.normalize_or(Vec3::Z) * 32768.0).round().extend(0.0).to_array().map(|value| value as i16)
}

/// The nearest 5:5:5:1 colour.
pub(super) fn short_colour(colour: [u8; 3]) -> u16 {
    let [red, green, blue] = colour.map(|channel| u16::from(channel.saturating_add(4) >> 3));
    0x8000 | blue << 10 | green << 5 | red
}
