//! Takes pictures with an app and a device of their own, so that a window never waits for one.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result};
use image::RgbaImage;

use super::{AdapterChoice, Gpu, Headless};
use crate::base::progress::Progress;
use crate::level::LevelCache;
use crate::platform::jobs::{Service, post, receive};
use crate::stage::ShowLevel;
use crate::tools::picture::{Drawing, OffscreenRenderer, RenderRequest};

/// After this long with nothing to do, the copy of the level is let go. Another is quick to make.
const LEVEL_TIMEOUT: Duration = Duration::from_secs(2);
/// After this much longer, so are the app and its device, whose shaders can take seconds to compile again.
const APP_TIMEOUT: Duration = Duration::from_secs(30);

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
    /// It is dropped before the service, which then ends.
    requests: mpsc::Sender<Request>,
    /// A driver may crash if the program ends while another thread is still in it.
    _service: Service,
    has_been_asked: AtomicBool,
}

impl BackgroundRenderer {
    pub fn new(choice: AdapterChoice) -> Self {
        let (requests, queue) = mpsc::channel();
        Self {
            requests,
            _service: Service::start(async move || serve(&queue, choice).await),
            has_been_asked: AtomicBool::new(false),
        }
    }

    /// Opens the adapter now, while the caller loads a level.
    pub fn warm_up(&self) {
        post(&self.requests, Request::WarmUp);
    }
}

impl OffscreenRenderer for BackgroundRenderer {
    fn take<'a>(
        &'a self,
        loaded: &'a Arc<LevelCache>,
        render_request: RenderRequest,
        progress: &'a Progress,
    ) -> Drawing<'a> {
        let is_first = !self.has_been_asked.swap(true, Ordering::Relaxed);
        let (reply, answer) = mpsc::channel();
        let prepared = is_first.then(|| Headless::prepare(loaded, &render_request));
        let order = Order { loaded: loaded.clone(), prepared, render_request, progress: progress.clone(), reply };
        // If the service has died, so has `reply`.
        post(&self.requests, Request::Picture(Box::new(order)));
        Box::pin(async move { receive(&answer, Duration::MAX).await.context("the renderer has stopped")? })
    }
}

async fn serve(queue: &mpsc::Receiver<Request>, choice: AdapterChoice) {
    let mut worker = Worker { choice, app: None, has_drawn: false };
    loop {
        match receive(queue, worker.timeout()).await {
            // If this fails, so does the first picture, which says why.
            Ok(Request::WarmUp) => _ = worker.app().await,
            Ok(Request::Picture(mut order)) => {
                let picture = worker.picture(&mut order).await;
                post(&order.reply, picture);
            }
            Err(RecvTimeoutError::Timeout) => worker.let_go(),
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
    fn timeout(&self) -> Duration {
        match &self.app {
            Some(app) if app.has_level() => LEVEL_TIMEOUT,
            Some(_) => APP_TIMEOUT,
            None => Duration::MAX,
        }
    }

    fn let_go(&mut self) {
        match &mut self.app {
            Some(app) if app.has_level() => app.close_level(),
            _ => self.app = None,
        }
    }

    async fn app(&mut self) -> Result<&mut Headless> {
        let app = match self.app.take() {
            Some(app) => app,
            None => Headless::new(Gpu::open(&self.choice).await?).await,
        };
        Ok(self.app.insert(app))
    }

    async fn picture(&mut self, order: &mut Order) -> Result<RgbaImage> {
        loop {
            let app = self.app().await?;
            order.progress.advance(0)?;
            if !app.is_showing(&order.loaded) {
                app.show(
                    order.prepared.take().unwrap_or_else(|| Headless::prepare(&order.loaded, &order.render_request)),
                );
            }
            let picture = app.picture(&order.render_request, &order.progress).await;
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
