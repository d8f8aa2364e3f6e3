//! One model's triangles as rays meet them: where they are, and how much they hide.

use glam::{Affine3A, Vec2, Vec3};

use super::tree::TreeRay;
use super::triangles::{Triangle, TriangleTree};
use crate::format::material::{Blend, Material, Paint};
use crate::format::mesh::{Bounds, Mesh, Vertex};
use crate::level::{Bangles, Level, Model};

/// Texels with less alpha than this are cut out, and with more than `SOLID` hide what is behind them.
const CUT_OUT: u8 = 8;
const SOLID: u8 = 250;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Opacity {
    CutOut,
    SeeThrough,
    Solid,
}

#[derive(Clone, Copy)]
pub(super) struct Facet {
    pub triangle: Triangle,
    uvs: [Vec2; 3],
    pub material: Material,
    pub texture: Option<u32>,
    /// `None` if it differs from texel to texel.
    opacity: Option<Opacity>,
    /// The least choice of bangles that shows it.
    needs: Bangles,
    /// 1 if its outside is where its corners run counter-clockwise, -1 if not, 0 if unknown.
    winding: i8,
}

impl AsRef<Triangle> for Facet {
    fn as_ref(&self) -> &Triangle {
        &self.triangle
    }
}

impl Facet {
    #[inline]
    pub fn is_shown(&self, bangles: Bangles) -> bool {
        self.needs as u8 <= bangles as u8
    }

    #[inline]
    pub fn is_met_from_behind(&self, ray: &TreeRay) -> bool {
        self.triangle.normal().dot(ray.direction) * f32::from(self.winding) > 0.0
    }

    /// Whether nothing shows through any part of it.
    pub fn is_all_solid(&self) -> bool {
        self.opacity == Some(Opacity::Solid)
    }

    pub fn uv(&self, weights: Vec3) -> Vec2 {
        self.uvs[0] * weights.x + self.uvs[1] * weights.y + self.uvs[2] * weights.z
    }

    #[inline]
    pub fn opacity(&self, level: &Level, weights: Vec3) -> Opacity {
        self.opacity.unwrap_or_else(|| self.texel_opacity(level, weights))
    }

    fn texel_opacity(&self, level: &Level, weights: Vec3) -> Opacity {
        let texture = self.texture.and_then(|texture| level.textures.get(texture as usize));
        match texture.map_or(u8::MAX, |texture| texture.picture.texel(self.uv(weights), self.material.clamp)[3]) {
            ..CUT_OUT => Opacity::CutOut,
            SOLID.. if self.material.blend == Blend::Alpha => Opacity::Solid,
            _ => Opacity::SeeThrough,
        }
    }
}

pub(super) struct ModelFacets {
    /// It holds the rest pose, with every bangle.
    pub tree: TriangleTree<Facet>,
    /// The area of the tree's facets, summed up to and including each.
    areas: Vec<f32>,
    /// The whole area is cut into as many equal parts as there are facets. This is the facet in which each starts.
    starts: Vec<u32>,
    bind_bounds: Bounds,
    /// For each joint, the box around the vertices that it moves.
    joint_bounds: Vec<Bounds>,
}

impl ModelFacets {
    pub fn new(level: &Level, model: &Model) -> Self {
        let vertices = || meshes(model).flat_map(|(_, mesh)| &mesh.vertices);
        let joint_bounds = if model.rig.is_some() { joint_bounds(vertices()) } else { Vec::new() };
        let tree = TriangleTree::new(posed(level, model, model.rest_skin()));
        let (mut areas, mut sum) = (Vec::with_capacity(tree.items().len()), 0.0);
        for facet in tree.items() {
            sum += if facet.is_shown(Bangles::default()) { facet.triangle.normal().length() } else { 0.0 };
            areas.push(sum);
        }
        let start_of =
            |part: usize| areas.partition_point(|&area| area <= sum * part as f32 / areas.len() as f32) as u32;
        Self {
            tree,
            starts: (0..areas.len()).map(start_of).collect(),
            areas,
            bind_bounds: Bounds::of(vertices().map(|vertex| vertex.position)),
            joint_bounds,
        }
    }

    /// A point of the facet that lies this `share` of the way through the whole area. `None` if it is cut out.
    pub fn point_at(&self, level: &Level, share: f32, random: &mut fastrand::Rng) -> Option<Vec3> {
        let wanted = share * self.areas.last()?;
        let start = *self.starts.get((share * self.starts.len() as f32) as usize)? as usize;
        let facet = &self.tree.items()[start + self.areas[start..].iter().position(|&sum| sum > wanted)?];
        let (a, b) = (random.f32(), random.f32());
        let weights = Vec3::new(a.min(b), (a - b).abs(), 1.0 - a.max(b));
        (facet.opacity(level, weights) != Opacity::CutOut).then(|| facet.triangle.point(weights))
    }

    /// A box around the model in any pose, found without moving its vertices.
    pub fn posed_bounds(&self, skin: &[Affine3A]) -> Bounds {
        let moved = self.joint_bounds.iter().zip(skin).map(|(bounds, &matrix)| bounds.transformed(matrix));
        moved.fold(self.bind_bounds, Bounds::union)
    }
}

fn joint_bounds<'a>(vertices: impl Iterator<Item = &'a Vertex>) -> Vec<Bounds> {
    let mut bounds = Vec::new();
    for vertex in vertices {
        for (joint, _) in vertex.joints.into_iter().zip(vertex.weights).filter(|(_, weight)| *weight > 0) {
            let joint = usize::from(joint);
            bounds.resize(bounds.len().max(joint + 1), Bounds::EMPTY);
            bounds[joint] = bounds[joint].union(Bounds::of([vertex.position]));
        }
    }
    bounds
}

/// The box around a model at rest, with every bangle.
pub(super) fn rest_bounds(model: &Model) -> Bounds {
    let vertices = model.bangles.iter().filter(|bangle| !bangle.is_worn).flat_map(|bangle| &bangle.high.vertices);
    let points =
        vertices.map(|vertex| vertex.posed(model.rest_skin())).filter(|&point| crate::base::limits::is_sane(point));
    model.bounds.union(Bounds::of(points))
}

fn meshes(model: &Model) -> impl Iterator<Item = (Bangles, &Mesh)> {
    let bangles =
        model.bangles.iter().map(|bangle| (if bangle.is_worn { Bangles::Worn } else { Bangles::All }, &bangle.high));
    model.meshes(Bangles::None).map(|mesh| (Bangles::None, mesh)).chain(bangles)
}

/// Stored winding is arbitrary, so only the vertex normals can tell the outside.
fn winding(corners: [&Vertex; 3]) -> i8 {
    let own = Triangle::new(corners.map(|corner| corner.position)).normal().normalize_or_zero();
    let agreement = corners.iter().map(|corner| corner.normal.dot(own.into())).sum::<f32>() / 3.0;
    if agreement.abs() < 0.3 { 0 } else { agreement.signum() as i8 }
}

/// Every triangle of a model in a pose.
pub(super) fn posed(level: &Level, model: &Model, skin: &[Affine3A]) -> Vec<Facet> {
    let mut facets = Vec::new();
    for (needs, mesh) in meshes(model) {
        let positions: Vec<Vec3> = mesh.vertices.iter().map(|vertex| vertex.posed(skin)).collect();
        for part in &mesh.parts {
            let (material, texture) = (part.material, level.texture_of(model, part.material.paint));
            let has_alpha = texture.is_some_and(|texture| !level.textures[texture].picture.opaque);
            let opacity = match material.blend {
                _ if material.paint == Paint::Glass => Some(Opacity::SeeThrough),
                Blend::Opaque => Some(Opacity::Solid),
                Blend::Alpha | Blend::AddByAlpha if has_alpha => None,
                Blend::Alpha => Some(Opacity::Solid),
                Blend::Add(_) | Blend::AddByAlpha => Some(Opacity::SeeThrough),
            };
            let texture = texture.map(|texture| texture as u32);
            facets.extend(part.triangles.iter().map(|&indices| {
                let corners = indices.map(|index| positions[index as usize]);
                let uvs = mesh.corners(indices).map(|vertex| vertex.uv);
                let winding = winding(mesh.corners(indices));
                Facet { triangle: Triangle::new(corners), uvs, material, texture, opacity, needs, winding }
            }));
        }
    }
    facets
}
