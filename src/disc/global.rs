//! What RAC2 and RAC3 keep outside their levels: the meshes of Ratchet, the wrench and the ship, and some pictures.
//!
//! The global headers that open the table of contents are told by their sizes, because Japanese discs move them.

use super::header::Extent;
use super::image::{Image, SECTOR};
use super::toc::SEQUEL_SECTOR;
use crate::Game;
use crate::format::bytes::{Bytes, GlobalPart, LumpId};

/// No part comes near this size.
const LONGEST: u64 = 4 << 20;

/// The size of a part's global header and its range's offset there: the starting look, the first hull, the first paint.
fn places(game: Game) -> &'static [(GlobalPart, usize, usize)] {
    use GlobalPart::*;
    match game {
        Game::Rac2 => &[
            (RatchetMesh, 0xF8, 0x08),
            (RatchetPictures, 0xF8, 0x10),
            (WrenchMesh, 0xF8, 0x98),
            (WrenchPictures, 0xF8, 0xA0),
            (ShipHull, 0xBA8, 0xAB8),
            (ShipPaint, 0xBA8, 0xAD0),
        ],
        Game::Rac3 => &[
            (RatchetMesh, 0x398, 0x08),
            (RatchetPictures, 0x398, 0x10),
            (WrenchMesh, 0x398, 0x1F8),
            (WrenchPictures, 0x398, 0x200),
            (ClankPicture, 0x398, 0x388),
            (ShipHull, 0xC30, 0xAE0),
            (ShipPaint, 0xC30, 0xAF8),
        ],
        Game::Rac1 | Game::Rac4 => &[],
    }
}

/// The `wanted` parts that this disc has. A level can do without them, so a range that cannot be right is left out.
pub fn find(image: &Image, game: Game, wanted: impl Fn(GlobalPart) -> bool) -> Vec<(GlobalPart, Extent)> {
    let places: Vec<_> = places(game).iter().filter(|(part, ..)| wanted(*part)).collect();
    if places.is_empty() {
        return Vec::new();
    }
    let toc = image.read(SEQUEL_SECTOR * SECTOR, 0x8000).unwrap_or_default();
    let next = |header: &Bytes<'_>| header.u32(0).ok().filter(|&size| size >= 8);
    let headers = std::iter::successors(Some(Bytes::new(LumpId::Header, &toc)), |rest| rest.tail(next(rest)?).ok());
    let locate = |&(part, size, at): &(GlobalPart, usize, usize)| {
        let header = headers.clone().find(|header| next(header) == Some(size))?;
        let extent = Extent::read(header, at, header.u32(4).ok()? as u64 * SECTOR, SECTOR).ok()??;
        (extent.len <= LONGEST && extent.end() <= image.size()).then_some((part, extent))
    };
    places.into_iter().filter_map(locate).collect()
}
