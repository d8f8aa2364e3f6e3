//! Files made from a level: glTF, PNG and tables.

mod choice;
pub mod forge;
pub mod gltf;
pub mod instances;
pub mod picture;
pub mod request;

use anyhow::Result;
use rayon::prelude::*;

use crate::base::progress::Progress;
use crate::level::Level;
use crate::platform::output::{OutputFolder, file_stem};
pub use choice::{Choice, Subject};

/// Saves every texture, as `tie-12.png` and so on.
pub fn save_textures(level: &Level, folder: &OutputFolder, progress: &Progress) -> Result<()> {
    progress.begin("Saving textures", level.textures.len() as u64);
    level.textures.par_iter().try_for_each(|texture| {
        folder.add(&format!("{}.png", texture.name()), &picture::texture_png(&texture.picture)?)?;
        progress.advance(1)
    })
}

/// Saves every lump, decompressed, as `core-data.bin` and so on. The offsets that racview reports are offsets in these.
pub fn save_lumps(lumps: &crate::disc::lumps::Lumps, folder: &OutputFolder, progress: &Progress) -> Result<()> {
    progress.begin("Saving lumps", lumps.all.len() as u64);
    for (id, lump) in &lumps.all {
        folder.add(&format!("{}.bin", file_stem(&id.to_string())), &lump.bytes)?;
        progress.advance(1)?;
    }
    Ok(())
}

/// Bytes as text, with two hexadecimal digits for each.
pub fn hex(bytes: &[u8]) -> String {
    bytes
        .iter()
        .flat_map(|byte| [byte >> 4, byte & 15])
        .filter_map(|digit| char::from_digit(digit.into(), 16))
        .collect()
}
