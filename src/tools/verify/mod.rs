//! Reads every level of a source, decodes everything in it, and sets its counts beside the published ones.
//!
//! The report holds counts and locations only, never game data or a path, so that it can go into a bug report.

mod fit;
mod liquids;
mod oddities;
mod pixel_order;
mod published;
mod searches;
mod tally;
mod text;

use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use serde::Serialize;

use crate::Game;
use crate::base::limits;
use crate::base::problem::{self, Complaint, Fault, Problem, Severity};
use crate::base::progress::Progress;
use crate::disc::Source;
use crate::format::bytes::LumpId;
use crate::level::Level;
use crate::platform::threads;
pub use fit::{Candidate, Fit};
pub use liquids::LiquidCount;
pub use pixel_order::OrderWins;
pub use tally::{Measure, Tally};

/// Each level being checked holds about 100 MiB, and uses every core by itself for part of the time.
const MAX_AT_ONCE: usize = 4;
/// The findings that one level lists.
const MAX_FINDINGS: usize = 1000;

/// What was found in a source. Its `Display` is the text for a terminal, a window or a bug report.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// The version of the program that made the report.
    pub racview: &'static str,
    pub game: Game,
    pub serial: Option<String>,
    pub version: Option<String>,
    pub verdict: Verdict,
    /// Why the published figures do not apply, when the verdict could be [`Verdict::Different`].
    pub differences: Vec<String>,
    /// Levels of the retail disc that this one lacks. A rebuilt disc may lack any, and lists none.
    pub missing_levels: Vec<u32>,
    /// This is false for a whole disc whose totals nobody has published.
    pub has_known_totals: bool,
    pub levels: Vec<LevelReport>,
    pub totals: Tally,
    pub mask_fit: Vec<Fit>,
    pub pixel_orders: Vec<OrderWins>,
    /// This is empty unless figures are published for this serial and version.
    pub figures: Vec<Figure>,
}

/// The judgement of a whole source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Every check holds, and so does every exact figure that is published.
    Passed,
    /// Every check holds, but this is not the retail disc of its serial: it is modded or rebuilt.
    Different,
    /// Every check holds, but nobody has published this release's totals, so it may still have been misread.
    NotCompared,
    Failed,
}

/// What was found in one level.
#[derive(Clone, Debug, Default, Serialize)]
pub struct LevelReport {
    pub number: u32,
    /// Any of these fails the check.
    pub problems: Vec<String>,
    /// Faults that retail discs are known to have, and expectations that nobody has confirmed.
    pub notes: Vec<String>,
    /// These are empty if the level did not load.
    pub counts: Tally,
    /// The problems and notes as values, the gravest first.
    pub findings: Vec<Problem>,
    pub mask_fit: Vec<Fit>,
    pub pixel_orders: Vec<OrderWins>,
    pub liquids: Vec<LiquidCount>,
    pub searches: Vec<crate::level::Search>,
}

impl LevelReport {
    fn new(number: u32, mut findings: Vec<Problem>) -> Self {
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity()));
        let (errors, others) =
            findings.split_at(findings.partition_point(|finding| finding.severity() == Severity::Error));
        let (problems, notes) = (problem::lines(errors), problem::lines(others));
        findings.truncate(MAX_FINDINGS);
        Self { number, problems, notes, findings, ..Self::default() }
    }

    pub fn has_failed(&self) -> bool {
        self.findings.iter().any(|finding| finding.severity() == Severity::Error)
    }
}

/// One of our counts beside the published one.
#[derive(Clone, Debug, Serialize)]
pub struct Figure {
    pub measure: Measure,
    /// `None` for the sum over all levels.
    pub level: Option<u32>,
    pub ours: u64,
    pub published: u64,
    pub outcome: Outcome,
}

/// How one comparison with a published figure came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    Pass,
    #[strum(to_string = "FAIL")]
    Fail,
    /// It depends on what the counting tool chose to decode, so it is only shown.
    Loose,
    /// It is exact, but this is not the disc that it was counted on.
    Different,
}

/// Checks one level, or all. It fails only when `progress` is cancelled: a level that cannot be read is in the report.
pub fn verify(source: &Source, only: Option<u32>, progress: &Progress) -> Result<Report> {
    let numbers = source.levels().iter().map(|level| level.number);
    let numbers: Vec<u32> = numbers.filter(|&number| only.is_none_or(|only| only == number)).collect();
    progress.begin("Checking levels", numbers.len() as u64);
    let next = AtomicUsize::new(0);
    let work = || {
        let mut checked = Vec::new();
        while let Some(&number) = numbers.get(next.fetch_add(1, Ordering::Relaxed)) {
            progress.advance(0)?;
            checked.push(check_level(source, number));
            progress.advance(1)?;
        }
        anyhow::Ok(checked)
    };
    let mut levels = threads::on_several(MAX_AT_ONCE, work).into_iter().collect::<Result<Vec<_>>>()?.concat();
    levels.sort_by_key(|level| level.number);
    Ok(Report::new(&Identity::of(source), levels, only.is_none()))
}

fn check_level(source: &Source, number: u32) -> LevelReport {
    // Not `Source::load`, whose errors name the file.
    let level = match source.read_lumps(number, None).and_then(Level::from_lumps) {
        Ok(level) => level,
        Err(error) => return LevelReport::new(number, vec![Problem::skipped("the level", &error)]),
    };
    let mut found = level.check_everything();
    found.extend(check_missions(source, number));
    oddities::excuse(&level, &mut found);
    let note = |detail: String| Complaint::new(Fault::Inconsistent, Severity::Note, detail);
    let differs = |copy: Vec<u8>| copy != level.lumps.bytes(LumpId::Gameplay).data();
    if level.game() == Game::Rac4
        && source.read_gameplay_copy(number).map_or(true, |copy| copy.is_some_and(|copy| differs(copy.bytes)))
    {
        found.push(note("its two copies differ".to_owned()).about(LumpId::Gameplay));
    }
    let mask_fit = fit::measure(&level);
    found.extend(fit::misfits(&mask_fit).iter().map(|misfit| note(misfit.to_string()).about("occlusion")));
    let is_retail = source.boot().is_some_and(|boot| !boot.is_generated()) && !source.is_rebuilt();
    let liquids = LiquidCount::of(&level, is_retail);
    for count in liquids.iter().filter(|count| count.falls_short()) {
        let complaint =
            Complaint::new(Fault::Missing, Severity::Note, format!("too few of the form {} were found", count.form));
        found.push(complaint.with_counts(count.expected.unwrap_or_default(), count.found).about("liquids"));
    }
    let searches = searches::of(&level);
    let mut report = LevelReport::new(number, found);
    report.notes.extend(searches::notes(&searches));
    LevelReport {
        liquids,
        searches,
        counts: Tally::of(&level),
        mask_fit,
        pixel_orders: OrderWins::of(&level),
        ..report
    }
}

/// Slots can share their files, so this stops at the first limit that is reached.
fn check_missions(source: &Source, level: u32) -> Vec<Problem> {
    let (mut found, mut bytes) = (Vec::new(), 0);
    for lumps in source.read_missions(level, |_| true).into_iter().flatten().flatten() {
        bytes += lumps.all.values().map(|lump| lump.bytes.len()).sum::<usize>();
        let problems = limits::check("bytes of missions", bytes, limits::MISSION_BYTES)
            .map_or_else(|error| vec![Problem::skipped("missions", &error)], |_| Level::check_mission(&lumps));
        let is_past_limit = problems.iter().any(|problem| problem.complaint.what == Fault::PastLimit);
        found.extend(problems);
        if is_past_limit {
            break;
        }
    }
    found
}

/// What tells one disc from another.
pub struct Identity {
    pub game: Game,
    pub boot: Option<crate::disc::Boot>,
    pub size: u64,
    pub is_rebuilt: bool,
    pub level_numbers: Vec<u32>,
}

impl Identity {
    fn of(source: &Source) -> Self {
        Self {
            game: source.game(),
            boot: source.boot().cloned(),
            size: source.size(),
            is_rebuilt: source.is_rebuilt(),
            level_numbers: source.levels().iter().map(|level| level.number).collect(),
        }
    }
}

impl Report {
    /// Sums and judges. Published totals apply only if `is_whole`: every level was checked.
    pub fn new(disc: &Identity, levels: Vec<LevelReport>, is_whole: bool) -> Self {
        let totals = Tally::sum(levels.iter().map(|level| &level.counts));
        let retail = published::find(disc);
        let (mut differences, mut figures, mut missing_levels) = (Vec::new(), Vec::new(), Vec::new());
        if let Some(retail) = retail {
            differences = retail.signs_of_a_rebuild(disc, is_whole);
            figures = retail.compare(is_whole.then_some(&totals), &levels, differences.is_empty());
            if is_whole && !disc.is_rebuilt {
                missing_levels = retail.missing_levels(disc);
            }
        }
        let is_release = disc.boot.as_ref().is_some_and(|boot| !boot.is_generated()) && !disc.is_rebuilt;
        let has_known_totals = !(is_whole && is_release) || retail.is_some_and(|retail| !retail.totals.is_empty());
        let has_failed = levels.iter().any(LevelReport::has_failed)
            || figures.iter().any(|figure| figure.outcome == Outcome::Fail)
            || !missing_levels.is_empty();
        let verdict = if has_failed {
            Verdict::Failed
        } else if !differences.is_empty() {
            Verdict::Different
        } else if has_known_totals {
            Verdict::Passed
        } else {
            Verdict::NotCompared
        };
        let (serial, version) = disc.boot.clone().map(|boot| (boot.serial, boot.version)).unzip();
        Self {
            racview: env!("CARGO_PKG_VERSION"),
            game: disc.game,
            serial,
            version,
            verdict,
            differences,
            missing_levels,
            has_known_totals,
            mask_fit: Fit::sum(levels.iter().flat_map(|level| &level.mask_fit)),
            pixel_orders: OrderWins::sum(levels.iter().flat_map(|level| level.pixel_orders.clone())),
            levels,
            totals,
            figures,
        }
    }
}
