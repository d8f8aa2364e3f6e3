//! The masks seen from the objects' side: what is on each bit, and what a mask costs to draw.

use std::iter::Sum;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::format::occlusion::{ALWAYS_VISIBLE, MASK_BITS, Mask};
use crate::level::{Kind, Level, Object, ObjectId};

/// What some objects cost to draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[warn(missing_docs)]
pub struct Cost {
    /// How many objects there are.
    pub objects: usize,
    /// Their triangles, at the highest detail.
    pub triangles: usize,
}

impl Cost {
    pub fn of(object: &Object) -> Self {
        Self { objects: 1, triangles: object.triangles }
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs
            .fold(Self::default(), |a, b| Self { objects: a.objects + b.objects, triangles: a.triangles + b.triangles })
    }
}

/// The objects of the kinds that occlusion can hide.
pub fn cullable(level: &Level) -> impl Iterator<Item = &Object> {
    Kind::CULLED.into_iter().flat_map(|kind| level.of_kind(kind))
}

/// The objects on each occlusion bit, and what they cost to draw.
pub struct BitTable {
    objects: Vec<Vec<ObjectId>>,
    costs: Vec<Cost>,
    /// Shrubs have no bit, so every mask draws them all.
    shrubs: Cost,
}

impl BitTable {
    pub fn new(level: &Level) -> Self {
        let shrubs = level.of_kind(Kind::Shrub).iter().map(Cost::of).sum();
        let mut table = Self { objects: vec![Vec::new(); MASK_BITS], costs: vec![Cost::default(); MASK_BITS], shrubs };
        for object in cullable(level) {
            let bit = usize::from(object.bit());
            table.objects[bit].push(object.id);
            table.costs[bit] = [table.costs[bit], Cost::of(object)].into_iter().sum();
        }
        table
    }

    /// Bit 1023 has every object that is always visible.
    pub fn objects_on(&self, bit: u16) -> &[ObjectId] {
        self.objects.get(usize::from(bit)).map_or(&[], Vec::as_slice)
    }

    pub fn cost_of_bit(&self, bit: u16) -> Cost {
        self.costs.get(usize::from(bit)).copied().unwrap_or_default()
    }

    /// What the game draws with a mask: the objects that it shows, and every shrub.
    pub fn cost(&self, mask: &Mask) -> Cost {
        shown_bits(mask).map(|bit| self.costs[usize::from(bit)]).chain([self.shrubs]).sum()
    }

    /// The cost of each of the grid's masks, indexed as a cell's `mask` is.
    pub fn mask_costs(&self, level: &Level) -> Vec<Cost> {
        let masks = level.occlusion.as_ref().map_or(&[][..], |occlusion| &occlusion.grid.masks);
        masks.par_iter().map(|mask| self.cost(mask)).collect()
    }
}

/// In rising order, ending with the bit that is always set.
pub fn shown_bits(mask: &Mask) -> impl Iterator<Item = u16> + use<> {
    let mut mask = *mask;
    mask.set(ALWAYS_VISIBLE);
    let words: [u64; MASK_BITS / 64] = bytemuck::cast(mask.0);
    (0..).step_by(64).zip(words).flat_map(|(first, word)| {
        let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(move |rest| first + rest.trailing_zeros() as u16)
    })
}

/// What a step from one mask to another does to the picture.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    pub appeared: Vec<ObjectId>,
    pub disappeared: Vec<ObjectId>,
}

impl Changes {
    pub fn between(level: &Level, before: &Mask, after: &Mask) -> Self {
        let only_in = |one: &Mask, other: &Mask| {
            let objects = cullable(level).filter(|object| one.shows(object.bit()) && !other.shows(object.bit()));
            objects.map(|object| object.id).collect()
        };
        Self { appeared: only_in(after, before), disappeared: only_in(before, after) }
    }
}
