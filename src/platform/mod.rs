//! What racview needs from the system that it runs on: files, settings, fonts, jobs and other programs.
//!
//! `desktop` and `browser` each give the same items, and the rest of racview cannot tell which it has.

#[cfg(target_family = "wasm")]
pub mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;
pub mod errand;
#[cfg(feature = "viewer")]
pub mod fonts;
pub mod input;
pub mod jobs;
pub mod link;
pub mod output;
#[cfg(feature = "viewer")]
pub mod process;
pub mod store;
pub mod threads;

#[cfg(target_family = "wasm")]
use browser as system;
#[cfg(not(target_family = "wasm"))]
use desktop as system;
#[cfg(feature = "viewer")]
pub use system::{adapter_info, dialogs, ffmpeg, is_worked_by_touch};

/// Whether this is the page in a browser, which has no paths, no other programs and keys of its own.
pub const IS_BROWSER: bool = cfg!(target_family = "wasm");

/// Refuses, in a browser, what only the desktop program can do. `what` begins the sentence.
pub fn need_desktop(what: &str) -> anyhow::Result<()> {
    anyhow::ensure!(!IS_BROWSER, "{what} needs racview's desktop program, which opens the same files");
    Ok(())
}
