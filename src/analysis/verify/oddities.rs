//! The faults that retail discs are known to have. Meeting one proves nothing against the reader or the disc.

use crate::Game;

/// Parts a level's problems into the known and the rest.
pub fn split(game: Game, level: u32, problems: Vec<String>) -> (Vec<String>, Vec<String>) {
    // Only one fragment of that level is known to be bad, and it can have several complaints.
    let first_fragment = problems.iter().find_map(|problem| fragment_of(problem)).map(str::to_owned);
    problems.into_iter().partition(|problem| match (game, level) {
        (Game::Rac3, 23) if fragment_of(problem).is_some() => {
            fragment_of(problem) == first_fragment.as_deref() && !problem.ends_with("like it)")
        }
        (Game::Rac3, 8) | (Game::Rac4, 45 | 54 | 65 | 74) if is_of_later_chunk(problem) => true,
        (Game::Rac2 | Game::Rac4, _) => problem.contains(": skeleton skipped") && !problem.ends_with("like it)"),
        _ => false,
    })
}

fn fragment_of(problem: &str) -> Option<&str> {
    problem.strip_prefix("tfrag:")?.split([' ', ':']).next()
}

fn is_of_later_chunk(problem: &str) -> bool {
    let subject = problem.split(": ").next().unwrap_or_default();
    ["chunk 1", "chunk 2"].iter().any(|chunk| subject.contains(chunk))
}
