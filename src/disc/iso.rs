//! The little of ISO 9660 that is needed: the root directory, for `SYSTEM.CNF`. Levels are found by sector.
//!
//! General readers check the volume size and the path tables, which rebuilt images get wrong.

use anyhow::Result;

use super::image::{Image, SECTOR};
use crate::format::bytes::{Bytes, LumpId};

/// What `SYSTEM.CNF` says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Boot {
    pub serial: String,
    pub version: String,
    pub is_pal: bool,
}

pub struct RootFile {
    pub name: String,
    pub sector: u64,
}

pub fn root_files(image: &Image) -> Result<Vec<RootFile>> {
    let descriptor = image.read(16 * SECTOR, SECTOR as usize)?;
    anyhow::ensure!(descriptor.starts_with(b"\x01CD001"), "there is no ISO 9660 volume");
    let root = Bytes::new(LumpId::Header, &descriptor).tail(0x9C)?;
    let directory = image.read(root.u32(2)? as u64 * SECTOR, root.u32(0xA)?.min(64 * SECTOR as usize))?;
    let mut files = Vec::new();
    for sector in directory.chunks(SECTOR as usize) {
        let mut record = Bytes::new(LumpId::Header, sector);
        while let Ok(length @ 1..) = record.u8(0) {
            let name = String::from_utf8_lossy(record.slice(0x21, record.u8(0x20)?)?.data());
            files.push(RootFile { name: name.trim_end_matches(";1").to_uppercase(), sector: record.u32(2)? as u64 });
            record = record.tail(length)?;
        }
    }
    Ok(files)
}

pub fn boot(image: &Image) -> Option<Boot> {
    let listed = root_files(image)
        .unwrap_or_default()
        .into_iter()
        .find(|file| file.name == "SYSTEM.CNF")
        .map(|file| file.sector);
    // Without a readable directory, these are where RAC1 and the sequels keep the file.
    listed
        .into_iter()
        .chain([289, 1000])
        .find_map(|sector| parse(&String::from_utf8_lossy(&image.read(sector * SECTOR, 256).ok()?)))
}

fn parse(text: &str) -> Option<Boot> {
    let value = |key: &str| {
        text.split(['\r', '\n', '\0'])
            .filter_map(|line| line.split_once('='))
            .find(|(name, _)| name.trim() == key)
            .map(|(_, value)| value.trim())
    };
    // These reach terminals and file names, so nothing but a serial's own characters may pass.
    let plain =
        |text: &str| text.chars().filter(|c| c.is_ascii_alphanumeric() || "._-".contains(*c)).take(32).collect();
    let executable = value("BOOT2")?.rsplit(['\\', ':']).next()?.split(';').next()?;
    Some(Boot {
        serial: plain(executable),
        version: plain(value("VER").unwrap_or_default()),
        is_pal: value("VMODE") == Some("PAL"),
    })
}
