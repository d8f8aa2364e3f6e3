//! A level's changes as one table.

use serde_json::{Value, json};

use super::{FieldChange, How, LevelDiff};
use crate::base::table::Table;
use crate::level::{Level, ObjectId};
use crate::tools::names::ClassNames;

/// The most letters of a value that a cell of the table shows. The JSON has it whole.
const MAX_LETTERS: usize = 60;

impl FieldChange {
    /// Both values, short enough to read. Of a long one, that is the part where they start to differ.
    pub fn texts(&self) -> [String; 2] {
        let [old, new] = [&self.old, &self.new].map(|value| match value {
            Value::Null => Vec::new(),
            Value::String(text) => text.chars().collect(),
            other => other.to_string().replace(',', ", ").chars().collect::<Vec<char>>(),
        });
        let same = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        let start = if old.len().max(new.len()) > MAX_LETTERS { same / 8 * 8 } else { 0 };
        [old, new].map(|letters| {
            let shown: String = letters.iter().skip(start).take(MAX_LETTERS).collect();
            format!(
                "{}{shown}{}",
                if start > 0 { "…" } else { "" },
                if letters.len() > start + MAX_LETTERS { "…" } else { "" }
            )
        })
    }
}

/// One row for each change. Those about objects come first.
pub fn table(diff: &LevelDiff, old: &Level, new: &Level, names: &ClassNames) -> Table {
    let mut rows = Vec::new();
    let mut add = |how: How, what: String, name: Option<&str>, field: &str, values: [String; 2]| {
        let [field, before, after] =
            [field, &values[0], &values[1]].map(|text| if text.is_empty() { Value::Null } else { json!(text) });
        rows.push([json!(how), json!(what), json!(name), field, before, after]);
    };
    let name = |level: &Level, id: ObjectId| names.of(level.game(), level.object(id)?);
    for (how, level, listed) in [(How::Added, new, &diff.added), (How::Removed, old, &diff.removed)] {
        for listed in listed {
            add(how, listed.id().to_string(), name(level, listed.id()), "", Default::default());
        }
    }
    for changed in &diff.changed {
        let id = ObjectId::new(changed.kind, changed.index);
        for value in &changed.values {
            add(How::Changed, id.to_string(), name(new, id), &value.field, value.texts());
        }
    }
    for (field, changes) in [("now shown from", &diff.now_shown), ("now hidden from", &diff.now_hidden)] {
        for change in changes {
            add(How::Changed, change.id().to_string(), name(new, change.id()), field, [String::new(), change.places()]);
        }
    }
    for value in &diff.settings {
        add(How::Changed, "settings".to_owned(), None, &value.field, value.texts());
    }
    for asset in &diff.assets {
        add(asset.change, asset.what.clone(), None, &asset.detail, Default::default());
    }
    let occlusion = &diff.occlusion;
    for (how, count) in [
        (How::Added, occlusion.cells_added),
        (How::Removed, occlusion.cells_removed),
        (How::Changed, occlusion.cells_changed),
    ] {
        if count > 0 {
            add(how, crate::base::phrases::count(count, "cell"), None, "", Default::default());
        }
    }
    if occlusion.octants_changed {
        add(How::Changed, "octant override".to_owned(), None, "", Default::default());
    }
    Table::new(["change", "what", "name", "field", "old", "new"], rows)
}

impl LevelDiff {
    /// What a row of [`table`] is about, if that is an object.
    pub fn object_of_row(&self, row: usize) -> Option<(ObjectId, How)> {
        let added = self.added.iter().map(|listed| (listed.id(), How::Added));
        let removed = self.removed.iter().map(|listed| (listed.id(), How::Removed));
        let changed = self.changed.iter().flat_map(|changed| {
            std::iter::repeat_n((ObjectId::new(changed.kind, changed.index), How::Changed), changed.values.len())
        });
        let in_cells = self.now_shown.iter().chain(&self.now_hidden).map(|change| (change.id(), How::Changed));
        added.chain(removed).chain(changed).chain(in_cells).nth(row)
    }
}
