//! A class as a user refers to it: by number or by name.

use std::str::FromStr;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::ClassNames;
use crate::Game;
use crate::base::id::Kind;
use crate::level::Level;
use crate::view::ClassId;

/// A class, written `500`, `0x1F4`, `tie:500`, `Crate` or `tie:House`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ClassRef {
    Number(ClassId),
    Name { kind: Option<Kind>, name: String },
}

/// A name that stands for no class, or for several.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UnknownClass(String);

impl FromStr for ClassRef {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Ok(id) = text.parse() {
            return Ok(Self::Number(id));
        }
        let with_kind = text.split_once(':').and_then(|(kind, name)| Some((Some(kind.trim().parse().ok()?), name)));
        let (kind, name) = with_kind.unwrap_or((None, text));
        ensure!(!name.trim().is_empty(), "expected a class's number or name, such as 500, 0x1F4 or Crate");
        Ok(Self::Name { kind, name: name.trim().to_owned() })
    }
}

impl ClassRef {
    /// Every class that it stands for, which is at least one.
    pub fn all(&self, game: Game, names: &ClassNames) -> Result<Vec<ClassId>> {
        let (wanted_kind, wanted) = match self {
            Self::Number(id) => return Ok(vec![*id]),
            Self::Name { kind, name } => (*kind, name),
        };
        let lower = wanted.to_lowercase();
        let named = names
            .all(game)
            .filter(|&(kind, _, name)| wanted_kind.is_none_or(|wanted| wanted == kind) && name.to_lowercase() == lower);
        let ids: Vec<ClassId> = named.map(|(kind, class, _)| ClassId { kind: Some(kind), class }).collect();
        let advice = "Give its number, such as 500 or 0x1F4, or name it with `racview names`";
        ensure!(!ids.is_empty(), UnknownClass(format!("no class of {game} is called {wanted:?}. {advice}")));
        Ok(ids)
    }

    /// The one class that it stands for. Of several with one name, those that the level has come first.
    pub fn one(&self, level: &Level, names: &ClassNames) -> Result<ClassId> {
        let all = self.all(level.game(), names)?;
        let present: Vec<ClassId> = all.iter().copied().filter(|id| id.find(level).is_some()).collect();
        let list = || present.iter().map(ClassId::to_string).collect::<Vec<_>>().join(", ");
        ensure!(present.len() <= 1, UnknownClass(format!("several classes have that name: {}. Give a number", list())));
        Ok(present.first().copied().unwrap_or(all[0]))
    }
}
