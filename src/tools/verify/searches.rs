//! What was looked for by its structure, beside what the retail level is known to have.

use crate::format::moby::header;
use crate::level::{Kind, Level, Model, Search};

/// The searches of loading, and then the count of the shadow blocks that decode.
pub fn of(level: &Level) -> Vec<Search> {
    let states_a_shadow = |model: &&Model| {
        let read = || header::LAYOUT.read(level.game(), level.lumps.at(model.header?.span).ok()?, 0).ok();
        model.kind == Kind::Moby && read().is_some_and(|record| record.get(header::SHADOW_SIZE) != 0)
    };
    let mut searches = level.searches.clone();
    if let stated @ 1.. = level.models.iter().filter(states_a_shadow).count() {
        let found = level.models.iter().filter(|model| !model.shadow.is_empty()).count();
        searches.push(Search { what: "shadow blocks", found, expected: Some(stated) });
    }
    searches
}

/// One line for each search that went as expected. The others are among the level's findings already.
pub fn notes(searches: &[Search]) -> impl Iterator<Item = String> {
    searches.iter().filter(|search| search.problem().is_none()).map(|Search { what, found, expected }| match expected {
        Some(expected) => format!("{what}: as expected (expected {expected}, found {found})"),
        None => format!("{what}: no count is known (found {found})"),
    })
}
