//! The command line: one thin file per subcommand.

mod args;
mod audit;
#[cfg(feature = "viewer")]
mod bench;
mod choices;
mod classes;
mod collision;
mod cost;
mod destination;
mod diff;
mod edit;
mod export;
#[cfg(feature = "viewer")]
mod film;
mod find;
pub mod flags;
mod info;
mod layouts;
mod names;
mod pvars;
mod report;
mod route;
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

#[cfg(feature = "viewer")]
impl Cli {
    fn opens_a_window(&self) -> bool {
        match &self.command {
            None => true,
            Some(Command::Bench(args)) => args.window,
            Some(_) => false,
        }
    }
}

#[derive(Subcommand)]
enum Command {
    Info(info::Args),
    Visible(visible::Args),
    Cost(cost::Args),
    #[cfg(feature = "viewer")]
    Shot(Box<shot::Args>),
    #[cfg(feature = "viewer")]
    Film(Box<film::Args>),
    Route(route::Args),
    Audit(audit::Args),
    Repair(edit::RepairArgs),
    Bake(edit::BakeArgs),
    Diff(diff::Args),
    Collision(collision::Args),
    Find(find::Args),
    Classes(classes::Args),
    Pvars(pvars::Args),
    Names(names::Args),
    Layouts(layouts::Args),
    Export(export::Args),
    Verify(verify::Args),
    #[cfg(feature = "viewer")]
    Bench(Box<bench::Args>),
    /// Print a completion script for a shell
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs the program.
pub fn main() -> ExitCode {
    #[cfg(unix)]
    if crate::platform::link::keeper::run_if_asked() {
        return ExitCode::SUCCESS;
    }
    let cli = Cli::parse();
    #[cfg(feature = "viewer")]
    if cli.opens_a_window() {
        crate::platform::process::keep_memory_small();
    }
    // Without a handler the program still ends, and only leaves its temporary files behind.
    _ = ctrlc::set_handler(|| crate::platform::output::clean_up_and_exit(130));
    match run(cli) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has all that it wants, as with `racview info … | head`.
        Err(error)
            if error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            report::note(format_args!("racview: {error:#}"));
            let is_wrong_usage =
                error.is::<crate::tools::WrongUsage>() || error.is::<crate::tools::names::UnknownClass>();
            ExitCode::from(if is_wrong_usage { 2 } else { 1 })
        }
    }
}

fn run(cli: Cli) -> Result<()> {
    let Some(command) = cli.command else {
        #[cfg(feature = "viewer")]
        return window::run(cli.window);
        #[cfg(not(feature = "viewer"))]
        return report::print(Cli::command().render_help());
    };
    match command {
        Command::Info(args) => info::run(args),
        Command::Visible(args) => visible::run(args),
        Command::Cost(args) => cost::run(args),
        #[cfg(feature = "viewer")]
        Command::Shot(args) => shot::run(*args),
        #[cfg(feature = "viewer")]
        Command::Film(args) => film::run(*args),
        Command::Route(args) => route::run(args),
        Command::Audit(args) => audit::run(args),
        Command::Repair(args) => edit::repair(args),
        Command::Bake(args) => edit::bake(args),
        Command::Diff(args) => diff::run(args),
        Command::Collision(args) => collision::run(args),
        Command::Find(args) => find::run(args),
        Command::Classes(args) => classes::run(args),
        Command::Pvars(args) => pvars::run(args),
        Command::Names(args) => names::run(args),
        Command::Layouts(args) => layouts::run(args),
        Command::Export(args) => export::run(args),
        Command::Verify(args) => verify::run(args),
        #[cfg(feature = "viewer")]
        Command::Bench(args) => bench::run(*args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "racview", &mut script);
            report::print(String::from_utf8_lossy(&script))
        }
    }
}
