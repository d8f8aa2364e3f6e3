//! Raw CD images, which keep each sector's header and error correction around its 2,048 bytes of data.

use std::sync::Arc;

use anyhow::Result;

use super::{Image, SECTOR, Store, pieces};
use crate::disc::iso;

/// The size of a stored sector, and where its data starts: plain; modes 1 and 2; mode 2 without its header; then
/// the same four as a CHD keeps them, with room for subchannels.
const LAYOUTS: [(u64, usize); 8] =
    [(SECTOR, 0), (2352, 16), (2352, 24), (2336, 8), (2448, 0), (2448, 16), (2448, 24), (2448, 8)];
/// Sectors in one read of the image below.
const BATCH: usize = 512;

/// The layout that puts the volume descriptor in its place.
pub fn layout(image: &Image) -> Result<Option<(u64, usize)>> {
    for (stride, start) in LAYOUTS {
        if image.read(iso::DESCRIPTOR_SECTOR * stride + start as u64, iso::MAGIC.len())? == iso::MAGIC {
            return Ok(Some((stride, start)));
        }
    }
    Ok(None)
}

pub fn strip(image: Image) -> Result<Image> {
    Ok(match layout(&image)? {
        None | Some((SECTOR, _)) => image,
        Some((stride, start)) => {
            Image { size: image.size / stride * SECTOR, store: Arc::new(Raw { image, stride, start }) }
        }
    })
}

struct Raw {
    image: Image,
    stride: u64,
    start: usize,
}

impl Store for Raw {
    fn fill(&self, offset: u64, bytes: &mut [u8]) -> Result<()> {
        let mut sectors: Vec<_> = pieces(offset, bytes, SECTOR as usize).collect();
        for batch in sectors.chunks_mut(BATCH) {
            let stored = self.image.read(batch[0].0 * self.stride, batch.len() * self.stride as usize)?;
            for ((_, skip, piece), sector) in batch.iter_mut().zip(stored.chunks(self.stride as usize)) {
                piece.copy_from_slice(&sector[self.start + *skip..][..piece.len()]);
            }
        }
        Ok(())
    }
}
