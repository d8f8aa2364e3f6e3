//! What has been seen from each cell: a row of bits for each cell, with a column for each group of objects.

use glam::{IVec3, Vec3};
use rayon::prelude::*;

use crate::format::mesh::Bounds;
use crate::format::occlusion::{CELL_SIZE, cell_bounds, cells_beside};
use crate::tools::sight::Sight;
use crate::tools::sight::survey::{Goal, Sighting};

/// Which objects can be seen from which cells, as a table of bits.
pub struct Seen {
    pub cells: usize,
    words: usize,
    rows: Vec<u64>,
    /// For each piece of scenery. What is always visible has none.
    column_of: Vec<Option<u32>>,
    pub follows_leads: bool,
}

pub fn has(words: &[u64], bit: usize) -> bool {
    words[bit / 64] >> (bit % 64) & 1 == 1
}

pub fn add(words: &mut [u64], others: &[u64]) {
    words.iter_mut().zip(others).for_each(|(own, other)| *own |= other);
}

/// The bits that are set, in rising order.
pub fn members(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(index, &word)| {
        let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(move |rest| 64 * index + rest.trailing_zeros() as usize)
    })
}

impl Seen {
    pub fn new(cells: usize, columns: usize, column_of: Vec<Option<u32>>) -> Self {
        let words = columns.div_ceil(64);
        Self { cells, words, rows: vec![0; cells * words], column_of, follows_leads: false }
    }

    pub fn row(&self, cell: usize) -> &[u64] {
        &self.rows[cell * self.words..][..self.words]
    }

    pub fn row_mut(&mut self, cell: usize) -> &mut [u64] {
        &mut self.rows[cell * self.words..][..self.words]
    }

    /// Rays can miss what shows only through a slit, or only from a nook. So each cell also gets what is large and in
    /// sight next door, unless a wall closes the way between them.
    pub fn add_margin(&mut self, sight: &Sight, cells: &[IVec3], index_of: impl Fn(IVec3) -> Option<usize> + Sync) {
        /// In radians. Anything smaller fills under a thousandth of the picture.
        const MIN_RADIUS: f32 = 0.015;
        let mut objects_in = vec![Vec::new(); 64 * self.words];
        for (object, column) in self.column_of.iter().enumerate() {
            column.iter().for_each(|&column| objects_in[column as usize].push(sight.level.objects[object].bounds));
        }
        let widened = |(cell, &at): (usize, &IVec3)| {
            let (mut row, centre) = (self.row(cell).to_vec(), cell_bounds(at).centre());
            let mut nearby = vec![0; self.words];
            for other in cells_beside(at).filter(|&other| is_open_between(sight, at, other)).filter_map(&index_of) {
                add(&mut nearby, self.row(other));
            }
            nearby.iter_mut().zip(&row).for_each(|(nearby, own)| *nearby &= !own);
            let looks_large =
                |bounds: &Bounds| bounds.radius() >= MIN_RADIUS * (bounds.centre().distance(centre) - CELL_SIZE);
            for column in members(&nearby).filter(|&column| objects_in[column].iter().any(looks_large)) {
                row[column / 64] |= 1 << (column % 64);
            }
            row
        };
        self.rows = cells.par_iter().enumerate().flat_map_iter(widened).collect();
    }

    /// A camera can clip into a cell that no eye was found in, so it shows what the nearest known cells do.
    pub fn fill_buried(&mut self, cells: &[IVec3], index_of: impl Fn(IVec3) -> Option<usize>, mut is_known: Vec<bool>) {
        let beside = |cell: usize| cells_beside(cells[cell]).filter_map(&index_of);
        let mut front: Vec<usize> = (0..cells.len()).filter(|&cell| is_known[cell]).collect();
        while !front.is_empty() {
            let mut next = Vec::new();
            for cell in front {
                for other in beside(cell).filter(|&other| !is_known[other]) {
                    let row = self.row(cell).to_vec();
                    add(self.row_mut(other), &row);
                    next.push(other);
                }
            }
            next.sort_unstable();
            next.dedup();
            next.iter().for_each(|&cell| is_known[cell] = true);
            front = next;
        }
        (0..cells.len()).filter(|&cell| !is_known[cell]).for_each(|cell| self.row_mut(cell).fill(u64::MAX));
    }
}

/// Whether a camera could cross from one cell into the next, at any of nine points of the side that they share.
fn is_open_between(sight: &Sight, cell: IVec3, other: IVec3) -> bool {
    let (centre, step) = (cell_bounds(cell).centre(), (other - cell).as_vec3());
    let (across, up) = (Vec3::new(step.y, step.z, step.x), Vec3::new(step.z, step.x, step.y));
    let points =
        (0..9).map(|i: i8| centre + step * 2.0 + (across * f32::from(i % 3 - 1) + up * f32::from(i / 3 - 1)) * 1.7);
    points.into_iter().any(|point| sight.is_clear_between(point - step, point + step))
}

impl Goal for Seen {
    fn interest(&self, cells: &[usize]) -> impl Fn(usize) -> f32 {
        let (mut in_all, mut in_any) = (vec![u64::MAX; self.words], vec![0; self.words]);
        for &cell in cells {
            in_all.iter_mut().zip(self.row(cell)).for_each(|(all, own)| *all &= own);
            add(&mut in_any, self.row(cell));
        }
        move |object| match self.column_of[object].map(|column| column as usize) {
            Some(column) if !has(&in_any, column) => 1.0,
            Some(column) if !has(&in_all, column) => 6.0,
            _ => 0.0,
        }
    }

    fn lacks(&self, cell: usize, object: usize) -> bool {
        self.column_of[object].is_some_and(|column| !has(self.row(cell), column as usize))
    }

    fn accepts(&self, _: &Sight, _: &Sighting) -> bool {
        true
    }

    fn record(&mut self, Sighting { cell, object, .. }: Sighting) -> bool {
        let is_new = self.lacks(cell, object);
        if let Some(column) = self.column_of[object] {
            self.row_mut(cell)[column as usize / 64] |= 1 << (column % 64);
        }
        is_new && self.follows_leads
    }
}
