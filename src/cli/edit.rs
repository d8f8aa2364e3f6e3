//! `racview repair` and `racview bake`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use glam::IVec3;
use serde_json::json;

use super::args::{SourceArgs, density};
use super::destination::FormatArgs;
use super::report::{note, warn_all, with_progress};
use crate::base::table::TableFormat;
use crate::base::{limits, parse};
use crate::level::ObjectId;
use crate::platform::output::Replace;
use crate::tools;
use crate::tools::repair::bake::Bake;
use crate::tools::repair::{EditOptions, Method, SourceCopy};

/// Write a copy with the holes in its occlusion closed; nothing that was shown gets hidden
///
/// It sets bits, adds cells above ground that has none, and mends stale or missing mappings. No copy has been run in
/// the game.
#[derive(clap::Args)]
pub struct RepairArgs {
    #[command(flatten)]
    common: CommonArgs,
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
    /// Scales the number of rays
    #[arg(long, value_parser = density, default_value_t = 1.0, allow_negative_numbers = true)]
    density: f32,
    /// Chooses the rays; the same seed gives the same copy
    #[arg(long, default_value_t)]
    seed: u64,
    #[command(flatten)]
    format: FormatArgs<TableFormat>,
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
    run(&args.common, &method)
}

pub fn bake(args: BakeArgs) -> Result<()> {
    run(&args.common, &Method::Bake)
}

fn run(args: &CommonArgs, method: &Method) -> Result<()> {
    let source = args.input.open()?;
    let levels = match method {
        Method::Reveal { .. } => vec![args.input.level_number(&source)?],
        _ => args.input.level_numbers(&source)?,
    };
    let mut copy = SourceCopy::create(&source, &args.output, if args.force { Replace::Yes } else { Replace::Refuse })?;
    let options = EditOptions { bake: Bake { seed: args.seed, density: args.density }, may_grow: args.grow };
    let edits = with_progress(|progress| {
        tools::repair::levels::edit_levels(&source, &levels, method, options, &mut copy, progress)
    })?;
    let warnings = with_progress(|progress| copy.finish(progress))?;
    for edit in &edits {
        warn_all(&edit.warnings.iter().map(|warning| format!("level {}: {warning}", edit.number)).collect::<Vec<_>>());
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
