//! Work that runs beside the caller, and the clock. On the desktop a job has a thread of its own.
//!
//! A job is a [`Request`] that goes in and a reply that comes out. Both are plain data, and only its [`Progress`] is
//! shared meanwhile, so the caller never needs to know where it ran.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::{Duration, SystemTime};

use anyhow::{Result, anyhow};
pub use web_time::Instant;

use crate::base::progress::Progress;

/// Often enough that a rebuild seems to show at once, and seldom enough to cost nothing.
const WATCH_INTERVAL: Duration = Duration::from_millis(500);

/// Work to be done, with all that it needs.
pub trait Request: Send + 'static {
    /// What comes back.
    type Reply: Send + 'static;

    /// Does the work. It should fail soon after the progress is cancelled.
    fn run(self, progress: &Progress) -> Result<Self::Reply>;
}

/// Makes a request of work that is too small to deserve a type.
pub fn task<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> impl Request<Reply = T> {
    Task(work)
}

struct Task<F>(F);

impl<T: Send + 'static, F: FnOnce() -> Result<T> + Send + 'static> Request for Task<F> {
    type Reply = T;

    fn run(self, _: &Progress) -> Result<T> {
        self.0()
    }
}

/// Tells a caller that may be asleep that there is news. Any thread can use it.
#[derive(Clone, Default)]
pub struct Waker(Option<Arc<dyn Fn() + Send + Sync>>);

impl Waker {
    /// The default one does nothing, for a caller that polls.
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(wake)))
    }

    /// Wakes the caller.
    pub fn wake(&self) {
        if let Some(wake) = &self.0 {
            wake();
        }
    }
}

/// A request that is being worked on.
pub struct Job<Reply> {
    is_over: Arc<AtomicBool>,
    thread: JoinHandle<Result<Reply>>,
}

impl<Reply: Send + 'static> Job<Reply> {
    /// The waker is called when the reply is ready.
    pub fn start(request: impl Request<Reply = Reply>, progress: Progress, waker: Waker) -> Self {
        let is_over = Arc::new(AtomicBool::new(false));
        let flag = is_over.clone();
        let thread = std::thread::spawn(move || {
            let reply = catch_unwind(AssertUnwindSafe(|| request.run(&progress)));
            flag.store(true, Ordering::Release);
            waker.wake();
            reply.unwrap_or_else(|_| Err(crashed()))
        });
        Self { is_over, thread }
    }

    /// Whether [`Job::reply`] would return at once.
    pub fn is_over(&self) -> bool {
        self.is_over.load(Ordering::Acquire)
    }

    /// Waits for the end. A panic in the work is an error here.
    pub fn reply(self) -> Result<Reply> {
        self.thread.join().unwrap_or_else(|_| Err(crashed()))
    }
}

fn crashed() -> anyhow::Error {
    anyhow!("that crashed, which is a fault in racview. Please report it")
}

/// Notices when another program has finished rewriting some files. Dropping it ends the watch.
#[derive(Default)]
pub struct FileWatch {
    files: Vec<PathBuf>,
    has_changed: Arc<AtomicBool>,
}

impl FileWatch {
    /// The waker is called after each change.
    pub fn start(files: Vec<PathBuf>, waker: Waker) -> Self {
        let watch = Self { files: files.clone(), has_changed: Arc::default() };
        let flag = Arc::downgrade(&watch.has_changed);
        let mut known = stamps(&files);
        std::thread::spawn(move || {
            let mut last = known.clone();
            while !files.is_empty() {
                std::thread::sleep(WATCH_INTERVAL);
                let Some(flag) = flag.upgrade() else { return };
                let now = stamps(&files);
                // The same twice running means that the writer has finished.
                if now.is_some() && now == last && now != known {
                    known.clone_from(&now);
                    flag.store(true, Ordering::Relaxed);
                    waker.wake();
                }
                last = now;
            }
        });
        watch
    }

    /// The files that are watched.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Whether they have changed since this was last asked.
    pub fn take_change(&self) -> bool {
        self.has_changed.swap(false, Ordering::Relaxed)
    }
}

/// Each file's size and date, or `None` while one is missing, as in the middle of a rebuild.
fn stamps(files: &[PathBuf]) -> Option<Vec<(u64, SystemTime)>> {
    let stamp = |file: &PathBuf| {
        let metadata = std::fs::metadata(file).ok()?;
        Some((metadata.len(), metadata.modified().ok()?))
    };
    files.iter().map(stamp).collect()
}
