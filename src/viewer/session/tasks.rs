//! Slow work, off the frame.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::Session;
use crate::progress::Progress;

type Finish = Box<dyn FnOnce(&mut Session) + Send>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskKind {
    Load,
    /// Rays and collision for a level that has just opened.
    Prepare,
    FileDialog,
    Audit,
    Search,
    Verify,
    /// The one kind of which several run at once, and that quitting waits for.
    Write,
}

impl TaskKind {
    pub(super) fn poll_interval(self) -> Duration {
        Duration::from_millis(if self == Self::Load { 15 } else { 200 })
    }
}

pub struct Task {
    pub kind: TaskKind,
    pub title: String,
    pub progress: Arc<Progress>,
    thread: JoinHandle<Result<Finish>>,
}

impl Task {
    pub(super) fn end(self) {
        if self.kind == TaskKind::Write {
            _ = self.thread.join();
        } else {
            self.progress.cancel();
        }
    }
}

impl Session {
    /// Runs `work` on a thread, then `finish` at the start of a frame. An error is shown instead.
    pub(super) fn start<T: Send + 'static>(
        &mut self,
        kind: TaskKind,
        title: impl Into<String>,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
        finish: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        if kind != TaskKind::Write {
            self.cancel(kind);
        }
        let progress = Arc::new(Progress::default());
        let shared = progress.clone();
        let thread = std::thread::spawn(move || {
            let value = work(&shared)?;
            Ok(Box::new(move |session: &mut Self| finish(session, value)) as Finish)
        });
        self.tasks.push(Task { kind, title: title.into(), progress, thread });
    }

    pub fn task(&self, kind: TaskKind) -> Option<&Task> {
        self.tasks.iter().find(|task| task.kind == kind)
    }

    /// Whatever it would have brought is dropped.
    pub fn cancel(&mut self, kind: TaskKind) {
        self.tasks.extract_if(.., |task| task.kind == kind).for_each(|task| task.progress.cancel());
    }

    /// One at a time, since finishing one can cancel another.
    pub(super) fn finish_tasks(&mut self) {
        while let Some(done) = self.tasks.iter().position(|task| task.thread.is_finished()) {
            let Task { title, thread, .. } = self.tasks.remove(done);
            let finish =
                thread.join().unwrap_or_else(|_| Err(anyhow!("{title} met a fault in racview. Please report it")));
            let result = finish.map(|finish| finish(self));
            self.report(result);
        }
    }

    /// Waits for the desktop's file dialog. One that comes back at once never opened, as on a Linux with no portal.
    pub fn ask(
        &mut self,
        dialog: impl Future<Output = Option<rfd::FileHandle>> + Send + 'static,
        then: impl FnOnce(&mut Self, &std::path::Path) + Send + 'static,
    ) {
        let started = std::time::Instant::now();
        let work = move |_: &Progress| Ok((bevy::tasks::block_on(dialog), started.elapsed()));
        self.start(TaskKind::FileDialog, "Choosing a file", work, |session, (chosen, took)| match chosen {
            Some(file) => then(session, file.path()),
            None => session.lacks_file_dialog = took < Duration::from_millis(400),
        });
    }
}
