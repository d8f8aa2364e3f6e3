//! Where holes have been found so far. More are likely in the same places, and for the same objects.

use std::collections::{BTreeMap, BTreeSet};

use glam::{IVec3, Vec3};

use crate::format::occlusion::{ALWAYS_VISIBLE, CELL_SIZE, Mask, cell_of, cell_order};

/// How much of a corner's weight is left after another sample.
const DECAY: f32 = 0.7;
/// Cells along each side of a district. An object is suspected in its hole's district and in those around it.
const DISTRICT: i32 = 4;
/// The most extra visits that one corner gets in a pass.
const MAX_VISITS: f32 = 64.0;

/// What earlier samples say about where to look. The keys of its maps come from [`cell_order`].
#[derive(Default)]
pub struct Focus {
    /// For each corner of the grid, how much was found near it, with the latest samples counting most.
    weights: BTreeMap<[i32; 3], f32>,
    total_weight: f32,
    suspects: BTreeMap<[i32; 3], Mask>,
}

fn district_of(cell: IVec3) -> IVec3 {
    cell.div_euclid(IVec3::splat(DISTRICT))
}

impl Focus {
    /// Takes in the eye and the bit of each hole that one sample found.
    pub fn add(&mut self, holes: impl Iterator<Item = (Vec3, u16)>) {
        let mut by_corner: BTreeMap<[i32; 3], BTreeSet<u16>> = BTreeMap::new();
        let mut by_district = BTreeSet::new();
        for (eye, bit) in holes.filter(|&(_, bit)| bit < ALWAYS_VISIBLE) {
            by_corner.entry(cell_order((eye / CELL_SIZE).round().as_ivec3())).or_default().insert(bit);
            by_district.insert((district_of(cell_of(eye)).to_array(), bit));
        }
        for (district, bit) in by_district {
            for step in (0..27).map(|i| IVec3::new(i % 3, i / 3 % 3, i / 9) - 1) {
                self.suspects.entry(cell_order(IVec3::from(district) + step)).or_insert(Mask::NONE).set(bit);
            }
        }

        for weight in self.weights.values_mut() {
            *weight *= DECAY;
        }
        // The few holes of a late sample say more than the many of an early one.
        let weight_of = |bits: &BTreeSet<u16>| (bits.len() as f32).sqrt();
        let scale = by_corner.values().map(weight_of).sum::<f32>().sqrt();
        for (corner, bits) in by_corner {
            *self.weights.entry(corner).or_default() += weight_of(&bits) / scale;
        }
        self.total_weight = self.weights.values().sum();
    }

    /// A corner's share of this many visits.
    pub fn share_of(&self, visits: f32, corner: IVec3) -> f32 {
        let weight = self.weights.get(&cell_order(corner));
        weight.map_or(0.0, |weight| MAX_VISITS.min(visits * weight / self.total_weight))
    }

    /// The bits that have had holes near a cell.
    pub fn suspects_at(&self, cell: IVec3) -> Mask {
        self.suspects.get(&cell_order(district_of(cell))).copied().unwrap_or(Mask::NONE)
    }
}
