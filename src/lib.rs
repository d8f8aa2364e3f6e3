//! Reads the levels of the four PS2 Ratchet & Clank games straight from a disc image, and tells what their
//! precomputed occlusion shows from any position.
//!
//! ```
//! use racview::{OutsideRule, Source};
//!
//! let source = Source::demo()?; // or Source::open("game.iso")
//! for entry in source.levels() {
//!     let level = source.load(entry.number)?;
//!     let visible = level.visible_from([144.0, 200.0, 40.0], OutsideRule::Octant);
//!     println!("{}: {} of {} ties", level.name(), visible.ties.len(), level.counts().ties);
//! }
//! # anyhow::Ok(())
//! ```
//!
//! What these pages show is the supported interface. The hidden modules are public only so that the program, its
//! tests and its benchmarks can reach them, and change without notice.

#[doc(hidden)]
pub mod analysis;
#[doc(hidden)]
pub mod choice;
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod disc;
#[doc(hidden)]
pub mod edit;
#[doc(hidden)]
pub mod export;
#[cfg(feature = "viewer")]
mod fonts;
#[doc(hidden)]
pub mod format;
mod game;
#[doc(hidden)]
pub mod id;
#[doc(hidden)]
pub mod level;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod live;
#[doc(hidden)]
pub mod names;
#[doc(hidden)]
pub mod ops;
#[doc(hidden)]
pub mod output;
#[doc(hidden)]
pub mod pack;
#[doc(hidden)]
pub mod parse;
#[doc(hidden)]
pub mod phrases;
#[doc(hidden)]
pub mod problem;
#[doc(hidden)]
pub mod progress;

#[doc(hidden)]
pub mod pvars;
#[doc(hidden)]
pub mod route;
#[doc(hidden)]
pub mod scene;
#[cfg(feature = "viewer")]
pub mod stage;
#[doc(hidden)]
pub mod store;
#[cfg(feature = "viewer")]
#[doc(hidden)]
pub mod studio;
#[doc(hidden)]
pub mod view;
#[cfg(feature = "viewer")]
#[doc(hidden)]
pub mod viewer;

pub use disc::{LevelEntry, Source};
pub use game::Game;
pub use level::{Counts, Level, OutsideRule, Visible};
