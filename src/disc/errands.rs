//! Opening and reading a source as errands. A page holds only an outline of a source, and its workers read the file.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::image::Image;
use super::lumps::Lumps;
use super::{Boot, ClassKind, Content, Hints, LevelEntry, Source};
use crate::Game;
use crate::base::progress::Progress;
use crate::platform::errand::{self, Errand};

/// The errand that opens a file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OpenFile {
    pub path: PathBuf,
    pub hints: Hints,
}

/// A source that has just been opened. On the other side of an errand it is an outline, which cannot be read.
#[derive(Serialize, Deserialize)]
pub struct Opened(#[serde(with = "errand::shared")] pub Arc<Source>);

impl Errand for OpenFile {
    type Reply = Opened;

    fn perform(self, progress: &Progress) -> Result<Opened> {
        let source = Arc::new(Source::open_with(&self.path, self.hints, progress)?);
        by_name::keep(&source);
        Ok(Opened(source))
    }
}

/// The errand that reads all that a level is made from.
#[derive(Serialize, Deserialize)]
pub struct ReadLumps {
    #[serde(with = "by_name")]
    pub source: Arc<Source>,
    pub number: u32,
    pub mission: Option<u8>,
}

impl Errand for ReadLumps {
    type Reply = Lumps;

    fn perform(self, _: &Progress) -> Result<Lumps> {
        self.source.read_lumps(self.number, self.mission)
    }
}

/// All that can be asked of a source without reading it.
#[derive(Serialize, Deserialize)]
struct Outline {
    opened_as: OpenFile,
    identity: String,
    files: Vec<PathBuf>,
    game: Game,
    boot: Option<Boot>,
    levels: Vec<LevelOutline>,
    class_kind: Option<ClassKind>,
    is_disc: bool,
    is_demo: bool,
}

#[derive(Serialize, Deserialize)]
struct LevelOutline {
    number: u32,
    name: String,
    unavailable: Option<String>,
}

impl Serialize for Source {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let outline_of = |level: &LevelEntry| LevelOutline {
            number: level.number,
            name: level.name.clone(),
            unavailable: level.unavailable.clone(),
        };
        let outline = Outline {
            opened_as: self.opened_as.clone(),
            identity: self.identity(),
            files: self.files.clone(),
            game: self.game,
            boot: self.boot.clone(),
            levels: self.levels.iter().map(outline_of).collect(),
            class_kind: self.class_kind(),
            is_disc: self.is_disc,
            is_demo: self.is_demo,
        };
        outline.serialize(serializer)
    }
}

impl<'a> Deserialize<'a> for Source {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        let Outline { opened_as, identity, files, game, boot, levels, class_kind, is_disc, is_demo } =
            Outline::deserialize(deserializer)?;
        let entry_of = |LevelOutline { number, name, unavailable }| {
            let content = class_kind.map_or_else(|| Content::Level(Box::default()), Content::Class);
            LevelEntry { number, name, unavailable, content }
        };
        let empty = Self::new(Image::from_bytes(Vec::new()), game, levels.into_iter().map(entry_of).collect());
        Ok(Self { opened_as, identity: OnceLock::from(identity), files, boot, is_disc, is_demo, ..empty })
    }
}

/// For `#[serde(with)]` on the source of an errand. Only its name goes, and the other side opens it again.
pub mod by_name {
    use std::sync::{Arc, Mutex, PoisonError};

    use anyhow::ensure;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    use super::{Errand, OpenFile, Progress, Source};
    use crate::platform::IS_BROWSER;
    use crate::platform::input::Stamp;

    /// A worker keeps the last source open, since opening a CHD or a gzip file takes longer than reading a level.
    static LAST: Mutex<Option<Arc<Source>>> = Mutex::new(None);

    #[derive(Serialize, Deserialize)]
    struct Name {
        opened_as: OpenFile,
        identity: String,
    }

    /// On the desktop an errand is given the source itself, and a kept one would only hold its file open.
    pub(super) fn keep(source: &Arc<Source>) {
        if IS_BROWSER {
            *LAST.lock().unwrap_or_else(PoisonError::into_inner) = Some(source.clone());
        }
    }

    fn open(name: Name) -> anyhow::Result<Arc<Source>> {
        let is_it =
            |kept: &Arc<Source>| kept.opened_as == name.opened_as && !kept.stamps.iter().any(Stamp::is_outdated);
        let kept = LAST.lock().unwrap_or_else(PoisonError::into_inner).clone().filter(is_it);
        let source = match kept {
            Some(source) => source,
            None => name.opened_as.perform(&Progress::default())?.0,
        };
        ensure!(source.identity() == name.identity, "the file has changed since it was opened. Open it again");
        Ok(source)
    }

    pub fn serialize<S: Serializer>(source: &Arc<Source>, serializer: S) -> Result<S::Ok, S::Error> {
        Name { opened_as: source.opened_as.clone(), identity: source.identity() }.serialize(serializer)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Arc<Source>, D::Error> {
        open(Name::deserialize(deserializer)?).map_err(|error| de::Error::custom(format!("{error:#}")))
    }
}
