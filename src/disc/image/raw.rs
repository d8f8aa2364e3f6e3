//! Raw CD images, which keep each sector's header and error correction around its 2,048 bytes of data, and images that
//! start with the gap before their track, as Nero's do.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::{Image, SECTOR, Store, pieces};
use crate::disc::iso;

/// The size of a stored sector, and where its data starts: plain; modes 1 and 2; mode 2 without its header; then
/// the same four as a CHD keeps them, with room for subchannels.
const FORMS: [(usize, usize); 8] =
    [(SECTOR as usize, 0), (2352, 16), (2352, 24), (2336, 8), (2448, 0), (2448, 16), (2448, 24), (2448, 8)];
/// Sectors before the track. Two seconds, or 150, is usual.
const LONGEST_GAP: usize = 750;
/// Enough of an image to reach its volume descriptor in any layout.
pub const HEAD: usize = (LONGEST_GAP + 18) * 2448;
/// Sectors in one read of the image below.
const BATCH: usize = 512;

static EDC: crc::Crc<u32, crc::Table<16>> = crc::Crc::<u32, crc::Table<16>>::new(&crc::CRC_32_CD_ROM_EDC);

/// How an image stores its sectors.
#[derive(Clone, Copy)]
pub struct Layout {
    stride: usize,
    /// The offset of the data in a stored sector.
    start: usize,
    gap: usize,
    /// Many tools leave the checksums blank.
    has_checksums: bool,
}

impl Layout {
    /// The layout that puts the volume descriptor in its place.
    pub fn of(image: &Image) -> Result<Option<Self>> {
        let find = |head: &[u8], longest_gap: usize| {
            let layouts = (0..=longest_gap)
                .flat_map(|gap| FORMS.map(|(stride, start)| Self { stride, start, gap, has_checksums: false }));
            layouts.into_iter().find_map(|layout| {
                let sector = head.get((layout.gap + iso::DESCRIPTOR_SECTOR as usize) * layout.stride..)?;
                let is_descriptor = sector.get(layout.start..)?.starts_with(iso::MAGIC);
                is_descriptor.then(|| Self { has_checksums: layout.checksum_holds(sector) == Some(true), ..layout })
            })
        };
        match find(&image.read(0, 18 * 2448)?, 0) {
            Some(layout) => Ok(Some(layout)),
            None => Ok(find(&image.read(0, HEAD).unwrap_or_default(), LONGEST_GAP)),
        }
    }

    /// `None` where a sector has no checksum.
    fn checksum_holds(self, sector: &[u8]) -> Option<bool> {
        // Mode 1 covers the sector's header too, and mode 2 only its subheader.
        let first = if self.start == 16 { 0 } else { self.start.checked_sub(8)? };
        let (covered, rest) = sector.get(first..)?.split_at_checked(self.start - first + SECTOR as usize)?;
        let stored = u32::from_le_bytes(*rest.first_chunk()?);
        (stored != 0).then(|| EDC.checksum(covered) == stored)
    }
}

pub fn strip(image: Image) -> Result<Image> {
    Ok(match Layout::of(&image)? {
        Some(layout) if layout.stride as u64 != SECTOR || layout.gap > 0 => {
            let sectors = (image.size / layout.stride as u64).saturating_sub(layout.gap as u64);
            Image { size: sectors * SECTOR, store: Arc::new(Raw { image, layout }) }
        }
        _ => image,
    })
}

struct Raw {
    image: Image,
    layout: Layout,
}

impl Store for Raw {
    fn fill(&self, offset: u64, bytes: &mut [u8]) -> Result<()> {
        let Layout { stride, start, gap, has_checksums } = self.layout;
        let mut sectors: Vec<_> = pieces(offset, bytes, SECTOR as usize).collect();
        for batch in sectors.chunks_mut(BATCH) {
            let stored = self.image.read((batch[0].0 + gap as u64) * stride as u64, batch.len() * stride)?;
            for ((number, skip, piece), sector) in batch.iter_mut().zip(stored.chunks(stride)) {
                ensure!(
                    !has_checksums || self.layout.checksum_holds(sector) != Some(false),
                    "sector {number} of the image is damaged: its checksum is wrong. Copy the image again"
                );
                piece.copy_from_slice(&sector[start + *skip..][..piece.len()]);
            }
        }
        Ok(())
    }
}
