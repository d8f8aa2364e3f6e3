//! The view, and what is laid over it.

pub mod drawing;
pub mod extras;
pub mod notes;
pub mod picture;
pub mod size;
pub mod toolbar;
