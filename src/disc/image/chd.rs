//! CHD, in its DVD and CD forms. The `chd` crate trusts its input, so what it would allocate for, recurse on or
//! index by is checked here first.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, anyhow, ensure};
use byteorder::{BigEndian, ByteOrder};
use chd::Chd;
use chd::header::CodecType;
use chd::map::{CompressionTypeV5, MapEntry};

use super::{Image, Reader, SECTOR, Store, pieces};
use crate::base::limits;

pub const MAGIC: &[u8] = b"MComprHD";
const HEADER_SIZE: usize = 124;
const CD_FRAME: usize = 2448;
const CUT_OFF: &str = "the CHD is cut off, and has lost the map at its end. Copy or convert the image again";

struct Hunks {
    chd: Chd<Reader>,
    stored: Vec<u8>,
    hunk: Vec<u8>,
    current: Option<u32>,
}

pub fn open(file: Image) -> Result<Image> {
    check_header(&file)?;
    let chd = guarded(|| Chd::open(file.reader(), None))
        .map_err(|error| anyhow!("the CHD is damaged ({error}). Check it with `chdman verify`"))?;
    ensure!(
        !chd.header().has_parent(),
        "the CHD holds only differences from a parent. Merge the two with `chdman copy -ip PARENT`"
    );
    let (size, hunk) = (chd.header().logical_bytes(), chd.get_hunksized_buffer());
    Ok(Image { size, store: Arc::new(Shared(Mutex::new(Hunks { chd, stored: Vec::new(), hunk, current: None }))) })
}

fn check_header(file: &Image) -> Result<()> {
    let header = file.read(0, HEADER_SIZE)?;
    ensure!(header.len() == HEADER_SIZE, CUT_OFF);
    let version = BigEndian::read_u32(&header[12..]);
    ensure!(version == 5, "it is a CHD of version {version}. Bring it to version 5 with `chdman copy`");
    let (size, map) = (BigEndian::read_u64(&header[32..]), BigEndian::read_u64(&header[40..]));
    let hunk_size = BigEndian::read_u32(&header[56..]) as usize;
    limits::check("bytes in a disc image", size, limits::IMAGE_BYTES)?;
    limits::check("bytes in one block", hunk_size, limits::BLOCK_BYTES)?;
    ensure!(hunk_size >= SECTOR as usize, "the CHD is not of a CD or a DVD");
    let is_compressed = header[16..20] != [0; 4];
    let map_size = match file.read(map, 4)?.first_chunk() {
        Some(&length) if is_compressed => u32::from_be_bytes(length).into(),
        _ => 4 * size.div_ceil(hunk_size as u64),
    };
    ensure!(map.saturating_add(map_size) <= file.size, CUT_OFF);
    limits::check("bytes in a CHD's map", map_size, limits::LUMP_BYTES as u64)?;
    ensure!(
        !is_compressed || has_16_codes(&file.read(map + 16, 24)?),
        "the CHD's map is damaged. Convert the image again"
    );
    Ok(())
}

/// A compressed map opens with the lengths of its Huffman codes, four bits each. A 1 starts an escape or a run.
fn has_16_codes(tree: &[u8]) -> bool {
    let mut nibbles = tree.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    let mut codes = 0;
    while codes < 16 {
        let is_run = nibbles.next() == Some(1) && nibbles.next() != Some(1);
        codes += if is_run { 3 + nibbles.next().unwrap_or(0) } else { 1 };
    }
    codes == 16
}

/// A last resort, should a codec still panic on a damaged hunk.
fn guarded<T>(job: impl FnOnce() -> chd::Result<T>) -> chd::Result<T> {
    catch_unwind(AssertUnwindSafe(job)).unwrap_or(Err(chd::Error::DecompressionError))
}

impl Hunks {
    fn hunk(&mut self, number: u32) -> Option<&[u8]> {
        // A hunk can be a copy of an earlier one, which is never itself a copy.
        let number = self.original_of(number).unwrap_or(number);
        if self.current.take() != Some(number) {
            let is_sound = self.original_of(number).is_none() && self.is_well_framed(number)?;
            is_sound.then_some(())?;
            let len = guarded(|| self.chd.hunk(number)?.read_hunk_in(&mut self.stored, &mut self.hunk)).ok()?;
            (len == self.hunk.len()).then_some(())?;
        }
        self.current = Some(number);
        Some(&self.hunk)
    }

    fn original_of(&self, number: u32) -> Option<u32> {
        let MapEntry::V5Compressed(entry) = self.chd.map().get_entry(number as usize)? else { return None };
        matches!(entry.hunk_type(), Ok(CompressionTypeV5::CompressionSelf)).then(|| entry.block_offset() as u32)
    }

    /// The CD codecs open with a bit for each frame, then the length of the sectors' part.
    fn is_well_framed(&mut self, number: u32) -> Option<bool> {
        let MapEntry::V5Compressed(entry) = self.chd.map().get_entry(number as usize)? else { return Some(true) };
        let codec = self.chd.header().codecs().get(entry.hunk_type().ok()? as usize).copied().flatten();
        if !matches!(codec, Some(CodecType::ZLibCdV5 | CodecType::LzmaCdV5 | CodecType::ZstdCdV5)) {
            return Some(true);
        }
        self.chd.hunk(number).ok()?.read_raw_in(&mut self.stored).ok()?;
        let width = if self.hunk.len() < 0x10000 { 2 } else { 3 };
        let (length, rest) = self.stored.get((self.hunk.len() / CD_FRAME).div_ceil(8)..)?.split_at_checked(width)?;
        Some(BigEndian::read_uint(length, width) <= rest.len() as u64)
    }
}

struct Shared(Mutex<Hunks>);

impl Store for Shared {
    fn fill(&self, offset: u64, bytes: &mut [u8]) -> Result<()> {
        let mut hunks = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for (number, skip, piece) in pieces(offset, bytes, hunks.hunk.len()) {
            let hunk = hunks
                .hunk(number as u32)
                .with_context(|| format!("hunk {number} of the CHD is damaged. Check it with `chdman verify`"))?;
            piece.copy_from_slice(&hunk[skip..][..piece.len()]);
        }
        Ok(())
    }
}
