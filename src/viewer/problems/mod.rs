//! Holes, changes and repairs.

pub mod audit;
pub mod changes;
pub mod compare;
pub mod panel;
pub mod repair;
