//! A job takes turns with the page's frames, and sends what is slow to a worker.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, TryRecvError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use js_sys::Uint8Array;
use wasm_bindgen::closure::Closure;
use wasm_bindgen_futures::spawn_local;

use super::host;
use crate::base::phrases::interned;
use crate::base::progress::Progress;
use crate::platform::errand::{self, Errand};
use crate::platform::jobs::{Instant, Request, Waker};

/// A sender that is dropped does not ring, so a receiver looks again after this long.
const LONGEST_WAIT: Duration = Duration::from_secs(2);
/// A job gives way to the frames after this long.
const TURN: Duration = Duration::from_millis(15);
/// The steps in which a worker's progress is shown.
const PROGRESS_STEPS: u64 = 1000;

/// A request that is being worked on.
pub struct Job<Reply>(Arc<Mutex<Option<Result<Reply>>>>);

impl<Reply: Send + 'static> Job<Reply> {
    /// The waker is called when the reply is ready.
    pub fn start(request: impl Request<Reply = Reply>, progress: Progress, waker: Waker) -> Self {
        let job = Self(Arc::default());
        let place = job.0.clone();
        spawn_local(async move {
            // The frame that asked for it is shown first.
            pause().await;
            let reply = request.run(&progress).await;
            *place.lock().unwrap_or_else(PoisonError::into_inner) = Some(reply);
            waker.wake();
        });
        job
    }

    pub fn is_over(&self) -> bool {
        self.0.lock().is_ok_and(|reply| reply.is_some())
    }

    /// A page cannot wait, so this fails unless the job is over.
    pub fn reply(self) -> Result<Reply> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take().context("it has not finished")?
    }
}

/// One kind of errand, as a worker knows it.
pub struct ErrandKind {
    pub name: &'static str,
    /// Takes an encoded errand, and gives its encoded reply.
    pub perform: fn(&[u8], &Progress) -> Result<Vec<u8>>,
}

impl ErrandKind {
    /// The page and its workers run the same program, so a type's name means the same to both.
    pub fn of<E: Errand>() -> Self {
        Self {
            name: std::any::type_name::<E>(),
            perform: |bytes, progress| errand::encode(&errand::decode::<E>(bytes)?.perform(progress)?),
        }
    }
}

pub async fn send<E: Errand>(errand: E, progress: &Progress) -> Result<E::Reply> {
    let progress = progress.clone();
    let on_progress = Closure::new(move |activity: String, fraction: f32| {
        progress.begin(interned(&activity), PROGRESS_STEPS);
        progress.advance((fraction * PROGRESS_STEPS as f32) as u64).is_err()
    });
    let encoded = Uint8Array::from(errand::encode(&errand)?.as_slice());
    let reply = host::send_errand(ErrandKind::of::<E>().name, encoded, &on_progress).await.map_err(host::error)?;
    errand::decode(&Uint8Array::from(reply).to_vec())
}

pub async fn pause() {
    host::pause().await;
}

pub async fn in_steps<T>(items: &[T], work: impl Fn(&T)) {
    let mut turn_began = Instant::now();
    for item in items {
        work(item);
        if turn_began.elapsed() > TURN {
            pause().await;
            turn_began = Instant::now();
        }
    }
}

pub fn post<T>(sender: &Sender<T>, message: T) {
    _ = sender.send(message);
    host::ring();
}

pub async fn receive<T>(receiver: &Receiver<T>, patience: Duration) -> Result<T, RecvTimeoutError> {
    let started = Instant::now();
    loop {
        let left = patience.saturating_sub(started.elapsed());
        match receiver.try_recv() {
            Ok(message) => return Ok(message),
            Err(TryRecvError::Disconnected) => return Err(RecvTimeoutError::Disconnected),
            Err(TryRecvError::Empty) if left.is_zero() => return Err(RecvTimeoutError::Timeout),
            Err(TryRecvError::Empty) => host::wait_for_ring(left.min(LONGEST_WAIT).as_secs_f64() * 1000.0).await,
        }
    }
}

/// Work that goes on for as long as the page does.
pub struct Service;

impl Service {
    pub fn start(work: impl AsyncFnOnce() + Send + 'static) -> Self {
        spawn_local(async move { work().await });
        Self
    }
}

/// A browser does not tell a page when a file changes.
#[derive(Default)]
pub struct FileWatch(Vec<PathBuf>);

impl FileWatch {
    pub fn start(files: Vec<PathBuf>, _: Waker) -> Self {
        Self(files)
    }

    pub fn files(&self) -> &[PathBuf] {
        &self.0
    }

    pub fn take_change(&self) -> bool {
        false
    }
}
