//! Reads and decompresses the lumps of one level. A level is made from these, never from a disc.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use super::header::{self, Extent, LevelHeader};
use super::{ClassKind, Content, Source};
use crate::Game;
use crate::format::bytes::{Bytes, LumpId, Span};
use crate::format::gameplay::Gameplay;
use crate::format::{mission, wad};

#[derive(Clone, Debug)]
pub struct Lump {
    pub bytes: Vec<u8>,
    /// Where it is in the image, unless it came out of another lump.
    pub stored: Option<Extent>,
    pub compressed: bool,
}

#[derive(Clone, Debug)]
pub struct Lumps {
    pub game: Game,
    pub number: u32,
    pub name: String,
    /// Set when the only lump is a loose class.
    pub class_kind: Option<ClassKind>,
    /// RAC4: the missions that the level has, and the one whose lumps are here.
    pub missions: Vec<u8>,
    pub mission: Option<u8>,
    pub all: BTreeMap<LumpId, Lump>,
    /// Lumps that the level can do without, and that could not be read.
    pub problems: Vec<String>,
}

impl Lumps {
    pub fn get(&self, id: LumpId) -> Option<Bytes<'_>> {
        self.all.get(&id).map(|lump| Bytes::new(id, &lump.bytes))
    }

    /// An absent lump reads as an empty one.
    pub fn bytes(&self, id: LumpId) -> Bytes<'_> {
        self.get(id).unwrap_or(Bytes::new(id, &[]))
    }

    pub fn at(&self, span: Span) -> Result<Bytes<'_>> {
        self.bytes(span.lump).slice(span.offset, span.len)
    }

    pub fn gameplay(&self) -> Gameplay<'_> {
        Gameplay { game: self.game, files: vec![self.bytes(LumpId::Gameplay), self.bytes(LumpId::ArtInstances)] }
    }

    pub fn mission_gameplay(&self) -> Gameplay<'_> {
        Gameplay { game: self.game, files: vec![self.bytes(LumpId::MissionInstances)] }
    }
}

/// A lump, and the places to try for it in order.
type Plan = Vec<(LumpId, Vec<Extent>)>;

impl Source {
    /// Everything that a level is made from, with one of its missions if wanted.
    #[doc(hidden)]
    pub fn read_lumps(&self, number: u32, mission: Option<u8>) -> Result<Lumps> {
        self.read_some_lumps(number, mission, |_| true)
    }

    /// Only the `wanted` lumps, which saves nearly all the time when the core data is not among them.
    #[doc(hidden)]
    pub fn read_some_lumps(&self, number: u32, mission: Option<u8>, wanted: impl Fn(LumpId) -> bool) -> Result<Lumps> {
        let entry = self.find_level(Some(&number.to_string()))?;
        if let Some(reason) = &entry.unavailable {
            bail!("{reason}");
        }
        let (game, name) = (self.game, entry.name.clone());
        let mut lumps = Lumps {
            game,
            number,
            name,
            class_kind: None,
            missions: Vec::new(),
            mission,
            all: BTreeMap::new(),
            problems: Vec::new(),
        };
        let mut plan = match &entry.content {
            Content::Class(kind) => {
                lumps.class_kind = Some(*kind);
                vec![(LumpId::ClassFile, vec![Extent { offset: 0, len: self.image.size() }])]
            }
            Content::Level(header) => {
                let mut plan = self.plan_core(header)?;
                plan.extend(self.plan_chunks(header)?);
                for (number, files) in self.plan_missions(header)? {
                    lumps.missions.push(number);
                    plan.extend(files.into_iter().filter(|_| mission == Some(number)));
                }
                plan
            }
        };
        if let Some(absent) = mission.filter(|mission| !lumps.missions.contains(mission)) {
            bail!("it has no mission {absent}. Its missions are {:?}", lumps.missions);
        }

        plan.retain(|(id, _)| wanted(*id));
        let results: Vec<_> = plan.par_iter().map(|(id, places)| (*id, self.read_first(*id, places))).collect();
        for (id, result) in results {
            match result {
                Ok(lump) => lumps.all.extend(lump.map(|lump| (id, lump))),
                Err(error) if matches!(id, LumpId::CoreIndex | LumpId::CoreData | LumpId::ClassFile) => {
                    return Err(error.context(id));
                }
                Err(error) => lumps.problems.push(format!("{id} skipped: {error:#}")),
            }
        }
        Ok(lumps)
    }

    fn plan_core(&self, level: &LevelHeader) -> Result<Plan> {
        let data = level.data.context("its header names no level data")?;
        let container = self.image.read(data.offset, self.game.pick(header::CONTAINER_SIZE))?;
        let inside = |at| {
            Extent::read(Bytes::new(LumpId::Header, &container), at, data.offset, 1)
                .context("the image ends before the level's data")
        };
        let mut plan = Plan::new();
        for (id, at) in [
            (LumpId::CoreData, header::CORE_DATA),
            (LumpId::CoreIndex, header::CORE_INDEX),
            (LumpId::GsRam, header::GS_RAM),
        ] {
            plan.push((id, inside(self.game.pick(at))?.into_iter().collect()));
        }
        let gameplay = if self.game == Game::Rac4 {
            // RAC4 has two copies. Mod tools update the one in the level data.
            plan.push((
                LumpId::ArtInstances,
                inside(header::RAC4_ART_INSTANCES)?.into_iter().chain(level.art_instances).collect(),
            ));
            [inside(header::RAC4_GAMEPLAY)?, level.gameplay]
        } else if self.boot.as_ref().is_some_and(|boot| boot.is_pal) {
            [level.pal_gameplay, level.gameplay]
        } else {
            [level.gameplay, level.pal_gameplay]
        };
        plan.push((LumpId::Gameplay, gameplay.into_iter().flatten().collect()));
        Ok(plan)
    }

    /// Chunk 0 repeats the core's terrain and collision, so it is not read.
    fn plan_chunks(&self, level: &LevelHeader) -> Result<Plan> {
        let mut plan = Plan::new();
        for (number, chunk) in (0..).zip(&level.chunks).skip(1) {
            let Some(chunk) = chunk else { continue };
            let head = self.image.read(chunk.offset, 8)?;
            let offsets = Bytes::new(LumpId::Header, &head).values::<i32>();
            for (id, offset) in [LumpId::ChunkTerrain(number), LumpId::ChunkCollision(number)].into_iter().zip(offsets)
            {
                if (1..chunk.len as i64).contains(&offset.into()) {
                    plan.push((
                        id,
                        vec![Extent { offset: chunk.offset + offset as u64, len: chunk.len - offset as u64 }],
                    ));
                }
            }
        }
        Ok(plan)
    }

    /// A slot can have a range and still hold no mission, so each one's two files decide.
    fn plan_missions(&self, level: &LevelHeader) -> Result<Vec<(u8, Plan)>> {
        let mut missions = Vec::new();
        for ((number, range), copy) in (0..).zip(&level.missions).zip(&level.mission_instances) {
            let Some(range) = range else { continue };
            let head = self.image.read(range.offset, 16)?;
            let file = |at| Extent::read(Bytes::new(LumpId::Header, &head), at, level.base, 1).ok().flatten();
            let (instances, classes) = (file(0), file(8).filter(|file| file.len > wad::HEADER_SIZE as u64));
            if (instances.is_some() || classes.is_some()) && !self.is_stray(instances, *copy) {
                let instances = (LumpId::MissionInstances, instances.into_iter().chain(*copy).collect());
                missions.push((number, vec![instances, (LumpId::MissionClasses, classes.into_iter().collect())]));
            }
        }
        Ok(missions)
    }

    fn is_stray(&self, instances: Option<Extent>, uncompressed: Option<Extent>) -> bool {
        let start = match uncompressed {
            Some(copy) => self.image.read(copy.offset, 4).ok(),
            // Retail instance files are tiny. A big one is not worth decompressing for every slot.
            None => instances
                .filter(|file| file.len < 1 << 16)
                .and_then(|file| self.read_lump(LumpId::MissionInstances, file).ok())
                .map(|lump| lump.bytes),
        };
        start.is_some_and(|bytes| bytes.starts_with(&mission::STRAY_MARK.to_le_bytes()))
    }

    /// The first copy that reads; if none does, the first one's error.
    fn read_first(&self, id: LumpId, places: &[Extent]) -> Result<Option<Lump>> {
        let Some((&first, others)) = places.split_first() else { return Ok(None) };
        self.read_lump(id, first)
            .or_else(|error| others.iter().find_map(|&other| self.read_lump(id, other).ok()).ok_or(error))
            .map(Some)
    }

    fn read_lump(&self, id: LumpId, place: Extent) -> Result<Lump> {
        let stream_size = wad::stream_size(&self.image.read(place.offset, wad::HEADER_SIZE)?);
        let may_be_plain =
            matches!(id, LumpId::CoreIndex | LumpId::GsRam | LumpId::ClassFile | LumpId::MissionInstances);
        anyhow::ensure!(place.offset < self.image.size(), "the image ends before it");
        anyhow::ensure!(stream_size.is_some() || may_be_plain, "it is not a compressed stream");
        let len = stream_size.map_or(place.len, |size| place.len.min(size as u64));
        let stored = self.image.read(place.offset, len as usize)?;
        let bytes = if stream_size.is_some() { wad::decompress(&stored)? } else { stored };
        Ok(Lump { bytes, stored: Some(Extent { len, ..place }), compressed: stream_size.is_some() })
    }
}
