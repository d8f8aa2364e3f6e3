//! The files that the user has dropped or chosen. They are read where they are, a block at a time.

use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::host;
use crate::platform::input::{Stream, position_after};

/// A read costs milliseconds however small it is, so none is smaller than this.
const BLOCK_BYTES: usize = 256 << 10;
/// What is unpacked stays in a worker's memory, of which a phone has little.
const MAX_UNPACKED_BYTES: usize = 128 << 20;
/// The path under which the page's script keeps the demo disc.
const DEMO_PATH: &str = "built-in/demo.iso.gz";

fn size_of(path: &Path) -> Option<u64> {
    host::file_size(path.to_str()?).map(|size| size as u64)
}

/// An error does not name the file.
pub fn open(path: &Path) -> Result<Box<dyn Stream>> {
    let size = size_of(path).context("the page no longer has that file. Choose it again")?;
    let file = GivenFile { path: path.to_string_lossy().into_owned(), size, position: 0 };
    Ok(Box::new(Blocks(BufReader::with_capacity(BLOCK_BYTES, file))))
}

/// The demo disc, as gzip.
pub fn demo() -> Result<Box<dyn Stream>> {
    open(Path::new(DEMO_PATH))
}

struct GivenFile {
    path: String,
    size: u64,
    position: u64,
}

impl Read for GivenFile {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let wanted = self.size.saturating_sub(self.position).min(bytes.len() as u64) as u32;
        if wanted == 0 {
            return Ok(0);
        }
        let read =
            host::read(&self.path, self.position as f64, wanted).map_err(host::error).map_err(io::Error::other)?;
        let length = read.length() as usize;
        read.copy_to(&mut bytes[..length]);
        self.position += length as u64;
        Ok(length)
    }
}

impl Seek for GivenFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = position_after(to, self.position, self.size)?;
        Ok(self.position)
    }
}

/// A `BufReader` forgets its block at every seek, and a compressed image seeks before each of its small reads.
struct Blocks(BufReader<GivenFile>);

impl Read for Blocks {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0.read(bytes)
    }
}

impl Seek for Blocks {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let SeekFrom::Start(position) = to else { return self.0.seek(to) };
        let step = position.checked_signed_diff(self.0.stream_position()?).ok_or(io::ErrorKind::InvalidInput)?;
        self.0.seek_relative(step)?;
        Ok(position)
    }
}

pub fn is_missing(path: &Path) -> bool {
    !is_file(path)
}

pub fn is_file(path: &Path) -> bool {
    size_of(path).is_some()
}

/// A page is given files, never folders.
pub fn is_folder(_: &Path) -> bool {
    false
}

pub fn is_drive(_: &Path) -> bool {
    false
}

/// The files that were given for the same purpose, that one included.
pub fn neighbours(path: &Path) -> Vec<PathBuf> {
    host::file_paths().into_iter().map(PathBuf::from).filter(|other| other.parent() == path.parent()).collect()
}

/// Which file had a name at one moment. The user can give another of the same name.
#[derive(Clone, Debug, PartialEq)]
pub struct Stamp {
    path: PathBuf,
    serial: Option<u32>,
}

impl Stamp {
    pub fn of(path: &Path) -> Self {
        Self { path: path.to_owned(), serial: path.to_str().and_then(host::file_serial) }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_outdated(&self) -> bool {
        *self != Self::of(&self.path)
    }
}

/// Room for an input that is unpacked.
pub struct Scratch(Vec<u8>);

impl Scratch {
    pub fn new() -> Result<Self> {
        Ok(Self(Vec::new()))
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        ensure!(
            self.0.len() + bytes.len() <= MAX_UNPACKED_BYTES && self.0.try_reserve(bytes.len()).is_ok(),
            "it unpacks to more than the {} MiB that a page has room for. Unpack it yourself and open the image, or \
             use the desktop program",
            MAX_UNPACKED_BYTES >> 20
        );
        self.0.extend_from_slice(bytes);
        Ok(())
    }

    pub fn finish(self) -> Result<Box<dyn Stream>> {
        Ok(Box::new(Cursor::new(self.0)))
    }
}
