//! Turns what the decoders reported, in whatever order they ran, into a list that a person can read.

use std::collections::BTreeMap;

/// With more than this many problems of one kind, the first stands for all.
const MOST_ALIKE: usize = 5;
/// A hostile level could have a different one for every object.
const MOST_LINES: usize = 500;

/// Each problem is a subject such as `tie:317` or `moby class 500 skipped`, a colon and a space, and a complaint.
pub fn summarise(problems: Vec<String>) -> Vec<String> {
    let mut kinds: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for problem in problems {
        let (subject, complaint) = problem.split_once(": ").unwrap_or((&problem, ""));
        kinds.entry(subject.replace(|c: char| c.is_ascii_digit(), "") + complaint).or_default().push(problem);
    }
    let mut lines = Vec::new();
    for mut alike in kinds.into_values() {
        // They differ only in a number, so the shorter comes first.
        alike.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        if alike.len() > MOST_ALIKE {
            lines.push(format!("{} (and {} more like it)", alike[0], alike.len() - 1));
        } else {
            lines.append(&mut alike);
        }
    }
    if let Some(more @ 1..) = lines.len().checked_sub(MOST_LINES) {
        lines.truncate(MOST_LINES);
        lines.push(format!("and {more} more problems"));
    }
    lines
}
