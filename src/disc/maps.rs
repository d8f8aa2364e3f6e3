//! Horizon custom maps: a bare container of level data, with files of the same base name beside it.

use anyhow::{Result, ensure};

use super::header::{Extent, LevelHeader};
use super::image::Image;
use super::map_name::{MapName, stem, without_suffix};
use super::{Content, Hints, LevelEntry, Source, loose};
use crate::Game;
use crate::format::wad;

/// Finds a file beside a map's container. If none has that very name, one in another letter case will do.
pub type Beside<'a> = &'a mut dyn FnMut(&[u8]) -> Option<Image>;

/// The files of a custom map.
pub struct Map {
    container: Image,
    /// RAC3's gameplay file.
    world: Option<Image>,
    number: u32,
    name: String,
    pub files: MapName,
}

impl Map {
    /// Gives `None` if the file is no map's container. Its `file_name` need not be UTF-8.
    pub fn recognise(container: &Image, file_name: &[u8], beside: Beside, hints: Hints) -> Option<Self> {
        let game = loose::container_game(container, hints.game)?;
        let mut files = MapName::new(&String::from_utf8_lossy(file_name), game);
        let stem = stem(file_name);
        let mut find = |stem: &[u8], ending: &[u8]| beside(&[stem, ending].concat());
        let mut world = if game == Game::Rac4 { None } else { find(stem, b".world") };
        if game != Game::Rac4 && world.is_none() {
            // The map editor numbers a level's parts. But `v1.2.wad` can also be a later version of `v1.0.wad`.
            let numbered = without_suffix(stem, b".0").and_then(|base| find(base, b".2.wad"));
            world = numbered.filter(|file| file.starts_with(wad::MAGIC));
            files.has_numbered_world = world.is_some();
        }
        let version = find(stem, b".version").or_else(|| find(without_suffix(stem, b".pal")?, b".version"));
        let version = version.and_then(|file| file.read(0, 0x30).ok()).unwrap_or_default();

        let base_level = version.get(4..).and_then(<[u8]>::first_chunk).map(|&word| u32::from_le_bytes(word));
        let in_name = || {
            let stem = stem.to_ascii_lowercase();
            let digits = stem.strip_prefix(b"level")?.split(|byte| !byte.is_ascii_digit()).next()?;
            str::from_utf8(digits).ok()?.parse().ok()
        };
        let title = version.get(0x10..).and_then(|text| text.split(|&byte| byte == 0).next());
        let name = title.into_iter().chain([stem]).map(printable).find(|name| !name.is_empty());
        Some(Self {
            container: container.clone(),
            world,
            files,
            number: base_level.or_else(in_name).filter(|&number| number < 1000).unwrap_or(0),
            name: name.unwrap_or_else(|| "Custom map".to_owned()),
        })
    }
}

/// The games' texts hold colour codes, which a terminal must not get.
fn printable(text: &[u8]) -> String {
    let text = String::from_utf8_lossy(text).replace(|c: char| c.is_control() || c == char::REPLACEMENT_CHARACTER, "");
    text.trim().chars().take(64).collect()
}

/// The name of the container that goes with one of a map's other files.
pub fn container_name(file_name: &[u8]) -> Option<Vec<u8>> {
    let endings: [(&[u8], &[u8]); 3] = [(b".world", b".wad"), (b".version", b".wad"), (b".2.wad", b".0.wad")];
    endings.into_iter().find_map(|(ending, wanted)| Some([without_suffix(file_name, ending)?, wanted].concat()))
}

impl Source {
    /// A map with no name or number, from its container and any gameplay file.
    pub(crate) fn from_map_parts(game: Game, parts: Vec<Vec<u8>>) -> Self {
        let mut parts = parts.into_iter().map(Image::from_bytes);
        let container = parts.next().unwrap_or(Image::from_bytes(Vec::new()));
        let map = Map { container, world: parts.next(), number: 0, name: String::new(), files: MapName::new("", game) };
        Self::joining(game, vec![map])
    }

    /// One level for each map. Maps built on the same level take the next free numbers.
    pub(super) fn from_maps(mut maps: Vec<Map>, hints: Hints) -> Result<Self> {
        if maps.iter().any(|map| Some(map.files.game) == hints.game) {
            maps.retain(|map| Some(map.files.game) == hints.game);
        }
        let game = maps[0].files.game;
        ensure!(
            maps.iter().all(|map| map.files.game == game),
            "it holds maps for two games. Choose with --game rac3 or --game rac4, or unpack it and open one .wad file"
        );
        maps.sort_by(|a, b| (a.number, &a.name).cmp(&(b.number, &b.name)));
        let mut source = Self::joining(game, maps);
        if game == Game::Rac3 {
            source.game = source.rac2_or_rac3(hints.game);
        }
        Ok(source.with_losses_marked())
    }

    fn joining(game: Game, maps: Vec<Map>) -> Self {
        let map_names = maps.iter().map(|map| map.files.clone()).collect();
        let (mut parts, mut levels, mut end) = (Vec::new(), Vec::<LevelEntry>::new(), 0);
        for map in maps {
            let mut add = |part: Image| {
                let extent = Extent { offset: end, len: part.size() };
                end = extent.end();
                parts.push(part);
                extent
            };
            let (data, gameplay) = (add(map.container), map.world.map(add));
            let number = levels.last().map_or(map.number, |last| map.number.max(last.number + 1));
            let header = LevelHeader { number, base: data.offset, data: Some(data), gameplay, ..Default::default() };
            levels.push(LevelEntry {
                number,
                name: map.name,
                unavailable: None,
                content: Content::Level(header.into()),
            });
        }
        Self { map_names, ..Self::new(Image::joined(parts), game, levels) }
    }
}
