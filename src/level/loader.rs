//! What the steps of loading a level share, and how they report problems.

use crate::Game;
use crate::base::limits::Budget;
use crate::base::problem::{Problem, Subject};
use crate::disc::lumps::Lumps;
use crate::format::Decoder;
use anyhow::Result;
use std::sync::{Mutex, PoisonError};

/// What every step of loading shares.
pub(super) struct Loader<'a> {
    pub lumps: &'a Lumps,
    pub game: Game,
    pub budget: Budget,
    problems: Mutex<Vec<Problem>>,
}

impl<'a> Loader<'a> {
    pub fn new(lumps: &'a Lumps) -> Self {
        Self { lumps, game: lumps.game, budget: Budget::default(), problems: Mutex::default() }
    }

    pub fn report(&self, problem: Problem) {
        self.problems.lock().unwrap_or_else(PoisonError::into_inner).push(problem);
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
