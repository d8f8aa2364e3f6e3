//! `racview` with no command: the window.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::args::{AdapterArgs, GameArgs, HintArgs, path};
use super::destination::with_warnings;
use super::flags::ViewArgs;
use super::report;
use crate::disc::Source;
use crate::gpu::{AdapterChoice, Gpu};
use crate::platform::jobs::wait_for;
use crate::platform::{process, store};
use crate::tools::WrongUsage;
use crate::view::saved::SavedView;
use crate::viewer::game::FollowGame;
use crate::viewer::levels::OpenSource;
use crate::viewer::{self, Start, failure};

/// How many adapters have failed to show a window. A process can open only one, so racview starts itself again.
const FAILED_ADAPTERS: &str = "RACVIEW_FAILED_ADAPTERS";

#[derive(clap::Args)]
pub struct Args {
    /// What to open in the window: a disc image, a level file, a class file, or the word "demo"
    #[arg(value_parser = path())]
    source: Option<PathBuf>,
    /// A level's number or name [default: the first]
    #[arg(long, short, requires = "source")]
    level: Option<String>,
    #[command(flatten)]
    hints: HintArgs,
    #[command(flatten)]
    view: ViewArgs,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    adapter: AdapterArgs,
}

pub fn run(args: Args) -> Result<()> {
    failure::log_panics();
    let result =
        std::panic::catch_unwind(|| show(args)).unwrap_or_else(|_| Err(anyhow::anyhow!(failure::last_panic())));
    result.inspect_err(failure::tell)
}

/// Whatever can be refused is refused before there is a window.
fn show(args: Args) -> Result<()> {
    let saved = args.view.view.as_deref().map(SavedView::read).transpose()?.map(with_warnings);
    let flags = args.view.flags()?;
    let game = args
        .game
        .memory
        .map(FollowGame::OpenMemory)
        .or(args.game.live.then_some(FollowGame::Connect { slot: args.game.slot }));
    let needs_source = saved.is_some() || game.is_some();
    ensure!(
        args.source.is_some() || !needs_source,
        WrongUsage("--view, --memory and --live need the disc too, as in racview SOURCE --view FILE".to_owned())
    );

    let mut start = Start { saved, game, flags, ..Start::default() };
    if let Some(path) = &args.source {
        let source = report::with_progress(|progress| Source::open_with(path, args.hints.into(), progress))?;
        let open = OpenSource::new(source.into(), path, args.hints.into());
        if let Some(saved) = &start.saved {
            saved.check_source(&open.id)?;
        }
        start.level =
            args.level.as_deref().map(|name| open.source.find_level(Some(name))).transpose()?.map(|entry| entry.number);
        start.source = Some(open);
    }
    viewer::check_display()?;
    start.folder = store::config_dir().inspect_err(|error| report::warn_all(&[error.to_string()])).ok();

    let skip = std::env::var(FAILED_ADAPTERS).ok().and_then(|count| count.parse().ok()).unwrap_or(0);
    let gpu = wait_for(Gpu::open(&AdapterChoice { skip, ..args.adapter.choice() }))?;
    let (name, next) = (gpu.name(), gpu.has_fallback.then_some(gpu.choice.skip + 1));
    match (viewer::run(gpu, start), next) {
        (Ok(()), _) => Ok(()),
        (Err(failed), Some(next)) if failed.is_at_start => {
            failure::log(&format!("{name} cannot show the window, so the next adapter is tried: {:#}", failed.error));
            Err(process::start_again(FAILED_ADAPTERS, &next.to_string()).into())
        }
        (Err(failed), _) if failed.is_at_start => {
            Err(failed.error.context(format!("{name} cannot show the window. Update its driver, or try --backend")))
        }
        (Err(failed), _) => Err(failed.error),
    }
}
