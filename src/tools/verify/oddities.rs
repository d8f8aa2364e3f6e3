//! The faults that retail discs are known to have. Meeting one proves nothing against the reader or the disc.

use crate::Game;
use crate::base::problem::{Piece, Problem, Severity, Subject};
use crate::format::bytes::LumpId;
use crate::level::{Kind, Level, ObjectId};

/// The most classes of one level whose skeletons may be unreadable. RAC4 has 50 such copies in all.
const MAX_BAD_SKELETONS: usize = 5;

/// Lowers the known faults from errors to warnings.
pub fn excuse(level: &Level, problems: &mut [Problem]) {
    let errors = || problems.iter().filter(|problem| problem.severity() == Severity::Error);
    // Only one fragment of that level is known to be bad, and it can have several complaints.
    let first_fragment = errors().find_map(fragment_of);
    let is_of_skeleton = |problem: &Problem| problem.complaint.piece == Some(Piece::Skeleton);
    let bad_skeletons = errors().filter(|problem| problem.mission.is_none() && is_of_skeleton(problem)).count();
    for problem in problems {
        let is_known = match (level.game(), level.number()) {
            (Game::Rac3, 23) => first_fragment.is_some() && fragment_of(problem) == first_fragment,
            (Game::Rac3, 8) | (Game::Rac4, 45 | 54 | 65 | 74) if chunk_of(level, problem.subject) > 0 => true,
            (Game::Rac2 | Game::Rac4, _) => is_of_skeleton(problem) && bad_skeletons <= MAX_BAD_SKELETONS,
            _ => false,
        };
        if is_known {
            problem.complaint.severity = problem.severity().min(Severity::Warning);
        }
    }
}

fn fragment_of(problem: &Problem) -> Option<ObjectId> {
    match problem.subject {
        Subject::Object(id) if id.kind == Kind::Tfrag => Some(id),
        _ => None,
    }
}

fn chunk_of(level: &Level, subject: Subject) -> u8 {
    match subject {
        Subject::Object(id) if id.kind == Kind::Tfrag => level.object(id).map_or(0, |fragment| fragment.chunk),
        Subject::Chunk(chunk) | Subject::Terrain { chunk } | Subject::Collision { chunk } => chunk,
        Subject::Lump(LumpId::ChunkTerrain(chunk) | LumpId::ChunkCollision(chunk)) => chunk,
        _ => 0,
    }
}
