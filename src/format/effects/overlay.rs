//! A level's code overlay, as far as it takes to find tables in it. Addresses differ by level and by release, so
//! tables are found by their structure.

use std::collections::HashMap;

use crate::format::bytes::{Bytes, QW};

/// Retail overlays have seven.
const MAX_SECTIONS: usize = 64;
/// The type of a section whose bytes are in the lump.
const WITH_CONTENT: u32 = 1;
/// Far more than the records and look-alikes of one kind in a retail overlay, which has about 100,000 quadwords.
const MAX_RECORDS: usize = 100_000;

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

    /// The bytes of each section.
    pub fn sections(&self) -> impl Iterator<Item = Bytes<'a>> {
        self.sections.iter().map(|section| section.bytes)
    }

    /// Each unbroken run of records that lie `stride` bytes apart. `recognise` is given the first `len` bytes of one.
    pub fn runs<T>(&self, len: usize, stride: usize, mut recognise: impl FnMut(Bytes<'a>) -> Option<T>) -> Vec<Vec<T>> {
        let mut runs: Vec<Vec<T>> = Vec::new();
        // For each place where a run would go on, that run.
        let mut open = HashMap::new();
        let found = self.candidates(len).filter_map(|bytes| Some((bytes.span().offset, recognise(bytes)?)));
        for (offset, record) in found.take(MAX_RECORDS) {
            let run = open.remove(&offset).unwrap_or(runs.len());
            if run == runs.len() {
                runs.push(Vec::new());
            }
            runs[run].push(record);
            open.insert(offset + stride, run);
        }
        runs
    }

    /// The `len` bytes at every address that is a multiple of 16.
    pub fn candidates(&self, len: usize) -> impl Iterator<Item = Bytes<'a>> {
        self.sections.iter().flat_map(move |section| {
            let first = section.address.wrapping_neg() % QW;
            let starts = (first..(section.bytes.len() + 1).saturating_sub(len)).step_by(QW);
            starts.filter_map(move |start| section.bytes.slice(start, len).ok())
        })
    }
}
