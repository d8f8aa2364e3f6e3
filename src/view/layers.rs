//! Everything in the picture that has a switch.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::base::choice::Choice;
use crate::level::{Kind, Object, Shape};

/// Part of the game's picture, or something that racview draws over it.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::EnumMessage,
    strum::IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Layer {
    /// Terrain: the ground and its walls, cut into fragments
    Tfrags,
    /// Buildings and other large scenery
    Ties,
    /// Plants and other small scenery
    Shrubs,
    /// Everything that can move or be used: enemies, crates, doors
    Mobys,
    Sky,
    /// Seas, lava, rivers and every other liquid
    Water,
    /// The shadows that characters cast on the ground
    Shadows,
    /// The fog and the tint that a camera sees under water
    Underwater,
    Lighting,
    Fog,
    /// The level's own colour behind the sky
    Background,
    /// Blending and cut-outs
    Transparency,
    /// Chrome and glass maps
    Reflections,
    Glow,
    /// Flat pictures in place of distant shrubs, at the game's or the lowest detail
    Billboards,
    /// Without this, mobys stand in their bind pose
    Poses,
    SkyRotation,
    /// Instances of classes with no mesh, and the frozen camera
    Markers,
    /// The meshes of what the game does not draw when the level starts, in place of their markers
    Unseen,
    /// What is solid, the mobys' own shapes included
    Collision,
    /// Walls that stop only the player
    HeroCollision,
    /// Open edges, cracks, flipped faces, and what is drawn but not solid
    CollisionFlaws,
    Paths,
    GrindPaths,
    Cuboids,
    Spheres,
    /// Cylinders and pills
    Cylinders,
    Areas,
    Cameras,
    Sounds,
    /// Directional and point lights
    Lights,
    EnvironmentPoints,
    Transitions,
    /// A marker where the ship lands. The parked ship itself is a moby
    Ship,
    DeathPlane,
    Groups,
    /// The joints of the selected mobys, or of a class shown alone
    Skeletons,
    /// The centre and planes of the occlusion's octant override
    Octants,
    /// The line from the frozen camera to the selected object, and where it is blocked
    SightLine,
}

impl Layer {
    pub const SCENERY: [Layer; 4] = [Layer::Tfrags, Layer::Ties, Layer::Shrubs, Layer::Mobys];

    /// The layer that shows and hides objects of this kind.
    pub fn of(kind: Kind) -> Self {
        match kind {
            Kind::Tfrag => Self::Tfrags,
            Kind::Tie => Self::Ties,
            Kind::Shrub => Self::Shrubs,
            Kind::Moby => Self::Mobys,
            Kind::Path => Self::Paths,
            Kind::GrindPath => Self::GrindPaths,
            Kind::Cuboid => Self::Cuboids,
            Kind::Sphere => Self::Spheres,
            Kind::Cylinder | Kind::Pill => Self::Cylinders,
            Kind::Area => Self::Areas,
            Kind::Camera => Self::Cameras,
            Kind::Sound => Self::Sounds,
            Kind::LightSet | Kind::PointLight => Self::Lights,
            Kind::EnvironmentPoint => Self::EnvironmentPoints,
            Kind::Transition => Self::Transitions,
            Kind::Ship => Self::Ship,
            Kind::DeathPlane => Self::DeathPlane,
            Kind::TieGroup | Kind::ShrubGroup | Kind::MobyGroup => Self::Groups,
            Kind::Collision => Self::Collision,
            Kind::HeroCollision => Self::HeroCollision,
        }
    }

    /// The layers that make up the game's own picture.
    pub const PICTURE: [Layer; 17] = [
        Self::Tfrags,
        Self::Ties,
        Self::Shrubs,
        Self::Mobys,
        Self::Sky,
        Self::Water,
        Self::Shadows,
        Self::Underwater,
        Self::Lighting,
        Self::Fog,
        Self::Background,
        Self::Transparency,
        Self::Reflections,
        Self::Glow,
        Self::Billboards,
        Self::Poses,
        Self::SkyRotation,
    ];

    /// Whether racview draws it over the game's own picture.
    pub fn is_overlay(self) -> bool {
        !Self::PICTURE.contains(&self)
    }
}

/// The layers that are shown. It is stored as their names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Vec<Layer>", from = "Vec<String>")]
pub struct Layers(u64);

impl Layers {
    pub fn has(self, layer: Layer) -> bool {
        self.0 >> layer as u32 & 1 == 1
    }

    pub fn set(&mut self, layer: Layer, is_shown: bool) {
        self.0 = self.0 & !(1 << layer as u32) | u64::from(is_shown) << layer as u32;
    }

    /// Whether an object shows in any form.
    pub fn shows(self, object: &Object) -> bool {
        self.has(Layer::of(object.id.kind)) && (!self.stands_in_for(object) || self.has(Layer::Markers))
    }

    /// Whether a piece of scenery is a marker, and not a mesh.
    pub fn stands_in_for(self, object: &Object) -> bool {
        object.id.kind.is_scenery()
            && (object.shape == Shape::Marker || (object.unseen.is_some() && !self.has(Layer::Unseen)))
    }

    pub fn iter(self) -> impl Iterator<Item = Layer> {
        Layer::VARIANTS.iter().copied().filter(move |&layer| self.has(layer))
    }

    pub fn without_overlays(self) -> Self {
        self.iter().filter(|layer| !layer.is_overlay()).collect::<Vec<_>>().into()
    }
}

impl Default for Layers {
    fn default() -> Self {
        [&Layer::PICTURE[..], &[Layer::Markers, Layer::SightLine]].concat().into()
    }
}

impl From<Vec<Layer>> for Layers {
    fn from(shown: Vec<Layer>) -> Self {
        Self(shown.into_iter().fold(0, |bits, layer| bits | 1 << layer as u32))
    }
}

/// A name that is not known is left out, so that a view from a later racview still opens.
impl From<Vec<String>> for Layers {
    fn from(names: Vec<String>) -> Self {
        let known: Vec<(&str, Layer)> = Layer::VARIANTS.iter().map(|&layer| (layer.name(), layer)).collect();
        let is_named = |own: &str| names.iter().any(|name| name.trim().eq_ignore_ascii_case(own));
        known.iter().filter(|(name, _)| is_named(name)).map(|&(_, layer)| layer).collect::<Vec<_>>().into()
    }
}

impl From<Layers> for Vec<Layer> {
    fn from(layers: Layers) -> Self {
        layers.iter().collect()
    }
}
