//! Gives several cells one mask, so that a grid fits its room. Masks are only ever joined, so nothing gets hidden.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use glam::IVec3;

use crate::format::occlusion::{MASK_BITS, Mask};

/// The triangles that each value of each byte of a mask shows.
struct Weights(Vec<[u64; 256]>);

impl Weights {
    fn new(triangles: &[u64; MASK_BITS]) -> Self {
        let of_byte = |bits: &[u64]| {
            std::array::from_fn(|value| (0..8).filter(|bit| value >> bit & 1 == 1).map(|bit| bits[bit]).sum())
        };
        Self(triangles.chunks(8).map(of_byte).collect())
    }

    fn of(&self, mask: &Mask) -> u64 {
        self.0.iter().zip(mask.0).map(|(weights, byte)| weights[usize::from(byte)]).sum()
    }
}

/// Cells that share a mask.
struct Cluster {
    mask: Mask,
    cells: u64,
    triangles: u64,
    /// Itself, until it has been joined to another.
    parent: usize,
}

/// Joins the masks that add the fewest triangles, summed over their cells, until `most` different ones are left.
pub fn merge_masks(cells: &[IVec3], masks: &mut [Mask], triangles: &[u64; MASK_BITS], most: usize) {
    let weights = Weights::new(triangles);
    let (mut clusters, mut numbers) = (Vec::<Cluster>::new(), HashMap::new());
    let mut cluster_of = Vec::with_capacity(masks.len());
    for &mask in masks.iter() {
        let number = *numbers.entry(mask).or_insert(clusters.len());
        if number == clusters.len() {
            clusters.push(Cluster { mask, cells: 0, triangles: weights.of(&mask), parent: number });
        }
        clusters[number].cells += 1;
        cluster_of.push(number);
    }
    let mut left = clusters.len();
    if left <= most {
        return;
    }
    let cost = |clusters: &[Cluster], a: usize, b: usize| {
        let (a, b) = (&clusters[a], &clusters[b]);
        let joined = weights.of(&a.mask.union(&b.mask));
        a.cells * (joined - a.triangles) + b.cells * (joined - b.triangles)
    };
    let pairs = candidate_pairs(cells, &cluster_of, &clusters).into_iter();
    let mut queue: BinaryHeap<_> = pairs.map(|[a, b]| Reverse((cost(&clusters, a, b), a, b))).collect();
    while left > most
        && let Some(Reverse((queued, a, b))) = queue.pop()
    {
        let (a, b) = (root(&mut clusters, a), root(&mut clusters, b));
        if a == b {
            continue;
        }
        // Either may have grown since the pair was queued.
        let now = cost(&clusters, a, b);
        if now > queued + queued / 8 {
            queue.push(Reverse((now, a, b)));
            continue;
        }
        let mask = clusters[a].mask.union(&clusters[b].mask);
        clusters[a] =
            Cluster { mask, cells: clusters[a].cells + clusters[b].cells, triangles: weights.of(&mask), parent: a };
        clusters[b].parent = a;
        left -= 1;
    }
    for (mask, cluster) in masks.iter_mut().zip(cluster_of) {
        let root = root(&mut clusters, cluster);
        *mask = clusters[root].mask;
    }
}

/// Neighbours in space, and neighbours in cost, which also connects parts of the grid that do not touch.
fn candidate_pairs(cells: &[IVec3], cluster_of: &[usize], clusters: &[Cluster]) -> Vec<[usize; 2]> {
    let by_cell: HashMap<IVec3, usize> = cells.iter().copied().zip(cluster_of.iter().copied()).collect();
    let mut pairs = Vec::new();
    for (&cell, &own) in cells.iter().zip(cluster_of) {
        let others = IVec3::AXES.into_iter().filter_map(|axis| by_cell.get(&(cell + axis)));
        pairs.extend(others.map(|&other| [own.min(other), own.max(other)]));
    }
    let mut by_cost: Vec<usize> = (0..clusters.len()).collect();
    by_cost.sort_by_key(|&cluster| clusters[cluster].triangles);
    pairs.extend(by_cost.windows(2).map(|pair| [pair[0], pair[1]]));
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

fn root(clusters: &mut [Cluster], mut cluster: usize) -> usize {
    while clusters[cluster].parent != cluster {
        clusters[cluster].parent = clusters[clusters[cluster].parent].parent;
        cluster = clusters[cluster].parent;
    }
    cluster
}
