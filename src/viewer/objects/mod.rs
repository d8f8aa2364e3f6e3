//! The tree of objects, and the selection.

pub mod collision;
pub mod query;
pub mod selection;
pub mod tree;
