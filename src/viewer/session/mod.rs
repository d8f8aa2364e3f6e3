//! Everything that is open, and all that can be done to it. Menus, keys, panels and tests call the same methods.

mod capture;
mod library;
mod loading;
mod navigation;
mod settings;
mod stage;
mod tasks;
mod tools;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use bevy::prelude::Resource;

use crate::names::ClassNames;
use crate::render::{Extras, Gpu};
use crate::scene::Scene;
use crate::store::{self, Stored};
use crate::view::saved::Views;
use crate::view::{MOST_SECONDS, Switch, View};
pub use capture::Destination;
pub use loading::{Disc, Wish};
pub use settings::{LeftTab, RightTab, SPEED_RANGE, Settings};
pub use stage::{Loaded, Stage};
pub use tasks::{Task, TaskKind};
pub use tools::{AuditForm, ExportForm, Findings};

/// Where the scene is on screen.
pub struct Viewport {
    /// In points.
    pub rect: egui::Rect,
    /// Pixels in a point.
    pub scale: f32,
    pub texture: Option<egui::TextureId>,
    /// The last frame drew the scene, starting then.
    pub was_painted: bool,
    pub started: Instant,
    /// From the start of one drawn frame to the start of the next frame, smoothed.
    pub frame_time: Option<Duration>,
}

impl Viewport {
    pub fn pixels(&self, most: u32) -> [u32; 2] {
        <[f32; 2]>::from(self.rect.size() * self.scale).map(|side| (side.round() as u32).clamp(1, most))
    }

    pub fn aspect(&self) -> f32 {
        self.rect.width().max(1.0) / self.rect.height().max(1.0)
    }
}

/// Whose clock is running.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Playing {
    pub level: bool,
    pub solo: bool,
}

#[derive(Resource)]
pub struct Session {
    pub gpu: Arc<Gpu>,
    /// Where settings, names and bookmarks are kept.
    folder: Option<std::path::PathBuf>,
    pub settings: Settings,
    saved_settings: Settings,
    pub bookmarks: Views,
    own_names: ClassNames,
    /// The user's, over those that come with the disc. A new `Arc` whenever they change.
    pub names: Arc<ClassNames>,
    pub disc: Option<Arc<Disc>>,
    pub stage: Option<Stage>,
    pub view: View,
    pub extras: Extras,
    pub viewport: Viewport,
    pub playing: Playing,
    pub tasks: Vec<Task>,
    pub findings: Findings,
    /// They stay on screen until dismissed.
    pub errors: Vec<String>,
    /// For the panels to pass on and clear.
    pub notices: Vec<String>,
    pub clipboard: Vec<egui::OutputCommand>,
    /// Frames to wait before a picture of the whole window, and where that goes.
    pub window_shot: Option<(u8, Destination)>,
    pub awaits_window_shot: bool,
    screenshots_taken: u32,
    pub lacks_file_dialog: bool,
    pub is_flying: bool,
    pub is_orbiting: bool,
    pub is_measuring: bool,
    pub is_full_screen: bool,
    pub is_quitting: bool,
}

impl Session {
    /// With no folder, nothing is kept between runs.
    pub fn new(gpu: Arc<Gpu>, folder: Option<std::path::PathBuf>) -> Self {
        fn stored<T: Stored>(folder: Option<&std::path::Path>, errors: &mut Vec<String>) -> T {
            let (value, warning) = folder.map(store::load_in).unwrap_or_default();
            errors.extend(warning);
            value
        }
        let mut errors = Vec::new();
        let mut settings: Settings = stored(folder.as_deref(), &mut errors);
        // In software it makes a frame three times as slow.
        if settings == Settings::default() && gpu.is_software() {
            settings.style.anti_aliasing = Switch::Off;
        }
        let [width, height] = settings.window_size.map(|side| side as f32);
        Self {
            gpu,
            bookmarks: stored(folder.as_deref(), &mut errors),
            own_names: stored(folder.as_deref(), &mut errors),
            folder,
            names: Arc::default(),
            disc: None,
            stage: None,
            view: View { style: settings.style, ..View::default() },
            extras: Extras::default(),
            viewport: Viewport {
                rect: egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(width / 2.0, height)),
                scale: 1.0,
                texture: None,
                was_painted: false,
                started: Instant::now(),
                frame_time: None,
            },
            saved_settings: settings.clone(),
            settings,
            playing: Playing::default(),
            tasks: Vec::new(),
            findings: Findings::default(),
            errors,
            notices: Vec::new(),
            clipboard: Vec::new(),
            window_shot: None,
            awaits_window_shot: false,
            screenshots_taken: 0,
            lacks_file_dialog: false,
            is_flying: false,
            is_orbiting: false,
            is_measuring: false,
            is_full_screen: false,
            is_quitting: false,
        }
    }

    pub fn folder(&self) -> Option<&std::path::Path> {
        self.folder.as_deref()
    }

    pub fn title(&self) -> String {
        match self.stage.as_ref().map(|stage| &stage.loaded.level) {
            Some(level) => format!("{} ({} level {}) - racview", level.name(), level.game(), level.number()),
            None => "racview".to_owned(),
        }
    }

    /// The open level, which a panel can hold while it changes the session.
    pub fn loaded(&self) -> Option<Arc<Loaded>> {
        self.stage.as_ref().map(|stage| stage.loaded.clone())
    }

    pub fn scene(&self) -> Option<Scene<'_>> {
        let Stage { loaded, shown, .. } = self.stage.as_ref()?;
        Some(Scene { level: &loaded.level, lookups: &loaded.lookups, view: &self.view, shown })
    }

    /// Starts a frame: takes in finished work and runs the clocks.
    pub fn advance(&mut self, seconds: f32) {
        let viewport = &mut self.viewport;
        // A level's first frame compiles shaders, and tells nothing of the rest.
        if viewport.was_painted && self.stage.as_ref().is_some_and(|stage| stage.flight.len() > 1) {
            let latest = viewport.started.elapsed();
            // An earlier frame far slower than this one was compiling shaders.
            let earlier = viewport.frame_time.filter(|&earlier| earlier < 2 * latest);
            viewport.frame_time = Some(earlier.map_or(latest, |earlier| (3 * earlier + latest) / 4));
        }
        self.finish_tasks();
        let seconds = seconds.min(0.25);
        let later = |time: f32, is_playing: bool| if is_playing { (time + seconds) % MOST_SECONDS } else { time };
        self.view.time = later(self.view.time, self.playing.level);
        self.playing.solo &= self.view.solo.is_some();
        if let Some(solo) = &mut self.view.solo {
            solo.time = later(solo.time, self.playing.solo);
        }
    }

    /// How long the next frame can wait for input. `None` is for good.
    pub fn patience(&self) -> Option<Duration> {
        let is_photographing = self.window_shot.is_some() || self.awaits_window_shot;
        // A frame follows each drawn one, to show its counts and to time it.
        if self.is_flying || self.playing != Playing::default() || self.viewport.was_painted || is_photographing {
            return Some(Duration::ZERO);
        }
        self.tasks.iter().map(|task| task.kind.poll_interval()).min()
    }

    pub fn report(&mut self, result: Result<()>) {
        if let Err(error) = result {
            let mut letters = format!("{error:#}").chars().collect::<Vec<_>>().into_iter();
            let message: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
            self.errors.retain(|earlier| *earlier != message);
            self.errors.push(message);
        }
    }

    pub fn copy(&mut self, what: &str, text: String) {
        self.clipboard.push(egui::OutputCommand::CopyText(text));
        self.notices.push(format!("Copied {what}"));
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.save_settings();
        self.tasks.drain(..).for_each(Task::end);
    }
}
