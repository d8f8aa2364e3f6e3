//! What the window remembers between runs.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Session;
use crate::store::{self, Stored};
use crate::view::{Shading, Style};

/// Units a second.
pub const SPEED_RANGE: RangeInclusive<f32> = 0.5..=1000.0;
const MOST_RECENT: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::VariantArray)]
#[serde(rename_all = "kebab-case")]
pub enum LeftTab {
    #[default]
    Objects,
    Layers,
    Bookmarks,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::VariantArray)]
#[serde(rename_all = "kebab-case")]
pub enum RightTab {
    #[default]
    Occlusion,
    Inspector,
    Map,
    Audit,
    Level,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// Until it is, racview opens on the demo with a hint.
    pub has_been_welcomed: bool,
    pub recent: Vec<PathBuf>,
    pub screenshot_folder: Option<PathBuf>,
    pub window_size: [u32; 2],
    pub scale: f32,
    pub shows_left_panel: bool,
    pub shows_right_panel: bool,
    pub left_width: f32,
    pub right_width: f32,
    pub left_tab: LeftTab,
    pub right_tab: RightTab,
    pub fly_speed: f32,
    pub style: Style,
}

impl Stored for Settings {
    const FILE: &'static str = "settings.json";
    const VERSION: u32 = 1;
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            has_been_welcomed: false,
            recent: Vec::new(),
            screenshot_folder: None,
            window_size: [1280, 720],
            scale: 1.0,
            shows_left_panel: true,
            shows_right_panel: true,
            left_width: 230.0,
            right_width: 310.0,
            left_tab: LeftTab::default(),
            right_tab: RightTab::default(),
            fly_speed: 16.0,
            style: Style::default(),
        }
    }
}

// The file can be edited by hand, so its numbers are read through these.
impl Settings {
    pub fn interface_scale(&self) -> f32 {
        self.scale.clamp(0.6, 3.0)
    }

    pub fn speed(&self) -> f32 {
        self.fly_speed.clamp(*SPEED_RANGE.start(), *SPEED_RANGE.end())
    }

    /// JSON cannot hold a path that is not UTF-8, so such a file is not remembered.
    pub fn remember(&mut self, path: &Path) {
        let Some(path) = std::path::absolute(path).ok().filter(|path| path.to_str().is_some()) else { return };
        self.recent.retain(|earlier| *earlier != path);
        self.recent.insert(0, path);
        self.recent.truncate(MOST_RECENT);
    }

    pub fn screenshots(&self) -> PathBuf {
        let usual = || dirs::picture_dir().or_else(dirs::home_dir).unwrap_or_default().join("racview");
        self.screenshot_folder.clone().unwrap_or_else(usual)
    }
}

impl Session {
    pub fn save_settings(&mut self) {
        self.settings.style = Style { shading: Shading::Game, ..self.view.style };
        if let Some(folder) = self.folder.as_ref().filter(|_| self.settings != self.saved_settings) {
            let result = store::save_in(folder, &self.settings);
            self.saved_settings = self.settings.clone();
            self.report(result);
        }
    }
}
