//! One comparison with the game, and how it came out.

use serde::Serialize;

/// One thing that was compared with the game's memory.
#[derive(Clone, Debug, Serialize)]
pub struct Check {
    pub check: &'static str,
    pub outcome: Outcome,
    /// Indices in disc order; for the mask its bits, and for spawned mobys their slots.
    pub differing: Vec<usize>,
    pub compared: usize,
    /// What was found, for a person to read.
    pub detail: String,
}

/// Whether the game agrees with racview.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    Agrees,
    #[strum(to_string = "DIFFERS")]
    Differs,
    #[strum(to_string = "not found")]
    NotFound,
    Undecided,
}

impl Check {
    pub(super) fn of(check: &'static str, compared: usize, mut differing: Vec<usize>) -> Self {
        differing.sort_unstable();
        let outcome = match (compared, differing.len()) {
            (0, _) => Outcome::NotFound,
            (_, 0) => Outcome::Agrees,
            _ => Outcome::Differs,
        };
        Self { check, outcome, differing, compared, detail: String::new() }
    }

    pub(super) fn without_list(check: &'static str, outcome: Outcome, detail: &str) -> Self {
        Self {
            check,
            outcome,
            differing: Vec::new(),
            compared: usize::from(outcome != Outcome::NotFound),
            detail: detail.to_owned(),
        }
    }

    /// Each item is an index, and whether it agrees.
    pub(super) fn of_all(check: &'static str, items: impl IntoIterator<Item = (usize, bool)>) -> Self {
        let items: Vec<(usize, bool)> = items.into_iter().collect();
        Self::of(check, items.len(), items.iter().filter(|(_, agrees)| !agrees).map(|&(index, _)| index).collect())
    }
}
