//! What racview needs from the system that it runs on: output files, settings and fonts.

#[cfg(feature = "viewer")]
pub mod fonts;
pub mod output;
pub mod store;
