//! The viewer as a page: what its scripts call, and what passes between the viewer and the browser.

use std::time::Duration;

use bevy::prelude::{Last, Local, PreUpdate, Query};
use bevy_egui::EguiOutput;
use egui::output::OutputEvent;
use wasm_bindgen::prelude::*;

use super::desktop::window::{Outcome, is_moving};
use super::jobs::Jobs;
use super::levels::{self, Open, saved_view};
use super::prelude::*;
use super::shell::notices::Notices;
use super::{Start, capture, problems, search};
use crate::disc::errands::{OpenFile, ReadLumps};
use crate::gpu::{Gpu, RedrawGate};
use crate::platform::browser::host;
use crate::platform::browser::jobs::ErrandKind;
use crate::platform::jobs::Instant;
use crate::platform::store;
use crate::stage::{CullingStats, CurrentLevel};
use crate::view::link;

/// A worker reports no more often than the page would show it.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// Call it first, in the page and in each worker. A panic ends the module, so nothing can catch it.
#[wasm_bindgen(js_name = reportPanics)]
pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        host::fail(&format!("that crashed, which is a fault in racview. Please report it: {panic}"));
    }));
}

/// Starts the viewer in the page's canvas.
#[wasm_bindgen(js_name = openViewer)]
pub async fn open_viewer() -> Result<(), JsError> {
    let start = async {
        let gpu = Gpu::open(&default()).await?;
        let mut app = super::app(gpu, Start { folder: Some(store::config_dir()?), ..default() })?;
        let waker = app.world().resource::<Jobs>().waker.clone();
        host::on_news(Closure::<dyn Fn()>::new(move || waker.wake()).into_js_value());
        app.add_systems(PreUpdate, take_news).add_systems(Last, (show_link, show_state, show_focus));
        open_first(app.world_mut());
        app.run();
        anyhow::Ok(())
    };
    start.await.map_err(|error| JsError::new(&format!("{error:#}")))
}

/// Does an errand in a worker, and gives its reply.
#[wasm_bindgen(js_name = performErrand)]
pub fn perform_errand(name: &str, errand: &[u8]) -> Result<Vec<u8>, JsError> {
    let kinds = [
        ErrandKind::of::<OpenFile>(),
        ErrandKind::of::<ReadLumps>(),
        ErrandKind::of::<capture::WriteExport>(),
        ErrandKind::of::<problems::checks::CastRays>(),
        ErrandKind::of::<problems::checks::SeekFlaws>(),
        ErrandKind::of::<search::FindPlacements>(),
        ErrandKind::of::<search::VerifySource>(),
    ];
    let kind = kinds.iter().find(|kind| kind.name == name).ok_or_else(|| JsError::new("no worker can do that"))?;
    let reported = std::sync::Mutex::new(Instant::now());
    let progress = Progress::with_listener(move |progress| {
        if let Ok(mut reported) = reported.lock()
            && reported.elapsed() > PROGRESS_INTERVAL
        {
            *reported = Instant::now();
            host::report_progress(progress.activity(), progress.fraction());
        }
    });
    (kind.perform)(errand, &progress).map_err(|error| JsError::new(&format!("{error:#}")))
}

/// The demo, unless the address has a link that can be followed.
fn open_first(world: &mut World) {
    let followed = host::take_link().map(|link| Open::Link(link).run(world));
    if !matches!(followed, Some(Ok(()))) {
        send(world, Open::Path(crate::disc::DEMO.into()));
    }
    if let Some(Err(error)) = followed {
        send(world, Notify::Warning(format!("{error:#}")));
    }
}

fn take_news(world: &mut World) {
    if let Some(path) = host::take_dropped_path() {
        send(world, Open::Path(path.into()));
    }
    if let Some(link) = host::take_link() {
        send(world, Open::Link(link));
    }
}

/// The address follows the view whenever the camera rests. A link that waits for its disc stays as it is.
fn show_link(world: &mut World, mut shown: Local<Option<(u64, View)>>) {
    if world.loaded().is_none() || levels::link::is_waiting(world) || is_moving(world) {
        return;
    }
    let now = Some((world.resource::<Opened>().serial(), View { time: 0.0, solo: None, ..world.view().clone() }));
    if *shown != now
        && let Some((_, view)) = &now
        && let Ok(link) = link::write(&saved_view(world, view))
    {
        host::show_link(&link);
        *shown = now;
    }
}

fn show_state(world: &mut World) {
    if let Some(error) = world.resource::<Outcome>().error() {
        return host::fail(&error);
    }
    let summary = match world.level() {
        Some(level) => {
            let all = world.resource::<CullingStats>().total();
            format!(
                "{}. {} drawn, {} culled.",
                level.name(),
                count(all.drawn.objects, "object"),
                number(all.culled.objects)
            )
        }
        None => "No level is open.".to_owned(),
    };
    let notices: Vec<&str> = world.resource::<Notices>().all().iter().map(|notice| notice.text.as_str()).collect();
    let gate = world.resource::<RedrawGate>();
    let is_drawing = world
        .get_resource::<CurrentLevel>()
        .is_some_and(|level| !level.is_spawned() || gate.is_waiting() || gate.pictures() == 0);
    let is_working = world.resource::<Jobs>().running().any(|job| job.kind.is_shown());
    host::show_state(&levels::title(world), &summary, &notices.join("\n"), is_drawing || is_working);
}

/// A screen reader cannot see into the canvas, so it is told which control Tab has come to.
fn show_focus(outputs: Query<&EguiOutput>) {
    for event in outputs.iter().flat_map(|output| &output.platform_output.events) {
        if let OutputEvent::FocusGained(control) = event {
            // A list to choose from has no label, only its value.
            let description = match &control.current_text_value {
                Some(value) if control.typ == egui::WidgetType::ComboBox => {
                    format!("{value} {}", control.description())
                }
                _ => control.description(),
            };
            host::show_focus(&description);
        }
    }
}
