//! A picture's file, and the files that go beside it.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use image::RgbaImage;
use image::codecs::jpeg::JpegEncoder;

use super::georeference::Georeference;
use crate::platform::output::{FileKind, OutputFile, OutputSet, Replace};
use crate::tools::WrongUsage;
use crate::tools::export::picture::{on_black, rgba_png};
use crate::view::View;
use crate::view::saved::SavedView;

/// Below this, the edges of labels and thin lines blur visibly.
const JPEG_QUALITY: u8 = 92;

/// A picture on its way to a file, in the format that the file's name asks for.
pub struct PictureFile {
    file: OutputFile,
    is_jpeg: bool,
    inputs: Vec<PathBuf>,
    replace: Replace,
    /// The files that get their names together with the picture.
    beside: OutputSet,
}

impl PictureFile {
    /// A picture that replaces the file at `path`, unless that is one of `inputs`, the files being read.
    pub fn create(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        Self::create_with(path, inputs, Replace::Named)
    }

    /// A picture that replaces only what `replace` allows.
    pub fn create_with(path: &Path, inputs: &[PathBuf], replace: Replace) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_jpeg = match extension.as_str() {
            "jpg" | "jpeg" => true,
            "gif" | "bmp" | "webp" | "tif" | "tiff" | "tga" | "avif" | "svg" | "mp4" | "webm" => {
                bail!(WrongUsage(format!(
                    "a picture cannot be saved as .{extension}. Use .png or .jpg, or `racview film` for a moving one"
                )))
            }
            _ => false,
        };
        let file =
            OutputFile::create_with(path, inputs, if is_jpeg { FileKind::JPEG } else { FileKind::PNG }, replace)?;
        Ok(Self { file, is_jpeg, inputs: inputs.to_vec(), replace, beside: OutputSet::default() })
    }

    /// Adds a file with the picture's name and another extension, and gives its path.
    pub fn add_beside(&mut self, extension: &str, kind: FileKind, text: &str) -> Result<PathBuf> {
        let path = self.file.path().with_extension(extension);
        let file = OutputFile::create_with(&path, &self.inputs, kind, self.replace.for_the_others())?;
        self.beside.add_bytes(file, text.as_bytes())?;
        Ok(path)
    }

    /// Adds `NAME.map.json` if the view is a map, and gives its path.
    pub fn add_georeference(&mut self, view: &View, size: [u32; 2]) -> Result<Option<PathBuf>> {
        let Some(georeference) = Georeference::of(view, size) else { return Ok(None) };
        let text = serde_json::to_string_pretty(&georeference)? + "\n";
        self.add_beside("map.json", FileKind::GEOREFERENCE, &text).map(Some)
    }

    /// Writes the picture and the files beside it, or none of them. Only a PNG keeps its view, and transparency.
    pub fn finish(mut self, image: &RgbaImage, saved: Option<&SavedView>) -> Result<()> {
        self.beside.add(self.file, |out| match saved {
            _ if self.is_jpeg => Ok(JpegEncoder::new_with_quality(out, JPEG_QUALITY).encode_image(&on_black(image))?),
            Some(saved) => saved.write_png(image, out),
            None => Ok(out.write_all(&rgba_png(image)?)?),
        })?;
        self.beside.finish()
    }
}
