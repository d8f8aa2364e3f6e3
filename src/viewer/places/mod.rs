//! Bookmarks and the tour.

pub mod bookmarks;
pub mod panel;
pub mod pins;
pub mod welcome;
