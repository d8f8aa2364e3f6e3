//! A bounding volume hierarchy over anything with a box.

use fearless_simd::{dispatch, f32x8, prelude::*, u32x8};
use glam::{Affine3A, Vec3A};
use obvhs::aabb::Aabb;
use obvhs::bvh2::{Bvh2, reinsertion::ReinsertionOptimizer};
use obvhs::ploc::{PlocBuilder, PlocSearchDistance, SortPrecision};

use super::Instructions;
use super::lanes::{self, LANES};
use crate::base::limits;
use crate::format::mesh::Bounds;

/// What a visitor returns for an item that does not stop the ray.
pub(super) const MISS: f32 = f32::INFINITY;
/// What a visitor returns to end the walk, since nothing can be nearer.
pub(super) const DONE: f32 = -1.0;
/// Keeps a ray that runs along the side of a box inside it.
const PADDING: f32 = 0.001;

/// Marks a child that is an item, and not a node.
const LEAF: u32 = 1 << 31;
/// Only a lopsided tree is deeper than this, and needs an allocation for each ray.
const USUAL_DEPTH: usize = 14;
/// The bits of a child's key that hold its lane.
const LANE_BITS: u32 = LANES as u32 - 1;
/// From here on, the distance to a box could overflow.
const HUGE: Vec3A = Vec3A::splat(1e15);

/// A ray in the space of one tree.
#[derive(Clone, Copy)]
pub(super) struct TreeRay {
    pub origin: Vec3A,
    /// It has length 1 in world space only, so that distances along the ray hold in every space.
    pub direction: Vec3A,
    pub max_distance: f32,
    pub instructions: Instructions,
}

impl TreeRay {
    #[inline(always)]
    pub fn transformed(&self, matrix: &Affine3A) -> Self {
        Self {
            origin: matrix.transform_point3a(self.origin),
            direction: matrix.transform_vector3a(self.direction),
            ..*self
        }
    }

    /// Whether it passes through a box.
    pub fn meets(&self, bounds: Bounds) -> bool {
        let (bounds, inverse) = (padded(bounds), self.inverse_direction());
        let (low, high) = ((bounds.min - self.origin) * inverse, (bounds.max - self.origin) * inverse);
        low.min(high).max_element().max(0.0) <= low.max(high).min_element().min(self.max_distance)
    }

    /// It is finite, so that no product with it is NaN.
    #[inline(always)]
    fn inverse_direction(&self) -> Vec3A {
        self.direction.recip().max(Vec3A::splat(-1e20)).min(Vec3A::splat(1e20))
    }
}

/// Eight boxes, one axis at a time, so that a ray is tested against all of them at once.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Node {
    /// The low sides, then the high ones. An unused box has them the wrong way round, and is never met.
    sides: [[[f32; LANES]; 3]; 2],
    children: [u32; LANES],
}

/// obvhs builds a binary tree, which is then made eight wide.
pub(super) struct Tree<T> {
    nodes: Vec<Node>,
    /// The items lie in the order of the leaves.
    items: Vec<T>,
    /// The most nodes on the way to a leaf.
    depth: usize,
}

impl<T: Copy> Tree<T> {
    pub fn new(items: impl IntoIterator<Item = (Bounds, T)>) -> Self {
        let (boxes, items) = usable(items);
        if boxes.is_empty() {
            return Self { nodes: Vec::new(), items, depth: 0 };
        }
        let binary = binary_tree(&boxes);
        let nodes = widened(&binary);
        Self {
            items: binary.primitive_indices.iter().map(|&index| items[index as usize]).collect(),
            depth: depth_of(&nodes),
            nodes,
        }
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Visits the items along a ray, roughly nearest first. The visitor returns the distance at which its item stops
    /// the ray; the least of those is returned.
    pub fn walk(&self, ray: TreeRay, visit: &mut dyn FnMut(&TreeRay, &T) -> f32) -> f32 {
        dispatch!(ray.instructions, simd => self.walk_with(simd, ray, visit))
    }

    /// The same, for a visitor that uses vectors too. It must be `#[inline(always)]`.
    #[inline(always)]
    pub fn walk_with<S: Simd>(&self, simd: S, mut ray: TreeRay, mut visit: impl FnMut(&TreeRay, &T) -> f32) -> f32 {
        let mut nearest = MISS;
        let is_usable = ray.max_distance > 0.0 && (ray.origin.abs() + ray.direction.abs()).cmplt(HUGE).all();
        if self.nodes.is_empty() || !is_usable {
            return nearest;
        }
        let slabs = Slabs::new(simd, &ray);
        let mut at = self.enter(0, &slabs, ray.max_distance);
        let (mut usual, mut allocated) = ([at; USUAL_DEPTH], Vec::new());
        if self.depth > USUAL_DEPTH {
            allocated.resize(self.depth, at);
        }
        let waiting = if allocated.is_empty() { &mut usual[..] } else { &mut allocated[..] };
        let mut count = 0;
        loop {
            let last_key = ray.max_distance.abs().to_bits() | LANE_BITS;
            while at.next > last_key {
                if count == 0 {
                    return nearest;
                }
                count -= 1;
                at = waiting[count];
            }
            let child = at.node.children[(at.next & LANE_BITS) as usize];
            at.advance();
            if child & LEAF == 0 {
                waiting[count] = at;
                count += usize::from(at.next <= last_key);
                at = self.enter(child, &slabs, ray.max_distance);
                continue;
            }
            let distance = visit(&ray, &self.items[(child & !LEAF) as usize]);
            if distance < nearest {
                if distance == DONE {
                    return DONE;
                }
                nearest = distance;
                ray.max_distance = ray.max_distance.min(distance);
            }
        }
    }

    #[inline(always)]
    fn enter<S: Simd>(&self, node: u32, slabs: &Slabs<S>, max_distance: f32) -> OpenNode<'_, S> {
        let node = &self.nodes[node as usize];
        let (entries, exits) = slabs.crossings(node, max_distance);
        let distances = entries.bitcast::<u32x8<S>>() | lanes::where_negative(exits - entries);
        let keys = (distances & (u32::MAX >> 1 & !LANE_BITS)) | lanes::numbers(slabs.simd);
        OpenNode { node, keys, next: keys.reduce_min() }
    }
}

/// A node whose children are being visited.
#[derive(Clone, Copy)]
struct OpenNode<'a, S: Simd> {
    node: &'a Node,
    /// For each child, the bits of its distance, which sort as the distance does, with its lane in the lowest three.
    /// Those that the ray misses are beyond infinity.
    keys: u32x8<S>,
    /// The least key that has not been visited.
    next: u32,
}

impl<S: Simd> OpenNode<'_, S> {
    #[inline(always)]
    fn advance(&mut self) {
        // The keys that were visited wrap around, and become the greatest.
        let least = self.next + 1;
        self.next = least.saturating_add((self.keys - least).reduce_min());
    }
}

/// A ray, ready to be tested against boxes.
struct Slabs<S: Simd> {
    simd: S,
    origin: [f32x8<S>; 3],
    inverse: [f32x8<S>; 3],
    /// For each axis, whether the ray enters a box by its high side.
    enters_high: [bool; 3],
}

impl<S: Simd> Slabs<S> {
    #[inline(always)]
    fn new(simd: S, ray: &TreeRay) -> Self {
        let inverse = ray.inverse_direction();
        let enters_high = [inverse.x < 0.0, inverse.y < 0.0, inverse.z < 0.0];
        Self { simd, origin: lanes::splat(simd, ray.origin), inverse: lanes::splat(simd, inverse), enters_high }
    }

    /// Where the ray enters each of a node's boxes, and where it leaves. It misses those that it leaves first.
    #[inline(always)]
    fn crossings(&self, node: &Node, max_distance: f32) -> (f32x8<S>, f32x8<S>) {
        let [x, y, z] = self.enters_high;
        let entries = self.crossing(node, x, 0).max(self.crossing(node, y, 1)).max(self.crossing(node, z, 2).max(0.0));
        let exits = self.crossing(node, !x, 0).min(self.crossing(node, !y, 1));
        (entries, exits.min(self.crossing(node, !z, 2).min(max_distance)))
    }

    #[inline(always)]
    fn crossing(&self, node: &Node, is_high: bool, axis: usize) -> f32x8<S> {
        (lanes::load(self.simd, &node.sides[usize::from(is_high)][axis]) - self.origin[axis]) * self.inverse[axis]
    }
}

/// Shares items out into groups of at most [`LANES`] that lie together, each with its box.
pub(super) fn groups<T: Copy>(items: impl IntoIterator<Item = (Bounds, T)>) -> Vec<(Bounds, Vec<T>)> {
    let (boxes, items) = usable(items);
    if boxes.is_empty() {
        return Vec::new();
    }
    let binary = binary_tree(&boxes);
    let mut groups = Vec::new();
    let mut waiting = vec![0];
    while let Some(node) = waiting.pop() {
        let opened = opened(&binary, node);
        if opened.iter().all(|&child| binary.nodes[child].is_leaf()) {
            let item =
                |&leaf: &usize| items[binary.primitive_indices[binary.nodes[leaf].first_index as usize] as usize];
            let Aabb { min, max } = *binary.nodes[node].aabb();
            groups.push((Bounds { min: min.into(), max: max.into() }, opened.iter().map(item).collect()));
        } else {
            let first = binary.nodes[node].first_index as usize;
            waiting.extend([first + 1, first]);
        }
    }
    groups
}

/// The boxes and the items, less those whose boxes are huge or not numbers.
fn usable<T>(items: impl IntoIterator<Item = (Bounds, T)>) -> (Vec<Aabb>, Vec<T>) {
    let is_usable = |(bounds, _): &(Bounds, T)| limits::is_sane(bounds.min) && limits::is_sane(bounds.max);
    items.into_iter().filter(is_usable).map(|(bounds, item)| (padded(bounds), item)).unzip()
}

fn padded(bounds: Bounds) -> Aabb {
    Aabb::new((bounds.min - PADDING).into(), (bounds.max + PADDING).into())
}

/// obvhs's `build_bvh2` takes the same steps, but reads a clock that browsers lack. The numbers are about its "medium" ones.
fn binary_tree(boxes: &[Aabb]) -> Bvh2 {
    let indices = (0..boxes.len() as u32).collect();
    let mut tree = PlocBuilder::with_capacity(boxes.len()).build(
        PlocSearchDistance::Medium,
        boxes,
        indices,
        SortPrecision::U64,
        2,
    );
    ReinsertionOptimizer::default().run(&mut tree, 0.05, None);
    tree
}

/// Up to [`LANES`] nodes that together hold what one does, found by opening the largest in turn.
fn opened(binary: &Bvh2, node: usize) -> Vec<usize> {
    let mut children = Vec::with_capacity(LANES);
    children.push(node);
    while children.len() < LANES {
        let area = |&lane: &usize| binary.nodes[children[lane]].aabb().half_area();
        let inner = (0..children.len()).filter(|&lane| !binary.nodes[children[lane]].is_leaf());
        let Some(lane) = inner.max_by(|a, b| area(a).total_cmp(&area(b))) else { break };
        children[lane] = binary.nodes[children[lane]].first_index as usize;
        children.push(children[lane] + 1);
    }
    children
}

/// Each node comes before its children.
fn widened(binary: &Bvh2) -> Vec<Node> {
    let (mut nodes, mut sources) = (Vec::new(), vec![0]);
    while let Some(&source) = sources.get(nodes.len()) {
        let sides = [[[f32::INFINITY; LANES]; 3], [[f32::NEG_INFINITY; LANES]; 3]];
        let mut node = Node { sides, children: [LEAF; LANES] };
        for (lane, child) in opened(binary, source).into_iter().enumerate() {
            let source = &binary.nodes[child];
            for axis in 0..3 {
                node.sides[0][axis][lane] = source.aabb().min[axis];
                node.sides[1][axis][lane] = source.aabb().max[axis];
            }
            if source.is_leaf() {
                node.children[lane] = LEAF | source.first_index;
            } else {
                node.children[lane] = sources.len() as u32;
                sources.push(child);
            }
        }
        nodes.push(node);
    }
    nodes
}

fn depth_of(nodes: &[Node]) -> usize {
    let mut depths = vec![0; nodes.len()];
    for (index, node) in nodes.iter().enumerate().rev() {
        let inner = node.children.iter().filter(|&&child| child & LEAF == 0);
        depths[index] = 1 + inner.map(|&child| depths[child as usize]).max().unwrap_or(0);
    }
    depths[0]
}
