//! The window's background work, so that no frame waits for it.

use bevy::prelude::PreUpdate;

use super::command::report;
use super::prelude::*;
use crate::platform::jobs::{Job, Waker};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Jobs>().add_systems(PreUpdate, deliver_replies);
}

/// The kinds of background work. Starting one cancels another of its kind, except for `Write`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JobKind {
    Load,
    /// Shows another version of the open level.
    Switch,
    Prepare,
    FileDialog,
    Write,
    /// The audit's quick part, which runs unasked.
    CheckData,
    Audit,
    Repair,
    RestoreRepair,
    Compare,
    Flaws,
    Search,
    Pvars,
    Verify,
    Survey,
    Memory,
    Cost,
    CostliestPlaces,
    Preview,
    Thumbnail,
    Still,
}

impl JobKind {
    /// Whether the user asked for it, and so sees a bar for it.
    pub fn is_shown(self) -> bool {
        use JobKind::*;
        matches!(self, Load | Write | Audit | Repair | Compare | Flaws | Search | Pvars | Verify | Memory)
    }
}

/// The jobs that have not been answered yet.
#[derive(Resource, Default)]
pub struct Jobs {
    all: Vec<RunningJob>,
    started: u64,
    /// Makes a sleeping window run a frame.
    pub waker: Waker,
}

/// One job, as the panels show it.
pub struct RunningJob {
    pub kind: JobKind,
    pub title: &'static str,
    pub progress: Progress,
    number: u64,
    pending: Box<dyn Pending>,
    /// Who hears how it went. Usually that is the user, and only of a failure.
    on_end: fn(&mut World, Result<()>),
}

/// A job together with what is to be done with its reply.
trait Pending: Send + Sync {
    fn is_over(&self) -> bool;
    /// Waits for the reply. With no world, it is thrown away.
    fn finish(self: Box<Self>, world: Option<&mut World>) -> Result<()>;
}

impl<Reply, Then> Pending for (Job<Reply>, Then)
where
    Reply: Send + 'static,
    Then: FnOnce(&mut World, Reply) -> Result<()> + Send + Sync,
{
    fn is_over(&self) -> bool {
        self.0.is_over()
    }

    fn finish(self: Box<Self>, world: Option<&mut World>) -> Result<()> {
        let (job, then) = *self;
        let reply = job.reply()?;
        world.map_or(Ok(()), |world| then(world, reply))
    }
}

impl Jobs {
    /// Those that have not been cancelled.
    pub fn running(&self) -> impl Iterator<Item = &RunningJob> {
        self.all.iter().filter(|job| !job.progress.is_cancelled())
    }

    /// The one of this kind that is running.
    pub fn get(&self, kind: JobKind) -> Option<&RunningJob> {
        self.running().find(|job| job.kind == kind)
    }

    /// Whether not even a cancelled one of this kind is still at work.
    pub fn is_clear_of(&self, kind: JobKind) -> bool {
        self.all.iter().all(|job| job.kind != kind)
    }

    /// Whether not even a cancelled one is still at work.
    pub fn is_idle(&self) -> bool {
        self.all.is_empty()
    }

    /// How many have been started so far.
    pub fn started(&self) -> u64 {
        self.started
    }

    /// Sends the outcome of the first job since `started` that reads a file to `on_end`, and gives that job's kind.
    pub fn redirect_reader(&mut self, started: u64, on_end: fn(&mut World, Result<()>)) -> Option<JobKind> {
        let reads_a_file = |kind| matches!(kind, JobKind::Load | JobKind::Compare | JobKind::Memory);
        let job = self.all.iter_mut().find(|job| job.number >= started && reads_a_file(job.kind))?;
        job.on_end = on_end;
        Some(job.kind)
    }

    /// Lets files that are being written finish, and stops the rest.
    pub fn end(&mut self) {
        let (writers, others): (Vec<_>, Vec<_>) = self.all.drain(..).partition(|job| job.kind == JobKind::Write);
        for job in others {
            job.progress.cancel();
        }
        for job in writers {
            // The window is gone, so there is nobody to tell.
            _ = job.pending.finish(None);
        }
    }
}

/// Starts a job. `then` gets its reply on the main thread, unless it fails or is cancelled.
pub fn start<R: Request>(
    world: &mut World,
    kind: JobKind,
    title: &'static str,
    request: R,
    then: impl FnOnce(&mut World, R::Reply) -> Result<()> + Send + Sync + 'static,
) {
    if kind != JobKind::Write {
        cancel(world, &[kind]);
    }
    let mut jobs = world.resource_mut::<Jobs>();
    let progress = Progress::default();
    let pending = Box::new((Job::start(request, progress.clone(), jobs.waker.clone()), then));
    let number = jobs.started;
    jobs.started += 1;
    jobs.all.push(RunningJob { kind, title, progress, number, pending, on_end: report });
}

/// Stops the jobs of these kinds. Their replies are never delivered.
pub fn cancel(world: &World, kinds: &[JobKind]) {
    for job in &world.resource::<Jobs>().all {
        if kinds.contains(&job.kind) {
            job.progress.cancel();
        }
    }
}

/// Whether a job of this kind is running.
pub fn is_running(world: &World, kind: JobKind) -> bool {
    world.resource::<Jobs>().get(kind).is_some()
}

/// Stops the jobs of one kind.
pub struct CancelJob(pub JobKind);

impl Command for CancelJob {
    fn run(self, world: &mut World) -> Result<()> {
        cancel(world, &[self.0]);
        Ok(())
    }
}

fn deliver_replies(world: &mut World) {
    while let Some(index) = world.resource::<Jobs>().all.iter().position(|job| job.pending.is_over()) {
        let job = world.resource_mut::<Jobs>().all.remove(index);
        if !job.progress.is_cancelled() {
            let outcome = job.pending.finish(Some(world));
            (job.on_end)(world, outcome);
        }
    }
}
