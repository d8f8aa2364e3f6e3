//! Views that are kept: in a views file, among the bookmarks, or inside a screenshot.

use std::fmt;
use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use image::RgbaImage;
use serde::{Deserialize, Serialize};

use super::{Camera, ClassId, Labels, View};
use crate::store::{self, Stored};
use crate::{Game, Source};

/// The keyword of the PNG text chunk that holds a [`SavedView`].
const PNG_KEYWORD: &str = "racview";
const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
const DEMO_TOUR: &str = include_str!("../../assets/demo-views.json");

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
}

impl fmt::Display for SourceId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let serial = self.serial.as_deref().unwrap_or("a loose file");
        write!(f, "{} ({}, identity {})", self.game.title(), serial.escape_debug(), self.identity.escape_debug())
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
}

impl Default for PictureOptions {
    fn default() -> Self {
        Self::sized([1280, 720])
    }
}

impl PictureOptions {
    pub const MOST_SUPERSAMPLING: u32 = 4;

    pub fn sized(size: [u32; 2]) -> Self {
        Self { size, supersample: 1, transparent: false, labels: Labels::None, marks: Vec::new(), compare: false }
    }

    pub fn aspect(&self) -> f32 {
        self.size[0].max(1) as f32 / self.size[1].max(1) as f32
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedView {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// A view with none is tried on any source.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<SourceId>,
    pub view: View,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picture: Option<PictureOptions>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Views {
    pub views: Vec<SavedView>,
}

impl Stored for Views {
    const FILE: &'static str = "bookmarks.json";
    const VERSION: u32 = 1;
}

impl Views {
    /// The tour that comes with a source. Only the demo has one.
    pub fn built_in(source: &Source) -> Self {
        let is_demo = source.files().is_empty();
        if is_demo { serde_json::from_str(DEMO_TOUR).expect("a test reads the tour") } else { Self::default() }
    }

    /// The place of a level's first view, or `lens` as it is when there is none.
    pub fn first_camera(&self, level: u32, lens: Camera) -> Camera {
        let first = self.views.iter().find(|saved| saved.view.level == Some(level));
        first.map_or(lens, |saved| Camera { eye: saved.view.camera.eye, look_at: saved.view.camera.look_at, ..lens })
    }
}

impl SavedView {
    pub fn fits(&self, source: &SourceId) -> bool {
        self.source.as_ref().is_none_or(|own| own == source)
    }

    /// A file that was edited keeps its views, so for loose files the game is enough.
    pub fn check_source(&self, source: &SourceId) -> Result<()> {
        let Some(own) = &self.source else { return Ok(()) };
        let is_loose_twin = own.serial.is_none() && source.serial.is_none() && own.game == source.game;
        ensure!(own == source || is_loose_twin, "this view was made from {own}, not from {source}. Open that one");
        Ok(())
    }

    /// Reads a screenshot, a file holding one view, or the first view of a views file.
    pub fn read(path: &Path) -> Result<Self> {
        let text = if starts_with(path, PNG_SIGNATURE) { png_text(path) } else { store::read_text(path, 64 << 20) };
        Self::parse(&text?).with_context(|| format!("cannot use the view in {}", path.display()))
    }

    pub fn parse(text: &str) -> Result<Self> {
        let mut value: serde_json::Value = serde_json::from_str(text).context("it is neither a screenshot nor JSON")?;
        if let Some(views) = value.get_mut("views") {
            value = views.get_mut(0).context("it lists no views")?.take();
        }
        let saved = if value.get("view").is_some() {
            serde_json::from_value(value)?
        } else {
            ensure!(value.get("version").is_some(), "it has no version number, so racview did not write it");
            Self { view: serde_json::from_value(value)?, ..Self::default() }
        };
        saved.view.check()?;
        Ok(saved)
    }

    /// Whether a file is more likely a view than something to open.
    pub fn recognise(path: &Path) -> bool {
        [PNG_SIGNATURE, b"{"].iter().any(|start| starts_with(path, start))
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

fn starts_with(path: &Path, start: &[u8]) -> bool {
    let mut head = vec![0; start.len()];
    path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok() && head == start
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
