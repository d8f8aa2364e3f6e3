//! The console's main memory. It is untrusted, so every read is bounded.

use std::ops::Range;

use bytemuck::Pod;
use glam::Vec3;

pub const SIZE: usize = 32 << 20;
/// Where the game's own memory starts.
pub const START: usize = 0x10_0000;
/// Holds the variables of every release that is known.
pub const VARIABLES: Range<usize> = START..0x40_0000;
/// The most matches of one search. Noise repeats nothing this often.
const MAX_HITS: usize = 256;

/// A copy of the console's main memory.
#[derive(Clone)]
pub struct Memory(Vec<u8>);

impl Memory {
    pub fn new(mut bytes: Vec<u8>) -> Self {
        bytes.resize(SIZE, 0);
        Self(bytes)
    }

    /// Gives no bytes if any of them are outside the memory.
    pub fn bytes(&self, address: usize, length: usize) -> &[u8] {
        self.0.get(address..address.saturating_add(length)).unwrap_or_default()
    }

    pub fn write(&mut self, address: usize, bytes: &[u8]) {
        self.0[address..address + bytes.len()].copy_from_slice(bytes);
    }

    /// Zero outside the memory.
    pub fn get<T: Pod>(&self, address: usize) -> T {
        bytemuck::try_pod_read_unaligned(self.bytes(address, size_of::<T>())).unwrap_or_else(|_| T::zeroed())
    }

    /// The address in the word at `address`, whichever mirror of the memory it names.
    pub fn pointer(&self, address: usize) -> usize {
        self.get::<u32>(address) as usize & (SIZE - 1)
    }

    /// The same, if the word can be a pointer into the game's memory at all.
    pub fn valid_pointer(&self, address: usize) -> Option<usize> {
        let is_a_mirror = matches!(self.get::<u32>(address) >> 25 << 1, 0x00 | 0x20 | 0x30 | 0x80 | 0xA0);
        Some(self.pointer(address)).filter(|&target| is_a_mirror && target >= START && target.is_multiple_of(4))
    }

    /// `None` unless it is finite and within reason.
    pub fn point(&self, address: usize) -> Option<Vec3> {
        Some(self.get(address)).filter(|&point| crate::base::limits::is_sane(point))
    }

    /// The multiples of 16 at which these bytes are. Bytes that are all zero are nowhere.
    pub fn find(&self, needle: &[u8]) -> Vec<usize> {
        let Some(first) = needle.iter().position(|&byte| byte != 0) else { return Vec::new() };
        let hits = memchr::memmem::find_iter(&self.0[first..], &needle[first..]).take(1 << 20);
        hits.filter(|&at| at.is_multiple_of(16) && self.bytes(at, needle.len()) == needle).take(MAX_HITS).collect()
    }

    /// The words among the variables that point at an address.
    pub fn pointers_to(&self, target: usize) -> Vec<usize> {
        VARIABLES.step_by(4).filter(|&at| self.pointer(at) == target).take(MAX_HITS).collect()
    }

    /// Calls `visit` with each multiple of 16 whose first eight bytes are among `keys`, and with those bytes.
    pub fn scan(&self, keys: impl IntoIterator<Item = u64>, mut visit: impl FnMut(usize, u64)) {
        // Nearly every place fails this first, quick test.
        let slot = |key: u64| (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 44) as usize;
        let keys: std::collections::HashSet<u64> = keys.into_iter().filter(|&key| key != 0).collect();
        let mut may_match = vec![false; 1 << 20];
        for &key in &keys {
            may_match[slot(key)] = true;
        }
        let places =
            self.0.as_chunks::<16>().0.iter().map(|bytes| bytemuck::pod_read_unaligned::<u64>(&bytes[..8])).enumerate();
        for (number, key) in
            places.filter(|&(_, key)| key != 0 && may_match[slot(key)] && keys.contains(&key)).take(1 << 19)
        {
            visit(16 * number, key);
        }
    }
}

/// A position's x and y, bit for bit.
pub fn key_of(position: Vec3) -> u64 {
    bytemuck::cast([position.x, position.y])
}
