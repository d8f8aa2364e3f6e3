//! `racview` with no command: the window.

use std::path::PathBuf;

use anyhow::Result;

use super::args::{HintArgs, WrongUsage};
use super::report;
use crate::disc::DEMO;
use crate::render::Gpu;
use crate::store;
use crate::view::flags::ViewFlags;
use crate::view::saved::SavedView;
use crate::viewer::session::{Disc, Wish};
use crate::viewer::{self, Session};

#[derive(clap::Args)]
pub struct Args {
    /// What to open in the window: a disc image, a level file, a class file, or the word "demo"
    source: Option<PathBuf>,
    /// A level's number or name [default: the first]
    #[arg(long, short, requires = "source")]
    level: Option<String>,
    #[command(flatten)]
    hints: HintArgs,
    #[command(flatten)]
    view: ViewFlags,
}

/// Whatever can be refused is refused here, in the terminal, before there is a window.
pub fn run(args: Args) -> Result<()> {
    let saved = args.view.view.as_deref().map(SavedView::read).transpose()?;
    args.view.apply(&mut Default::default()).map_err(|error| WrongUsage(error.to_string()))?;
    let open = |path: &PathBuf| report::with_progress(|progress| Disc::open(path, args.hints.into(), progress));
    let mut disc = args.source.as_ref().map(open).transpose()?;
    let mut level = None;
    if let Some(disc) = &disc {
        saved.iter().try_for_each(|saved| saved.check_source(&disc.id))?;
        level =
            args.level.as_deref().map(|name| disc.source.find_level(Some(name))).transpose()?.map(|entry| entry.number);
    } else if saved.is_some() {
        return Err(WrongUsage("--view needs the disc too: racview SOURCE --view FILE".to_owned()).into());
    }

    viewer::check_display()?;
    let folder = store::config_dir().inspect_err(|error| report::warn_all(&[error.to_string()])).ok();
    let mut session = Session::new(Gpu::open()?, folder);
    if disc.is_none() && !session.settings.has_been_welcomed {
        disc = Some(open(&DEMO.into())?);
    }
    if let Some(disc) = disc {
        let mut view = saved.map_or(session.view.clone(), |saved| saved.view);
        if level.is_some() && view.level != level {
            view = crate::view::View { level, ..view.for_another_level() };
        }
        args.view.apply(&mut view)?;
        session.load(disc, Wish { view, flags: args.view });
    }
    viewer::run(session)
}
