//! The running game: its memory, from a save state, a dump or PCSX2's link, set beside the disc.
//!
//! racview only reads. Everything is found by content, and never by the value that is under test.

mod camera;
mod check;
mod colours;
mod compare;
mod follow;
mod memory;
mod mobys;
mod occlusion;
pub mod pine;
mod scenery;
mod search;
mod state;

pub use check::Outcome;
pub use compare::MemoryReport;
pub use follow::{Follower, LinkStatus, verify_live};
pub use memory::Memory;
pub use search::{Located, Sample};
pub use state::SaveState;
