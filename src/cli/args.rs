//! Arguments that several commands share.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::report;
use crate::Game;
use crate::disc::{ClassKind, Hints, Source};
use crate::level::Level;

/// A path that may have been pasted from a file manager.
pub fn path() -> impl clap::builder::TypedValueParser<Value = PathBuf> {
    use clap::builder::TypedValueParser;
    clap::builder::PathBufValueParser::new().map(|typed| typed.to_str().map(crate::base::parse::path).unwrap_or(typed))
}

pub fn positive(text: &str) -> Result<f32> {
    text.trim().parse().ok().filter(|number| (0.001..=1e6).contains(number)).context("expected a number above 0")
}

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
    #[arg(value_parser = path())]
    pub source: PathBuf,
    /// A level's number or name; not needed when there is only one
    #[arg(long, short)]
    pub level: Option<String>,
    #[command(flatten)]
    pub hints: HintArgs,
}

/// The help for `--level` in a command that takes every level without it.
pub fn narrowing_level(level: clap::Arg) -> clap::Arg {
    level.help("Only this level, by number or name")
}

impl SourceArgs {
    pub fn open(&self) -> Result<Source> {
        report::with_progress(|progress| Source::open_with(&self.source, self.hints.into(), progress))
    }

    /// The number of the level that was asked for.
    pub fn level_number(&self, source: &Source) -> Result<u32> {
        crate::tools::search::the_level(source, self.level.as_deref())
            .with_context(|| self.source.display().to_string())
    }

    /// The level that was asked for, if any was.
    pub fn chosen_level(&self, source: &Source) -> Result<Option<u32>> {
        self.level.as_ref().map(|_| self.level_number(source)).transpose()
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
        report::warn_all(&level.warnings());
        Ok(level)
    }
}

// The running game.
#[derive(clap::Args)]
#[command(next_help_heading = "The running game")]
pub struct GameArgs {
    /// A PCSX2 save state (.p2s) or a dump of the console's memory, which names the level too
    #[arg(long, value_name = "FILE", value_parser = path(), conflicts_with = "live")]
    pub memory: Option<PathBuf>,
    /// The game that PCSX2 is running on this machine, over its PINE link
    #[arg(long)]
    pub live: bool,
    /// The link's slot
    #[arg(long, value_name = "N", default_value_t = crate::tools::live::pine::USUAL_SLOT)]
    pub slot: u16,
}

// Which graphics adapter to draw with.
#[cfg(feature = "viewer")]
#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Graphics")]
pub struct AdapterArgs {
    /// The way to talk to the GPU [default: the best that works]
    #[arg(long, ignore_case = true)]
    backend: Option<crate::gpu::Backend>,
    /// Part of the name of the graphics adapter to use
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
}

#[cfg(feature = "viewer")]
impl AdapterArgs {
    pub fn choice(&self) -> crate::gpu::AdapterChoice {
        crate::gpu::AdapterChoice { backend: self.backend, name: self.adapter.clone(), skip: 0 }
    }
}
