//! The names that a user gives to classes. Discs have none.

mod reference;

pub use reference::{ClassRef, UnknownClass};

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::Value;

use crate::Game;
use crate::disc::Source;
use crate::level::{Kind, Object};
use crate::platform::store::{self, ByClass, ClassKey, Read, Stored, Warnings};

const DEMO_NAMES: &str = include_str!("../../../assets/demo-names.csv");
const MAX_NAME_LENGTH: usize = 200;

/// Names for classes, by game, kind and number.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct ClassNames {
    /// No import replaces these. Version 1 did not tell where a name came from, so all of its names are here.
    #[serde(rename = "games")]
    typed: ByClass<String>,
    imported: ByClass<String>,
}

impl Stored for ClassNames {
    const FILE: &'static str = "class-names.json";
    const VERSION: u32 = 2;

    fn decode(text: &str) -> Result<Read<Self>> {
        store::check_version::<Self>(text)?;
        let json: Value = serde_json::from_str(text)?;
        let mut warnings = Warnings::default();
        let [typed, imported] = ["games", "imported"].map(|key| {
            ByClass::read(&json[key], &mut warnings, |_, name, _| name.as_str().map(tidy).context("a name is text"))
        });
        Ok(Read { value: Self { typed, imported }, warnings: warnings.into_lines() })
    }

    fn encode(&self, old: Option<&str>) -> Result<String> {
        store::encode_changes(self, old)
    }
}

/// One short line, whatever was typed, imported or stored.
pub fn tidy(name: &str) -> String {
    let words = name.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").chars().take(MAX_NAME_LENGTH).collect()
}

impl ClassNames {
    /// A class's name, whether it was typed or imported.
    pub fn get(&self, game: Game, kind: Kind, class: i32) -> Option<&str> {
        let key = ClassKey { game, kind, class };
        self.typed(key).or_else(|| self.imported.get(key).map(String::as_str))
    }

    /// A class's name, if the user typed it.
    pub fn typed(&self, key: ClassKey) -> Option<&str> {
        self.typed.get(key).map(String::as_str)
    }

    /// The name of an object's class.
    pub fn of(&self, game: Game, object: &Object) -> Option<&str> {
        self.get(game, object.id.kind, object.class?)
    }

    /// Keeps a name that the user typed. An empty name removes the class's name.
    pub fn set(&mut self, game: Game, kind: Kind, class: i32, name: &str) {
        let (key, name) = (ClassKey { game, kind, class }, tidy(name));
        self.imported.remove(key);
        if name.is_empty() {
            self.typed.remove(key);
        } else {
            self.typed.insert(key, name);
        }
    }

    /// Keeps a name from somebody's list, unless the user has typed one.
    pub fn set_imported(&mut self, key: ClassKey, name: &str) {
        if self.typed.get(key).is_none() {
            self.imported.insert(key, tidy(name));
        }
    }

    /// Every name for a game, by kind and class.
    pub fn all(&self, game: Game) -> impl Iterator<Item = (Kind, i32, &str)> {
        let of_game = self.imported.iter().chain(self.typed.iter()).filter(|(key, _)| key.game == game);
        let merged: BTreeMap<ClassKey, &String> = of_game.collect();
        merged.into_iter().map(|(key, name)| (key.kind, key.class, name.as_str()))
    }

    /// Such as `Crate (moby:12)`.
    pub fn label(&self, game: Game, object: &Object) -> String {
        self.of(game, object).map_or(object.id.to_string(), |name| format!("{name} ({})", object.id))
    }

    /// The names to show with a source: these, over the built-in ones if it is the demo.
    pub fn for_source(&self, source: &Source) -> Self {
        let mut names = if source.is_demo() { Self::of_demo() } else { Self::default() };
        for (kind, class, name) in self.all(source.game()) {
            names.set(source.game(), kind, class, name);
        }
        names
    }

    fn of_demo() -> Self {
        let mut names = Self::default();
        for row in csv::Reader::from_reader(DEMO_NAMES.as_bytes()).deserialize() {
            let (kind, class, name): (Kind, i32, String) = row.expect("a test reads the demo's names");
            names.set(Game::Rac4, kind, class, &name);
        }
        names
    }
}
