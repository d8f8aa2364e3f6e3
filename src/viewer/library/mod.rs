//! Classes, textures and bytes.

pub mod assets;
pub mod hex;
pub mod names;
