//! `racview audit`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::args::{SourceArgs, density};
use super::destination::{ResultArgs, names_for};
use super::report::{note, warn_all, with_progress};
use crate::base::phrases::{count, short_list};
use crate::level::LevelCache;
use crate::platform::jobs::wait_for;
use crate::platform::output::OutputFolder;
use crate::tools::audit::report::{Report, audit};
use crate::tools::audit::{RayOptions, raw};
use crate::tools::picture::OffscreenRenderer;

/// Find faults in the occlusion data of one level, or of all
///
/// Rays from each cell find holes (objects in plain sight that the mask hides) and waste (objects that the mask shows
/// and no ray reaches). Both are estimates.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: SourceArgs,
    /// Check only the data, which is instant, and look for no holes or waste
    #[arg(long, conflicts_with_all = ["density", "seed", "strict"])]
    no_rays: bool,
    /// Scales the number of rays [default: from 4 for a small level to 0.2 for 30,000 cells]
    #[arg(long, value_parser = density, allow_negative_numbers = true)]
    density: Option<f32>,
    /// Chooses the sample; the same seed gives the same report
    #[arg(long, default_value_t)]
    seed: u64,
    /// Exit with status 1 if there is a hole, or if something could not be checked
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    result: ResultArgs,
    /// The most rows in each section of the table
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    rows: u32,
    /// Also save the cells, masks and mappings into this folder, as CSV
    #[arg(long, value_name = "FOLDER")]
    raw: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let format = args.result.format()?;
    let source = args.input.open()?;
    let (numbers, is_single) =
        (args.input.level_numbers(&source)?, args.input.level.is_some() || source.levels().len() == 1);
    let destination = args.result.open(source.files())?;
    let raw_folder = args
        .raw
        .as_ref()
        .map(|path| OutputFolder::create_with(path, source.files(), args.result.force.replace()))
        .transpose()?;

    #[cfg(feature = "viewer")]
    let renderer: Option<&dyn OffscreenRenderer> = Some(&crate::gpu::BackgroundRenderer::new(Default::default()));
    #[cfg(not(feature = "viewer"))]
    let renderer: Option<&dyn OffscreenRenderer> = None;
    let names = names_for(&source);
    let mut report = Report::new(format, &names, renderer);
    report.rows = args.rows as usize;
    let rays = (!args.no_rays).then_some(RayOptions { seed: args.seed, density: args.density });

    let (mut holes, mut failures) = (0, 0);
    let mut unchecked = Vec::new();
    for &number in &numbers {
        let audited = source.load(number).and_then(|level| {
            warn_all(&level.warnings());
            let loaded = Arc::new(LevelCache::new(level));
            with_progress(|progress| audit(&loaded, rays, progress)).map(|audit| (loaded, audit))
        });
        match audited {
            Ok((loaded, audit)) => {
                holes += audit.rays.hole_count;
                unchecked.extend(audit.unchecked.iter().map(|reason| format!("level {number}: {reason}")));
                if let Some(folder) = &raw_folder {
                    raw::save(&loaded.level, folder)?;
                }
                with_progress(|progress| wait_for(report.add(&loaded, &audit, progress)))?;
            }
            Err(error) if is_single => return Err(error),
            Err(error) => {
                failures += 1;
                note(format_args!("warning: {error:#}"));
            }
        }
    }
    ensure!(failures < numbers.len(), "no level of {} can be audited", args.input.source.display());
    raw_folder.map(OutputFolder::finish).transpose()?;
    let text = report.finish(source.game(), is_single, destination.is_file())?;
    let written = destination.write(&text);
    // Before any fault in writing, so that `| head` cannot turn a failed check into a pass.
    ensure!(!args.strict || holes == 0, "the occlusion data has {}", count(holes, "hole"));
    ensure!(!args.strict || failures == 0, "{} could not be audited", count(failures, "level"));
    ensure!(!args.strict || unchecked.is_empty(), "not everything could be checked: {}", short_list(&unchecked));
    written
}
