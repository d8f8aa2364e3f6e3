//! `racview visible`.

use anyhow::Result;
use glam::Vec3;

use super::args::SourceArgs;
use super::report::{note, print, print_json, table};
use crate::{OutsideRule, parse};

/// Tell what occlusion shows from each position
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
    /// Print one JSON value, with the index of every visible object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let level = args.input.load(&args.input.open()?, None)?;
    if level.occlusion.is_none() {
        note("This level has no occlusion data, so everything is visible from everywhere.");
    }
    let answers: Vec<_> = args.at.iter().map(|at| level.visible_from(at.to_array(), args.outside)).collect();
    if args.json {
        return print_json(&answers);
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
    });
    print(table(["Position", "Mask", "Fragments", "Ties", "Mobys"], rows))
}
