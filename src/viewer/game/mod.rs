//! The running game.

pub mod link;
pub mod panel;
