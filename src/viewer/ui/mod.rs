//! Design tokens and shared widgets.

pub mod access;
pub mod fonts;
pub mod pictures;
pub mod table;
pub mod theme;
pub mod thumbnails;
pub mod widgets;
