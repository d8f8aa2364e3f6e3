//! A level's lumps become a level data container, and a level file.

use anyhow::{Result, ensure};

use racview::Game;
use racview::internal::disc::header::{self, HeaderForm, MISSIONS};
use racview::internal::format::bytes::QW;
use racview::internal::format::core_index;
use racview::internal::format::write::out::Out;
use racview::internal::format::write::wad;

pub(super) const SECTOR: usize = racview::internal::disc::image::SECTOR as usize;
const ABSENT: [i32; 2] = [-1, 0];

#[derive(Clone, Debug, Default)]
pub struct Chunk {
    pub terrain: Vec<u8>,
    pub collision: Vec<u8>,
}

#[derive(Clone, Debug, Default)]
pub struct MissionFiles {
    pub number: u8,
    pub instances: Vec<u8>,
    pub classes: Vec<u8>,
}

/// Nothing here is compressed yet, so a test can change any byte. An empty lump is left out.
#[derive(Clone, Debug)]
pub struct Lumps {
    pub game: Game,
    pub number: u32,
    pub core_index: Vec<u8>,
    pub core_data: Vec<u8>,
    pub gs_ram: Vec<u8>,
    pub overlay: Vec<u8>,
    pub gameplay: Vec<u8>,
    pub art_instances: Vec<u8>,
    /// The copy that RAC1 to RAC3 keep beside the gameplay file.
    pub mappings: Vec<u8>,
    /// None for a level of one chunk. Chunk 0 repeats the core's.
    pub chunks: Vec<Chunk>,
    pub missions: Vec<MissionFiles>,
}

fn compress(lump: &[u8]) -> Vec<u8> {
    if lump.is_empty() { Vec::new() } else { wad::compress(lump) }
}

/// Adds a lump to a container, and gives its range in bytes.
fn add_bytes(container: &mut Out, lump: &[u8]) -> [i32; 2] {
    if lump.is_empty() { ABSENT } else { [container.block(0x40, lump) as i32, lump.len() as i32] }
}

/// Adds a lump to a file, and puts its range of sectors in the header.
fn add_sectors(file: &mut Out, range_at: Option<usize>, lump: &[u8]) {
    if let Some(at) = range_at
        && !lump.is_empty()
    {
        let first = file.block(SECTOR, lump) as usize / SECTOR;
        file.set(at, [first as u32, lump.len().div_ceil(SECTOR) as u32]);
    }
}

impl Lumps {
    /// The bare level data container, as custom maps have it.
    pub fn container(&self) -> Vec<u8> {
        let (game, data) = (self.game, compress(&self.core_data));
        let mut index = Out(self.core_index.clone());
        let sizes =
            [(core_index::header::COMPRESSED_SIZE, &data), (core_index::header::DECOMPRESSED_SIZE, &self.core_data)];
        for (field, bytes) in sizes {
            if let Some(at) = field.offset(game).filter(|at| at + 4 <= index.len()) {
                index.set(at, bytes.len() as u32);
            }
        }
        let mut lumps = vec![
            (game.pick(header::OVERLAY), self.overlay.clone()),
            (game.pick(header::CORE_INDEX), index.0),
            (game.pick(header::GS_RAM), self.gs_ram.clone()),
            (game.pick(header::CORE_DATA), data),
        ];
        if game == Game::Rac4 {
            lumps.push((header::RAC4_ART_INSTANCES, compress(&self.art_instances)));
            lumps.push((header::RAC4_GAMEPLAY, compress(&self.gameplay)));
        }
        let mut container = Out::default();
        container.extend(vec![ABSENT; game.pick(header::CONTAINER_SIZE) / 8]);
        for (at, lump) in lumps {
            let range = add_bytes(&mut container, &lump);
            container.set(at, range);
        }
        container.0
    }

    /// A level file with the game's usual header. RAC1 has no such files, and gets the header that tools give it.
    pub fn file(&self) -> Result<Vec<u8>> {
        self.file_with(self.game.pick([&header::RAC1_FILE, &header::RAC2_RAC3, &header::RAC2_RAC3, &header::RAC4]))
    }

    /// Ranges count from the file's start.
    pub fn file_with(&self, form: &HeaderForm) -> Result<Vec<u8>> {
        let mut file = Out::zeroed(form.size);
        file.set(if form.number == 0 { 4 } else { 0 }, form.size as u32);
        file.set(form.number, self.number);
        let gameplay = compress(&self.gameplay);
        add_sectors(&mut file, Some(form.data), &self.container());
        add_sectors(&mut file, Some(form.gameplay), &gameplay);
        add_sectors(&mut file, form.pal_gameplay, &gameplay);
        add_sectors(&mut file, form.art_instances, &compress(&self.art_instances));
        let after_gameplay = form.pal_gameplay.unwrap_or(form.gameplay) + 8;
        if self.game != Game::Rac4 {
            add_sectors(&mut file, Some(after_gameplay), &self.mappings);
        }
        ensure!(self.chunks.len() <= header::CHUNKS, "it has more than three chunks");
        for (number, chunk) in self.chunks.iter().enumerate() {
            let mut range = Out::zeroed(QW);
            let offsets = [&chunk.terrain, &chunk.collision].map(|block| add_bytes(&mut range, &compress(block))[0]);
            range.set(0, offsets);
            add_sectors(&mut file, form.chunks.map(|first| first + 8 * number), &range.0);
        }
        for mission in &self.missions {
            ensure!(usize::from(mission.number) < MISSIONS, "there is no mission slot {}", mission.number);
            let slot = |first: Option<usize>| first.map(|first| first + 8 * usize::from(mission.number));
            add_sectors(&mut file, slot(form.mission_instances), &mission.instances);
            // These two offsets count from the start of the level file.
            let (start, mut range) = (file.align(SECTOR) as i32, Out::zeroed(QW));
            let files = [&mission.instances, &mission.classes].map(|lump| add_bytes(&mut range, &compress(lump)));
            range.set(0, files.map(|[offset, len]| if len == 0 { ABSENT } else { [start + offset, len] }));
            add_sectors(&mut file, slot(form.missions), &range.0);
        }
        if self.game == Game::Rac4 {
            let largest = |size: fn(&MissionFiles) -> usize| self.missions.iter().map(size).max().unwrap_or(0) as u32;
            file.set(0x10, [largest(|mission| mission.instances.len()), largest(|mission| mission.classes.len())]);
        }
        Ok(file.padded(SECTOR))
    }
}
