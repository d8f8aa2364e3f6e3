//! The command line: one thin file per subcommand.

mod args;
mod audit;
#[cfg(feature = "viewer")]
mod bench;
mod destination;
mod edit;
mod export;
mod find;
mod info;
mod names;
mod report;
#[cfg(feature = "viewer")]
mod shot;
mod verify;
mod visible;
#[cfg(feature = "viewer")]
mod window;

use std::io::ErrorKind;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

/// View the levels of the four PS2 Ratchet & Clank games, and what their occlusion hides
#[derive(Parser)]
#[command(name = "racview", version, args_conflicts_with_subcommands = true, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[cfg(feature = "viewer")]
    #[command(flatten)]
    window: window::Args,
}

#[derive(Subcommand)]
enum Command {
    Info(info::Args),
    Visible(visible::Args),
    #[cfg(feature = "viewer")]
    Shot(Box<shot::Args>),
    Audit(audit::Args),
    Repair(edit::RepairArgs),
    Bake(edit::BakeArgs),
    Find(find::Args),
    Names(names::Args),
    Export(export::Args),
    Verify(verify::Args),
    #[cfg(feature = "viewer")]
    Bench(Box<bench::Args>),
    /// Print a completion script for a shell
    Completions {
        shell: clap_complete::Shell,
    },
}

pub fn main() -> ExitCode {
    // Without a handler the program still ends, and only leaves its temporary files behind.
    _ = ctrlc::set_handler(|| crate::output::clean_up_and_exit(130));
    match run(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has all that it wants, as with `racview info … | head`.
        Err(error)
            if error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            report::note(format_args!("racview: {error:#}"));
            ExitCode::from(if error.is::<args::WrongUsage>() { 2 } else { 1 })
        }
    }
}

fn run(cli: Cli) -> Result<()> {
    match cli.command {
        Some(Command::Info(args)) => info::run(args),
        Some(Command::Visible(args)) => visible::run(args),
        #[cfg(feature = "viewer")]
        Some(Command::Shot(args)) => shot::run(*args),
        Some(Command::Audit(args)) => audit::run(args),
        Some(Command::Repair(args)) => edit::repair(args),
        Some(Command::Bake(args)) => edit::bake(args),
        Some(Command::Find(args)) => find::run(args),
        Some(Command::Names(args)) => names::run(args),
        Some(Command::Export(args)) => export::run(args),
        Some(Command::Verify(args)) => verify::run(args),
        #[cfg(feature = "viewer")]
        Some(Command::Bench(args)) => bench::run(*args),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "racview", &mut script);
            report::print(String::from_utf8_lossy(&script))
        }
        #[cfg(feature = "viewer")]
        None => window::run(cli.window),
        #[cfg(not(feature = "viewer"))]
        None => report::print(Cli::command().render_help()),
    }
}
