//! Questions about a level or a disc.

pub mod audit;
pub mod bits;
pub mod explain;
pub mod find;
pub mod sight;
pub mod verify;
mod viewpoint;

pub use viewpoint::Viewpoint;
