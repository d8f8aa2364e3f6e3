//! The tape measure.

pub mod tape;
