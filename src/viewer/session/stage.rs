//! The open level, with all that is forgotten when another takes its place.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use glam::Vec3;

use crate::Level;
use crate::analysis::bits::Changes;
use crate::format::occlusion::Mask;
use crate::render::{FrameStats, Painter};
use crate::scene::{Lookups, Shown};
use crate::view::{Camera, View};

pub struct Loaded {
    pub level: Level,
    pub lookups: Lookups,
}

#[derive(Clone, Copy)]
pub struct FlightSample {
    /// Rests do not count, so the plot holds still when the camera does.
    pub seconds: f64,
    pub drawn: usize,
    pub culled: usize,
    at: Instant,
}

pub struct Stage {
    /// Tells one loading from any other.
    pub serial: u64,
    pub loaded: Arc<Loaded>,
    pub painter: Painter,
    pub shown: Shown,
    pub stats: FrameStats,
    /// Triangles over the last [`Self::FLIGHT_SECONDS`].
    pub flight: VecDeque<FlightSample>,
    pub earlier_mask: Option<Mask>,
    pub changes: Option<Changes>,
    /// Where the camera was before its jumps, and before going back.
    pub back: Vec<Camera>,
    pub forward: Vec<Camera>,
    /// Where it was before a class was shown alone.
    pub left_at: Option<Camera>,
    pub map_paused_occlusion: bool,
    /// The ends of the tape measure so far.
    pub tape: Vec<Vec3>,
}

impl Stage {
    pub const FLIGHT_SECONDS: f64 = 10.0;

    pub(super) fn new(level: Level, painter: Painter, view: &View) -> Self {
        static SERIALS: AtomicU64 = AtomicU64::new(0);
        Self {
            serial: SERIALS.fetch_add(1, Ordering::Relaxed),
            shown: Shown::new(&level, view),
            loaded: Arc::new(Loaded { level, lookups: Lookups::default() }),
            painter,
            stats: FrameStats::default(),
            flight: VecDeque::new(),
            earlier_mask: None,
            changes: None,
            back: Vec::new(),
            forward: Vec::new(),
            left_at: None,
            map_paused_occlusion: false,
            tape: Vec::new(),
        }
    }

    /// Notes a frame that was drawn.
    pub fn record(&mut self, stats: FrameStats) {
        self.stats = stats;
        let (total, at) = (self.shown.total(), Instant::now());
        let seconds = self.flight.back().map_or(0.0, |last| last.seconds + (at - last.at).as_secs_f64().min(0.25));
        self.flight.push_back(FlightSample {
            seconds,
            drawn: total.drawn.triangles,
            culled: total.culled.triangles,
            at,
        });
        while self.flight.pop_front_if(|first| first.seconds < seconds - Self::FLIGHT_SECONDS).is_some() {}
    }
}
