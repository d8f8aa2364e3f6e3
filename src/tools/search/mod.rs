//! Finding a disc's classes, where they are placed, and what their parameters hold.

mod classes;
pub mod placements;
pub mod sections;

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::json;

pub use classes::{ClassUse, classes};

use super::WrongUsage;
use crate::Game;
use crate::base::progress::Progress;
use crate::base::table::Table;
use crate::disc::Source;
use crate::format::record::ToJson;
use crate::level::{Kind, Level, Object};
use crate::tools::names::{ClassNames, ClassRef};
use crate::tools::pvars::comparison::PvarComparison;
use crate::tools::pvars::{Condition, FieldType, Layouts};
use crate::tools::search::placements::{Found, Placement, find};
use crate::view::ClassId;

/// The level that a user means. Naming none where there are several is wrong usage.
pub fn the_level(source: &Source, wanted: Option<&str>) -> Result<u32> {
    let found = source.find_level(wanted).map(|entry| entry.number);
    found.map_err(|error| if wanted.is_none() { WrongUsage(error.to_string()).into() } else { error })
}

/// Which placements are wanted.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Search {
    pub classes: Vec<ClassRef>,
    /// Also the classes whose name holds this.
    pub name_part: Option<String>,
    /// Without one, ties, shrubs and mobys are searched.
    pub kind: Option<Kind>,
    pub conditions: Vec<Condition>,
}

impl Search {
    /// Searches the levels with these numbers. One that cannot be read is a problem in the result.
    pub fn run(
        &self,
        source: &Source,
        levels: &[u32],
        names: &ClassNames,
        layouts: &Layouts,
        progress: &Progress,
    ) -> Result<Found> {
        let (game, ids) = (source.game(), self.class_ids(source.game(), names)?);
        let is_wanted = |kind: Kind, class: i32| {
            let is_listed = |id: &ClassId| {
                id.class == class && id.kind.or(self.kind).map_or(kind.is_scenery(), |wanted| wanted == kind)
            };
            self.kind.is_none_or(|wanted| wanted == kind) && (ids.is_empty() || ids.iter().any(is_listed))
        };
        let mut found = find(source, levels, is_wanted, progress)?;
        ensure!(
            found.levels_read > 0,
            "no level can be searched: {}",
            found.problems.first().map_or("", String::as_str)
        );
        for condition in &self.conditions {
            keep_matching(&mut found.placements, condition, game, layouts)?;
        }
        Ok(found)
    }

    fn class_ids(&self, game: Game, names: &ClassNames) -> Result<Vec<ClassId>> {
        let mut ids = Vec::new();
        for class in &self.classes {
            ids.extend(class.all(game, names)?);
        }
        if let Some(text) = &self.name_part {
            let advice = "Search by number, or give names with `racview names`";
            ensure!(
                names.all(game).next().is_some(),
                "no class of {game} has a name yet, since discs hold none. {advice}"
            );
            let named = names.all(game).filter(|(.., name)| name.to_lowercase().contains(&text.to_lowercase()));
            let named: Vec<ClassId> = named.map(|(kind, class, _)| ClassId { kind: Some(kind), class }).collect();
            ensure!(!named.is_empty(), "no class of {game} has \"{text}\" in its name. {advice}");
            ids.extend(named);
        }
        Ok(ids)
    }
}

/// Fails if none of them has the field, since that is more likely a slip than a search that finds nothing.
fn keep_matching(placements: &mut Vec<Placement>, condition: &Condition, game: Game, layouts: &Layouts) -> Result<()> {
    let mut is_known = placements.is_empty();
    let mut by_class = BTreeMap::new();
    placements.retain(|placed| {
        let (kind, class) = (placed.id.kind, placed.class);
        let layout = by_class.entry((kind, class)).or_insert_with(|| layouts.of(game, kind, class));
        let verdict = condition.holds(layout, &placed.pvar);
        is_known |= verdict.is_some();
        verdict == Some(true)
    });
    ensure!(is_known, "none of those has a field {:?}. `racview pvars` lists a class's fields", condition.field);
    Ok(())
}

/// The pvars of what a search for one class has found.
pub fn compare_pvars(game: Game, found: Found, layouts: &Layouts, words: Option<FieldType>) -> Result<PvarComparison> {
    let first = found.placements.first().map(|first| (first.id.kind, first.class));
    let is_one_class = found.placements.iter().all(|other| Some((other.id.kind, other.class)) == first);
    ensure!(is_one_class, WrongUsage("several classes have that name. Give a number".to_owned()));
    let layout = first.map(|(kind, class)| layouts.of(game, kind, class)).unwrap_or_default();
    PvarComparison::new(found.placements, &layout, words)
}

/// An instance that gets a dot on a picture.
pub struct Marked<'a> {
    pub object: &'a Object,
    /// It counts from 1, as in the table of a search for the same classes.
    pub number: usize,
    /// The index of its class among those that were asked for.
    pub class: usize,
}

/// The instances of some classes, numbered.
pub fn marked<'a>(level: &'a Level, classes: &[ClassId]) -> Vec<Marked<'a>> {
    let class_of = |object: &Object| {
        let is_of = |id: &ClassId| {
            object.class == Some(id.class) && id.kind.map_or(object.id.kind.is_scenery(), |kind| kind == object.id.kind)
        };
        classes.iter().position(is_of)
    };
    let objects = level.objects.iter().filter_map(|object| Some((object, class_of(object)?)));
    objects.zip(1..).map(|((object, class), number)| Marked { object, number, class }).collect()
}

/// A table for people to read, so positions are rounded to tenths.
pub fn table_of_marks(level: &Level, marks: &[Marked], names: &ClassNames) -> Table {
    let row = |mark: &Marked| {
        let [x, y, z] = mark.object.position().to_array().map(|part| ((part * 10.0).round() / 10.0).to_json());
        [
            json!(mark.number),
            json!(names.of(level.game(), mark.object)),
            json!(mark.object.class),
            json!(mark.object.id),
            x,
            y,
            z,
        ]
    };
    Table::new(["number", "name", "class", "object", "x", "y", "z"], marks.iter().map(row))
}
