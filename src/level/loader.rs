//! What the steps of loading a level share, and how they report problems.

use crate::Game;
use crate::base::limits::Budget;
use crate::base::problem::{Complaint, Fault, Problem, Severity, Subject};
use crate::disc::lumps::Lumps;
use crate::format::Decoder;
use anyhow::Result;
use std::sync::{Mutex, PoisonError};

/// How many of something were found that has no table, or whose place differs by release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Search {
    /// In the plural, such as "lava flows".
    pub what: &'static str,
    pub found: usize,
    /// What the retail level has, where that is known.
    pub expected: Option<usize>,
}

impl Search {
    /// The note that it costs if it did not find what was expected.
    pub fn problem(self) -> Option<Problem> {
        let expected = self.expected.filter(|&expected| expected != self.found)?;
        let complaint = Complaint::new(Fault::Missing, Severity::Note, "the search found another number");
        Some(complaint.with_counts(expected, self.found).about(self.what))
    }
}

/// What every step of loading shares.
pub(super) struct Loader<'a> {
    pub lumps: &'a Lumps,
    pub game: Game,
    pub budget: Budget,
    problems: Mutex<Vec<Problem>>,
    searches: Mutex<Vec<Search>>,
}

impl<'a> Loader<'a> {
    pub fn new(lumps: &'a Lumps) -> Self {
        Self {
            lumps,
            game: lumps.game,
            budget: Budget::default(),
            problems: Mutex::default(),
            searches: Mutex::default(),
        }
    }

    pub fn report(&self, problem: Problem) {
        self.problems.lock().unwrap_or_else(PoisonError::into_inner).push(problem);
    }

    /// Keeps what a search came to. One that fell short costs a note.
    pub fn report_search(&self, search: Search) {
        if let Some(problem) = search.problem() {
            self.report(problem);
        }
        self.searches.lock().unwrap_or_else(PoisonError::into_inner).push(search);
    }

    pub fn searches(&self) -> Vec<Search> {
        self.searches.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Runs a decoder, and reports its warnings and its failure under the name of what it was reading.
    pub fn attempt<T>(&self, what: impl Into<Subject>, decode: impl FnOnce(&mut Decoder) -> Result<T>) -> Option<T> {
        let mut decoder = Decoder::new(self.game, &self.budget);
        let result = decode(&mut decoder);
        let subject = what.into();
        for complaint in decoder.complaints {
            self.report(complaint.about(subject));
        }
        result.map_err(|error| self.report(Problem::skipped(subject, &error))).ok()
    }

    /// Runs self-checks that cannot fail to run.
    pub fn check(&self, what: impl Into<Subject>, checks: impl FnOnce(&mut Decoder)) {
        self.attempt(what, |decoder| {
            checks(decoder);
            Ok(())
        });
    }

    /// As [`Self::attempt`], for something that can simply be empty.
    pub fn or_empty<T: Default>(&self, what: impl Into<Subject>, decode: impl FnOnce(&mut Decoder) -> Result<T>) -> T {
        self.attempt(what, decode).unwrap_or_default()
    }

    pub fn into_problems(self) -> Vec<Problem> {
        let mut problems = self.problems.into_inner().unwrap_or_else(PoisonError::into_inner);
        problems.sort();
        problems
    }
}
