//! Counts rays on many threads at once.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// Threads would slow each other down if their counts shared a cache line.
#[derive(Default)]
#[repr(align(128))]
struct Slot(AtomicU64);

/// A count with a slot for each thread.
pub struct RayCount(Vec<Slot>);

impl Default for RayCount {
    fn default() -> Self {
        Self((0..rayon::current_num_threads()).map(|_| Slot::default()).collect())
    }
}

impl RayCount {
    #[inline]
    pub fn add(&self, rays: usize) {
        let slot = rayon::current_thread_index().and_then(|thread| self.0.get(thread)).unwrap_or(&self.0[0]);
        slot.0.fetch_add(rays as u64, Relaxed);
    }

    pub fn total(&self) -> u64 {
        self.0.iter().map(|slot| slot.0.load(Relaxed)).sum()
    }
}
