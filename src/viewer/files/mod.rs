//! Asking for a path.

pub mod prompt;
pub mod request;
