//! Makes a level's occlusion from its geometry, with the audit's rays. Where rays cannot be sure, it errs toward visible.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use glam::{IVec3, Vec3};
use rayon::prelude::*;

use super::Level;
use super::mesh::distinct;
use super::occlusion::{Occlusion, mask_of};
use crate::Game;
use crate::analysis::sight::{Glimpse, Sampling, Sight};
use crate::format::mesh::Bounds;
use crate::format::occlusion::{CELL_SIZE, cell_bounds};
use crate::level::ray::RayScene;
use crate::level::{Kind, Object, Shape};

/// Retail levels use bits 0 to 1021.
pub const BITS: usize = 1022;
/// The most triangles of an object that gets the wider margin.
const CHEAP: usize = 256;
/// How many groups, in order through space, each one is compared with when bits are shared.
const CANDIDATES: usize = 24;

#[derive(Clone, Copy, Debug)]
pub struct Bake {
    pub seed: u64,
    /// As for the audit: 1 is about 500 rays for each cell in each pass.
    pub density: f32,
    /// Each pass after the first aims only at what is still hidden, and most at what a neighbour shows.
    pub passes: u64,
    /// A cell also shows what rays found from the cells this many steps away, which covers the gaps between rays.
    pub margin: usize,
    /// Further steps for objects of few triangles, which cost little to show.
    pub cheap_margin: usize,
    /// Cells this many steps outside the grid are looked from too, so that those on its edge have a margin all round.
    pub surround: usize,
}

impl Default for Bake {
    fn default() -> Self {
        Self { seed: 0, density: 2.0, passes: 2, margin: 2, cheap_margin: 0, surround: 0 }
    }
}

/// A set of objects, or of cells.
#[derive(Clone)]
struct Set(Vec<u64>);

impl Set {
    fn of(size: usize, members: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self(vec![0; size.div_ceil(64)]);
        members.into_iter().for_each(|member| set.insert(member));
        set
    }

    fn insert(&mut self, member: usize) {
        self.0[member / 64] |= 1 << (member % 64);
    }

    fn has(&self, member: usize) -> bool {
        self.0[member / 64] >> (member % 64) & 1 == 1
    }

    fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own |= other);
    }

    fn within(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(own, other)| own & other).collect())
    }

    fn count_missing_from(&self, other: &Self) -> usize {
        self.0.iter().zip(&other.0).map(|(own, other)| (own & !other).count_ones() as usize).sum()
    }
}

impl Bake {
    /// Replaces the level's grid, and the bit of every fragment, tie and moby. Buried cells are left out.
    pub fn run(&self, level: &mut Level, game: Game, cells: &[IVec3]) -> Result<()> {
        level.occlusion = None;
        let loaded = level.load(game)?;
        let objects = loaded.scenery();
        let wanted: HashSet<IVec3> = cells.iter().copied().collect();
        let (cells, shown) = self.look(&loaded, &surrounded(cells, self.surround));
        let (cells, shown): (Vec<_>, Vec<_>) =
            cells.into_iter().zip(shown).filter(|(cell, _)| wanted.contains(cell)).unzip();
        let takes_part = |object: &Object| object.id.kind != Kind::Shrub && object.shape == Shape::Mesh;
        let groups = (0..objects.len()).into_par_iter().filter(|&index| takes_part(&objects[index])).map(|index| {
            let object = &objects[index];
            let mut seen_from = Set::of(cells.len(), (0..cells.len()).filter(|&cell| shown[cell].has(index)));
            // So that nothing is lost for good, the nearest cell shows it whatever the rays say.
            let distance = |&cell: &usize| gap(cell_bounds(cells[cell]), object.bounds).to_bits();
            (0..cells.len()).min_by_key(distance).into_iter().for_each(|cell| seen_from.insert(cell));
            Group {
                members: vec![index],
                triangles: object.triangles,
                place: space_order(object.bounds.centre()),
                seen_from,
            }
        });
        let groups = share_bits(groups.collect());

        let mut bits = vec![None; objects.len()];
        for (bit, group) in (0..).zip(&groups) {
            group.members.iter().for_each(|&member| bits[member] = Some(bit));
        }
        let bits_of = |kind| bits[loaded.range_of(kind)].iter().copied();
        level.terrain.iter_mut().zip(bits_of(Kind::Tfrag)).for_each(|(fragment, bit)| fragment.bit = bit);
        level.ties.iter_mut().zip(bits_of(Kind::Tie)).for_each(|(tie, bit)| tie.bit = bit);
        level.mobys.iter_mut().zip(bits_of(Kind::Moby)).for_each(|(moby, bit)| moby.bit = bit);
        let mask =
            |cell| mask_of((0..).zip(&groups).filter(|(_, group)| group.seen_from.has(cell)).map(|(bit, _)| bit));
        let cells = cells.iter().enumerate().map(|(cell, &at)| (at, mask(cell))).collect();
        level.occlusion = Some(Occlusion { cells, octants: None });
        Ok(())
    }

    /// The cells that are not buried, and the objects that each should show.
    fn look(&self, level: &crate::Level, cells: &[IVec3]) -> (Vec<IVec3>, Vec<Set>) {
        let (rays, objects) = (RayScene::new(level), level.scenery());
        let sight = Sight::new(level, &rays);
        let sampling = |pass: u64| Sampling::new(self.seed.wrapping_mul(1000).wrapping_add(pass), self.density);
        let set_of = |glimpses: Vec<Glimpse>| Set::of(objects.len(), glimpses.iter().map(|glimpse| glimpse.object));
        // A sliver of open space is easy to miss, so a cell gets a second chance before it counts as buried.
        let first_look = |&cell: &IVec3| {
            let glimpses = sight
                .in_sight(cell, &sampling(0))
                .or_else(|| sight.in_sight(cell, &Sampling { eyes: 64, ..sampling(0) }));
            Some((cell, set_of(glimpses?)))
        };
        let (cells, mut seen): (Vec<IVec3>, Vec<Set>) = cells.par_iter().filter_map(first_look).unzip();
        let index: HashMap<IVec3, usize> = cells.iter().copied().zip(0..).collect();
        let with_neighbours = |sets: &[Set]| -> Vec<Set> {
            let join = |(&cell, own): (&IVec3, &Set)| {
                let mut joined = own.clone();
                sides(cell).filter_map(|side| index.get(&side)).for_each(|&side| joined.add(&sets[side]));
                joined
            };
            cells.iter().zip(sets).map(join).collect()
        };
        let with_margin = |sets: &[Set]| (0..self.margin).fold(sets.to_vec(), |sets, _| with_neighbours(&sets));
        for pass in 1..self.passes {
            let usual = sampling(pass);
            let aimed = Sampling { eyes: 2 * usual.eyes, sweep_rays: usual.sweep_rays / 2, ..usual };
            let shown = with_margin(&seen);
            let likely = with_neighbours(&shown);
            seen.par_iter_mut().enumerate().for_each(|(cell, seen)| {
                let interest = |object: usize| match () {
                    () if shown[cell].has(object) || objects[object].id.kind == Kind::Shrub => 0.0,
                    () if likely[cell].has(object) => 16.0,
                    () => 1.0,
                };
                seen.add(&set_of(sight.look(cells[cell], &aimed, interest).unwrap_or_default()));
            });
        }
        let mut shown = with_margin(&seen);
        let cheap = Set::of(objects.len(), (0..objects.len()).filter(|&object| objects[object].triangles <= CHEAP));
        for _ in 0..self.cheap_margin {
            let wider = with_neighbours(&shown);
            shown.iter_mut().zip(wider).for_each(|(shown, wider)| shown.add(&wider.within(&cheap)));
        }
        // What is this close fills much of the view if it shows at all.
        shown.par_iter_mut().zip(&cells).for_each(|(shown, &cell)| {
            let near = (0..objects.len()).filter(|&object| gap(cell_bounds(cell), objects[object].bounds) < CELL_SIZE);
            near.for_each(|object| shown.insert(object));
        });
        (cells, shown)
    }
}

fn sides(cell: IVec3) -> impl Iterator<Item = IVec3> {
    IVec3::AXES.into_iter().flat_map(move |axis| [cell + axis, cell - axis])
}

fn surrounded(cells: &[IVec3], steps: usize) -> Vec<IVec3> {
    (0..steps).fold(distinct(cells.iter().copied()), |cells, _| {
        distinct(cells.iter().copied().chain(cells.iter().copied().flat_map(sides)))
    })
}

fn gap(a: Bounds, b: Bounds) -> f32 {
    (a.min - b.max).max(b.min - a.max).max(Vec3::ZERO).length()
}

/// Interleaves the bits of X and Y, so that places near in this order are near in space.
fn space_order(point: Vec3) -> u32 {
    let spread = |value: f32| (0..16).map(|bit| (u32::from(value as u16) >> bit & 1) << (2 * bit)).sum::<u32>();
    spread(point.x) | spread(point.y) << 1
}

/// The objects on one bit.
struct Group {
    members: Vec<usize>,
    triangles: usize,
    place: u32,
    seen_from: Set,
}

impl Group {
    /// The triangles, summed over cells, that sharing one bit would draw for nothing.
    fn waste(&self, other: &Self) -> usize {
        self.triangles * other.seen_from.count_missing_from(&self.seen_from)
            + other.triangles * self.seen_from.count_missing_from(&other.seen_from)
    }
}

/// Joins the groups that waste least, a few at a time, until each can have a bit.
fn share_bits(mut groups: Vec<Group>) -> Vec<Group> {
    while groups.len() > BITS {
        groups.sort_by_key(|group| group.place);
        let best_pair = |first: usize| {
            let later = (first + 1..groups.len()).take(CANDIDATES);
            later.map(|second| (groups[first].waste(&groups[second]), first, second)).min()
        };
        let mut pairs: Vec<_> = (0..groups.len()).into_par_iter().filter_map(best_pair).collect();
        pairs.sort_unstable();
        pairs.truncate((groups.len() - BITS).min(groups.len() / 8));
        let mut changed = vec![false; groups.len()];
        for (_, first, second) in pairs {
            if !changed[first] && !changed[second] {
                let (before, after) = groups.split_at_mut(second);
                let (kept, joined) = (&mut before[first], &mut after[0]);
                kept.members.append(&mut joined.members);
                kept.triangles += joined.triangles;
                kept.seen_from.add(&joined.seen_from);
                (changed[first], changed[second]) = (true, true);
            }
        }
        groups.retain(|group| !group.members.is_empty());
    }
    groups
}
