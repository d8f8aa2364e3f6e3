//! `racview verify`.

use anyhow::{Result, ensure};
use serde::Serialize;

use super::args::{GameArgs, SourceArgs};
use super::destination::{FormatArgs, print_report};
use super::report::{note, with_progress};
use crate::tools::live::pine::{Endpoint, LinkError};
use crate::tools::live::{Located, MemoryReport, SaveState, verify_live};
use crate::tools::verify::{Report, Verdict, verify};

/// Read every level, check it, and compare the counts with those published for retail discs
///
/// The report holds counts and locations only, so it can be pasted into a bug report. A modded disc is called
/// different, and does not fail. With --memory or --live it checks the level that the game is in, and compares the
/// game's own cell, mask, bits and colours with racview's.
#[derive(clap::Args)]
#[command(mut_arg("level", super::args::narrowing_level))]
pub struct Args {
    #[command(flatten)]
    input: SourceArgs,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    game: GameArgs,
}

#[derive(Serialize)]
struct WithMemory<'a> {
    #[serde(flatten)]
    report: &'a Report,
    memory: &'a MemoryReport,
}

pub fn run(args: Args) -> Result<()> {
    let source = args.input.open()?;
    let memory = match &args.game.memory {
        Some(path) => {
            let state = SaveState::read(path)?;
            let located = with_progress(|progress| Located::find(&source, &state.memory, None, progress))?;
            Some(MemoryReport::of_state(located.as_ref(), &state))
        }
        None if args.game.live => {
            let on_silence = || note(format_args!("{}. Still waiting.", LinkError::Silent));
            let endpoint = Endpoint::of_slot(args.game.slot);
            Some(with_progress(|progress| verify_live(&source, &endpoint, on_silence, progress))?)
        }
        None => None,
    };
    // With no level in the memory, one is enough to show that the source reads.
    let in_memory = memory.as_ref().map(|memory| memory.level.unwrap_or(source.levels()[0].number));
    let only = args.input.chosen_level(&source)?.or(in_memory);
    let report = with_progress(|progress| verify(&source, only, progress))?;

    let printed = match &memory {
        Some(memory) => {
            let both = WithMemory { report: &report, memory };
            print_report(&args.format, format_args!("{report}\n\n{memory}"), &memory.table(), &both)
        }
        None => print_report(&args.format, &report, &report.table(), &report),
    };
    // The verdict decides the exit status even if nobody reads the report.
    let name = args.input.source.display();
    ensure!(report.verdict != Verdict::Failed, "{name} failed the check; the report says where");
    if let Some(memory) = memory {
        ensure!(memory.level.is_some(), "no level of {name} is in that memory");
        ensure!(!memory.has_failed(), "the game's memory differs from what racview expects; the report says where");
    }
    printed
}
