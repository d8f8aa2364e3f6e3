//! Questions about a level or a disc.

pub mod audit;
pub mod bake;
pub mod bits;
pub mod diff;
pub mod explain;
pub mod find;
pub mod flaws;
pub mod forge;
pub mod ground;
pub mod pvar_comparison;
pub mod sections;
pub mod sight;
pub mod verify;
pub mod viewpoint;

pub use viewpoint::Viewpoint;
