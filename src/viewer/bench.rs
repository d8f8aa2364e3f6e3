//! Times the real window through a flight and many loads. Each frame first waits for the last one to be drawn, so
//! that the times hold no rasterising.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use anyhow::{Result, ensure};
use bevy::prelude::*;
use bevy::render::{Render, RenderApp, RenderSystems};
use bevy::window::{PresentMode, RequestRedraw};
use serde::Serialize;

use super::Session;
use crate::view::View;

const LOADS: usize = 50;
/// Before these, memory is still finding its level.
const SETTLING_LOADS: usize = 5;
/// These compile shaders and lay out text for the first time.
const SETTLING_FRAMES: usize = 3;

#[derive(Clone, Default, Serialize)]
pub struct WindowReport {
    /// The median, of the panels, the scene and Bevy's preparation together.
    pub frame_ms: f64,
    pub longest_loading_frame_ms: f64,
    /// Only Linux tells.
    pub mib_before_loads: Option<u64>,
    pub mib_after_loads: Option<u64>,
}

#[derive(Default)]
struct Run {
    /// What is left of it, last first.
    flight: Vec<View>,
    loads: usize,
    started: Option<Instant>,
    is_flying: bool,
    flight_times: Vec<f64>,
    report: WindowReport,
}

#[derive(Resource, Clone)]
struct Shared(Arc<Mutex<Run>>);

impl Shared {
    fn run(&self) -> std::sync::MutexGuard<'_, Run> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A figure of `/proc/self/status`, such as `VmRSS`.
pub fn memory_mib(name: &str) -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split_once(name)?.1.split_whitespace().nth(1)?.parse::<u64>().ok()? / 1024)
}

/// The session must be loading the flight's level.
pub fn measure(session: Session, flight: Vec<View>) -> Result<WindowReport> {
    let flight = flight.iter().chain(flight.iter().cycle().take(SETTLING_FRAMES)).cloned().collect();
    let shared = Shared(Arc::new(Mutex::new(Run { flight, ..Run::default() })));
    let mut app = super::app(session)?;
    app.insert_resource(shared.clone())
        .add_systems(Startup, |mut window: Single<&mut Window>| window.present_mode = PresentMode::AutoNoVsync)
        .add_systems(First, begin);
    app.sub_app_mut(RenderApp)
        .insert_resource(shared.clone())
        .add_systems(Render, end.after(RenderSystems::Prepare).before(RenderSystems::Render));
    app.run();
    let mut run = shared.run();
    ensure!(run.report.longest_loading_frame_ms > 0.0, "the window closed before the end");
    let mut times = run.flight_times.split_off(SETTLING_FRAMES);
    times.sort_by(f64::total_cmp);
    Ok(WindowReport { frame_ms: times.get(times.len() / 2).copied().unwrap_or_default(), ..run.report.clone() })
}

fn begin(
    shared: Res<Shared>,
    mut session: ResMut<Session>,
    mut redraw: MessageWriter<RequestRedraw>,
) -> bevy::prelude::Result {
    session.gpu.wait()?;
    let mut run = shared.run();
    session.is_quitting |= !session.errors.is_empty();
    run.is_flying = false;
    if session.tasks.is_empty() && !session.is_quitting {
        if let Some(view) = run.flight.pop() {
            (session.view, run.is_flying) = (view, true);
        } else if run.loads < SETTLING_LOADS + LOADS {
            if run.loads == SETTLING_LOADS {
                run.report.mib_before_loads = memory_mib("VmRSS");
            }
            run.loads += 1;
            session.reload();
        } else {
            (run.report.mib_after_loads, session.is_quitting) = (memory_mib("VmRSS"), true);
        }
    }
    redraw.write(RequestRedraw);
    run.started = Some(Instant::now());
    Ok(())
}

fn end(shared: Res<Shared>) {
    let mut run = shared.run();
    let ms = run.started.map_or(0.0, |started| started.elapsed().as_secs_f64() * 1000.0);
    if run.is_flying {
        run.flight_times.push(ms);
    } else if run.loads > SETTLING_LOADS {
        run.report.longest_loading_frame_ms = run.report.longest_loading_frame_ms.max(ms);
    }
}
