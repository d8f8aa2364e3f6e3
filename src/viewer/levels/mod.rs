//! Opening sources and levels.

pub mod gallery;
pub mod loading;
pub mod start_page;
pub mod watcher;
