//! `racview diff`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;

use super::args::{HintArgs, SourceArgs, path};
use super::destination::{Destination, ResultArgs, names_for};
use super::report::{note, warn_all, with_progress};
use crate::base::table::{Table, TableFormat};
use crate::disc::Source;
use crate::tools::diff::{self, Comparison, LevelState};

/// Tell what changed between two sources: which levels, or with --level what in one
#[derive(clap::Args)]
pub struct Args {
    /// A disc image, a level file, a custom map, or the word "demo"
    #[arg(value_parser = path())]
    old: PathBuf,
    /// Another, of any of those forms
    #[arg(value_parser = path())]
    new: PathBuf,
    /// A level's number or name; not needed when either source has only one
    #[arg(long, short)]
    level: Option<String>,
    /// RAC4: with the mobys of this mission
    #[arg(long, value_name = "N")]
    mission: Option<u8>,
    /// Exit with status 1 if anything changed
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    hints: HintArgs,
    #[command(flatten)]
    result: ResultArgs,
}

pub fn run(args: Args) -> Result<()> {
    let format = args.result.format()?;
    let inputs = [&args.old, &args.new].map(|path| SourceArgs {
        source: path.clone(),
        level: args.level.clone(),
        hints: args.hints,
    });
    let (old, new) = (inputs[0].open()?, inputs[1].open()?);
    diff::check_games(&old, &new)?;
    let destination = args.result.open(&[old.files(), new.files()].concat())?;

    // A loose level is compared with whichever level the other source has for it.
    let only = |source: &Source| match source.levels() {
        [only] if !source.is_disc() => Some(only.number),
        _ => None,
    };
    let chosen = match (&args.level, only(&old), only(&new)) {
        (None, before, after) => after.or(before),
        (Some(_), None, _) => Some(inputs[0].level_number(&old)?),
        (Some(_), _, None) => Some(inputs[1].level_number(&new)?),
        (Some(_), ..) => Some(inputs[1].level_number(&new).or_else(|_| inputs[0].level_number(&old))?),
    };
    let (is_same, written) = match chosen {
        Some(number) => {
            let both =
                Comparison::load(&old, only(&old).unwrap_or(number), &new, only(&new).unwrap_or(number), args.mission)?;
            warn_all(&[both.old.warnings(), both.new.warnings()].concat());
            let table = diff::table(&both.diff, &both.old, &both.new, &names_for(&new));
            let written = destination.write_table(format, &table, || json!(both.diff));
            note(format_args!("Level {number}: {}.", both.diff.summary()));
            (both.diff.is_empty(), written)
        }
        None => whole(&old, &new, destination, format)?,
    };
    ensure!(is_same || !args.strict, "the sources differ");
    written
}

/// Tells whether all levels are the same, and how writing that went.
fn whole(old: &Source, new: &Source, destination: Destination, format: TableFormat) -> Result<(bool, Result<()>)> {
    let levels = with_progress(|progress| diff::of_sources(old, new, progress))?;
    let differing: Vec<_> = levels.iter().filter(|level| level.state != LevelState::Same).collect();
    let rows = differing
        .iter()
        .map(|level| [json!(level.number), json!(level.name), json!(level.state), json!(level.summary)]);
    let table = Table::new(["level", "name", "state", "summary"], rows);
    let written = destination.write_table(format, &table, || json!({ "game": new.game(), "levels": levels }));
    note(format_args!("{} of {} levels differ.", differing.len(), levels.len()));
    Ok((differing.is_empty(), written))
}
