//! The level's time, and that of a moby that plays on its own.

use bevy::prelude::{Real, Time};

use crate::stage::LevelView;
use crate::view::MAX_SECONDS;
use crate::viewer::prelude::*;

/// After a rest or a very slow frame, time goes on from where it was.
const MAX_STEP: f32 = 0.25;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Clocks>().add_systems(Update, run_clocks);
}

/// Whose time is running.
#[derive(Resource, Default)]
pub struct Clocks {
    pub is_level_playing: bool,
    pub is_solo_playing: bool,
}

impl Clocks {
    /// The seconds that anything that plays moves on by in this frame.
    pub fn step(time: &Time<Real>) -> f32 {
        time.delta_secs().min(MAX_STEP)
    }
}

/// Starts or stops a clock.
pub enum Play {
    Level(bool),
    Solo(bool),
}

impl Command for Play {
    fn run(self, world: &mut World) -> Result<()> {
        let mut clocks = world.resource_mut::<Clocks>();
        match self {
            Self::Level(is_playing) => clocks.is_level_playing = is_playing,
            Self::Solo(is_playing) => clocks.is_solo_playing = is_playing,
        }
        Ok(())
    }
}

fn run_clocks(time: Res<Time<Real>>, mut clocks: ResMut<Clocks>, mut view: ResMut<LevelView>) {
    let later = |seconds: f32| (seconds + Clocks::step(&time)) % MAX_SECONDS;
    if clocks.is_level_playing {
        view.0.time = later(view.0.time);
    }
    if clocks.is_solo_playing {
        match &mut view.0.solo {
            Some(solo) => solo.time = later(solo.time),
            None => clocks.is_solo_playing = false,
        }
    }
}
