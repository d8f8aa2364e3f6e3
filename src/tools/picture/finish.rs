//! One picture, from the view to the file.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use image::{RgbaImage, imageops};

use super::annotate::Annotation;
use super::{OffscreenRenderer, PlacedCallout, RenderRequest};
use crate::base::limits;
use crate::base::progress::Progress;
use crate::level::LevelCache;
use crate::tools::WrongUsage;
use crate::tools::names::ClassNames;
use crate::view::rules::{Extras, Scene};
use crate::view::saved::{MAX_CALLOUTS, PictureOptions};
use crate::view::{Layer, Switch, View};

/// Pixels along one side. No adapter allows more.
const LARGEST_SIDE: u32 = 32_768;
const MAX_PIXELS: u64 = 1 << 29;

/// The inset's height, as a share of the picture's shorter side.
const INSET_SHARE: f32 = 0.3;

/// What the renderer drew for a picture. The words on it can change without drawing again.
#[derive(Clone)]
pub struct Rendering {
    /// One, or the two halves of a comparison.
    panes: Vec<Pane>,
    inset: Option<RgbaImage>,
}

impl Rendering {
    /// The picture with nothing written on it, for one that is too small to be read.
    pub fn into_bare_image(mut self) -> RgbaImage {
        self.panes.swap_remove(0).image
    }
}

#[derive(Clone)]
struct Pane {
    view: View,
    caption: Option<&'static str>,
    image: RgbaImage,
}

/// A finished picture.
pub struct Figure {
    pub image: RgbaImage,
    /// Where each callout went, in the first half of a comparison. One whose subject is out of frame has no place.
    pub callouts: Vec<Option<PlacedCallout>>,
}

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

    /// Draws the picture and writes on it.
    pub async fn take(&self, renderer: &dyn OffscreenRenderer, progress: &Progress) -> Result<RgbaImage> {
        Ok(self.finish(self.render(renderer, progress).await?).image)
    }

    /// The slow half of [`Self::take`].
    pub async fn render(&self, renderer: &dyn OffscreenRenderer, progress: &Progress) -> Result<Rendering> {
        self.check()?;
        if self.view.layers.has(Layer::CollisionFlaws) {
            self.loaded.flaws();
        }
        let own = [(self.view.occlusion.mode, None)];
        let compared = [(Switch::On, Some("Occlusion on")), (Switch::Off, Some("Occlusion off"))];
        let mut panes = Vec::new();
        for &(mode, caption) in if self.options.compare { &compared[..] } else { &own } {
            let mut view = self.view.clone();
            view.occlusion.mode = mode;
            let request = RenderRequest {
                counts_tiles: self.counts_tiles,
                extras: self.extras.clone(),
                ..RenderRequest::new(view.clone(), self.options)
            };
            panes.push(Pane { view, caption, image: renderer.take(self.loaded, request, progress).await? });
        }
        let inset = if self.options.inset { Some(self.render_inset(renderer, progress).await?) } else { None };
        Ok(Rendering { panes, inset })
    }

    async fn render_inset(&self, renderer: &dyn OffscreenRenderer, progress: &Progress) -> Result<RgbaImage> {
        let Some(view) = self.view.of_the_game() else {
            bail!(WrongUsage(
                "the inset shows what the game draws from a frozen camera, so it needs --freeze".to_owned()
            ));
        };
        let [width, height] = self.options.size;
        let inset_height = (INSET_SHARE * width.min(height) as f32).ceil() as u32;
        let options = PictureOptions { supersample: 2, ..PictureOptions::sized([inset_height * 16 / 9, inset_height]) };
        let extras = Extras { live_mobys: self.extras.live_mobys.clone(), ..Extras::default() };
        renderer.take(self.loaded, RenderRequest { extras, ..RenderRequest::new(view, &options) }, progress).await
    }

    fn check(&self) -> Result<()> {
        let options = self.options;
        let [width, height] = options.size;
        let most = PictureOptions::MAX_SUPERSAMPLING;
        ensure!((1..=most).contains(&options.supersample), "supersampling must be from 1 to {most}");
        let pixels = (u64::from(width) * u64::from(height)) << u32::from(options.compare);
        ensure!(
            width.max(height) <= LARGEST_SIDE && pixels <= MAX_PIXELS,
            "a picture of {width}x{height} is past the limit of {LARGEST_SIDE} pixels a side, or {MAX_PIXELS} in all"
        );
        limits::check("callouts", options.callouts.len(), MAX_CALLOUTS)?;
        options.callouts.iter().try_for_each(|callout| callout.check())
    }

    /// The quick half of [`Self::take`].
    pub fn finish(&self, mut rendering: Rendering) -> Figure {
        let mut callouts = Vec::new();
        for (number, pane) in rendering.panes.iter_mut().enumerate() {
            let scene = Scene::new(self.loaded, &pane.view).with(&self.extras);
            let inset = rendering.inset.as_ref();
            let annotation =
                Annotation { scene: &scene, options: self.options, names: self.names, caption: pane.caption, inset };
            let placed = annotation.write_on(&mut pane.image);
            if number == 0 {
                callouts = placed;
            }
        }
        let images = rendering.panes.into_iter().map(|pane| pane.image);
        let image = images.reduce(|left, right| side_by_side(&left, &right)).unwrap_or_default();
        Figure { image: if self.options.trim && !self.options.compare { trimmed(image) } else { image }, callouts }
    }
}

/// The left one is scaled to the other's height.
pub(super) fn side_by_side(left: &RgbaImage, right: &RgbaImage) -> RgbaImage {
    let height = right.height();
    if left.height() != height {
        let width = (left.width() * height / left.height().max(1)).clamp(1, 4 * height);
        return side_by_side(&imageops::resize(left, width, height, imageops::FilterType::Triangle), right);
    }
    let mut pair = RgbaImage::new(left.width() + right.width(), height);
    imageops::replace(&mut pair, left, 0, 0);
    imageops::replace(&mut pair, right, left.width().into(), 0);
    pair
}

fn trimmed(image: RgbaImage) -> RgbaImage {
    let mut low = glam::UVec2::MAX;
    let mut high = glam::UVec2::ZERO;
    for (x, y, _) in image.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0) {
        low = low.min([x, y].into());
        high = high.max([x + 1, y + 1].into());
    }
    if low.x > high.x {
        image
    } else {
        imageops::crop_imm(&image, low.x, low.y, high.x - low.x, high.y - low.y).to_image()
    }
}
