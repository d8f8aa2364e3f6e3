//! Finds the game's table of mobys, and pairs its records with the disc's instances.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use glam::{Affine3A, Mat3, Vec3};

use super::memory::{Memory, VARIABLES, key_of};
use super::occlusion::MemoryMap;
use crate::Game;
use crate::format::bytes::{Bytes, LumpId};
use crate::format::gameplay::{self, records};
use crate::format::moby::{MODE_NOT_DRAWN, header};
use crate::format::record::{Record, layout};
use crate::level::{Kind, Level, Object};

layout! {
    record, size 0x100 {
        POSITION: [f32; 3] = 0x10,
        /// Its state. From 128 on it is not alive.
        STATE: u8 = 0x20,
        /// Its scale, with its class's multiplied in.
        SCALE: f32 = [0x2C, 0x2C, 0x2C, 0x70],
        /// Whether it was drawn in the last frame.
        WAS_DRAWN: u8 = 0x31,
        MODE: u16 = 0x34,
        /// A byte's index in the mask, over that byte's bit
        OCCLUSION_WORD: u16 = [0x36, 0x36, 0x36, 0x2E],
        /// Radians
        ROTATION: [f32; 3] = [0x40, 0xF0, 0xF0, 0xF0],
        CLASS: i16 = [0xA6, 0xAA, 0xAA, 0xBC],
        UID: i16 = 0xB2,
        /// Where each of its axes points
        ROWS: [[f32; 4]; 3] = 0xC0,
    }
}

pub const RECORD_SIZE: usize = 0x100;
/// The games have room for about a thousand.
const MAX_RECORDS: usize = 16_384;
/// How far past the level's own mobys a table with no known end is read.
const SPAWNED_WITHOUT_BOUNDS: usize = 512;

/// One record of the running game.
#[derive(Clone, Debug, PartialEq)]
pub struct LiveMoby {
    /// Its position in the table.
    pub slot: usize,
    /// The disc's instance that it came from. A spawned one has none.
    pub index: Option<usize>,
    /// It is paired by its position, so its uid is evidence.
    pub is_unmoved: bool,
    game: Game,
    bytes: [u8; RECORD_SIZE],
}

impl LiveMoby {
    fn read(memory: &Memory, game: Game, address: usize, slot: usize) -> Self {
        Self {
            slot,
            index: None,
            is_unmoved: false,
            game,
            bytes: bytemuck::cast(memory.get::<[u32; RECORD_SIZE / 4]>(address)),
        }
    }

    pub fn record(&self) -> Record<'_> {
        record::LAYOUT.read(self.game, Bytes::new(LumpId::Header, &self.bytes), 0).expect("it has the layout's size")
    }

    /// Each field's name and value, for the inspector.
    pub fn fields(&self) -> impl Iterator<Item = (&'static str, serde_json::Value)> {
        record::LAYOUT.fields.iter().filter_map(|field| {
            Some((field.name, (field.read)(&self.bytes[self.game.pick(field.offsets)?..][..field.size])))
        })
    }

    pub fn class(&self) -> i32 {
        self.record().get(record::CLASS).into()
    }

    pub fn position(&self) -> Vec3 {
        self.record().get(record::POSITION).into()
    }

    pub fn is_alive(&self) -> bool {
        self.record().get(record::STATE) < 0x80
    }

    pub fn is_hidden(&self) -> bool {
        self.record().get(record::MODE) & MODE_NOT_DRAWN != 0
    }

    /// The rows can be mirrored or set by hand, so the angles count only while those are zero.
    pub fn matrix(&self, level: &Level) -> Option<Affine3A> {
        let own = self.record();
        let class = level.find_class(Kind::Moby, self.class()).and_then(|model| level.models[model].header);
        let class_scale = class.and_then(|origin| {
            Some(origin.layout.read(self.game, level.lumps.at(origin.span).ok()?, 0).ok()?.get(header::SCALE))
        });
        let scale = class_scale.map_or(1.0, |class_scale| own.get(record::SCALE) / class_scale);
        let axes = Mat3::from_cols_array_2d(&own.get(record::ROWS).map(|[x, y, z, _]| [x, y, z]));
        if axes == Mat3::ZERO {
            return gameplay::placement(own.get(record::POSITION), own.get(record::ROTATION), scale).ok();
        }
        gameplay::usable(Affine3A::from_mat3_translation(axes * scale, self.position())).ok()
    }
}

/// The key of the position in the record, before a rooted moby is moved to the ground.
fn stored_key(level: &Level, moby: &Object) -> u64 {
    key_of(level.lumps.field(moby, records::moby::POSITION).into())
}

/// Where the game keeps its live mobys.
#[derive(Clone, Debug)]
pub struct MobyTable {
    pub range: Range<usize>,
    /// Where the spawned ones start, if the game's pointers say.
    first_spawned: Option<usize>,
    /// Whether its end is known, or only guessed.
    pub has_bounds: bool,
}

impl MobyTable {
    pub fn find(memory: &Memory, level: &Level, map: Option<MemoryMap>) -> Option<Self> {
        let game = level.game();
        let mut classes: HashMap<u64, Vec<i32>> = HashMap::new();
        for moby in level.listed_mobys() {
            classes.entry(stored_key(level, moby)).or_default().extend(moby.class);
        }
        let mut hits = Vec::new();
        memory.scan(classes.keys().copied(), |at, key| {
            let start = at.wrapping_sub(0x10);
            hits.extend(
                (at >= 0x10 && classes[&key].contains(&LiveMoby::read(memory, game, start, 0).class()))
                    .then_some(start),
            );
        });
        let in_step = |range: &Range<usize>| {
            let inside =
                &hits[hits.partition_point(|&hit| hit < range.start)..hits.partition_point(|&hit| hit < range.end)];
            inside.iter().take(MAX_RECORDS).filter(|&&hit| (hit - range.start).is_multiple_of(RECORD_SIZE)).count()
        };
        let least = level.listed_mobys().len().div_ceil(8).max(1);

        let mapped = map.map(|map| map.mobys(memory)).filter(|range| !range.is_empty());
        let is_not_the_backup =
            |table: &Self| game != Game::Rac4 || mapped.as_ref().is_none_or(|range| range.contains(&table.range.start));
        let by_pointers = VARIABLES
            .step_by(4)
            .filter_map(|at| Self::at_pointers(memory, game, at))
            .filter(is_not_the_backup)
            .take(4096);
        let rank = |table: &Self| {
            (in_step(&table.range), table.first_spawned > Some(table.range.start), std::cmp::Reverse(table.range.len()))
        };
        if let Some(table) = by_pointers.max_by_key(rank).filter(|table| in_step(&table.range) >= least) {
            return Some(table);
        }

        let mapped = mapped.filter(|range| hits.iter().any(|hit| range.contains(hit)));
        let mut runs: BTreeMap<usize, Vec<Vec<usize>>> = BTreeMap::new();
        for &hit in hits.iter().filter(|hit| mapped.as_ref().is_none_or(|range| range.contains(hit))) {
            let alike = runs.entry(hit % RECORD_SIZE).or_default();
            match alike.last_mut().filter(|run| hit - run[run.len() - 1] <= 64 * RECORD_SIZE) {
                Some(run) => run.push(hit),
                None => alike.push(vec![hit]),
            }
        }
        let mut runs: Vec<Vec<usize>> = runs.into_values().flatten().collect();
        runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
        // With nothing to tell a table from its backup, neither is taken.
        let run = runs
            .first()
            .filter(|run| run.len() >= least && runs.get(1).is_none_or(|next| 2 * next.len() <= run.len()))?;
        let (first, last) = (run[0], run[run.len() - 1]);
        let start = mapped.as_ref().map_or(first, |range| first - (first - range.start) / RECORD_SIZE * RECORD_SIZE);
        let end = mapped
            .map_or(usize::MAX, |range| range.end)
            .min(last + RECORD_SIZE * SPAWNED_WITHOUT_BOUNDS)
            .min(start + RECORD_SIZE * MAX_RECORDS);
        Some(Self { range: start..end, first_spawned: None, has_bounds: false })
    }

    fn at_pointers(memory: &Memory, game: Game, at: usize) -> Option<Self> {
        let (start, end) =
            (memory.valid_pointer(at)?, memory.valid_pointer(at + if game == Game::Rac4 { 0x1C } else { 8 })?);
        let is_in_step = |address: usize| {
            address
                .checked_sub(start)
                .is_some_and(|bytes| bytes.is_multiple_of(RECORD_SIZE) && bytes <= RECORD_SIZE * MAX_RECORDS)
        };
        let first_spawned = match game {
            Game::Rac4 => None,
            _ => Some(memory.valid_pointer(at + 4).filter(|&spawned| is_in_step(spawned) && spawned <= end)?),
        };
        (start < end && is_in_step(end)).then_some(Self { range: start..end, first_spawned, has_bounds: true })
    }

    /// The living ones. Instances that failed the spawn test leave no gap, so none is paired by its index.
    pub fn read(&self, memory: &Memory, level: &Level) -> Vec<LiveMoby> {
        let all = self
            .range
            .clone()
            .step_by(RECORD_SIZE)
            .enumerate()
            .map(|(slot, at)| LiveMoby::read(memory, level.game(), at, slot));
        let is_in_use = |moby: &LiveMoby| {
            moby.is_alive() && moby.bytes != [0; RECORD_SIZE] && crate::base::limits::is_sane(moby.position())
        };
        let mut mobys: Vec<LiveMoby> = all
            .take_while(|moby| level.game() != Game::Rac1 || moby.record().get(record::STATE) != 0xFF)
            .filter(is_in_use)
            .collect();

        let own_slots = self.first_spawned.map_or(usize::MAX, |spawned| (spawned - self.range.start) / RECORD_SIZE);
        let instances = level.listed_mobys();
        let mut is_taken = vec![false; instances.len()];
        for (by_position, by_uid) in [(true, true), (true, false), (false, true)] {
            let key =
                |class: i32, position: u64, uid: i16| (class, by_position.then_some(position), by_uid.then_some(uid));
            let mut free: HashMap<_, Vec<usize>> = HashMap::new();
            for moby in instances.iter().rev().filter(|moby| !is_taken[moby.id.index]) {
                free.entry(key(moby.class.unwrap_or(-1), stored_key(level, moby), moby.uid.unwrap_or(-1) as i16))
                    .or_default()
                    .push(moby.id.index);
            }
            for moby in mobys.iter_mut().filter(|moby| moby.index.is_none() && moby.slot < own_slots) {
                let index = free
                    .get_mut(&key(moby.class(), key_of(moby.position()), moby.record().get(record::UID)))
                    .and_then(Vec::pop);
                moby.index = index;
                moby.is_unmoved = index.is_some() && by_position;
                if let Some(index) = index {
                    is_taken[index] = true;
                }
            }
        }
        // Past the table's true end is something else.
        mobys.retain(|moby| {
            self.has_bounds
                || moby.index.is_some()
                || (level.find_class(Kind::Moby, moby.class()).is_some()
                    && moby.record().get(record::SCALE).is_normal())
        });
        mobys
    }
}
