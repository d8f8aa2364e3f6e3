//! All tests, in one binary so that they link once.

mod analysis;
mod common;
mod demo;
mod discs;
mod edits;
mod effects;
mod exports;
mod formats;
mod imports;
mod inputs;
mod interface;
#[cfg(unix)]
mod live;
#[cfg(feature = "viewer")]
mod manual;
mod outputs;
#[cfg(feature = "viewer")]
mod plugins;
#[cfg(feature = "viewer")]
mod render;
#[cfg(feature = "viewer")]
mod stage;
mod views;
#[cfg(feature = "viewer")]
mod window;
mod writers;
