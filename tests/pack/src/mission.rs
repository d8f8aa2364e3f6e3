//! RAC4's missions.

use super::instances::Moby;
use super::moby::MobyClass;

#[derive(Clone, Debug, Default)]
pub struct Mission {
    /// Below 128.
    pub number: u8,
    /// Each gets its own copy of the level's textures that it wears.
    pub classes: Vec<MobyClass>,
    pub mobys: Vec<Moby>,
}
