//! Gathers numbered things into groups as pairs of them are found to belong together.

use std::collections::BTreeMap;

/// Sets of numbers that can be joined.
pub struct Groups {
    parents: Vec<usize>,
}

impl Groups {
    /// Each number below `count` starts in a group of its own.
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count).collect() }
    }

    /// The least member of an item's group.
    pub fn root(&mut self, mut item: usize) -> usize {
        while self.parents[item] != item {
            self.parents[item] = self.parents[self.parents[item]];
            item = self.parents[item];
        }
        item
    }

    /// Makes one group of those that hold two items.
    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b)] = a.min(b);
    }

    /// The groups that some of the items fall into.
    pub fn split(&mut self, items: impl IntoIterator<Item = usize>) -> Vec<Vec<usize>> {
        let mut groups: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for item in items {
            groups.entry(self.root(item)).or_default().push(item);
        }
        groups.into_values().collect()
    }
}
