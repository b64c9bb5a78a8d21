//! Hands out ranges to the threads that ask for them.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Ranges that cover `0..count` and start at multiples of `grain`.
pub struct Turns {
    count: usize,
    grain: usize,
    threads: usize,
    taken: AtomicUsize,
}

impl Turns {
    /// For this many threads.
    pub fn new(count: usize, grain: usize, threads: usize) -> Self {
        Self { count, grain, threads, taken: AtomicUsize::new(0) }
    }

    /// Whether any range is left.
    pub fn has_more(&self) -> bool {
        self.taken.load(Ordering::Relaxed) < self.count
    }

    /// The numbers in the ranges that the calling thread takes, each when it has finished the last.
    pub fn each(&self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(|| self.take()).flatten()
    }

    /// The ranges shrink towards the end, so that all threads finish together.
    #[inline]
    pub(super) fn take(&self) -> Option<Range<usize>> {
        let end = |start: usize| {
            let share = (self.count - start) / (2 * self.threads * self.grain);
            self.count.min(start + share.max(1) * self.grain)
        };
        let advance = |start| (start < self.count).then(|| end(start));
        let start = self.taken.fetch_update(Ordering::Relaxed, Ordering::Relaxed, advance).ok()?;
        Some(start..end(start))
    }
}
