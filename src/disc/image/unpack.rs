//! Streams that cannot seek (gzip, a file in a zip) are unpacked once: to memory if small, otherwise to a temporary
//! file that has no name and goes when the image does.

use std::io::{self, BufRead, BufReader, Read};

use anyhow::{Context, Result};
use flate2::bufread::GzDecoder;

use super::Image;
use crate::base::limits;
use crate::base::progress::Progress;
use crate::platform::input::Scratch;

pub const GZIP_MAGIC: &[u8] = b"\x1F\x8B\x08";
const IN_MEMORY: u64 = 32 << 20;
const STEP: u64 = 1 << 20;

/// Judges the start of a large stream, so that the wrong file is refused before minutes are spent on it.
pub type Judge<'a> = &'a dyn Fn(Image) -> Result<()>;

/// What a stream held.
pub struct Unpacked {
    pub image: Image,
    /// Why its checksum does not vouch for all of it, if it does not.
    pub doubt: Option<&'static str>,
}

impl From<Image> for Unpacked {
    fn from(image: Image) -> Self {
        Self { image, doubt: None }
    }
}

pub fn gzip(file: &Image, judge: Judge, progress: &Progress) -> Result<Unpacked> {
    let input = BufReader::with_capacity(1 << 16, Counted::new(file.reader(), file.size(), progress));
    let mut members = Members { current: Some(GzDecoder::new(input)), has_stray_bytes: false };
    let mut unpacked = stream(&mut members, judge)?;
    if members.has_stray_bytes {
        unpacked.doubt = Some("bytes that are not gzip follow its compressed data, so it may be damaged");
    }
    Ok(unpacked)
}

/// The members of a gzip file, one after another. Zeros may follow the last, as after a copy by whole blocks.
struct Members<R> {
    current: Option<GzDecoder<R>>,
    has_stray_bytes: bool,
}

impl<R: BufRead> Read for Members<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        while let Some(mut member) = self.current.take() {
            let read = member.read(bytes)?;
            if read > 0 || bytes.is_empty() {
                self.current = Some(member);
                return Ok(read);
            }
            let mut rest = member.into_inner();
            if rest.fill_buf()?.first() == GZIP_MAGIC.first() {
                self.current = Some(GzDecoder::new(rest));
            } else {
                self.has_stray_bytes = rest.bytes().find(|byte| !matches!(byte, Ok(0))).transpose()?.is_some();
            }
        }
        Ok(0)
    }
}

pub fn stream(mut input: impl Read, judge: Judge) -> Result<Unpacked> {
    let (mut bytes, mut doubt) = (Vec::new(), None);
    if !read_more(&mut input, IN_MEMORY, &mut bytes, &mut doubt)? {
        return Ok(Unpacked { image: Image::from_bytes(bytes), doubt });
    }
    let head = Image::from_bytes(bytes);
    judge(head.clone())?;

    let mut scratch = Scratch::new()?;
    let mut input = head.reader().chain(input);
    let mut bytes = Vec::new();
    let mut size = 0;
    loop {
        bytes.clear();
        let goes_on = read_more(&mut input, STEP, &mut bytes, &mut doubt)?;
        size = limits::check("bytes in a disc image", size + bytes.len() as u64, limits::IMAGE_BYTES)?;
        scratch.append(&bytes)?;
        if !goes_on {
            return Ok(Unpacked { image: Image::new(scratch.finish()?)?, doubt });
        }
    }
}

/// Whether all `count` bytes came. A stream that is cut off just ends, and gives an image that is cut off.
fn read_more(input: &mut impl Read, count: u64, bytes: &mut Vec<u8>, doubt: &mut Option<&'static str>) -> Result<bool> {
    match input.take(count).read_to_end(bytes) {
        Ok(read) => Ok(read as u64 == count),
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
            *doubt = Some("its compressed data is cut off or damaged, so its checksum could not be checked");
            Ok(false)
        }
        Err(error) if error.kind() == io::ErrorKind::Other => Err(error.into()),
        Err(error) => Err(error).context("its compressed data is damaged. Copy or compress it again"),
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
