//! Finding a disc's classes, where they are placed, and what their parameters hold.

pub mod placements;
pub mod sections;

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde_json::json;

use super::WrongUsage;
use crate::base::progress::Progress;
use crate::base::table::Table;
use crate::format::record::ToJson;
use crate::level::{Kind, Level, Object};
use crate::tools::names::{ClassNames, ClassRef};
use crate::tools::pvars::comparison::PvarComparison;
use crate::tools::pvars::{Condition, FieldType, Layouts};
use crate::tools::search::placements::{Found, find};
use crate::view::ClassId;
use crate::{Game, Source};

/// The level that a user means. Naming none where there are several is wrong usage.
pub fn the_level(source: &Source, wanted: Option<&str>) -> Result<u32> {
    let found = source.find_level(wanted).map(|entry| entry.number);
    found.map_err(|error| if wanted.is_none() { WrongUsage(error.to_string()).into() } else { error })
}

/// Which placements are wanted.
#[derive(Clone, Debug, Default)]
pub struct Search {
    pub classes: Vec<ClassRef>,
    /// Also the classes whose name holds this.
    pub name_part: Option<String>,
    /// Ties, shrubs and mobys, unless it is given.
    pub kind: Option<Kind>,
    pub conditions: Vec<Condition>,
}

impl Search {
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
            let verdicts: Vec<Option<bool>> = found
                .placements
                .iter()
                .map(|placed| condition.holds(&layouts.of(game, placed.id.kind, placed.class), &placed.pvar))
                .collect();
            let is_known = verdicts.is_empty() || verdicts.iter().any(Option::is_some);
            ensure!(
                is_known,
                "none of those has a field {:?}. `racview pvars` lists a class's fields",
                condition.field
            );
            let mut verdicts = verdicts.into_iter();
            found.placements.retain(|_| verdicts.next() == Some(Some(true)));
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
    /// From 1, as in the table of a search for the same classes.
    pub number: usize,
    /// Which of the classes asked for.
    pub class: usize,
}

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

/// For readers: positions are rounded to tenths.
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

/// One class, over some levels.
#[derive(Clone, Debug, PartialEq)]
pub struct ClassUse {
    pub kind: Kind,
    pub class: i32,
    pub instances: usize,
    /// Those that hold it or place it.
    pub levels: Vec<u32>,
    pub triangles: usize,
    /// The first level in which it has a mesh.
    pub mesh_from: Option<u32>,
}

#[derive(Default)]
pub struct ClassList {
    pub classes: Vec<ClassUse>,
    pub problems: Vec<String>,
}

/// Every class that these levels hold or place. It loads each level, a few at a time.
pub fn classes(source: &Source, levels: &[u32], progress: &Progress) -> Result<ClassList> {
    let of_level = |&number: &u32| {
        let level = source.load(number)?;
        let held = level.models.iter().filter_map(|model| Some((model.kind, model.class?, 0, model.triangle_count())));
        let placed = level.scenery().iter().filter_map(|object| Some((object.id.kind, object.class?, 1, 0)));
        anyhow::Ok(held.chain(placed).collect::<Vec<_>>())
    };
    progress.begin("Listing classes", levels.len() as u64);
    let (mut all, mut problems) = (BTreeMap::new(), Vec::new());
    for few in levels.chunks(2) {
        for (&number, entries) in few.iter().zip(few.par_iter().map(of_level).collect::<Vec<_>>()) {
            for (kind, class, instances, triangles) in
                entries.map_err(|error| problems.push(format!("{error:#}"))).unwrap_or_default()
            {
                let own = all.entry((kind, class)).or_insert(ClassUse {
                    kind,
                    class,
                    instances: 0,
                    levels: Vec::new(),
                    triangles: 0,
                    mesh_from: None,
                });
                own.instances += instances;
                own.levels.extend((own.levels.last() != Some(&number)).then_some(number));
                if triangles > 0 && own.mesh_from.is_none() {
                    (own.triangles, own.mesh_from) = (triangles, Some(number));
                }
            }
        }
        progress.advance(few.len() as u64)?;
    }
    ensure!(problems.len() < levels.len(), "{}", problems.first().map_or("there is no level", String::as_str));
    Ok(ClassList { classes: all.into_values().collect(), problems })
}

impl ClassList {
    pub fn table(&self, game: Game, names: &ClassNames) -> Table {
        let row = |own: &ClassUse| {
            let levels = own.levels.iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
            [
                json!(own.kind),
                json!(own.class),
                json!(names.get(game, own.kind, own.class)),
                json!(own.instances),
                json!(own.triangles),
                json!(levels),
            ]
        };
        Table::new(["kind", "class", "name", "instances", "triangles", "levels"], self.classes.iter().map(row))
    }

    /// The table's rows, with the levels as a list.
    pub fn json(&self, game: Game, names: &ClassNames) -> serde_json::Value {
        let mut rows = self.table(game, names).json();
        self.classes.iter().enumerate().for_each(|(row, own)| rows[row]["levels"] = json!(own.levels));
        rows
    }
}
