//! A Bevy app with no window, which draws one picture at a time.

use std::sync::Arc;

use anyhow::{Result, bail};
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::texture::ManualTextureViews;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use image::{Rgba, RgbaImage, imageops};

use super::{Gpu, RedrawGate, Target};
use crate::base::progress::Progress;
use crate::level::LevelCache;
use crate::platform::jobs::pause;
use crate::stage::{
    Canvas, CullingStats, CurrentLevel, LevelView, SceneExtras, ShowLevel, Tile, ViewDriven, close_level,
};
use crate::tools::picture::RenderRequest;
use crate::view::View;
use crate::view::rules::Scene;

/// Divisible by every supersampling factor. A large picture is drawn in tiles, and so needs little memory.
const TILE_SIDE: u32 = 2040;
/// Updates after which a scene that is still not ready never will be.
const MAX_UPDATES: usize = 2000;
/// Bevy takes two updates to drop a material and then its images, and keeps an unused texture for three.
const FREEING_UPDATES: usize = 4;

/// Draws the level into a texture, one picture at a time.
pub struct Headless {
    pub app: App,
    pub gpu: Gpu,
    gate: RedrawGate,
    camera: Entity,
    target: Target,
}

impl Headless {
    pub async fn new(gpu: Gpu) -> Self {
        let mut app = App::new();
        let window = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
        app.add_plugins(super::bevy_plugins(&gpu).set(window).disable::<WinitPlugin>().disable::<LogPlugin>())
            .add_plugins(super::plugin);
        app.finish();
        app.cleanup();
        super::run_on_one_thread(&mut app);

        let target = Target::new(&gpu, UVec2::ONE, &mut app.world_mut().resource_mut::<ManualTextureViews>());
        let camera = app.world_mut().spawn(Target::camera()).id();
        let gate = app.world().resource::<RedrawGate>().clone();
        let mut headless = Self { app, gpu, gate, camera, target };
        // The first update builds the schedules, which need not wait for a level.
        pause().await;
        headless.app.update();
        headless
    }

    pub fn is_showing(&self, loaded: &Arc<LevelCache>) -> bool {
        self.app.world().get_resource::<CurrentLevel>().is_some_and(|current| Arc::ptr_eq(current.loaded(), loaded))
    }

    /// Builds what one picture needs of a level. A thumbnail of a class, say, needs no other mesh.
    pub fn prepare(loaded: &Arc<LevelCache>, request: &RenderRequest) -> ShowLevel {
        ShowLevel::for_scene(loaded, &Scene::new(loaded, &request.view).with(&request.extras))
    }

    pub fn show(&mut self, level: ShowLevel) {
        self.app.world_mut().write_message(level);
    }

    pub fn has_level(&self) -> bool {
        self.app.world().contains_resource::<CurrentLevel>()
    }

    /// Frees the level, here and on the GPU.
    pub fn close_level(&mut self) {
        close_level(self.app.world_mut());
        for _ in 0..FREEING_UPDATES {
            self.app.update();
        }
        // A device that has failed says so with the next picture.
        _ = self.gpu.wait();
    }

    pub fn stats(&self) -> &CullingStats {
        self.app.world().resource()
    }

    pub fn draw_calls(&self) -> usize {
        self.gate.draw_calls()
    }

    pub fn preparing_time(&self) -> std::time::Duration {
        self.gate.preparing_time()
    }

    pub fn has_failed(&self) -> bool {
        self.gate.error().is_some()
    }

    /// Submits one frame without waiting for the GPU.
    pub async fn submit(&mut self, view: &View, tile: Tile) -> Result<()> {
        let world = self.app.world_mut();
        if self.target.size != tile.size {
            self.target = Target::new(&self.gpu, tile.size, &mut world.resource_mut::<ManualTextureViews>());
        }
        world.insert_resource(LevelView(view.clone()));
        world.entity_mut(self.camera).insert(ViewDriven(tile));
        self.gate.press();
        for _ in 0..MAX_UPDATES {
            self.app.update();
            if let Some(error) = self.gate.error() {
                bail!(error);
            }
            if !self.gate.is_waiting() {
                return Ok(());
            }
            pause().await;
        }
        bail!("the graphics adapter never became ready to draw")
    }

    /// Draws the level that was shown last.
    pub async fn picture(&mut self, request: &RenderRequest, progress: &Progress) -> Result<RgbaImage> {
        let (samples, size) = (request.supersample, request.size);
        self.gpu.check_size(size)?;
        let pixel_scale = samples as f32 * (size.y as f32 / 900.0).max(1.0);
        let world = self.app.world_mut();
        world.insert_resource(Canvas { pixel_scale, is_transparent: request.is_transparent });
        world.insert_resource(SceneExtras(request.extras.clone()));

        let whole = size * samples;
        let side = tile_size(request);
        let mut image = RgbaImage::new(size.x, size.y);
        let corners = (0..whole.y)
            .step_by(side.y as usize)
            .flat_map(|top| (0..whole.x).step_by(side.x as usize).map(move |left| UVec2::new(left, top)));
        if request.counts_tiles {
            progress.begin("Drawing", corners.clone().count() as u64);
        }
        for corner in corners {
            self.submit(&request.view, Tile { whole, corner, size: side }).await?;
            let pixels = resolve(self.target.read(&self.gpu).await?, samples, request.is_transparent);
            if side == whole {
                image = pixels;
            } else {
                imageops::replace(&mut image, &pixels, (corner.x / samples).into(), (corner.y / samples).into());
            }
            progress.advance(request.counts_tiles.into())?;
        }
        Ok(image)
    }
}

/// The size, in samples, that covers a picture with as few equal tiles as will do.
fn tile_size(request: &RenderRequest) -> UVec2 {
    // Smaller tiles let the progress of a large picture move more often.
    let shows_progress = request.counts_tiles && request.size.max_element() > TILE_SIDE;
    let largest = request.largest_tile.min(if shows_progress { TILE_SIDE / 2 } else { TILE_SIDE });
    request.size.map(|pixels| {
        let tiles = (pixels * request.supersample).div_ceil(largest);
        pixels.div_ceil(tiles) * request.supersample
    })
}

/// Averages the samples of each pixel, and undoes the premultiplying.
fn resolve(tile: RgbaImage, samples: u32, is_transparent: bool) -> RgbaImage {
    if samples == 1 && !is_transparent {
        return tile;
    }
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
