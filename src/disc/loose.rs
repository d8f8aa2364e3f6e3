//! Files taken out of a disc: a level file, a bare container of level data, a class.

use anyhow::{Result, bail};

use super::header::{self, Extent, LevelHeader};
use super::image::Image;
use super::{ClassKind, Hints, Source};
use crate::Game;
use crate::base::limits;
use crate::format::bytes::{Bytes, LumpId};
use crate::format::core_index::{self, CoreIndex};
use crate::format::gameplay::Section;
use crate::format::{moby, shrub, sky, tie, wad};

const LARGEST_CLASS: u64 = 32 << 20;

/// The level whose file starts at `base`, if its header could be one. RAC3 stands for RAC2 too, which shares its form.
pub fn level_file(image: &Image, base: u64) -> Option<(Game, LevelHeader)> {
    let bytes = image.read(base, header::RAC4.size).ok()?;
    let bytes = Bytes::new(LumpId::Header, &bytes);
    let size = bytes.u32(0).ok()?;
    let game = [header::RAC1_FILE, header::RAC2_LONG, header::RAC2_RAC3, header::RAC4]
        .iter()
        .position(|form| form.size == size)
        .map(|position| Game::ALL[position])?;
    let level = header::of_size(size)?.read(bytes, base).ok()?;
    level.data.is_some_and(|data| data.offset > base).then_some((game, level))
}

/// A small first word also opens many class files, so this is the test that settles it.
pub fn has_core_data(image: &Image, game: Game, level: &LevelHeader) -> bool {
    level.data.is_some_and(|data| stream_in(image, data.offset, game.pick(header::CORE_DATA)).is_some())
}

/// The lump whose range is at `at` in the container at `base`, if it is a compressed stream.
fn stream_in(image: &Image, base: u64, at: usize) -> Option<Extent> {
    let lump = lump_in(image, base, at)?;
    wad::stream_size(&image.read(lump.offset, wad::HEADER_SIZE).ok()?).map(|_| lump)
}

fn lump_in(image: &Image, base: u64, at: usize) -> Option<Extent> {
    let range = image.read(base + at as u64, 8).ok()?;
    Extent::read(Bytes::new(LumpId::Header, &range), 0, base, 1).ok()?
}

/// The game of a container that has no level header, as custom maps are. RAC3 stands for RAC2 too.
pub fn container_game(image: &Image, hint: Option<Game>) -> Option<Game> {
    let core_data = |game: Game| stream_in(image, 0, game.pick(header::CORE_DATA));
    let index_agrees = |game: Game| {
        let index = lump_in(image, 0, game.pick(header::CORE_INDEX))?;
        let index = image.read(index.offset, core_index::header::LAYOUT.size(game)).ok()?;
        let header = CoreIndex::read(game, Bytes::new(LumpId::CoreIndex, &index)).ok()?.header;
        Some(u64::from(header.get(core_index::header::COMPRESSED_SIZE)) == core_data(game)?.len)
    };
    // Where RAC4 has these two ranges, RAC1 has padding or its first lump.
    let is_rac4 =
        [header::RAC4_ART_INSTANCES, header::RAC4_GAMEPLAY].iter().any(|&at| stream_in(image, 0, at).is_some());
    let candidates = [Game::Rac3, if is_rac4 { Game::Rac4 } else { Game::Rac1 }];
    let told = candidates.into_iter().find(|&game| index_agrees(game) == Some(true));
    told.or(hint.filter(|&game| core_data(game).is_some()))
}

/// A class has no magic number, so the tests run from the strictest to the loosest.
pub fn class(image: &Image, hints: Hints) -> Result<Option<(Game, ClassKind)>> {
    if !(1..=LARGEST_CLASS).contains(&image.size()) {
        return Ok(None);
    }
    let file = image.read(0, limits::as_length(image.size()))?;
    let class = Bytes::new(LumpId::ClassFile, &file);
    let tests = [
        (ClassKind::Shrub, shrub::recognise(class).then_some(Game::Rac4)),
        (ClassKind::Tie, tie::recognise(class)),
        (ClassKind::Moby, moby::recognise(class)),
    ];
    // A moby with no mesh has so little to go by that other files pass for one.
    let certain =
        tests.iter().find(|(kind, game)| game.is_some() && (*kind != ClassKind::Moby || moby::has_mesh(class)));
    if let Some(((kind, _), wanted)) = certain.zip(hints.kind).filter(|((kind, _), wanted)| kind != wanted) {
        bail!("it holds a {kind}, not a {wanted}. Leave out --kind");
    }
    let found = tests.into_iter().find(|&(kind, game)| hints.kind.map_or(game.is_some(), |wanted| wanted == kind));
    Ok(found.map(|(kind, game)| (hints.game.or(game).unwrap_or(Game::Rac4), kind)))
}

impl Source {
    /// Nothing in a header or a container separates these two games, so the first level's contents must.
    pub(super) fn rac2_or_rac3(&self, hint: Option<Game>) -> Game {
        let number = self.levels[0].number;
        let lumps = |ids: &[LumpId]| self.read_some_lumps(number, None, |id| ids.contains(&id)).ok();
        let by_particles = || {
            let lumps = lumps(&[LumpId::CoreIndex])?;
            let core = CoreIndex::read(Game::Rac3, lumps.bytes(LumpId::CoreIndex)).ok()?;
            one_of(core.block(core_index::header::PARTICLE_DEFINITIONS, core.bytes).ok()??.u32(0).ok()?, 0x6F, 0x81)
        };
        let by_help = || {
            let lumps = lumps(&[LumpId::Gameplay])?;
            let help = lumps.gameplay().section(Section::EnglishHelp).ok()??;
            let messages = help.array::<[u32; 4]>(8, help.u32(0).ok()?).ok()?;
            let size = 16 * messages.len();
            one_of(messages.map(|[text, ..]| text as usize).filter(|&text| text != 0).min()?, 8 + size, size)
        };
        let by_sky = || {
            let lumps = lumps(&[LumpId::CoreIndex, LumpId::CoreData])?;
            let core = CoreIndex::read(Game::Rac3, lumps.bytes(LumpId::CoreIndex)).ok()?;
            let block = core.block(core_index::header::SKY, lumps.bytes(LumpId::CoreData)).ok()??;
            let flags = sky::Sky::read(Game::Rac3, block).and_then(|sky| sky.shell_flags()).ok()?;
            flags.into_iter().map(|flags| if flags == 0 { Game::Rac2 } else { Game::Rac3 }).max()
        };
        let by_number = || match number {
            // A custom map with no number of its own is given 0.
            0 | 15 | 25 if !self.is_custom_map() => Some(Game::Rac2),
            21 | 27..=29 | 31.. => Some(Game::Rac3),
            _ => None,
        };
        // A sky without flags is the weakest sign, so the number comes before it. Only RAC3 has custom maps.
        let told = || {
            by_particles()
                .or_else(by_help)
                .or_else(by_number)
                .or_else(|| if self.is_custom_map() { None } else { by_sky() })
        };
        hint.filter(|game| [Game::Rac2, Game::Rac3].contains(game)).or_else(told).unwrap_or(Game::Rac3)
    }
}

fn one_of(value: usize, rac2: usize, rac3: usize) -> Option<Game> {
    [(rac2, Game::Rac2), (rac3, Game::Rac3)].into_iter().find(|(sign, _)| *sign == value).map(|(_, game)| game)
}
