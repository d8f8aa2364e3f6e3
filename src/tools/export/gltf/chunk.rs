//! One chunk of a binary glTF file, as it grows.

use std::io::{self, Write};

/// A single vector would be copied each time that it doubled, and leave as much again behind.
const PAGE_BYTES: usize = 1 << 18;

/// Bytes that are kept in pages.
#[derive(Default)]
pub struct Chunk {
    full_pages: Vec<Vec<u8>>,
    page: Vec<u8>,
}

impl Chunk {
    pub fn size(&self) -> usize {
        self.full_pages.len() * PAGE_BYTES + self.page.len()
    }

    #[inline]
    pub fn extend(&mut self, mut bytes: &[u8]) {
        while let Some((fitting, rest)) = bytes.split_at_checked(PAGE_BYTES - self.page.len()) {
            self.page.extend_from_slice(fitting);
            self.full_pages.push(std::mem::replace(&mut self.page, Vec::with_capacity(PAGE_BYTES)));
            bytes = rest;
        }
        self.page.extend_from_slice(bytes);
    }

    /// Fills it up to a multiple of four bytes.
    pub fn pad(&mut self, filler: u8) {
        self.extend(&[filler; 3][..self.size().next_multiple_of(4) - self.size()]);
    }

    /// What it takes in a file, with its header. An empty chunk is left out.
    pub fn size_in_file(&self) -> usize {
        if self.size() == 0 { 0 } else { 8 + self.size() }
    }

    pub fn write_as(&self, kind: &[u8; 4], out: &mut dyn Write) -> io::Result<()> {
        if self.size() > 0 {
            out.write_all(&(self.size() as u32).to_le_bytes())?;
            out.write_all(kind)?;
        }
        self.full_pages.iter().chain([&self.page]).try_for_each(|page| out.write_all(page))
    }
}

impl Write for Chunk {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.extend(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
