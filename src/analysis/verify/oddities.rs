//! The faults that retail discs are known to have. Meeting one proves nothing against the reader or the disc.

use crate::level::Kind;
use crate::{Game, Level};

/// Parts a level's problems into the known and the rest.
pub fn split(level: &Level, problems: Vec<String>) -> (Vec<String>, Vec<String>) {
    // Only one fragment of that level is known to be bad, and it can have several complaints.
    let first_fragment = problems.iter().find_map(|problem| fragment_of(problem));
    problems.into_iter().partition(|problem| {
        let is_rare = !problem.ends_with("like it)");
        match (level.game(), level.number()) {
            (Game::Rac3, 23) => is_rare && first_fragment.is_some() && fragment_of(problem) == first_fragment,
            (Game::Rac3, 8) | (Game::Rac4, 45 | 54 | 65 | 74) if is_of_later_chunk(level, problem) => true,
            (Game::Rac2 | Game::Rac4, _) => is_rare && problem.contains(": skeleton skipped"),
            _ => false,
        }
    })
}

fn fragment_of(problem: &str) -> Option<usize> {
    problem.strip_prefix("tfrag:")?.split([' ', ':']).next()?.parse().ok()
}

fn is_of_later_chunk(level: &Level, problem: &str) -> bool {
    let subject = problem.split(": ").next().unwrap_or_default();
    let fragment = fragment_of(problem).and_then(|index| level.of_kind(Kind::Tfrag).get(index));
    fragment.is_some_and(|fragment| fragment.chunk > 0) || subject.contains("chunk 1") || subject.contains("chunk 2")
}
