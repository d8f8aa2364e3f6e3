//! The little of ISO 9660 that is needed: `SYSTEM.CNF`, and a few names. Levels are found by sector.
//!
//! General readers check the volume size and the path tables, which rebuilt images get wrong.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::image::{Image, SECTOR};
use crate::format::bytes::{Bytes, LumpId};

pub const DESCRIPTOR_SECTOR: u64 = 16;
pub const MAGIC: &[u8] = b"\x01CD001";
const DIRECTORY_SECTORS: usize = 16;
const MAX_FOLDERS: usize = 32;
const LONGEST_BOOT_FILE: usize = 64 << 10;

/// What `SYSTEM.CNF` says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Boot {
    pub serial: String,
    pub version: String,
    pub is_pal: bool,
}

/// A file or folder in the root of a disc.
pub struct Entry {
    /// Its name, in upper case.
    pub name: String,
    pub sector: u64,
    pub size: usize,
    /// Where its directory record is in the image.
    pub record: u64,
    is_folder: bool,
}

/// A disc's ISO 9660 file system.
pub struct Volume {
    /// Its size in bytes, as the descriptor states it. Rebuilt images can state too little.
    pub size: u64,
    /// The descriptor names Wrench as the publisher or preparer.
    pub is_rebuilt: bool,
    pub root: Vec<Entry>,
}

impl Volume {
    pub fn read(image: &Image) -> Option<Self> {
        let descriptor = image.read(DESCRIPTOR_SECTOR * SECTOR, SECTOR as usize).ok()?;
        if !descriptor.starts_with(MAGIC) {
            return None;
        }
        let descriptor = Bytes::new(LumpId::Header, &descriptor);
        let root = entry(descriptor.tail(0x9C).ok()?).ok()?;
        Some(Self {
            size: descriptor.u32(0x50).ok()? as u64 * SECTOR,
            is_rebuilt: descriptor.data().windows(6).any(|text| text == b"WRENCH"),
            root: list(image, &root),
        })
    }

    pub fn has(&self, name: &str) -> bool {
        self.root.iter().any(|entry| entry.name == name)
    }

    /// The files in the root and its folders that start at a sector.
    pub fn files_at(self, image: &Image, sector: u64) -> Vec<Entry> {
        let folders = self.root.iter().filter(|entry| entry.is_folder).take(MAX_FOLDERS);
        let nested: Vec<Entry> = folders.flat_map(|folder| list(image, folder)).collect();
        self.root.into_iter().chain(nested).filter(|entry| !entry.is_folder && entry.sector == sector).collect()
    }

    /// The sector of each `LEVELn.WAD` in a folder of the root.
    pub fn level_files(&self, image: &Image) -> Vec<u64> {
        let folders = self.root.iter().filter(|entry| entry.is_folder).take(MAX_FOLDERS);
        let is_level = |file: &Entry| file.name.starts_with("LEVEL") && file.name.ends_with(".WAD");
        folders.flat_map(|folder| list(image, folder)).filter(is_level).map(|file| file.sector).take(100).collect()
    }
}

fn entry(record: Bytes) -> Result<Entry> {
    let name = String::from_utf8_lossy(record.slice(0x21, record.u8(0x20)?)?.data());
    Ok(Entry {
        name: name.trim_end_matches(";1").to_uppercase(),
        sector: record.u32(2)? as u64,
        size: record.u32(0xA)?,
        record: record.span().offset as u64,
        is_folder: record.u8(0x19)? & 2 != 0,
    })
}

/// Lists as much of a folder as can be read, without its entries for itself and its parent.
fn list(image: &Image, folder: &Entry) -> Vec<Entry> {
    let size = folder.size.min(DIRECTORY_SECTORS * SECTOR as usize);
    let mut entries = Vec::new();
    let records = image.read(folder.sector * SECTOR, size).unwrap_or_default();
    for (number, sector) in (folder.sector..).zip(records.chunks(SECTOR as usize)) {
        let mut at = 0;
        while let Some(&length @ 1..) = sector.get(at) {
            let found = entry(Bytes::new(LumpId::Header, &sector[at..]));
            entries.extend(found.map(|entry| Entry { record: number * SECTOR + at as u64, ..entry }));
            at += usize::from(length);
        }
    }
    entries.retain(|entry| entry.name != "\0" && entry.name != "\x01");
    entries
}

pub fn boot(image: &Image, volume: Option<&Volume>) -> Option<Boot> {
    let listed = volume.and_then(|volume| volume.root.iter().find(|file| file.name == "SYSTEM.CNF"));
    // Without a readable directory, these are where RAC1 and the sequels keep the file.
    let usual = [289, 1000].map(|sector| (sector, SECTOR as usize));
    let mut files = listed.map(|file| (file.sector, file.size.min(LONGEST_BOOT_FILE))).into_iter().chain(usual);
    files.find_map(|(sector, size)| parse(&encoding_rs::UTF_8.decode(&image.read(sector * SECTOR, size).ok()?).0))
}

fn parse(text: &str) -> Option<Boot> {
    let value = |key: &str| {
        text.split(['\r', '\n', '\0'])
            .filter_map(|line| line.split_once('='))
            .find(|(name, _)| name.trim().eq_ignore_ascii_case(key))
            .map(|(_, value)| value.trim())
    };
    // These reach terminals and file names, so nothing but a serial's own characters may pass.
    let plain =
        |text: &str| text.chars().filter(|c| c.is_ascii_alphanumeric() || "._-".contains(*c)).take(32).collect();
    let executable = value("BOOT2")?.rsplit(['\\', '/', ':']).next()?.split(';').next()?;
    let serial: String = plain(executable);
    // Mods leave the mode out. The third letter of a serial is its region.
    let is_european = serial.get(2..3).is_some_and(|region| region.eq_ignore_ascii_case("E"));
    let is_pal = value("VMODE").map_or(is_european, |mode| mode.to_ascii_uppercase().starts_with("PAL"));
    Some(Boot { serial, version: plain(value("VER").unwrap_or_default()), is_pal })
}

impl Boot {
    /// Whether it is the demo disc, or another that racview's own tools made.
    pub fn is_generated(&self) -> bool {
        self.serial.starts_with("DEMO_")
    }
    /// The serial's letters and digits, which is how serials are compared: `SCUS97199`.
    pub fn catalogue_number(&self) -> String {
        self.serial.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_uppercase()
    }
}
