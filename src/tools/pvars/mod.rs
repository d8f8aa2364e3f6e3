//! Pvars: the block of parameters that each moby, camera and sound has. Their layouts are not on the disc.

mod built_in;
pub mod comparison;
mod condition;
mod field;
mod field_type;
mod layout;
mod layouts;
mod links;

pub use condition::{Condition, Rule, Test};
pub use field::{Bits, Field, FieldOrigin, tidy_name, word_name};
pub use field_type::FieldType;
pub use layout::{KeptField, PvarLayout};
pub use layouts::Layouts;
pub use links::{FixUps, Link, links_of, pvar_index};

/// The largest retail blocks have some thousands of bytes.
pub const MAX_BYTES: usize = 1 << 20;
/// For one class of one import. The largest layout that Wrench has lists some hundreds.
pub const MAX_FIELDS: usize = 4096;
