//! Results go to standard output; progress and warnings to standard error. Neither panics on a closed pipe.

use std::fmt::Display;
use std::io::Write;
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use crate::base::progress::Progress;
use crate::base::table::aligned;
use crate::platform::threads;

pub fn print(text: impl Display) -> Result<()> {
    Ok(writeln!(std::io::stdout().lock(), "{text}")?)
}

/// A line on standard error. If that is closed too, there is nobody left to tell.
pub fn note(text: impl Display) {
    let _ = writeln!(std::io::stderr().lock(), "{text}");
}

/// Warns of the first few problems of a level.
pub fn warn_all(problems: &[String]) {
    const MAX_LINES: usize = 10;
    for problem in problems.iter().take(MAX_LINES) {
        note(format_args!("warning: {problem}"));
    }
    if problems.len() > MAX_LINES {
        note(format_args!(
            "warning: and {} more problems; `racview info --level` lists them",
            problems.len() - MAX_LINES
        ));
    }
}

/// Tells how an operation went.
pub fn tell(done: &crate::tools::Done) {
    for warning in done.warnings.iter().take(100) {
        note(format_args!("warning: {warning}"));
    }
    note(&done.message);
}

/// Plain aligned columns. Those that hold only numbers are set to the right.
pub fn table<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows: Vec<_> = rows.into_iter().collect();
    let numeric: Vec<bool> = (0..N)
        .map(|column| rows.iter().all(|row| row[column].is_empty() || row[column].parse::<f64>().is_ok()))
        .collect();
    aligned(header, rows, numeric)
}

/// Runs a job, with a bar on a terminal once the job has proved slow.
pub fn with_progress<T>(job: impl FnOnce(&Progress) -> T) -> T {
    let progress = Progress::default();
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%").unwrap_or(ProgressStyle::default_bar());
    let bar = ProgressBar::new(1000).with_style(style);
    let show = || {
        bar.set_message(progress.activity());
        bar.set_position((1000.0 * progress.fraction()) as u64);
    };
    let outcome = threads::with_ticks(Duration::from_millis(200), show, || job(&progress));
    bar.finish_and_clear();
    outcome
}
