//! A bounding volume hierarchy over anything with a box, and the test of a ray against one triangle.

use glam::{Affine3A, Vec3, Vec3A, Vec4};
use obvhs::aabb::Aabb;
use obvhs::bvh2::{Bvh2, reinsertion::ReinsertionOptimizer};
use obvhs::ploc::{PlocBuilder, PlocSearchDistance, SortPrecision};
pub(super) use obvhs::ray::Ray as TreeRay;

use crate::base::limits;
use crate::format::mesh::Bounds;

/// What a visitor returns for an item that does not stop the ray.
pub(super) const MISS: f32 = f32::INFINITY;
/// Keeps a ray that runs along the side of a box inside it.
const PADDING: f32 = 0.001;

/// Marks a child that is an item, and not a node.
const LEAF: u32 = 1 << 31;
/// Children that wait to be visited. A tree that is deep enough to overflow this loses its farthest.
const MAX_WAITING: usize = 96;

/// Four boxes, one axis at a time, so that a ray is tested against all of them at once.
#[derive(Clone, Copy)]
struct Node {
    /// The low sides, then the high ones. An unused box has them the wrong way round, and is never met.
    sides: [[Vec4; 3]; 2],
    children: [u32; 4],
}

/// obvhs builds a binary tree, which is then made four wide. That walks faster than obvhs's own two or eight.
pub(super) struct Tree<T> {
    nodes: Vec<Node>,
    /// The items lie in the order of the leaves.
    items: Vec<T>,
}

impl<T: Copy> Tree<T> {
    pub fn new(items: impl IntoIterator<Item = (Bounds, T)>) -> Self {
        let is_usable = |(bounds, _): &(Bounds, T)| limits::is_sane(bounds.min) && limits::is_sane(bounds.max);
        let (boxes, items): (Vec<Aabb>, Vec<T>) =
            items.into_iter().filter(is_usable).map(|(bounds, item)| (padded(bounds), item)).unzip();
        if boxes.is_empty() {
            return Self { nodes: Vec::new(), items };
        }
        let binary = binary_tree(&boxes);
        Self {
            items: binary.primitive_indices.iter().map(|&index| items[index as usize]).collect(),
            nodes: widened(&binary),
        }
    }

    /// Visits the items along a ray, roughly nearest first. The visitor returns the distance at which its item stops
    /// the ray; the least of those is returned.
    #[inline]
    pub fn walk(&self, mut ray: TreeRay, mut visit: impl FnMut(&TreeRay, &T) -> f32) -> f32 {
        let origin = ray.origin.to_array().map(Vec4::splat);
        let inverse = ray.inv_direction.to_array().map(Vec4::splat);
        let near_side = ray.inv_direction.to_array().map(|inverse| usize::from(inverse < 0.0));
        let (mut waiting, mut count) = ([(0.0f32, 0u32); MAX_WAITING], usize::from(!self.nodes.is_empty()));
        let mut nearest = MISS;
        while count > 0 {
            count -= 1;
            let (entry, child) = waiting[count];
            if entry > ray.tmax {
                continue;
            }
            if child & LEAF != 0 {
                nearest = nearest.min(visit(&ray, &self.items[(child & !LEAF) as usize]));
                ray.tmax = ray.tmax.min(nearest);
                continue;
            }
            let node = &self.nodes[child as usize];
            let crossing = |side: usize, axis: usize| (node.sides[side & 1][axis] - origin[axis]) * inverse[axis];
            let entries =
                crossing(near_side[0], 0).max(crossing(near_side[1], 1)).max(crossing(near_side[2], 2).max(Vec4::ZERO));
            let exits = crossing(!near_side[0], 0)
                .min(crossing(!near_side[1], 1))
                .min(crossing(!near_side[2], 2).min(Vec4::splat(ray.tmax)));
            let (mut met, entries, first) = (entries.cmple(exits).bitmask(), entries.to_array(), count);
            while met != 0 && count < MAX_WAITING {
                let lane = (met.trailing_zeros() & 3) as usize;
                met &= met - 1;
                // The nearest goes on top.
                let mut slot = count;
                while slot > first && waiting[slot - 1].0 < entries[lane] {
                    waiting[slot] = waiting[slot - 1];
                    slot -= 1;
                }
                waiting[slot] = (entries[lane], node.children[lane]);
                count += 1;
            }
        }
        nearest
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }
}

/// obvhs's `build_bvh2` takes the same steps, but reads a clock that browsers lack.
fn binary_tree(boxes: &[Aabb]) -> Bvh2 {
    let indices = (0..boxes.len() as u32).collect();
    let mut tree =
        PlocBuilder::with_capacity(boxes.len()).build(PlocSearchDistance::Low, boxes, indices, SortPrecision::U64, 2);
    ReinsertionOptimizer::default().run(&mut tree, 0.02, None);
    tree
}

/// Gives each node up to four children, by opening the largest of them in turn.
fn widened(binary: &Bvh2) -> Vec<Node> {
    let (mut nodes, mut sources) = (Vec::new(), vec![0]);
    while let Some(&source) = sources.get(nodes.len()) {
        let mut children: Vec<usize> = vec![source];
        while children.len() < 4 {
            let area = |&lane: &usize| binary.nodes[children[lane]].aabb().half_area();
            let inner = (0..children.len()).filter(|&lane| !binary.nodes[children[lane]].is_leaf());
            let Some(lane) = inner.max_by(|a, b| area(a).total_cmp(&area(b))) else { break };
            children[lane] = binary.nodes[children[lane]].first_index as usize;
            children.push(children[lane] + 1);
        }
        let mut node = Node { sides: [[Vec4::INFINITY; 3], [Vec4::NEG_INFINITY; 3]], children: [0; 4] };
        for (lane, child) in children.into_iter().enumerate() {
            let source = &binary.nodes[child];
            for axis in 0..3 {
                node.sides[0][axis][lane] = source.aabb().min[axis];
                node.sides[1][axis][lane] = source.aabb().max[axis];
            }
            node.children[lane] = if source.is_leaf() { LEAF | source.first_index } else { sources.len() as u32 };
            if !source.is_leaf() {
                sources.push(child);
            }
        }
        nodes.push(node);
    }
    nodes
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
