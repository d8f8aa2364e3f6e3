//! Which level memory holds, and where its structures are.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use glam::Vec3;
use rayon::prelude::*;

use super::camera::{CameraBlock, GameCamera};
use super::memory::{Memory, key_of};
use super::mobys::{LiveMoby, MobyTable, RECORD_SIZE, record};
use super::occlusion::{self, MASK_SIZE, MaskSearch, MemoryMap, Variables};
use super::scenery::{InstanceTable, TerrainTable, bit_of_word};
use crate::Game;
use crate::base::progress::Progress;
use crate::disc::Source;
use crate::format::bytes::LumpId;
use crate::format::core_index::CoreIndex;
use crate::format::occlusion::ALWAYS_VISIBLE;
use crate::format::tfrag::Terrain;
use crate::level::{Kind, Level, LevelCache};
use crate::tools::search::placements::find;
use crate::view::rules::{LiveMobys, SpawnedMoby};
use crate::view::{Chunk, View};

/// Levels that are loaded to settle which one it is.
const MAX_CANDIDATES: usize = 4;
/// RAC4's multiplayer, NTSC-U.
const RAC4_MASK_HINT: usize = 0x24_0A40;

/// Where each structure of a level is in memory, if it was found.
#[derive(Clone, Debug)]
pub struct Layout {
    pub(super) grid: Option<usize>,
    pub(super) variables: Option<Variables>,
    pub(super) mask: Option<usize>,
    pub(super) terrain: Vec<TerrainTable>,
    pub(super) ties: Option<InstanceTable>,
    pub(super) shrubs: Option<InstanceTable>,
    pub(super) mobys: Option<MobyTable>,
    pub(super) camera: Option<CameraBlock>,
}

/// A level of the source that is in memory.
#[derive(Clone)]
pub struct Located {
    pub loaded: Arc<LevelCache>,
    pub layout: Layout,
}

/// What is happening in the game at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sample {
    pub camera: Option<GameCamera>,
    /// The chunk that is loaded, if the level has several.
    pub chunk: Option<u8>,
    pub hero: Option<Vec3>,
    /// `None` if their table was not found.
    pub mobys: Option<Arc<Vec<LiveMoby>>>,
}

impl Layout {
    fn find(memory: &Memory, level: &Level) -> Self {
        let game = level.game();
        let maps = MemoryMap::candidates(memory, game);
        let grid_bytes = occlusion::grid_bytes(&level.lumps).unwrap_or_default();
        let copies = occlusion::copies_of(memory, grid_bytes);
        // An old copy can linger, and only the one in use has variables that point at it.
        let of_copy = |&grid: &usize| {
            Variables::find(memory, game, grid, &maps).into_iter().map(move |variables| (grid, variables))
        };
        let points_inside = |(grid, variables): &(usize, Variables)| {
            (*grid..grid + grid_bytes.len()).contains(&variables.previous(memory))
        };
        let confirmed = copies.iter().take(8).flat_map(of_copy).max_by_key(points_inside);
        let mapped = copies.iter().copied().find(|&grid| maps.iter().any(|map| map.grid(memory) == grid));
        let grid = confirmed.map(|(grid, _)| grid).or(mapped).or(copies.first().copied());
        let map = maps.iter().copied().find(|map| Some(map.grid(memory)) == grid).or(maps.first().copied());

        let ((terrain, mobys), (ties, shrubs)) = rayon::join(
            || (TerrainTable::find(memory, level, map), MobyTable::find(memory, level, map)),
            || {
                (
                    InstanceTable::find(memory, level, Kind::Tie),
                    (game == Game::Rac1).then(|| InstanceTable::find(memory, level, Kind::Shrub)).flatten(),
                )
            },
        );
        let (camera, variables) =
            (CameraBlock::find(memory, level, mobys.as_ref()), confirmed.map(|(_, variables)| variables));
        let expected = match game {
            Game::Rac1 => camera.map(|camera| camera.eye - 0x140 + 0xD080),
            Game::Rac2 | Game::Rac3 => map.map(|map| map.address - 0x100),
            Game::Rac4 => Some(RAC4_MASK_HINT),
        };
        let mask = level.occlusion.as_ref().and_then(|occlusion| {
            let copies = copies.iter().map(|&copy| copy..copy + grid_bytes.len()).collect();
            MaskSearch { memory, grid: &occlusion.grid, copies, variables, expected: expected.into_iter().collect() }
                .find()
        });
        Self { grid, variables, mask, terrain, ties, shrubs, mobys, camera }
    }

    /// How sure it is that this is the level being played, and not one that lingers. 0 is not at all.
    fn weight(&self, memory: &Memory, level: &Level) -> usize {
        let ties = self.ties.map_or(0, |ties| 1 + usize::from(ties.pointer.is_some()));
        let scenery = 4 * usize::from(self.variables.is_some())
            + usize::from(self.grid.is_some())
            + 2 * self.terrain.len().min(1)
            + ties;
        // Copies of one level tie, and their mobys decide.
        let paired = self
            .mobys
            .as_ref()
            .map_or(0, |table| table.read(memory, level).iter().filter(|moby| moby.is_unmoved).count());
        if scenery == 0 { 0 } else { 1000 * scenery + 999 * paired / level.listed_mobys().len().max(1) }
    }

    /// What shows whether the level is still there: the grid's address, and the first fragment's sphere.
    pub(super) fn landmarks(&self) -> Vec<Range<usize>> {
        let others = self
            .grid
            .map(|grid| grid..grid + 16)
            .into_iter()
            .chain(self.terrain.iter().map(|table| table.address..table.address + 16));
        self.variables.map(|variables| variables.address..variables.address + 4).into_iter().chain(others).collect()
    }

    /// What each poll reads. The eye is first and last, which shows whether the camera moved meanwhile.
    pub(super) fn ranges(&self) -> Vec<Range<usize>> {
        let mut ranges = self.camera.map(CameraBlock::ranges).unwrap_or_default();
        let eye = ranges.first().cloned();
        ranges.extend(self.mask.map(|mask| mask..mask + MASK_SIZE));
        ranges.extend(self.variables.map(|variables| variables.address..variables.address + Variables::SIZE));
        ranges.extend(self.landmarks().into_iter().chain(eye));
        ranges
    }

    /// Each search, and the address that it found.
    pub fn addresses(&self) -> BTreeMap<&'static str, Option<usize>> {
        BTreeMap::from([
            ("camera", self.camera.map(|camera| camera.eye)),
            ("grid", self.grid),
            ("mask", self.mask),
            ("mobys", self.mobys.as_ref().map(|table| table.range.start)),
            ("terrain", self.terrain.first().map(|table| table.address)),
            ("ties", self.ties.map(|table| table.matrices)),
            ("variables", self.variables.map(|variables| variables.address)),
        ])
    }
}

impl Located {
    /// `None` if no level of the source is in memory. `known` saves loading a level again.
    pub fn find(
        source: &Source,
        memory: &Memory,
        known: Option<&Arc<LevelCache>>,
        progress: &Progress,
    ) -> Result<Option<Self>> {
        let numbers: Vec<u32> = source.levels().iter().map(|level| level.number).collect();
        let best_of = |candidates: &[u32]| {
            let locate = |&number: &u32| {
                let known = known.filter(|known| known.level.number() == number).cloned();
                let loaded = known.or_else(|| Some(Arc::new(LevelCache::new(source.load(number).ok()?))))?;
                let layout = Layout::find(memory, &loaded.level);
                Some((layout.weight(memory, &loaded.level), Self { loaded, layout }))
            };
            let located =
                candidates.iter().take(MAX_CANDIDATES).rev().filter_map(locate).filter(|(weight, _)| *weight > 0);
            located.max_by_key(|(weight, _)| *weight)
        };
        if numbers.len() == 1 {
            return Ok(best_of(&numbers).map(|(_, located)| located));
        }
        let by_instances = best_of(&likeliest_by_instances(source, &numbers, memory, progress)?);
        let found = match by_instances {
            Some(found) => Some(found),
            None => best_of(&likeliest_by_cores(source, &numbers, memory, progress)?),
        };
        Ok(found.map(|(_, located)| located))
    }

    pub fn sample(&self, memory: &Memory) -> Sample {
        let (level, layout) = (&*self.loaded.level, &self.layout);
        let mobys = layout.mobys.as_ref().map(|table| table.read(memory, level));
        let pointed_at = layout.camera.and_then(|camera| {
            Some(memory.pointer(camera.hero?).checked_sub(layout.mobys.as_ref()?.range.start)? / RECORD_SIZE)
        });
        let hero = mobys
            .iter()
            .flatten()
            .find(|moby| pointed_at.map_or(moby.class() == 0, |slot| moby.slot == slot))
            .map(LiveMoby::position);
        let chunk = match layout.terrain[..] {
            [only] if level.chunks.len() > 1 => Some(only.chunk),
            _ => None,
        };
        Sample {
            camera: layout.camera.and_then(|camera| camera.read(memory, level.game())),
            chunk,
            hero,
            mobys: mobys.map(Arc::new),
        }
    }
}

/// The instance files are small, so this reads every level's. Gives those with the most positions in memory.
fn likeliest_by_instances(source: &Source, numbers: &[u32], memory: &Memory, progress: &Progress) -> Result<Vec<u32>> {
    let placements = find(source, numbers, |kind, _| matches!(kind, Kind::Tie | Kind::Moby), progress)?.placements;
    let mut probes: HashMap<u32, HashSet<u64>> = HashMap::new();
    for own in placements.chunk_by(|a, b| a.level == b.level) {
        let own: Vec<_> = own.iter().filter(|placement| placement.mission.is_none()).collect();
        for placement in own.iter().step_by(own.len().div_ceil(256).max(1)) {
            probes.entry(placement.level).or_default().insert(key_of(placement.position));
        }
    }
    let mut present = HashSet::new();
    memory.scan(probes.values().flatten().copied(), |_, key| _ = present.insert(key));
    let mut shares: Vec<(usize, u32)> =
        probes.iter().map(|(&level, keys)| (1000 * keys.intersection(&present).count() / keys.len(), level)).collect();
    shares.sort_by_key(|&(share, level)| (std::cmp::Reverse(share), level));
    let best = shares.first().map_or(0, |&(share, _)| share);
    Ok(shares.into_iter().filter(|&(share, _)| share >= 30 && 2 * share >= best).map(|(_, level)| level).collect())
}

/// Slower: the levels whose grid or first fragment is in memory.
fn likeliest_by_cores(source: &Source, numbers: &[u32], memory: &Memory, progress: &Progress) -> Result<Vec<u32>> {
    let is_there = |number: u32| {
        let lumps =
            source.read_some_lumps(number, None, |id| matches!(id, LumpId::CoreIndex | LumpId::CoreData)).ok()?;
        let terrain = CoreIndex::read(lumps.game, lumps.bytes(LumpId::CoreIndex))
            .ok()?
            .terrain(lumps.bytes(LumpId::CoreData))
            .ok()
            .flatten();
        let first =
            terrain.and_then(|block| Some(Terrain::read(lumps.game, block).ok()?.headers.first()?.origin().span));
        let has_terrain = first
            .and_then(|span| lumps.at(span).ok())
            .is_some_and(|header| !memory.find(&header.data()[..16]).is_empty());
        let has_grid = occlusion::grid_bytes(&lumps).is_some_and(|grid| !occlusion::copies_of(memory, grid).is_empty());
        (has_grid || has_terrain).then_some(number)
    };
    progress.begin("Looking for the level", numbers.len() as u64);
    let mut found = Vec::new();
    for few in numbers.chunks(4) {
        found.par_extend(few.par_iter().filter_map(|&number| is_there(number)));
        progress.advance(few.len() as u64)?;
    }
    Ok(found)
}

impl Sample {
    /// Puts a view where the game is.
    pub fn apply(&self, level: &Level, view: &mut View) {
        view.level = Some(level.number());
        view.occlusion.outside = crate::OutsideRule::Game;
        if let Some(camera) = self.camera {
            view.camera = camera.for_a_view();
        }
        let is_as_the_planes_say = self.camera.is_some_and(|camera| level.chunk_at(camera.eye) == self.chunk);
        view.chunk = match self.chunk {
            Some(chunk) if !is_as_the_planes_say => Chunk::Only(chunk),
            _ => Chunk::Follow,
        };
    }

    /// Where the scene should draw the mobys.
    pub fn live_mobys(&self, level: &Level) -> Option<LiveMobys> {
        let mut live = LiveMobys::default();
        for moby in self.mobys.as_ref()?.iter().filter(|moby| !moby.is_hidden()) {
            let Some(matrix) = moby.matrix(level) else { continue };
            match (moby.index, level.find_class(Kind::Moby, moby.class())) {
                (Some(index), _) => _ = live.placed.insert(index, matrix),
                (None, Some(model))
                    if level.models[model].triangle_count() > 0 && !level.models[model].is_untextured() =>
                {
                    let bit = bit_of_word(moby.record().get(record::OCCLUSION_WORD)).unwrap_or(ALWAYS_VISIBLE);
                    live.spawned.push(SpawnedMoby { model, matrix, bit });
                }
                (None, _) => {}
            }
        }
        Some(live)
    }
}
