//! What a check of a level cannot have looked at.

use super::{Kind, Level};
use crate::base::problem::{self, Fault, Problem, Subject};
use crate::format::bytes::LumpId;
use crate::format::core_index::{CoreIndex, header};
use crate::format::occlusion::Grid;

/// Whether a problem may have left out scenery, or the occlusion itself.
fn leaves_a_gap(problem: &Problem) -> bool {
    let is_left_out = matches!(problem.complaint.what, Fault::Unreadable | Fault::PastLimit);
    match problem.subject {
        Subject::Lump(LumpId::Gameplay | LumpId::ArtInstances) => {
            is_left_out || problem.complaint.what == Fault::Missing
        }
        Subject::Sequence { .. } | Subject::SkyShell(_) => false,
        Subject::Object(id) if id.kind > Kind::Moby => false,
        _ => is_left_out && problem.complaint.piece.is_none(),
    }
}

impl Level {
    /// The parts that did not load and could have changed what a search of the scenery finds, one line each.
    pub(crate) fn unread_parts(&self) -> Vec<String> {
        problem::lines(self.problems.iter().filter(|problem| leaves_a_gap(problem)))
    }

    /// Whether the core holds cells that the level has no mappings for.
    pub(crate) fn has_unused_grid(&self) -> bool {
        let core = CoreIndex::read(self.game(), self.lumps.bytes(LumpId::CoreIndex));
        let block = core.and_then(|core| core.block(header::OCCLUSION, self.lumps.bytes(LumpId::CoreData)));
        let Ok(Some(block)) = block else { return false };
        self.occlusion.is_none() && Grid::read(block).is_ok_and(|grid| !grid.cells.is_empty())
    }
}
