//! The small things that every layer shares: ids, games, limits, problems, tables, and numbers as text.

pub mod choice;
#[warn(missing_docs)]
pub mod game;
pub mod groups;
pub mod id;
pub mod limits;
pub mod parse;
pub mod phrases;
pub mod problem;
pub mod progress;
pub mod random;
pub mod table;
