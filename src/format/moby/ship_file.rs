//! The file outside its levels in which RAC1 keeps one of Ratchet's ships.

use anyhow::{Context, Result};

use crate::format::bytes::Bytes;
use crate::format::{Decoder, Measured, mission};

/// The side of the one picture that the whole ship wears.
const PICTURE_SIDE: u32 = 256;

/// The parts of the file that the parked ship is made from.
pub struct ShipFile<'a> {
    /// An ordinary moby class.
    pub class: Bytes<'a>,
    /// A PIF file.
    pub picture: Bytes<'a>,
}

/// The class of the ship that a level has on a first visit.
pub fn class_in_level(level: u32) -> i32 {
    match level {
        0..=7 => 531,
        8..=13 => 532,
        _ => 533,
    }
}

impl<'a> ShipFile<'a> {
    pub fn read(file: Bytes<'a>, decoder: &mut Decoder) -> Result<Self> {
        let [class, pictures, second_class, second_pictures] = file.get::<[u32; 4]>(0)?;
        let is_in_order = [class, second_class, pictures, second_pictures].is_sorted();
        decoder.check(Measured::Nowhere, is_in_order, "its four blocks are not in the usual order");
        let picture = *mission::pictures(file.follow(4)?)?.first().context("it has no picture")?;
        let has_usual_size = picture.get::<[u32; 2]>(8)? == [PICTURE_SIDE; 2];
        decoder.check(Measured::Nowhere, has_usual_size, "its picture is not 256 pixels a side");
        Ok(Self { class: file.follow(0)?, picture })
    }
}
