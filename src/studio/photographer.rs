//! Takes pictures on a thread and a device of their own, so that a window never waits for one.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Context, Result};
use image::RgbaImage;

use super::{AdapterChoice, Gpu, Headless};
use crate::ops::picture::{Exposure, Photographer};
use crate::progress::Progress;
use crate::scene::Loaded;
use crate::stage::ShowLevel;

/// After this long with nothing to do, the copy of the level is let go.
const IDLE: Duration = Duration::from_secs(30);

enum Request {
    WarmUp,
    Picture(Box<Order>),
}

struct Order {
    loaded: Arc<Loaded>,
    /// Made by the one who asks, while the app is still starting.
    prepared: Option<ShowLevel>,
    exposure: Exposure,
    progress: Progress,
    reply: mpsc::Sender<Result<RgbaImage>>,
}

/// The adapter is opened for the first picture.
pub struct BackgroundPhotographer {
    requests: Option<mpsc::Sender<Request>>,
    thread: Option<JoinHandle<()>>,
    has_been_asked: AtomicBool,
}

impl BackgroundPhotographer {
    pub fn new(choice: AdapterChoice) -> Self {
        let (requests, queue) = mpsc::channel();
        Self {
            requests: Some(requests),
            thread: Some(std::thread::spawn(move || serve(&queue, &choice))),
            has_been_asked: AtomicBool::new(false),
        }
    }

    /// Opens the adapter now, while the caller loads a level.
    pub fn warm_up(&self) {
        self.requests.iter().for_each(|requests| _ = requests.send(Request::WarmUp));
    }
}

impl Photographer for BackgroundPhotographer {
    fn take(&self, loaded: &Arc<Loaded>, exposure: Exposure, progress: &Progress) -> Result<RgbaImage> {
        let is_first = !self.has_been_asked.swap(true, Ordering::Relaxed);
        let (reply, answer) = mpsc::channel();
        let prepared = is_first.then(|| ShowLevel::of(loaded.clone()));
        let order = Order { loaded: loaded.clone(), prepared, exposure, progress: progress.clone(), reply };
        if let Some(requests) = &self.requests {
            // If the thread has died, so has `reply`.
            _ = requests.send(Request::Picture(Box::new(order)));
        }
        answer.recv().context("the renderer has stopped")?
    }
}

/// A driver may crash if the program ends while another thread is still in it.
impl Drop for BackgroundPhotographer {
    fn drop(&mut self) {
        self.requests = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

fn serve(queue: &mpsc::Receiver<Request>, choice: &AdapterChoice) {
    let mut app: Option<Headless> = None;
    loop {
        let request = match queue.recv_timeout(if app.is_some() { IDLE } else { Duration::MAX }) {
            Ok(request) => request,
            Err(RecvTimeoutError::Timeout) => {
                app = None;
                continue;
            }
            // The program is ending, and taking the app apart would only delay that.
            Err(RecvTimeoutError::Disconnected) => return std::mem::forget(app),
        };
        let opened =
            app.take().filter(|app| !app.has_failed()).map_or_else(|| Gpu::open(choice).map(Headless::new), Ok);
        let opened = opened.map(|opened| app.insert(opened));
        if let Request::Picture(order) = request {
            let Order { loaded, prepared, exposure, progress, reply } = *order;
            _ = reply.send(opened.and_then(|app| {
                progress.advance(0)?;
                if !app.is_showing(&loaded) {
                    app.show(prepared.unwrap_or_else(|| ShowLevel::of(loaded)));
                }
                app.picture(&exposure, &progress)
            }));
        }
    }
}
