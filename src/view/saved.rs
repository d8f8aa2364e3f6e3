//! Views that are kept: in a views file, among the bookmarks, or inside a screenshot.

use std::fmt;

use anyhow::Result;
use serde::{Deserialize, Serialize};

pub use super::callout::{Callout, CalloutTarget, MAX_CALLOUT_LETTERS, MAX_CALLOUTS};
pub use super::options::Typeface;
use super::{ClassId, Labels, View};
use crate::Game;
use crate::disc::Source;

/// Which disc or file a view was made from. It holds no path.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceId {
    pub game: Game,
    pub serial: Option<String>,
    pub identity: String,
}

impl SourceId {
    pub fn of(source: &Source) -> Self {
        Self { game: source.game(), serial: source.serial().map(str::to_owned), identity: source.identity() }
    }

    /// The demo is in RAC4's format, but its levels are not that game's.
    pub fn is_demo(&self) -> Option<bool> {
        self.serial.as_ref().map(|serial| serial.starts_with("DEMO_"))
    }
}

impl fmt::Display for SourceId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.is_demo() == Some(true) { "the demo" } else { self.game.title() })
    }
}

/// How a view becomes a picture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PictureOptions {
    pub size: [u32; 2],
    /// Samples along each side of a pixel.
    pub supersample: u32,
    pub transparent: bool,
    pub labels: Labels,
    /// Classes whose every instance gets a dot.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<ClassId>,
    /// Two pictures side by side, each of `size`: occlusion on, then off.
    pub compare: bool,
    /// Written in the top left corner.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub title: String,
    /// Cut down to what is not transparent.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub trim: bool,
    /// A key to the picture's colours and marks, in the lower left corner.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub legend: bool,
    /// What the game draws from the frozen camera, in the lower right corner.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub inset: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub callouts: Vec<Callout>,
    /// Pictures that name none were written in the one typeface that racview then had.
    #[serde(default = "mono")]
    pub typeface: Typeface,
}

fn mono() -> Typeface {
    Typeface::Mono
}

impl Default for PictureOptions {
    fn default() -> Self {
        Self::sized([1280, 720])
    }
}

impl PictureOptions {
    pub const MAX_SUPERSAMPLING: u32 = 4;

    pub fn sized(size: [u32; 2]) -> Self {
        Self {
            size,
            supersample: 1,
            transparent: false,
            labels: Labels::None,
            marks: Vec::new(),
            compare: false,
            title: String::new(),
            trim: false,
            legend: false,
            inset: false,
            callouts: Vec::new(),
            typeface: Typeface::default(),
        }
    }

    /// The same picture, no larger than it need be to look the same: above this size, all its parts grow in step.
    pub fn for_preview(&self) -> Self {
        let [width, height] = self.size.map(|side| side.max(1) as f32);
        let scale = (900.0 / height).max(650.0 / width).min(1.0);
        let size = [width, height].map(|side| ((side * scale).round() as u32).max(1));
        Self { size, supersample: 1, ..self.clone() }
    }

    pub fn aspect(&self) -> f32 {
        self.size[0].max(1) as f32 / self.size[1].max(1) as f32
    }
}

/// A view with what it takes to find its level again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedView {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
    /// A view with none is tried on any source.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<SourceId>,
    pub view: View,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picture: Option<PictureOptions>,
}

impl SavedView {
    /// A view belongs to a game and a level, so it still fits a disc that has been rebuilt or repaired.
    pub fn fits(&self, source: &SourceId) -> bool {
        self.source.as_ref().is_none_or(|own| {
            own.game == source.game && own.is_demo().zip(source.is_demo()).is_none_or(|(own, other)| own == other)
        })
    }

    pub fn check_source(&self, source: &SourceId) -> Result<()> {
        match &self.source {
            Some(own) if !self.fits(source) => {
                anyhow::bail!("this view was made from {own}, not from {source}. Open that one")
            }
            _ => Ok(()),
        }
    }
}
