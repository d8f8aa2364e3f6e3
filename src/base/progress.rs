//! How far a long job has come, shared between the job and whoever shows or cancels it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};

use anyhow::{Result, ensure};

/// The length of the whole bar. Whole numbers make each part end exactly where the next begins.
const WHOLE: u32 = 1 << 24;

/// The state of one job. A clone is a handle to the same job.
#[derive(Clone, Default)]
pub struct Progress {
    state: Arc<State>,
    /// The stretch of the bar that activities begun through this handle fill.
    span: Span,
}

#[derive(Clone, Copy)]
struct Span {
    start: u32,
    length: u32,
}

impl Default for Span {
    fn default() -> Self {
        Self { start: 0, length: WHOLE }
    }
}

impl Span {
    fn at(self, share: f32) -> u32 {
        self.start + (self.length as f32 * share.clamp(0.0, 1.0)) as u32
    }
}

#[derive(Default)]
struct State {
    activity: Mutex<Activity>,
    done: AtomicU64,
    cancelled: AtomicBool,
    listener: Option<Listener>,
}

type Listener = Box<dyn Fn(&Progress) + Send + Sync>;

#[derive(Default)]
struct Activity {
    title: &'static str,
    total: u64,
    span: Span,
}

impl Progress {
    /// For a job that nobody can look in on while it runs. The listener is called after every step.
    pub fn with_listener(listener: impl Fn(&Self) + Send + Sync + 'static) -> Self {
        Self {
            state: Arc::new(State { listener: Some(Box::new(listener)), ..State::default() }),
            span: Span::default(),
        }
    }

    /// Starts an activity of `total` steps.
    pub fn begin(&self, title: &'static str, total: u64) {
        if let Ok(mut current) = self.state.activity.lock() {
            *current = Activity { title, total, span: self.span };
            self.state.done.store(0, Relaxed);
        }
    }

    /// A handle whose activities fill only a stretch of this one's bar, given from 0 to 1. A job that gives each
    /// activity the next stretch has a bar that never runs backwards.
    pub fn part(&self, from: f32, to: f32) -> Self {
        let start = self.span.at(from);
        Self { state: self.state.clone(), span: Span { start, length: self.span.at(to).saturating_sub(start) } }
    }

    /// One of `count` equal parts.
    pub fn nth_part(&self, index: usize, count: usize) -> Self {
        self.part(index as f32 / count as f32, (index + 1) as f32 / count as f32)
    }

    /// Counts finished steps, and fails once the job has been cancelled.
    pub fn advance(&self, steps: u64) -> Result<()> {
        self.state.done.fetch_add(steps, Relaxed);
        if let Some(listener) = &self.state.listener {
            listener(self);
        }
        ensure!(!self.is_cancelled(), "cancelled");
        Ok(())
    }

    /// Asks the job to stop at its next step.
    pub fn cancel(&self) {
        self.state.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.state.cancelled.load(Relaxed)
    }

    /// What the job is doing, such as "Searching".
    pub fn activity(&self) -> &'static str {
        self.state.activity.lock().map_or("", |activity| activity.title)
    }

    /// How much of the bar is filled, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        let Ok(activity) = self.state.activity.lock() else { return 0.0 };
        let share = self.state.done.load(Relaxed) as f32 / activity.total.max(1) as f32;
        activity.span.at(share) as f32 / WHOLE as f32
    }
}
