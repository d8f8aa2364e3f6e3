//! Where a level is expensive to draw, and why.
//!
//! A cell's cost is all that its mask shows, and every shrub, at the highest detail and in every direction.

mod breakdown;
mod places;
mod reach;

pub use breakdown::Breakdown;
pub use places::{Place, USUAL_PLACES, camera_facing_the_load, costliest_places, table_of_places};
pub use reach::Reach;
