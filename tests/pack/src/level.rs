//! A whole level as plain data.

use glam::{Affine3A, Vec3};

use super::{
    Area, Collision, Fields, Fragment, Mission, Moby, MobyClass, Occlusion, Path, Shell, Shrub, ShrubClass, Texture,
    Tie, TieClass,
};
use racview::internal::format::gameplay::{Section, Settings};
use racview::internal::level::lighting::LightSet;

/// What a pointer to the first byte of a level's overlay holds.
pub const OVERLAY_ADDRESS: u32 = 0x20_0000;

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
    /// The one section of the level's code, which is loaded at [`OVERLAY_ADDRESS`]. Without it there is no overlay.
    pub overlay: Vec<u8>,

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
