//! The calling thread starts at once, and threads of the rayon pool join it as they wake.
//!
//! It waits only for those that took some of the work. A rayon scope would wait for every one to wake,
//! which takes longer than most operations on a small image, and forever if the pool is blocked.
#![allow(unsafe_code, reason = "this is the CPU's driver: it lends a closure to other threads")]

mod turns;

use std::any::Any;
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

pub use self::turns::Turns;

/// Each member calls in this many more, so that none spends long on waking others.
const RECRUITS: usize = 3;
/// About what falling asleep and waking again would cost.
const SPIN: Duration = Duration::from_micros(100);

/// Takes a range, and the number of the member that runs it.
pub type Work<'a> = dyn Fn(Range<usize>, usize) + Sync + 'a;

struct Team {
    /// Valid while anything is unfinished.
    work: *const Work<'static>,
    turns: Turns,
    members: usize,
    unfinished: AtomicUsize,
    caller: Thread,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

// SAFETY: the pointer stands for a shared reference to a closure that is `Sync`.
unsafe impl Send for Team {}
// SAFETY: likewise.
unsafe impl Sync for Team {}

/// Runs `work` on ranges that cover `0..count` and start at multiples of `grain`.
pub fn run(count: usize, grain: usize, threads: usize, work: &Work<'_>) {
    let members = threads.min(count.div_ceil(grain));
    match members {
        0 => return,
        1 => return work(0..count, 0),
        _ => {}
    }
    let team = Arc::new(Team {
        // SAFETY: only the lifetime changes, and this call does not return while anything is unfinished.
        work: unsafe { std::mem::transmute::<*const Work<'_>, *const Work<'static>>(work) },
        turns: Turns::new(count, grain, members),
        members,
        unfinished: AtomicUsize::new(count),
        caller: thread::current(),
        panic: Mutex::new(None),
    });
    team.serve(0);
    team.wait();
    if let Some(panic) = team.panic.lock().unwrap_or_else(PoisonError::into_inner).take() {
        panic::resume_unwind(panic);
    }
}

impl Team {
    fn serve(self: &Arc<Self>, member: usize) {
        for recruit in (RECRUITS * member + 1..self.members).take(RECRUITS) {
            if self.turns.has_more() {
                let team = self.clone();
                rayon::spawn(move || team.serve(recruit));
            }
        }
        while let Some(range) = self.turns.take() {
            // SAFETY: this range is unfinished, so the caller is still in `run`.
            let (work, length) = (unsafe { &*self.work }, range.len());
            if let Err(panic) = panic::catch_unwind(AssertUnwindSafe(|| work(range, member))) {
                self.panic.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(panic);
            }
            if self.unfinished.fetch_sub(length, Ordering::Release) == length && member > 0 {
                self.caller.unpark();
            }
        }
    }

    fn wait(self: &Arc<Self>) {
        let start = Instant::now();
        while self.unfinished.load(Ordering::Acquire) > 0 {
            if start.elapsed() < SPIN { std::hint::spin_loop() } else { thread::park() }
        }
        // On a thread of a busy pool, the recruits that nobody took would pile up in its queue.
        while Arc::strong_count(self) > 1 && rayon::yield_local() == Some(rayon::Yield::Executed) {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_cover_everything_once_and_no_member_is_in_two_places() {
        for threads in [1, 3, 16] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            for (count, grain) in [(0, 1), (1, 1), (7, 8), (1000, 1), (1001, 16)] {
                let (seen, members) = (Mutex::new(Vec::new()), [(); 5].map(Mutex::new));
                let work = |range: Range<usize>, member: usize| {
                    let _busy = members[member].try_lock().unwrap();
                    assert!(range.start.is_multiple_of(grain));
                    seen.lock().unwrap().extend(range);
                };
                pool.install(|| run(count, grain, members.len(), &work));
                let mut seen = seen.into_inner().unwrap();
                seen.sort_unstable();
                assert!(seen.into_iter().eq(0..count));
            }
        }
    }

    #[test]
    fn a_panic_reaches_the_caller_once_the_other_ranges_are_done() {
        let done = AtomicUsize::new(0);
        let work = |range: Range<usize>, _| {
            done.fetch_add(range.len(), Ordering::Relaxed);
            assert!(!range.contains(&50));
        };
        assert!(panic::catch_unwind(|| run(100, 1, 4, &work)).is_err());
        assert_eq!(done.into_inner(), 100);
    }
}
