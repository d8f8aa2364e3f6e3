//! Limits on untrusted input, each well above anything on a retail disc.

use std::fmt::Display;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Result, ensure};

/// Bytes of a disc image inside a container. A dual-layer DVD in raw sectors is under 10 GiB.
pub const IMAGE_BYTES: u64 = 12 << 30;
/// Bytes in one block of a CSO or ZSO, or one hunk of a CHD.
pub const BLOCK_BYTES: usize = 4 << 20;
/// Bytes of all the files in a zip of custom maps.
pub const ZIPPED_BYTES: u64 = 1 << 30;
/// Bytes of one lump, stored or decompressed. The console has 32 MiB of memory.
pub const LUMP_BYTES: usize = 256 << 20;
/// Records in one table of instances, fragments or mappings.
pub const INSTANCES: usize = 200_000;
/// Records in one table of paths, volumes, lights, groups and the like.
pub const MARKERS: usize = 32_768;
/// Bytes of all the missions of one level, decompressed.
pub const MISSION_BYTES: usize = 1 << 30;
/// Entries in one table of classes or textures.
pub const CLASSES: usize = 8192;
/// Pixels along one side of a texture.
pub const TEXTURE_SIDE: usize = 2048;
/// Slots visited in one occlusion or collision grid.
pub const GRID_SLOTS: usize = 8_000_000;
/// Cells that a bake or a repair may work on. The format's tree holds about 130,000.
pub const BAKED_CELLS: usize = 500_000;
/// Distance from the origin, in world units. The games keep within 1,024.
pub const COORDINATE: f32 = 1.0e6;
/// Bytes that decoding one level may produce.
pub const DECODED_BYTES: usize = 768 << 20;

/// The error of input that is past a limit.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct PastLimit(pub String);

/// Refuses a count that is past its limit.
pub fn check<T: PartialOrd + Display>(what: &str, count: T, limit: T) -> Result<T> {
    ensure!(count <= limit, PastLimit(format!("{count} {what} is past the limit of {limit}")));
    Ok(count)
}

/// The size of a file or of a part of one, as a length in memory. Where addresses have 32 bits, a plain cast would
/// make a huge size small; this keeps it past every limit.
pub fn as_length(bytes: u64) -> usize {
    usize::try_from(bytes).unwrap_or(usize::MAX)
}

/// False for NaN, infinite and huge values.
pub fn is_sane(point: glam::Vec3) -> bool {
    point.abs().cmple(glam::Vec3::splat(COORDINATE)).all()
}

/// What is left of [`DECODED_BYTES`]. Offsets can be shared, so the size of the input does not bound the work.
#[derive(Default)]
pub struct Budget {
    spent: AtomicU64,
}

impl Budget {
    /// Fails once more than the limit has been spent, and from then on.
    pub fn spend(&self, bytes: usize) -> Result<()> {
        // With no charge much larger than the limit, the sum cannot wrap.
        let bytes = bytes.min(DECODED_BYTES + 1) as u64;
        let before = self.spent.fetch_add(bytes, Ordering::Relaxed);
        ensure!(
            before + bytes <= DECODED_BYTES as u64,
            PastLimit(format!("the level decodes to more than the limit of {} MiB", DECODED_BYTES >> 20))
        );
        Ok(())
    }

    /// Spends `bytes` for each of `count` things, however many the input says there are.
    pub fn spend_each(&self, count: usize, bytes: usize) -> Result<()> {
        self.spend(count.saturating_mul(bytes))
    }
}
