//! Reads the files of a zip, each against its checksum.

use std::io::{self, Read};

use anyhow::{Result, anyhow, ensure};
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::image::{Image, Reader};
use crate::base::limits;

pub const MAGIC: &[u8] = b"PK\x03\x04";
/// The entry by which a PCSX2 save state is known.
pub const SAVE_STATE_MEMORY: &str = "eeMemory.bin";

/// One file in a zip.
#[derive(Clone)]
pub struct Entry {
    index: usize,
    /// Its name, with `/` between folders.
    pub path: String,
    pub size: u64,
}

pub struct Zip {
    archive: ZipArchive<Reader>,
    /// Its files. Folders are not listed.
    pub entries: Vec<Entry>,
}

impl Zip {
    pub fn open(file: &Image) -> Result<Self> {
        let mut archive = ZipArchive::new(file.reader()).map_err(explain)?;
        limits::check("files in a zip", archive.len(), limits::CLASSES)?;
        let mut entries = Vec::new();
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index).map_err(explain)?;
            // No checksum covers a name, but it is stored twice.
            let name = entry.name_raw();
            let is_sound = !name.is_ascii() || file.read(entry.header_start() + 30, name.len())? == name;
            ensure!(is_sound, "the zip is damaged: the two copies of a file's name differ. Copy or download it again");
            if entry.is_file() {
                entries.push(Entry { index, path: entry.name().replace('\\', "/"), size: entry.size() });
            }
        }
        Ok(Self { archive, entries })
    }

    /// Reading to its end checks the checksum.
    pub fn reader(&mut self, entry: &Entry) -> Result<Box<dyn Read + '_>> {
        if self.archive.by_index_raw(entry.index).map_err(explain)?.compression() != CompressionMethod::ZSTD {
            return Ok(Box::new(self.archive.by_index(entry.index).map_err(explain)?));
        }
        // The zip crate's own Zstandard is written in C.
        let stored = self.archive.by_index_raw(entry.index).map_err(explain)?;
        let expected = stored.crc32();
        Ok(Box::new(Checked { input: flate2::CrcReader::new(zrip::FrameDecoder::new(stored)), expected }))
    }

    /// The first `most` bytes, unchecked.
    pub fn head(&mut self, entry: &Entry, most: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.reader(entry)?.take(most as u64).read_to_end(&mut bytes).map_err(|error| explain(error.into()))?;
        Ok(bytes)
    }

    /// The caller has checked the entry's size against a limit.
    pub fn read(&mut self, entry: &Entry) -> Result<Vec<u8>> {
        // One byte more, so that the end is reached.
        let bytes = self.head(entry, entry.size as usize + 1)?;
        ensure!(
            bytes.len() as u64 == entry.size,
            "the zip is damaged: a file is not of its stated size. Copy or download it again"
        );
        Ok(bytes)
    }
}

struct Checked<R> {
    input: flate2::CrcReader<R>,
    expected: u32,
}

impl<R: Read> Read for Checked<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        match self.input.read(bytes)? {
            0 if !bytes.is_empty() && self.input.crc().sum() != self.expected => {
                Err(io::Error::new(io::ErrorKind::InvalidData, "Invalid checksum"))
            }
            read => Ok(read),
        }
    }
}

fn explain(error: ZipError) -> anyhow::Error {
    match error {
        ZipError::UnsupportedArchive(why) => {
            anyhow!("this zip cannot be read ({why}). Unpack it, and open what is inside")
        }
        _ => anyhow!("the zip is cut off or damaged ({error}). Copy or download it again"),
    }
}
