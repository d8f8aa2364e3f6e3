//! What keeps an audit from vouching for a level.

use crate::base::phrases::count;
use crate::level::mapping::Mapping;
use crate::level::{Kind, Level, Object};

/// The reasons why finding no hole in this level would prove nothing, one line each.
pub fn reasons(level: &Level) -> Vec<String> {
    let mut reasons = level.unread_parts();
    if level.lumps.class_kind.is_some() {
        reasons.push("a class file has no occlusion".to_owned());
    }
    if level.occlusion.is_none() {
        if level.has_unused_grid() && reasons.is_empty() {
            reasons.push("there is a grid, but no mappings say which objects its bits stand for".to_owned());
        }
        return reasons;
    }
    if level.scenery().iter().any(|object| object.mapping == Mapping::StaleTerrain) {
        reasons.push("the terrain's mappings do not fit its fragments".to_owned());
    }
    let ties = level.of_kind(Kind::Tie);
    if !ties.is_empty() && ties.iter().all(|tie| tie.mapping.record().is_none()) {
        reasons.push("no tie has a mapping".to_owned());
    }
    // The games use -1 on purpose.
    let has_wild_bit = |object: &&Object| matches!(object.mapping, Mapping::Matched { bit: ..-1 | 1024.., .. });
    let wild = level.scenery().iter().filter(has_wild_bit).count();
    if wild > 0 {
        reasons.push(format!("the mappings give {} a bit that no mask has", count(wild, "object")));
    }
    reasons
}

/// A few cells lie under the ground in any level. If most seem to, the guess is more likely wrong than the level.
pub fn too_many_buried(buried_cells: usize, cells: usize) -> Option<String> {
    (2 * buried_cells > cells)
        .then(|| format!("no place for a camera was found in {buried_cells} of the {cells} cells"))
}
