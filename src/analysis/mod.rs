//! Questions about a level or a disc.

pub mod audit;
pub mod bake;
pub mod bits;
pub mod explain;
pub mod find;
pub mod ground;
pub mod sight;
pub mod verify;
pub mod viewpoint;

pub use viewpoint::Viewpoint;
