//! `racview audit`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::args::{SourceArgs, density};
use super::destination::{ResultArgs, names_for};
use super::report::{note, warn_all, with_progress};
use crate::analysis::audit::findings::count;
use crate::analysis::audit::{Audit, RayOptions, html, raw};
use crate::export::OutputFolder;
use crate::level::ray::RayScene;
use crate::names::ClassNames;
use crate::{Level, Source};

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
    /// Rays for each cell, in units of 512 [default: from 4 for a small level to 0.2 for 30,000 cells]
    #[arg(long, value_parser = density, allow_negative_numbers = true)]
    density: Option<f32>,
    /// Chooses the sample; the same seed gives the same report
    #[arg(long, default_value_t)]
    seed: u64,
    /// Exit with status 1 if there is a hole
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    result: ResultArgs<Format>,
    /// The most rows in each section of the table
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    rows: u32,
    /// Also save the cells, masks and mappings into this folder, as CSV
    #[arg(long, value_name = "FOLDER")]
    raw: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    #[value(alias = "txt")]
    Table,
    Json,
    Csv,
    #[value(alias = "htm")]
    Html,
}

pub fn run(args: Args) -> Result<()> {
    let format = args.result.format()?;
    let source = args.input.open()?;
    let is_single = args.input.level.is_some() || source.levels().len() == 1;
    let numbers = if is_single {
        vec![args.input.level_number(&source)?]
    } else {
        source.levels().iter().map(|level| level.number).collect()
    };
    let destination = args.result.open(source.files())?;
    let raw_folder = args.raw.as_ref().map(|path| OutputFolder::create(path, source.files())).transpose()?;
    let mut report = Report { format, rows: args.rows as usize, names: names_for(&source), parts: Vec::new() };

    let (mut holes, mut failures) = (0, 0);
    for &number in &numbers {
        match audit(&source, number, &args) {
            Ok((level, audit)) => {
                holes += audit.rays.hole_count;
                raw_folder.iter().try_for_each(|folder| raw::save(&level, folder))?;
                report.add(&level, &audit)?;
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
    let written = destination.write(&report.finish(&source, is_single));
    // Before any fault in writing, so that `| head` cannot turn a failed check into a pass.
    ensure!(!args.strict || holes == 0, "the occlusion data has {}", count(holes, "hole"));
    ensure!(!args.strict || failures == 0, "{} could not be audited", count(failures, "level"));
    written
}

fn audit(source: &Source, number: u32, args: &Args) -> Result<(Level, Audit)> {
    let level = source.load(number)?;
    warn_all(level.problems());
    let mut audit = Audit::of_data(&level);
    if !args.no_rays && level.occlusion.is_some() {
        let options = RayOptions { seed: args.seed, density: args.density };
        with_progress(|progress| audit.cast_rays(&level, &RayScene::new(&level), options, progress))
            .with_context(|| format!("cannot audit level {number} without --no-rays"))?;
    }
    Ok((level, audit))
}

/// Each level becomes text at once, so that only one is in memory at a time.
struct Report {
    format: Format,
    rows: usize,
    names: ClassNames,
    parts: Vec<String>,
}

impl Report {
    fn add(&mut self, level: &Level, audit: &Audit) -> Result<()> {
        let part = match self.format {
            Format::Table => audit.text(level, &self.names, self.rows),
            Format::Json => audit.json(level, &self.names)?,
            Format::Csv => {
                let csv = audit.table(level, &self.names).csv()?;
                csv.split_inclusive('\n').skip(usize::from(!self.parts.is_empty())).collect()
            }
            Format::Html => {
                #[cfg(feature = "viewer")]
                let mut camera = crate::render::audit_camera(level, crate::render::Gpu::open);
                #[cfg(not(feature = "viewer"))]
                let mut camera = |_, _| anyhow::bail!("this racview was built without its renderer");
                html::level_part(level, audit, &self.names, &mut camera)
            }
        };
        self.parts.push(part);
        Ok(())
    }

    fn finish(self, source: &Source, is_single: bool) -> String {
        match self.format {
            Format::Table => self.parts.join("\n"),
            Format::Json if is_single => self.parts.concat() + "\n",
            Format::Json => format!("{{\"game\":\"{}\",\"levels\":[{}]}}\n", source.game(), self.parts.join(",")),
            Format::Csv => self.parts.concat(),
            Format::Html => html::page(source.game().title(), &self.parts),
        }
    }
}
