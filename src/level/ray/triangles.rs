//! The test of a ray against one triangle, against eight at once, and against a tree of many.

use std::ops::Range;

use fearless_simd::{dispatch, f32x8, prelude::*};
use glam::{Affine3A, Vec3, Vec3A};

use super::lanes::{LANES, as_bits, cross, dot, load_points, splat, where_negative};
use super::tree::{self, DONE, MISS, Tree, TreeRay};
use crate::format::mesh::Bounds;

/// Neighbours overlap by this much of their size, so that rounding opens no crack between them.
const OVERLAP: f32 = 1e-5;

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

    pub fn corners(&self) -> [Vec3; 3] {
        [self.corner, self.corner + self.edges[0], self.corner + self.edges[1]].map(Vec3::from)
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
        let [first, second] = self.edges;
        let (offset, across) = (ray.origin - self.corner, ray.direction.cross(second));
        let scale = first.dot(across).recip();
        let u = offset.dot(across) * scale;
        if !(-OVERLAP..=1.0 + OVERLAP).contains(&u) {
            return None;
        }
        let along = offset.cross(first);
        let (v, distance) = (ray.direction.dot(along) * scale, second.dot(along) * scale);
        (v >= -OVERLAP && u + v <= 1.0 + OVERLAP && distance >= 0.0 && distance < ray.max_distance)
            .then(|| (distance, Vec3::new(1.0 - u - v, u, v)))
    }
}

/// Up to eight triangles that lie together, one coordinate at a time.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Packet {
    corner: [[f32; LANES]; 3],
    edges: [[[f32; LANES]; 3]; 2],
    /// Where its triangles start among the tree's items.
    first: u32,
    count: u32,
}

impl Packet {
    fn new(first: usize, triangles: impl Iterator<Item = Triangle>) -> Self {
        let mut packet = Self { first: first as u32, ..Self::default() };
        for (lane, triangle) in triangles.enumerate() {
            for axis in 0..3 {
                packet.corner[axis][lane] = triangle.corner[axis];
                packet.edges[0][axis][lane] = triangle.edges[0][axis];
                packet.edges[1][axis][lane] = triangle.edges[1][axis];
            }
            packet.count += 1;
        }
        packet
    }

    fn range(&self) -> Range<usize> {
        self.first as usize..(self.first + self.count) as usize
    }

    /// A bit for each triangle that [`Triangle::cross`] would find, and perhaps for one that has no area.
    #[inline(always)]
    fn crossed<S: Simd>(&self, simd: S, ray: &TreeRay) -> u32 {
        let (first, second) = (load_points(simd, &self.edges[0]), load_points(simd, &self.edges[1]));
        let (origin, direction) = (splat(simd, ray.origin), splat(simd, ray.direction));
        let corner = load_points(simd, &self.corner);
        let offset = [origin[0] - corner[0], origin[1] - corner[1], origin[2] - corner[2]];
        let (across, along) = (cross(direction, second), cross(offset, first));
        let scale = f32x8::splat(simd, 1.0) / dot(first, across);
        let (u, v) = (dot(offset, across) * scale, dot(direction, along) * scale);
        // Adding zero makes a zero positive.
        let distance = dot(second, along) * scale + 0.0;
        let is_beside =
            where_negative(u + OVERLAP) | where_negative(v + OVERLAP) | where_negative(1.0 + OVERLAP - (u + v));
        let is_missed = is_beside | where_negative(distance) | where_negative(ray.max_distance - distance);
        !as_bits(is_missed) & ((1 << self.count) - 1)
    }
}

/// A tree over things that each have a triangle.
pub(super) struct TriangleTree<T> {
    packets: Tree<Packet>,
    items: Vec<T>,
}

impl<T: Copy + AsRef<Triangle>> TriangleTree<T> {
    pub fn new(items: impl IntoIterator<Item = T>) -> Self {
        let groups = tree::groups(items.into_iter().map(|item| (Bounds::of(item.as_ref().corners()), item)));
        let mut items = Vec::with_capacity(groups.iter().map(|(_, group)| group.len()).sum());
        let packets = Tree::new(groups.into_iter().map(|(bounds, group)| {
            let packet = Packet::new(items.len(), group.iter().map(|item| *item.as_ref()));
            items.extend(group);
            (bounds, packet)
        }));
        Self { packets, items }
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }

    pub fn packets(&self) -> &[Packet] {
        self.packets.items()
    }

    /// The box around a packet's triangles, in the space that `matrix` leads to.
    pub fn bounds_of(&self, packet: &Packet, matrix: &Affine3A) -> Bounds {
        let corners = self.items[packet.range()].iter().flat_map(|item| item.as_ref().corners());
        Bounds::of(corners.map(|corner| matrix.transform_point3(corner)))
    }

    /// Visits the items whose triangles a ray crosses, as [`Tree::walk`] does.
    pub fn walk(&self, ray: TreeRay, visit: &mut dyn FnMut(&TreeRay, &T) -> f32) -> f32 {
        dispatch!(ray.instructions, simd => self.packets.walk_with(
            simd,
            ray,
            #[inline(always)]
            |ray, packet| self.visit_packet(simd, *ray, packet, &mut *visit),
        ))
    }

    /// Visits those of one packet.
    #[inline(always)]
    pub fn visit_packet<S: Simd>(
        &self,
        simd: S,
        mut ray: TreeRay,
        packet: &Packet,
        mut visit: impl FnMut(&TreeRay, &T) -> f32,
    ) -> f32 {
        let mut crossed = packet.crossed(simd, &ray);
        let mut nearest = MISS;
        while crossed != 0 && nearest != DONE {
            let lane = crossed.trailing_zeros() as usize;
            crossed &= crossed - 1;
            nearest = nearest.min(visit(&ray, &self.items[packet.first as usize + lane]));
            ray.max_distance = ray.max_distance.min(nearest);
        }
        nearest
    }
}
