//! `racview collision`.

use anyhow::{Result, ensure};
use serde_json::json;
use strum::VariantArray;

use super::args::SourceArgs;
use super::destination::ResultArgs;
use super::report::{note, warn_all};
use crate::base::phrases::{count, short_list};
use crate::level::LevelCache;
use crate::level::flaws::{self, FlawKind};

/// Search a level's collision for cracks, flipped faces, open edges, and what is drawn but not solid
///
/// `racview shot --show collision,collision-flaws` marks them in a picture.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: SourceArgs,
    /// Only these flaws
    #[arg(long, value_name = "FLAW,…", value_delimiter = ',', ignore_case = true)]
    only: Vec<FlawKind>,
    /// Exit with status 1 if any is found, or if the collision could not be searched
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    result: ResultArgs,
}

pub fn run(args: Args) -> Result<()> {
    let format = args.result.format()?;
    let source = args.input.open()?;
    let destination = args.result.open(source.files())?;
    let loaded = LevelCache::new(args.input.load(&source, None)?);
    warn_all(&crate::base::problem::warnings(&loaded.level.collision().problems));
    let kinds = if args.only.is_empty() { FlawKind::VARIANTS } else { &args.only };
    let found: Vec<_> = loaded.flaws().iter().filter(|flaw| kinds.contains(&flaw.kind)).collect();
    let unchecked = flaws::unchecked(&loaded.level, kinds);

    let written = destination.write_table(
        format,
        &flaws::table(found.iter().copied()),
        || json!({ "level": loaded.level.number(), "flaws": found, "unchecked": unchecked }),
    );
    match loaded.level.collision().faces().count() {
        0 => note("This level has no collision to search."),
        faces => note(format_args!("{} in {}.", count(found.len(), "flaw"), count(faces, "face"))),
    }
    if args.strict {
        ensure!(found.is_empty(), "the collision has {}", count(found.len(), "flaw"));
        ensure!(unchecked.is_empty(), "it could not be checked: {}", short_list(&unchecked));
    }
    written
}
