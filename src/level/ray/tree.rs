//! A bounding volume hierarchy over anything with a box, and the test of a ray against one triangle.

use std::time::Duration;

use glam::{Affine3A, Vec3, Vec3A};
use obvhs::BvhBuildParams;
use obvhs::aabb::Aabb;
use obvhs::bvh2::{Bvh2, builder::build_bvh2};
pub(super) use obvhs::ray::Ray as TreeRay;
use obvhs::ray::RayHit;

use crate::format::mesh::Bounds;
use crate::limits;

/// What a visitor returns for an item that does not stop the ray.
pub(super) const MISS: f32 = f32::INFINITY;
/// Keeps a ray that runs along the side of a box inside it.
const PADDING: f32 = 0.001;

pub(super) struct Tree<T> {
    bvh: Bvh2,
    /// In the order of the leaves.
    items: Vec<T>,
    pub bounds: Bounds,
}

impl<T: Copy> Tree<T> {
    pub fn new(items: impl IntoIterator<Item = (Bounds, T)>) -> Self {
        let is_usable = |(bounds, _): &(Bounds, T)| limits::is_sane(bounds.min) && limits::is_sane(bounds.max);
        let (boxes, items): (Vec<Bounds>, Vec<T>) = items.into_iter().filter(is_usable).unzip();
        let bounds = boxes.iter().copied().fold(Bounds::EMPTY, Bounds::union);
        let boxes: Vec<Aabb> = boxes.into_iter().map(padded).collect();
        let bvh = if boxes.is_empty() {
            Bvh2::default()
        } else {
            let settings =
                BvhBuildParams { max_prims_per_leaf: 4, collapse_traversal_cost: 1.0, ..BvhBuildParams::fast_build() };
            build_bvh2(&boxes, settings, &mut Duration::default())
        };
        Self { items: bvh.primitive_indices.iter().map(|&index| items[index as usize]).collect(), bvh, bounds }
    }

    /// Visits the items along a ray, roughly nearest first. The visitor returns the distance at which its item stops
    /// the ray; the least of those is returned.
    #[inline]
    pub fn walk(&self, ray: TreeRay, mut visit: impl FnMut(&TreeRay, &T) -> f32) -> f32 {
        let mut nearest = MISS;
        self.bvh.ray_traverse(ray, &mut RayHit::none(), |ray, index| {
            let distance = visit(ray, &self.items[index]);
            nearest = nearest.min(distance);
            distance
        });
        nearest
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }
}

pub(super) fn padded(bounds: Bounds) -> Aabb {
    Aabb::new((bounds.min - PADDING).into(), (bounds.max + PADDING).into())
}

/// The direction is not made a unit again, so distances along the ray hold in both spaces.
#[inline]
pub(super) fn transformed(ray: &TreeRay, matrix: &Affine3A) -> TreeRay {
    let direction = matrix.transform_vector3a(ray.direction);
    TreeRay {
        origin: matrix.transform_point3a(ray.origin),
        direction,
        inv_direction: direction.recip().clamp(Vec3A::splat(-1e20), Vec3A::splat(1e20)),
        ..*ray
    }
}

#[derive(Clone, Copy)]
pub(super) struct Triangle {
    corner: Vec3A,
    edges: [Vec3A; 2],
}

impl Triangle {
    pub fn new(corners: [Vec3; 3]) -> Self {
        let [a, b, c] = corners.map(Vec3A::from);
        Self { corner: a, edges: [b - a, c - a] }
    }

    pub fn point(&self, weights: Vec3) -> Vec3 {
        (self.corner + self.edges[0] * weights.y + self.edges[1] * weights.z).into()
    }

    /// In the space that `matrix` leads to, on the side that a ray in this direction comes from.
    pub fn normal_facing(&self, matrix: &Affine3A, direction: Vec3) -> Vec3 {
        let [first, second] = self.edges.map(|edge| matrix.transform_vector3(edge.into()));
        let normal = first.cross(second).normalize_or(-direction);
        if normal.dot(direction) > 0.0 { -normal } else { normal }
    }

    /// Towards the side from which the corners run counter-clockwise, and of no set length.
    #[inline]
    pub fn normal(&self) -> Vec3A {
        self.edges[0].cross(self.edges[1])
    }

    /// The distance, and the weight of each corner there, from either side (Möller and Trumbore's method).
    #[inline]
    pub fn cross(&self, ray: &TreeRay) -> Option<(f32, Vec3)> {
        // Neighbours overlap by this much of their size, so that rounding opens no crack between them.
        const OVERLAP: f32 = 1e-5;
        let [first, second] = self.edges;
        let (offset, across) = (ray.origin - self.corner, ray.direction.cross(second));
        let scale = first.dot(across).recip();
        let u = offset.dot(across) * scale;
        if !(-OVERLAP..=1.0 + OVERLAP).contains(&u) {
            return None;
        }
        let along = offset.cross(first);
        let (v, distance) = (ray.direction.dot(along) * scale, second.dot(along) * scale);
        (v >= -OVERLAP && u + v <= 1.0 + OVERLAP && distance >= 0.0 && distance < ray.tmax)
            .then(|| (distance, Vec3::new(1.0 - u - v, u, v)))
    }
}
