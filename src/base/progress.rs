//! How far a long job has come, shared between the job and whoever shows or cancels it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};

use anyhow::{Result, ensure};

/// The state of one job. A clone is a handle to the same job.
#[derive(Clone, Default)]
pub struct Progress(Arc<State>);

#[derive(Default)]
struct State {
    activity: Mutex<&'static str>,
    done: AtomicU64,
    total: AtomicU64,
    cancelled: AtomicBool,
}

impl Progress {
    /// Starts an activity of `total` steps.
    pub fn begin(&self, activity: &'static str, total: u64) {
        if let Ok(mut current) = self.0.activity.lock() {
            *current = activity;
        }
        self.0.done.store(0, Relaxed);
        self.0.total.store(total, Relaxed);
    }

    /// Counts finished steps, and fails once the job has been cancelled.
    pub fn advance(&self, steps: u64) -> Result<()> {
        self.0.done.fetch_add(steps, Relaxed);
        ensure!(!self.is_cancelled(), "cancelled");
        Ok(())
    }

    /// Asks the job to stop at its next step.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Relaxed)
    }

    /// What the job is doing, such as "Searching".
    pub fn activity(&self) -> &'static str {
        self.0.activity.lock().map_or("", |activity| *activity)
    }

    /// How much of the current activity is done, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        (self.0.done.load(Relaxed) as f32 / self.0.total.load(Relaxed).max(1) as f32).min(1.0)
    }
}
