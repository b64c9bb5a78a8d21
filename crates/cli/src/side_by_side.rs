//! Decoding and encoding several files at once.

use std::panic::resume_unwind;
use std::thread;

use anyhow::Result;

/// Calls `work` with each item on a thread of its own. The error is that of the first item to have one.
///
/// These threads may wait for a device, which rayon's must not: the CPU backend runs on them.
pub fn side_by_side<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    thread::scope(|scope| {
        let threads: Vec<_> = items.into_iter().map(|item| scope.spawn(|| work(item))).collect();
        threads.into_iter().map(|it| it.join().unwrap_or_else(|it| resume_unwind(it))).collect()
    })
}
