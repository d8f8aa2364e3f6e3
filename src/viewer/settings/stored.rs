//! What the window remembers between runs.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::platform::{IS_BROWSER, store};
use crate::view::Style;

/// The tabs of the left panel. The aliases are version 1's tabs, each where its contents are now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LeftTab {
    #[default]
    #[serde(alias = "layers")]
    Objects,
    #[serde(alias = "bookmarks")]
    Places,
}

/// The tabs above the inspector. The aliases are version 1's tabs, each where its contents are now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::VariantArray)]
#[serde(rename_all = "kebab-case")]
pub enum RightTab {
    #[default]
    #[serde(alias = "inspector", alias = "map", alias = "level")]
    Occlusion,
    #[serde(alias = "audit", alias = "collision", alias = "changes")]
    Problems,
    Route,
    /// It shows only while a game is followed.
    Game,
}

/// The contents of `settings.json`. The file can be edited by hand, so no number in it can be trusted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// Until the user has been, the view shows a word of welcome.
    pub has_been_welcomed: bool,
    pub recent: Vec<PathBuf>,
    pub screenshot_folder: Option<PathBuf>,
    pub window_size: [u32; 2],
    pub scale: f32,
    pub shows_left_panel: bool,
    pub shows_right_panel: bool,
    pub shows_minimap: bool,
    pub left_width: f32,
    pub right_width: f32,
    /// The height above the inspector, under the Occlusion tab and under the tabs that are lists.
    pub occlusion_height: f32,
    pub list_height: f32,
    pub left_tab: LeftTab,
    pub right_tab: RightTab,
    pub style: Style,
    /// Until the user has, it is off on a software adapter.
    pub has_chosen_anti_aliasing: bool,
    /// What was open last, and its view as "Copy the view as text" gives it.
    pub last_source: Option<PathBuf>,
    pub last_view: Option<String>,
}

store::stored_as_json!(Settings, "settings.json", version 2);

impl Default for Settings {
    fn default() -> Self {
        Self {
            has_been_welcomed: false,
            recent: Vec::new(),
            screenshot_folder: None,
            window_size: [1440, 810],
            scale: 1.0,
            shows_left_panel: true,
            shows_right_panel: true,
            shows_minimap: true,
            left_width: 240.0,
            right_width: 320.0,
            occlusion_height: 348.0,
            list_height: 420.0,
            left_tab: LeftTab::default(),
            right_tab: RightTab::default(),
            style: Style::default(),
            has_chosen_anti_aliasing: false,
            last_source: None,
            last_view: None,
        }
    }
}

impl Settings {
    /// The size of the text, within what stays usable.
    pub fn interface_scale(&self) -> f32 {
        self.scale.clamp(0.6, 3.0)
    }

    /// Where screenshots go, as a user is told.
    pub fn screenshots_in_words(&self) -> String {
        if IS_BROWSER { "your browser's downloads".to_owned() } else { self.screenshots().display().to_string() }
    }

    /// The folder that F12 saves into.
    pub fn screenshots(&self) -> PathBuf {
        let usual = || Some(dirs::picture_dir().or_else(dirs::home_dir)?.join("racview"));
        self.screenshot_folder.clone().or_else(usual).unwrap_or_else(|| "racview-pictures".into())
    }
}
