//! Threads that an operation starts for itself. A browser has none, so only [`on_several`] works there.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

/// Starts work that nobody waits for.
pub fn detach(work: impl FnOnce() + Send + 'static) {
    thread::spawn(work);
}

/// A thread that is waited for when this is dropped.
pub struct Worker(Option<thread::JoinHandle<()>>);

impl Worker {
    pub fn start(work: impl FnOnce() + Send + 'static) -> Self {
        Self(Some(thread::spawn(work)))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        if let Some(thread) = self.0.take() {
            // Its panic has been reported already.
            _ = thread.join();
        }
    }
}

pub fn sleep(time: Duration) {
    thread::sleep(time);
}

/// Runs `work` on up to `max_threads` threads at once, this one included, and gives what each returned.
///
/// Rayon would not do: a worker that waits for its own jobs starts others, so there is no limit to how many run.
pub fn on_several<T: Send>(max_threads: usize, work: impl Fn() -> T + Sync) -> Vec<T> {
    thread::scope(|scope| {
        let others: Vec<_> = (1..rayon::current_num_threads().min(max_threads)).map(|_| scope.spawn(&work)).collect();
        // This thread may be the pool's only one, so it must not just wait.
        let own = work();
        others.into_iter().map(joined).chain([own]).collect()
    })
}

/// Makes `items` on this thread while another consumes them. It stops making them once `consume` has returned.
pub fn pipeline<T: Send, R: Send>(
    items: impl Iterator<Item = T>,
    consume: impl FnOnce(&mut dyn Iterator<Item = T>) -> R + Send,
) -> R {
    thread::scope(|scope| {
        // Two that wait are enough to keep both threads busy.
        let (sender, receiver) = mpsc::sync_channel(2);
        let consumer = scope.spawn(move || consume(&mut receiver.into_iter()));
        for item in items {
            if sender.send(item).is_err() {
                break;
            }
        }
        drop(sender);
        joined(consumer)
    })
}

/// Runs `work` on this thread, while another calls `tick` at each interval until that is done.
pub fn with_ticks<T>(interval: Duration, mut tick: impl FnMut() + Send, work: impl FnOnce() -> T) -> T {
    let (running, finished) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || {
            while finished.recv_timeout(interval) == Err(mpsc::RecvTimeoutError::Timeout) {
                tick();
            }
        });
        // It is dropped even if the work panics, which ends the ticks.
        let _running = running;
        work()
    })
}

fn joined<T>(thread: thread::ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
