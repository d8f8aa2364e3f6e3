//! What changed between two versions of a level.

mod assets;
mod describe;
mod matching;
mod occlusion;
mod table;

use anyhow::{Result, ensure};
pub use assets::{AssetChange, How};
pub use occlusion::{OcclusionDiff, VisibilityChange};
use serde::Serialize;
use serde_json::Value;
pub use table::table;

use crate::base::phrases::count;
use crate::base::progress::Progress;
use crate::disc::Source;
use crate::level::{Kind, Level, ObjectId};

/// All that changed from one level to another.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct LevelDiff {
    /// The new objects, by their indices in the new level.
    pub added: Vec<Listed>,
    /// The objects that are gone, by their indices in the old level.
    pub removed: Vec<Listed>,
    pub changed: Vec<Changed>,
    pub occlusion: OcclusionDiff,
    /// The objects that some cells show and did not, those with the most cells first.
    pub now_shown: Vec<VisibilityChange>,
    /// The objects that some cells hide and did not, in the same order.
    pub now_hidden: Vec<VisibilityChange>,
    /// Classes, textures, collision, the sky and missions.
    pub assets: Vec<AssetChange>,
    pub settings: Vec<FieldChange>,
}

/// An object that only one of the levels has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Listed {
    pub kind: Kind,
    pub index: usize,
}

impl Listed {
    pub fn id(self) -> ObjectId {
        ObjectId::new(self.kind, self.index)
    }
}

/// An object that both levels have, with other values.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Changed {
    pub kind: Kind,
    pub index: usize,
    pub old_index: usize,
    /// The names of `values`.
    pub fields: Vec<String>,
    pub values: Vec<FieldChange>,
}

/// A named value, as both levels have it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FieldChange {
    pub field: String,
    pub old: Value,
    pub new: Value,
}

impl LevelDiff {
    pub fn new(old: &Level, new: &Level) -> Self {
        let (objects, assets) = rayon::join(|| matching::compare(old, new), || assets::compare(old, new));
        let settings =
            |level: &Level| level.settings.origin.map(|origin| describe::record(level, origin)).unwrap_or_default();
        let mut settings = describe::changes(&settings(old), &settings(new));
        if old.settings.chunk_planes != new.settings.chunk_planes {
            let planes = |level: &Level| serde_json::json!(level.settings.chunk_planes);
            settings.push(FieldChange { field: "chunk_planes".to_owned(), old: planes(old), new: planes(new) });
        }
        let occlusion = occlusion::compare(old, new, &objects.pairs);
        Self {
            added: objects.added,
            removed: objects.removed,
            changed: objects.changed,
            occlusion: occlusion.grid,
            now_shown: occlusion.now_shown,
            now_hidden: occlusion.now_hidden,
            assets,
            settings,
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Such as "2 added, 1 changed", or "1 object now shown, 2 cells changed".
    pub fn summary(&self) -> String {
        let grid = &self.occlusion;
        // Each is a number, what it counts if that must be said, and what became of them.
        let counts = [
            (self.added.len(), None, "added"),
            (self.removed.len(), None, "removed"),
            (self.changed.len(), None, "changed"),
            (self.now_shown.len(), Some("object"), "now shown"),
            (self.now_hidden.len(), Some("object"), "now hidden"),
            (grid.cells_added, Some("cell"), "added"),
            (grid.cells_removed, Some("cell"), "removed"),
            (grid.cells_changed, Some("cell"), "changed"),
            (self.assets.len() + usize::from(grid.octants_changed), None, "in the assets"),
            (self.settings.len(), None, "in the settings"),
        ];
        let mut parts = Vec::new();
        for (number, noun, what) in counts {
            match noun {
                _ if number == 0 => {}
                Some(noun) => parts.push(format!("{} {what}", count(number, noun))),
                None => parts.push(format!("{number} {what}")),
            }
        }
        if parts.is_empty() { "no changes".to_owned() } else { parts.join(", ") }
    }
}

/// How one level of a disc stands to the other source's.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LevelVerdict {
    pub number: u32,
    pub name: String,
    pub state: LevelState,
    pub summary: String,
}

/// How a whole level differs between two sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum LevelState {
    Same,
    Changed,
    Added,
    Removed,
    Unreadable,
}

/// Refuses sources of two games.
pub fn check_games(old: &Source, new: &Source) -> Result<()> {
    ensure!(
        old.game() == new.game(),
        "these are of two games, {} and {}, so they cannot be compared",
        old.game(),
        new.game()
    );
    Ok(())
}

/// Which levels differ. They are paired by number.
pub fn of_sources(old: &Source, new: &Source, progress: &Progress) -> Result<Vec<LevelVerdict>> {
    check_games(old, new)?;
    let entries: std::collections::BTreeMap<u32, &str> =
        old.levels().iter().chain(new.levels()).map(|level| (level.number, level.name.as_str())).collect();
    progress.begin("Comparing levels", entries.len() as u64);
    let mut verdicts = Vec::new();
    for (number, name) in entries {
        let has = |source: &Source| source.levels().iter().any(|level| level.number == number);
        let (state, summary) = match (has(old), has(new)) {
            (false, _) => (LevelState::Added, String::new()),
            (_, false) => (LevelState::Removed, String::new()),
            _ => match Comparison::load(old, number, new, number, None) {
                Ok(both) if both.diff.is_empty() => (LevelState::Same, String::new()),
                Ok(both) => (LevelState::Changed, both.diff.summary()),
                Err(error) => (LevelState::Unreadable, format!("{error:#}")),
            },
        };
        verdicts.push(LevelVerdict { number, name: name.to_owned(), state, summary });
        progress.advance(1)?;
    }
    Ok(verdicts)
}

/// Two levels, and what changed from one to the other.
pub struct Comparison {
    pub old: Level,
    pub new: Level,
    pub diff: LevelDiff,
}

impl Comparison {
    pub fn load(old: &Source, old_number: u32, new: &Source, new_number: u32, mission: Option<u8>) -> Result<Self> {
        check_games(old, new)?;
        let (old_level, new_level) =
            rayon::join(|| old.load_with_mission(old_number, mission), || new.load_with_mission(new_number, mission));
        let (old_level, new_level) = (old_level?, new_level?);
        let mut diff = LevelDiff::new(&old_level, &new_level);
        // A custom map has no missions of its own, and plays with its base level's.
        if mission.is_none() && !old.is_custom_map() && !new.is_custom_map() {
            diff.assets.extend(assets::missions((old, old_number), (new, new_number))?);
        }
        Ok(Self { old: old_level, new: new_level, diff })
    }
}
