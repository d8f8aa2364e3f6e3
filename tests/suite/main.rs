//! All tests, in one binary so that they link once.

mod analysis;
mod common;
mod demo;
mod discs;
mod edits;
mod exports;
mod formats;
mod inputs;
#[cfg(feature = "viewer")]
mod render;
mod views;
#[cfg(feature = "viewer")]
mod window;
mod writers;
