//! One view on its own: inside a screenshot, in a file or on the clipboard.

use std::io::{BufReader, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use image::RgbaImage;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::file::{Views, read_view};
use super::saved::SavedView;
use crate::platform::input;
use crate::platform::store::{self, Stored};

impl SavedView {
    /// Reads a screenshot, a file holding one view, or the first view of a views file.
    pub fn read(path: &Path) -> Result<store::Read<Self>> {
        let text = if is_png(path) { png_text(path) } else { store::read_text(path, Views::MAX_BYTES) };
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
        // The usual level takes twice as long, for a file that is 3% smaller.
        encoder.set_deflate_compression(png::DeflateCompression::Level(2));
        encoder.add_itxt_chunk(PNG_KEYWORD.to_owned(), serde_json::to_string(self)?)?;
        let mut writer = encoder.write_header()?;
        writer.write_image_data(image)?;
        Ok(writer.finish()?)
    }
}

fn head(path: &Path, length: u64) -> Vec<u8> {
    let mut head = Vec::new();
    // Whoever opens it next says why it cannot be read.
    if let Ok(file) = input::open(path) {
        _ = file.take(length).read_to_end(&mut head);
    }
    head
}

fn is_png(path: &Path) -> bool {
    head(path, 8) == PNG_SIGNATURE
}

fn png_text(path: &Path) -> Result<String> {
    let read = || {
        let reader = png::Decoder::new(BufReader::new(input::open(path)?)).read_info()?;
        let chunk = reader.info().utf8_text.iter().find(|chunk| chunk.keyword == PNG_KEYWORD);
        let mut chunk = chunk.context("racview did not make it, or an editor has removed its view")?.clone();
        chunk.decompress_text()?;
        anyhow::Ok(chunk.get_text()?)
    };
    read().with_context(|| format!("there is no view in {}", path.display()))
}

/// The keys that tell a list of views from one saved view and from a bare view.
#[derive(Deserialize)]
struct Sort {
    views: Option<IgnoredAny>,
    view: Option<IgnoredAny>,
    version: Option<IgnoredAny>,
}

/// The keyword of the PNG text chunk that holds a [`SavedView`].
const PNG_KEYWORD: &str = "racview";

const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
