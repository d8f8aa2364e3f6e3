//! Counts, lists and points as messages give them.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use glam::Vec3;

/// The first few, and how many more there are.
pub fn short_list(items: &[impl ToString]) -> String {
    const MAX_ITEMS: usize = 4;
    let mut words: Vec<String> = items.iter().take(MAX_ITEMS).map(ToString::to_string).collect();
    if items.len() > MAX_ITEMS {
        words.push(format!("{} more", items.len() - MAX_ITEMS));
    }
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => words.concat(),
    }
}

/// A number and its noun, such as "1 cell" or "3,000 cells".
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// A point with all its digits, as Go to and the command line take it.
pub fn exact_point(point: Vec3) -> String {
    format!("{},{},{}", point.x, point.y, point.z)
}

/// With a comma between thousands, such as "95,323".
pub fn grouped(number: usize) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

/// Text that lasts as long as the program. It is for the few fixed phrases that come back from a worker.
pub fn interned(phrase: &str) -> &'static str {
    static KNOWN: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let lasting = known.get(phrase).copied().unwrap_or_else(|| phrase.to_owned().leak());
    known.insert(lasting);
    lasting
}
