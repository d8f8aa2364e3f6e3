//! Reads and decompresses the lumps of one level. A level is made from these, never from a disc.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::header::{self, Extent, LevelHeader};
use super::{ClassKind, Content, Source, global};
use crate::Game;
use crate::base::limits;
use crate::base::problem::{Complaint, Fault, Problem, Severity, Subject};
use crate::format::bytes::{Bytes, LumpId, Span};
use crate::format::gameplay::Gameplay;
use crate::format::{mission, wad};

/// One block of a level's data, decompressed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lump {
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
    /// Where it is in the image, unless it came out of another lump.
    pub stored: Option<Extent>,
    pub compressed: bool,
}

/// All the blocks of one level, before they are decoded.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lumps {
    pub game: Game,
    pub number: u32,
    pub name: String,
    /// This is set when the only lump is a loose class.
    pub class_kind: Option<ClassKind>,
    /// RAC4: the missions that the level has, and the one whose lumps are here.
    pub missions: Vec<u8>,
    pub mission: Option<u8>,
    pub all: BTreeMap<LumpId, Lump>,
    /// Lumps that the level can do without, and that could not be read.
    pub problems: Vec<Problem>,
}

impl Lumps {
    pub fn get(&self, id: LumpId) -> Option<Bytes<'_>> {
        self.all.get(&id).map(|lump| Bytes::new(id, &lump.bytes))
    }

    /// An absent lump reads as an empty one.
    pub fn bytes(&self, id: LumpId) -> Bytes<'_> {
        self.get(id).unwrap_or(Bytes::new(id, &[]))
    }

    /// A lump to change. An absent one is made.
    pub fn bytes_mut(&mut self, id: LumpId) -> &mut Vec<u8> {
        &mut self.all.entry(id).or_insert(Lump { bytes: Vec::new(), stored: None, compressed: false }).bytes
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
    pub fn read_lumps(&self, number: u32, mission: Option<u8>) -> Result<Lumps> {
        self.read_some_lumps(number, mission, |_| true)
    }

    /// Reads only the `wanted` lumps, which saves nearly all the time when the core data is not among them.
    pub fn read_some_lumps(&self, number: u32, mission: Option<u8>, wanted: impl Fn(LumpId) -> bool) -> Result<Lumps> {
        let (mut lumps, content) = self.no_lumps(number)?;
        lumps.mission = mission;
        let mut plan = match content {
            Content::Class(kind) => {
                lumps.class_kind = Some(*kind);
                vec![(LumpId::ClassFile, vec![Extent { offset: 0, len: self.image.size() }])]
            }
            Content::Level(header) => {
                let mut plan = self.plan_core(header)?;
                plan.extend(self.plan_chunks(header, &mut lumps.problems));
                if let Some(doubt) = self.doubt {
                    lumps.problems.push(Complaint::new(Fault::Inconsistent, Severity::Error, doubt).about("the file"));
                }
                for (number, files) in self.plan_missions(header) {
                    lumps.missions.push(number);
                    if mission == Some(number) {
                        plan.extend(files);
                    }
                }
                plan
            }
        };
        if let Some(absent) = mission.filter(|mission| !lumps.missions.contains(mission)) {
            ensure!(!lumps.missions.is_empty(), "it has no missions");
            bail!("it has no mission {absent}. Its missions are {:?}", lumps.missions);
        }
        if self.is_disc {
            let parts = global::find(&self.image, self.game, number, |part| wanted(LumpId::Global(part))).into_iter();
            plan.extend(parts.map(|(part, extent)| (LumpId::Global(part), vec![extent])));
        }
        plan.retain(|(id, _)| wanted(*id));
        if plan.contains(&(LumpId::Gameplay, Vec::new())) {
            let advice = if self.is_custom_map() { ". Put the map's .world file beside its .wad file" } else { "" };
            let detail = format!("there is no gameplay file, so nothing is placed or lit{advice}");
            lumps.problems.push(Complaint::new(Fault::Missing, Severity::Error, detail).about(LumpId::Gameplay));
        }
        self.read_plan(&plan, lumps)
    }

    /// The `wanted` lumps of each of a level's missions in turn, without the level's own.
    pub fn read_missions(
        &self,
        number: u32,
        wanted: impl Fn(LumpId) -> bool,
    ) -> Result<impl Iterator<Item = Result<Lumps>>> {
        let (none, content) = self.no_lumps(number)?;
        let plans = if let Content::Level(header) = content { self.plan_missions(header) } else { Vec::new() };
        Ok(plans.into_iter().map(move |(mission, mut plan)| {
            plan.retain(|(id, _)| wanted(*id));
            self.read_plan(&plan, Lumps { mission: Some(mission), ..none.clone() })
        }))
    }

    /// RAC4: the gameplay file that the level header names, which should repeat the one in the level data.
    pub fn read_gameplay_copy(&self, number: u32) -> Result<Option<Lump>> {
        let Content::Level(header) = self.no_lumps(number)?.1 else { return Ok(None) };
        self.read_first(LumpId::Gameplay, header.gameplay.as_slice())
    }

    fn no_lumps(&self, number: u32) -> Result<(Lumps, &Content)> {
        let entry = self.find_level(Some(&number.to_string()))?;
        if let Some(reason) = &entry.unavailable {
            bail!("{reason}");
        }
        let lumps = Lumps {
            game: self.game,
            number,
            name: entry.name.clone(),
            class_kind: None,
            missions: Vec::new(),
            mission: None,
            all: BTreeMap::new(),
            problems: Vec::new(),
        };
        Ok((lumps, &entry.content))
    }

    fn read_plan(&self, plan: &Plan, mut lumps: Lumps) -> Result<Lumps> {
        let results: Vec<_> = plan.par_iter().map(|(id, places)| (*id, self.read_first(*id, places))).collect();
        for (id, result) in results {
            match result {
                Ok(lump) => lumps.all.extend(lump.map(|lump| (id, lump))),
                Err(error) if matches!(id, LumpId::CoreIndex | LumpId::CoreData | LumpId::ClassFile) => {
                    return Err(error.context(id));
                }
                // Nobody has checked the place of these on every release.
                Err(error) if matches!(id, LumpId::Global(_)) || (id, self.game) == (LumpId::Overlay, Game::Rac2) => {
                    lumps.problems.push(Complaint { severity: Severity::Note, ..Complaint::skipped(&error) }.about(id));
                }
                Err(error) => lumps.problems.push(Problem::skipped(id, &error)),
            }
        }
        Ok(lumps)
    }

    /// Marks the levels that the end of the image has cut into.
    pub(super) fn with_losses_marked(mut self) -> Self {
        for index in 0..self.levels.len() {
            if matches!(&self.levels[index].content, Content::Level(header) if self.is_cut_off(header)) {
                self.levels[index].unavailable = Some("the file is cut off before this level ends".to_owned());
            }
        }
        self
    }

    /// A range can pass the end harmlessly, as the last one of a retail level file does, so the lumps decide.
    fn is_cut_off(&self, level: &LevelHeader) -> bool {
        let size = self.image.size();
        let Some(data) = level.data else { return false };
        if self.is_disc && level.extents().all(|extent| extent.end() <= size) {
            return false;
        }
        let is_lost = |&place: &Extent| self.stored(place).is_ok_and(|(stored, _)| stored.end() > size);
        let lacks_a_lump = |plan: Plan| plan.iter().any(|(_, places)| !places.is_empty() && places.iter().all(is_lost));
        self.plan_core(level).map_or(data.end() > size, lacks_a_lump)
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
        // Only these two keep anything in their code that the picture needs.
        if matches!(self.game, Game::Rac1 | Game::Rac2) {
            plan.push((LumpId::Overlay, inside(self.game.pick(header::OVERLAY))?.into_iter().collect()));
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
    fn plan_chunks(&self, level: &LevelHeader, problems: &mut Vec<Problem>) -> Plan {
        let mut plan = Plan::new();
        for (number, chunk) in (0..).zip(&level.chunks).skip(1) {
            let Some(chunk) = chunk else { continue };
            let head = self.image.read(chunk.offset, 8).unwrap_or_default();
            if head.len() < 8 {
                let error = anyhow::anyhow!("the file is cut off or damaged there");
                problems.push(Problem::skipped(Subject::Chunk(number), &error));
            } else if head == [0; 8] {
                let complaint =
                    Complaint::new(Fault::Missing, Severity::Note, "it starts with zeros, so it holds nothing");
                problems.push(complaint.about(Subject::Chunk(number)));
            }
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
        plan
    }

    /// A slot can have a range and still hold no mission, so each one's two files decide.
    fn plan_missions(&self, level: &LevelHeader) -> Vec<(u8, Plan)> {
        let mut missions = Vec::new();
        for ((number, range), copy) in (0..).zip(&level.missions).zip(&level.mission_instances) {
            let Some(range) = range else { continue };
            let Ok(head) = self.image.read(range.offset, 16) else {
                // It is listed, so that loading it says what is damaged.
                missions.push((number, vec![(LumpId::MissionInstances, vec![*range])]));
                continue;
            };
            let file = |at| Extent::read(Bytes::new(LumpId::Header, &head), at, level.base, 1).ok().flatten();
            let [instances, classes] = [0, 8].map(|at| file(at).filter(|file| file.len > wad::HEADER_SIZE as u64));
            if (instances.is_some() || classes.is_some()) && !self.is_stray(instances, *copy) {
                let instances = (LumpId::MissionInstances, instances.into_iter().chain(*copy).collect());
                missions.push((number, vec![instances, (LumpId::MissionClasses, classes.into_iter().collect())]));
            }
        }
        missions
    }

    fn is_stray(&self, instances: Option<Extent>, uncompressed: Option<Extent>) -> bool {
        let start = match (uncompressed, instances) {
            (Some(copy), _) => self.image.read(copy.offset, 4).unwrap_or_default(),
            (None, Some(file)) => wad::start_of(&self.image.read(file.offset, 64).unwrap_or_default()),
            (None, None) => Vec::new(),
        };
        start.starts_with(&mission::STRAY_MARK.to_le_bytes())
    }

    /// The first copy that reads; if none does, the first one's error.
    fn read_first(&self, id: LumpId, places: &[Extent]) -> Result<Option<Lump>> {
        let Some((&first, others)) = places.split_first() else { return Ok(None) };
        self.read_lump(id, first)
            .or_else(|error| others.iter().find_map(|&other| self.read_lump(id, other).ok()).ok_or(error))
            .map(Some)
    }

    /// The part of a range that its lump takes, and whether that is a compressed stream.
    fn stored(&self, place: Extent) -> Result<(Extent, bool)> {
        let stream_size = wad::stream_size(&self.image.read(place.offset, wad::HEADER_SIZE)?);
        let len = stream_size.map_or(place.len, |size| place.len.min(size as u64));
        Ok((Extent { len, ..place }, stream_size.is_some()))
    }

    fn read_lump(&self, id: LumpId, place: Extent) -> Result<Lump> {
        use LumpId::{ClassFile, CoreIndex, Global, GsRam, MissionInstances, Overlay};
        let (place, compressed) = self.stored(place)?;
        ensure!(place.offset < self.image.size(), "the file ends before it");
        ensure!(
            compressed || matches!(id, CoreIndex | GsRam | ClassFile | MissionInstances | Overlay | Global(_)),
            "it is not a compressed stream"
        );
        let stored = self.image.read(place.offset, limits::as_length(place.len))?;
        let bytes = if compressed { wad::decompress(&stored)? } else { stored };
        Ok(Lump { bytes, stored: Some(place), compressed })
    }
}
