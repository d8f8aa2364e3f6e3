//! A level's code overlay, as far as it takes to find tables in it. Addresses differ by level and by release, so
//! tables are found by their structure.

use crate::format::bytes::{Bytes, QW};

/// Retail overlays have seven.
const MAX_SECTIONS: usize = 64;
const WITH_CONTENT: u32 = 1;

/// A level's own code and constants.
pub struct Overlay<'a> {
    sections: Vec<Section<'a>>,
}

struct Section<'a> {
    address: usize,
    bytes: Bytes<'a>,
}

impl<'a> Overlay<'a> {
    /// It ends with the lump, or where the entry point changes.
    pub fn read(lump: Bytes<'a>) -> Self {
        let (mut sections, mut at, mut entry_point) = (Vec::new(), 0, None);
        for _ in 0..MAX_SECTIONS {
            let Ok([address, size, kind, entry]) = lump.get::<[u32; 4]>(at) else { break };
            let Ok(bytes) = lump.slice(at + QW, size as usize) else { break };
            if *entry_point.get_or_insert(entry) != entry {
                break;
            }
            if kind == WITH_CONTENT {
                sections.push(Section { address: address as usize, bytes });
            }
            at += QW + bytes.len();
        }
        Self { sections }
    }

    /// The bytes that a pointer names, if they lie within one section.
    pub fn at(&self, address: u32, len: usize) -> Option<Bytes<'a>> {
        let inside =
            |section: &Section<'a>| section.bytes.slice((address as usize).checked_sub(section.address)?, len).ok();
        self.sections.iter().find_map(inside)
    }

    /// The `len` bytes at every address that is a multiple of 16.
    pub fn candidates(&self, len: usize) -> impl Iterator<Item = Bytes<'a>> {
        self.sections.iter().flat_map(move |section| {
            let first = section.address.next_multiple_of(QW) - section.address;
            let starts = (first..(section.bytes.len() + 1).saturating_sub(len)).step_by(QW);
            starts.filter_map(move |start| section.bytes.slice(start, len).ok())
        })
    }
}
