//! WAD compression, the LZ77 stream of all four games. It resembles LZO1X, but no LZO decoder reads it.

use anyhow::{Context, Result, anyhow, ensure};
use byteorder::{ByteOrder, LittleEndian};

use crate::base::limits::LUMP_BYTES;

pub const MAGIC: &[u8; 3] = b"WAD";
pub const HEADER_SIZE: usize = 0x10;
/// The game fetches packets in blocks of this size, counted from the end of the header.
pub const BLOCK_SIZE: usize = 0x2000;

/// Copies are made in steps of this size. A fixed size compiles to one move, and the excess is overwritten next.
const STEP: usize = 16;
/// The longest packet's input and output, each with the excess of one step.
const LONGEST_INPUT: usize = 2 + 273 + STEP;
const LONGEST_OUTPUT: usize = 288 + 3 + STEP;

/// The size of the stream that starts with `header`, or `None` if it is not one.
pub fn stream_size(header: &[u8]) -> Option<usize> {
    (header.len() >= HEADER_SIZE && header.starts_with(MAGIC)).then(|| LittleEndian::read_u32(&header[3..]) as usize)
}

/// Refuses a stream that expands past the limit for a lump.
pub fn decompress(stream: &[u8]) -> Result<Vec<u8>> {
    decompress_within(stream, LUMP_BYTES)
}

/// Refuses a stream that expands past `limit` bytes.
pub fn decompress_within(stream: &[u8], limit: usize) -> Result<Vec<u8>> {
    let size = stream_size(stream).context("it is not a compressed stream")?;
    let packets = stream.get(HEADER_SIZE..size);
    let packets = packets.with_context(|| format!("the stream claims {size} bytes but has {}", stream.len()))?;
    // Untouched pages of a zeroed allocation cost nothing, so guess high.
    let mut output = vec![0; size.saturating_mul(8).min(limit) + LONGEST_OUTPUT];
    let mut at = Position::default();
    loop {
        let outcome = at.advance(packets, &mut output);
        outcome.map_err(|fault| anyhow!("the stream is corrupt near byte {:#x}: {fault}", HEADER_SIZE + at.read))?;
        ensure!(
            at.written <= limit,
            crate::base::limits::PastLimit(format!("it expands past the limit of {} MiB", limit >> 20))
        );
        if at.read == packets.len() {
            output.truncate(at.written);
            output.shrink_to_fit();
            return Ok(output);
        }
        output.resize((2 * output.len()).min(limit + LONGEST_OUTPUT), 0);
    }
}

/// Refuses a stream that racview reads, but on which the game's own decompressor would trap or never stop.
pub fn check_for_the_game(stream: &[u8]) -> Result<()> {
    let packets = stream
        .get(HEADER_SIZE..stream_size(stream).context("it is not a compressed stream")?)
        .context("it is cut off")?;
    ensure!(packets.first().is_none_or(|&flag| flag <= 0x11), "its first packet is a match");
    for block in packets.chunks(BLOCK_SIZE) {
        let (mut at, mut follows_literals, mut has_end) = (0, false, false);
        while at < block.len() && !has_end {
            let byte = |offset: usize| block.get(at + offset).copied().map_or(0, usize::from);
            let flag = byte(0);
            let mask = if flag >= 0x20 {
                0x1F
            } else if flag >= 0x10 {
                7
            } else {
                0x0F
            };
            let head = 1 + usize::from(flag < 0x40 && flag & mask == 0);
            let (size, literals) = match flag {
                0 => (head, 18 + byte(1)),
                1..0x10 => (head, 3 + flag),
                0x10..0x40 => (head + 2, byte(head) & 3),
                _ => (2, flag & 3),
            };
            ensure!(flag >= 0x10 || !follows_literals, "a run of literals follows other literals");
            has_end = (0x10..0x18).contains(&flag) && flag != 0x11 && byte(head) >> 2 == 0 && byte(head + 1) == 0;
            at += size + literals;
            follows_literals = literals > 0;
        }
        ensure!(at <= block.len(), "a packet crosses the end of a block");
        ensure!(has_end == (block.len() == BLOCK_SIZE), "only a full block must end with a mark, and each of them");
    }
    Ok(())
}

/// What the start of a stream decompresses to. Its last packet may be cut short, and then gives zeros.
pub fn start_of(stream: &[u8]) -> Vec<u8> {
    let (mut at, mut output) = (Position::default(), vec![0; 2 * LONGEST_OUTPUT]);
    // Running out of input is expected.
    let _ = at.advance(stream.get(HEADER_SIZE..).unwrap_or_default(), &mut output);
    output.truncate(at.written);
    output
}

#[derive(Clone, Copy, Default)]
struct Position {
    read: usize,
    written: usize,
}

impl Position {
    /// Decodes packets until they end, or until the output has no room for another.
    fn advance(&mut self, packets: &[u8], output: &mut [u8]) -> Result<(), &'static str> {
        // In locals, so that they stay in registers.
        let Self { mut read, mut written } = *self;
        let mut padded = [0; LONGEST_INPUT];
        let mut outcome = Ok(());
        while read < packets.len() && written + LONGEST_OUTPUT <= output.len() {
            // A window of fixed size needs no bounds checks.
            let packet = packets[read..].first_chunk().unwrap_or_else(|| pad(&packets[read..], &mut padded));
            let flag = usize::from(packet[0]);
            // Length bits of zero are extended by one more byte.
            let extended =
                |mask: usize| if flag & mask == 0 { (mask + usize::from(packet[1]), 2) } else { (flag & mask, 1) };
            let word = |at: usize| usize::from(packet[at]) | usize::from(packet[at + 1]) << 8;

            let (length, distance, size, trailing) = if flag < 0x10 || (read == 0 && flag > 0x11) {
                // No match can come first, so the game reads such a byte as a count of literals.
                let (length, size) = extended(0x0F);
                let (count, size) = if flag < 0x10 { (length + 3, size) } else { (flag - 0x11, 1) };
                let (from, to) = (&packet[size..], &mut output[written..written + LONGEST_OUTPUT]);
                to[..STEP].copy_from_slice(&from[..STEP]);
                if count > STEP {
                    to[..count].copy_from_slice(&from[..count]);
                }
                read += size + count;
                written += count;
                continue;
            } else if flag >= 0x40 {
                ((flag >> 5) + 1, 1 + usize::from(packet[1]) * 8 + ((flag >> 2) & 7), 2, flag & 3)
            } else if flag >= 0x20 {
                let (length, at) = extended(0x1F);
                (length + 2, 1 + (word(at) >> 2), at + 2, word(at) & 3)
            } else {
                let (length, at) = extended(7);
                match (flag & 8) * 0x800 + (word(at) >> 2) {
                    0 if length == 1 => (0, 0, at + 2, word(at) & 3),
                    0 => {
                        read += at + 2;
                        read = read.next_multiple_of(BLOCK_SIZE).min(packets.len()).max(read);
                        continue;
                    }
                    far => (length + 2, 0x4000 + far, at + 2, word(at) & 3),
                }
            };
            if distance > written {
                outcome = Err("a match reaches back before the start");
                break;
            }
            repeat(output, written, length, distance);
            written += length;
            output[written..written + 4].copy_from_slice(&packet[size..size + 4]);
            read += size + trailing;
            written += trailing;
        }
        *self = Self { read, written };
        if read > packets.len() { Err("a packet runs past its end") } else { outcome }
    }
}

#[cold]
fn pad<'a>(rest: &[u8], padded: &'a mut [u8; LONGEST_INPUT]) -> &'a [u8; LONGEST_INPUT] {
    padded.fill(0);
    padded[..rest.len()].copy_from_slice(rest);
    padded
}

#[inline(always)]
fn repeat(output: &mut [u8], mut to: usize, length: usize, mut distance: usize) {
    let end = to + length;
    loop {
        output.copy_within(to - distance..to - distance + STEP, to);
        to += distance.min(STEP);
        if to >= end {
            return;
        }
        // The match overlaps itself, and the stretch that holds the pattern has just doubled.
        if distance < STEP {
            distance *= 2;
        }
    }
}
