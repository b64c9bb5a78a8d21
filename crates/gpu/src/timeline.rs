//! Orders work across streams.
//!
//! Each piece of work on a stream gets a rising ticket, and each allocation remembers the tickets of
//! its last uses. Work that conflicts with another stream's use waits for an event of that stream.
//! Events are recorded only then, so a program with one stream pays for none.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

use gpumat_core::Result;
use gpumat_core::backend::BackendEvent;
use parking_lot::Mutex;

use crate::driver::Queue;

/// A stream runs at most twice this many tickets ahead of the device, which bounds its memory.
const THROTTLE_TICKETS: u64 = 1024;
const MAX_MARKS: usize = 16;

/// An event that comes after all work up to a ticket.
#[derive(Clone)]
pub(crate) struct Mark {
    ticket: u64,
    event: Arc<dyn BackendEvent>,
}

/// A driver's queue, and how far it has come.
pub(crate) struct Timeline {
    pub(crate) queue: Box<dyn Queue>,
    submitted: AtomicU64,
    known_done: AtomicU64,
    /// The oldest first. Waiting for the earliest mark that covers a use lets later work overlap.
    marks: Mutex<VecDeque<Mark>>,
    /// How far this queue has already waited for each other one.
    awaited: Mutex<Vec<(Weak<Timeline>, u64)>>,
    throttle: Mutex<Option<Mark>>,
}

impl Timeline {
    pub(crate) fn new(queue: Box<dyn Queue>) -> Self {
        Self {
            queue,
            submitted: AtomicU64::new(0),
            known_done: AtomicU64::new(0),
            marks: Mutex::default(),
            awaited: Mutex::default(),
            throttle: Mutex::default(),
        }
    }

    /// The ticket of work that was just queued.
    #[inline]
    pub(crate) fn take_ticket(&self) -> u64 {
        self.submitted.fetch_add(1, Ordering::AcqRel) + 1
    }

    #[inline]
    pub(crate) fn throttle(&self, ticket: u64) -> Result<()> {
        if !ticket.is_multiple_of(THROTTLE_TICKETS) {
            return Ok(());
        }
        let earlier = self.throttle.lock().replace(self.mark_after(ticket)?);
        earlier.map_or(Ok(()), |mark| self.block_until(mark))
    }

    fn is_known_done(&self, ticket: u64) -> bool {
        self.known_done.load(Ordering::Acquire) >= ticket
    }

    fn mark_after(&self, ticket: u64) -> Result<Mark> {
        let mut marks = self.marks.lock();
        if let Some(mark) = marks.iter().find(|mark| mark.ticket >= ticket) {
            return Ok(mark.clone());
        }
        // Read first: the event then covers at least these tickets, whatever other threads queue.
        let ticket = self.submitted.load(Ordering::Acquire);
        let mark = Mark { ticket, event: self.queue.record(false)?.into() };
        if marks.len() == MAX_MARKS {
            marks.pop_front();
        }
        marks.push_back(mark.clone());
        Ok(mark)
    }

    fn block_until(&self, mark: Mark) -> Result<()> {
        mark.event.wait()?;
        self.known_done.fetch_max(mark.ticket, Ordering::AcqRel);
        Ok(())
    }

    /// Blocks until the work up to a ticket is done.
    fn wait_until(&self, ticket: u64) -> Result<()> {
        if self.is_known_done(ticket) { Ok(()) } else { self.block_until(self.mark_after(ticket)?) }
    }

    /// Blocks until all work is done.
    pub(crate) fn finish(&self) -> Result<()> {
        let ticket = self.submitted.load(Ordering::Acquire);
        self.queue.finish()?;
        self.known_done.fetch_max(ticket, Ordering::AcqRel);
        Ok(())
    }

    pub(crate) fn is_done(&self) -> Result<bool> {
        self.has_passed(self.submitted.load(Ordering::Acquire))
    }

    fn has_passed(&self, ticket: u64) -> Result<bool> {
        if !self.is_known_done(ticket) {
            let mark = self.mark_after(ticket)?;
            if mark.event.is_done()? {
                self.known_done.fetch_max(mark.ticket, Ordering::AcqRel);
            }
        }
        Ok(self.is_known_done(ticket))
    }

    /// Marks the end of a transfer, so that whoever waits for it need not wait for later work too.
    pub(crate) fn mark_now(&self) -> Result<()> {
        self.mark_after(self.submitted.load(Ordering::Acquire)).map(drop)
    }

    /// Holds back this queue's later work until another's work up to a ticket is done.
    fn follow(&self, other: &Arc<Self>, ticket: u64) -> Result<()> {
        let is_other = |entry: &(Weak<Self>, u64)| entry.0.as_ptr() == Arc::as_ptr(other);
        let mut awaited = self.awaited.lock();
        if awaited.iter().any(|entry| is_other(entry) && entry.1 >= ticket) {
            return Ok(());
        }
        let mark = other.mark_after(ticket)?;
        self.queue.wait_for(&*mark.event)?;
        awaited.retain(|entry| !is_other(entry) && entry.0.strong_count() > 0);
        awaited.push((Arc::downgrade(other), mark.ticket));
        Ok(())
    }
}

/// What a piece of work does to an allocation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    Write,
}

struct Use {
    timeline: Arc<Timeline>,
    last_write: u64,
    last_access: u64,
}

impl Use {
    /// The last ticket that must be done before a new access.
    fn conflict(&self, access: Access) -> u64 {
        if access == Access::Write { self.last_access } else { self.last_write }
    }
}

/// The streams that may still be using an allocation.
#[derive(Default)]
pub(crate) struct Uses(Mutex<Vec<Use>>);

impl Uses {
    /// Makes the next work on `timeline` wait for every conflicting use.
    #[inline]
    pub(crate) fn order(&self, timeline: &Arc<Timeline>, access: Access) -> Result<()> {
        for other in self.0.lock().iter().filter(|it| !Arc::ptr_eq(&it.timeline, timeline)) {
            if !other.timeline.is_known_done(other.conflict(access)) {
                timeline.follow(&other.timeline, other.conflict(access))?;
            }
        }
        Ok(())
    }

    /// Notes work that was just queued.
    #[inline]
    pub(crate) fn record(&self, timeline: &Arc<Timeline>, access: Access, ticket: u64) {
        let written = if access == Access::Write { ticket } else { 0 };
        let mut uses = self.0.lock();
        if let Some(own) = uses.iter_mut().find(|it| Arc::ptr_eq(&it.timeline, timeline)) {
            own.last_write = own.last_write.max(written);
            own.last_access = own.last_access.max(ticket);
        } else {
            uses.retain(|it| !it.timeline.is_known_done(it.last_access));
            uses.push(Use { timeline: timeline.clone(), last_write: written, last_access: ticket });
        }
    }

    /// Whether `timeline` could write to the allocation without waiting for another stream.
    pub(crate) fn is_free_for(&self, timeline: &Arc<Timeline>) -> bool {
        let harmless = |it: &Use| {
            Arc::ptr_eq(&it.timeline, timeline) || it.timeline.is_known_done(it.last_access)
        };
        self.0.lock().iter().all(harmless)
    }

    /// Whether all work on the allocation is done. It asks the device.
    pub(crate) fn is_idle(&self) -> bool {
        self.0.lock().iter().all(|it| it.timeline.has_passed(it.last_access).unwrap_or(false))
    }

    /// For a caller who has awaited all work on the allocation.
    pub(crate) fn forget(&self) {
        self.0.lock().clear();
    }

    /// Blocks until the host can make this access.
    pub(crate) fn wait(&self, access: Access) -> Result<()> {
        let conflict = |it: &Use| (it.timeline.clone(), it.conflict(access));
        let pending: Vec<_> = self.0.lock().iter().map(conflict).collect();
        pending.into_iter().try_for_each(|(timeline, ticket)| timeline.wait_until(ticket))
    }
}
