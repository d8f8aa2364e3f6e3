//! WAD compression, the LZ77 stream of all four games. It resembles LZO1X, but no LZO decoder reads it.

use anyhow::{Context, Result, bail, ensure};
use byteorder::{ByteOrder, LittleEndian};

use crate::limits::LUMP_BYTES;

pub const MAGIC: &[u8; 3] = b"WAD";
pub const HEADER_SIZE: usize = 0x10;
/// The game fetches packets in blocks of this size, counted from the end of the header.
pub const BLOCK_SIZE: usize = 0x2000;

/// Copies are made in steps of this size. A fixed size compiles to one move, and the excess is overwritten next.
const STEP: usize = 16;
/// The longest packet's output, plus the excess of one step.
const PACKET_ROOM: usize = 288 + 3 + 2 * STEP;

/// The size of the stream that starts with `header`, or `None` if it is not one.
pub fn stream_size(header: &[u8]) -> Option<usize> {
    (header.len() >= HEADER_SIZE && header.starts_with(MAGIC)).then(|| LittleEndian::read_u32(&header[3..]) as usize)
}

pub fn decompress(stream: &[u8]) -> Result<Vec<u8>> {
    let size = stream_size(stream).context("it is not a compressed stream")?;
    let packets = stream.get(HEADER_SIZE..size);
    let packets = packets.with_context(|| format!("the stream claims {size} bytes but has {}", stream.len()))?;
    // Untouched pages of a zeroed allocation cost nothing, so guess high.
    let output = vec![0; (4 * size + PACKET_ROOM).min(LUMP_BYTES)];
    let mut state = Inflater { packets, read: 0, output, written: 0 };
    state
        .run()
        .with_context(|| format!("the compressed stream is corrupt near byte {:#x}", HEADER_SIZE + state.read))?;
    state.output.truncate(state.written);
    state.output.shrink_to_fit();
    Ok(state.output)
}

struct Inflater<'a> {
    packets: &'a [u8],
    read: usize,
    output: Vec<u8>,
    written: usize,
}

impl Inflater<'_> {
    fn run(&mut self) -> Result<()> {
        // No match can come first, so the game reads such a byte as a count of literals.
        if let Some(&first) = self.packets.first().filter(|&&first| first > 0x11) {
            self.read = 1;
            self.literals(usize::from(first) - 0x11)?;
        }
        while self.read < self.packets.len() {
            if self.written + PACKET_ROOM > self.output.len() {
                self.grow()?;
            }
            self.packet()?;
        }
        Ok(())
    }

    #[inline(always)]
    fn packet(&mut self) -> Result<()> {
        let flag = self.byte()?;
        let (length, distance, trailing) = match flag {
            0x40.. => ((flag >> 5) + 1, 1 + self.byte()? * 8 + ((flag >> 2) & 7), flag & 3),
            0x20.. => {
                let length = self.length(flag, 0x1F)?;
                let word = self.byte()? | self.byte()? << 8;
                (length + 2, 1 + (word >> 2), word & 3)
            }
            0x10.. => {
                let length = self.length(flag, 7)?;
                let word = self.byte()? | self.byte()? << 8;
                match (flag & 8) * 0x800 + (word >> 2) {
                    0 if length == 1 => return self.literals(word & 3),
                    0 => {
                        self.read = self.read.next_multiple_of(BLOCK_SIZE);
                        return Ok(());
                    }
                    far => (length + 2, 0x4000 + far, word & 3),
                }
            }
            _ => {
                let length = self.length(flag, 0x0F)?;
                return self.literals(length + 3);
            }
        };
        self.repeat(length, distance)?;
        self.literals(trailing)
    }

    /// The flag's length bits, extended by one more byte when they are zero.
    #[inline(always)]
    fn length(&mut self, flag: usize, mask: usize) -> Result<usize> {
        Ok(if flag & mask == 0 { mask + self.byte()? } else { flag & mask })
    }

    #[inline(always)]
    fn byte(&mut self) -> Result<usize> {
        let Some(&byte) = self.packets.get(self.read) else { bail!("a packet runs past its end") };
        self.read += 1;
        Ok(byte.into())
    }

    #[inline(always)]
    fn literals(&mut self, count: usize) -> Result<()> {
        let (input, output) = (&self.packets[self.read..], &mut self.output[self.written..]);
        if count <= STEP && input.len() >= STEP {
            output[..STEP].copy_from_slice(&input[..STEP]);
        } else {
            ensure!(count <= input.len(), "literals run past its end");
            output[..count].copy_from_slice(&input[..count]);
        }
        self.read += count;
        self.written += count;
        Ok(())
    }

    #[inline(always)]
    fn repeat(&mut self, length: usize, distance: usize) -> Result<()> {
        ensure!(distance <= self.written, "a match reaches back before the start");
        let (from, end) = (self.written - distance, self.written + length);
        if distance >= STEP {
            let mut done = 0;
            while done < length {
                self.output.copy_within(from + done..from + done + STEP, self.written + done);
                done += STEP;
            }
        } else {
            // The match overlaps itself. Each copy doubles the stretch that already holds the pattern.
            let mut to = self.written;
            while to < end {
                let count = (to - from).min(end - to);
                self.output.copy_within(from..from + count, to);
                to += count;
            }
        }
        self.written = end;
        Ok(())
    }

    #[cold]
    fn grow(&mut self) -> Result<()> {
        ensure!(self.output.len() < LUMP_BYTES, "it expands past the limit of {} MiB", LUMP_BYTES >> 20);
        self.output.resize((2 * self.output.len()).min(LUMP_BYTES), 0);
        Ok(())
    }
}
