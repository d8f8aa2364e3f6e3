//! A job is a thread.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, SystemTime};

use anyhow::{Result, anyhow};
use rayon::prelude::*;

use crate::base::progress::Progress;
use crate::platform::errand::Errand;
use crate::platform::jobs::{Request, Waker, wait_for};
use crate::platform::threads;

/// Often enough that a rebuild seems to show at once, and seldom enough to cost nothing.
const WATCH_INTERVAL: Duration = Duration::from_millis(500);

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
            let reply = catch_unwind(AssertUnwindSafe(|| wait_for(request.run(&progress))));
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

/// Each errand has threads of its own. In a shared pool, a search would wait for the whole of an audit.
pub async fn send<E: Errand>(errand: E, progress: &Progress) -> Result<E::Reply> {
    rayon::ThreadPoolBuilder::new().build()?.install(|| errand.perform(progress))
}

/// Lets frames be drawn between two steps of a job. They have a thread of their own here.
pub async fn pause() {}

/// Does some work on each item, without holding up the frames.
pub async fn in_steps<T: Sync>(items: &[T], work: impl Fn(&T) + Sync + Send) {
    items.par_iter().for_each(work);
}

/// Sends a message to a job that is in [`receive`]. One that has ended does not get it.
pub fn post<T>(sender: &Sender<T>, message: T) {
    _ = sender.send(message);
}

/// Waits for a message, but no longer than `patience`.
pub async fn receive<T>(receiver: &Receiver<T>, patience: Duration) -> Result<T, RecvTimeoutError> {
    receiver.recv_timeout(patience)
}

/// Work that goes on beside all else, and is waited for when this is dropped.
pub struct Service {
    _thread: threads::Worker,
}

impl Service {
    pub fn start(work: impl AsyncFnOnce() + Send + 'static) -> Self {
        Self { _thread: threads::Worker::start(move || wait_for(work())) }
    }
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
