//! The triangle mesh that every geometry format decodes to.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec2, Vec3};

use super::material::Material;

/// Stored positions per world unit.
pub const RAW_UNITS: f32 = 1024.0;
/// Stored texture coordinates per repeat of the picture.
pub const UV_UNITS: f32 = 4096.0;
/// The skin weights of a vertex sum to this.
pub const FULL_WEIGHT: u16 = 256;
/// What a decoder charges to the budget for a packet, however empty.
pub const PACKET_COST: usize = 256;

/// A corner of a mesh, in the one form that all formats share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// In class space with the class's scale applied; for terrain, in world space.
    pub position: Vec3,
    pub uv: Vec2,
    pub normal: Vec3,
    /// Scenery: four entries of the instance's lit palette, whose mean is the colour. Mobys: the first is 1 where
    /// the vertex glows. Sky: red, green, blue and alpha.
    pub light: [u16; 4],
    pub joints: [u8; 4],
    pub weights: [u16; 4],
}

impl Vertex {
    /// The blend of a pose's skinning matrices that moves this vertex.
    pub fn skin(&self, pose: &[Affine3A]) -> Affine3A {
        let mut sum = Affine3A::ZERO;
        for (&joint, &weight) in self.joints.iter().zip(&self.weights).filter(|(_, weight)| **weight > 0) {
            let matrix = pose.get(usize::from(joint)).unwrap_or(&Affine3A::IDENTITY);
            let share = f32::from(weight) / f32::from(FULL_WEIGHT);
            sum.matrix3 += matrix.matrix3 * share;
            sum.translation += matrix.translation * share;
        }
        sum
    }

    /// The position in a pose. An empty pose is the bind pose.
    pub fn posed(&self, pose: &[Affine3A]) -> Vec3 {
        if pose.is_empty() { self.position } else { self.skin(pose).transform_point3(self.position) }
    }
}

/// The triangles of a mesh that share a material.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub material: Material,
    pub triangles: Vec<[u32; 3]>,
}

/// Vertices and triangles. Every index is within `vertices`. Winding is arbitrary: the console draws both sides.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub parts: Vec<Part>,
}

impl Mesh {
    /// The list that takes triangles of this material.
    pub fn triangles_for(&mut self, material: Material) -> &mut Vec<[u32; 3]> {
        let found = self.parts.iter().rposition(|part| part.material == material).unwrap_or_else(|| {
            self.parts.push(Part { material, triangles: Vec::new() });
            self.parts.len() - 1
        });
        &mut self.parts[found].triangles
    }

    /// Adds a strip. Every other triangle is reversed, starting with the first if `flipped`.
    pub fn push_strip(&mut self, material: Material, strip: &[u32], flipped: bool) {
        let triangles = strip.windows(3).enumerate();
        let triangles =
            triangles.map(|(i, v)| if (i % 2 == 1) == flipped { [v[0], v[1], v[2]] } else { [v[2], v[1], v[0]] });
        self.triangles_for(material).extend(triangles);
    }

    /// Drops the triangles of no area that join strips, unless a pose could open them.
    pub fn drop_degenerate(&mut self) {
        let vertices = &self.vertices;
        for part in &mut self.parts {
            part.triangles.retain(|triangle| {
                let [a, b, c] = triangle.map(|index| &vertices[index as usize]);
                if (b.position - a.position).cross(c.position - a.position).length_squared() != 0.0 {
                    return true;
                }
                let coincide =
                    |p: &Vertex, q: &Vertex| p.position == q.position && p.joints == q.joints && p.weights == q.weights;
                let moves_as_one = [b, c].iter().all(|other| other.joints == a.joints && other.weights == a.weights);
                !(moves_as_one || coincide(a, b) || coincide(b, c) || coincide(a, c))
            });
        }
        self.parts.retain(|part| !part.triangles.is_empty());
    }

    /// Gives each vertex that has no normal, as one that only glows has none, that of its faces.
    pub fn fill_in_normals(&mut self) {
        if self.vertices.iter().all(|vertex| vertex.normal != Vec3::ZERO) {
            return;
        }
        let mut sums = vec![Vec3::ZERO; self.vertices.len()];
        for &triangle in self.parts.iter().flat_map(|part| &part.triangles) {
            let [a, b, c] = self.corners(triangle).map(|corner| corner.position);
            for corner in triangle {
                sums[corner as usize] += (b - a).cross(c - a);
            }
        }
        for (vertex, sum) in self.vertices.iter_mut().zip(sums).filter(|(vertex, _)| vertex.normal == Vec3::ZERO) {
            vertex.normal = sum.normalize_or(Vec3::Z);
        }
    }

    pub fn triangle_count(&self) -> usize {
        self.parts.iter().map(|part| part.triangles.len()).sum()
    }

    /// Every triangle, with its material.
    pub fn triangles(&self) -> impl Iterator<Item = (Material, [&Vertex; 3])> {
        self.parts
            .iter()
            .flat_map(move |part| part.triangles.iter().map(move |&triangle| (part.material, self.corners(triangle))))
    }

    pub fn corners(&self, triangle: [u32; 3]) -> [&Vertex; 3] {
        triangle.map(|index| &self.vertices[index as usize])
    }

    /// What a decoder charges to the budget for this many vertices and triangles.
    pub fn cost(vertices: usize, triangles: usize) -> usize {
        vertices * size_of::<Vertex>() + triangles * size_of::<[u32; 3]>()
    }
}

/// The output buffer of a tie or shrub packet: which of the packet's vertices is at each address.
pub struct Addresses {
    first: usize,
    /// Counted from `first`, plus one; 0 is none.
    vertices: [u16; 1024],
}

impl Addresses {
    /// For a packet whose vertices are about to be added to `mesh`.
    pub fn new(mesh: &Mesh) -> Self {
        Self { first: mesh.vertices.len(), vertices: [0; 1024] }
    }

    /// Puts the mesh's next vertex at an address.
    #[inline]
    pub fn set(&mut self, address: i16, mesh: &Mesh) -> Result<()> {
        let slot = self.vertices.get_mut(usize::from(address as u16)).context("a vertex has a wild address")?;
        *slot = (mesh.vertices.len() - self.first + 1) as u16;
        Ok(())
    }

    /// Replaces `strip` with the `length` vertices that follow a tag, three quadwords apart.
    pub fn read_strip(&self, tag: usize, length: usize, strip: &mut Vec<u32>) -> Result<()> {
        let slots =
            self.vertices.iter().skip(tag.saturating_add(1)).step_by(3).take(length).take_while(|&&slot| slot != 0);
        strip.clear();
        strip.extend(slots.map(|&slot| (self.first + usize::from(slot) - 1) as u32));
        ensure!(strip.len() == length, "a strip reads an address with no vertex");
        Ok(())
    }
}

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    /// The box around nothing, which a union leaves no trace of.
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    pub fn around(centre: Vec3, half_size: Vec3) -> Self {
        Self { min: centre - half_size, max: centre + half_size }
    }

    /// The smallest box around some points.
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    pub fn is_empty(self) -> bool {
        self.min.x > self.max.x
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn contains(self, point: Vec3) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }

    /// The width of the space between two boxes.
    pub fn gap(self, other: Self) -> f32 {
        (self.min - other.max).max(other.min - self.max).max(Vec3::ZERO).length()
    }

    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|i| {
            Vec3::select(glam::BVec3::from_array([1, 2, 4].map(|bit| i & bit == 0)), self.min, self.max)
        })
    }

    pub fn centre(self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// The radius of the sphere through its corners.
    pub fn radius(self) -> f32 {
        self.size().length() / 2.0
    }

    /// The smallest box around this one once it has been moved.
    pub fn transformed(self, matrix: Affine3A) -> Self {
        if self.is_empty() {
            return self;
        }
        Self::around(matrix.transform_point3(self.centre()), matrix.matrix3.abs() * (self.size() / 2.0))
    }
}

pub fn triangle_area([a, b, c]: [Vec3; 3]) -> f32 {
    (b - a).cross(c - a).length() / 2.0
}

/// The outward normal that a pair of angles stands for, each in 256ths of a turn.
pub fn normal_from_angles(azimuth: u8, elevation: u8) -> Vec3 {
    static CIRCLE: LazyLock<[Vec2; 256]> =
        LazyLock::new(|| std::array::from_fn(|i| Vec2::from_angle(i as f32 * TAU / 256.0)));
    let (around, up) = (CIRCLE[usize::from(azimuth)], CIRCLE[usize::from(elevation)]);
    (around * up.x).extend(up.y)
}

/// A normal stored as three fractions of 32768 and a padding word.
pub fn normal_from_words([x, y, z, _]: [i16; 4]) -> Vec3 {
    vec3_from_words([x, y, z]) / 32768.0
}

/// A stored position, still in stored units.
pub fn vec3_from_words(words: [i16; 3]) -> Vec3 {
    Vec3::from_array(words.map(f32::from))
}

/// Stored texture coordinates, in repeats of the picture.
pub fn uv_from_words(s: i16, t: i16) -> Vec2 {
    Vec2::new(s.into(), t.into()) / UV_UNITS
}

/// World units per stored unit for a class of this scale.
pub fn class_unit(scale: f32) -> Result<f32> {
    let unit = scale / RAW_UNITS;
    ensure!(crate::base::limits::is_sane(Vec3::splat(unit * 32768.0)), "its scale, {scale}, is not usable");
    Ok(unit)
}
