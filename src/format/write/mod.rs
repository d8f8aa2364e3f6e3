//! The three writers that a repair needs: WAD streams, occlusion grids and mappings.

pub mod node;
pub mod occlusion;
pub mod out;
pub mod wad;
