//! What the window remembers between runs.

pub mod preferences;
pub mod stored;
