//! The bytes of a disc, whatever file holds them. Each container is an [`Image`] that reads from another.

mod chd;
mod cso;
mod raw;
pub mod unpack;

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;

use crate::base::limits;
use crate::platform::input::position_after;

pub use raw::HEAD;

pub const SECTOR: u64 = 0x800;

trait Store: Send + Sync {
    /// Fills `bytes`, which lie within the image's size.
    fn fill(&self, offset: u64, bytes: &mut [u8]) -> Result<()>;
}

/// The bytes of a disc or a level file, whatever container they come in.
#[derive(Clone)]
pub struct Image {
    store: Arc<dyn Store>,
    size: u64,
}

impl Image {
    pub fn new(mut stream: impl Read + Seek + Send + 'static) -> Result<Self> {
        Ok(Self { size: stream.seek(SeekFrom::End(0))?, store: Arc::new(Mutex::new(stream)) })
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        Self { size: bytes.len() as u64, store: Arc::new(bytes) }
    }

    /// Several files, one after another.
    pub fn joined(parts: Vec<Image>) -> Self {
        Self { size: parts.iter().map(Image::size).sum(), store: Arc::new(Joined(parts)) }
    }

    /// The sectors inside a CHD, a CSO, a ZSO or a raw image. Anything else is returned as it is.
    pub fn into_sectors(self) -> Result<Self> {
        if self.is_chd() {
            raw::strip(chd::open(self)?)
        } else if self.is_cso() {
            raw::strip(cso::open(self)?)
        } else {
            raw::strip(self)
        }
    }

    /// Whether it starts as a disc image does, in any container that is read in place.
    pub fn starts_like_a_disc(&self) -> bool {
        self.is_chd() || self.is_cso() || raw::Layout::of(self).is_ok_and(|layout| layout.is_some())
    }

    pub fn is_chd(&self) -> bool {
        self.starts_with(chd::MAGIC)
    }

    fn is_cso(&self) -> bool {
        cso::MAGICS.iter().any(|magic| self.starts_with(magic))
    }

    pub fn starts_with(&self, magic: &[u8]) -> bool {
        self.read(0, magic.len()).is_ok_and(|head| head == magic)
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    /// Up to `len` bytes: fewer where the image ends, as retail level files end before their last range does.
    pub fn read(&self, offset: u64, len: usize) -> Result<Vec<u8>> {
        let len = len.min(self.bytes_from(offset));
        let mut bytes = vec![0; limits::check("bytes in one lump", len, limits::LUMP_BYTES)?];
        if len > 0 {
            self.store.fill(offset, &mut bytes)?;
        }
        Ok(bytes)
    }

    fn bytes_from(&self, offset: u64) -> usize {
        limits::as_length(self.size.saturating_sub(offset))
    }

    /// A cursor of its own, for libraries that want a stream.
    pub fn reader(&self) -> Reader {
        Reader { image: self.clone(), position: 0 }
    }
}

impl Store for Vec<u8> {
    fn fill(&self, offset: u64, bytes: &mut [u8]) -> Result<()> {
        bytes.copy_from_slice(&self[offset as usize..][..bytes.len()]);
        Ok(())
    }
}

impl<T: Read + Seek + Send> Store for Mutex<T> {
    fn fill(&self, offset: u64, bytes: &mut [u8]) -> Result<()> {
        let mut stream = self.lock().unwrap_or_else(PoisonError::into_inner);
        stream.seek(SeekFrom::Start(offset))?;
        stream.read_exact(bytes).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => anyhow::anyhow!("the file has become shorter; open it again"),
            _ => error.into(),
        })
    }
}

struct Joined(Vec<Image>);

impl Store for Joined {
    fn fill(&self, mut offset: u64, mut bytes: &mut [u8]) -> Result<()> {
        for part in &self.0 {
            let (here, rest) = bytes.split_at_mut(bytes.len().min(part.bytes_from(offset)));
            if !here.is_empty() {
                part.store.fill(offset, here)?;
            }
            offset = offset.saturating_sub(part.size);
            bytes = rest;
        }
        Ok(())
    }
}

/// Cuts a read at the boundaries of blocks. Each piece has its block's number and its offset in that block.
fn pieces(offset: u64, bytes: &mut [u8], block_size: usize) -> impl Iterator<Item = (u64, usize, &mut [u8])> {
    let (first, skip) = (offset / block_size as u64, (offset % block_size as u64) as usize);
    let (head, rest) = bytes.split_at_mut(bytes.len().min(block_size - skip));
    let rest = rest.chunks_mut(block_size).zip(first + 1..).map(|(piece, block)| (block, 0, piece));
    std::iter::once((first, skip, head)).chain(rest)
}

/// An [`Image`] as a stream.
pub struct Reader {
    image: Image,
    position: u64,
}

impl Read for Reader {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let len = bytes.len().min(self.image.bytes_from(self.position));
        if len > 0 {
            self.image.store.fill(self.position, &mut bytes[..len]).map_err(io::Error::other)?;
        }
        self.position += len as u64;
        Ok(len)
    }
}

impl Seek for Reader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = position_after(to, self.position, self.image.size)?;
        Ok(self.position)
    }
}
