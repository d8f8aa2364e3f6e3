//! The class file of a RAC4 mission: moby classes, each with its own pictures.

use anyhow::Result;

use super::bytes::{Bytes, QW};
use super::record::{Record, layout};
use crate::Game;
use crate::base::limits;

layout! {
    class_entry, size 0x10 {
        CLASS: i32 = 0x0,
        /// The class, from the file's start; 0 none
        OFFSET: u32 = 0x4,
        /// Its list of pictures; 0 none
        PICTURES: u32 = 0x8,
    }
}

/// An instance file that starts with this word is a leftover from development, in another layout.
pub const STRAY_MARK: u32 = 0x90;

/// The entries of a mission's class file.
pub fn classes(file: Bytes<'_>) -> Result<Vec<Record<'_>>> {
    if file.len() <= QW {
        return Ok(Vec::new());
    }
    class_entry::LAYOUT.read_table(
        Game::Rac4,
        file,
        QW,
        limits::check("mission classes", file.u32(0)?, limits::CLASSES)?,
    )
}

/// The PIF files of a picture list. Picture k is texture slot k.
pub fn pictures(list: Bytes<'_>) -> Result<Vec<Bytes<'_>>> {
    list.array::<u32>(4, limits::check("pictures", list.u32(0)?, 16)?)?
        .map(|offset| list.tail(offset as usize))
        .collect()
}
