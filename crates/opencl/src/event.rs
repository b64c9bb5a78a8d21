use std::ptr::null_mut;
use std::time::Duration;

use gpumat_core::Result;
use gpumat_core::backend::BackendEvent;
use ocl::ffi;

use crate::object::{CommandQueue, Event};
use crate::status::{check, failed};

/// Starts the command that `enqueue` queues.
pub(crate) fn event_of(
    queue: &CommandQueue,
    enqueue: impl FnOnce(ffi::cl_command_queue, &mut ffi::cl_event) -> i32,
) -> Result<Event> {
    // SAFETY: a command that was queued has made an event.
    let queued = unsafe {
        Event::create(ffi::clReleaseEvent, |status| {
            let mut raw = null_mut();
            *status = enqueue(queue.as_ptr(), &mut raw);
            raw
        })
    };
    let event = queued.map_err(failed("record an event"))?;
    // SAFETY: the queue is alive. Without a flush, another queue could wait for it forever.
    check("record an event", unsafe { ffi::clFlush(queue.as_ptr()) }).map(|()| event)
}

fn wait(event: &Event) -> Result<()> {
    // SAFETY: the event is alive.
    check("finish its work", unsafe { ffi::clWaitForEvents(1, &event.as_ptr()) })
}

pub(crate) struct ClEvent {
    pub(crate) done: Event,
    pub(crate) time: Option<Event>,
}

impl BackendEvent for ClEvent {
    fn is_done(&self) -> Result<bool> {
        let mut status = 0_i32;
        // SAFETY: the event is alive, and this property is a 32-bit integer.
        check("finish its work", unsafe {
            let property = ffi::CL_EVENT_COMMAND_EXECUTION_STATUS;
            ffi::clGetEventInfo(
                self.done.as_ptr(),
                property,
                size_of_val(&status),
                (&raw mut status).cast(),
                null_mut(),
            )
        })?;
        // A negative status is the error that ended the work.
        check("finish its work", status.min(0)).map(|()| status == ffi::CL_COMPLETE)
    }

    fn wait(&self) -> Result<()> {
        wait(&self.done)
    }

    fn elapsed_since(&self, earlier: &dyn BackendEvent) -> Result<Option<Duration>> {
        let Some((end, start)) = self.time.as_ref().zip(earlier.get::<Self>().time.as_ref()) else {
            return Ok(None);
        };
        Ok(Some(Duration::from_nanos(nanoseconds(end)?.saturating_sub(nanoseconds(start)?))))
    }
}

fn nanoseconds(event: &Event) -> Result<u64> {
    wait(event)?;
    let (mut time, property) = (0_u64, ffi::CL_PROFILING_COMMAND_END);
    // SAFETY: the event is alive, and this property is a 64-bit integer.
    let status = unsafe {
        ffi::clGetEventProfilingInfo(
            event.as_ptr(),
            property,
            8,
            (&raw mut time).cast(),
            null_mut(),
        )
    };
    check("time its work", status).map(|()| time)
}
