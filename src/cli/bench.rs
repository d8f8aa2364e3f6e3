//! `racview bench`.

use std::collections::BTreeMap;
use std::f32::consts::TAU;
use std::sync::Arc;

use anyhow::Result;
use glam::{UVec2, Vec2, Vec3};
use serde::Serialize;
use web_time::Instant;

use super::args::{AdapterArgs, SourceArgs};
use super::destination::{FormatArgs, names_for, print_report};
use super::flags::{self, ViewArgs};
use super::report::table;
use crate::base::table::Table;
use crate::format::occlusion::cell_bounds;
use crate::gpu::{Gpu, Headless};
use crate::level::{Level, LevelCache};
use crate::platform::jobs::wait_for;
use crate::stage::{CurrentLevel, ShowLevel, Tile};
use crate::tools::picture::request::ViewRequest;
use crate::view::rules::framing;
use crate::view::{Camera, Chunk, Switch, View};
use crate::viewer;
use crate::viewer::bench::{mask_times, memory_mib};

const LOADS: usize = 5;

/// Time loading and drawing a level on this machine
///
/// The flight stands on the floor of the occlusion grid in evenly spread places, turning as it goes. With --eye it
/// turns on that spot.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: SourceArgs,
    /// The size of a frame
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = flags::size)]
    size: [u32; 2],
    /// The frames of the flight; 0 times only the loading, and needs no graphics adapter
    #[arg(long, value_name = "N", default_value_t = 24, value_parser = clap::value_parser!(u16))]
    frames: u16,
    /// Time the real window instead: its work for a frame, and its memory over 50 loads
    #[arg(long, conflicts_with = "size")]
    pub window: bool,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    view: ViewArgs,
    #[command(flatten)]
    adapter: AdapterArgs,
}

/// Times are in milliseconds. Those of loading are medians, and those of frames are means.
#[derive(Default, Serialize)]
struct Report {
    open_ms: f64,
    read_ms: f64,
    decode_ms: f64,
    /// The peak after the first load. Only Linux tells it.
    decode_peak_mib: Option<u64>,
    mask_unchanged_ms: f64,
    mask_changed_ms: f64,
    adapter: Option<String>,
    upload_ms: Option<f64>,
    flights: Vec<Flight>,
    peak_mib: Option<u64>,
}

#[derive(Default, Serialize)]
struct Flight {
    name: &'static str,
    frame_ms: f64,
    /// The CPU's work before the frame's commands are recorded.
    prepare_ms: f64,
    draw_calls: f64,
    triangles: f64,
    /// A frame's time when the next is prepared while it is drawn, as in a window.
    frame_in_flight_ms: f64,
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let started = Instant::now();
    (work(), started.elapsed().as_secs_f64() * 1000.0)
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times.get(times.len() / 2).copied().unwrap_or_default()
}

fn peak_mib() -> Option<u64> {
    memory_mib("VmHWM")
}

pub fn run(args: Args) -> Result<()> {
    let mut view = View::default();
    let flags = args.view.flags()?;
    flags.apply(&mut view)?;
    let (source, open_ms) = timed(|| args.input.open());
    let (source, mut report) = (source?, Report { open_ms, ..Report::default() });
    let number = args.input.level_number(&source)?;
    let (mut reads, mut decodes) = (Vec::new(), Vec::new());
    let level = loop {
        let (lumps, read_ms) = timed(|| source.read_lumps(number, view.mission));
        let (level, decode_ms) = timed(|| lumps.and_then(Level::from_lumps));
        report.decode_peak_mib = report.decode_peak_mib.or_else(peak_mib);
        reads.push(read_ms);
        decodes.push(decode_ms);
        if let (level, LOADS) = (level?, reads.len()) {
            break level;
        }
    };
    report.read_ms = median(reads);
    report.decode_ms = median(decodes);
    let loaded = Arc::new(LevelCache::new(level));
    let request = ViewRequest { view, flags, marks: Vec::new() };
    let view = request.resolve(
        &loaded,
        &names_for(&source),
        &Default::default(),
        args.size[0] as f32 / args.size[1] as f32,
    )?;
    let level = &loaded.level;
    if args.window {
        let flight = flight(level, &view, args.frames.max(1), args.view.eye.is_some());
        drop(loaded);
        return time_window(view, flight, &args);
    }
    let times = mask_times(&loaded, &flight(level, &View { chunk: Chunk::All, ..view.clone() }, 200, false));
    report.mask_changed_ms = median(times.changed);
    report.mask_unchanged_ms = median(times.unchanged);
    if args.frames > 0 {
        time_frames(&loaded, &view, &args, &mut report)?;
    }
    report.peak_mib = peak_mib();
    print_report(&args.format, report.text(level, args.size), &figures(&report)?, &report)
}

/// With no grid, or with `on_the_spot`, every camera stands where the view's does.
fn flight(level: &Level, view: &View, count: u16, on_the_spot: bool) -> Vec<View> {
    let occlusion = if on_the_spot { None } else { level.occlusion.as_ref() };
    let cells = occlusion.into_iter().flat_map(|occlusion| &occlusion.grid.cells);
    let floor: BTreeMap<_, _> = cells.rev().map(|cell| ((cell.at.y, cell.at.x), cell.at)).collect();
    let floor: Vec<Vec3> = floor.into_values().map(|cell| cell_bounds(cell).centre()).collect();
    let stop = |step: u16| {
        let share = (f32::from(step) + 0.5) / f32::from(count);
        let eye = floor.get((share * floor.len() as f32) as usize).copied().unwrap_or(view.camera.eye);
        let look_at = eye + 10.0 * Vec2::from_angle(5.0 * TAU * share).extend(0.0);
        View { camera: Camera { eye, look_at, ..view.camera }, ..view.clone() }
    };
    (0..count).map(stop).collect()
}

fn time_frames(loaded: &Arc<LevelCache>, view: &View, args: &Args, report: &mut Report) -> Result<()> {
    let (level, tile) = (&loaded.level, Tile::whole(UVec2::from(args.size)));
    let mut app = wait_for(Headless::new(wait_for(Gpu::open(&args.adapter.choice()))?));
    app.gpu.check_size(tile.size)?;
    let (uploaded, upload_ms) = timed(|| {
        app.show(ShowLevel::of(loaded.clone()));
        while !app.app.world().get_resource::<CurrentLevel>().is_some_and(CurrentLevel::is_spawned) {
            app.app.update();
        }
        app.gpu.wait()
    });
    uploaded?;
    report.adapter = Some(app.gpu.name());
    report.upload_ms = Some(upload_ms);

    let share = 1.0 / f64::from(args.frames);
    let mut frame = |view: &View, sums: &mut Flight| -> Result<()> {
        let (drawn, ms) = timed(|| wait_for(app.submit(view, tile)).and_then(|()| app.gpu.wait()));
        sums.frame_ms += ms * share;
        sums.prepare_ms += app.preparing_time().as_secs_f64() * 1000.0 * share;
        sums.draw_calls += app.draw_calls() as f64 * share;
        sums.triangles += app.stats().total().in_frame.triangles as f64 * share;
        drawn
    };
    let camera = framing::overview(level, view.camera, args.size[0] as f32 / args.size[1] as f32);
    let mut whole = View { camera, chunk: Chunk::All, ..view.clone() };
    whole.occlusion.mode = Switch::Off;
    let flight = flight(level, view, args.frames, args.view.eye.is_some());
    // The first frames compile the shaders.
    for view in flight.iter().take(3).chain([&whole]) {
        frame(view, &mut Flight::default())?;
    }
    let [mut on, mut off, mut all] =
        ["occlusion on", "occlusion off", "whole level in frame"].map(|name| Flight { name, ..Flight::default() });
    // Turn about, so that a busy machine slows all three alike.
    for mut view in flight.clone() {
        for (mode, sums) in [(Switch::On, &mut on), (Switch::Off, &mut off)] {
            view.occlusion.mode = mode;
            frame(&view, sums)?;
        }
        frame(&whole, &mut all)?;
    }
    for (sums, mode) in [(&mut on, Some(Switch::On)), (&mut off, Some(Switch::Off)), (&mut all, None)] {
        let view_of = |view: &View| {
            mode.map_or(whole.clone(), |mode| View {
                occlusion: crate::view::OcclusionView { mode, ..view.occlusion },
                ..view.clone()
            })
        };
        wait_for(app.submit(&view_of(&flight[0]), tile)).and_then(|()| app.gpu.wait())?;
        let (drawn, ms) = timed(|| {
            for view in &flight {
                wait_for(app.submit(&view_of(view), tile))?;
            }
            app.gpu.wait()
        });
        sums.frame_in_flight_ms = drawn.map(|()| ms * share)?;
    }
    report.flights = vec![on, off, all];
    Ok(())
}

fn time_window(view: View, flight: Vec<View>, args: &Args) -> Result<()> {
    viewer::check_display()?;
    let source =
        viewer::levels::OpenSource::new(args.input.open()?.into(), &args.input.source, args.input.hints.into());
    let saved = crate::view::saved::SavedView { view, ..Default::default() };
    let start = viewer::Start { source: Some(source), saved: Some(saved), ..Default::default() };
    let report = viewer::bench::measure(wait_for(Gpu::open(&args.adapter.choice()))?, start, flight)?;
    let rows = [
        time("A frame's work, without rasterising", Some(report.frame_ms)),
        time("Longest while loading", Some(report.longest_loading_frame_ms)),
        time("A whole frame, frozen", Some(report.frozen_frame_ms)),
        time("The same, dragging the camera with its inset", Some(report.dragging_frame_ms)),
        memory("Memory before 50 loads", report.mib_before_loads),
        memory("Memory after them", report.mib_after_loads),
    ];
    print_report(&args.format, table(["Window", "", ""], rows.into_iter().flatten()), &figures(&report)?, &report)
}

/// A row for each figure of a report, named as in its JSON.
fn figures(report: &impl Serialize) -> Result<Table> {
    let report = serde_json::to_value(report)?;
    let flights = report["flights"].as_array().into_iter().flatten();
    let mut rows = Vec::new();
    for part in [&report].into_iter().chain(flights) {
        for (measure, value) in part.as_object().into_iter().flatten().filter(|(_, value)| value.is_number()) {
            rows.push([part["name"].clone(), measure.as_str().into(), value.clone()]);
        }
    }
    Ok(Table::new(["flight", "measure", "value"], rows))
}

fn time(name: &str, ms: Option<f64>) -> Option<[String; 3]> {
    Some([name.to_owned(), format!("{:.4}", ms?), "ms".to_owned()])
}

fn memory(name: &str, mib: Option<u64>) -> Option<[String; 3]> {
    Some([name.to_owned(), mib?.to_string(), "MiB".to_owned()])
}

impl Report {
    fn text(&self, level: &Level, [width, height]: [u32; 2]) -> String {
        let rows = [
            time("Open the source", Some(self.open_ms)),
            time("Read and decompress", Some(self.read_ms)),
            time("Decode and light", Some(self.decode_ms)),
            time("Upload to the GPU", self.upload_ms),
            time("Occlusion, same mask", Some(self.mask_unchanged_ms)),
            time("Occlusion, new mask", Some(self.mask_changed_ms)),
            memory("Peak memory, decoding", self.decode_peak_mib),
            memory("Peak memory, in all", self.peak_mib),
        ];
        let title = format!("Level {}: {}", level.number(), level.name());
        let mut text = table([&title, "", ""], rows.into_iter().flatten());
        if let Some(adapter) = &self.adapter {
            let rows = self.flights.iter().map(|flight| {
                let Flight { name, frame_ms, prepare_ms, draw_calls, triangles, frame_in_flight_ms } = flight;
                [
                    name.to_string(),
                    format!("{frame_ms:.2}"),
                    format!("{frame_in_flight_ms:.2}"),
                    format!("{prepare_ms:.2}"),
                    format!("{draw_calls:.0}"),
                    format!("{triangles:.0}"),
                ]
            });
            let header = ["Flight", "Frame, ms", "In flight, ms", "Preparing, ms", "Draw calls", "Triangles in frame"];
            text += &format!("\n\n{width}x{height} on {adapter}\n{}", table(header, rows));
        }
        text
    }
}
