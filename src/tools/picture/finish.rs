//! One picture, from the view to the file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use image::{RgbaImage, imageops};

use super::{OffscreenRenderer, RenderRequest, annotate};
use crate::base::progress::Progress;
use crate::level::LevelCache;
use crate::platform::output::OutputFile;
use crate::tools::WrongUsage;
use crate::tools::names::ClassNames;
use crate::view::rules::{Extras, Scene};
use crate::view::saved::{PictureOptions, SavedView};
use crate::view::{Layer, Switch, View};

/// Pixels along one side. No adapter allows more.
const LARGEST_SIDE: u32 = 32_768;
const MAX_PIXELS: u64 = 1 << 29;

/// A picture with its labels, marks and legends.
pub struct Request<'a> {
    pub loaded: &'a Arc<LevelCache>,
    pub view: &'a View,
    pub options: &'a PictureOptions,
    pub names: &'a ClassNames,
    pub extras: Extras,
    /// Whether it has the progress to itself.
    pub counts_tiles: bool,
}

impl<'a> Request<'a> {
    pub fn new(
        loaded: &'a Arc<LevelCache>,
        view: &'a View,
        options: &'a PictureOptions,
        names: &'a ClassNames,
    ) -> Self {
        Self { loaded, view, options, names, extras: Extras::default(), counts_tiles: false }
    }

    pub fn take(&self, renderer: &dyn OffscreenRenderer, progress: &Progress) -> Result<RgbaImage> {
        let Self { loaded, view, options, names, counts_tiles, .. } = *self;
        let ([width, height], most) = (options.size, PictureOptions::MAX_SUPERSAMPLING);
        ensure!((1..=most).contains(&options.supersample), "supersampling must be from 1 to {most}");
        let is_possible = width.max(height) <= LARGEST_SIDE
            && (u64::from(width) * u64::from(height)) << u32::from(options.compare) <= MAX_PIXELS;
        ensure!(
            is_possible,
            "a picture of {width}x{height} is past the limit of {LARGEST_SIDE} pixels a side, or {MAX_PIXELS} in all"
        );
        if view.layers.has(Layer::CollisionFlaws) {
            loaded.flaws();
        }
        let draw = |view: &View, caption: Option<&str>| {
            let mut image = renderer.take(
                loaded,
                RenderRequest {
                    counts_tiles,
                    extras: self.extras.clone(),
                    ..RenderRequest::new(view.clone(), options)
                },
                progress,
            )?;
            annotate::annotate(&mut image, &Scene::new(loaded, view), options, names, caption);
            anyhow::Ok(image)
        };
        if !options.compare {
            return draw(view, None).map(|image| if options.trim { trimmed(image) } else { image });
        }
        let mut pair = RgbaImage::new(2 * width, height);
        for (mode, caption, left) in [(Switch::On, "Occlusion on", 0), (Switch::Off, "Occlusion off", width)] {
            let mut view = view.clone();
            view.occlusion.mode = mode;
            imageops::replace(&mut pair, &draw(&view, Some(caption))?, left.into(), 0);
        }
        Ok(pair)
    }
}

/// The left one is scaled to the other's height.
pub(super) fn side_by_side(left: &RgbaImage, right: &RgbaImage) -> RgbaImage {
    let width = (left.width() * right.height() / left.height().max(1)).clamp(1, 4 * right.height());
    let mut pair = RgbaImage::new(width + right.width(), right.height());
    imageops::replace(&mut pair, &imageops::resize(left, width, right.height(), imageops::FilterType::Triangle), 0, 0);
    imageops::replace(&mut pair, right, width.into(), 0);
    pair
}

fn trimmed(image: RgbaImage) -> RgbaImage {
    let (mut low, mut high) = (glam::UVec2::MAX, glam::UVec2::ZERO);
    for (x, y, _) in image.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0) {
        (low, high) = (low.min([x, y].into()), high.max([x + 1, y + 1].into()));
    }
    if low.x > high.x {
        image
    } else {
        imageops::crop_imm(&image, low.x, low.y, high.x - low.x, high.y - low.y).to_image()
    }
}

/// A picture on its way to a file, in the format that the file's name asks for.
pub struct PictureFile {
    file: OutputFile,
    is_jpeg: bool,
}

impl PictureFile {
    pub fn create(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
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
        Ok(Self { file: OutputFile::create(path, inputs)?, is_jpeg })
    }

    /// Only a PNG keeps its view, and transparency.
    pub fn finish(self, image: &RgbaImage, saved: Option<&SavedView>) -> Result<()> {
        self.file.finish(|out| match saved {
            _ if self.is_jpeg => Ok(image::codecs::jpeg::JpegEncoder::new_with_quality(out, 92).encode_image(image)?),
            Some(saved) => saved.write_png(image, out),
            None => Ok(out.write_all(&crate::tools::export::picture::rgba_png(image)?)?),
        })
    }
}
