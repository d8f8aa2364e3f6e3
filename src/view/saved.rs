//! Views that are kept: in a views file, among the bookmarks, or inside a screenshot.

use std::fmt;
use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use image::RgbaImage;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::file::read_view;
pub use super::file::{MOST_VIEWS, Views};
use super::{ClassId, Labels, View};
use crate::store::{self, Stored};
use crate::{Game, Source};

/// The keyword of the PNG text chunk that holds a [`SavedView`].
const PNG_KEYWORD: &str = "racview";
const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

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
    fn is_demo(&self) -> Option<bool> {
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
}

impl Default for PictureOptions {
    fn default() -> Self {
        Self::sized([1280, 720])
    }
}

impl PictureOptions {
    pub const MOST_SUPERSAMPLING: u32 = 4;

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
        }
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

/// The keys that tell a list of views from one saved view and from a bare view.
#[derive(Deserialize)]
struct Sort {
    views: Option<IgnoredAny>,
    view: Option<IgnoredAny>,
    version: Option<IgnoredAny>,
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

    /// Reads a screenshot, a file holding one view, or the first view of a views file.
    pub fn read(path: &Path) -> Result<store::Read<Self>> {
        let text = if is_png(path) { png_text(path) } else { store::read_text(path, Views::MOST_BYTES) };
        Ok(Self::parse(&text?).with_context(|| format!("cannot use the view in {}", path.display()))?.about(path))
    }

    pub fn parse(text: &str) -> Result<store::Read<Self>> {
        let sort: Sort = serde_json::from_str(text).context("it is neither a screenshot nor a view in JSON")?;
        if sort.views.is_some() {
            let store::Read { value, warnings } = Views::decode(text)?;
            let first = value.iter().next().cloned();
            let value = first.with_context(|| warnings.first().cloned().unwrap_or("it lists no views".to_owned()))?;
            return Ok(store::Read { value, warnings });
        }
        if sort.view.is_some() {
            return read_view(text, 1, 1);
        }
        ensure!(sort.version.is_some(), "it has no version number, so racview did not write it");
        read_view(&format!("{{\"view\":{text}}}"), 1, 1)
    }

    /// Whether a file is a picture or JSON, and so not something to open. A class file can start with a brace too.
    pub fn recognise(path: &Path) -> bool {
        let head = head(path, 64);
        let text = encoding_rs::UTF_8.decode(&head).0;
        let is_json = text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'));
        is_png(path) || (is_json && !text.contains('\0'))
    }

    /// Writes a picture that remembers this view.
    pub fn write_png(&self, image: &RgbaImage, out: &mut dyn Write) -> Result<()> {
        let mut encoder = png::Encoder::new(out, image.width(), image.height());
        encoder.set_color(png::ColorType::Rgba);
        encoder.add_itxt_chunk(PNG_KEYWORD.to_owned(), serde_json::to_string(self)?)?;
        let mut writer = encoder.write_header()?;
        writer.write_image_data(image)?;
        Ok(writer.finish()?)
    }
}

fn head(path: &Path, length: u64) -> Vec<u8> {
    let mut head = Vec::new();
    if path.is_file() {
        // Whoever opens it next says why it cannot be read.
        _ = File::open(path).and_then(|file| file.take(length).read_to_end(&mut head));
    }
    head
}

fn is_png(path: &Path) -> bool {
    head(path, 8) == PNG_SIGNATURE
}

fn png_text(path: &Path) -> Result<String> {
    let read = || {
        let reader = png::Decoder::new(BufReader::new(File::open(path)?)).read_info()?;
        let chunk = reader.info().utf8_text.iter().find(|chunk| chunk.keyword == PNG_KEYWORD);
        let mut chunk = chunk.context("racview did not make it, or an editor has removed its view")?.clone();
        chunk.decompress_text()?;
        anyhow::Ok(chunk.get_text()?)
    };
    read().with_context(|| format!("there is no view in {}", path.display()))
}
