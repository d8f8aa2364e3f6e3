//! What racview needs from the system that it runs on: files, settings, fonts, threads and other programs.

#[cfg(feature = "viewer")]
pub mod ffmpeg;
#[cfg(feature = "viewer")]
pub mod fonts;
pub mod input;
pub mod jobs;
pub mod link;
pub mod output;
pub mod store;
pub mod threads;
