//! Questions about a level: rays, explanations, the audit, search, and the names that they show.

mod audit;
mod cost;
mod damage;
mod diff;
mod explain;
mod find;
pub mod flaws;
mod grid;
pub mod indoors;
mod origins;
pub mod pvars;
mod rays;
mod routes;
mod store;
mod strict;
pub mod walls;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// What a command that has ended wrote: standard output, then standard error.
pub fn said(ended: assert_cmd::assert::Assert) -> (String, String) {
    let output = ended.get_output();
    (String::from_utf8(output.stdout.clone()).unwrap(), String::from_utf8(output.stderr.clone()).unwrap())
}
