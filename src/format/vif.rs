//! VIF command lists, in which fragments, shrubs and mobys keep their arrays.

use anyhow::{Result, bail};

use super::bytes::Bytes;

// The commands' numbers.
pub const STCYCL: u8 = 0x01;
pub const STMOD: u8 = 0x05;
pub const STROW: u8 = 0x30;
pub const UNPACK: u8 = 0x60;
/// In an UNPACK's immediate: components are not sign-extended.
pub const UNSIGNED: u16 = 0x4000;

// Forms of an UNPACK: components per element, and bits per component.
pub const V2_16: u8 = 0x5;
pub const V3_16: u8 = 0x9;
pub const V4_32: u8 = 0xC;
pub const V4_16: u8 = 0xD;
pub const V4_8: u8 = 0xE;

/// One array of a list.
#[derive(Clone, Copy)]
pub struct Unpack<'a> {
    pub form: u8,
    pub unsigned: bool,
    /// The payload without its padding.
    pub data: Bytes<'a>,
    /// The latest STROW of the list, which the hardware adds to each element.
    pub row: [i32; 4],
}

/// The size of one element of an UNPACK.
pub fn element_size(form: u8) -> usize {
    (usize::from(form >> 2) + 1) * (32 >> (form & 3)) / 8
}

/// Splits a list, and keeps its arrays.
pub fn unpacks(list: Bytes<'_>) -> Result<Vec<Unpack<'_>>> {
    let mut unpacks = Vec::with_capacity(8);
    let (mut at, mut row) = (0, [0; 4]);
    while at < list.len() {
        let [low, high, num, command] = list.get::<[u8; 4]>(at)?;
        let immediate = u16::from_le_bytes([low, high]);
        let count = if num == 0 { 256 } else { usize::from(num) };
        at += 4;
        at += match command & 0x7F {
            0x00..=0x07 | 0x10 | 0x11 | 0x13..=0x15 | 0x17 => 0,
            0x20 => 4,
            STROW => {
                row = list.get(at)?;
                16
            }
            0x31 => 16,
            0x4A => 8 * count,
            0x50 | 0x51 => 16 * (usize::from(immediate.wrapping_sub(1)) + 1),
            UNPACK.. => {
                let form = command & 0x0F;
                let data = list.slice(at, count * element_size(form))?;
                unpacks.push(Unpack { form, unsigned: immediate & UNSIGNED != 0, data, row });
                data.len().next_multiple_of(4)
            }
            unknown => bail!("unknown VIF command {unknown:#04x} in the list at {}", list.span()),
        };
    }
    if at != list.len() {
        bail!("the last command runs past the end of the list at {}", list.span());
    }
    Ok(unpacks)
}
