//! Menus and keys.

pub mod keys;
pub mod list;
pub mod menu;
