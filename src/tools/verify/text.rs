//! The report as plain text, in columns for a fixed-width font.

use std::fmt::{self, Display, Formatter};

use serde_json::json;

use super::{Figure, LevelReport, Measure, Outcome, Report, Verdict};
use crate::Game;
use crate::base::phrases::short_list;
use crate::base::table::Table;

/// Lines of one level's problems, and of one level's notes.
const MAX_LINES: usize = 12;
const NOT_COMPARED: &str =
    "The totals were not compared, since nobody has published them for this release. Please send us this report.";
const COLUMNS: [Measure; 5] =
    [Measure::Fragments, Measure::Ties, Measure::Shrubs, Measure::Mobys, Measure::OcclusionCells];

impl Report {
    /// The verdict in a sentence or two.
    pub fn conclusion(&self) -> String {
        let count = |outcome| self.figures.iter().filter(|figure| figure.outcome == outcome).count();
        let levels = |count: usize| format!("{count} level{}", if count == 1 { "" } else { "s" });
        let sound = format!("{} decoded, and every self-check holds", levels(self.levels.len()));
        match self.verdict {
            Verdict::Passed if count(Outcome::Pass) == 0 => {
                format!("Passed: {sound}. No exact figures are published for it.")
            }
            Verdict::Passed => format!("Passed: {sound}. All {} exact figures match.", count(Outcome::Pass)),
            Verdict::Different => {
                format!("Different, not broken: {sound}. It is not the retail disc: {}.", self.differences.join("; "))
            }
            Verdict::NotCompared => format!("Not compared: {sound}. {NOT_COMPARED}"),
            Verdict::Failed => {
                let bad = self.levels.iter().filter(|level| level.has_failed()).count();
                let missing = &self.missing_levels;
                let faults = [
                    (!missing.is_empty()).then(|| format!("missing levels: {}", short_list(missing))),
                    (bad > 0).then(|| format!("problems in {bad} of {}", levels(self.levels.len()))),
                    (count(Outcome::Fail) > 0).then(|| format!("exact figures that differ: {}", count(Outcome::Fail))),
                ];
                let advice = match self.differences.as_slice() {
                    [] => {
                        "If this is an unmodified copy, the fault may be racview's: please report this text.".to_owned()
                    }
                    signs => format!("It is not the retail disc: {}.", signs.join("; ")),
                };
                let advice = if self.has_known_totals { advice } else { format!("{advice} {NOT_COMPARED}") };
                format!("Failed: {}. {advice}", faults.into_iter().flatten().collect::<Vec<_>>().join("; "))
            }
        }
    }

    /// A row for each level.
    pub fn table(&self) -> Table {
        let row = |level: &LevelReport| {
            let [fragments, ties, shrubs, mobys, cells] = COLUMNS.map(|measure| json!(level.counts.get(measure)));
            let result = json!(if level.has_failed() { "FAIL" } else { "ok" });
            [json!(level.number), fragments, ties, shrubs, mobys, cells, result]
        };
        Table::new(["level", "fragments", "ties", "shrubs", "mobys", "cells", "result"], self.levels.iter().map(row))
    }

    fn write_levels(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "\nLevel  Fragments       Ties     Shrubs      Mobys      Cells  Result")?;
        for level in &self.levels {
            write!(f, "{:>5}", level.number)?;
            for &measure in &COLUMNS {
                write!(f, "{:>11}", level.counts.get(measure))?;
            }
            writeln!(f, "  {}", if level.has_failed() { "FAIL" } else { "ok" })?;
        }
        for level in &self.levels {
            for (title, lines) in [("Problems", &level.problems), ("Notes", &level.notes)] {
                if !lines.is_empty() {
                    writeln!(f, "\n{title} of level {}", level.number)?;
                }
                for line in lines.iter().take(MAX_LINES) {
                    writeln!(f, "  {line}")?;
                }
                if lines.len() > MAX_LINES {
                    writeln!(f, "  and {} more, which --json lists", lines.len() - MAX_LINES)?;
                }
            }
        }
        Ok(())
    }

    /// Every total, then those figures of single levels that fail.
    fn write_figures(&self, f: &mut Formatter) -> fmt::Result {
        let row = |f: &mut Formatter, label: &str, figure: &Figure| {
            writeln!(f, "{label:<32}{:>12}{:>12}  {}", figure.ours, figure.published, figure.outcome)
        };
        let (totals, of_levels): (Vec<_>, Vec<_>) = self.figures.iter().partition(|figure| figure.level.is_none());
        writeln!(f, "\n{:<32}{:>12}{}", "Totals", "Ours", if self.figures.is_empty() { "" } else { "   Published" })?;
        let mut counts = self.totals.0.clone();
        counts.extend(totals.iter().map(|figure| (figure.measure, figure.ours)));
        for (measure, ours) in counts.into_iter().filter(|(measure, _)| !Measure::ABOUT_MAPPING.contains(measure)) {
            match totals.iter().find(|figure| figure.measure == measure) {
                Some(figure) => row(f, &measure.label(), figure)?,
                None if ours > 0 => writeln!(f, "{:<32}{ours:>12}", measure.label())?,
                None => {}
            }
        }
        let exact: Vec<_> = of_levels.into_iter().filter(|figure| figure.outcome != Outcome::Loose).collect();
        if !exact.is_empty() {
            let passes = exact.iter().filter(|figure| figure.outcome == Outcome::Pass).count();
            writeln!(f, "\nExact figures of single levels: {passes} of {} match", exact.len())?;
        }
        for figure in exact.into_iter().filter(|figure| figure.outcome == Outcome::Fail) {
            row(f, &format!("level {} {}", figure.level.unwrap_or_default(), figure.measure.label()), figure)?;
        }
        Ok(())
    }

    fn write_mapping(&self, f: &mut Formatter) -> fmt::Result {
        if self.totals.get(Measure::OcclusionCells) == 0 {
            return Ok(());
        }
        let remark = if self.game == Game::Rac1 { "" } else { " (nobody has measured it on a retail disc)" };
        writeln!(f, "\nAgreement with the occlusion mapping rule{remark}")?;
        for measure in Measure::ABOUT_MAPPING {
            writeln!(f, "{:<32}{:>12}", measure.label(), self.totals.get(measure))?;
        }
        writeln!(f, "\n{:<32}{:>12}{:>12}{:>12}", "How the masks fit the geometry", "Objects", "No bit", "Shown")?;
        // Where no rule gives any object a bit, one line says it all.
        for fit in self.mask_fit.iter().filter(|fit| fit.objects > 0 || fit.rule == super::Candidate::Ours) {
            let label = format!("{} {}", fit.kind, fit.rule);
            writeln!(f, "{label:<32}{:>12}{:>12}{:>11.1}%", fit.objects, fit.without_bit, 100.0 * fit.share())?;
        }
        let misfits = super::fit::misfits(&self.mask_fit);
        if misfits.is_empty() {
            writeln!(f, "No rule fits clearly better than racview's.")?;
        }
        misfits.iter().try_for_each(|misfit| writeln!(f, "In doubt: {misfit}."))
    }

    fn write_liquids(&self, f: &mut Formatter) -> fmt::Result {
        if self.levels.iter().any(|level| !level.liquids.is_empty()) {
            writeln!(f, "\n{:<32}{:>12}{:>12}", "Liquids", "Found", "Expected")?;
        }
        for level in &self.levels {
            for count in &level.liquids {
                let expected = count.expected.map_or("unknown".to_owned(), |expected| expected.to_string());
                writeln!(
                    f,
                    "{:<32}{:>12}{expected:>12}",
                    format!("level {} {}", level.number, count.form),
                    count.found
                )?;
            }
        }
        Ok(())
    }

    fn write_pixel_orders(&self, f: &mut Formatter) -> fmt::Result {
        if !self.pixel_orders.is_empty() {
            writeln!(f, "\n{:<32}{:>12}{:>12}{:>12}", "Pixel order that won", "Pictures", "Mean lead", "Least lead")?;
        }
        for wins in &self.pixel_orders {
            let label = format!("{}: {}", wins.table, wins.order);
            writeln!(f, "{label:<32}{:>12}{:>11.2}x{:>11.2}x", wins.pictures, wins.mean_margin, wins.least_margin)?;
        }
        Ok(())
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "racview {} verify: {}", self.racview, self.game.title())?;
        if let (Some(serial), Some(version)) = (&self.serial, &self.version) {
            write!(f, ", {serial} version {version}")?;
        }
        writeln!(f)?;
        self.write_levels(f)?;
        self.write_figures(f)?;
        self.write_mapping(f)?;
        self.write_pixel_orders(f)?;
        self.write_liquids(f)?;
        write!(f, "\n{}", self.conclusion())
    }
}
