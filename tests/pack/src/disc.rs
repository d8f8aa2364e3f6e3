//! A disc image: the table of contents and the levels that it lists.

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::iso;
use super::lumps::{Lumps, SECTOR};
use racview::Game;
use racview::internal::disc::header::{self, HeaderForm};
use racview::internal::disc::image::Image;
use racview::internal::disc::{Source, toc};
use racview::internal::format::write::out::Out;

/// The sizes of each sequel's global headers, which put the level table where retail has it.
const GLOBAL_HEADERS: [&[usize]; 4] = [
    &[],
    &[0x328, 0x40, 0x1870, 0xA48, 0x1800, 0xBA8, 0x170, 0x3C8, 0xF8],
    &[0x648, 0x48, 0xBF0, 0xC30, 0x398, 0x2340, 0x2AB0, 0x3C8],
    &[0x648, 0x50, 0x2A8, 0x68, 0x68, 0x228, 0xA870, 0xF88],
];
const AUDIO_HEADER: [usize; 4] = [0, 0x1018, 0x1818, 0x2A0];
const SCENE_HEADER: [usize; 4] = [0, 0x137C, 0x26F0, 0x26F0];

pub struct Disc {
    pub game: Game,
    /// The name of its executable.
    pub serial: String,
    pub is_pal: bool,
    /// RAC2: level headers of 0x68 bytes.
    pub long_headers: bool,
    /// In the order of their slots.
    pub levels: Vec<Lumps>,
}

impl Disc {
    /// With the game's North American serial.
    pub fn new(game: Game, levels: Vec<Lumps>) -> Self {
        let serial = game.pick(["SCUS_971.99", "SCUS_972.68", "SCUS_973.53", "SCUS_974.65"]).to_owned();
        Self { game, serial, is_pal: false, long_headers: false, levels }
    }

    /// An ISO image.
    pub fn image(&self) -> Result<Vec<u8>> {
        let game = self.game;
        ensure!(self.levels.iter().all(|level| level.game == game), "a level was written for another game");
        ensure!(self.levels.len() <= game.pick([19, 100, 100, 100]), "the table of contents has too few slots");
        let rac2 = if self.long_headers { &header::RAC2_LONG } else { &header::RAC2_RAC3 };
        let form = game.pick([&header::RAC1, rac2, &header::RAC2_RAC3, &header::RAC4]);
        let files: Vec<_> = self.levels.par_iter().map(|level| level.file_with(form)).collect::<Result<_>>()?;
        let mut image = if game == Game::Rac1 { rac1_contents(files) } else { sequel_contents(game, form, files) };
        let mode = if self.is_pal { "PAL" } else { "NTSC" };
        let boot = format!("BOOT2 = cdrom0:\\{};1\r\nVER = 1.00\r\nVMODE = {mode}\r\n", self.serial);
        iso::write_file_system(&mut image, game.pick([289, 1000, 1000, 1000]), &boot, &self.serial, game);
        Ok(image.0)
    }

    pub fn open(&self) -> Result<Source> {
        Source::from_image(Image::from_bytes(self.image()?), Default::default())
    }
}

fn add(image: &mut Out, bytes: &[u8]) -> u32 {
    image.block(SECTOR, bytes) / SECTOR as u32
}

fn rac1_contents(files: Vec<Vec<u8>>) -> Out {
    let table = toc::RAC1_SECTOR as usize * SECTOR;
    let mut image = Out::zeroed(table + toc::RAC1_SIZE);
    image.set(table, [1, toc::RAC1_SIZE as u32]);
    for (slot, file) in files.iter().enumerate() {
        let sector = add(&mut image, file);
        image.set(table + toc::RAC1_LEVEL_TABLE + 8 * slot, [sector, 1]);
        // The header's four ranges are absolute.
        for at in (header::RAC1.data..).step_by(8).take(4) {
            let [first, count] = bytemuck::pod_read_unaligned::<[u32; 2]>(&file[at..at + 8]);
            if count > 0 {
                image.set(sector as usize * SECTOR + at, sector + first);
            }
        }
    }
    image.align(SECTOR);
    image
}

/// Global, audio and scene files are headers that list nothing.
fn sequel_contents(game: Game, form: &HeaderForm, files: Vec<Vec<u8>>) -> Out {
    let blank = |size: usize| [(size as u32).to_le_bytes().to_vec(), vec![0; size - 4]].concat();
    let mut image = Out::zeroed(toc::SEQUEL_SECTOR as usize * SECTOR);
    // Each header in the table of contents, its file, and the pair that lists it.
    let mut listed = Vec::new();
    for &size in game.pick(GLOBAL_HEADERS) {
        listed.push((image.block(4, &blank(size)), blank(size), None));
    }
    let table = image.block(4, &[[0u64; 3]; 100]) as usize;
    for (slot, level) in files.into_iter().enumerate() {
        let (audio, scene) = (game.pick(AUDIO_HEADER), game.pick(SCENE_HEADER));
        let mut entry = [(audio, blank(audio)), (form.size, level), (scene, blank(scene))];
        if game == Game::Rac2 {
            entry.swap(0, 1);
        }
        for (pair, (size, file)) in entry.into_iter().enumerate() {
            listed.push((image.block(SECTOR, &file[..size]), file, Some(table + 24 * slot + 8 * pair)));
        }
    }
    for (header, file, pair) in listed {
        let sector = add(&mut image, &file);
        image.set(header as usize + 4, sector);
        if let Some(pair) = pair {
            image.set(pair, [header / SECTOR as u32, file.len().div_ceil(SECTOR) as u32]);
        }
    }
    image.align(SECTOR);
    image
}
