//! `racview cost`.

use anyhow::{Result, ensure};
use glam::Vec3;
use serde::Serialize;

use super::args::SourceArgs;
use super::destination::{Destination, ResultArgs, names_for};
use super::report::note;
use crate::OutsideRule;
use crate::base::parse;
use crate::base::phrases::grouped;
use crate::base::table::TableFormat;
use crate::level::LevelCache;
use crate::tools::cost::{Breakdown, Place, USUAL_PLACES, costliest_places, table_of_places};

/// Rank the places where a level draws most, or break one down
///
/// A cell's cost is the triangles of all that its mask shows, and of every shrub.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: SourceArgs,
    /// Tell what the cell at this position draws, by class and, in JSON, by object
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse::position)]
    at: Option<Vec3>,
    /// How many places to list
    #[arg(long, value_name = "N", default_value_t = USUAL_PLACES as u16, value_parser = clap::value_parser!(u16).range(1..=1000), conflicts_with = "at")]
    places: u16,
    /// What a camera in no cell sees
    #[arg(long, value_name = "RULE", value_enum, default_value_t, ignore_case = true)]
    outside: OutsideRule,
    #[command(flatten)]
    result: ResultArgs,
}

#[derive(Serialize)]
struct Ranking<'a> {
    places: &'a [Place],
}

pub fn run(args: Args) -> Result<()> {
    let format = args.result.format()?;
    let source = args.input.open()?;
    let destination = args.result.open(source.files())?;
    let loaded = LevelCache::new(args.input.load(&source, None)?);
    let Some(position) = args.at else { return rank(&loaded, args.places.into(), destination, format) };

    let chosen = loaded.level.mask_at(position, args.outside, None);
    let breakdown = Breakdown::new(&loaded, &names_for(&source), position, &chosen);
    destination.write_table(format, &breakdown.table(), || &breakdown)?;
    note(format_args!(
        "{} triangles are drawn ({}). No ray from there reached {:.0}% of them.",
        grouped(breakdown.triangles),
        chosen.source,
        100.0 * breakdown.unreached_share()
    ));
    Ok(())
}

fn rank(loaded: &LevelCache, count: usize, destination: Destination, format: TableFormat) -> Result<()> {
    ensure!(
        loaded.level.occlusion.is_some(),
        "this level has no occlusion data, so every place costs the same. With --at, racview tells what it draws"
    );
    let places = costliest_places(loaded, count);
    destination.write_table(format, &table_of_places(&places), || Ranking { places: &places })
}
