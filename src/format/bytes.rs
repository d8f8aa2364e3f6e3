//! The one bounds-checked view of untrusted bytes that every format reads through.
//!
//! A `usize` may have only 32 bits, as in a browser. So a 32-bit word from the input is never added to or multiplied
//! before it has passed a check: go to the offset with [`Bytes::tail`] first, or let the arithmetic saturate.

use std::fmt;

use anyhow::{Result, anyhow};
use bytemuck::Pod;
use serde::{Deserialize, Serialize};

pub use crate::base::id::{GlobalPart, LumpId};

const _: () = assert!(cfg!(target_endian = "little"), "records are read in place");

/// A quadword, the unit of most sizes and addresses.
pub const QW: usize = 16;

/// Where some bytes are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub lump: LumpId,
    pub offset: usize,
    pub len: usize,
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}+{:#x}", self.lump, self.offset)
    }
}

/// Part of a lump. Offsets count from the part's start; errors name the place in the lump.
#[derive(Clone, Copy)]
pub struct Bytes<'a> {
    data: &'a [u8],
    lump: LumpId,
    start: usize,
}

impl<'a> Bytes<'a> {
    pub fn new(lump: LumpId, data: &'a [u8]) -> Self {
        Self { data, lump, start: 0 }
    }

    pub fn data(self) -> &'a [u8] {
        self.data
    }

    pub fn len(self) -> usize {
        self.data.len()
    }

    pub fn is_empty(self) -> bool {
        self.data.is_empty()
    }

    /// Where these bytes are in their lump.
    pub fn span(self) -> Span {
        Span { lump: self.lump, offset: self.start, len: self.len() }
    }

    /// `len` bytes from `offset` on, or an error that names the place.
    #[inline]
    pub fn slice(self, offset: usize, len: usize) -> Result<Self> {
        match self.data.get(offset..).and_then(|tail| tail.get(..len)) {
            Some(data) => Ok(Self { data, start: self.start + offset, ..self }),
            None => Err(self.out_of_bounds(offset, len)),
        }
    }

    /// Everything from `offset` on.
    #[inline]
    pub fn tail(self, offset: usize) -> Result<Self> {
        self.slice(offset, self.len().saturating_sub(offset))
    }

    /// The bytes from `start` up to `end`.
    pub fn between(self, start: usize, end: usize) -> Result<Self> {
        self.slice(0, end)?.tail(start)
    }

    /// The value at `offset`, which need not be aligned.
    #[inline]
    pub fn get<T: Pod>(self, offset: usize) -> Result<T> {
        Ok(bytemuck::pod_read_unaligned(self.slice(offset, size_of::<T>())?.data))
    }

    /// A byte, a 16-bit word or a 32-bit word as a count or an offset. A negative one comes out huge, so it fails
    /// the next bounds check.
    #[inline]
    pub fn u8(self, offset: usize) -> Result<usize> {
        self.get::<u8>(offset).map(usize::from)
    }

    #[inline]
    pub fn u16(self, offset: usize) -> Result<usize> {
        self.get::<u16>(offset).map(usize::from)
    }

    #[inline]
    pub fn u32(self, offset: usize) -> Result<usize> {
        self.get::<u32>(offset).map(|word| word as usize)
    }

    /// The bytes that the 32-bit offset at `offset` points to.
    pub fn follow(self, offset: usize) -> Result<Self> {
        self.tail(self.u32(offset)?)
    }

    /// `count` values. The count is checked first, so collecting them is safe.
    #[inline]
    pub fn array<T: Pod>(
        self,
        offset: usize,
        count: usize,
    ) -> Result<impl ExactSizeIterator<Item = T> + Clone + use<'a, T>> {
        Ok(self.slice(offset, count.saturating_mul(size_of::<T>()))?.values())
    }

    /// As many values as fit.
    #[inline]
    pub fn values<T: Pod>(self) -> impl ExactSizeIterator<Item = T> + Clone + use<'a, T> {
        self.data.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned)
    }

    /// The rows of a table, each `size` bytes. With no rows the offset is ignored, as the games ignore it.
    pub fn rows(
        self,
        offset: usize,
        count: usize,
        size: usize,
    ) -> Result<impl ExactSizeIterator<Item = Self> + use<'a>> {
        let table = self.slice(if count == 0 { 0 } else { offset }, count.saturating_mul(size))?;
        Ok(table.data.chunks_exact(size).enumerate().map(move |(i, data)| Self {
            data,
            start: table.start + i * size,
            ..table
        }))
    }

    #[cold]
    fn out_of_bounds(self, offset: usize, len: usize) -> anyhow::Error {
        let (at, end) = (self.start.saturating_add(offset), self.start + self.len());
        anyhow!("{len} bytes at {}+{at:#x} run past the end at {end:#x}", self.lump)
    }
}
