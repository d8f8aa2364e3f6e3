//! All that is known about the selection.

pub mod animation;
pub mod class;
pub mod collision;
pub mod level;
pub mod panel;
pub mod pvars;
pub mod record;
pub mod visibility;
