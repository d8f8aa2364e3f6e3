//! What the first three games keep outside their levels: the ship, the meshes of Ratchet and the wrench, and pictures.
//!
//! The global headers that open the table of contents are told by their sizes, because Japanese discs move them.

use super::header::Extent;
use super::image::{Image, SECTOR};
use super::toc::{RAC1_SECTOR, RAC1_SIZE, SEQUEL_SECTOR};
use crate::Game;
use crate::format::bytes::{Bytes, GlobalPart, LumpId};
use crate::format::moby::ship_file;

/// No part comes near this size.
const LONGEST: u64 = 4 << 20;

/// Where RAC1's table of contents has the ranges of its ships, the first of which is class 530.
const RAC1_SHIPS: usize = 0x12C8;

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
pub fn find(image: &Image, game: Game, level: u32, wanted: impl Fn(GlobalPart) -> bool) -> Vec<(GlobalPart, Extent)> {
    if game == Game::Rac1 && wanted(GlobalPart::ShipFile) {
        return rac1_ship(image, level).map(|extent| (GlobalPart::ShipFile, extent)).into_iter().collect();
    }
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
        is_plausible(extent, image).then_some((part, extent))
    };
    places.into_iter().filter_map(locate).collect()
}

/// Only a table of contents of the retail size is known to have the ships at this place.
fn rac1_ship(image: &Image, level: u32) -> Option<Extent> {
    let toc = image.read(RAC1_SECTOR * SECTOR, RAC1_SIZE).ok()?;
    let toc = Bytes::new(LumpId::Header, &toc);
    let range = RAC1_SHIPS + 8 * (ship_file::class_in_level(level) - 530) as usize;
    let extent = Extent::read(toc, range, 0, SECTOR).ok()??;
    (toc.u32(4).ok()? == RAC1_SIZE && is_plausible(extent, image)).then_some(extent)
}

fn is_plausible(extent: Extent, image: &Image) -> bool {
    extent.len <= LONGEST && extent.end() <= image.size()
}
