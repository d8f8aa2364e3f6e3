//! A file becomes sectors; sectors become a game, a list of levels and each level's lumps.

pub mod header;
pub mod image;
mod iso;
pub mod lumps;
mod names;
pub mod toc;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::Game;
use crate::format::bytes::{Bytes, LumpId};
use crate::format::{moby, shrub, tie};
use crate::progress::Progress;
use header::LevelHeader;
use image::Image;
pub use iso::Boot;

/// The word that stands for the built-in demo wherever a path is expected.
pub const DEMO: &str = "demo";
const DEMO_IMAGE: &[u8] = include_bytes!("../../assets/demo.iso.gz");

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum ClassKind {
    Tie,
    Shrub,
    Moby,
}

/// What the user knows about a file whose bytes cannot tell.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hints {
    pub game: Option<Game>,
    pub kind: Option<ClassKind>,
}

/// One level in the list of a [`Source`].
#[derive(Clone, Debug)]
#[non_exhaustive]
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

/// An open disc image, level file or class file. It is read in place and never written to.
pub struct Source {
    image: Image,
    files: Vec<PathBuf>,
    game: Game,
    boot: Option<Boot>,
    levels: Vec<LevelEntry>,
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

    #[doc(hidden)]
    pub fn open_with(path: &Path, hints: Hints, progress: &Progress) -> Result<Self> {
        if path == Path::new(DEMO) {
            return Self::from_image(Image::from_gzip(DEMO_IMAGE)?, hints);
        }
        let open = || Self::from_image(Image::open(path, progress)?, hints);
        let source = open().with_context(|| format!("cannot open {}", path.display()))?;
        Ok(Self { files: vec![path.to_owned()], ..source })
    }

    #[doc(hidden)]
    pub fn from_image(image: Image, hints: Hints) -> Result<Self> {
        let boot = iso::boot(&image);
        let entry = |number, name, content| LevelEntry { number, name, unavailable: None, content };
        let (game, levels) = if let Some((game, headers)) = toc::read(&image)? {
            let levels = headers.into_iter().map(|header| {
                entry(header.number, names::level_name(game, header.number), Content::Level(header.into()))
            });
            (game, levels.collect())
        } else if let Some(boot) = boot {
            bail!("it is the disc of another PS2 game ({}). racview reads the four Ratchet & Clank games", boot.serial);
        } else if let Some((game, kind)) = recognise_class(&image, hints)? {
            (game, vec![entry(0, format!("Loose {kind} class"), Content::Class(kind))])
        } else {
            bail!("it is not a disc image, a level file or a class file. Open an image of your disc, such as an ISO");
        };
        Ok(Self { image, files: Vec::new(), game, boot, levels })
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
    #[doc(hidden)]
    pub fn identity(&self) -> String {
        let mut hash = crc32fast::Hasher::new();
        for level in &self.levels {
            match &level.content {
                Content::Level(header) => {
                    hash.update(&header.number.to_le_bytes());
                    header.extents().for_each(|extent| hash.update(bytemuck::bytes_of(&[extent.offset, extent.len])));
                }
                Content::Class(_) => hash.update(&self.image.read(0, self.image.size() as usize).unwrap_or_default()),
            }
        }
        format!("{:08x}", hash.finalize())
    }

    #[doc(hidden)]
    pub fn boot(&self) -> Option<&Boot> {
        self.boot.as_ref()
    }

    /// The files being read, which no output may replace. The demo has none.
    #[doc(hidden)]
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The level that a user means by a number, a name or part of a name, or by nothing when there is only one.
    #[doc(hidden)]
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

/// A class has no magic number, so the tests run from the strictest to the loosest.
fn recognise_class(image: &Image, hints: Hints) -> Result<Option<(Game, ClassKind)>> {
    if image.size() > 32 << 20 {
        return Ok(None);
    }
    let file = image.read(0, image.size() as usize)?;
    let class = Bytes::new(LumpId::ClassFile, &file);
    let tests = [
        (ClassKind::Shrub, shrub::recognise(class).then_some(Game::Rac4)),
        (ClassKind::Tie, tie::recognise(class)),
        (ClassKind::Moby, moby::recognise(class)),
    ];
    let found = tests.into_iter().find(|&(kind, game)| hints.kind.map_or(game.is_some(), |wanted| wanted == kind));
    Ok(found.map(|(kind, game)| (hints.game.or(game).unwrap_or(Game::Rac4), kind)))
}
