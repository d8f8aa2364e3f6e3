//! `racview classes`.

use anyhow::Result;

use super::args::SourceArgs;
use super::destination::{ResultArgs, names_for};
use super::report::{warn_all, with_progress};
use crate::base::id::Kind;
use crate::tools::search;

/// List the classes of a disc or a level, with how often each is placed
#[derive(clap::Args)]
#[command(mut_arg("level", super::args::narrowing_level))]
pub struct Args {
    #[command(flatten)]
    input: SourceArgs,
    #[command(flatten)]
    result: ResultArgs,
}

pub fn run(args: Args) -> Result<()> {
    let format = args.result.format()?;
    let source = args.input.open()?;
    let (destination, names, levels) =
        (args.result.open(source.files())?, names_for(&source), args.input.level_numbers(&source)?);
    let mut list = with_progress(|progress| search::classes(&source, &levels, progress))?;
    warn_all(&list.problems);
    list.classes.retain(|class| args.input.hints.kind.is_none_or(|kind| Kind::from(kind) == class.kind));
    destination.write_table(format, &list.table(source.game(), &names), || list.json(source.game(), &names))
}
