//! Values that are stored for classes, by game, kind and number.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Warnings;
use crate::Game;
use crate::base::id::Kind;

/// One class of one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClassKey {
    pub game: Game,
    pub kind: Kind,
    pub class: i32,
}

impl std::fmt::Display for ClassKey {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} {} class {}", self.game, self.kind, self.class)
    }
}

/// A map that is written as `{"rac1": {"moby": {"500": …}}}`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ByClass<T>(BTreeMap<Game, BTreeMap<Kind, BTreeMap<i32, T>>>);

impl<T> Default for ByClass<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> ByClass<T> {
    /// A key or a value that cannot be used costs only itself and a warning.
    pub fn read(
        json: &Value,
        warnings: &mut Warnings,
        read_value: impl Fn(ClassKey, &Value, &mut Warnings) -> Result<T>,
    ) -> Self {
        let mut all = Self::default();
        for (game, kinds) in entries(json, "", warnings, named::<Game>) {
            for (kind, classes) in entries(kinds, &format!(" of {game}"), warnings, named::<Kind>) {
                for (class, value) in entries(classes, &format!(" of {game} {kind}"), warnings, class_number) {
                    let key = ClassKey { game, kind, class };
                    match read_value(key, value, warnings) {
                        Ok(value) => _ = all.insert(key, value),
                        Err(error) => warnings.push(format!("{key} is not used: {error}")),
                    }
                }
            }
        }
        all
    }

    pub fn get(&self, key: ClassKey) -> Option<&T> {
        self.0.get(&key.game)?.get(&key.kind)?.get(&key.class)
    }

    /// Gives the value that it replaces.
    pub fn insert(&mut self, key: ClassKey, value: T) -> Option<T> {
        self.classes(key).insert(key.class, value)
    }

    pub fn remove(&mut self, key: ClassKey) -> Option<T> {
        self.0.get_mut(&key.game)?.get_mut(&key.kind)?.remove(&key.class)
    }

    /// A class's value, which starts as the default.
    pub fn entry(&mut self, key: ClassKey) -> &mut T
    where
        T: Default,
    {
        self.classes(key).entry(key.class).or_default()
    }

    /// In order of game, kind and class.
    pub fn iter(&self) -> impl Iterator<Item = (ClassKey, &T)> {
        self.0.iter().flat_map(|(&game, kinds)| {
            kinds.iter().flat_map(move |(&kind, classes)| {
                classes.iter().map(move |(&class, value)| (ClassKey { game, kind, class }, value))
            })
        })
    }

    fn classes(&mut self, key: ClassKey) -> &mut BTreeMap<i32, T> {
        self.0.entry(key.game).or_default().entry(key.kind).or_default()
    }
}

fn named<T: DeserializeOwned>(key: &str) -> Result<T> {
    Ok(serde_json::from_value(key.into())?)
}

/// Only the spelling that racview writes is taken, or saving would leave a class in the file twice.
fn class_number(key: &str) -> Result<i32> {
    key.parse().ok().filter(|class: &i32| class.to_string() == key).context("a class is a plain decimal number")
}

/// The entries of an object whose keys can be read. `place` tells the user which object it is.
fn entries<'a, K>(
    json: &'a Value,
    place: &str,
    warnings: &mut Warnings,
    read_key: fn(&str) -> Result<K>,
) -> Vec<(K, &'a Value)> {
    if !json.is_object() && !json.is_null() {
        warnings.push(format!("the entries{place} are not used: they are not a JSON object"));
    }
    let mut entries = Vec::new();
    for (key, value) in json.as_object().into_iter().flatten() {
        match read_key(key) {
            Ok(key) => entries.push((key, value)),
            Err(error) => warnings.push(format!("the key {key:?}{place} is not used: {error}")),
        }
    }
    entries
}
