//! The small choices that a view is made of. Their doc comments are the help, on the command line and in the window.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result};

use serde::{Deserialize, Serialize};

use crate::base::parse;
use crate::level::{Kind, Level};

macro_rules! choices {
    ($($item:item)*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, strum::EnumMessage, strum::IntoStaticStr, strum::VariantArray)]
        #[serde(rename_all = "kebab-case")]
        #[strum(serialize_all = "kebab-case")]
        $item
    )*};
}

choices! {
    /// On or off.
    pub enum Switch {
        #[default]
        On,
        Off,
    }

    /// How the objects that occlusion hides are shown.
    pub enum Culled {
        /// As in the game
        #[default]
        Hidden,
        /// Tinted, wherever they are in sight
        Ghosted,
        /// Tinted, and seen through walls
        XRay,
        /// Shown in place of what is drawn
        Alone,
    }

    /// Which cells of the occlusion's grid are drawn.
    pub enum GridView {
        #[default]
        Off,
        /// The camera's cell
        Cell,
        /// The cells around the camera
        Near,
        /// The cells at one height, coloured by the triangles that they show
        Slice,
        /// The costliest cell of each column, seen through everything
        Heat,
        /// The cells that show the selection
        Seeing,
    }

    /// The game's picture, or a way to study it.
    pub enum Shading {
        /// The game's picture
        #[default]
        Game,
        Wireframe,
        /// Lighting without textures
        Lighting,
        /// Textures without lighting or fog
        Unlit,
        Normals,
        /// One colour for each of terrain, ties, shrubs and mobys
        Kind,
        /// One colour for each class and fragment
        Class,
        /// One colour for each chunk
        Chunk,
    }

    /// Which of a model's meshes is drawn.
    pub enum Detail {
        #[default]
        Highest,
        Middle,
        /// With billboards in place of the shrubs that have one
        Lowest,
        /// The game's own detail and draw distances
        Game,
    }

    /// How textures are sampled.
    pub enum Filter {
        #[default]
        Smooth,
        /// Sharp texels, with no mipmaps
        Nearest,
    }

    /// What the colours of the collision's faces tell.
    pub enum CollisionColours {
        /// The type of surface
        #[default]
        Surface,
        /// How steep it is: green is level, yellow 45 degrees, red a wall, blue a ceiling
        Slope,
    }

    /// The letters that a picture is written in.
    pub enum Typeface {
        #[default]
        Sans,
        /// Smaller, with letters of one width
        Mono,
    }

    /// Which objects get their name written beside them.
    pub enum Labels {
        #[default]
        None,
        Selection,
        /// The mobys in sight
        Mobys,
        /// Everything in sight but terrain and shrubs
        All,
    }
}

impl Switch {
    pub fn is_on(self) -> bool {
        self == Self::On
    }
}

impl From<bool> for Switch {
    fn from(on: bool) -> Self {
        if on { Self::On } else { Self::Off }
    }
}

/// Which chunk's terrain and collision to show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Chunk {
    /// The one on the camera's side of the chunk planes, as in the game.
    #[default]
    Follow,
    All,
    #[serde(untagged)]
    Only(u8),
}

impl FromStr for Chunk {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(match text.trim().to_lowercase().as_str() {
            "follow" => Self::Follow,
            "all" => Self::All,
            number => Self::Only(number.parse().ok().context("expected follow, all or a chunk's number")?),
        })
    }
}

impl fmt::Display for Chunk {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Follow => f.write_str("follow"),
            Self::All => f.write_str("all"),
            Self::Only(number) => number.fmt(f),
        }
    }
}

/// A class, written `500`, `0x1F4` or `tie:500`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct ClassId {
    pub kind: Option<Kind>,
    pub class: i32,
}

impl ClassId {
    /// Its place in the level's models. With no kind, mobys come first.
    pub fn find(self, level: &Level) -> Option<usize> {
        let kinds = [Kind::Moby, Kind::Tie, Kind::Shrub].into_iter();
        kinds
            .filter(|&kind| self.kind.is_none_or(|own| own == kind))
            .find_map(|kind| level.find_class(kind, self.class))
    }

    /// Such as "tie class 500", which cannot be taken for an object and parses too.
    pub fn spelt_out(self) -> String {
        self.kind.map_or_else(|| format!("class {}", self.class), |kind| format!("{kind} class {}", self.class))
    }
}

impl FromStr for ClassId {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (kind, number) = match text.split_once("class") {
            Some((kind, number)) => (kind.trim_end_matches([' ', ':']), number.trim_start_matches([' ', ':'])),
            None => match text.split_once(':') {
                Some(parts) => parts,
                None => return Ok(Self { kind: None, class: parse::class_number(text)? }),
            },
        };
        let kind = (!kind.trim().is_empty()).then_some(kind);
        let kind = kind.map(|kind| kind.trim().parse().ok().context("expected tie, shrub or moby before the colon"));
        Ok(Self { kind: kind.transpose()?, class: parse::class_number(number)? })
    }
}

impl fmt::Display for ClassId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.kind.map_or(Ok(()), |kind| write!(f, "{kind}:"))?;
        self.class.fmt(f)
    }
}

impl From<ClassId> for String {
    fn from(id: ClassId) -> Self {
        id.to_string()
    }
}

impl TryFrom<String> for ClassId {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}
