//! What has been seen from each cell: a row of bits for each cell, with a column for each group of objects.

use crate::format::occlusion::cells_beside;
use crate::tools::sight::{Goal, Sight, Sighting};

/// Which objects can be seen from which cells, as a table of bits.
pub struct Seen {
    pub cells: usize,
    words: usize,
    rows: Vec<u64>,
    /// The column of each piece of scenery. What is always visible has none.
    column_of: Vec<Option<u32>>,
    pub follows_leads: bool,
}

fn has(words: &[u64], bit: usize) -> bool {
    words[bit / 64] >> (bit % 64) & 1 == 1
}

pub fn add(words: &mut [u64], others: &[u64]) {
    for (own, other) in words.iter_mut().zip(others) {
        *own |= other;
    }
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

    /// A camera can clip into a cell that no eye was found in, so it shows what the nearest known cells do.
    pub fn fill_buried(&mut self, sight: &Sight, mut is_known: Vec<bool>) {
        let cells = &sight.cells;
        let beside = |cell: usize| cells_beside(cells[cell]).filter_map(|at| sight.index_of(at));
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
            for &cell in &next {
                is_known[cell] = true;
            }
            front = next;
        }
        for cell in (0..cells.len()).filter(|&cell| !is_known[cell]) {
            self.row_mut(cell).fill(u64::MAX);
        }
    }
}

impl Goal for Seen {
    fn interest(&self, cells: Vec<usize>) -> impl Fn(usize) -> f32 {
        let (mut in_all, mut in_any) = (vec![u64::MAX; self.words], vec![0; self.words]);
        for cell in cells {
            for (all, own) in in_all.iter_mut().zip(self.row(cell)) {
                *all &= own;
            }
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

    fn accepts(&self, sight: &Sight, sighting: &Sighting) -> bool {
        sight.is_in_range(sighting.object, sighting.eye)
    }

    fn record(&mut self, Sighting { cell, object, .. }: Sighting) -> bool {
        let is_new = self.lacks(cell, object);
        if let Some(column) = self.column_of[object] {
            self.row_mut(cell)[column as usize / 64] |= 1 << (column % 64);
        }
        is_new && self.follows_leads
    }
}
