//! `racview repair` and `racview bake`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use glam::IVec3;
use serde_json::json;

use super::args::{SourceArgs, density};
use super::destination::FormatArgs;
use super::report::{note, warn_all, with_progress};
use crate::base::{limits, parse};
use crate::level::ObjectId;
use crate::platform::output::Replace;
use crate::tools;
use crate::tools::audit::RayOptions;
use crate::tools::repair::{EditOptions, Method, SourceCopy};

/// Write a copy with the holes in its occlusion closed; nothing that was shown gets hidden
///
/// It sets bits, adds cells above ground that has none, and mends stale or missing mappings. No copy has been run in
/// the game.
#[derive(clap::Args)]
pub struct RepairArgs {
    #[command(flatten)]
    common: CommonArgs,
    /// Close only the holes that fill at least this much of the view
    #[arg(long, value_name = "PERCENT", conflicts_with = "reveal", value_parser = share_of_view, allow_negative_numbers = true)]
    min_fill: Option<f32>,
    /// Instead of looking for holes, show this object from --cells
    #[arg(long, value_name = "OBJECT", requires = "cells")]
    reveal: Option<ObjectId>,
    /// A cell such as 10,5,2, or a box of them such as 10,5,2:14,8,3; may be repeated
    #[arg(long, value_name = "X,Y,Z[:X,Y,Z]", requires = "reveal", value_parser = cells)]
    cells: Vec<Vec<IVec3>>,
}

/// Write a copy whose occlusion is made anew from the geometry
///
/// It keeps the level's cells, or puts cells above its ground if it has none. No copy has been run in the game.
#[derive(clap::Args)]
pub struct BakeArgs {
    #[command(flatten)]
    common: CommonArgs,
}

#[derive(clap::Args)]
#[command(mut_arg("level", super::args::narrowing_level))]
struct CommonArgs {
    #[command(flatten)]
    input: SourceArgs,
    /// The copy to write. A map's other files are copied beside it
    #[arg(long, short, value_name = "COPY")]
    output: PathBuf,
    /// Replace the copy if it exists
    #[arg(long, short)]
    force: bool,
    /// Let the grid take more of the console's memory than it did; the game never checks that it fits
    #[arg(long)]
    grow: bool,
    /// Scales the number of rays, as for `audit` [default: from 4 for a small level to 0.2 for 30,000 cells]
    #[arg(long, value_parser = density, allow_negative_numbers = true)]
    density: Option<f32>,
    /// Chooses the rays, as for `audit`; the same seed gives the same copy
    #[arg(long, default_value_t)]
    seed: u64,
    #[command(flatten)]
    format: FormatArgs,
}

/// Takes a percentage, with or without its sign, and gives a share from 0 to 1.
fn share_of_view(text: &str) -> Result<f32> {
    let percent = text.trim().trim_end_matches('%').trim_end().parse::<f32>().ok();
    let percent = percent.filter(|percent| (0.0..=100.0).contains(percent));
    Ok(percent.context("expected a percentage from 0 to 100, such as 0.1")? / 100.0)
}

fn cells(text: &str) -> Result<Vec<IVec3>> {
    let (from, to) = text.split_once(':').unwrap_or((text, text));
    let (from, to) = (parse::position(from)?.as_ivec3(), parse::position(to)?.as_ivec3());
    let (low, size) = (from.min(to), (from - to).abs() + 1);
    ensure!(
        size.as_dvec3().element_product() <= limits::BAKED_CELLS as f64,
        "that is more than {} cells",
        limits::BAKED_CELLS
    );
    Ok((0..size.element_product())
        .map(|i| low + IVec3::new(i % size.x, i / size.x % size.y, i / size.x / size.y))
        .collect())
}

pub fn repair(args: RepairArgs) -> Result<()> {
    let method = args.reveal.map_or(Method::Repair, |object| Method::Reveal { object, cells: args.cells.concat() });
    run(&args.common, &method, args.min_fill.unwrap_or(0.0))
}

pub fn bake(args: BakeArgs) -> Result<()> {
    run(&args.common, &Method::Bake, 0.0)
}

fn run(args: &CommonArgs, method: &Method, min_fill: f32) -> Result<()> {
    let source = args.input.open()?;
    let levels = match method {
        Method::Reveal { .. } => vec![args.input.level_number(&source)?],
        _ => args.input.level_numbers(&source)?,
    };
    let mut copy = SourceCopy::create(&source, &args.output, if args.force { Replace::Yes } else { Replace::Refuse })?;
    let options =
        EditOptions { rays: RayOptions { seed: args.seed, density: args.density }, min_fill, may_grow: args.grow };
    let edits = with_progress(|progress| {
        tools::repair::levels::edit_levels(&source, &levels, method, options, &mut copy, progress)
    })?;
    let warnings = with_progress(|progress| copy.finish(progress))?;
    for edit in &edits {
        warn_all(&edit.warnings.iter().map(|warning| format!("level {}: {warning}", edit.number)).collect::<Vec<_>>());
        note(format_args!("Level {}: {}", edit.number, edit.after.cost_sentence(&edit.before)));
    }
    warn_all(&warnings);
    note(format_args!("Wrote {}", args.output.display()));
    let json = || if levels.len() == 1 { json!(edits[0]) } else { json!({ "game": source.game(), "levels": edits }) };
    super::destination::Destination::default().write_table(
        args.format.chosen(None)?,
        &tools::repair::levels::table(&edits),
        json,
    )
}
