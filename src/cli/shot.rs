//! `racview shot`.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::args::{AdapterArgs, SourceArgs, path};
use super::destination::{ForceArg, names_for, with_warnings};
use super::flags::{PictureArgs, ViewArgs};
use super::report::{note, print, with_progress};
use crate::base::progress::Progress;
use crate::base::table::TableFormat;
use crate::gpu::BackgroundRenderer;
use crate::platform::{input, store};
use crate::tools::live::{Located, SaveState};
use crate::tools::names::ClassRef;
use crate::tools::picture::batch::{Recipe, Shoot};
use crate::view::Views;
use crate::view::saved::SavedView;

/// Render a picture, with no window or display
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("start").args(["view", "views", "all_levels", "classes", "memory"]))]
pub struct Args {
    #[command(flatten)]
    input: SourceArgs,
    /// The PNG or JPEG to write; for several pictures, the folder [default: racview-1.png or the next free name]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArg,
    /// Render every view in a views file
    #[arg(long, value_name = "FILE", value_parser = path(), requires = "output")]
    views: Option<PathBuf>,
    /// Render an overview of every level, or with --map a map of each
    #[arg(long, requires = "output", conflicts_with = "level")]
    all_levels: bool,
    /// Render a trimmed, transparent picture of each of these classes, or with none named, of every class
    #[arg(long, value_name = "CLASS,…", value_delimiter = ',', num_args = 0..=1, requires = "output", conflicts_with_all = ["class", "map"])]
    classes: Option<Vec<ClassRef>>,
    /// The level and the camera of a PCSX2 save state (.p2s) or a dump of the console's memory
    #[arg(long, value_name = "FILE", value_parser = path())]
    memory: Option<PathBuf>,
    /// With --memory: put the state's own screenshot to the left of the picture
    #[arg(long, requires = "memory")]
    beside: bool,
    /// Write what --mark finds as a table beside each picture
    #[arg(long, value_name = "FORMAT", ignore_case = true, requires = "mark")]
    table: Option<TableFormat>,
    /// Leave out the selection and all that is drawn over the game's picture
    #[arg(long)]
    clean: bool,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    view: ViewArgs,
    #[command(flatten)]
    adapter: AdapterArgs,
}

pub fn run(args: Args) -> Result<()> {
    let flags = args.view.flags()?;
    let renderer = BackgroundRenderer::new(args.adapter.choice());
    renderer.warm_up();
    let source = args.input.open()?;
    let names = names_for(&source);
    let recipe = Recipe {
        level: args.input.chosen_level(&source)?,
        view: flags,
        picture: args.picture.flags(),
        is_clean: args.clean,
        is_overview: args.all_levels,
        table: args.table,
        inputs: args.views.iter().chain(&args.memory).cloned().collect(),
        replace: args.force.replace(),
        ..Recipe::default()
    };
    let mut shoot = Shoot::new(&source, &names, &renderer, recipe);
    let result = with_progress(|progress| shoot_all(&args, &mut shoot, progress));
    for warning in &shoot.warnings {
        note(format_args!("warning: {warning}"));
    }
    let printed = shoot.written.iter().try_for_each(|path| print(path.display()));
    result.and(printed)
}

fn shoot_all(args: &Args, shoot: &mut Shoot, progress: &Progress) -> Result<()> {
    let free_name =
        || (1..).map(|number| PathBuf::from(format!("racview-{number}.png"))).find(|path| input::is_missing(path));
    let output = &args.output.clone().or_else(free_name).unwrap_or_default();
    let mut unusable = 0;
    let batch = if let Some(path) = &args.views {
        let read = store::read_from::<Views>(path)?;
        let views = read.value.all_usable().with_context(|| format!("cannot use {}", path.display()))?;
        shoot.warnings.extend(read.warnings);
        unusable = read.value.unusable_count();
        views
    } else if let Some(classes) = &args.classes {
        shoot.views_of_classes(&args.input.level_numbers(shoot.source)?, classes, progress)?
    } else if args.all_levels {
        shoot.views_of_levels()
    } else {
        let saved = match (&args.memory, &args.view.view) {
            (Some(path), _) => {
                let state = SaveState::read(path)?;
                let located = Located::find(shoot.source, &state.memory, None, progress)?;
                let located = located
                    .with_context(|| format!("no level of {} is in {}", args.input.source.display(), path.display()))?;
                shoot.at_moment(&located, state, args.beside)?
            }
            (_, Some(path)) => with_warnings(SavedView::read(path)?),
            _ => SavedView::default(),
        };
        return shoot.one(saved, output, progress);
    };
    shoot.many(batch, output, progress)?;
    anyhow::ensure!(unusable == 0, "{unusable} of the views could not be read");
    Ok(())
}
