//! What level code adds to a level, as far as it can be told without a picture. `render` has the pictures.

mod liquids;
pub mod plants;
mod rules;
mod shadows;
mod ship;

use glam::Vec3;
use racview::internal::base::problem;
use racview::internal::level::Level;

/// What `verify` would note about a level.
fn notes(level: &Level) -> Vec<String> {
    problem::notes(&level.check_everything())
}

#[track_caller]
fn assert_at(found: Vec3, expected: Vec3) {
    assert!(found.distance(expected) < 0.005, "{found} is not {expected}");
}
