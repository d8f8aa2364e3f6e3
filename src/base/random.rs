//! Random draws that are the same everywhere. fastrand's own `usize`, `choice` and `shuffle` differ in a browser, where
//! `usize` has 32 bits.

use fastrand::Rng;

/// An index into something of this length, which must not be zero.
#[inline]
pub fn index_below(length: usize, random: &mut Rng) -> usize {
    random.u64(..length as u64) as usize
}

/// Up to `count` of the items, each as likely as any other.
pub fn choose<T>(items: impl IntoIterator<Item = T>, count: usize, random: &mut Rng) -> Vec<T> {
    let mut chosen = Vec::new();
    for (number, item) in items.into_iter().enumerate() {
        if number < count {
            chosen.push(item);
        } else if let Some(slot) = chosen.get_mut(index_below(number + 1, random)) {
            *slot = item;
        }
    }
    chosen
}
