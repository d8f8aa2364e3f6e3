//! VIF command lists, and the material records that travel in them.

use anyhow::{Result, ensure};
use bytemuck::Pod;

use racview::internal::format::bytes::QW;
use racview::internal::format::material::{CLAMP, Material, TEX0, TEX1};
use racview::internal::format::vif::{STCYCL, STMOD, STROW, UNPACK, element_size};
use racview::internal::format::write::out::Out;

/// In an UNPACK's form.
pub const MASKED: u8 = 0x10;
const RELATIVE: u16 = 0x8000;
/// A mip bias of -7.875, and bilinear filtering inside the nearest mip.
const FILTERING: [i32; 2] = [0xFF82, 4];

/// Commands for the console's vector unit, as they are written.
#[derive(Default)]
pub struct List(pub Out);

impl List {
    fn command(&mut self, command: u8, count: u8, immediate: u16) -> &mut Self {
        self.0.push(u32::from(command) << 24 | u32::from(count) << 16 | u32::from(immediate));
        self
    }

    pub fn nop(&mut self) -> &mut Self {
        self.command(0, 0, 0)
    }

    pub fn cycle(&mut self, lengths: u16) -> &mut Self {
        self.command(STCYCL, 0, lengths)
    }

    /// Whether later UNPACKs add the row.
    pub fn adding(&mut self, on: bool) -> &mut Self {
        self.command(STMOD, 0, on.into())
    }

    pub fn row(&mut self, row: [i32; 4]) -> &mut Self {
        self.command(STROW, 0, 0).0.push(row);
        self
    }

    /// The address can carry `UNSIGNED`. An empty array writes nothing.
    pub fn unpack<T: Pod>(&mut self, form: u8, address: u16, values: &[T]) -> Result<&mut Self> {
        let count = size_of_val(values).div_ceil(element_size(form & 0x0F));
        ensure!(count <= 256, "an array of {count} elements is more than the format can hold");
        if count > 0 {
            self.command(UNPACK | form, count as u8, RELATIVE | address).0.block(4, values);
            self.0.align(4);
        }
        Ok(self)
    }

    pub fn finish(self) -> Vec<u8> {
        self.0.padded(QW)
    }
}

/// One entry for each register of `order`: low word, high word, register number, spare word.
pub fn material_record(order: &[u8], material: Material, texture: i32) -> Vec<[i32; 4]> {
    let entry = |&register: &u8| {
        let [low, high] = match register {
            TEX0 => [texture, 0],
            TEX1 => FILTERING,
            CLAMP => material.clamp.map(i32::from),
            _ => [0, 0],
        };
        [low, high, register.into(), 0]
    };
    order.iter().map(entry).collect()
}
