//! The source and the level as other programs get them. Only what is here is supported, so the rest can change freely.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::{Counts, OutsideRule, Visible};
use crate::base::game::Game;
use crate::base::problem::Problem;
use crate::disc::{self, LevelEntry};

/// An open disc image, level file, custom map or class file. It is never written to.
pub struct Source(disc::Source);

impl Source {
    /// Opens a file, recognising it by content.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        disc::Source::open(path).map(Self)
    }

    /// Opens the built-in demo disc.
    pub fn demo() -> Result<Self> {
        disc::Source::demo().map(Self)
    }

    /// The game, as told by the structure of the data.
    pub fn game(&self) -> Game {
        self.0.game()
    }

    /// The name of the disc's executable, such as `SCUS_971.99`. Only a disc has one.
    pub fn serial(&self) -> Option<&str> {
        self.0.serial()
    }

    /// The levels, by rising number.
    pub fn levels(&self) -> &[LevelEntry] {
        self.0.levels()
    }

    /// Reads and decodes the level with this number.
    pub fn load(&self, number: u32) -> Result<Level> {
        self.0.load(number).map(publish)
    }
}

/// One level, decoded and lit. Coordinates are the game's: world units, Z up.
pub struct Level(pub(crate) Arc<super::Level>);

/// Gives a decoded level the form that other programs know.
pub fn publish(level: impl Into<Arc<super::Level>>) -> Level {
    Level(level.into())
}

impl Level {
    /// The game that it belongs to.
    pub fn game(&self) -> Game {
        self.0.game()
    }

    /// The game's own number for it.
    pub fn number(&self) -> u32 {
        self.0.number()
    }

    /// Its name, or "Level 7" where none is known.
    pub fn name(&self) -> &str {
        self.0.name()
    }

    /// What was skipped or looked wrong while loading. Each prints as one line.
    pub fn problems(&self) -> &[Problem] {
        self.0.problems()
    }

    /// How many objects, classes, cells and triangles it has.
    pub fn counts(&self) -> Counts {
        self.0.counts()
    }

    /// What the game would draw with its camera here, as if the level had just loaded.
    pub fn visible_from(&self, at: [f32; 3], outside: OutsideRule) -> Visible {
        self.0.visible_from(at, outside)
    }
}
