//! Pictures, drawn by whatever adapter the machine has. `scripts/test` installs a software one.

mod effects;
mod embedding;
mod figures;
mod films;
mod liquids;
mod memory;
mod morphing;
mod objects;
mod pixels;
mod pools;
mod references;
mod repairs;
mod shaders;
mod shadows;
mod shot;
mod underwater;

use std::sync::{Arc, LazyLock};

use glam::Vec3;
use image::RgbaImage;

use racview::internal::gpu::BackgroundRenderer;
use racview::internal::level::LevelCache;
use racview::internal::platform::jobs::wait_for;
use racview::internal::tools::picture::{OffscreenRenderer, Request};
use racview::internal::view::saved::PictureOptions;
use racview::internal::view::{Camera, Switch, View};

use crate::effects::plants::{MIDDLE, tile};

/// One for all tests, since each has a whole Bevy app.
pub fn renderer() -> &'static dyn OffscreenRenderer {
    static SHARED: LazyLock<BackgroundRenderer> = LazyLock::new(|| BackgroundRenderer::new(Default::default()));
    &*SHARED
}

trait Loadable {
    fn loaded(&self, game: racview::Game) -> Arc<LevelCache>;
}

impl Loadable for racview_pack::Level {
    fn loaded(&self, game: racview::Game) -> Arc<LevelCache> {
        Arc::new(LevelCache::new(self.load(game).unwrap()))
    }
}

pub fn picture(level: &Arc<LevelCache>, view: &View, options: &PictureOptions) -> RgbaImage {
    wait_for(Request::new(level, view, options, &Default::default()).take(renderer(), &Default::default())).unwrap()
}

fn small(level: &Arc<LevelCache>, view: &View) -> RgbaImage {
    picture(level, view, &PictureOptions::sized([65, 65]))
}

/// Straight down on [`MIDDLE`], from this far.
fn from_above(distance: f32) -> View {
    let mut view = View { camera: Camera::new(MIDDLE + Vec3::Z * distance, MIDDLE), ..View::default() };
    view.style.anti_aliasing = Switch::Off;
    view
}

fn middle(image: &RgbaImage) -> [u8; 3] {
    let [red, green, blue, _] = image.get_pixel(image.width() / 2, image.height() / 2).0;
    [red, green, blue]
}

#[track_caller]
fn assert_near(seen: [u8; 3], expected: [u8; 3]) {
    assert!(
        seen.iter().zip(expected).all(|(seen, expected)| seen.abs_diff(expected) <= 1),
        "{seen:?} is not {expected:?}"
    );
}

pub fn differing_pixels(a: &RgbaImage, b: &RgbaImage) -> usize {
    assert_eq!(a.dimensions(), b.dimensions());
    a.pixels().zip(b.pixels()).filter(|(a, b)| a != b).count()
}
