//! Work on other threads, so that no frame waits for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;

use anyhow::Result;
use bevy::prelude::*;

use crate::base::progress::Progress;
use crate::tools::Done;
use crate::viewer::commands::{CancelJob, JobKind, Notify, send};

pub(in crate::viewer) fn plugin(app: &mut App) {
    app.init_resource::<Jobs>().init_resource::<Waker>().add_observer(cancel).add_systems(PreUpdate, finish_jobs);
}

/// Makes a sleeping window run a frame. Any thread can call it.
#[derive(Resource, Clone)]
pub struct Waker(pub Arc<dyn Fn() + Send + Sync>);

impl Default for Waker {
    fn default() -> Self {
        Self(Arc::new(|| {}))
    }
}

/// What a job does to the world when it is over.
pub type Finish = Box<dyn FnOnce(&mut World) + Send>;

pub fn then(finish: impl FnOnce(&mut World) + Send + 'static) -> Result<Finish> {
    Ok(Box::new(finish))
}

/// Ends a job by telling the user what it did.
pub fn then_tell(done: Done) -> Result<Finish> {
    then(move |world| {
        send(world, Notify::Success);
        done.warnings.into_iter().take(3).for_each(|warning| send(world, Notify::Warning(warning)));
        send(world, Notify::Done(done.message));
    })
}

pub fn then_tell_saved(path: &std::path::Path) -> Result<Finish> {
    then_tell(Done { message: format!("Saved {}", path.display()), warnings: Vec::new() })
}

/// Work on another thread.
pub struct Job {
    pub kind: JobKind,
    pub title: String,
    pub progress: Progress,
    is_over: Arc<AtomicBool>,
    thread: JoinHandle<Result<Finish>>,
}

#[derive(Resource, Default)]
pub struct Jobs(Vec<Job>);

impl Jobs {
    /// Those that have not been cancelled.
    pub fn running(&self) -> impl Iterator<Item = &Job> {
        self.0.iter().filter(|job| !job.progress.is_cancelled())
    }

    pub fn get(&self, kind: JobKind) -> Option<&Job> {
        self.running().find(|job| job.kind == kind)
    }

    /// Whether not even a cancelled one of this kind is still at work.
    pub fn is_clear_of(&self, kind: JobKind) -> bool {
        self.0.iter().all(|job| job.kind != kind)
    }

    /// Lets files that are being written finish, and stops the rest.
    pub fn end(&mut self) {
        self.0.iter().filter(|job| job.kind != JobKind::Write).for_each(|job| job.progress.cancel());
        for job in self.0.drain(..).filter(|job| job.kind == JobKind::Write) {
            _ = job.thread.join();
        }
    }
}

pub trait StartJob {
    fn start(
        &mut self,
        kind: JobKind,
        title: impl Into<String>,
        work: impl FnOnce(&Progress) -> Result<Finish> + Send + 'static,
    );
}

impl StartJob for Commands<'_, '_> {
    fn start(
        &mut self,
        kind: JobKind,
        title: impl Into<String>,
        work: impl FnOnce(&Progress) -> Result<Finish> + Send + 'static,
    ) {
        let title = title.into();
        self.queue(move |world: &mut World| {
            if kind != JobKind::Write {
                send(world, CancelJob(kind));
            }
            let (progress, is_over) = (Progress::default(), Arc::<AtomicBool>::default());
            let (own_progress, own_flag, waker) =
                (progress.clone(), is_over.clone(), world.resource::<Waker>().clone());
            let thread = std::thread::spawn(move || {
                // The panic's message has been logged, and the window lives on.
                let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(&own_progress)));
                own_flag.store(true, Ordering::Release);
                waker.0();
                result.unwrap_or_else(|_| {
                    Err(anyhow::anyhow!("that crashed, which is a fault in racview. Please report it"))
                })
            });
            world.resource_mut::<Jobs>().0.push(Job { kind, title, progress, is_over, thread });
        });
    }
}

fn cancel(command: On<CancelJob>, jobs: Res<Jobs>) {
    jobs.0.iter().filter(|job| job.kind == command.0).for_each(|job| job.progress.cancel());
}

fn finish_jobs(world: &mut World) {
    let is_over = |job: &Job| job.is_over.load(Ordering::Acquire);
    while let Some(number) = world.resource::<Jobs>().0.iter().position(is_over) {
        let job = world.resource_mut::<Jobs>().0.remove(number);
        match job.thread.join() {
            Ok(Ok(finish)) if !job.progress.is_cancelled() => finish(world),
            Ok(Err(error)) if !job.progress.is_cancelled() => send(world, Notify::Error(format!("{error:#}"))),
            _ => {}
        }
    }
}
