//! `racview verify`.

use anyhow::{Result, ensure};

use super::args::SourceArgs;
use super::report::{print, print_json, with_progress};
use crate::analysis::verify::{Verdict, verify};

/// Read every level, check it, and compare the counts with those published for retail discs
///
/// The report holds counts and locations only, so it can be pasted into a bug report. A modded disc is called
/// different, and does not fail.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: SourceArgs,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let source = args.input.open()?;
    let only = args.input.level.as_ref().map(|_| args.input.level_number(&source)).transpose()?;
    let report = with_progress(|progress| verify(&source, only, progress))?;
    let printed = if args.json { print_json(&report) } else { print(&report) };
    // The verdict decides the exit status even if nobody reads the report.
    ensure!(
        report.verdict != Verdict::Failed,
        "{} failed the check; the report says where",
        args.input.source.display()
    );
    printed
}
