//! `racview route`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::args::{SourceArgs, path, positive};
use super::destination::{ResultArgs, stored, with_warnings};
use super::report::{note, warn_all};
use crate::Source;
use crate::base::id::ObjectId;
use crate::base::table::TableFormat;
use crate::level::bits::BitTable;
use crate::platform::output::OutputFile;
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
    result: ResultArgs<TableFormat>,
}

/// A route file that is meant for this source's game.
pub fn read_for(source: &Source, path: &Path) -> Result<Route> {
    let route = with_warnings(Route::read(path)?);
    let game = route.game.unwrap_or(source.game());
    ensure!(
        game == source.game(),
        "{} is a route in {}, not in {}",
        path.display(),
        game.title(),
        source.game().title()
    );
    Ok(route)
}

pub fn run(args: Args) -> Result<()> {
    let format = args.result.format()?;
    let source = args.input.open()?;
    let inputs: Vec<PathBuf> = source.files().iter().chain(&args.route).cloned().collect();
    let (destination, file) =
        (args.result.open(&inputs)?, args.save.as_ref().map(|path| OutputFile::create(path, &inputs)).transpose()?);

    let given = args.route.as_ref().map(|path| read_for(&source, path)).transpose()?;
    let own = given
        .as_ref()
        .and_then(|route| route.level)
        .filter(|_| args.input.level.is_none() && source.levels().len() > 1);
    let number = own.map_or_else(|| args.input.level_number(&source), Ok)?;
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
    file.map(|file| store::write_to(file, &route)).transpose()?;

    let survey = Survey::new(&level, &BitTable::new(&level), &route);
    destination.write_table(format, &survey.table(), || json!(survey))?;
    note(survey.summary());
    Ok(())
}
