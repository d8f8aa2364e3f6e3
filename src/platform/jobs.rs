//! Work that runs beside the caller, and the clock.
//!
//! A job is a [`Request`] that goes in and a reply that comes out, and only its [`Progress`] is shared meanwhile. On the
//! desktop it has a thread of its own. In a browser it takes turns with the frames, which is why it is `async`, and sends
//! what is slow to a worker as an [`errand`](super::errand).

use std::sync::Arc;

use anyhow::Result;
/// Waits for what is `async` only for a browser's sake. A page cannot wait, so this is for the desktop's commands.
pub use pollster::block_on as wait_for;
pub use web_time::Instant;

pub use super::system::jobs::{FileWatch, Job, Service, in_steps, pause, post, receive};
use crate::base::progress::Progress;

/// Work to be done, with all that it needs.
pub trait Request: Send + 'static {
    /// What comes back.
    type Reply: Send + 'static;

    /// Does the work. It should fail soon after the progress is cancelled.
    fn run(self, progress: &Progress) -> impl Future<Output = Result<Self::Reply>>;
}

/// Makes a request of work that is too small to deserve a type.
pub fn task<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> impl Request<Reply = T> {
    Task(work)
}

struct Task<F>(F);

impl<T: Send + 'static, F: FnOnce() -> Result<T> + Send + 'static> Request for Task<F> {
    type Reply = T;

    async fn run(self, _: &Progress) -> Result<T> {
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
