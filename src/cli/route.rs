//! `racview route`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::args::{SourceArgs, path, positive};
use super::destination::{ResultArgs, stored, with_warnings};
use super::report::{note, warn_all};
use crate::base::id::ObjectId;
use crate::level::bits::BitTable;
use crate::platform::output::{FileKind, OutputFile};
use crate::platform::store;
use crate::tools::route::{Route, Survey, USUAL_SPEED};
use crate::view::Views;
use crate::view::saved::SourceId;

/// List what the game would draw along a route, and where things appear or vanish
///
/// A route is a list of timed cameras. --save keeps one that was made from bookmarks or a path, for `racview film`.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("way").required(true))]
pub struct Args {
    #[command(flatten)]
    input: SourceArgs,
    /// A route file, or a views file whose views become its keys
    #[arg(long, value_name = "FILE", value_parser = path(), group = "way")]
    route: Option<PathBuf>,
    /// Go through the level's bookmarks, in order
    #[arg(long, group = "way")]
    bookmarks: bool,
    /// Go along a path of the level, such as path:3 or grind-path:0
    #[arg(long, value_name = "OBJECT", group = "way")]
    path: Option<ObjectId>,
    /// Units a second, through bookmarks or along a path
    #[arg(long, value_parser = positive, default_value_t = USUAL_SPEED, conflicts_with = "route")]
    speed: f32,
    /// Write the route itself to this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    result: ResultArgs,
}

pub fn run(args: Args) -> Result<()> {
    let format = args.result.format()?;
    let source = args.input.open()?;
    let inputs: Vec<PathBuf> = source.files().iter().chain(&args.route).cloned().collect();
    let destination = args.result.open(&inputs)?;
    let create = |path| {
        OutputFile::create_with(path, &inputs, FileKind::stored::<Route>("a route"), args.result.force.replace())
    };
    let route_file = args.save.as_deref().map(create).transpose()?;

    let chosen_level = args.input.chosen_level(&source)?;
    let given =
        args.route.as_ref().map(|path| Route::read_for(path, &source, chosen_level)).transpose()?.map(with_warnings);
    let number = match given.as_ref().and_then(|route| route.level) {
        Some(number) => number,
        None => args.input.level_number(&source)?,
    };
    let level = source.load_with_mission(number, given.as_ref().and_then(|route| route.mission))?;
    warn_all(&level.warnings());
    let route = match (given, args.path) {
        (Some(route), _) => route,
        (_, Some(path)) => Route::along_path(&level, path, args.speed)?,
        _ => {
            let id = SourceId::of(&source);
            let views =
                stored::<Views>().filtered(|saved| saved.fits(&id) && saved.view.level == Some(number)).all_usable()?;
            Route::through_views(&views, args.speed).with_context(|| format!("the bookmarks of level {number}"))?
        }
    };
    let survey = Survey::new(&level, &BitTable::new(&level), &route);
    ensure!(survey.is_whole, survey.summary());

    if let Some(file) = route_file {
        store::write_to(file, &route)?;
    }
    destination.write_table(format, &survey.table(), || &survey)?;
    note(survey.summary());
    Ok(())
}
