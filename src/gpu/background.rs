//! Takes pictures on a thread and a device of their own, so that a window never waits for one.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result};
use image::RgbaImage;

use super::{AdapterChoice, Gpu, Headless};
use crate::base::progress::Progress;
use crate::level::LevelCache;
use crate::platform::threads;
use crate::stage::ShowLevel;
use crate::tools::picture::{OffscreenRenderer, RenderRequest};

/// After this long with nothing to do, the copy of the level is let go.
const IDLE: Duration = Duration::from_secs(30);

enum Request {
    WarmUp,
    Picture(Box<Order>),
}

struct Order {
    loaded: Arc<LevelCache>,
    /// Made by the one who asks, while the app is still starting.
    prepared: Option<ShowLevel>,
    render_request: RenderRequest,
    progress: Progress,
    reply: mpsc::Sender<Result<RgbaImage>>,
}

/// The adapter is opened for the first picture.
pub struct BackgroundRenderer {
    /// It is dropped before the thread, which then ends.
    requests: mpsc::Sender<Request>,
    /// A driver may crash if the program ends while another thread is still in it.
    _thread: threads::Worker,
    has_been_asked: AtomicBool,
}

impl BackgroundRenderer {
    pub fn new(choice: AdapterChoice) -> Self {
        let (requests, queue) = mpsc::channel();
        Self {
            requests,
            _thread: threads::Worker::start(move || serve(&queue, choice)),
            has_been_asked: AtomicBool::new(false),
        }
    }

    /// Opens the adapter now, while the caller loads a level.
    pub fn warm_up(&self) {
        _ = self.requests.send(Request::WarmUp);
    }
}

impl OffscreenRenderer for BackgroundRenderer {
    fn take(&self, loaded: &Arc<LevelCache>, render_request: RenderRequest, progress: &Progress) -> Result<RgbaImage> {
        let is_first = !self.has_been_asked.swap(true, Ordering::Relaxed);
        let (reply, answer) = mpsc::channel();
        let prepared = is_first.then(|| ShowLevel::of(loaded.clone()));
        let order = Order { loaded: loaded.clone(), prepared, render_request, progress: progress.clone(), reply };
        // If the thread has died, so has `reply`.
        _ = self.requests.send(Request::Picture(Box::new(order)));
        answer.recv().context("the renderer has stopped")?
    }
}

fn serve(queue: &mpsc::Receiver<Request>, choice: AdapterChoice) {
    let mut worker = Worker { choice, app: None, has_drawn: false };
    loop {
        match queue.recv_timeout(if worker.app.is_some() { IDLE } else { Duration::MAX }) {
            // If this fails, so does the first picture, which says why.
            Ok(Request::WarmUp) => _ = worker.app(),
            Ok(Request::Picture(mut order)) => {
                let picture = worker.picture(&mut order);
                _ = order.reply.send(picture);
            }
            Err(RecvTimeoutError::Timeout) => worker.app = None,
            // The program is ending, and taking the app apart would only delay that.
            Err(RecvTimeoutError::Disconnected) => return std::mem::forget(worker),
        }
    }
}

struct Worker {
    choice: AdapterChoice,
    app: Option<Headless>,
    has_drawn: bool,
}

impl Worker {
    fn app(&mut self) -> Result<&mut Headless> {
        let app = self.app.take().map_or_else(|| Gpu::open(&self.choice).map(Headless::new), Ok)?;
        Ok(self.app.insert(app))
    }

    fn picture(&mut self, order: &mut Order) -> Result<RgbaImage> {
        loop {
            let app = self.app()?;
            order.progress.advance(0)?;
            if !app.is_showing(&order.loaded) {
                app.show(order.prepared.take().unwrap_or_else(|| ShowLevel::of(order.loaded.clone())));
            }
            let picture = app.picture(&order.render_request, &order.progress);
            self.has_drawn |= picture.is_ok();
            // An adapter can open and yet draw nothing, as when it cannot compile a shader.
            match self.app.take_if(|app| app.has_failed()) {
                Some(Headless { gpu, .. }) if gpu.has_fallback && !self.has_drawn => {
                    self.choice.skip = gpu.choice.skip + 1
                }
                _ => return picture,
            }
        }
    }
}
