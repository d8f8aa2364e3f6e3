//! How the things in a level are named.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

/// What sort of thing an object is. Lists of objects are sorted in this order.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    VariantArray,
)]
#[cfg_attr(feature = "viewer", derive(bevy::reflect::Reflect))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[warn(missing_docs)]
pub enum Kind {
    /// A fragment of the terrain.
    Tfrag,
    /// A building or another large piece of scenery.
    Tie,
    /// A plant or another small piece of scenery.
    Shrub,
    /// Something that can move or be used.
    Moby,
    /// A line of points that mobys and cameras follow.
    Path,
    /// A rail that the player can slide along.
    GrindPath,
    /// A trigger volume in the shape of a box.
    Cuboid,
    /// A trigger volume in the shape of a ball.
    Sphere,
    /// A trigger volume in the shape of a cylinder.
    Cylinder,
    /// A trigger volume in the shape of a cylinder with round ends.
    Pill,
    /// A set of paths and volumes that are used together.
    Area,
    /// A place and its settings for the game's camera.
    Camera,
    /// A source of sound.
    Sound,
    /// A pair of directional lights that objects choose by number.
    LightSet,
    /// A light with a position and a radius.
    PointLight,
    /// A place that sets the light, the fog and the sound near it.
    EnvironmentPoint,
    /// A box across which one environment fades into another.
    Transition,
    /// Where the ship lands.
    Ship,
    /// The height below which the player dies.
    DeathPlane,
    /// Ties that the level's code treats as one.
    TieGroup,
    /// Shrubs that the level's code treats as one.
    ShrubGroup,
    /// Mobys that the level's code treats as one.
    MobyGroup,
    /// A face of the level's collision. There are too many to be objects, but they are named alike.
    Collision,
    /// Likewise, a wall that stops only the player.
    HeroCollision,
}

#[warn(missing_docs)]
impl Kind {
    /// The kinds that have meshes.
    pub const SCENERY: [Kind; 4] = [Kind::Tfrag, Kind::Tie, Kind::Shrub, Kind::Moby];
    /// The kinds that occlusion can hide.
    pub const CULLED: [Kind; 3] = [Kind::Tfrag, Kind::Tie, Kind::Moby];

    /// Whether it is a fragment, a tie, a shrub or a moby.
    pub fn is_scenery(self) -> bool {
        Self::SCENERY.contains(&self)
    }
}

/// An object's kind and its index in disc order, written `tie:317`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "viewer", derive(bevy::reflect::Reflect))]
#[serde(into = "String", try_from = "String")]
#[warn(missing_docs)]
pub struct ObjectId {
    /// What sort of thing it is.
    pub kind: Kind,
    /// Its place among the objects of that kind, from 0.
    pub index: usize,
}

#[warn(missing_docs)]
impl ObjectId {
    /// Names the object of this kind that has this index.
    pub const fn new(kind: Kind, index: usize) -> Self {
        Self { kind, index }
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.kind, self.index)
    }
}

impl FromStr for ObjectId {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse = || {
            text.split_once(':')
                .and_then(|(kind, index)| Some(Self::new(kind.trim().parse().ok()?, index.trim().parse().ok()?)))
        };
        parse().with_context(|| format!("\"{text}\" is not an object; write its kind and index, such as tie:317"))
    }
}

impl From<ObjectId> for String {
    fn from(id: ObjectId) -> Self {
        id.to_string()
    }
}

impl TryFrom<String> for ObjectId {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

/// Names one run of bytes that a level is made from, after decompression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum LumpId {
    /// Tables of contents and file headers.
    Header,
    CoreIndex,
    CoreData,
    GsRam,
    /// The level's code and its tables.
    Overlay,
    Gameplay,
    ArtInstances,
    ChunkTerrain(u8),
    ChunkCollision(u8),
    MissionInstances,
    MissionClasses,
    /// A RAC1 hand item, by class number.
    Gadget(i32),
    ClassFile,
    Global(GlobalPart),
}

/// What the first three games keep outside their levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, strum::Display)]
#[strum(serialize_all = "title_case")]
pub enum GlobalPart {
    RatchetMesh,
    RatchetPictures,
    WrenchMesh,
    WrenchPictures,
    ClankPicture,
    /// RAC1: a ship's class and its picture.
    ShipFile,
    ShipHull,
    ShipPaint,
}

impl fmt::Display for LumpId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Header => f.write_str("header"),
            Self::CoreIndex => f.write_str("core index"),
            Self::CoreData => f.write_str("core data"),
            Self::GsRam => f.write_str("GS RAM"),
            Self::Overlay => f.write_str("overlay"),
            Self::Gameplay => f.write_str("gameplay"),
            Self::ArtInstances => f.write_str("art instances"),
            Self::ChunkTerrain(chunk) => write!(f, "chunk {chunk} terrain"),
            Self::ChunkCollision(chunk) => write!(f, "chunk {chunk} collision"),
            Self::MissionInstances => f.write_str("mission instances"),
            Self::MissionClasses => f.write_str("mission classes"),
            Self::Gadget(class) => write!(f, "gadget {class}"),
            Self::ClassFile => f.write_str("class file"),
            Self::Global(part) => write!(f, "global {}", part.to_string().to_lowercase()),
        }
    }
}
