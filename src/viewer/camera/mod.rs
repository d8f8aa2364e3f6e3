//! Moving the camera: by hand, by jumps that can be retraced, and from the minimap and the axes.

pub mod controls;
pub mod drag;
pub mod gizmo;
pub mod minimap;
mod motion;
mod navigation;

pub use motion::Motion;
pub use navigation::{Navigate, Navigation, Target, follow_edit, without_modes};

use super::prelude::*;
use super::ui::widgets::Button;
use super::viewport::Viewport;
use crate::view::rules::places;

/// At the usual speed it takes about this long to cross a level.
const SECONDS_TO_CROSS: f32 = 16.0;
/// The speed stays within this factor of the usual one, so that no tap of a key can leave the level.
const MAX_SPEED_FACTOR: f32 = 8.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Navigation>().init_resource::<Motion>().insert_resource(Speed { usual: 16.0, factor: 1.0 });
    app.add_systems(LevelOpened, (navigation::start_afresh, suit_speed));
}

/// How fast the camera flies. It starts afresh in each level.
#[derive(Resource, Clone, Copy)]
pub struct Speed {
    usual: f32,
    factor: f32,
}

impl Speed {
    /// In units a second.
    pub fn get(self) -> f32 {
        self.usual * self.factor
    }

    /// Whether the user has left it as it was.
    pub fn is_usual(self) -> bool {
        self.factor == 1.0
    }
}

/// Changes the speed.
pub enum SetSpeed {
    /// In units a second.
    To(f32),
    Times(f32),
    Usual,
}

impl Command for SetSpeed {
    fn run(self, world: &mut World) -> Result<()> {
        let mut speed = world.resource_mut::<Speed>();
        let factor = match self {
            Self::To(units) => units / speed.usual,
            Self::Times(factor) => speed.factor * factor,
            Self::Usual => 1.0,
        };
        speed.factor = factor.clamp(1.0 / (4.0 * MAX_SPEED_FACTOR), MAX_SPEED_FACTOR);
        Ok(())
    }
}

fn suit_speed(world: &mut World) {
    let Some(level) = world.level() else { return };
    if world.resource::<Opened>().reason() == OpenReason::New {
        let across = level.playable_bounds().size().truncate().max_element();
        world.insert_resource(Speed { usual: (across / SECONDS_TO_CROSS).clamp(2.0, 48.0).round(), factor: 1.0 });
    }
}

/// Whether the camera has lost sight of the level.
pub fn is_lost(viewer: &Viewer) -> bool {
    let (Some(level), view) = (viewer.level(), viewer.view()) else { return false };
    let (camera, aspect) = (view.camera, viewer.resource::<Viewport>().aspect());
    let key =
        ([camera.eye, camera.look_at].map(|point| point.to_array().map(f32::to_bits)), camera.ortho.map(f32::to_bits));
    view.previewed_class.is_none() && *viewer.cached("is lost", key, || places::is_lost(level, camera, aspect))
}

/// The card that offers a lost camera the way back.
pub fn way_back(ui: &mut Ui, viewer: &Viewer) {
    widgets::sides(
        ui,
        |ui| _ = ui.label("The level is out of sight."),
        |ui| Button::new(icons::HOUSE, "Back to the level").main().runs(ui, viewer, Action::Start),
    );
}
