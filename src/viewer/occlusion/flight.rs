//! What occlusion has done over the last seconds of flying.

use std::collections::VecDeque;

use bevy::prelude::*;

use crate::format::occlusion::Mask;
use crate::level::bits::Changes;
use crate::stage::{CullingStats, LevelSystems, LevelView};
use crate::view::rules::active_mask;
use crate::viewer::commands::LevelOpened;
use crate::viewer::levels::loading::Opened;

pub(in crate::viewer) fn plugin(app: &mut App) {
    app.init_resource::<Flight>().add_systems(PostUpdate, record.after(LevelSystems::Count));
    app.add_observer(|_: On<LevelOpened>, mut flight: ResMut<Flight>| *flight = default());
}

/// What occlusion has done as the camera moved.
#[derive(Resource, Default)]
pub struct Flight {
    samples: VecDeque<FlightSample>,
    mask: Option<Mask>,
    last_step: Option<Changes>,
}

/// Triangles at one time. Time counts only while the view changes.
#[derive(Clone, Copy)]
pub struct FlightSample {
    pub seconds: f64,
    pub drawn: usize,
    pub culled: usize,
}

impl Flight {
    pub const SECONDS: f64 = 20.0;

    pub fn samples(&self) -> &VecDeque<FlightSample> {
        &self.samples
    }

    /// What the last change of mask did.
    pub fn last_step(&self) -> Option<&Changes> {
        self.last_step.as_ref()
    }
}

fn record(
    opened: Res<Opened>,
    view: Res<LevelView>,
    stats: Res<CullingStats>,
    time: Res<Time<Real>>,
    mut flight: ResMut<Flight>,
) {
    let Some(level) = opened.level().filter(|_| (view.is_changed() || stats.is_changed()) && *stats != default())
    else {
        return;
    };
    let mask = active_mask(level, &view.0).mask;
    if let Some(before) = flight.mask.replace(mask).filter(|&before| before != mask) {
        flight.last_step = Some(Changes::between(level, &before, &mask));
    }
    let seconds = flight.samples.back().map_or(0.0, |last| last.seconds + time.delta_secs_f64().min(0.25));
    flight.samples.push_back(FlightSample {
        seconds,
        drawn: stats.total().drawn.triangles,
        culled: stats.total().culled.triangles,
    });
    while flight.samples.front().is_some_and(|first| first.seconds < seconds - Flight::SECONDS) {
        flight.samples.pop_front();
    }
}
