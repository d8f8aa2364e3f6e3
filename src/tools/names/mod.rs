//! The names that a user gives to classes. Discs have none.

mod list;
mod reference;

pub use reference::{ClassRef, UnknownClass};

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::level::{Kind, Object};
use crate::platform::store;
use crate::{Game, Source};

const DEMO_NAMES: &str = include_str!("../../../assets/demo-names.csv");
const MAX_LIST_BYTES: u64 = 4 << 20;
/// Of a list. A game has some thousands of classes.
const MAX_LINES: usize = 200_000;
/// Those that an import lists.
const MAX_BAD_LINES: usize = 100;
const MAX_NAME_LENGTH: usize = 200;

/// Names for classes, by game, kind and number.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClassNames {
    games: BTreeMap<Game, BTreeMap<Kind, BTreeMap<i32, Name>>>,
}

store::stored_as_json!(ClassNames, "class-names.json", version 1);

/// One short line, whatever was typed, imported or stored.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String")]
struct Name(String);

impl From<String> for Name {
    fn from(text: String) -> Self {
        let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
        Self(words.collect::<Vec<_>>().join(" ").chars().take(MAX_NAME_LENGTH).collect())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ImportReport {
    pub added: usize,
    pub bad_lines: Vec<BadLine>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadLine {
    /// Counted from 1.
    pub number: usize,
    pub reason: String,
}

impl std::fmt::Display for BadLine {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "line {}: {}", self.number, self.reason)
    }
}

impl ClassNames {
    pub fn get(&self, game: Game, kind: Kind, class: i32) -> Option<&str> {
        Some(&self.games.get(&game)?.get(&kind)?.get(&class)?.0)
    }

    /// The name of an object's class.
    pub fn of(&self, game: Game, object: &Object) -> Option<&str> {
        self.get(game, object.id.kind, object.class?)
    }

    /// An empty name removes the class's name.
    pub fn set(&mut self, game: Game, kind: Kind, class: i32, name: &str) {
        let (classes, name) =
            (self.games.entry(game).or_default().entry(kind).or_default(), Name::from(name.to_owned()));
        if name.0.is_empty() {
            classes.remove(&class);
        } else {
            classes.insert(class, name);
        }
    }

    /// Every name for a game, by kind and class.
    pub fn all(&self, game: Game) -> impl Iterator<Item = (Kind, i32, &str)> {
        let kinds = self.games.get(&game).into_iter().flatten();
        kinds.flat_map(|(&kind, classes)| classes.iter().map(move |(&class, name)| (kind, class, name.0.as_str())))
    }

    /// Adds a list of `01F4=Crate` lines, or a CSV table. `kind` is for the lines that name none.
    pub fn import(&mut self, game: Game, kind: Kind, path: &Path) -> Result<ImportReport> {
        let text = store::read_text(path, MAX_LIST_BYTES)?;
        let lines = text.matches('\n').count().max(text.matches('\r').count());
        crate::base::limits::check("lines", lines, MAX_LINES)
            .map_err(|error| error.context(format!("cannot use {}", path.display())))?;
        let report = self.import_text(game, kind, &text);
        if report.added == 0 {
            let advice = "write lines such as 01F4=Crate, or a CSV table of class and name".to_owned();
            let cause = report.bad_lines.first().map_or(advice, BadLine::to_string);
            anyhow::bail!("{} holds no class names: {cause}", path.display());
        }
        Ok(report)
    }

    pub fn import_text(&mut self, game: Game, kind: Kind, text: &str) -> ImportReport {
        let mut report = ImportReport::default();
        for (number, entry) in list::read(text) {
            match entry {
                Ok(entry) => {
                    self.set(game, entry.kind.unwrap_or(kind), entry.class, &entry.name);
                    report.added += 1;
                }
                Err(reason) if report.bad_lines.len() < MAX_BAD_LINES => {
                    report.bad_lines.push(BadLine { number, reason })
                }
                Err(_) => {}
            }
        }
        report
    }

    /// Adds all of another's names.
    pub fn extend(&mut self, other: &Self) {
        for game in Game::ALL {
            other.all(game).for_each(|(kind, class, name)| self.set(game, kind, class, name));
        }
    }

    /// Such as `Crate (moby:12)`.
    pub fn label(&self, game: Game, object: &Object) -> String {
        self.of(game, object).map_or(object.id.to_string(), |name| format!("{name} ({})", object.id))
    }

    /// The names to show with a source: these, over the built-in ones if it is the demo.
    pub fn for_source(&self, source: &Source) -> Self {
        let mut names = Self::default();
        if source.files().is_empty() {
            names.import_text(Game::Rac4, Kind::Moby, DEMO_NAMES);
        }
        self.all(source.game()).for_each(|(kind, class, name)| names.set(source.game(), kind, class, name));
        names
    }
}
