//! A view as an image in memory. It is drawn in tiles, so a large one needs little of the GPU's memory.

use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::{UVec2, UVec4};
use image::{Rgba, RgbaImage, imageops};

use super::annotate::Annotator;
use super::painter::Canvas;
use super::uniform::Tile;
use super::{Extras, Gpu, Painter, Target};
use crate::Level;
use crate::analysis::Viewpoint;
use crate::names::ClassNames;
use crate::scene::{Lookups, Scene, Shown};
use crate::view::saved::PictureOptions;
use crate::view::{Camera, OcclusionView, Switch, View};

/// Divisible by every supersampling factor.
const TILE_SIDE: u32 = 2040;

impl Gpu {
    pub fn check(&self, options: &PictureOptions) -> Result<()> {
        let (most, [width, height]) = (self.largest_side(), options.size);
        let full_width = u64::from(width) << u32::from(options.compare);
        ensure!(
            width > 0 && height > 0 && full_width.max(height.into()) <= most.into(),
            "a picture of {full_width}x{height} is outside what this graphics adapter allows, 1 to {most} pixels a side"
        );
        let most = PictureOptions::MOST_SUPERSAMPLING;
        ensure!((1..=most).contains(&options.supersample), "supersampling must be from 1 to {most}");
        Ok(())
    }
}

impl Painter {
    pub fn picture(
        &mut self,
        (level, lookups): (&Level, &Lookups),
        view: &View,
        options: &PictureOptions,
        names: &ClassNames,
    ) -> Result<RgbaImage> {
        self.gpu.check(options)?;
        let mut draw = |view: &View, caption: Option<&str>| {
            let scene = Scene { level, lookups, view, shown: &Shown::new(level, view) };
            let mut image = self.bare_picture(&scene, options)?;
            Annotator::new(&mut image).annotate(&scene, options, names, caption);
            anyhow::Ok(image)
        };
        if !options.compare {
            return draw(view, None);
        }
        let mut pair = RgbaImage::new(2 * options.size[0], options.size[1]);
        for (mode, caption, left) in [(Switch::On, "Occlusion on", 0), (Switch::Off, "Occlusion off", options.size[0])]
        {
            let view = View { occlusion: OcclusionView { mode, ..view.occlusion }, ..view.clone() };
            imageops::replace(&mut pair, &draw(&view, Some(caption))?, left.into(), 0);
        }
        Ok(pair)
    }

    /// With nothing written on it.
    pub fn bare_picture(&mut self, scene: &Scene, options: &PictureOptions) -> Result<RgbaImage> {
        self.gpu.clone().guarded(|| self.tiles(scene, options))
    }

    fn tiles(&mut self, scene: &Scene, options: &PictureOptions) -> Result<RgbaImage> {
        let (samples, size) = (options.supersample, UVec2::from(options.size));
        let whole = size * samples;
        let side = whole.min(UVec2::splat(TILE_SIDE));
        let target = Target::new(&self.gpu, side.into(), scene.view.style.anti_aliasing.is_on());
        let pixel_scale = samples as f32 * (size.y as f32 / 900.0).max(1.0);
        let mut image = RgbaImage::new(size.x, size.y);
        for top in (0..whole.y).step_by(side.y as usize) {
            for left in (0..whole.x).step_by(side.x as usize) {
                let tile =
                    Tile { whole: whole.as_vec2(), corner: UVec2::new(left, top).as_vec2(), size: side.as_vec2() };
                let canvas = Canvas { target: &target, tile, pixel_scale, is_transparent: options.transparent };
                let (commands, _) = self.record_on(scene, &Extras::default(), &canvas)?;
                self.gpu.queue.submit([commands]);
                let pixels = resolve(&target.read(&self.gpu)?, samples);
                imageops::replace(&mut image, &pixels, (left / samples).into(), (top / samples).into());
            }
        }
        Ok(image)
    }
}

/// Takes the pictures of an audit's page. The adapter is opened for the first of them, if there is one.
pub fn audit_camera(
    level: &Level,
    open: impl Fn() -> Result<Arc<Gpu>>,
) -> impl FnMut(Viewpoint, bool) -> Result<RgbaImage> {
    let (mut painter, lookups) = (None, Lookups::default());
    move |viewpoint, is_on| {
        let painter = match &mut painter {
            Some(painter) => painter,
            None => painter.insert(Painter::new(&open()?, level)?),
        };
        let mut view =
            View { camera: Camera::new(viewpoint.eye, viewpoint.look_at), ..View::default() }.without_overlays();
        view.occlusion.mode = is_on.into();
        view.check()?;
        painter.picture((level, &lookups), &view, &PictureOptions::sized([512, 400]), &ClassNames::default())
    }
}

/// Averages the samples of each pixel, and undoes the premultiplying.
fn resolve(tile: &RgbaImage, samples: u32) -> RgbaImage {
    RgbaImage::from_fn(tile.width() / samples, tile.height() / samples, |x, y| {
        let sample = |i| tile.get_pixel(x * samples + i % samples, y * samples + i / samples).0.map(u32::from);
        let sum: UVec4 = (0..samples * samples).map(|i| UVec4::from(sample(i))).sum();
        // What was added over nothing has colour but no alpha.
        let alpha = sum.max_element();
        let colour = (sum.truncate() * 255 + alpha / 2) / alpha.max(1);
        Rgba(
            colour
                .extend((alpha + samples * samples / 2) / (samples * samples))
                .to_array()
                .map(|channel| channel as u8),
        )
    })
}
