//! Everything in the picture that has a switch.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::level::{Kind, Object, Shape};

/// The game's picture comes first, then from [`Layer::Markers`] on what is drawn over it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Layer {
    /// Terrain fragments
    Tfrags,
    /// Buildings and other large scenery
    Ties,
    /// Plants and other small scenery
    Shrubs,
    /// Everything that can move or be used
    Mobys,
    Sky,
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
    Collision,
    /// Walls that stop only the player
    HeroCollision,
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
    /// Where the ship lands
    Ship,
    DeathPlane,
    Groups,
    /// The joints of the selected mobys, or of a class shown alone
    Skeletons,
    /// The centre and planes of the occlusion's octant override
    Octants,
}

impl Layer {
    pub const SCENERY: [Layer; 4] = [Layer::Tfrags, Layer::Ties, Layer::Shrubs, Layer::Mobys];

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

    pub fn is_overlay(self) -> bool {
        self >= Self::Markers
    }
}

/// The layers that are shown. It is stored as their names, so a layer added later is off in an older view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Vec<Layer>", from = "Vec<Layer>")]
pub struct Layers(u64);

impl Layers {
    pub fn has(self, layer: Layer) -> bool {
        self.0 >> layer as u32 & 1 == 1
    }

    pub fn set(&mut self, layer: Layer, is_shown: bool) {
        self.0 = self.0 & !(1 << layer as u32) | u64::from(is_shown) << layer as u32;
    }

    pub fn shows(self, object: &Object) -> bool {
        let stands_in = object.id.kind.is_scenery() && object.shape == Shape::Marker;
        self.has(Layer::of(object.id.kind)) && (!stands_in || self.has(Layer::Markers))
    }

    pub fn iter(self) -> impl Iterator<Item = Layer> {
        Layer::value_variants().iter().copied().filter(move |&layer| self.has(layer))
    }

    pub fn without_overlays(self) -> Self {
        self.iter().filter(|layer| !layer.is_overlay()).collect::<Vec<_>>().into()
    }
}

impl Default for Layers {
    fn default() -> Self {
        Self((2 << Layer::Markers as u32) - 1)
    }
}

impl From<Vec<Layer>> for Layers {
    fn from(shown: Vec<Layer>) -> Self {
        Self(shown.into_iter().fold(0, |bits, layer| bits | 1 << layer as u32))
    }
}

impl From<Layers> for Vec<Layer> {
    fn from(layers: Layers) -> Self {
        layers.iter().collect()
    }
}
