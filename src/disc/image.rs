//! The bytes of a disc, whatever file holds them.

use std::fs::File;
use std::io::{Cursor, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;

use crate::limits;
use crate::progress::Progress;

pub const SECTOR: u64 = 0x800;

trait Stream: Read + Seek + Send {}
impl<T: Read + Seek + Send> Stream for T {}

pub struct Image {
    stream: Mutex<Box<dyn Stream>>,
    size: u64,
}

impl Image {
    pub fn new(mut stream: impl Read + Seek + Send + 'static) -> Result<Self> {
        Ok(Self { size: stream.seek(SeekFrom::End(0))?, stream: Mutex::new(Box::new(stream)) })
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        Self { size: bytes.len() as u64, stream: Mutex::new(Box::new(Cursor::new(bytes))) }
    }

    pub fn from_gzip(compressed: &[u8]) -> Result<Self> {
        let mut bytes = Vec::new();
        flate2::read::GzDecoder::new(compressed).read_to_end(&mut bytes)?;
        Ok(Self::from_bytes(bytes))
    }

    pub fn open(path: &Path, _progress: &Progress) -> Result<Self> {
        Self::new(File::open(path)?)
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    /// Up to `len` bytes: fewer where the image ends, as retail level files end before their last range does.
    pub fn read(&self, offset: u64, len: usize) -> Result<Vec<u8>> {
        let len = len.min(self.size.saturating_sub(offset) as usize);
        let mut bytes = vec![0; limits::check("bytes in one lump", len, limits::LUMP_BYTES)?];
        if len > 0 {
            let mut stream = self.stream.lock().unwrap_or_else(PoisonError::into_inner);
            stream.seek(SeekFrom::Start(offset))?;
            stream.read_exact(&mut bytes)?;
        }
        Ok(bytes)
    }
}
