//! Each level remembers its camera, and the window its last view.

use serde::{Deserialize, Serialize};

use super::LevelKey;
use crate::platform::store::{self, Kept};
use crate::view::rules::places;
use crate::viewer::camera::Navigation;
use crate::viewer::levels::saved_view;
use crate::viewer::prelude::*;
use crate::viewer::settings::{self, change_settings};
use crate::viewer::viewport::Viewport;

/// Every level of several discs. Those that were left longest ago are forgotten.
const MAX_CAMERAS: usize = 400;

pub(super) fn plugin(app: &mut App) {
    let file = settings::load_kept(app.world_mut());
    app.insert_resource(KeptCameras { file, last_seen: Camera::default(), last_kept: View::default() });
}

/// The contents of `cameras.json`. The latest is last.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Cameras {
    levels: Vec<LevelCamera>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct LevelCamera {
    level: String,
    camera: Camera,
}

store::stored_as_json!(Cameras, "cameras.json", version 1);

#[derive(Resource)]
struct KeptCameras {
    file: Kept<Cameras>,
    /// The camera of the previous frame.
    last_seen: Camera,
    last_kept: View,
}

/// Where the camera was when a level was last left.
pub fn remembered_camera(world: &World, key: &LevelKey) -> Option<Camera> {
    let name = key.name();
    let camera = world.resource::<KeptCameras>().file.levels.iter().rfind(|kept| kept.level == name)?.camera;
    (camera.is_placed() && camera.check().is_ok()).then_some(camera)
}

/// Keeps the view once the camera has stood still for a frame.
pub(super) fn keep_if_at_rest(world: &mut World) {
    let camera = world.view().camera;
    if std::mem::replace(&mut world.resource_mut::<KeptCameras>().last_seen, camera) == camera {
        keep(world);
    }
}

pub(super) fn keep(world: &mut World) {
    let (Some(key), Some(level)) = (LevelKey::current(world), world.level()) else { return };
    // The clocks change at every frame, and what is hidden or measured is kept with the level's work.
    let view =
        View { time: 0.0, solo: None, hidden: default(), isolated: default(), tape: default(), ..world.view().clone() };
    let last_kept = &world.resource::<KeptCameras>().last_kept;
    if view == *last_kept && world.settings().last_source.as_ref() == Some(&key.source) {
        return;
    }
    // Nobody wants to come back to an empty sky.
    let is_lost =
        view.previewed_class.is_none() && places::is_lost(level, view.camera, world.resource::<Viewport>().aspect());
    let camera =
        world.resource::<Navigation>().camera_in_level(&view).filter(|&camera| !is_lost && camera.ortho.is_none());
    if key.source.to_str().is_some() {
        let last = View { camera: if is_lost { Camera::default() } else { view.camera }, ..view.clone() };
        let last_view = serde_json::to_string(&saved_view(world, &last)).ok();
        change_settings(world, |settings| {
            settings.last_source = Some(key.source.clone());
            settings.last_view = last_view;
        });
    }
    let is_news = camera.is_some() && camera != remembered_camera(world, &key);
    let mut kept = world.resource_mut::<KeptCameras>();
    kept.last_kept = view;
    if is_news && let Some(camera) = camera {
        let name = key.name();
        let outcome = kept.file.change(move |cameras| {
            cameras.levels.retain(|other| other.level != name);
            cameras.levels.push(LevelCamera { level: name.clone(), camera });
            cameras.levels.drain(..cameras.levels.len().saturating_sub(MAX_CAMERAS));
            Ok(())
        });
        settings::complain_once(world, outcome);
    }
}
