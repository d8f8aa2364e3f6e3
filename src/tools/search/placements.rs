//! Where classes are placed, across a whole disc. Only the instance files are read, which are small.

use anyhow::Result;
use glam::Vec3;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::base::problem::{self, Problem};
use crate::base::progress::Progress;
use crate::base::table::Table;
use crate::disc::Source;
use crate::disc::lumps::Lumps;
use crate::format::bytes::{LumpId, Span};
use crate::format::gameplay::records::{camera, moby, shrub, sound, tie};
use crate::format::gameplay::{Gameplay, Section};
use crate::format::record::{Record, ToJson};
use crate::level::{Kind, ObjectId};
use crate::tools::names::ClassNames;
use crate::tools::pvars::pvar_index;

/// The kinds whose objects have a class.
pub const KINDS: [Kind; 5] = [Kind::Tie, Kind::Shrub, Kind::Moby, Kind::Camera, Kind::Sound];

/// The bytes of the parameter blocks that one level's search keeps.
const MAX_PVAR_BYTES: usize = 32 << 20;

/// One instance of a class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    pub level: u32,
    /// RAC4: `id` is the object's once the level is loaded with this mission.
    pub mission: Option<u8>,
    pub id: ObjectId,
    pub class: i32,
    /// This is as stored: it need not be finite, and a rooted moby has not yet moved to the ground.
    pub position: Vec3,
    pub uid: Option<i32>,
    /// Where its record is.
    pub span: Span,
    /// Its parameter block; empty if it has none.
    #[serde(with = "serde_bytes")]
    pub pvar: Vec<u8>,
    /// It counts from 1 within its level, as on a marked map.
    pub number: usize,
}

/// What a search of the levels gave.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Found {
    /// They are sorted by level, a level's own before those of its missions.
    pub placements: Vec<Placement>,
    /// What could not be searched, one line each.
    pub problems: Vec<String>,
    /// How many of the levels could be read at all.
    pub levels_read: usize,
}

/// Every placement in these levels of a class for which `is_wanted` is true. It fails only when cancelled.
pub fn find(
    source: &Source,
    levels: &[u32],
    is_wanted: impl Fn(Kind, i32) -> bool + Sync,
    progress: &Progress,
) -> Result<Found> {
    progress.begin("Searching", levels.len() as u64);
    let search = |&level: &u32| {
        let mut search = LevelSearch { level, is_wanted: &is_wanted, found: Found::default(), pvar_bytes: 0 };
        if let Err(error) = search.level(source) {
            search.found.problems.push(format!("level {level} skipped: {error:#}"));
        }
        progress.advance(1).map(|()| search.found)
    };
    let mut all = Found::default();
    for found in levels.par_iter().map(search).collect::<Result<Vec<_>>>()? {
        all.placements.extend(found.placements);
        all.problems.extend(found.problems);
        all.levels_read += found.levels_read;
    }
    Ok(all)
}

struct LevelSearch<'a> {
    level: u32,
    is_wanted: &'a dyn Fn(Kind, i32) -> bool,
    found: Found,
    pvar_bytes: usize,
}

impl LevelSearch<'_> {
    fn level(&mut self, source: &Source) -> Result<()> {
        let is_instances = |id| matches!(id, LumpId::Gameplay | LumpId::ArtInstances | LumpId::MissionInstances);
        let lumps = source.read_some_lumps(self.level, None, is_instances)?;
        self.found.levels_read += usize::from(lumps.problems.is_empty() || !lumps.all.is_empty());
        self.note(&lumps, &lumps.problems);
        let mut own_mobys = 0;
        for kind in KINDS {
            let count = self.table(&lumps, &lumps.gameplay(), kind, 0);
            if kind == Kind::Moby {
                own_mobys = count;
            }
        }
        for lumps in source.read_missions(self.level, is_instances)? {
            let lumps = lumps?;
            self.note(&lumps, &lumps.problems);
            self.table(&lumps, &lumps.mission_gameplay(), Kind::Moby, own_mobys);
        }
        Ok(())
    }

    fn note(&mut self, lumps: &Lumps, problems: &[Problem]) {
        let problems = problem::warnings(problems);
        let mission = lumps.mission.map_or(String::new(), |mission| format!(", mission {mission}"));
        self.found.problems.extend(problems.iter().map(|problem| format!("level {}{mission}: {problem}", self.level)));
    }

    /// Searches the records of one kind, which are numbered from `first`, and tells how many there are.
    fn table(&mut self, lumps: &Lumps, file: &Gameplay, kind: Kind, first: usize) -> usize {
        let (section, layout) = match kind {
            Kind::Tie => (Section::Ties, &tie::LAYOUT),
            Kind::Shrub => (Section::Shrubs, &shrub::LAYOUT),
            Kind::Camera => (Section::Cameras, &camera::LAYOUT),
            Kind::Sound => (Section::Sounds, &sound::LAYOUT),
            _ => (Section::Mobys, &moby::LAYOUT),
        };
        let records = if kind == Kind::Moby { file.mobys() } else { file.table(section, layout) };
        let records = records.map_err(|error| self.note(lumps, &[Problem::skipped(section, &error)]));
        let records = records.unwrap_or_default();
        for (index, &record) in (first..).zip(&records) {
            let (class, position, uid) = essentials(kind, record);
            if (self.is_wanted)(kind, class) {
                let (id, span) = (ObjectId::new(kind, index), record.origin().span);
                let (level, mission) = (self.level, lumps.mission);
                let pvar = file.pvar(pvar_index(kind, record)).ok().flatten().map_or(&[][..], |block| block.data());
                self.pvar_bytes = self.pvar_bytes.saturating_add(pvar.len());
                let pvar = if self.pvar_bytes <= MAX_PVAR_BYTES { pvar.to_vec() } else { Vec::new() };
                let number = self.found.placements.len() + 1;
                self.found.placements.push(Placement { level, mission, id, class, position, uid, span, pvar, number });
            }
        }
        records.len()
    }
}

/// A record's class, position and uid.
fn essentials(kind: Kind, record: Record) -> (i32, Vec3, Option<i32>) {
    let translation = |matrix: [[f32; 4]; 4]| Vec3::from_slice(&matrix[3]);
    match kind {
        Kind::Tie => (record.get(tie::CLASS), translation(record.get(tie::MATRIX)), Some(record.get(tie::UID))),
        Kind::Shrub => (record.get(shrub::CLASS), translation(record.get(shrub::MATRIX)), None),
        Kind::Camera => (record.get(camera::CLASS), record.get(camera::POSITION).into(), None),
        Kind::Sound => (record.get(sound::CLASS).into(), translation(record.get(sound::MATRIX)), None),
        _ => (record.get(moby::CLASS), record.get(moby::POSITION).into(), Some(record.get(moby::UID))),
    }
}

/// One placement as `racview find --json` prints it.
#[derive(Serialize)]
struct Row<'a> {
    level: u32,
    level_name: Option<&'a str>,
    mission: Option<u8>,
    kind: Kind,
    index: usize,
    class: i32,
    name: Option<&'a str>,
    /// A coordinate that is not finite is text.
    position: Value,
    uid: Option<i32>,
    lump: String,
    offset: usize,
    number: usize,
}

impl Found {
    /// What `racview find --json` prints.
    pub fn json(&self, source: &Source, names: &ClassNames) -> Value {
        let row = |found: &Placement| Row {
            level: found.level,
            level_name: level_name(source, found.level),
            mission: found.mission,
            kind: found.id.kind,
            index: found.id.index,
            class: found.class,
            name: names.get(source.game(), found.id.kind, found.class),
            position: found.position.to_array().to_json(),
            uid: found.uid,
            lump: found.span.lump.to_string(),
            offset: found.span.offset,
            number: found.number,
        };
        json!(self.placements.iter().map(row).collect::<Vec<_>>())
    }

    /// A row for each placement.
    pub fn table(&self, source: &Source, names: &ClassNames) -> Table {
        let row = |found: &Placement| {
            let [x, y, z] = found.position.to_array().map(f32::to_json);
            let (level, name) = (found.level, names.get(source.game(), found.id.kind, found.class));
            let (level_name, mission) = (json!(level_name(source, level)), json!(found.mission));
            [
                json!(level),
                level_name,
                mission,
                json!(found.id),
                json!(found.class),
                json!(name),
                x,
                y,
                z,
                json!(found.uid),
                json!(found.number),
            ]
        };
        let columns = ["level", "level_name", "mission", "object", "class", "name", "x", "y", "z", "uid", "number"];
        Table::new(columns, self.placements.iter().map(row))
    }

    /// Each level that has a placement, and how many.
    pub fn by_level(&self) -> Vec<(u32, usize)> {
        self.placements.chunk_by(|a, b| a.level == b.level).map(|run| (run[0].level, run.len())).collect()
    }
}

fn level_name(source: &Source, number: u32) -> Option<&str> {
    source.levels().iter().find(|level| level.number == number).map(|level| level.name.as_str())
}
