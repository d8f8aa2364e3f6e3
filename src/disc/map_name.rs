//! Which files make up a Horizon custom map, by their names.

use crate::Game;

/// What follows the base name in the files that the games' loaders and the map editor know.
const ENDINGS: [&str; 13] = [
    "wad", "world", "version", "sound", "bg", "map", "thumb", "code", "chunk0", "chunk1", "chunk2", "dzo.glb",
    "dzo.json",
];

/// What a map's files are called.
#[derive(Clone, Debug)]
pub struct MapName {
    /// The container's own name, with any folders that it has in a zip.
    pub container: String,
    pub game: Game,
    /// Whether the gameplay file is `NAME.2.wad` beside `NAME.0.wad`, as the map editor has it while it works.
    pub has_numbered_world: bool,
}

/// A file that a map may have.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// What it ends in in a finished map, such as `world` or `pal.wad`.
    pub ending: String,
    pub name: String,
}

/// A container's name without its extension, and without `.gz`. It may hold other dots, as `arena_v1.0` does.
pub(super) fn stem(name: &[u8]) -> &[u8] {
    let name = without_suffix(name, b".gz").unwrap_or(name);
    match name.iter().rposition(|&byte| byte == b'.' || byte == b'/') {
        Some(dot @ 1..) if name[dot] == b'.' => &name[..dot],
        _ => name,
    }
}

/// Takes off a suffix in any letter case.
pub(super) fn without_suffix<'a>(name: &'a [u8], suffix: &[u8]) -> Option<&'a [u8]> {
    let (rest, own) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
    own.eq_ignore_ascii_case(suffix).then_some(rest)
}

impl MapName {
    /// The names of a map that has nothing but its container so far.
    pub fn new(container: &str, game: Game) -> Self {
        Self { container: container.to_owned(), game, has_numbered_world: false }
    }

    fn stem(&self) -> &str {
        &self.container[..stem(self.container.as_bytes()).len()]
    }

    /// Whether it is RAC3's second level, for PAL consoles, which shares some files with the first.
    pub fn is_pal(&self) -> bool {
        without_suffix(self.stem().as_bytes(), b".pal").is_some()
    }

    /// The ending of one of this level's own files: `world` gives `pal.world` if it is the PAL level.
    pub fn own_ending(&self, ending: &str) -> String {
        if self.is_pal() { format!("pal.{ending}") } else { ending.to_owned() }
    }

    /// Every file that the map may have, under the names of a finished map.
    pub fn finished_parts(&self) -> Vec<Part> {
        let stem = self.stem();
        let base = if self.is_pal() { &stem[..stem.len() - ".pal".len()] } else { stem };
        let part = |ending: String| {
            let is_container = ending == self.own_ending("wad");
            let name = if is_container { self.container.clone() } else { format!("{base}.{ending}") };
            Part { ending, name }
        };
        ["", "pal."].iter().flat_map(|region| ENDINGS.map(|ending| part(format!("{region}{ending}")))).collect()
    }

    /// The files that the map editor numbers, if the container is named as the editor names it. Any other map's
    /// `v1.1.wad` and `v1.2.wad` are its other versions.
    pub fn numbered_parts(&self) -> Vec<Part> {
        let Some((base, digit)) = self.stem().rsplit_once('.') else { return Vec::new() };
        let own_name = base.rsplit('/').next().unwrap_or(base).to_ascii_lowercase();
        let is_editors = own_name.strip_prefix("level").is_some_and(|number| number.parse::<u32>().is_ok());
        let numbers: &[(&str, u8)] = match (self.game, digit) {
            (Game::Rac4, "1") if is_editors => &[("sound", 2)],
            (Game::Rac4, _) => &[],
            (_, "0") if is_editors => &[("sound", 1), ("world", 2)],
            (_, "0") if self.has_numbered_world => &[("world", 2)],
            _ => &[],
        };
        let part =
            |&(ending, number): &(&str, u8)| Part { ending: ending.to_owned(), name: format!("{base}.{number}.wad") };
        numbers.iter().map(part).collect()
    }
}
