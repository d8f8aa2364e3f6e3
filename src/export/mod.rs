//! Files made from a level: glTF, PNG and tables.

mod folder;
pub mod picture;
pub mod table;

pub use folder::OutputFolder;
