//! `racview visible`.

use anyhow::Result;
use glam::Vec3;

use super::args::SourceArgs;
use super::destination::ResultArgs;
use super::report::note;
use crate::OutsideRule;
use crate::base::parse;
use crate::base::table::{Table, TableFormat};

/// Tell what occlusion shows from each position
///
/// Its JSON has the index of every visible object.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: SourceArgs,
    /// A camera position, in game units with Z up; may be repeated
    #[arg(long, value_name = "X,Y,Z", required = true, allow_hyphen_values = true, value_parser = parse::position)]
    at: Vec<Vec3>,
    /// What a camera in no cell sees
    #[arg(long, value_name = "RULE", value_enum, default_value_t, ignore_case = true)]
    outside: OutsideRule,
    #[command(flatten)]
    result: ResultArgs<TableFormat>,
}

pub fn run(args: Args) -> Result<()> {
    let (format, source) = (args.result.format()?, args.input.open()?);
    let (destination, level) = (args.result.open(source.files())?, args.input.load(&source, None)?);
    if level.occlusion.is_none() {
        note("This level has no occlusion data, so everything is visible from everywhere.");
    }
    let answers: Vec<_> = args.at.iter().map(|at| level.visible_from(at.to_array(), args.outside)).collect();
    if format == TableFormat::Json {
        return destination.write(&format!("{}\n", serde_json::to_string(&answers)?));
    }
    let counts = level.counts();
    let rows = answers.iter().map(|visible| {
        let [x, y, z] = visible.at;
        let share = |shown: &[usize], all: usize| format!("{} of {all}", shown.len());
        let source = level.mask_at(visible.at.into(), args.outside, None).source;
        [
            format!("{x}, {y}, {z}"),
            source.to_string(),
            share(&visible.tfrags, counts.tfrags),
            share(&visible.ties, counts.ties),
            share(&visible.mobys, counts.mobys),
        ]
        .map(Into::into)
    });
    let table = Table::new(["position", "mask", "fragments", "ties", "mobys"], rows);
    destination.write_table(format, &table, || table.json())
}
