//! Questions about a level or a disc.

pub mod audit;
pub mod explain;
pub mod find;
pub mod verify;
