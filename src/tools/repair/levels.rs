//! Repairing or baking one level or all, into a copy.

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::json;

use crate::Source;
use crate::base::progress::Progress;
use crate::base::table::Table;
use crate::tools::repair::{EditOptions, Figures, Method, SourceCopy, edit};

/// What an edit did to one level.
#[derive(Clone, Debug, Serialize)]
pub struct LevelEdit {
    pub number: u32,
    pub name: String,
    pub before: Figures,
    pub after: Figures,
    pub warnings: Vec<String>,
}

/// Changes each of `levels` in the copy. If any fails, so does the whole.
pub fn edit_levels(
    source: &Source,
    levels: &[u32],
    method: &Method,
    options: EditOptions,
    copy: &mut SourceCopy,
    progress: &Progress,
) -> Result<Vec<LevelEdit>> {
    let mut edits = Vec::new();
    for &number in levels {
        if copy.has_changed(number) {
            continue;
        }
        let level = source.load(number)?;
        // Menus and space battles have no occlusion, and giving them some was not asked for.
        let leaves_it = levels.len() > 1 && level.occlusion.is_none() && !options.may_grow;
        let mut run = || {
            let edited = edit(&level, if leaves_it { &Method::Repair } else { method }, options, progress)?;
            copy.replace_level(&edited.level, progress)?;
            anyhow::Ok(edited)
        };
        let edited = run().with_context(|| format!("nothing was written, because level {number} cannot be changed"))?;
        let warnings = [&level.warnings()[..], &edited.warnings].concat();
        edits.push(LevelEdit {
            number,
            name: level.name().to_owned(),
            before: edited.before,
            after: edited.after,
            warnings,
        });
    }
    Ok(edits)
}

/// Two rows for each level.
pub fn table(edits: &[LevelEdit]) -> Table {
    let row = |edit: &LevelEdit, when: &str, figures: Figures| {
        let Figures { cells, masks, bytes, holes, mean_triangles } = figures;
        [json!(edit.number), json!(when), json!(cells), json!(masks), json!(bytes), json!(holes), json!(mean_triangles)]
    };
    let rows = edits.iter().flat_map(|edit| [row(edit, "before", edit.before), row(edit, "after", edit.after)]);
    Table::new(["level", "when", "cells", "masks", "bytes", "holes", "mean_triangles"], rows)
}
