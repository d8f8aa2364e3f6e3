//! What the window remembers between runs.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::platform::store;
use crate::view::Style;

/// Units a second.
pub const SPEED_RANGE: RangeInclusive<f32> = 0.5..=1000.0;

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
    Collision,
    Route,
    Changes,
    Game,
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
    /// Until the user does, it is off on a software adapter.
    pub has_chosen_anti_aliasing: bool,
    /// What was open last, and its view as "Copy the view as text" gives it.
    pub last_source: Option<PathBuf>,
    pub last_view: Option<String>,
}

store::stored_as_json!(Settings, "settings.json", version 1);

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
            has_chosen_anti_aliasing: false,
            last_source: None,
            last_view: None,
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

    pub fn screenshots(&self) -> PathBuf {
        let usual = || Some(dirs::picture_dir().or_else(dirs::home_dir)?.join("racview"));
        self.screenshot_folder.clone().or_else(usual).unwrap_or_else(|| "racview-pictures".into())
    }
}
