//! Screenshots, films and exports.

pub mod export;
pub mod film;
pub mod save;
pub mod screenshot;
