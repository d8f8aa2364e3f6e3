//! Questions about the whole source.

pub mod placements;
pub mod pvars;
pub mod queries;
