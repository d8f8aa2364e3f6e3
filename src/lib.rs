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
//! What these pages show is the supported interface.

mod base;
mod cli;
mod disc;
mod format;
#[cfg(feature = "viewer")]
mod gpu;
mod level;
mod platform;
#[cfg(feature = "viewer")]
pub mod stage;
mod tools;
mod view;
#[cfg(feature = "viewer")]
mod viewer;

pub use base::game::Game;
pub use base::problem::{Fault, Problem, Severity};
pub use disc::{LevelEntry, Source};
pub use level::{Counts, Level, OutsideRule, Visible};

/// What the program, its tests and its benchmarks must reach. It changes without notice.
#[doc(hidden)]
pub mod internal {
    pub mod base {
        pub use crate::base::*;
    }
    pub mod cli {
        pub use crate::cli::*;
    }
    pub mod disc {
        pub use crate::disc::*;
    }
    pub mod format {
        pub use crate::format::*;
    }
    #[cfg(feature = "viewer")]
    pub mod gpu {
        pub use crate::gpu::*;
    }
    pub mod level {
        pub use crate::level::*;
    }
    pub mod platform {
        pub use crate::platform::*;
    }
    #[cfg(feature = "viewer")]
    pub mod stage {
        pub use crate::stage::*;
    }
    pub mod tools {
        pub use crate::tools::*;
    }
    pub mod view {
        pub use crate::view::*;
    }
    #[cfg(feature = "viewer")]
    pub mod viewer {
        pub use crate::viewer::*;
    }
}
