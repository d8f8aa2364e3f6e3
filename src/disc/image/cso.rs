//! CSO (versions 1 and 2) and ZSO: an index, then blocks that are each stored, deflated or LZ4-compressed.
//!
//! The index of a DVD takes 8 MiB, so only the entries that a read needs are fetched.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use flate2::{Decompress, FlushDecompress};
use rayon::prelude::*;

use super::{Image, SECTOR, Store, pieces};
use crate::base::limits;
use crate::format::bytes::{Bytes, LumpId};

pub const MAGICS: [&[u8]; 2] = [b"CISO", b"ZISO"];
const HEADER_SIZE: u64 = 0x18;
/// This bit of an index entry means a stored block in version 1 and in ZSO, and LZ4 in version 2.
const FLAG: u32 = 1 << 31;
/// Bytes that one thread decompresses at a time.
const BATCH: usize = 256 << 10;

#[derive(Clone, Copy)]
enum Form {
    Cso1,
    Cso2,
    Zso,
}

struct Cso {
    file: Image,
    form: Form,
    block_size: usize,
    shift: u8,
    /// The size of the whole image, which says how short the last block is.
    size: u64,
}

pub fn open(file: Image) -> Result<Image> {
    let header = file.read(0, HEADER_SIZE as usize)?;
    ensure!(header.len() as u64 == HEADER_SIZE, "it is cut off inside its header. Copy or compress the image again");
    let header = Bytes::new(LumpId::Header, &header);
    let (size, block_size, [version, shift]) = (header.get::<u64>(8)?, header.u32(0x10)?, header.get(0x14)?);
    ensure!(
        block_size >= SECTOR as usize && version <= 2 && shift <= 16,
        "its CSO or ZSO header is damaged. Compress the image again"
    );
    limits::check("bytes in a disc image", size, limits::IMAGE_BYTES)?;
    limits::check("bytes in one block", block_size, limits::BLOCK_BYTES)?;
    let form = match version {
        _ if header.data()[0] == b'Z' => Form::Zso,
        2 => Form::Cso2,
        _ => Form::Cso1,
    };
    let cso = Cso { file, form, block_size, shift, size };
    let whole = cso.whole_blocks(size.div_ceil(block_size as u64))?;
    ensure!(whole > 0, "it is cut off before its first block. Copy or compress the image again");
    Ok(Image { size: size.min(whole * block_size as u64), store: Arc::new(cso) })
}

impl Cso {
    fn entries(&self, first: u64, count: usize) -> Result<Vec<u32>> {
        let bytes = self.file.read(HEADER_SIZE + 4 * first, 4 * count)?;
        ensure!(bytes.len() == 4 * count, "it is cut off inside its index. Copy or compress the image again");
        Ok(Bytes::new(LumpId::Header, &bytes).values().collect())
    }

    fn position(&self, entry: u32) -> u64 {
        u64::from(entry & !FLAG) << self.shift
    }

    /// How many blocks a file that may be cut off still holds. Some writers leave out the last block's padding.
    fn whole_blocks(&self, blocks: u64) -> Result<u64> {
        let (mut low, mut high) = (0, blocks);
        while low < high {
            let middle = (low + high).div_ceil(2);
            if self.position(self.entries(middle, 1)?[0]) < self.file.size + (1 << self.shift) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        Ok(low)
    }

    fn fill_batch(&self, batch: &mut [(u64, usize, &mut [u8])]) -> Result<()> {
        let entries = self.entries(batch[0].0, batch.len() + 1)?;
        let positions: Vec<u64> = entries.iter().map(|&entry| self.position(entry)).collect();
        let longest = 2 * self.block_size as u64 + (1 << self.shift);
        let is_sound = positions.windows(2).all(|pair| (pair[0]..=pair[0] + longest).contains(&pair[1]));
        ensure!(is_sound, "the image's index is damaged near block {}. Compress it again", batch[0].0);
        let stored = self.file.read(positions[0], limits::as_length(positions[batch.len()] - positions[0]))?;
        let (mut inflater, mut block) = (Decompress::new(false), vec![0; self.block_size]);
        for (i, (number, skip, piece)) in batch.iter_mut().enumerate() {
            let [start, end] = [i, i + 1].map(|i| stored.len().min((positions[i] - positions[0]) as usize));
            let len = self.block_size.min(limits::as_length(self.size - *number * self.block_size as u64));
            // Some writers fill the last block up to the full size, so that is tried second.
            let len =
                if self.decode_fits(entries[i] & FLAG != 0, &stored[start..end], len) { len } else { self.block_size };
            let plain = self.decode(entries[i] & FLAG != 0, &stored[start..end], &mut inflater, &mut block[..len]);
            let wanted = plain.and_then(|plain| plain.get(*skip..*skip + piece.len()));
            piece.copy_from_slice(
                wanted.with_context(|| format!("block {number} of the image is damaged. Compress it again"))?,
            );
        }
        Ok(())
    }

    /// Whether a block makes exactly `len` bytes.
    fn decode_fits(&self, flag: bool, stored: &[u8], len: usize) -> bool {
        len == self.block_size
            || self
                .decode(flag, stored, &mut Decompress::new(false), &mut vec![0; len])
                .is_some_and(|plain| plain.len() >= len)
    }

    fn decode<'a>(&self, flag: bool, stored: &'a [u8], zlib: &mut Decompress, block: &'a mut [u8]) -> Option<&'a [u8]> {
        let len = match (self.form, flag) {
            (Form::Cso1 | Form::Zso, true) => return Some(stored),
            (Form::Cso2, _) if stored.len() >= self.block_size => return Some(stored),
            (Form::Zso, false) | (Form::Cso2, true) => {
                lz4_flex::decompress_into(without_padding(stored, block.len()), block).ok()?
            }
            (Form::Cso1 | Form::Cso2, false) => {
                zlib.reset(false);
                zlib.decompress(stored, block, FlushDecompress::Finish).ok()?;
                zlib.total_out() as usize
            }
        };
        Some(&block[..len])
    }
}

impl Store for Cso {
    fn fill(&self, offset: u64, bytes: &mut [u8]) -> Result<()> {
        let mut blocks: Vec<_> = pieces(offset, bytes, self.block_size).collect();
        blocks.par_chunks_mut(BATCH.div_ceil(self.block_size)).try_for_each(|batch| self.fill_batch(batch))
    }
}

/// LZ4 has no end mark, so the padding that aligns the next block would be read as data. This steps through the
/// sequences until they make `size` bytes.
fn without_padding(stored: &[u8], size: usize) -> &[u8] {
    let length = |nibble: u8, at: &mut usize| {
        let (mut length, mut goes_on) = (usize::from(nibble), nibble == 15);
        while goes_on && let Some(&more) = stored.get(*at) {
            length += usize::from(more);
            goes_on = more == 255;
            *at += 1;
        }
        length
    };
    let (mut at, mut made) = (0, 0);
    while let Some(&token) = stored.get(at) {
        at += 1;
        let literals = length(token >> 4, &mut at);
        at += literals;
        made += literals;
        // No match has a distance of 0, so that is padding too.
        if made >= size || stored.get(at..at + 2).is_none_or(|distance| distance == [0, 0]) {
            break;
        }
        at += 2;
        made += 4 + length(token & 15, &mut at);
    }
    &stored[..at.min(stored.len())]
}
