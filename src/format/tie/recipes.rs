//! Colour recipes (RAC2 on): each vertex of a tie is the mean of four entries of its instance's palette.

use anyhow::{Context, Result};

use crate::format::bytes::{Bytes, QW};
use crate::format::{Decoder, Measured};

/// An entry that no palette has, for the gaps that keep packets aligned.
pub const BLACK: [u16; 4] = [u16::MAX; 4];

/// The four palette entries of every vertex of one level of detail.
pub fn read(table: Bytes, decoder: &mut Decoder) -> Result<Vec<[u16; 4]>> {
    let mut recipes = Vec::new();
    let mut at = 0x20;
    for size in table.array::<u8>(0, 0x20)?.take_while(|&size| size != 0) {
        let group = table.slice(at, QW * usize::from(size))?;
        at += group.len();
        let words = group.get::<[u16; 8]>(0)?.map(usize::from);
        let sections = (QW + words[..6].iter().sum::<usize>()).next_multiple_of(QW);
        decoder.check(
            Measured::Nowhere,
            [words[7], sections] == [group.len(); 2],
            "a colour recipe group's sizes disagree",
        );
        decoder.budget.spend(group.len() + 4 * words[6] * size_of::<[u16; 4]>())?;
        let first = recipes.len();
        recipes.resize(first + 4 * words[6], BLACK);
        let mut section_at = QW;
        for (kind, &section_size) in words[..6].iter().enumerate() {
            let record_size = [4, 4, 4, 8, 8, 2][kind];
            for record in group.slice(section_at, section_size)?.data().chunks_exact(record_size) {
                let mut padded = [0; 8];
                padded[..record_size].copy_from_slice(record);
                let (output, entries) = recipe(kind, u64::from_le_bytes(padded));
                *recipes.get_mut(first + output).context("a colour recipe writes outside its group")? = entries;
            }
            section_at += section_size;
        }
    }
    Ok(recipes)
}

fn recipe(kind: usize, record: u64) -> (usize, [u16; 4]) {
    let (output_shift, shifts) = match kind {
        0 => (16, [2, 2, 2, 2]),
        1 => (0, [14, 14, 23, 23]),
        2 => (0, [14, 14, 14, 23]),
        3 => (48, [2, 2, 18, 34]),
        4 => (48, [2, 11, 20, 34]),
        _ => return ((record as usize & 0x3FFC) >> 2, BLACK),
    };
    (((record >> output_shift) as usize & 0x3FFC) >> 2, shifts.map(|shift| (record >> shift) as u16 & 0x1FF))
}
