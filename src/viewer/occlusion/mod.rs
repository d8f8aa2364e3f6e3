//! What the mask does.

pub mod flight;
pub mod mask;
pub mod panel;
