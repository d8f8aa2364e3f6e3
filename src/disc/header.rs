//! Level headers, and the container of lumps that they point to. What differs between the forms is in the tables here.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::image::SECTOR;
use crate::format::bytes::Bytes;

pub const CHUNKS: usize = 3;
pub const MISSIONS: usize = 128;

/// A run of bytes in an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extent {
    pub offset: u64,
    pub len: u64,
}

impl Extent {
    /// Reads an offset and a length, both in `unit` bytes, the offset counted from `base`. An empty one is `None`.
    pub fn read(bytes: Bytes, at: usize, base: u64, unit: u64) -> Result<Option<Self>> {
        let [offset, len] = bytes.get::<[i32; 2]>(at)?;
        Ok((offset >= 0 && len > 0).then(|| Self { offset: base + offset as u64 * unit, len: len as u64 * unit }))
    }

    pub fn end(self) -> u64 {
        self.offset + self.len
    }
}

/// Where one form of level header keeps its fields. Each is a range of sectors, or the first of a row of them.
#[derive(Debug)]
pub struct HeaderForm {
    pub size: usize,
    pub number: usize,
    pub data: usize,
    pub gameplay: usize,
    pub pal_gameplay: Option<usize>,
    pub art_instances: Option<usize>,
    /// The spare copy of the occlusion mappings.
    pub mappings: Option<usize>,
    pub chunks: Option<usize>,
    pub mission_instances: Option<usize>,
    pub missions: Option<usize>,
}

pub const RAC2_RAC3: HeaderForm = HeaderForm {
    size: 0x60,
    number: 8,
    data: 0x10,
    gameplay: 0x20,
    pal_gameplay: None,
    art_instances: None,
    mappings: Some(0x28),
    chunks: Some(0x30),
    mission_instances: None,
    missions: None,
};
/// On the disc. Its sectors are absolute, and its size is its second word.
pub const RAC1: HeaderForm = HeaderForm {
    size: 0x2434,
    number: 0,
    data: 0x08,
    gameplay: 0x10,
    pal_gameplay: Some(0x18),
    mappings: Some(0x20),
    chunks: None,
    ..RAC2_RAC3
};
/// What Wrench puts before a RAC1 level that it extracts.
pub const RAC1_FILE: HeaderForm =
    HeaderForm { size: 0x30, gameplay: 0x18, pal_gameplay: Some(0x20), chunks: None, ..RAC2_RAC3 };
pub const RAC2_LONG: HeaderForm = HeaderForm {
    size: 0x68,
    data: 0x0C,
    gameplay: 0x1C,
    pal_gameplay: Some(0x24),
    mappings: Some(0x2C),
    chunks: Some(0x34),
    ..RAC2_RAC3
};
pub const RAC4: HeaderForm = HeaderForm {
    size: 0xC68,
    data: 0x18,
    gameplay: 0x58,
    art_instances: Some(0xC60),
    mappings: None,
    chunks: Some(0x28),
    mission_instances: Some(0x60),
    missions: Some(0x460),
    ..RAC2_RAC3
};

/// The form whose first word is `size`.
pub fn of_size(size: usize) -> Option<&'static HeaderForm> {
    [&RAC1_FILE, &RAC2_RAC3, &RAC2_LONG, &RAC4].into_iter().find(|form| form.size == size)
}

// Where the level data container keeps the byte range of each lump, by game.
pub const CONTAINER_SIZE: [usize; 4] = [0x58, 0x58, 0x58, 0x70];
pub const CORE_INDEX: [usize; 4] = [0x10, 0x08, 0x08, 0x10];
pub const GS_RAM: [usize; 4] = [0x18, 0x10, 0x10, 0x18];
pub const CORE_DATA: [usize; 4] = [0x50, 0x48, 0x48, 0x50];
pub const OVERLAY: [usize; 4] = [0x00, 0x00, 0x00, 0x08];
pub const RAC4_ART_INSTANCES: usize = 0x58;
pub const RAC4_GAMEPLAY: usize = 0x60;

/// Where the parts of one level are in its image.
#[derive(Clone, Debug, Default)]
pub struct LevelHeader {
    pub number: u32,
    /// The start of the level file.
    pub base: u64,
    /// Where this header is, and its form. A custom map has no header.
    pub at: u64,
    pub form: Option<&'static HeaderForm>,
    /// Where the level table of a sequel's disc lists it.
    pub pair: Option<u64>,
    pub mappings: Option<Extent>,
    pub data: Option<Extent>,
    pub gameplay: Option<Extent>,
    pub pal_gameplay: Option<Extent>,
    pub art_instances: Option<Extent>,
    pub chunks: Vec<Option<Extent>>,
    pub mission_instances: Vec<Option<Extent>>,
    pub missions: Vec<Option<Extent>>,
}

impl LevelHeader {
    /// Every range that is read.
    pub fn extents(&self) -> impl Iterator<Item = Extent> {
        let single = [&self.data, &self.gameplay, &self.pal_gameplay, &self.art_instances];
        single.into_iter().chain(&self.chunks).chain(&self.mission_instances).chain(&self.missions).flatten().copied()
    }
}

impl HeaderForm {
    pub fn read(&'static self, header: Bytes, base: u64) -> Result<LevelHeader> {
        let one = |at: Option<usize>| at.map_or(Ok(None), |at| Extent::read(header, at, base, SECTOR));
        let row = |first: Option<usize>, count| {
            first.into_iter().flat_map(|first| (0..count).map(move |i| one(Some(first + 8 * i)))).collect::<Result<_>>()
        };
        Ok(LevelHeader {
            number: header.get(self.number)?,
            base,
            at: base,
            form: Some(self),
            pair: None,
            mappings: one(self.mappings)?,
            data: one(Some(self.data))?,
            gameplay: one(Some(self.gameplay))?,
            pal_gameplay: one(self.pal_gameplay)?,
            art_instances: one(self.art_instances)?,
            chunks: row(self.chunks, CHUNKS)?,
            mission_instances: row(self.mission_instances, MISSIONS)?,
            missions: row(self.missions, MISSIONS)?,
        })
    }
}
