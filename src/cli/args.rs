//! Arguments that several commands share.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::report;
use crate::disc::{ClassKind, Hints};
use crate::{Game, Level, Source};

/// Flags that do not fit together, in a way that only shows once the input is open. The exit status is 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongUsage(pub String);

pub fn density(text: &str) -> Result<f32> {
    text.trim()
        .parse()
        .ok()
        .filter(|density| (0.01..=100.0).contains(density))
        .context("expected a number from 0.01 to 100")
}

#[derive(clap::Args, Clone, Copy)]
pub struct HintArgs {
    /// The game, for a level or class file whose bytes cannot tell
    #[arg(long, ignore_case = true)]
    pub game: Option<Game>,
    /// What a class file holds, if its bytes cannot tell
    #[arg(long, ignore_case = true)]
    pub kind: Option<ClassKind>,
}

impl From<HintArgs> for Hints {
    fn from(args: HintArgs) -> Self {
        Self { game: args.game, kind: args.kind }
    }
}

#[derive(clap::Args)]
pub struct SourceArgs {
    /// A disc image, a level file, a class file, or the word "demo"
    pub source: PathBuf,
    /// A level's number or name; not needed when there is only one
    #[arg(long, short)]
    pub level: Option<String>,
    #[command(flatten)]
    pub hints: HintArgs,
}

impl SourceArgs {
    pub fn open(&self) -> Result<Source> {
        report::with_progress(|progress| Source::open_with(&self.source, self.hints.into(), progress))
    }

    /// The number of the level that was asked for.
    pub fn level_number(&self, source: &Source) -> Result<u32> {
        let found = source.find_level(self.level.as_deref()).map(|entry| entry.number);
        let found =
            found.map_err(|error| if self.level.is_none() { WrongUsage(error.to_string()).into() } else { error });
        found.with_context(|| self.source.display().to_string())
    }

    /// The level that was asked for, or else all.
    pub fn level_numbers(&self, source: &Source) -> Result<Vec<u32>> {
        match self.level {
            Some(_) => Ok(vec![self.level_number(source)?]),
            None => Ok(source.levels().iter().map(|level| level.number).collect()),
        }
    }

    /// Loads the level that was asked for, and warns of its problems.
    pub fn load(&self, source: &Source, mission: Option<u8>) -> Result<Level> {
        let level = source.load_with_mission(self.level_number(source)?, mission)?;
        report::warn_all(level.problems());
        Ok(level)
    }
}
