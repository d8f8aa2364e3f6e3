//! A file becomes sectors; sectors become a game, a list of levels and each level's lumps.

mod archive;
pub mod errands;
mod files;
mod global;
pub mod header;
pub mod image;
pub mod iso;
mod loose;
pub mod lumps;
mod map_name;
mod maps;
mod names;
mod open;
mod refusal;
pub mod toc;
pub mod zip;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use crate::Game;
use crate::base::id::Kind;
use crate::base::limits;
use crate::base::progress::Progress;
use crate::platform::input::Stamp;
use header::LevelHeader;
use image::Image;
pub use iso::Boot;
pub use map_name::{MapName, Part};

/// The word that stands for the built-in demo wherever a path is expected.
pub const DEMO: &str = "demo";

/// The kinds of class that have a mesh, and so can be a file of their own.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumMessage,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ClassKind {
    Tie,
    Shrub,
    Moby,
}

impl From<ClassKind> for Kind {
    fn from(kind: ClassKind) -> Self {
        match kind {
            ClassKind::Tie => Self::Tie,
            ClassKind::Shrub => Self::Shrub,
            ClassKind::Moby => Self::Moby,
        }
    }
}

/// What the user knows about a file whose bytes cannot tell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hints {
    pub game: Option<Game>,
    pub kind: Option<ClassKind>,
}

/// One level in the list of a [`Source`].
#[derive(Clone, Debug)]
#[non_exhaustive]
#[warn(missing_docs)]
pub struct LevelEntry {
    /// The game's own number for the level. Numbers can have gaps.
    pub number: u32,
    /// Its name, or "Level 7" where none is known.
    pub name: String,
    /// Why the level cannot be loaded, if that is already known.
    pub unavailable: Option<String>,
    pub(crate) content: Content,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Level(Box<LevelHeader>),
    Class(ClassKind),
}

/// An open disc image, level file, custom map or class file. It is never written to.
pub struct Source {
    image: Image,
    opened_as: errands::OpenFile,
    identity: OnceLock<String>,
    files: Vec<PathBuf>,
    /// How each of those files was when it was opened.
    stamps: Vec<Stamp>,
    game: Game,
    boot: Option<Boot>,
    levels: Vec<LevelEntry>,
    is_disc: bool,
    is_demo: bool,
    is_rebuilt: bool,
    /// For each level of a custom map, what its files are called.
    map_names: Vec<MapName>,
    /// Why its container's checksum does not vouch for it.
    doubt: Option<&'static str>,
}

impl Source {
    /// Opens a file, recognising it by content.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path.as_ref(), Hints::default(), &Progress::default())
    }

    /// Opens the built-in demo disc.
    pub fn demo() -> Result<Self> {
        Self::open(DEMO)
    }

    fn new(image: Image, game: Game, levels: Vec<LevelEntry>) -> Self {
        Self {
            image,
            opened_as: errands::OpenFile::default(),
            identity: OnceLock::new(),
            files: Vec::new(),
            stamps: Vec::new(),
            game,
            boot: None,
            levels,
            is_disc: false,
            is_demo: false,
            is_rebuilt: false,
            map_names: Vec::new(),
            doubt: None,
        }
    }

    /// Whether it is the built-in demo disc.
    pub fn is_demo(&self) -> bool {
        self.is_demo
    }

    /// The game, as told by the structure of the data.
    pub fn game(&self) -> Game {
        self.game
    }

    /// The name of the disc's executable, such as `SCUS_971.99`. Only a disc has one.
    pub fn serial(&self) -> Option<&str> {
        self.boot.as_ref().map(|boot| boot.serial.as_str())
    }

    /// The levels, by rising number.
    pub fn levels(&self) -> &[LevelEntry] {
        &self.levels
    }

    /// A short hash of the level headers, or of a whole loose file. Every container of one disc gives the same.
    pub fn identity(&self) -> String {
        self.identity.get_or_init(|| self.hash_of_levels()).clone()
    }

    fn hash_of_levels(&self) -> String {
        let mut hash = crc32fast::Hasher::new();
        for level in &self.levels {
            match &level.content {
                Content::Level(header) => {
                    hash.update(&header.number.to_le_bytes());
                    for extent in header.extents() {
                        hash.update(bytemuck::bytes_of(&[extent.offset, extent.len]));
                    }
                }
                Content::Class(_) => {
                    hash.update(&self.image.read(0, limits::as_length(self.image.size())).unwrap_or_default())
                }
            }
        }
        format!("{:08x}", hash.finalize())
    }

    pub fn boot(&self) -> Option<&Boot> {
        self.boot.as_ref()
    }

    /// Bytes of data, not counting any container.
    pub fn size(&self) -> u64 {
        self.image.size()
    }

    pub fn is_disc(&self) -> bool {
        self.is_disc
    }

    pub fn is_custom_map(&self) -> bool {
        !self.map_names.is_empty()
    }

    /// The sectors, out of any container.
    pub(crate) fn image(&self) -> &Image {
        &self.image
    }

    pub(crate) fn header(&self, number: u32) -> Option<&LevelHeader> {
        match &self.levels.iter().find(|level| level.number == number)?.content {
            Content::Level(header) => Some(header),
            Content::Class(_) => None,
        }
    }

    /// What the files of one of a custom map's levels are called.
    pub(crate) fn map_name(&self, number: u32) -> Option<&MapName> {
        self.map_names.get(self.levels.iter().position(|level| level.number == number)?)
    }

    /// How each of the files being read was when it was opened.
    pub(crate) fn stamps(&self) -> &[Stamp] {
        &self.stamps
    }

    /// What a class file holds.
    pub fn class_kind(&self) -> Option<ClassKind> {
        if let Content::Class(kind) = self.levels[0].content { Some(kind) } else { None }
    }

    /// Whether the disc says that a modding tool made it.
    pub fn is_rebuilt(&self) -> bool {
        self.is_rebuilt
    }

    /// The files being read, which no output may replace. The demo has none.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The level that a user means by a number, a name or part of a name, or by nothing when there is only one.
    pub fn find_level(&self, wanted: Option<&str>) -> Result<&LevelEntry> {
        let list = |levels: &[&LevelEntry]| {
            levels.iter().map(|level| format!("{} ({})", level.number, level.name)).collect::<Vec<_>>().join(", ")
        };
        let matching =
            |test: &dyn Fn(&LevelEntry) -> bool| self.levels.iter().filter(|level| test(level)).collect::<Vec<_>>();
        let all = matching(&|_| true);
        let Some(wanted) = wanted.map(|text| text.trim().to_lowercase()) else {
            return if let [only] = all[..] { Ok(only) } else { bail!("choose a level with --level: {}", list(&all)) };
        };
        let mut found = matching(&|level| wanted.parse() == Ok(level.number) || level.name.to_lowercase() == wanted);
        if found.is_empty() && wanted.parse::<i64>().is_err() {
            found = matching(&|level| level.name.to_lowercase().contains(&wanted));
        }
        match found[..] {
            [level] => Ok(level),
            [] => bail!("there is no level \"{wanted}\". The levels are {}", list(&all)),
            _ => bail!("\"{wanted}\" could be level {}. Give its number", list(&found)),
        }
    }
}
