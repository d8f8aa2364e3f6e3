//! Puts the parts of a level, and of its missions, together.

use super::core::Core;
use super::level::{Level, OVERLAY_ADDRESS};
use super::lumps::MissionFiles;
use super::lumps::{Chunk, Lumps};
use super::texture::Indexed;
use super::{Collision, Disc, Fields, Fragment, Mission, Texture, gameplay, mesh, tfrag};
use anyhow::{Context, Result, ensure};
use racview::Game;
use racview::internal::disc::Source;
use racview::internal::format::bytes::{LumpId, QW};
use racview::internal::format::gameplay::Section;
use racview::internal::format::mission::class_entry;
use racview::internal::format::occlusion::ALWAYS_VISIBLE;
use racview::internal::format::write::occlusion;
use racview::internal::format::write::out::Out;
use rayon::prelude::*;

impl Level {
    /// Every lump, before compression. A game leaves out the gameplay sections that it does not have.
    pub fn lumps(&self, game: Game) -> Result<Lumps> {
        ensure!(self.missions.is_empty() || game == Game::Rac4, "only RAC4 has missions");
        ensure!(self.terrain.is_sorted_by_key(|fragment| fragment.chunk), "the terrain is not in order of chunk");
        let textures: Vec<_> = self.textures.par_iter().map(Texture::indexed).collect::<Result<_>>()?;
        let terrain_textures = mesh::textures(self.terrain.iter().flat_map(|fragment| &fragment.lods));
        let write = |(number, fragment): (usize, &Fragment)| {
            fragment.write(game, &terrain_textures).with_context(|| format!("fragment {number}"))
        };
        let fragments: Vec<_> = self.terrain.par_iter().enumerate().map(write).collect::<Result<_>>()?;
        let mut chunks = self.chunks(game, &fragments)?;
        let [core_index, core_data, gs_ram] = Core::write(self, game, &textures, &terrain_textures, &chunks[0])?;
        if chunks.len() == 1 {
            chunks.clear();
        }

        let mut sections = gameplay::level_sections(self, game)?;
        sections.extend(self.occlusion.is_some().then(|| (Section::OcclusionMappings, self.mappings(&fragments))));
        sections.extend(self.sections.iter().cloned());
        let mappings = sections.iter().rfind(|(section, _)| *section == Section::OcclusionMappings);
        let missions = self.missions.iter().map(|mission| mission.files(self.mobys.len(), &textures));
        Ok(Lumps {
            game,
            number: self.number,
            core_index,
            core_data,
            gs_ram,
            overlay: self.overlay_lump(),
            gameplay: gameplay::file(game, LumpId::Gameplay, &sections),
            art_instances: if game == Game::Rac4 {
                gameplay::file(game, LumpId::ArtInstances, &sections)
            } else {
                Vec::new()
            },
            mappings: mappings.map(|(_, bytes)| bytes.clone()).unwrap_or_default(),
            chunks,
            missions: missions.collect::<Result<_>>()?,
        })
    }

    /// A level file, as extracted from a disc.
    pub fn file(&self, game: Game) -> Result<Vec<u8>> {
        self.lumps(game)?.file()
    }

    /// An ISO image with this level alone.
    pub fn image(&self, game: Game) -> Result<Vec<u8>> {
        Disc::new(game, vec![self.lumps(game)?]).image()
    }

    pub fn open(&self, game: Game) -> Result<Source> {
        Disc::new(game, vec![self.lumps(game)?]).open()
    }

    /// Written to an image and read back.
    pub fn load(&self, game: Game) -> Result<racview::internal::level::Level> {
        self.open(game)?.load(self.number)
    }

    fn overlay_lump(&self) -> Vec<u8> {
        let mut lump = Out::default();
        if !self.overlay.is_empty() {
            // The address, the size, the type of a section with content, and the entry point.
            lump.push([OVERLAY_ADDRESS, self.overlay.len() as u32, 1, OVERLAY_ADDRESS]);
            lump.block(1, &self.overlay);
        }
        lump.0
    }

    fn chunks(&self, game: Game, written: &[tfrag::Written]) -> Result<Vec<Chunk>> {
        let count = self.collision.len().max(self.terrain.last().map_or(1, |fragment| usize::from(fragment.chunk) + 1));
        ensure!(count <= game.pick([1, 3, 3, 3]), "{game} cannot have {count} chunks");
        let chunk = |chunk: usize| {
            let all =
                self.terrain.iter().zip(written).enumerate().map(|(number, (own, written))| (number, own, written));
            let own: Vec<_> = all.filter(|(_, fragment, _)| usize::from(fragment.chunk) == chunk).collect();
            Ok(Chunk {
                terrain: tfrag::block(game, &own, self.terrain.len(), self.terrain_lod_distance.unwrap_or(16.0))?,
                collision: self.collision.get(chunk).unwrap_or(&Collision::default()).bytes().context("collision")?,
            })
        };
        (0..count).map(chunk).collect()
    }

    /// A terrain record's id is its fragment's triangle count; a tie's or a moby's is its index.
    fn mappings(&self, fragments: &[tfrag::Written]) -> Vec<u8> {
        let terrain = self.terrain.iter().zip(fragments);
        let terrain: Vec<_> = terrain
            .map(|(own, written)| [own.bit.unwrap_or(ALWAYS_VISIBLE.into()), written.triangles.into()])
            .collect();
        let ties: Vec<_> = self.ties.iter().zip(0..).filter_map(|(tie, index)| Some([tie.bit?, index])).collect();
        let mobys: Vec<_> = self.mobys.iter().zip(0..).filter_map(|(moby, index)| Some([moby.bit?, index])).collect();
        occlusion::mappings([&terrain, &ties, &mobys])
    }
}

impl Mission {
    /// `first` is the number of the level's own mobys.
    pub(super) fn files(&self, first: usize, textures: &[Indexed]) -> Result<MissionFiles> {
        let game = Game::Rac4;
        let mut classes = Out::zeroed(QW + QW * self.classes.len());
        classes.set(0, self.classes.len() as u32);
        for (position, class) in self.classes.iter().enumerate() {
            let slots = class.slots();
            let mut pictures = Out::zeroed(4 + 4 * slots.len());
            pictures.set(0, slots.len() as u32);
            for (slot, &texture) in slots.iter().enumerate() {
                let picture =
                    textures.get(usize::from(texture)).with_context(|| format!("there is no texture {texture}"))?;
                let offset = pictures.block(QW, &picture.pif());
                pictures.set(4 + 4 * slot, offset);
            }
            let entry = Fields::new()
                .with(class_entry::CLASS, class.number)
                .with(class_entry::OFFSET, if class.has_model() { classes.block(0x40, &class.bytes(game)?) } else { 0 })
                .with(class_entry::PICTURES, if slots.is_empty() { 0 } else { classes.block(0x40, &pictures.0) });
            classes.overwrite(QW + QW * position, &entry.bytes(&class_entry::LAYOUT, game));
        }
        let sections = gameplay::moby_sections(&self.mobys, &[], first, self.number.into(), game);
        let instances = gameplay::file(game, LumpId::MissionInstances, &sections);
        Ok(MissionFiles { number: self.number, instances, classes: classes.0 })
    }
}
