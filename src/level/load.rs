//! Builds a [`Level`] from lumps. One bad part costs that part and a line in the problems.

use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::global::Globals;
use super::lighting::LightSet;
use super::loader::Loader;
use super::{
    Kind, Level, Shape, classes, distances, effects, instances, lone, mapping, markers, mobys, ship, terrain, textures,
};
use crate::base::limits;
use crate::base::problem::{Problem, Severity, Subject};
use crate::base::progress::Progress;
use crate::disc::Source;
use crate::disc::errands::ReadLumps;
use crate::disc::lumps::{Lump, Lumps};
use crate::format::bytes::LumpId;
use crate::format::core_index::{CoreIndex, gadget_entry, header};
use crate::format::gameplay::{Section, Settings, records};
use crate::format::record::Record;
use crate::format::sky::Sky;
use crate::format::{Measured, collision, wad};
use crate::platform::errand;

/// Bytes of one of RAC1's hand items, decompressed. A retail level has 21.
const GADGET_BYTES: usize = 4 << 20;
const MAX_GADGETS: usize = 64;

impl Source {
    /// Reads and decodes the level with this number.
    pub fn load(&self, number: u32) -> Result<Level> {
        self.load_with_mission(number, None)
    }

    /// RAC4: with one of the level's missions, whose mobys are numbered after the level's own.
    pub fn load_with_mission(&self, number: u32, mission: Option<u8>) -> Result<Level> {
        self.read_lumps(number, mission).and_then(Level::from_lumps).with_context(|| self.failure_to_load(number))
    }

    /// The same, for a job. In a browser a worker reads the lumps.
    pub async fn fetch(self: &Arc<Self>, number: u32, mission: Option<u8>, progress: &Progress) -> Result<Level> {
        let lumps = errand::send(ReadLumps { source: self.clone(), number, mission }, progress).await;
        lumps.and_then(Level::from_lumps).with_context(|| self.failure_to_load(number))
    }

    fn failure_to_load(&self, number: u32) -> String {
        let place = self.files().first().map_or(String::new(), |file| format!(" of {}", file.display()));
        format!("cannot load level {number}{place}")
    }
}

impl Level {
    pub fn from_lumps(mut lumps: Lumps) -> Result<Self> {
        unpack_gadgets(&mut lumps);
        let mut level = Self::empty(&lumps);
        let loader = Loader::new(&lumps);
        for problem in &lumps.problems {
            loader.report(problem.clone());
        }
        match lumps.class_kind {
            Some(kind) => lone::add_loose_class(&mut level, &loader, kind)?,
            None => level.fill(&loader)?,
        }
        level.searches = loader.searches();
        level.problems = loader.into_problems();
        level.problems.sort_by_key(|problem| problem.severity() == Severity::Note);
        level.lumps = lumps;
        Ok(level)
    }

    /// With nothing in it, not even the bytes of the lumps.
    pub(super) fn empty(lumps: &Lumps) -> Self {
        let (name, missions) = (lumps.name.clone(), lumps.missions.clone());
        Self {
            lumps: Lumps { all: Default::default(), name, missions, problems: Vec::new(), ..*lumps },
            settings: Settings::default(),
            light_sets: Vec::new(),
            textures: Vec::new(),
            models: Vec::new(),
            objects: Vec::new(),
            colours: Vec::new(),
            sky: Vec::new(),
            sky_textures: Vec::new(),
            chunks: vec![0],
            occlusion: None,
            effects: Default::default(),
            problems: Vec::new(),
            terrain_chunks: Vec::new(),
            terrain_total: 0,
            far_plane: distances::far_plane(lumps),
            searches: Vec::new(),
            collision: OnceLock::new(),
        }
    }

    fn fill(&mut self, loader: &Loader) -> Result<()> {
        let (game, lumps) = (loader.game, loader.lumps);
        let core = CoreIndex::read(game, lumps.bytes(LumpId::CoreIndex))?;
        let (data, gameplay) = (lumps.bytes(LumpId::CoreData), lumps.gameplay());
        loader.check(LumpId::CoreData, |decoder| {
            let (stated, detail) =
                (core.header.usize(header::DECOMPRESSED_SIZE), "its size differs from the one in the core index");
            decoder.check_count(Measured::Everywhere, stated, data.len(), detail);
        });
        self.settings = loader.or_empty("level settings", |_| {
            gameplay
                .section(Section::Settings)?
                .map_or(Ok(Settings::default()), |section| Settings::read(game, section))
        });
        let sets = loader.or_empty("light sets", |_| gameplay.table(Section::LightSets, &records::light_set::LAYOUT));
        self.light_sets = sets.into_iter().take(game.pick([12, 16, 16, 16])).map(LightSet::read).collect();

        let sky =
            loader.or_empty("sky", |_| core.block(header::SKY, data)?.map(|block| Sky::read(game, block)).transpose());
        let tables = textures::add_all(self, loader, core, sky.as_ref());
        if let Some(sky) = sky {
            let shell =
                |index| loader.or_empty(Subject::SkyShell(index), |decoder| sky.shell(index, lumps.number, decoder));
            self.sky = (0..sky.shell_count).map(shell).collect();
        }
        effects::spin_sky(self, loader);
        let globals = Globals::read(self, loader, core);
        classes::add_all(self, loader, core, &tables, &globals);
        self.terrain_total = terrain::add_all(self, loader, core, &tables);
        instances::add_ties(self, loader);
        instances::add_shrubs(self, loader);
        mobys::add_all(self, loader, &gameplay, "moby instances");
        mobys::add_all(self, loader, &lumps.mission_gameplay(), "mission moby instances");
        ship::park(self, loader, &globals);
        markers::add_all(self, loader);
        self.find_chunks(lumps);
        mapping::add_occlusion(self, loader, core);
        self.effects = effects::read(self, loader, core);
        Ok(())
    }

    fn find_chunks(&mut self, lumps: &Lumps) {
        let fragments = self.of_kind(Kind::Tfrag);
        let has_terrain =
            |&chunk: &u8| fragments.iter().any(|fragment| fragment.chunk == chunk && fragment.shape == Shape::Mesh);
        self.terrain_chunks = (0..3).filter(has_terrain).collect();
        for chunk in 1..3 {
            if self.terrain_chunks.contains(&chunk) || collision::is_in_use(lumps.bytes(LumpId::ChunkCollision(chunk)))
            {
                self.chunks.push(chunk);
            }
        }
        // Retail levels have planes for chunks that turn out to hold nothing.
        for object in &mut self.objects {
            if object.id.kind != Kind::Tfrag && !self.terrain_chunks.contains(&object.chunk) {
                object.chunk = 0;
            }
        }
    }
}

/// RAC1's hand items are compressed a second time, inside the core data.
fn unpack_gadgets(lumps: &mut Lumps) {
    let Ok(core) = CoreIndex::read(lumps.game, lumps.bytes(LumpId::CoreIndex)) else { return };
    let table = limits::check("gadgets", core.header.get(header::GADGETS)[0] as usize, MAX_GADGETS)
        .and_then(|_| core.table(header::GADGETS, &gadget_entry::LAYOUT));
    let unpack = |entry: &Record| {
        let stream = lumps.bytes(LumpId::CoreData).tail(entry.usize(gadget_entry::OFFSET));
        let class = stream.and_then(|stream| wad::decompress_within(stream.data(), GADGET_BYTES));
        (LumpId::Gadget(entry.get(gadget_entry::CLASS)), class)
    };
    let gadgets: Vec<_> = match table {
        Ok(table) => table.par_iter().map(unpack).collect(),
        Err(error) => return lumps.problems.push(Problem::skipped("gadgets", &error)),
    };
    for (id, gadget) in gadgets {
        match gadget {
            Ok(bytes) => {
                lumps.all.insert(id, Lump { bytes, stored: None, compressed: true });
            }
            Err(error) => lumps.problems.push(Problem::skipped(id, &error)),
        }
    }
}
