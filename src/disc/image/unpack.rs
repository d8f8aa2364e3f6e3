//! Streams that cannot seek (gzip, a file in a zip) are unpacked once: to memory if small, otherwise to a temporary
//! file that has no name and goes when the image does.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};

use anyhow::{Context, Result, anyhow};

use super::Image;
use crate::limits;
use crate::progress::Progress;

pub const GZIP_MAGIC: &[u8] = b"\x1F\x8B\x08";
const IN_MEMORY: u64 = 32 << 20;
const STEP: u64 = 1 << 20;

/// Judges the start of a large stream, so that the wrong file is refused before minutes are spent on it.
pub type Judge<'a> = &'a dyn Fn(Image) -> Result<()>;

pub fn gzip(file: &Image, judge: Judge, progress: &Progress) -> Result<Image> {
    let input = Counted::new(file.reader(), file.size(), progress);
    stream(flate2::bufread::MultiGzDecoder::new(BufReader::with_capacity(1 << 16, input)), judge)
}

pub fn stream(mut input: impl Read, judge: Judge) -> Result<Image> {
    let mut bytes = Vec::new();
    if !read_more(&mut input, IN_MEMORY, &mut bytes)? {
        return Ok(Image::from_bytes(bytes));
    }
    let head = Image::from_bytes(bytes);
    judge(head.clone())?;

    let no_room = |error: io::Error| {
        let folder = std::env::temp_dir();
        anyhow!("cannot unpack it in {}: {}. Unpack it yourself, or set TMPDIR", folder.display(), error.kind())
    };
    let mut file = tempfile::tempfile().map_err(no_room)?;
    let (mut input, mut bytes, mut size) = (head.reader().chain(input), Vec::new(), 0);
    loop {
        bytes.clear();
        let goes_on = read_more(&mut input, STEP, &mut bytes)?;
        size = limits::check("bytes in a disc image", size + bytes.len(), limits::IMAGE_BYTES)?;
        append(&mut file, &bytes).map_err(no_room)?;
        if !goes_on {
            file.set_len(size as u64).map_err(no_room)?;
            return Image::new(file);
        }
    }
}

/// Whether all `count` bytes came. A stream that is cut off just ends, and gives an image that is cut off.
fn read_more(input: &mut impl Read, count: u64, bytes: &mut Vec<u8>) -> Result<bool> {
    match input.take(count).read_to_end(bytes) {
        Ok(read) => Ok(read as u64 == count),
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(false),
        Err(error) if error.kind() == io::ErrorKind::Other => Err(error.into()),
        Err(error) => Err(error).context("its compressed data is damaged. Copy or compress it again"),
    }
}

/// Discs are padded with zeros, which a hole stores for nothing.
fn append(file: &mut File, bytes: &[u8]) -> io::Result<()> {
    if bytes.chunks(4096).all(|page| page == &[0; 4096][..page.len()]) {
        file.seek_relative(bytes.len() as i64)
    } else {
        file.write_all(bytes)
    }
}

/// Reports what has been read of a stream, and stops it when the job is cancelled.
pub struct Counted<'a, R> {
    input: R,
    progress: &'a Progress,
}

impl<'a, R> Counted<'a, R> {
    pub fn new(input: R, size: u64, progress: &'a Progress) -> Self {
        progress.begin("Unpacking", size);
        Self { input, progress }
    }
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let read = self.input.read(bytes)?;
        self.progress.advance(read as u64).map_err(io::Error::other)?;
        Ok(read)
    }
}
