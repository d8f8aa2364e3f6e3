//! A whole level as plain data.

use anyhow::{Context, Result, ensure};
use glam::{Affine3A, Vec3};
use rayon::prelude::*;

use super::core::Core;
use super::lumps::{Chunk, Lumps};
use super::{
    Area, Collision, Disc, Fields, Fragment, Mission, Moby, MobyClass, Occlusion, Path, Shell, Shrub, ShrubClass,
    Texture, Tie, TieClass, gameplay, mesh, occlusion, tfrag,
};
use crate::format::bytes::LumpId;
use crate::format::gameplay::{Section, Settings};
use crate::format::occlusion::ALWAYS_VISIBLE;
use crate::level::lighting::LightSet;
use crate::{Game, Source};

/// By default nothing is lit and every ambient colour is 1.0, so textures show as they are.
#[derive(Clone, Debug, Default)]
pub struct Level {
    pub number: u32,
    pub settings: Settings,
    pub lights: Vec<LightSet>,
    /// What every mesh's `Paint::Slot` names. Each table gets those that it needs.
    pub textures: Vec<Texture>,
    /// 128 and 64 pixels a side; grey if left out.
    pub chrome_map: Option<Texture>,
    pub glass_map: Option<Texture>,
    pub effect_textures: Vec<Texture>,
    pub sky: Vec<Shell>,

    /// In order of chunk.
    pub terrain: Vec<Fragment>,
    /// The middle detail starts at four times this distance. 16 if left out.
    pub terrain_lod_distance: Option<f32>,
    /// By chunk.
    pub collision: Vec<Collision>,
    pub occlusion: Option<Occlusion>,

    pub tie_classes: Vec<TieClass>,
    pub ties: Vec<Tie>,
    pub shrub_classes: Vec<ShrubClass>,
    pub shrubs: Vec<Shrub>,
    pub moby_classes: Vec<MobyClass>,
    pub mobys: Vec<Moby>,
    pub missions: Vec<Mission>,

    pub paths: Vec<Path>,
    pub grind_paths: Vec<Path>,
    /// Each from the unit shape to the world.
    pub cuboids: Vec<Affine3A>,
    pub spheres: Vec<Affine3A>,
    pub cylinders: Vec<Affine3A>,
    pub pills: Vec<Affine3A>,
    pub areas: Vec<Area>,
    pub tie_groups: Vec<Vec<u16>>,
    pub shrub_groups: Vec<Vec<u16>>,
    pub moby_groups: Vec<Vec<u16>>,
    /// Position, radius and colour.
    pub point_lights: Vec<(Vec3, f32, [u8; 3])>,
    /// Fields of `records::camera`, `records::sound` and `records::environment_point`.
    pub cameras: Vec<Fields>,
    pub sounds: Vec<Fields>,
    pub environment_points: Vec<Fields>,
    /// A box, and fields of `records::transition`.
    pub transitions: Vec<(Affine3A, Fields)>,

    /// Replace fields of `records::settings` and of `core_index::header`.
    pub settings_fields: Fields,
    pub core_fields: Fields,
    /// Replace whole sections, such as with `occlusion::mappings`. An empty one is left out of the file.
    pub sections: Vec<(Section, Vec<u8>)>,
}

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
    pub fn load(&self, game: Game) -> Result<crate::Level> {
        self.open(game)?.load(self.number)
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
