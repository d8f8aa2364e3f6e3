//! The classes that some levels hold or place.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};

use crate::Game;
use crate::base::progress::Progress;
use crate::base::table::Table;
use crate::disc::Source;
use crate::level::Kind;
use crate::tools::names::ClassNames;

/// A decoded level is large, so only this many are held at once.
const LEVELS_AT_ONCE: usize = 2;

/// One class, over some levels.
#[derive(Clone, Debug, PartialEq)]
pub struct ClassUse {
    pub kind: Kind,
    pub class: i32,
    pub instances: usize,
    /// The levels that hold it or place it.
    pub levels: Vec<u32>,
    pub triangles: usize,
    /// The first level in which it has a mesh.
    pub mesh_from: Option<u32>,
}

/// The classes of some levels, by kind and number.
#[derive(Default)]
pub struct ClassList {
    pub classes: Vec<ClassUse>,
    /// One line for each level that could not be read.
    pub problems: Vec<String>,
}

/// A model or an instance of a class in one level.
struct Occurrence {
    kind: Kind,
    class: i32,
    instances: usize,
    triangles: usize,
}

fn occurrences(source: &Source, number: u32) -> Result<Vec<Occurrence>> {
    let level = source.load(number)?;
    let held = level.models.iter().filter_map(|model| {
        Some(Occurrence { kind: model.kind, class: model.class?, instances: 0, triangles: model.triangle_count() })
    });
    let placed = level.scenery().iter().filter_map(|object| {
        Some(Occurrence { kind: object.id.kind, class: object.class?, instances: 1, triangles: 0 })
    });
    Ok(held.chain(placed).collect())
}

/// Every class that these levels hold or place. It loads each level, a few at a time.
pub fn classes(source: &Source, levels: &[u32], progress: &Progress) -> Result<ClassList> {
    progress.begin("Listing classes", levels.len() as u64);
    let (mut all, mut problems) = (BTreeMap::new(), Vec::new());
    for few in levels.chunks(LEVELS_AT_ONCE) {
        let results: Vec<_> = few.par_iter().map(|&level| occurrences(source, level)).collect();
        for (&level, result) in few.iter().zip(results) {
            match result {
                Ok(occurrences) => add_level(&mut all, level, occurrences),
                Err(error) => problems.push(format!("{error:#}")),
            }
        }
        progress.advance(few.len() as u64)?;
    }
    ensure!(problems.len() < levels.len(), "{}", problems.first().map_or("there is no level", String::as_str));
    Ok(ClassList { classes: all.into_values().collect(), problems })
}

fn add_level(all: &mut BTreeMap<(Kind, i32), ClassUse>, level: u32, occurrences: Vec<Occurrence>) {
    for Occurrence { kind, class, instances, triangles } in occurrences {
        let unused = ClassUse { kind, class, instances: 0, levels: Vec::new(), triangles: 0, mesh_from: None };
        let own = all.entry((kind, class)).or_insert(unused);
        own.instances += instances;
        if own.levels.last() != Some(&level) {
            own.levels.push(level);
        }
        if triangles > 0 && own.mesh_from.is_none() {
            own.triangles = triangles;
            own.mesh_from = Some(level);
        }
    }
}

/// One class as `racview classes --json` prints it.
#[derive(Serialize)]
struct Row<'a> {
    kind: Kind,
    class: i32,
    name: Option<&'a str>,
    instances: usize,
    triangles: usize,
    levels: &'a [u32],
}

impl ClassList {
    fn rows<'a>(&'a self, game: Game, names: &'a ClassNames) -> impl Iterator<Item = Row<'a>> {
        self.classes.iter().map(move |own| {
            let &ClassUse { kind, class, instances, triangles, .. } = own;
            Row { kind, class, name: names.get(game, kind, class), instances, triangles, levels: &own.levels }
        })
    }

    /// A row for each class.
    pub fn table(&self, game: Game, names: &ClassNames) -> Table {
        let cells = |row: Row| {
            let levels = row.levels.iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
            [
                json!(row.kind),
                json!(row.class),
                json!(row.name),
                json!(row.instances),
                json!(row.triangles),
                json!(levels),
            ]
        };
        Table::new(["kind", "class", "name", "instances", "triangles", "levels"], self.rows(game, names).map(cells))
    }

    /// The table's rows, with the levels as a list.
    pub fn json(&self, game: Game, names: &ClassNames) -> Value {
        json!(self.rows(game, names).collect::<Vec<_>>())
    }
}
