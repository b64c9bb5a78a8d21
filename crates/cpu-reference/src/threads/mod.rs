//! How many threads a piece of work deserves, and how it is shared among them.
//!
//! *Work* is counted in bytes that could be copied in the same time. Only thin wrappers are generic:
//! rayon's iterators would be compiled anew for every closure, which took a third of the build.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use gpumat_core::team::{self, Turns};

/// The least work that repays waking a second thread. The tests' small images must split too.
const MIN_SHARED_WORK: usize = if cfg!(test) { 1 << 10 } else { 768 << 10 };
const MIN_THREAD_WORK: usize = MIN_SHARED_WORK / 4;
/// The least work that a thread takes at a time.
const MIN_TURN_WORK: usize = MIN_THREAD_WORK / 2;

/// The threads for as much work as the product of `factors`.
pub(crate) fn threads_for(factors: &[usize]) -> usize {
    match factors.iter().copied().fold(1, usize::saturating_mul) {
        ..MIN_SHARED_WORK => 1,
        work => rayon::current_num_threads().min(work / MIN_THREAD_WORK),
    }
}

/// The height of equal bands, of which each thread gets enough to even out.
pub(crate) fn band_rows(height: usize, threads: usize) -> usize {
    height.div_ceil(if threads == 1 { 1 } else { 6 * threads }).max(1)
}

/// The rows at whose multiples bands start.
#[derive(Clone, Copy)]
pub(crate) enum Grain {
    Required(usize),
    /// It gives way where a thread would otherwise go without rows.
    Preferred(usize),
}

/// Runs `work` on ranges that cover `0..height`.
pub(crate) fn share_rows(
    height: usize,
    grain: Grain,
    row_work: usize,
    work: &(dyn Fn(Range<usize>) + Sync),
) {
    let threads = threads_for(&[height, row_work]);
    let grain = match grain {
        Grain::Required(rows) => rows,
        Grain::Preferred(rows) => rows.min(height.div_ceil(threads)).max(1),
    };
    team::run(height, least_rows(row_work).next_multiple_of(grain), threads, &|rows, _| work(rows));
}

/// The rows of `0..height`, for threads that each gather a result of their own as they take them.
pub(crate) fn turns_of_rows(height: usize, row_work: usize, threads: usize) -> Turns {
    Turns::new(height, least_rows(row_work), threads)
}

fn least_rows(row_work: usize) -> usize {
    MIN_TURN_WORK.div_ceil(row_work.max(1))
}

/// Runs `work` on each job and its number.
pub(crate) fn share_out<J: Send>(
    jobs: impl IntoIterator<Item = J>,
    threads: usize,
    work: &(dyn Fn(usize, J) + Sync),
) {
    share_out_with(jobs, &mut [], threads, &|index, job, _| work(index, job));
}

/// [`share_out`] that also lends each thread its equal part of `memory`.
pub(crate) fn share_out_with<J: Send>(
    jobs: impl IntoIterator<Item = J>,
    memory: &mut [u8],
    threads: usize,
    work: &(dyn Fn(usize, J, &mut [u8]) + Sync),
) {
    let jobs: Vec<_> = jobs.into_iter().map(|job| Mutex::new(Some(job))).collect();
    for_each_index(jobs.len(), memory, threads, &|index, memory| {
        let job = jobs[index].lock().unwrap_or_else(PoisonError::into_inner).take();
        work(index, job.expect("each number comes once"), memory);
    });
}

fn for_each_index(
    count: usize,
    mut memory: &mut [u8],
    threads: usize,
    work: &(dyn Fn(usize, &mut [u8]) + Sync),
) {
    let bytes = memory.len() / threads;
    let part = |_| Mutex::new(memory.split_off_mut(..bytes).unwrap_or_default());
    let parts: Vec<_> = (0..threads).map(part).collect();
    team::run(count, 1, threads, &|indices, member| {
        let mut memory = parts[member].lock().unwrap_or_else(PoisonError::into_inner);
        indices.for_each(|index| work(index, &mut memory));
    });
}
