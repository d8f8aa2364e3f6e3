//! Times the viewer itself: applying a mask to the entities, and the real window through a flight and many loads.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, ensure};
use bevy::prelude::*;
use bevy::window::{PresentMode, RequestRedraw};
use serde::Serialize;

use super::Start;
use super::command::send;
use super::levels::Open;
use super::shell::Desktop;
use super::viewport::change_view;
use crate::gpu::{Gpu, RedrawGate};
use crate::level::{Level, LevelCache};
use crate::platform::jobs::Instant;
use crate::stage::{CurrentLevel, LevelCamera, LevelSystems, LevelView, ShowLevel, UploadPace, ViewDriven};
use crate::view::rules::{Scene, framing};
use crate::view::{Culled, Layer, View};
use crate::viewer::jobs::Jobs;
use crate::viewer::shell::notices::Notices;

const LOADS: usize = 50;
/// Before these, memory is still finding its level.
const SETTLING_LOADS: usize = 5;
/// These compile shaders and lay out text for the first time.
const SETTLING_FRAMES: usize = 3;
/// The frames of each half of the drag.
const DRAG_FRAMES: usize = 23;

/// A figure of `/proc/self/status`, such as `VmRSS`.
pub fn memory_mib(name: &str) -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split_once(name)?.1.split_whitespace().nth(1)?.parse::<u64>().ok()? / 1024)
}

/// Milliseconds from finding the camera's cell to the last `Visibility`.
#[derive(Resource, Default)]
pub struct MaskTimes {
    pub changed: Vec<f64>,
    pub unchanged: Vec<f64>,
    started: Option<Instant>,
    latest: f64,
}

pub fn mask_times(loaded: &Arc<LevelCache>, flight: &[View]) -> MaskTimes {
    let mut app = super::scene_without_renderer();
    let start = |mut times: ResMut<MaskTimes>| times.started = Some(Instant::now());
    let stop = |mut times: ResMut<MaskTimes>| {
        times.latest = times.started.map_or(0.0, |started| started.elapsed().as_secs_f64() * 1000.0)
    };
    app.init_resource::<MaskTimes>().insert_resource(UploadPace(usize::MAX));
    app.add_systems(
        PostUpdate,
        (
            start.after(LevelSystems::Locate).before(LevelSystems::Filter),
            stop.after(LevelSystems::Apply).before(LevelSystems::Dress),
        ),
    );
    crate::gpu::run_on_one_thread(&mut app);
    app.world_mut().spawn((LevelCamera, ViewDriven::default()));
    app.world_mut().write_message(ShowLevel::of(loaded.clone()));
    let mut last_mask = None;
    for view in flight.iter().flat_map(|view| [view, view]) {
        app.insert_resource(LevelView(view.clone())).update();
        let (mask, mut times) = (Scene::new(loaded, view).mask(), app.world_mut().resource_mut::<MaskTimes>());
        let latest = times.latest;
        if last_mask.replace(mask) == Some(mask) { times.unchanged.push(latest) } else { times.changed.push(latest) }
    }
    app.world_mut().remove_resource().unwrap_or_default()
}

#[derive(Clone, Default, Serialize)]
pub struct WindowReport {
    /// The median, of the panels, the scene and Bevy's preparation together.
    pub frame_ms: f64,
    pub longest_loading_frame_ms: f64,
    /// A whole frame, drawing included, of a view that is pulled back from a frozen mask.
    pub frozen_frame_ms: f64,
    /// The same while the frozen camera is dragged, with its inset on.
    pub dragging_frame_ms: f64,
    /// Only Linux tells.
    pub mib_before_loads: Option<u64>,
    pub mib_after_loads: Option<u64>,
}

#[derive(Default)]
struct Run {
    /// What is left of it, last first.
    flight: Vec<View>,
    loads: usize,
    was_flying: bool,
    flight_times: Vec<f64>,
    drag: Drag,
    report: WindowReport,
}

/// Times frames of one frozen view: first as it stands, then with its camera dragged.
#[derive(Default)]
struct Drag {
    /// The first view of the flight.
    start: View,
    frames: usize,
    /// When the frames that are being timed began.
    started: Option<Instant>,
}

impl Drag {
    fn is_under_way(&self) -> bool {
        (1..=2 * DRAG_FRAMES).contains(&self.frames)
    }

    /// The next view to draw, until both halves have been timed.
    fn next(&mut self, level: &Level, report: &mut WindowReport) -> Option<View> {
        let timed = (DRAG_FRAMES - SETTLING_FRAMES) as f64;
        let mean = self.started.map_or(0.0, |started| started.elapsed().as_secs_f64() * 1000.0 / timed);
        if self.frames == DRAG_FRAMES {
            report.frozen_frame_ms = mean;
        } else if self.frames == 2 * DRAG_FRAMES {
            report.dragging_frame_ms = mean;
        } else if self.frames % DRAG_FRAMES == SETTLING_FRAMES {
            self.started = Some(Instant::now());
        }
        self.frames += 1;
        if self.frames > 2 * DRAG_FRAMES {
            return None;
        }
        let camera = self.start.camera;
        let dragged = self.frames.saturating_sub(DRAG_FRAMES) as f32;
        let mut view = View { camera: framing::pulled_back(level, camera), ..self.start.clone() };
        view.occlusion.culled = Culled::Ghosted;
        // A unit in each frame crosses a cell in every fourth. The cone and the inset go with the markers.
        view.freeze_at(camera.moved(camera.right() * dragged));
        view.layers.set(Layer::Markers, dragged > 0.0);
        Some(view)
    }
}

#[derive(Resource, Clone)]
struct Shared(Arc<Mutex<Run>>);

/// Each frame first waits for the last one to be drawn, so that the times hold no rasterising.
pub fn measure(gpu: Gpu, start: Start, flight: Vec<View>) -> Result<WindowReport> {
    let drag = Drag { start: flight.first().cloned().unwrap_or_default(), ..default() };
    let flight = flight.iter().chain(flight.iter().cycle().take(SETTLING_FRAMES)).cloned().collect();
    let shared = Shared(Arc::new(Mutex::new(Run { flight, drag, ..Run::default() })));
    let mut app = super::app(gpu, start)?;
    app.insert_resource(shared.clone())
        .add_systems(Startup, |mut window: Single<&mut Window>| window.present_mode = PresentMode::AutoNoVsync)
        .add_systems(PreUpdate, step);
    app.sub_app_mut(bevy::render::RenderApp).add_systems(
        bevy::render::Render,
        (|device: Res<bevy::render::renderer::RenderDevice>| _ = device.poll(wgpu::PollType::wait_indefinitely()))
            .in_set(bevy::render::RenderSystems::Cleanup),
    );
    app.run();

    let mut run = shared.0.lock().unwrap_or_else(PoisonError::into_inner);
    ensure!(run.report.longest_loading_frame_ms > 0.0, "the window closed before the end");
    let mut times = run.flight_times.split_off(SETTLING_FRAMES);
    times.sort_by(f64::total_cmp);
    Ok(WindowReport { frame_ms: times.get(times.len() / 2).copied().unwrap_or_default(), ..run.report.clone() })
}

fn step(
    shared: Res<Shared>,
    (jobs, notices, gate): (Res<Jobs>, Res<Notices>, Res<RedrawGate>),
    level: Option<Res<CurrentLevel>>,
    mut redraw: MessageWriter<RequestRedraw>,
    mut commands: Commands,
) {
    let (mut run, ms) =
        (shared.0.lock().unwrap_or_else(PoisonError::into_inner), gate.preparing_time().as_secs_f64() * 1000.0);
    if std::mem::take(&mut run.was_flying) {
        run.flight_times.push(ms);
    } else if run.loads > SETTLING_LOADS {
        run.report.longest_loading_frame_ms = run.report.longest_loading_frame_ms.max(ms);
    }
    redraw.write(RequestRedraw);
    if notices.errors_so_far() > 0 {
        return commands.queue(|world: &mut World| send(world, Desktop::Close));
    }
    // The inset is drawn by a job, which a drag does not wait for.
    let is_busy = jobs.running().next().is_some() && !run.drag.is_under_way();
    if is_busy || gate.is_waiting() || gate.pictures() == 0 {
        return;
    }
    let run = &mut *run;
    if let Some(view) = run.flight.pop() {
        run.was_flying = true;
        commands.queue(move |world: &mut World| change_view(world, |current| *current = view));
    } else if let Some(view) = level.and_then(|level| run.drag.next(&level.loaded().level, &mut run.report)) {
        gate.press();
        commands.queue(move |world: &mut World| change_view(world, |current| *current = view));
    } else if run.loads < SETTLING_LOADS + LOADS {
        if run.loads == SETTLING_LOADS {
            run.report.mib_before_loads = memory_mib("VmRSS");
        }
        run.loads += 1;
        commands.queue(|world: &mut World| send(world, Open::Reload));
    } else {
        run.report.mib_after_loads = memory_mib("VmRSS");
        commands.queue(|world: &mut World| send(world, Desktop::Close));
    }
}
