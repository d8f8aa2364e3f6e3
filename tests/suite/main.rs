//! All tests, in one binary so that they link once.

mod analysis;
mod common;
mod demo;
mod discs;
mod exports;
mod formats;
mod inputs;
mod writers;
