//! Repairing or baking one level or all, into a copy.

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::json;

use crate::base::progress::Progress;
use crate::base::table::Table;
use crate::disc::Source;
use crate::tools::repair::{Edit, EditOptions, Figures, Method, SourceCopy, edit};

/// What an edit did to one level.
#[derive(Clone, Debug, Serialize)]
pub struct LevelEdit {
    pub number: u32,
    pub name: String,
    pub before: Figures,
    pub after: Figures,
    /// How many more triangles the mean cell shows, in percent.
    pub cost_percent: f64,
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
    for (index, &number) in levels.iter().enumerate() {
        let progress = progress.nth_part(index, levels.len());
        if copy.has_changed(number) {
            continue;
        }
        let level = source.load(number)?;
        // Menus and space battles have no occlusion, and giving them some was not asked for.
        let is_given_some = *method == Method::Bake && options.may_grow;
        let leaves_it = levels.len() > 1 && level.occlusion.is_none() && !is_given_some;
        let mut run = || {
            let edited = if leaves_it {
                Edit::unchanged(&level)?
            } else {
                edit(&level, method, options, &progress.part(0.0, 0.9))?
            };
            copy.replace_level(&edited.level, &progress.part(0.9, 1.0))?;
            anyhow::Ok(edited)
        };
        let edited = run().with_context(|| format!("nothing was written, because level {number} cannot be changed"))?;
        let warnings = [&level.warnings()[..], &edited.warnings].concat();
        edits.push(LevelEdit {
            number,
            name: level.name().to_owned(),
            before: edited.before,
            after: edited.after,
            cost_percent: edited.after.cost_percent(&edited.before),
            warnings,
        });
    }
    Ok(edits)
}

/// Two rows for each level.
pub fn table(edits: &[LevelEdit]) -> Table {
    let row = |edit: &LevelEdit, when: &str, figures: Figures, cost: Option<f64>| {
        let Figures { cells, masks, bytes, holes, mean_triangles } = figures;
        [
            json!(edit.number),
            json!(when),
            json!(cells),
            json!(masks),
            json!(bytes),
            json!(holes),
            json!(mean_triangles),
            json!(cost),
        ]
    };
    let rows = edits.iter().flat_map(|edit| {
        [row(edit, "before", edit.before, None), row(edit, "after", edit.after, Some(edit.cost_percent))]
    });
    Table::new(["level", "when", "cells", "masks", "bytes", "holes", "mean_triangles", "cost_percent"], rows)
}
