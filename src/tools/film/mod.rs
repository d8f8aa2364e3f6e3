//! A moving picture of a route or a turntable. Time goes by the frame, so the same request gives the same film.

mod gif;
mod video;
mod writer;

use std::f32::consts::TAU;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::{Quat, Vec2};
use image::RgbaImage;
pub use writer::{FilmFile, FilmFormat};

use super::picture::{OffscreenRenderer, RenderRequest, Request};
use crate::base::limits;
use crate::base::progress::Progress;
use crate::level::{Level, LevelCache};
use crate::platform::jobs::wait_for;
use crate::tools::names::ClassNames;
use crate::tools::route::Route;
use crate::view::rules::framing;
use crate::view::saved::PictureOptions;
use crate::view::{Camera, MAX_SECONDS, View};

/// A GIF can keep this rate exactly.
pub const USUAL_FPS: u16 = 25;
pub const TURNTABLE_SECONDS: f32 = 6.0;
/// This is an hour at 60 frames a second.
const MAX_FRAMES: usize = 216_000;
/// The last part of a turntable, over which whatever moves fades back to how it stood at the start.
const CLOSING_SHARE: f32 = 0.08;

/// How the camera moves.
#[derive(Clone, Debug)]
pub enum Motion {
    /// Once round the point that the view looks at.
    Turntable,
    Route(Route),
}

/// What a writer must know of a film before its first picture.
#[derive(Clone, Debug, Default)]
pub struct Frames {
    pub count: usize,
    pub fps: u16,
    pub is_transparent: bool,
    /// A few small pictures of the whole film, from which a GIF takes its one palette.
    pub glimpses: Vec<RgbaImage>,
}

/// A film that is to be made.
#[derive(Clone, Debug)]
pub struct Film {
    pub view: View,
    pub options: PictureOptions,
    pub motion: Motion,
    /// A route is stretched to fit. Without it, a route takes its own time.
    pub seconds: Option<f32>,
    pub fps: u16,
}

/// Where a turntable starts if no camera is given: round the selection, or else round the whole level.
pub fn aim_turntable(loaded: &LevelCache, view: &mut View, aspect: f32) {
    let level = &loaded.level;
    let subject = view.previewed_class.and_then(|class| class.find(level)).map(|model| level.models[model].bounds);
    let subject = subject.or(framing::bounds_of(level, &view.selection)).filter(|bounds| !bounds.is_empty());
    let bounds = subject.unwrap_or(level.playable_bounds());
    if view.previewed_class.is_none() {
        view.camera = framing::overview(level, view.camera, aspect);
    }
    // It must fit from every side.
    let reach = bounds.size().truncate().length() / if subject.is_some() { 2.0 } else { 2.6 };
    let rim = (0..32_u8).map(|i| {
        bounds.centre()
            + (Vec2::from_angle(TAU * f32::from(i) / 16.0) * reach).extend(bounds.size().z * (f32::from(i / 16) - 0.5))
    });
    view.camera = view.camera.framing_points(rim, aspect);
}

impl Film {
    /// The number of frames, which fails past the limit.
    pub fn frames(&self) -> Result<usize> {
        let seconds = self.seconds.unwrap_or(match &self.motion {
            Motion::Turntable => TURNTABLE_SECONDS,
            Motion::Route(route) => route.seconds(),
        });
        ensure!(
            seconds >= 0.0 && (1..=120).contains(&self.fps),
            "a film needs a length, and from 1 to 120 frames a second"
        );
        limits::check("frames", ((seconds * f32::from(self.fps)).round() as usize).max(1), MAX_FRAMES)
    }

    /// Each frame's view, in order: the last mask and the last fog depend on the way taken.
    pub fn views<'a>(&'a self, level: &'a Level, frames: usize) -> impl Iterator<Item = View> + 'a {
        let mut view = self.view.clone();
        (0..frames).map(move |frame| {
            let camera = self.camera(frame, frames);
            if frame == 0 {
                view.camera = camera
            } else {
                view.fly_to(level, camera)
            }
            self.set_clock(&mut view, frame as f32 / f32::from(self.fps));
            view.clone()
        })
    }

    fn camera(&self, frame: usize, frames: usize) -> Camera {
        let start = self.view.camera;
        match &self.motion {
            // It stops a step short of the start, so that it loops.
            Motion::Turntable => {
                let turn = Quat::from_rotation_z(TAU * frame as f32 / frames as f32);
                if frame == 0 {
                    start
                } else {
                    Camera { eye: start.look_at + turn * (start.eye - start.look_at), ..start }
                }
            }
            Motion::Route(route) => {
                route.camera_at(route.seconds() * frame as f32 / (frames - 1).max(1) as f32).unwrap_or(start)
            }
        }
    }

    fn set_clock(&self, view: &mut View, seconds: f32) {
        view.time = (self.view.time + seconds).min(MAX_SECONDS);
        view.solo =
            self.view.solo.map(|solo| crate::view::Solo { time: (solo.time + seconds).min(MAX_SECONDS), ..solo });
    }

    /// Draws the film into its file, and gives the number of frames.
    pub fn render(
        &self,
        file: FilmFile,
        renderer: &dyn OffscreenRenderer,
        loaded: &Arc<LevelCache>,
        names: &ClassNames,
        progress: &Progress,
    ) -> Result<usize> {
        if file.is_gif() && self.fps > gif::MAX_FPS {
            // Fewer frames keep the film's length, where slower ones would stretch it.
            return Self { fps: gif::MAX_FPS, ..self.clone() }.render(file, renderer, loaded, names, progress);
        }
        let count = self.frames()?;
        let options = PictureOptions { trim: false, ..self.options.clone() };
        let draw = |view: &View| wait_for(Request::new(loaded, view, &options, names).take(renderer, progress));
        progress.begin("Filming", count as u64);

        let mut frames = Frames { count, fps: self.fps, is_transparent: options.transparent, glimpses: Vec::new() };
        if file.is_gif() {
            let size = [160, (160.0 / options.aspect()).clamp(16.0, 320.0) as u32];
            let glimpse = PictureOptions { transparent: options.transparent, ..PictureOptions::sized(size) };
            for view in self.views(&loaded.level, count).step_by(count.div_ceil(8)) {
                frames.glimpses.push(wait_for(renderer.take(loaded, RenderRequest::new(view, &glimpse), progress))?);
            }
        }

        let closing_frames = match self.motion {
            Motion::Turntable => ((CLOSING_SHARE * count as f32) as usize).min(self.fps.into()),
            Motion::Route(_) => 0,
        };
        let pictures = self.views(&loaded.level, count).enumerate().map(|(frame, mut view)| {
            let mut image = draw(&view)?;
            if count - frame <= closing_frames {
                self.set_clock(&mut view, 0.0);
                fade(&mut image, &draw(&view)?, 1.0 - (count - frame) as f32 / (closing_frames + 1) as f32);
            }
            progress.advance(1)?;
            Ok(image)
        });
        let path = file.path().to_owned();
        file.write(pictures, &frames).with_context(|| format!("{} was not written", path.display()))?;
        Ok(count)
    }
}

fn fade(image: &mut RgbaImage, into: &RgbaImage, share: f32) {
    for (own, &other) in image.iter_mut().zip(into.iter()) {
        *own = (f32::from(*own) + (f32::from(other) - f32::from(*own)) * share).round() as u8;
    }
}
